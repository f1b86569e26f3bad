// The checks of a save's shape. They are ours because the core may depend on no schema library, and they allocate
// nothing for a sound save because a game that rolls back restores many a second.

/** Where a value departs from its shape, as in `.layers[0].name`, and what should be there. */
export interface Misfit {
  path: string;
  readonly expected: string;
}

/** Checks a value, and gives its first misfit if it has any. */
export type Shape = (value: unknown) => Misfit | undefined;

/** The shape of the values that pass a test. */
export function shape(expected: string, fits: (value: unknown) => boolean): Shape {
  return (value) => (fits(value) ? undefined : { path: '', expected });
}

/** Any string. */
export const text: Shape = /* @__PURE__ */ shape('text', (value) => typeof value === 'string');

/** True or false. */
export const flag: Shape = /* @__PURE__ */ shape('true or false', (value) => typeof value === 'boolean');

/** A number within bounds, both included. */
export function between(least: number, most: number): Shape {
  return shape(
    `a number from ${least} to ${most}`,
    (value) => typeof value === 'number' && value >= least && value <= most,
  );
}

/** One of a few values. */
export function oneOf(...values: unknown[]): Shape {
  return shape(`one of ${JSON.stringify(values)}`, (value) => values.includes(value));
}

/** A shape that may be left out. */
export function optional(inner: Shape): Shape {
  return (value) => (value === undefined ? undefined : inner(value));
}

function within(step: string, misfit: Misfit): Misfit {
  misfit.path = step + misfit.path;
  return misfit;
}

/** An array of one shape or, given several, of exactly those in order. */
export function list(...items: Shape[]): Shape {
  const fixed = items.length > 1;
  return (value) => {
    if (!Array.isArray(value) || (fixed && value.length !== items.length)) {
      return { path: '', expected: fixed ? `a list of ${items.length}` : 'a list' };
    }
    for (let i = 0; i < value.length; i++) {
      const misfit = items[fixed ? i : 0](value[i]);
      if (misfit) return within(`[${i}]`, misfit);
    }
    return undefined;
  };
}

/** An object with these fields. Any others must have the shape `rest`, and are let through without it. */
export function record(fields: Readonly<Record<string, Shape>>, rest?: Shape): Shape {
  const keys = Object.keys(fields);
  const shapes = Object.values(fields);
  return (value) => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) return { path: '', expected: 'an object' };
    const object = value as Record<string, unknown>;
    for (let i = 0; i < keys.length; i++) {
      const misfit = shapes[i](object[keys[i]]);
      if (misfit) return within(`.${keys[i]}`, misfit);
    }
    if (!rest) return undefined;
    for (const key in object) {
      const misfit = keys.includes(key) ? undefined : rest(object[key]);
      if (misfit) return within(`.${key}`, misfit);
    }
    return undefined;
  };
}
