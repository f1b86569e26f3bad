import type { AnyEventObject } from 'xstate';
import { attempt, report } from '../../runtime/engine/call.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { FIRST_SLOT } from '../../runtime/time/clock.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import type { ClassicEngine } from '../classic-engine.js';
import type { Condition } from '../condition.js';
import { LIST } from '../state-node.js';
import { isSeconds, type UserTransition } from './configured-transition.js';
import { type ChartContext, VIA } from './events.js';
import { type Hooks, Level, type TreeState } from './level.js';
import type { Outline } from './outline.js';

/** One tree's hooks and conditions, as the guards and actions of its chart call them, by number. It decides nothing. */
export class UserCode {
  /** The condition of each transition that has no delay. A quiet frame reads far less memory by way of this. */
  private readonly conditions: readonly (Condition | undefined)[];
  readonly states: readonly TreeState[];
  private readonly transitions: readonly UserTransition[];
  private readonly sources: readonly (TreeState | Level)[];

  /** `chart` is the one whose numbers these are. */
  constructor(
    private readonly engine: ClassicEngine,
    readonly chart: object,
    { states, transitions, sources }: Outline,
  ) {
    this.conditions = transitions.map(({ after, Condition }) => (after === undefined ? Condition : undefined));
    this.states = [...states];
    this.transitions = [...transitions];
    this.sources = [...sources];
  }

  hooksAt(state: number): Hooks {
    return this.states[state].hooks;
  }

  transitionAt(number: number): UserTransition {
    return this.transitions[number];
  }

  numberOf(transition: UserTransition): number {
    return this.transitions.indexOf(transition);
  }

  /** The key of a transition's target. If there is no such state, the call fails. */
  targetKeyOf(number: number): string | undefined {
    return attempt(() => levelOf(this.sources[number]).stateOf(this.transitions[number].To).key);
  }

  // For guards.

  /** Whether a transition's time has come and its condition holds. A ghost's are asked at the instant of its entry. */
  isReady(number: number, event: AnyEventObject): boolean {
    const condition = this.conditions[number];
    if (condition) return condition.Evaluate();
    return this.isSatisfied(this.transitions[number], this.sources[number], event.type.startsWith('framechart.ghost'));
  }

  /**
   * Whether a trigger is for the state that a transition starts from: a clip's events are not for all. The chart may have
   * the transition in another state's list, so this also tells `clipPast` whose condition comes next.
   */
  hears(number: number, event: AnyEventObject): boolean {
    const { engine } = this;
    const source = stateOf(this.sources[number])?.compiled;
    const call = engine.ownCall();
    if (call) call.slot = source?.slot ?? FIRST_SLOT;
    return engine.extras?.clips?.isHeardBy(source?.node ?? engine.configuration.chart.machine.root, event) ?? true;
  }

  /** Whether the request that waits to leave a state is to be dropped, since it rechecks and no longer holds. */
  hasLapsed(state: number, { waiting }: ChartContext): boolean {
    const from = this.states[state];
    const { level } = from;
    const transition = waiting?.[level.path]?.[VIA];
    if (!transition?.recheck) return false;
    const parent = level.parentState?.level.nearestMachine;
    if (transition.isExit && !(parent && waiting?.[parent.path])) return true;
    return !this.stillHolds(transition, level.any.includes(transition) ? level : from);
  }

  /** It throws if a state cannot be entered, for want of a start state inside it. */
  canEnter(state: number): boolean {
    this.states[state].child?.checkStart();
    return true;
  }

  canExit(state: number): boolean {
    const { canExit } = this.states[state];
    return !!canExit?.();
  }

  // For actions. A hook may ask whether a transition is waiting, so the machine takes the step's context first.

  /** Notes the states that a switch is about to enter, before any of its hooks run. */
  beginEntry(state: number): void {
    this.states[state].beginEntry();
  }

  runEnter(number: number, context: ChartContext): void {
    const state = this.states[number];
    const { level, child } = state;
    const isFirst = !level.parentState && !level.current;
    this.engine.context = context;
    state.isActive = true;
    state.isEntering = false;
    level.entries++;
    if (!level.isParallel) level.current = state;
    if (!level.parentState) this.engine.id = state.id;
    attempt(() => state.hooks.OnEnter());
    state.startCoroutine();
    if (isFirst) computeDelays(level, level.any);
    computeDelays(level, state.node[LIST]);
    if (child) computeDelays(child, child.any);
  }

  runExit(number: number, context: ChartContext): void {
    const state = this.states[number];
    this.engine.context = context;
    state.isActive = false;
    if (state.child) Object.assign(state.child, { delays: undefined, request: null });
    state.stopCoroutine();
    state.hooks.OnExit();
  }

  runCallback(callback: (() => void) | undefined, context: ChartContext): void {
    this.engine.context = context;
    callback?.();
  }

  /** Runs the `afterTransition` of the transition that has entered a state, and then the listeners of its machine. */
  notify(state: number, via: UserTransition | undefined): void {
    const { level, id } = this.states[state];
    if (via?.afterTransition) attempt(via.afterTransition);
    for (const listener of [...(level.listeners ?? [])]) attempt(() => listener(id as never));
  }

  /** A condition that throws does not hold. */
  private stillHolds(transition: UserTransition, source: TreeState | Level): boolean {
    try {
      return this.isSatisfied(transition, source, false);
    } catch (error) {
      return !!report(error);
    }
  }

  private isSatisfied(transition: UserTransition, source: TreeState | Level, isJustEntered: boolean): boolean {
    const { after } = transition;
    if (after !== undefined) {
      const level = levelOf(source);
      const time = isJustEntered ? 0 : this.engine.timeIn(stateOf(source)?.compiled.slot ?? FIRST_SLOT);
      const seconds = typeof after === 'number' ? after : (level.delays?.get(transition) ?? delayOf(level, transition));
      if (time < seconds - SAME_INSTANT) return false;
    }
    return transition.Condition.Evaluate();
  }
}

const levelOf = (source: TreeState | Level): Level => (source instanceof Level ? source : source.level);

/** The state that a transition counts its time from. The outermost machine's from any state has none. */
const stateOf = (source: TreeState | Level): TreeState | undefined =>
  source instanceof Level ? source.parentState : source;

/** Asks for the delays that are computed on entry. */
function computeDelays(level: Level, transitions: readonly UserTransition[]): void {
  for (const transition of transitions) {
    if (!transition.isTimedOnEntry) continue;
    level.delays?.delete(transition);
    delayOf(level, transition);
  }
}

function delayOf(level: Level, transition: UserTransition): number {
  const seconds = (transition.after as () => unknown)();
  if (!isSeconds(seconds)) {
    throw new FramechartError('BAD_ARGUMENT', `${level.where()}: "after" gave ${quote(seconds)}. Return seconds.`);
  }
  if (transition.isTimedOnEntry) {
    level.delays ??= new Map();
    // A save cannot hold Infinity.
    level.delays.set(transition, Math.min(seconds, 1e15));
  }
  return seconds;
}
