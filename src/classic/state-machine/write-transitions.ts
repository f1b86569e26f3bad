// The part of a `StateMachine`'s config that comes of the user's transitions.
import type { AnyEventObject } from 'xstate';
import { BEFORE_EXIT } from '../../runtime/chart/effects.js';
import type { Args } from '../../runtime/xstate/internals.js';
import {
  allOf,
  type Check,
  type Handlers,
  internal,
  isHolding,
  isWaiting,
  machinesIn,
  type Position,
  raiseInTurn,
  type UserOf,
} from './config-parts.js';
import type { UserTransition } from './configured-transition.js';
import { eventType, requestFor } from './events.js';
import type { LevelOutline, StateOutline, TransitionOutline } from './outline.js';
import { dropWaiting } from './write-exit-times.js';

/** What `meta.nested` says of a transition that the user wrote, or that `SetState` takes. */
export interface TransitionMeta {
  /** The path of its machine. */
  readonly level: string;
  /** The number of the user's transition that it stands for, if there is one. */
  readonly number?: number;
  readonly force?: boolean;
  /** For one from any state: the number of the state in which it is not asked. */
  readonly skippedIn?: number;
}

/** Where a user's transition starts: a state of a machine, or any of them. `outer` is the state that the machine is. */
type Source = Omit<Position, 'state'> & { readonly state?: StateOutline };

const isTrigger = ({ type }: TransitionOutline): boolean => type !== 'frame' && type !== 'interrupt';

function isSkippedIn({ level, state }: Position, { target, reenter }: TransitionOutline): boolean {
  return target !== undefined && level.states[target] === state && !reenter;
}

/** The triggers of a machine and of all inside it. */
function triggersIn({ any, states }: LevelOutline): TransitionOutline[] {
  const inside = states.flatMap(({ transitions, child }) => [...transitions, ...(child ? triggersIn(child) : [])]);
  return [...any, ...inside].filter(isTrigger);
}

/** A state and those around it, outermost first, as far out as the nearest parallel states. */
function chainOf(position: Position | undefined): Position[] {
  return position && !position.level.isParallel ? [...chainOf(position.outer), position] : [];
}

/** Passes if a trigger reaches a machine: it is for that one or, unless it is local, for one around it in the same region. */
function reaches({ level, outer }: Source, isLocalToo = false): Check {
  const around = new Set(chainOf(outer).map((each) => each.level.path));
  return ({ event: { within = '', isLocal } }) =>
    within === level.path || ((isLocalToo || !isLocal) && around.has(within));
}

/** Writes the transitions of one chart. */
export class TransitionWriter {
  /** The user's conditions, by their labels. */
  readonly guards = new Map<string, unknown>();

  /** In a chart that is not `isNested`, every event is for the one machine. */
  constructor(
    private readonly userOf: UserOf,
    private readonly isNested: boolean,
    private readonly isAnimated: boolean,
  ) {}

  /** The transitions that a frame polls, from a state or from any. */
  polled(on: Handlers, source: Source): void {
    for (const each of source.state?.transitions ?? source.level.any) {
      if (!isTrigger(each)) on.add(each.type, ...this.original(source, each));
    }
  }

  /** A ghost's transitions once more, for the moment of its entry. */
  ghost(on: Handlers, position: Position): void {
    const type = eventType('ghost', position.state.path);
    for (const each of position.state.transitions) if (!isTrigger(each)) on.add(type, this.request(position, each, []));
  }

  /**
   * The triggers of a state, and those from any state of the machine that it is. The root has only the second kind.
   *
   * XState asks a state before its parent, and UnityHFSM the reverse. So each list begins with copies of the transitions
   * that outrank it, and ends with a stop, which keeps XState from going on to ask their originals.
   */
  triggers(on: Handlers, position: Position | undefined, child: LevelOutline | undefined): void {
    const chain = chainOf(position);
    const own = chain.at(-1);
    const skipped = own?.level.any.filter((each) => isSkippedIn(own, each)) ?? [];
    const inner = child && (child.isParallel ? triggersIn(child) : child.any);
    const types = [...(own?.state.transitions ?? []), ...skipped, ...(inner ?? [])]
      .filter(isTrigger)
      .map(({ type }) => type);
    for (const type of new Set(types)) {
      const ofType = (list: TransitionOutline[]): TransitionOutline[] => list.filter((each) => each.type === type);
      for (const outer of chain) {
        const { level, state } = outer;
        const any = ofType(level.any).filter((each) => !isSkippedIn(outer, each));
        for (const each of any) on.add(type, this.request({ level, outer: outer.outer }, each, []));
        for (const each of ofType(state.transitions)) {
          on.add(type, ...(outer === own ? this.original(outer, each) : [this.request(outer, each, [])]));
        }
      }
      const inside = child?.isParallel === false ? { level: child, outer: position } : undefined;
      if (inside) for (const each of ofType(inside.level.any)) on.add(type, ...this.original(inside, each));
      if (own && child?.isParallel) this.passToRegions(on, own, type);
      const hasOriginals = chain.some(
        (each) => ofType([...each.level.any, ...(each === own ? [] : each.state.transitions)]).length > 0,
      );
      // Inside a region, the trigger has yet to go on to the next.
      const actions = chain[0]?.outer ? [raiseInTurn()] : [];
      if (own && hasOriginals) on.addRule(type, [reaches(inside ?? own, true)], actions);
    }
  }

  /** The transition that a request for a state takes. With no `within`, a key is the outermost machine's that has it. */
  requested(on: Handlers, position: Position): void {
    const { level, state } = position;
    let isShadowed = false;
    for (let { outer } = position; outer; outer = outer.outer) {
      isShadowed ||= !outer.level.isParallel && outer.level.states.some(({ key }) => key === state.key);
    }
    const isForLevel: Check = ({ event: { within } }) => (within === undefined ? !isShadowed : within === level.path);
    const { guards, actions, meta } = this.entering(level, state, false, ({ event }) => event.via);
    on.add(`next.${state.key}`, {
      ...allOf([...(this.isNested ? [isForLevel] : []), ...guards]),
      target: `.${state.key}`,
      actions,
      meta: { ...meta, nested: { level: level.path } },
    });
  }

  /** Each region hears a trigger in turn. */
  private passToRegions(on: Handlers, position: Position, type: string): void {
    const paths = machinesIn(position.state)
      .filter((machine) => triggersIn(machine).some((each) => each.type === type))
      .map(({ path }) => path);
    const pass = raiseInTurn(({ event }) => paths.map((within) => ({ ...event, within })));
    if (paths.length > 0) on.addRule(type, [reaches(position), ({ event }) => !event.isLocal], [pass]);
  }

  /**
   * A user's transition, where diagrams show it. It goes straight to its target if nothing can hold it back. Otherwise it has a
   * twin that makes a request, and only one of the two asks the condition.
   */
  private original(source: Source, transition: TransitionOutline): object[] {
    const { level, state } = source;
    if (transition.target === undefined) return [this.request(source, transition, [], false)];
    const to = level.states[transition.target];
    const canBeHeld = !transition.force && (state ? !!state.holds : level.canHold);
    const { guards, actions, meta } = this.entering(level, to, !isTrigger(transition), (args) =>
      this.userOf(args)?.transitionAt(transition.number),
    );
    const straight = {
      ...allOf([...(canBeHeld ? [isHolding(level, false)] : []), ...this.guardsOf(source, transition), ...guards]),
      ...(state ? { target: to.key, reenter: to === state } : { target: `.${to.key}` }),
      actions,
      meta: { ...meta, ...this.metaOf(source, transition) },
    };
    return canBeHeld ? [straight, this.request(source, transition, [isHolding(level)])] : [straight];
  }

  /** A user's transition as one that raises a request, which the current state may hold back. */
  private request(source: Source, transition: TransitionOutline, checks: Check[], hidden = true): object {
    const { path, states } = source.level;
    const { number, target, isExit, force } = transition;
    const raise = raiseInTurn((args) => {
      const user = this.userOf(args);
      // A target that was missing when the chart was made may have been added since.
      const key = isExit ? null : target === undefined ? user?.targetKeyOf(number) : states[target].key;
      return key === undefined ? [] : [requestFor(path, key, { via: user?.transitionAt(number), waits: !force })];
    });
    return {
      ...allOf([...checks, ...this.guardsOf(source, transition)]),
      actions: isExit ? ['exit', raise] : [raise],
      meta: { ...this.metaOf(source, transition), hidden },
    };
  }

  private guardsOf(source: Source, transition: TransitionOutline): unknown[] {
    const { number, label, isExit } = transition;
    const guards: unknown[] = [];
    if (this.isNested && isTrigger(transition)) guards.push(reaches(source));
    if (this.isAnimated && isTrigger(transition))
      guards.push((args: Args) => this.userOf(args)?.hears(number, args.event) ?? true);
    if (isExit) guards.push(isWaiting(source.outer));
    if (label === undefined) return guards;
    this.guards.set(label, this.condition);
    return [...guards, { type: label, params: number }];
  }

  /** The guard behind every label. */
  private readonly condition = (args: Args, number: number): boolean =>
    !!this.userOf(args)?.isReady(number, args.event);

  private metaOf({ level, state }: Source, { number, target, label, force, reenter }: TransitionOutline): object {
    const skippedIn = state || reenter || target === undefined ? undefined : level.states[target].number;
    return { label, nested: { level: level.path, number, force, skippedIn } satisfies TransitionMeta };
  }

  /** What a transition needs in order to enter a state. `viaOf` finds the user's transition behind it. */
  private entering(
    level: LevelOutline,
    state: StateOutline,
    isPolled: boolean,
    viaOf: (args: Args) => UserTransition | undefined,
  ): { guards: Check[]; actions: object[]; meta: object } {
    const { hasCallbacks, canHold, path } = level;
    const entered = (args: Args): AnyEventObject[] => [{ type: eventType('entered', path), via: viaOf(args) }];
    const isFollowed = hasCallbacks || state.ghost || state.child;
    // A polled event has no others behind it to pass on.
    const passOn = this.isNested && !isPolled ? [raiseInTurn()] : [];
    const onTransition = internal((args: Args) =>
      this.userOf(args)?.runCallback(viaOf(args)?.onTransition, args.context),
    );
    return {
      guards: state.child ? [(args) => this.userOf(args)?.canEnter(state.number) ?? true] : [],
      actions: isFollowed ? [raiseInTurn(entered)] : passOn,
      // The exit of a state that holds drops its waiting request, but hooks that run before that must not see it either.
      meta: { [BEFORE_EXIT]: [...(canHold ? [dropWaiting(path)] : []), ...(hasCallbacks ? [onTransition] : [])] },
    };
  }
}
