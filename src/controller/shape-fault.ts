import * as z from 'zod';
import { quote } from '../runtime/errors.js';
import { suggest } from './suggestion.js';

/** Where data departs from its schema, and how. */
export interface ShapeFault {
  /** As in JavaScript: `layers[0].states[2].clip`. */
  readonly path: string;
  readonly problem: string;
}

/** An object schema that refuses unknown fields, and names the nearest known one. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no field ${quote(issue.keys[0])}. ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

type Issue = z.core.$ZodIssue;

/** How badly a union's branch fits: worst if it is for another kind of value, as a state is for a sub-machine. */
function misfit(issues: readonly Issue[]): number {
  const costs = issues.map((issue): number => {
    if (issue.code === 'invalid_type' && issue.expected === 'never') return 3;
    if (issue.path.length === 0) return issue.code === 'unrecognized_keys' ? 0 : 2;
    return issue.path.length === 1 && issue.path[0] === 'states' ? 1 : 0;
  });
  return costs.reduce((a, b) => Math.max(a, b), 0);
}

function explain(issues: readonly Issue[], path: readonly PropertyKey[]): ShapeFault {
  // A misspelt field also shows as a missing one, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const here = [...path, ...issue.path];
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const best = issue.errors.reduce((a, b) => (misfit(b) < misfit(a) ? b : a));
    const explained = issue.message !== 'Invalid input' && best.every((inner) => inner.path.length === 0);
    if (!explained) return explain(best, here);
  }
  const problem = issue.message.replace(/^Invalid (input|option): /, '').replace(/[^.?]$/, '$&.');
  return { path: z.core.toDotPath(here), problem: problem[0].toLowerCase() + problem.slice(1) };
}

/** The first fault in `json`, if it has any. `path` is where `json` itself lies. */
export function shapeFault(schema: z.ZodType, json: unknown, path: PropertyKey[] = []): ShapeFault | undefined {
  const result = schema.safeParse(json);
  return result.success ? undefined : explain(result.error.issues, path);
}
