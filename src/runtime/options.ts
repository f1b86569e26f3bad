// The one checker of options. An unknown option is refused, with the nearest right name.
import { FramechartError, quote } from './errors.js';
import { suggest } from './suggestion.js';

/** The test of a value, and what it must be, in words. */
export type Rule = readonly [fits: (value: unknown) => boolean, expected: string];

/** Who was given the value, as an error's first words. A function is asked only if there is an error. */
type Who = string | (() => string);

/** The rule for an option that is checked where it is used, or may be anything. */
export const ANY: Rule = [() => true, 'anything'];

/** The rule for a switch. */
export const FLAG: Rule = [(value) => typeof value === 'boolean', 'true or false'];

/** The rule for a callback. */
export const CALLBACK: Rule = [(value) => typeof value === 'function', 'a function'];

/** The rule for a number in a range, both ends included. */
export function numberRule(least: number, most: number, expected: string): Rule {
  return [(value) => typeof value === 'number' && value >= least && value <= most, expected];
}

/** The rule for one of a few values. */
export function oneOfRule(...values: unknown[]): Rule {
  return [(value) => values.includes(value), values.map(quote).join(' or ')];
}

/** The same rules, which let `null` and `false` stand for "none" as well. */
export function orNone<TName extends string>(rules: Record<TName, Rule>): Record<TName, Rule> {
  const lenient = Object.entries<Rule>(rules).map(([name, [fits, expected]]) => [
    name,
    [(value: unknown) => !isGiven(value) || fits(value), expected],
  ]);
  return Object.fromEntries(lenient);
}

/** Whether an option's value asks for something. */
export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null && value !== false;
}

/** The error for something that `who` was given. */
export function badArgument(who: Who, problem: string): FramechartError {
  return new FramechartError('BAD_ARGUMENT', `${typeof who === 'string' ? who : who()}: ${problem}`);
}

/** Refuses a value that breaks its rule. `name` says what it was given as. */
export function checkArgument(who: Who, name: string, value: unknown, [fits, expected]: Rule): void {
  if (!fits(value)) throw badArgument(who, `${name} is ${quote(value)}. Pass ${expected}.`);
}

/** Refuses an option that has no rule, or that breaks its rule. One that is undefined takes its default. */
export function checkOptions(who: Who, options: unknown, rules: Readonly<Record<string, Rule>>): void {
  if (options === undefined) return;
  if (Object(options) !== options || Array.isArray(options)) {
    throw badArgument(who, `got ${quote(options)}. Pass an object with any of ${Object.keys(rules).join(', ')}.`);
  }
  for (const [name, value] of Object.entries(options as object)) {
    if (!Object.hasOwn(rules, name))
      throw badArgument(who, `there is no option ${quote(name)}. ${suggest(name, Object.keys(rules))}`);
    if (value !== undefined) checkArgument(who, name, value, rules[name]);
  }
}
