import * as v from 'valibot';
import { quote } from '../runtime/errors.js';
import { suggest } from './suggestion.js';

/** Where data departs from its schema, and how. */
export interface ShapeFault {
  /** As in JavaScript: `layers[0].states[2].clip`. */
  readonly path: string;
  readonly problem: string;
}

type Issue = v.BaseIssue<unknown>;

function kindOf(value: unknown): string {
  if (value === null || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  return Array.isArray(value) ? 'array' : typeof value;
}

/** What an issue says, unless its schema has words of its own. */
function wording({ kind, type, expected, input }: Issue): string {
  if (type === 'integer' || type === 'safe_integer') return `expected a whole number, received ${input}`;
  if (type === 'finite') return `expected number, received ${input}`;
  if (kind === 'validation') return `expected a number ${expected}, received ${input}`;
  if (type === 'picklist' || type === 'literal') return `expected ${expected}, received ${quote(input)}`;
  return `expected ${expected?.toLowerCase()}, received ${kindOf(input)}`;
}

/** An object schema that refuses unknown fields, and names the nearest known one. */
export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    const step = issue.path?.[0];
    if (!step) return wording(issue);
    if (Array.isArray(step.input)) return 'expected object, received array';
    // A misspelt field also shows as a missing one, and the misspelling is the cause.
    const unknown = Object.keys(step.input as object).find((key) => !Object.hasOwn(entries, key));
    if (unknown === undefined) return `it needs the field ${quote(step.key)}`;
    return `there is no field ${quote(unknown)}. ${suggest(unknown, Object.keys(entries))}`;
  });
}

function stepText(key: unknown): string {
  if (typeof key === 'string' && /^[\w$]+$/.test(key)) return `.${key}`;
  return `[${JSON.stringify(key)}]`;
}

/** The first fault in `json`, if it has any. It looks no further, so a file that is wrong throughout costs no more. */
export function shapeFault(schema: v.GenericSchema, json: unknown, path: unknown[] = []): ShapeFault | undefined {
  let issue: Issue | undefined = v.safeParse(schema, json, { abortEarly: true, message: wording }).issues?.[0];
  const keys = [...path];
  while (issue) {
    for (const step of issue.path ?? []) if (step.origin === 'value') keys.push(step.key);
    // Of a union's branches, the one that got inside the value is the one that was meant.
    const inner: Issue | undefined = issue.issues?.findLast((each) => each.path && each.input !== undefined);
    if (!inner || inner.expected === 'never') break;
    issue = inner;
  }
  return (
    issue && { path: keys.map(stepText).join('').replace(/^\./, ''), problem: issue.message.replace(/[^.?]$/, '$&.') }
  );
}
