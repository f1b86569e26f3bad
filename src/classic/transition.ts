import { FramechartError, quote } from '../runtime/errors.js';
import type { Condition } from './condition.js';

/** Where a `StateMachine` goes when a condition holds. */
export class Transition<TKey = number | string> {
  readonly To: TKey;
  readonly Condition: Condition;

  constructor(to: TKey, condition: Condition) {
    if (typeof condition?.Evaluate !== 'function') {
      throw new FramechartError(
        'BAD_ARGUMENT',
        `The transition to ${quote(to)} got ${quote(condition)}. Pass new Condition(() => ...).`,
      );
    }
    this.To = to;
    this.Condition = condition;
  }
}
