// The runtime's shape checks, with the words that a person who types a controller needs. A schema library would be a
// tenth of what a game downloads for an Animator.
import { quote } from '../runtime/errors.js';
import { type Misfit, record, type Shape } from '../runtime/saves/shape.js';
import { suggest } from './suggestion.js';

/** A misfit that may have a sentence of its own, in place of what was expected. */
interface Fault extends Misfit {
  readonly problem?: string;
}

function unlike(expected: string, value: unknown): Misfit {
  const received = Array.isArray(value) ? 'array' : value === null || typeof value === 'number' ? value : typeof value;
  return { path: '', expected: `${expected}, received ${received}` };
}

/** The values that pass a test. */
export function kind(expected: string, fits: (value: unknown) => boolean): Shape {
  return (value) => (fits(value) ? undefined : unlike(expected, value));
}

/** A number within bounds, both included. */
export function number(least: number, most: number): Shape {
  return (value) => {
    if (typeof value !== 'number' || !Number.isFinite(value)) return unlike('number', value);
    return value < least || value > most ? unlike(`a number >=${least} and <=${most}`, value) : undefined;
  };
}

/** One of a few words. */
export function word(...words: string[]): Shape {
  const expected = `${words.slice(0, -1).map(quote).join(', ')} or ${quote(words.at(-1))}`;
  return (value) =>
    words.includes(value as string) ? undefined : { path: '', expected: `${expected}, received ${quote(value)}` };
}

/** An object with the fields of a type and no others. A misspelt one is named before the one that it leaves missing. */
export function fields<Type>(shapes: { readonly [Field in keyof Type]-?: Shape }): Shape {
  const known = record(shapes);
  return (value): Fault | undefined => {
    if (Object(value) !== value || Array.isArray(value)) return unlike('object', value);
    for (const key in value as object) {
      if (Object.hasOwn(shapes, key)) continue;
      return {
        path: '',
        expected: '',
        problem: `there is no field ${quote(key)}. ${suggest(key, Object.keys(shapes))}`,
      };
    }
    return known(value);
  };
}

/** An object whose `type` says which shape it has. */
export function byType(shapes: Readonly<Record<string, Shape>>): Shape {
  const typed = record({ type: word(...Object.keys(shapes)) });
  return (value) => typed(value) ?? shapes[(value as { type: string }).type](value);
}

/** The first fault in `json` as the end of a sentence, such as `, at layers[0].name: expected string.` */
export function faultIn(shape: Shape, json: unknown): string | undefined {
  const fault: Fault | undefined = shape(json);
  return fault && `${fault.path && `, at ${fault.path.slice(1)}`}: ${fault.problem ?? `expected ${fault.expected}.`}`;
}
