import { FramechartError, quote } from '../../runtime/errors.js';

/** Refuses an argument of one of the functions that make constraints. */
export function refuse(maker: string, what: string, value: unknown, wanted: string): never {
  throw new FramechartError('BAD_ARGUMENT', `${maker}: ${what} is ${quote(value)}. Pass ${wanted}.`);
}

/** Refuses anything but a `Target`. */
export function checkTarget(maker: string, what: string, target: unknown): void {
  const { isVector3, isObject3D } = Object(target);
  if (!isVector3 && !isObject3D) refuse(maker, what, target, 'a Vector3 in world space, or an Object3D');
}

/** Refuses options that are not `weight` or among `numbers` and `others`, and numbers that are not 0 or more. */
export function checkOptions(
  maker: string,
  options: object,
  numbers: readonly string[],
  others: readonly string[],
): void {
  const known = ['weight', ...numbers, ...others];
  if (Object(options) !== options) refuse(maker, 'options', options, `{ ${known.join(', ')} }`);
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) refuse(maker, 'an option', name, `only ${known.join(', ')}`);
    const isNumber = numbers.includes(name) || (name === 'weight' && typeof value !== 'string');
    if (isNumber && value !== undefined && !(typeof value === 'number' && value >= 0))
      refuse(maker, name, value, 'a number, 0 or more');
  }
}
