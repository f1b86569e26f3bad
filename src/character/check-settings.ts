import { suggest } from '../controller/suggestion.js';
import { FramechartError, quote } from '../runtime/errors.js';

/** What a setting may hold, and the same in words. */
export type SettingRule = readonly [fits: (value: unknown) => boolean, wanted: string];

/** The rule for a number in a range. */
export function numberRule(least: number, most: number, wanted: string): SettingRule {
  return [(value) => typeof value === 'number' && value >= least && value <= most, wanted];
}

/** The error for something that the class `who` was given. */
export function badArgument(who: string, problem: string): FramechartError {
  return new FramechartError('BAD_ARGUMENT', `${who}: ${problem}`);
}

/** Refuses a setting that has no rule, or that breaks its rule. One that is undefined takes its default. */
export function checkSettings(who: string, settings: object, rules: Record<string, SettingRule | undefined>): void {
  const names = Object.keys(rules);
  if (Object(settings) !== settings || Array.isArray(settings))
    throw badArgument(who, `got ${quote(settings)}. Pass an object with any of ${names.join(', ')}.`);
  for (const [name, value] of Object.entries(settings)) {
    if (!names.includes(name)) throw badArgument(who, `there is no option ${quote(name)}. ${suggest(name, names)}`);
    const rule = rules[name];
    if (rule && value !== undefined && !rule[0](value))
      throw badArgument(who, `${name} is ${quote(value)}. Pass ${rule[1]}.`);
  }
}
