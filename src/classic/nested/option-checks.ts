import { FramechartError, quote } from '../../runtime/errors.js';

/** What an option must be, in words, and the test of that. */
export type Rule = readonly [expected: string, fits: (value: unknown) => boolean];

/** The rule for a switch. */
export const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];

/** The rule for a callback. */
export const CALLBACK: Rule = ['a function', (value) => typeof value === 'function'];

/** Whether an option's value asks for something. */
export const isGiven = (value: unknown): boolean => value !== undefined && value !== null && value !== false;

/** Refuses an argument of the wrong kind. `what` says where it was given, and as what. */
export function checkArgument(what: () => string, value: unknown, [expected, fits]: Rule): void {
  if (!fits(value)) throw new FramechartError('BAD_ARGUMENT', `${what()} is ${quote(value)}. Pass ${expected}.`);
}

const said = new Set<string>();

/** The options that have a rule. Each other name is warned of once, for a method that has always let such names pass. */
export function knownOptions<T extends object>(
  where: () => string,
  options: T,
  rules: Readonly<Record<string, Rule>>,
): T {
  const known = Object.entries(options).filter(([name]) => {
    if (Object.hasOwn(rules, name)) return true;
    if (!said.has(name)) console.warn(`${where()}: ${noSuchOption(name, rules)}.`);
    said.add(name);
    return false;
  });
  return Object.fromEntries(known) as T;
}

const noSuchOption = (name: string, rules: object): string =>
  `there is no option ${quote(name)}. Use ${Object.keys(rules).map(quote).join(', ')}`;

/** Refuses options that are unknown or of the wrong kind. It returns whether any of them asks for something. */
export function checkOptions(where: () => string, options: unknown, rules: Readonly<Record<string, Rule>>): boolean {
  const refuse = (problem: string): never => {
    throw new FramechartError('BAD_ARGUMENT', `${where()}: ${problem}.`);
  };
  if (options === undefined || options === null) return false;
  if (typeof options !== 'object') refuse(`the options are ${quote(options)}. Pass an object`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) refuse(noSuchOption(name, rules));
    if (isGiven(value)) checkArgument(() => `${where()}: the option ${quote(name)}`, value, rules[name]);
  }
  return Object.values(options).some(isGiven);
}
