import { FramechartError, quote } from '../runtime/errors.js';

const FUNCTION: unique symbol = /* @__PURE__ */ Symbol('func');

/** Decides whether a `Transition` is taken. */
export class Condition {
  /** What diagrams call it: the label given, or else the function's name. */
  readonly label: string;
  /** @internal */
  readonly [FUNCTION]: () => boolean;

  constructor(func: () => boolean, label?: string) {
    if (typeof func !== 'function') {
      throw new FramechartError('BAD_ARGUMENT', `Condition: got ${quote(func)}. Pass a function, not its result.`);
    }
    this[FUNCTION] = func;
    this.label = label || func.name || 'condition';
  }

  /** Whether it holds now. */
  Evaluate(): boolean {
    return this[FUNCTION]();
  }
}
