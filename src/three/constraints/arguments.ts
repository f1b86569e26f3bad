import { FramechartError, quote } from '../../runtime/errors.js';
import { numberRule, type Rule } from '../../runtime/options.js';

/** Refuses an argument of one of the functions that make constraints. */
export function refuse(maker: string, what: string, value: unknown, wanted: string): never {
  throw new FramechartError('BAD_ARGUMENT', `${maker}: ${what} is ${quote(value)}. Pass ${wanted}.`);
}

/** Refuses anything but a `Target`. */
export function checkTarget(maker: string, what: string, target: unknown): void {
  const { isVector3, isObject3D } = Object(target);
  if (!isVector3 && !isObject3D) refuse(maker, what, target, 'a Vector3 in world space, or an Object3D');
}

/** The rule for an angle or a distance. */
export const AMOUNT: Rule = /* @__PURE__ */ numberRule(0, Infinity, 'a number, 0 or more');

/** The rule for a weight, which may name a parameter. */
export const WEIGHT: Rule = [(value) => typeof value === 'string' || AMOUNT[0](value), 'a number, 0 or more'];
