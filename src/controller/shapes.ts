// Valibot's schemas, with the words that a person who types a controller needs, and as strict as JSON Schema is.
import * as v from 'valibot';
import { quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';

/** Checks that a value is a `Type`. */
export type Schema<Type> = v.GenericSchema<unknown, Type>;

/** The type of the values that a schema accepts. */
export type TypeOf<Of> = Of extends Schema<infer Type> ? Type : never;

/** A field that may be left out. */
export type Optional<Type> = v.OptionalSchema<Schema<Type>, undefined>;

type Entries = Readonly<Record<string, Schema<unknown>>>;

/** The type of an object with these fields. Each keeps its doc comment. */
export type Fields<Of> = {
  readonly [Key in keyof Of as Of[Key] extends { type: 'optional' } ? never : Key]: TypeOf<Of[Key]>;
} & {
  readonly [Key in keyof Of as Of[Key] extends { type: 'optional' } ? Key : never]?: TypeOf<
    Of[Key]['wrapped' & keyof Of[Key]]
  >;
};

/** Says what a schema accepts, where Valibot cannot work that out from generic parts. */
const accepting = <Type>(schema: Schema<unknown>): Schema<Type> => schema as Schema<Type>;

/** The first thing wrong with a value. */
export function firstIssue(schema: Schema<unknown>, value: unknown): v.GenericIssue | undefined {
  return v.safeParse(schema, value, { abortEarly: true }).issues?.[0];
}

/** The message for a value that is not what it should be. */
export function expected(what: string): (issue: v.GenericIssue) => string {
  return ({ input }) => {
    const kind = Array.isArray(input) ? 'array' : input === null || typeof input === 'number' ? input : typeof input;
    return `expected ${what}, received ${kind}.`;
  };
}

/** Any string. */
export const text: Schema<string> = v.string(expected('string'));

/** True or false. */
export const flag: Schema<boolean> = v.boolean(expected('boolean'));

/** Any finite number. */
export const finite: Schema<number> = v.pipe(v.number(expected('number')), v.finite(expected('number')));

/** A number within bounds, both included. */
export function between(least: number, most: number): Schema<number> {
  const message = expected(`a number >=${least} and <=${most}`);
  return v.pipe(finite, v.minValue(least, message), v.maxValue(most, message));
}

/** A safe integer. `what` names it in errors. */
export function integer(what: string, least: number = Number.MIN_SAFE_INTEGER): Schema<number> {
  return v.pipe(v.number(expected(what)), v.safeInteger(expected(what)), v.minValue(least, expected(what)));
}

/** One of a few words. */
export function word<const Word extends string>(...words: Word[]): Schema<Word> {
  const all = `${words.slice(0, -1).map(quote).join(', ')} or ${quote(words.at(-1))}`;
  return v.picklist(words, ({ input }) => `expected ${all}, received ${quote(input)}.`);
}

/** A value that fits any of some simple schemas. `what` names them all in errors. */
export function anyOf<Options extends Schema<unknown>[]>(
  what: string,
  ...options: Options
): Schema<TypeOf<Options[number]>> {
  return accepting(v.union(options, expected(what)));
}

/** A field that may be left out. */
export function optional<Type>(schema: Schema<Type>): Optional<Type> {
  return v.optional(schema);
}

/** A field that must be left out, and why. */
export function absent(message?: string): Optional<never> {
  return optional(v.never(message));
}

/** An array of any length. */
export function list<Item>(item: Schema<Item>): Schema<readonly Item[]> {
  return v.array(item, 'expected a list.');
}

/** An array of exactly these items. */
export function tuple<Items extends unknown[]>(
  ...items: { [Index in keyof Items]: Schema<Items[Index]> }
): Schema<Readonly<Items>> {
  const fits = (value: unknown): boolean => Array.isArray(value) && value.length === items.length;
  return accepting(
    v.pipe(v.custom(fits, `expected a list of ${items.length}.`), v.strictTuple(items) as Schema<unknown>),
  );
}

/** Valibot's own objects let arrays through. */
const anyObject: Schema<unknown> = v.custom(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  expected('object'),
);

/** An object with at least these fields. A missing one is told what it should hold. */
function withFields(fields: Entries): Schema<unknown> {
  return v.object(fields, ({ path }) => `${firstIssue(fields[`${path?.[0].key}`], undefined)?.message}`);
}

/** An object with these fields and no others. A misspelt one is named before the one that it leaves missing. */
export function object<Of extends Entries>(fields: Of): Schema<Fields<Of>> {
  const noOthers = v.rawCheck(({ dataset, addIssue }) => {
    for (const key in dataset.value as object) {
      if (Object.hasOwn(fields, key)) continue;
      return addIssue({ message: `there is no field ${quote(key)}. ${suggest(key, Object.keys(fields))}` });
    }
  });
  return accepting(v.pipe(anyObject, noOthers, withFields(fields)));
}

/**
 * A value that is checked by the schema which `pick` gives for it, so that an error speaks of what the author meant.
 * JSON Schema cannot pick, and is given `whole`: the converter asks with no value.
 */
function picked<Type>(whole: Schema<Type>, pick: (value: unknown) => Schema<unknown>): Schema<Type> {
  return accepting(v.lazy((value) => (value === undefined ? whole : pick(value))));
}

/** An object whose keys are the author's. Valibot's `record` would not check `__proto__` or `constructor`. */
export function record<Item>(item: Schema<Item>): Schema<{ readonly [name: string]: Item }> {
  return picked(v.record(v.string(), item), (value) =>
    v.pipe(anyObject, withFields(Object.fromEntries(Object.keys(Object(value)).map((key) => [key, item])))),
  );
}

/** One of two objects. It is taken for the second if it has the field `key`. */
export function byField<A, B>(key: string, first: Schema<A>, second: Schema<B>): Schema<A | B> {
  return picked(anyOf('object', first, second), (value) => (Object(value)[key] === undefined ? first : second));
}

/** One of two tuples. It is taken for the second if it has this length. `what` names both in errors. */
export function byLength<A, B>(what: string, first: Schema<A>, length: number, second: Schema<B>): Schema<A | B> {
  const both = anyOf(what, first, second);
  return picked(both, (value) => (Array.isArray(value) && value.length === length ? second : both));
}

/** An object whose `type` says which schema it has. */
export function byType<Type extends { readonly type: string }>(
  schemas: Readonly<Record<Type['type'], Schema<Type>>>,
): Schema<Type> {
  const known = new Map<unknown, Schema<Type>>(Object.entries(schemas));
  const unknown = v.pipe(anyObject, withFields({ type: word(...Object.keys(schemas)) }));
  return picked(anyOf('object', ...new Set(known.values())), (value) => known.get(Object(value).type) ?? unknown);
}
