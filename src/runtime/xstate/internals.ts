// Every use of XState's less public parts is typed here, and compatibility.ts checks them at start-up.
import type {
  AnyActorRef,
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
  MachineContext,
} from 'xstate';
import * as xstate from 'xstate';

/** What XState passes to an action. Guards read the first two. */
export interface Args {
  context: MachineContext;
  event: AnyEventObject;
  readonly self?: AnyActorRef;
  readonly system?: unknown;
}

/** An action or a guard. XState's built-in ones are functions that must not be called, with these fields. */
export interface Implementation {
  (args: Args, params?: unknown): unknown;
  type?: string;
  resolve?(
    scope: AnyActorScope,
    snapshot: AnyMachineSnapshot,
    args: Args,
    params: unknown,
    action: Implementation,
    extra: { internalQueue: AnyEventObject[]; deferredActorIds?: string[] },
  ): [snapshot: AnyMachineSnapshot, params?: unknown, actions?: Reference[]];
  execute?(scope: AnyActorScope, params: unknown): void;
  retryResolve?(scope: AnyActorScope, snapshot: AnyMachineSnapshot, params: unknown): void;
  /** Of `assign`. */
  assignment?: Implementation | Record<string, unknown>;
  /** Of `raise`. */
  event?: AnyEventObject | Implementation;
  id?: string;
  delay?: number | string | Implementation;
  /** Of `spawnChild`. */
  src?: unknown;
  /** Of `cancel`. */
  sendId?: string | Implementation;
  /** Of `and`, `or`, `not` and `stateIn`. */
  check?(snapshot: AnyMachineSnapshot, args: Args, guard: Implementation): boolean;
  guards?: Reference[];
  stateValue?: unknown;
  /** Not XState's: a `StateMachine` wrote this action into its chart, and diagrams leave it out. */
  isInternal?: boolean;
}

/** An action or a guard as a config gives it. */
export type Reference = string | Implementation | { type: string; params?: unknown };

/** An actor, with the members that XState keeps to itself. */
export type ActorInside = AnyActorRef & {
  logic: AnyStateMachine;
  options: { input?: unknown; systemId?: string; syncSnapshot?: boolean };
  _snapshot: AnyMachineSnapshot;
  /** Takes a snapshot as the result of an event: runs what was deferred, and tells observers. */
  update(snapshot: AnyMachineSnapshot, event: AnyEventObject): void;
  /** Every event arrives at `_send`, from any sender. `_stop` stops it and its children, running no action. */
  _send(event: AnyEventObject): void;
  _stop(): void;
  system: {
    scheduler: {
      schedule(source: AnyActorRef, target: AnyActorRef, event: AnyEventObject, delay: number, id?: string): void;
      cancel(source: AnyActorRef, id: string): void;
      cancelAll(source: AnyActorRef): void;
    };
    _sendInspectionEvent(event: object): void;
    _relay(source: unknown, target: unknown, event: AnyEventObject): void;
  };
};

/** Which of XState's combinators a guard is, if any. It may come from another copy of XState, so we try it out. */
export function combinatorOf({ check, guards }: Implementation): 'and' | 'or' | 'not' | undefined {
  if (!check || !guards) return undefined;
  const gives = (...answers: boolean[]): boolean =>
    check({} as never, {} as never, { guards: answers.map((answer) => () => answer) } as never);
  return gives(false) ? 'not' : gives(true, false) ? 'or' : 'and';
}

/** An action that only says when XState reaches it, and what has been raised by then. */
export function marker(reached: (raised: AnyEventObject[]) => void): never {
  const resolve: Implementation['resolve'] = (_scope, snapshot, _args, _params, _action, extra) => {
    reached(extra.internalQueue);
    return [snapshot];
  };
  return Object.assign(() => {}, { resolve }) as never;
}

/** A snapshot's active nodes, in the order in which XState asks their `always` guards. */
export function nodesOf(snapshot: AnyMachineSnapshot): AnyStateNode[] {
  return snapshot._nodes;
}

/** A snapshot with other fields and, if given, other nodes. */
export function snapshotWith(
  snapshot: AnyMachineSnapshot,
  fields: Partial<Record<keyof AnyMachineSnapshot, unknown>>,
  nodes: AnyStateNode[] = snapshot._nodes,
): AnyMachineSnapshot {
  return { ...snapshot, ...fields, _nodes: nodes } as AnyMachineSnapshot;
}

let nothing: Implementation | undefined;

/** The same, with the `value` and `tags` of those nodes. XState works them out as it copies a snapshot for an `assign`. */
export function snapshotIn(
  snapshot: AnyMachineSnapshot,
  nodes: AnyStateNode[],
  fields: Partial<Record<keyof AnyMachineSnapshot, unknown>>,
): AnyMachineSnapshot {
  nothing ??= xstate.assign({}) as unknown as Implementation;
  const moved = snapshotWith(snapshot, fields, nodes);
  const { resolve } = nothing as Required<Implementation>;
  return resolve(inertScope, moved, moved as never, undefined, nothing, { internalQueue: [] })[0];
}

/** Lets `choose` decide which transitions an event takes, in place of XState's asking the guards. */
export function chooseTransitions(
  machine: AnyStateMachine,
  choose: (event: AnyEventObject) => AnyTransitionDefinition[],
): void {
  machine.getTransitionData = (_snapshot, event) => choose(event);
}

/** Enough of an actor's scope to compute a step whose actions are all markers. */
export const inertScope = { system: { _sendInspectionEvent(): void {} } } as unknown as AnyActorScope;

/** The children of a snapshot that has none. It is never changed. */
export const NO_CHILDREN: Record<string, AnyActorRef | undefined> = {};
