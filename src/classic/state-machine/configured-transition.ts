import { CALLBACK, FLAG, isGiven, orNone, type Rule } from '../../runtime/options.js';
import { Condition } from '../condition.js';
import type { StateId } from '../state-base.js';
import { Transition } from '../transition.js';

/** Options of a `StateMachine`'s transition. */
export interface TransitionOptions {
  /** It is asked only by `Trigger` with this name, or by a clip event such as `'clip.end'`, and never by `Update`. */
  trigger?: string | number;
  /** It holds only once its state has lasted this many seconds. A function is asked each time. */
  after?: number | (() => number);
  /** Asks the function in `after` once, when the state is entered. */
  onlyEvaluateDelayOnEnter?: boolean;
  /** It is taken even if the current state holds transitions back. */
  force?: boolean;
  /** While it waits, it is dropped as soon as it no longer holds. */
  recheck?: boolean;
  /** Runs before the state is left. */
  onTransition?: () => void;
  /** Runs after the new state has been entered. */
  afterTransition?: () => void;
}

/** Whether a value is a delay. */
export const isSeconds = (value: unknown): value is number => typeof value === 'number' && value >= 0;

/** The rule for a trigger. */
export const TRIGGER: Rule = [(value) => typeof value === 'string' || Number.isFinite(value), 'a name or a number'];

/** The checks of `TransitionOptions`. */
export const TRANSITION_RULES: Readonly<Record<keyof TransitionOptions, Rule>> = /* @__PURE__ */ orNone({
  trigger: TRIGGER,
  after: [(value) => isSeconds(value) || typeof value === 'function', 'seconds, or a function that gives them'],
  onlyEvaluateDelayOnEnter: FLAG,
  force: FLAG,
  recheck: FLAG,
  onTransition: CALLBACK,
  afterTransition: CALLBACK,
});

/** The condition of a transition that has none. */
const ALWAYS: Condition = /* @__PURE__ */ new Condition(() => true, 'always');

/** The chart's event for a trigger. It is the trigger's own name, unless XState or the frame gives that a meaning. */
export function eventOf(trigger: string | number): string {
  const name = `${trigger}`;
  const isReserved = /^(frame|interrupt|)$|^(next|xstate|framechart|trigger)\.|\*/.test(name) || name in {};
  return isReserved ? `trigger.${name.replace(/[%*]/g, (sign) => (sign === '*' ? '%2A' : '%25'))}` : name;
}

/** A transition with options. One that leads nowhere is an exit, which lets the parent's waiting transition go. */
export class ConfiguredTransition extends Transition<StateId> {
  readonly isExit: boolean;
  readonly trigger: string | undefined;
  readonly after: TransitionOptions['after'];
  readonly isTimedOnEntry: boolean;
  readonly force: boolean;
  readonly recheck: boolean;
  readonly onTransition: (() => void) | undefined;
  readonly afterTransition: (() => void) | undefined;
  /** For one from any state: it is asked in its target too. */
  readonly reenter: boolean;

  constructor(to: StateId | null, condition: Condition | null, options: TransitionOptions & { reenter?: boolean }) {
    super(to as StateId, condition === null ? ALWAYS : condition);
    this.isExit = to === null;
    this.trigger = isGiven(options.trigger) ? eventOf(options.trigger as string) : undefined;
    this.after = isGiven(options.after) ? options.after : undefined;
    this.isTimedOnEntry = !!options.onlyEvaluateDelayOnEnter && typeof options.after === 'function';
    this.force = !!options.force;
    this.recheck = !!options.recheck;
    this.onTransition = options.onTransition || undefined;
    this.afterTransition = options.afterTransition || undefined;
    this.reenter = !!options.reenter;
  }
}

/** Either kind of transition. A plain one has none of the other's fields. */
export type UserTransition = Transition<StateId> & Partial<ConfiguredTransition>;

/** What a diagram writes for all that a transition waits for, if anything. */
export function guardLabelOf({ Condition, after, isExit }: UserTransition): string | undefined {
  const parts = [
    isExit && 'parent waits',
    after !== undefined && `after ${typeof after === 'number' ? `${after} s` : 'a computed delay'}`,
    Condition !== ALWAYS && String(Condition.label ?? 'condition'),
  ];
  return parts.filter(Boolean).join(' and ') || undefined;
}
