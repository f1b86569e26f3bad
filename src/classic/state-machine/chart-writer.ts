// Writes the XState config of a `StateMachine`. All of UnityHFSM's rules are in that config:
//
// | A child machine, `remember` | A compound state, a history state |
// | An exit time | A transition has a twin that only makes it pending, and an eventless one lets it go |
// | A ghost state | Eventless copies of its transitions, which are tried once after its entry |
// | A trigger goes to the outermost machine first | An event is for the machine at its `within`, which passes it on |
import type { AnyEventObject, AnyTransitionDefinition } from 'xstate';
import * as xstate from 'xstate';
import { stateKey } from '../../runtime/chart/state-key.js';
import { timing } from '../../runtime/frame-types.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { metaOf } from '../animated-state.js';
import type { StateId } from '../state-base.js';
import {
  type ChartContext,
  isNext,
  type Task,
  withEntryTasks,
  withHolding,
  withNewState,
  withoutTask,
  withPending,
  withTasks,
} from './chart-context.js';
import type { UserTransition } from './configured-transition.js';
import { type Edge, EXIT, type LevelOutline, MISSING, type StateOutline } from './outline.js';

/** The events of `StateCanExit` and `RequestExit`. */
export const CAN_EXIT = 'framechart.canExit';
export const REQUEST_EXIT = 'framechart.requestExit';

/** Polled before a machine's transitions, and after a state's `OnUpdate`, for the sake of a pending transition. */
export const RECHECK = 'framechart.recheck';
export const UPDATED = 'framechart.updated';

/** What `meta.nested` says of a transition. */
export interface NestedMeta {
  /** Its machine, by the number of that machine's state: -1 for the outermost. */
  readonly level: number;
  /** The number of the user's transition that it stands for, if there is one. */
  readonly at?: number;
  readonly force?: boolean;
  readonly reenter?: boolean;
  /**
   * Only on those that the user did not write, which diagrams leave out. A `copy` is the user's, in another list. A `wait`
   * makes it pending, and a `release` takes the pending one. The rest are `internal`.
   */
  readonly role?: 'copy' | 'wait' | 'release' | 'internal';
}

/** The `meta.nested` of a transition. */
export const nestedOf = ({ meta }: AnyTransitionDefinition): NestedMeta => meta.nested;

/** The way from the chart to the user's code. States and transitions go by their numbers. */
export interface UserCode {
  stateAt(state: number): { OnUpdate(deltaTime: number): void; OnFixedUpdate(deltaTime: number): void };
  transitionAt(at: number): UserTransition;
  isActive(state: number): boolean;
  // For guards.
  isReady(at: number, event: AnyEventObject, isJustEntered: boolean): boolean;
  hasLapsed(level: number, userTransition: UserTransition | undefined): boolean;
  canEnter(state: number): boolean;
  canExit(state: number): boolean;
  // For actions.
  runEnter(state: number, context: ChartContext): void;
  runExit(state: number): void;
  runClip(state: number, event: AnyEventObject): void;
  runCallback(task: Task): void;
  runMissing(at: number): void;
}

type Guard = (args: Args) => boolean;

/** A machine, or parallel states, with its place in the tree. */
interface Scope extends LevelOutline {
  readonly number: number;
  readonly path: string;
  /** The `within` of the events that are for it. */
  readonly ids: StateId[];
  readonly parent?: Scope;
  /** The state that it is. */
  readonly state?: StateOutline;
  /** A transition can be pending in it. */
  readonly canHold: boolean;
}

function scopeOf(level: LevelOutline, parent?: Scope, state?: StateOutline): Scope {
  const canHold = !level.isParallel && level.states.some(({ holds }) => holds);
  if (!parent || !state) return { ...level, canHold, number: -1, path: '', ids: [] };
  const ids = [...parent.ids, state.id];
  return { ...level, canHold, parent, state, ids, number: state.number, path: pathOf(parent, state) };
}

const pathOf = ({ path }: Scope, { key }: StateOutline): string => (path ? `${path}.${key}` : key);

const isPolled = (type: string): boolean => type === 'frame' || type === 'interrupt';

/** The machines directly inside a state, looking through parallel states. */
function machinesIn(scope: Scope, state: StateOutline): Scope[] {
  const inner = state.child && scopeOf(state.child, scope, state);
  return inner?.isParallel ? inner.states.flatMap((region) => machinesIn(inner, region)) : inner ? [inner] : [];
}

/** The triggers of a machine and of all inside it. */
function triggersIn({ any, states }: LevelOutline): string[] {
  const own = [...any, ...states.flatMap(({ edges }) => edges)].map(({ type }) => type);
  return [...own.filter((type) => !isPolled(type)), ...states.flatMap(({ child }) => (child ? triggersIn(child) : []))];
}

/** The task that lets a machine's pending transition go. Parallel states pass it outward, unless they have a `canExit`. */
function release(scope: Scope | undefined): Task[] {
  if (scope?.isParallel) return scope.state?.hasCanExit ? [] : release(scope.parent);
  return scope?.canHold ? [{ kind: 'release', path: scope.path }] : [];
}

/** Passes if a transition is pending in this machine, or in the one around these parallel states. */
function isPending(scope: Scope | undefined): Guard {
  return scope?.isParallel ? isPending(scope.parent) : ({ context }) => !!scope && !!context.pending?.[scope.path];
}

function isHolding({ path }: Scope, expected = true): Guard {
  return ({ context }) => !!context.holding?.[path] === expected;
}

/** Passes if the event is for this machine. One with no `within` is for the outermost. */
function isFor({ ids }: Scope): Guard {
  return ({ event: { within = [] } }) => within?.length === ids.length && ids.every((id, at) => id === within[at]);
}

function isDue(kind: Task['kind'], path: string): Guard {
  return ({ context }) => isNext(context, kind, path);
}

/** An action or a guard that the user did not write. Diagrams show `shown` in its place, or else nothing. */
function internal(implementation: object, shown?: object): object {
  return Object.assign(implementation, { isInternal: true, shown });
}

function update(change: (context: ChartContext, args: Args) => ChartContext): object {
  return internal(xstate.assign((args) => change(args.context, args as Args)));
}

/** The guard that asks the `checks` and then, last, the user's own guard. */
function allOf(checks: Guard[], own?: object): { guard?: object } {
  if (checks.length === 0) return own ? { guard: own } : {};
  return { guard: internal(xstate.and([...checks, own ?? []].flat() as never), own) };
}

/** A transition that the user did not write. */
function rule({ number }: Scope, checks: Guard[], fields: object = {}, role: NestedMeta['role'] = 'internal'): object {
  return { ...allOf(checks), ...fields, meta: { hidden: true, nested: { level: number, role } } };
}

/** A state's `on` and `always`, while they are being written. The key of `always` is ''. */
class Transitions extends Map<string, object[]> {
  add(type: string, ...transitions: object[]): void {
    for (const each of transitions) if (!this.get(type)?.push(each)) this.set(type, [each]);
  }

  config(): object {
    const on = Object.fromEntries([...this].filter(([type]) => type !== ''));
    return this.has('') ? { on, always: this.get('') } : { on };
  }
}

/** Writes one chart. */
export class ChartWriter {
  /** The user's conditions, by their labels. */
  readonly guards = new Map<string, unknown>();
  readonly config: object;
  private readonly isNested: boolean;
  private hasCallbacks = false;

  /** `userOf` gives nothing when a visualizer or a test runs the chart by itself. */
  constructor(
    root: LevelOutline,
    private readonly userOf: (args: Args) => UserCode | undefined,
  ) {
    this.isNested = root.states.some(({ child }) => child);
    const scope = scopeOf(root);
    const transitions = new Transitions();
    const states = this.level(scope, transitions);
    if (this.hasCallbacks) {
      const isCallback: Guard = ({ context }) => ['after', 'announce'].includes(context.tasks?.[0]?.kind);
      const callBack = internal((args: Args) => userOf(args)?.runCallback(args.context.tasks[0]));
      const done = update((context) => ({ ...context, tasks: context.tasks?.slice(1) }));
      transitions.add('', rule(scope, [isCallback], { actions: [callBack, done] }));
    }
    this.config = {
      id: 'StateMachine',
      context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
      ...states,
      ...transitions.config(),
    };
  }

  /** A machine's states. Its transitions from any state, and its requests, are added to those of the state that it is. */
  private level(scope: Scope, transitions: Transitions): object {
    const { isParallel, start, remember, any, states } = scope;
    for (const edge of any) transitions.add(edge.type, ...this.edge(scope, edge));
    if (!isParallel) this.requests(scope, transitions);
    if (scope.canHold) this.pendingTransition(scope, transitions);
    const configs = states.map((state) => [state.key, this.state(scope, state)]);
    let initial = states[start]?.key;
    if (remember && initial !== undefined) {
      const history = stateKey('history', new Set(states.map(({ key }) => key)));
      configs.push([history, { type: 'history', target: initial }]);
      initial = history;
    }
    return {
      ...(isParallel && states.length > 0 ? { type: 'parallel' } : { initial }),
      states: Object.fromEntries(configs),
    };
  }

  private state(scope: Scope, state: StateOutline): object {
    const { number, key, label, isHooked, ghost, holds, hasCoroutine, animation, child } = state;
    const { userOf } = this;
    const stateOf = (args: Args): ReturnType<UserCode['stateAt']> | undefined => userOf(args)?.stateAt(number);
    // Diagrams show the functions' names.
    const { OnEnter, OnExit, OnUpdate, OnFixedUpdate, OnClip }: Record<string, (args: Args) => void> = {
      OnEnter: (args) => userOf(args)?.runEnter(number, args.context),
      OnExit: (args) => userOf(args)?.runExit(number),
      OnUpdate: (args) => stateOf(args)?.OnUpdate(timing(args.event).deltaTime),
      OnFixedUpdate: (args) => stateOf(args)?.OnFixedUpdate(timing(args.event).deltaTime),
      OnClip: (args) => userOf(args)?.runClip(number, args.event),
    };
    // A coroutine gets its state through a function, so that inspectors do not copy it.
    const input = (args: Args) => () => userOf(args)?.isActive(number) && stateOf(args);
    const transitions = new Transitions();
    this.ownTransitions(scope, state, transitions);
    if (ghost) this.ghost(scope, state, transitions);
    if (holds || scope.isParallel) this.askToExit(scope, state, transitions);
    if (animation?.[1]) {
      const isTold: Guard = ({ event }) => event.tell === number;
      transitions.add('clip.*', { ...allOf([isTold]), actions: OnClip, meta: { nested: { level: scope.number } } });
    }
    const states = child && this.level(scopeOf(child, scope, state), transitions);
    return {
      entry: [...this.entryUpdates(scope, state), OnEnter],
      exit: OnExit,
      meta: {
        ...(isHooked && { onStay: OnUpdate, onFixedStay: OnFixedUpdate }),
        ...(animation && metaOf(animation, stateOf)),
        ...(label !== key && { label }),
        nested: { number, ghost, holds },
      },
      ...(hasCoroutine && { invoke: { src: 'coroutine', input } }),
      ...states,
      ...transitions.config(),
    };
  }

  /** What a state's entry notes in the context: whether it holds, and what is to follow the entry. */
  private entryUpdates(scope: Scope, state: StateOutline): object[] {
    const { rank, holds, ghost } = state;
    const path = pathOf(scope, state);
    const updates = scope.canHold ? [update((context) => withNewState(context, scope.path, !!holds))] : [];
    const tasks: Task[] = [];
    if (scope.hasListeners) tasks.push({ kind: 'announce', path, rank });
    if (ghost) tasks.push({ kind: 'ghost', path, rank });
    this.hasCallbacks ||= scope.hasListeners;
    return tasks.length > 0 ? [...updates, update((context) => withEntryTasks(context, rank, tasks))] : updates;
  }

  /**
   * XState asks a state before its parent, and UnityHFSM the reverse. So where a state has a say in a trigger, its list
   * begins with copies of the transitions from any state, and ends by passing the trigger to the machines inside.
   */
  private ownTransitions(scope: Scope, state: StateOutline, transitions: Transitions): void {
    const isSkipped = ({ target, reenter }: Edge): boolean => scope.states[target] === state && !reenter;
    const inner = scope.isParallel ? [] : machinesIn(scope, state).map((each) => [each.ids, triggersIn(each)] as const);
    const types = [...state.edges, ...scope.any.filter(isSkipped)].map(({ type }) => type);
    const triggers = new Set([...types.filter((type) => !isPolled(type)), ...inner.flatMap(([, heard]) => heard)]);
    for (const edge of scope.any) {
      if (triggers.has(edge.type) && !isSkipped(edge))
        transitions.add(edge.type, ...this.edge(scope, edge, state, 'any'));
    }
    for (const edge of state.edges) transitions.add(edge.type, ...this.edge(scope, edge, state));
    for (const type of triggers) {
      const actions = inner
        .filter(([, heard]) => heard.includes(type))
        .map(([within]) => internal(xstate.raise(({ event }) => ({ ...event, within }))));
      if (actions.length > 0)
        transitions.add(type, rule(scope, [isFor(scope), ({ event }) => !event.isLocal], { actions }));
      // This keeps XState from going on to the originals of the copies.
      if (scope.any.some((edge) => edge.type === type)) transitions.add(type, rule(scope, [isFor(scope)]));
    }
  }

  private ghost(scope: Scope, state: StateOutline, transitions: Transitions): void {
    const path = pathOf(scope, state);
    for (const edge of state.edges)
      if (edge.type === 'frame') transitions.add('', ...this.edge(scope, edge, state, 'ghost'));
    const rest = update((context) => withoutTask(context, 'ghost', path));
    transitions.add('', rule(scope, [isDue('ghost', path)], { actions: rest }));
  }

  /**
   * One of the user's transitions, in the list of the state `from` or else of the machine. Where it can be held back it
   * has a twin, which makes it pending. Only one of the two asks the condition.
   */
  private edge(scope: Scope, edge: Edge, from?: StateOutline, copy?: 'any' | 'ghost'): object[] {
    const { at, type, target, label, force, reenter } = edge;
    const to: StateOutline | undefined = scope.states[target];
    const userTransitionOf = (args: Args): UserTransition | undefined => this.userOf(args)?.transitionAt(at);
    const ghost = copy === 'ghost' && from ? pathOf(scope, from) : undefined;
    const checks: Guard[] = [];
    const first: unknown[] = [];
    if (ghost) {
      checks.push(isDue('ghost', ghost));
      first.push(update((context) => withoutTask(context, 'ghost', ghost)));
    }
    if (this.isNested && !isPolled(type)) checks.push(isFor(scope));
    if (target === EXIT) checks.push(isPending(scope.parent));
    const write = (more: Guard[], fields: object, role: NestedMeta['role']): object => {
      // With no condition there may still be a start state to check, or a clip event that is another state's.
      const isChecked = label === null && (to?.child || type.startsWith('clip.'));
      const check: Guard[] = isChecked ? [(args) => this.userOf(args)?.isReady(at, args.event, !!ghost) ?? true] : [];
      return {
        ...allOf([...checks, ...more, ...check], label === null ? undefined : { type: label, params: at }),
        ...fields,
        meta: {
          ...(label !== null && { label }),
          ...(role && { hidden: true }),
          nested: { level: scope.number, at, force, reenter, role },
        },
      };
    };
    if (label !== null) this.guards.set(label, this.condition);
    this.hasCallbacks ||= edge.hasAfterTransition;

    const actions = [...first];
    if (target === MISSING) actions.push(internal((args: Args) => this.userOf(args)?.runMissing(at)));
    else if (target === EXIT)
      actions.push(
        'exit',
        update((context, args) => exited(scope, context, userTransitionOf(args))),
      );
    else if (edge.hasAfterTransition)
      actions.push(update((context, args) => withAfter(context, userTransitionOf(args), to?.rank)));
    const aim = to && (from ? { target: to.key, reenter: to === from } : { target: `.${to.key}` });
    const take = { ...aim, ...(actions.length > 0 && { actions }) };
    const role = copy && 'copy';
    if (force || target === MISSING || !(from ? from.holds : scope.canHold)) return [write([], take, role)];
    const wait = { actions: [...first, this.wait(scope, to?.key ?? null, userTransitionOf)] };
    return [write([isHolding(scope, false)], take, role), write([isHolding(scope)], wait, 'wait')];
  }

  /** The guard behind every label. A ghost's transitions are asked at the instant of its entry. */
  private readonly condition = (args: Args, at: number): boolean => {
    return !!this.userOf(args)?.isReady(at, args.event, args.context.tasks?.[0]?.kind === 'ghost');
  };

  /** The action that makes a transition pending, in place of any other, and has the current state asked. */
  private wait(
    { path }: Scope,
    to: string | null,
    userTransitionOf?: (args: Args) => UserTransition | undefined,
  ): object {
    return update((context, args) =>
      withTasks(withPending(context, path, { to, userTransition: userTransitionOf?.(args) }), { kind: 'ask', path }),
    );
  }

  /** What `SetState`, `nextState` and `RequestExit` send. With no `within`, a key is the outermost machine's that has it. */
  private requests(scope: Scope, transitions: Transitions): void {
    const isAddressed = isFor(scope);
    const outerKeys = new Set<string>();
    for (let outer = scope.parent; outer; outer = outer.parent) {
      if (!outer.isParallel) for (const { key } of outer.states) outerKeys.add(key);
    }
    for (const { key, number, child } of scope.states) {
      const checks: Guard[] = [];
      if (this.isNested) checks.push((args) => (args.event.within ? isAddressed(args) : !outerKeys.has(key)));
      if (scope.canHold) {
        const waits: Guard[] = [...checks, ({ event }) => !!event.waits, isHolding(scope)];
        transitions.add(`next.${key}`, rule(scope, waits, { actions: this.wait(scope, key) }, 'wait'));
      }
      if (child) checks.push((args) => this.userOf(args)?.canEnter(number) ?? true);
      transitions.add(`next.${key}`, {
        ...allOf(checks),
        target: `.${key}`,
        meta: { nested: { level: scope.number } },
      });
    }
    if (scope.canHold) {
      const waits: Guard[] = [isAddressed, ({ event }) => !event.force, isHolding(scope)];
      transitions.add(REQUEST_EXIT, rule(scope, waits, { actions: this.wait(scope, null) }, 'wait'));
    }
    if (scope.canHold || release(scope.parent).length > 0) {
      transitions.add(
        REQUEST_EXIT,
        rule(scope, [isAddressed], { actions: update((context) => exited(scope, context)) }),
      );
    }
  }

  /** What lets a machine's pending transition go, or drops it. */
  private pendingTransition(scope: Scope, transitions: Transitions): void {
    const { path, number } = scope;
    const pendingIn = (context: ChartContext): UserTransition | undefined => context.pending?.[path]?.userTransition;
    const hasLapsed: Guard = (args) => !!this.userOf(args)?.hasLapsed(number, pendingIn(args.context));
    const done = (context: ChartContext): ChartContext => withoutTask(context, 'release', path);
    const drop = update((context) => withPending(done(context), path, undefined));
    const releasing = (to: string | null, fields: object): object => {
      const leadsThere: Guard = ({ context }) => context.pending?.[path]?.to === to;
      return rule(scope, [isDue('release', path), leadsThere, (args) => !hasLapsed(args)], fields, 'release');
    };
    for (const { key, rank } of scope.states) {
      const actions = update((context) => withAfter(done(context), pendingIn(context), rank));
      transitions.add('', releasing(key, { target: `.${key}`, actions }));
    }
    transitions.add(
      '',
      releasing(null, { actions: update((context) => exited(scope, done(context), pendingIn(context))) }),
      rule(scope, [isDue('release', path)], { actions: drop }),
      // The current state does not hold, so it has no answer.
      rule(scope, [isDue('ask', path)], { actions: update((context) => withoutTask(context, 'ask', path)) }),
    );
    transitions.add(RECHECK, rule(scope, [hasLapsed], { actions: drop }));
    const free = update((context) => withTasks(withHolding(context, path, false), ...release(scope)));
    transitions.add(CAN_EXIT, rule(scope, [isFor(scope)], { actions: free }));
  }

  /** How a state that holds, or a region, answers whether it may be left: by its `canExit`, or by asking those inside it. */
  private askToExit(scope: Scope, state: StateOutline, transitions: Transitions): void {
    const { number, hasCanExit, child } = state;
    const [kind, path] = scope.isParallel
      ? (['askRegion', pathOf(scope, state)] as const)
      : (['ask', scope.path] as const);
    const inner = child && scopeOf(child, scope, state);
    const inside: Task[] = [];
    if (inner?.canHold) inside.push({ kind: 'ask', path: inner.path });
    if (inner?.isParallel && !hasCanExit) {
      for (const region of inner.states) inside.push({ kind: 'askRegion', path: pathOf(inner, region) });
    }
    const answer = (tasks: Task[]): object => ({
      actions: update((context) => withTasks(withoutTask(context, kind, path), ...tasks)),
    });
    const canExit: Guard = (args) => !!this.userOf(args)?.canExit(number);
    if (hasCanExit) transitions.add(UPDATED, rule(scope, [isPending(scope), canExit], answer(release(scope))));
    if (!isAsked(scope, state)) return;
    if (hasCanExit) transitions.add('', rule(scope, [isDue(kind, path), canExit], answer(release(scope))));
    transitions.add('', rule(scope, [isDue(kind, path)], answer(inside)));
  }
}

/** Whether a state can be asked to exit. A region can, if the parallel states that it is in hold. */
function isAsked(scope: Scope, state: StateOutline): boolean {
  return scope.isParallel ? isAsked(scope.parent as Scope, scope.state as StateOutline) : !!state.holds;
}

/** The context with a transition's `afterTransition` to come, once the states inside its target have had their turn. */
function withAfter(context: ChartContext, userTransition: UserTransition | undefined, rank?: number): ChartContext {
  return userTransition?.afterTransition
    ? withTasks(context, { kind: 'after', path: '', rank, userTransition })
    : context;
}

/** The context after an exit transition, which lets the parent's pending transition go. */
function exited(scope: Scope, context: ChartContext, userTransition?: UserTransition): ChartContext {
  return withTasks(withAfter(withPending(context, scope.path, undefined), userTransition), ...release(scope.parent));
}
