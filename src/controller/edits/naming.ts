import { quote } from '../../runtime/errors.js';
import { refusal } from './copying.js';

/** A name without the spaces that nobody could see: those at its ends, and all but one of several in a row. */
export function tidyName(name: string): string {
  return name.replace(/[\s\u200b]+/g, (gap) => (gap.length === 1 && gap !== '\u200b' ? gap : ' ')).trim();
}

/** Refuses a name that is blank, or that looks like one of the others of its kind. */
export function checkName(kind: string, name: string, others: readonly string[], where = ''): void {
  const looks = (text: string): string => tidyName(text).replace(/\s/g, ' ');
  if (!looks(name)) throw refusal(`A ${kind} needs a name.`);
  const twin = others.find((other) => looks(other) === looks(name));
  if (twin !== undefined) throw refusal(`Another ${kind}${where} is called ${quote(twin)}. Choose another name.`);
}
