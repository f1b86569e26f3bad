// Every use of XState's less public parts is here. test/runtime/xstate-internals.test.ts pins each of them.
import {
  type AnyActor,
  type AnyActorRef,
  type AnyActorScope,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  type AnyTransitionDefinition,
  and,
  type MachineContext,
  not,
  or,
} from 'xstate';

/** What XState passes to an action. Guards read the first two. */
export interface Args {
  context: MachineContext;
  event: AnyEventObject;
  self?: AnyActorRef;
  system?: unknown;
}

type Resolution = [snapshot: AnyMachineSnapshot, params?: unknown, actions?: Reference[]];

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
    extra: { internalQueue: AnyEventObject[] },
  ): Resolution;
  execute?(scope: AnyActorScope, params: unknown): void;
  retryResolve?(scope: AnyActorScope, snapshot: AnyMachineSnapshot, params: unknown): void;
  /** Of `assign`. */
  assignment?: Implementation | Record<string, unknown>;
  /** Of `raise`. */
  event?: AnyEventObject | Implementation;
  id?: string;
  delay?: number | string | Implementation;
  /** Of `cancel`. */
  sendId?: string | Implementation;
  /** Of `and`, `or`, `not` and `stateIn`. */
  check?(snapshot: AnyMachineSnapshot, args: Args, guard: Implementation): boolean;
  guards?: Reference[];
  stateValue?: unknown;
}

/** An action or a guard as a config gives it. */
export type Reference = string | Implementation | { type: string; params?: unknown };

/** Which of XState's combinators a guard is, if any. */
export function combinatorOf({ check }: Implementation): 'and' | 'or' | 'not' | undefined {
  const is = (guard: unknown): boolean => check === (guard as Implementation).check;
  return is(and([])) ? 'and' : is(or([])) ? 'or' : is(not(() => true)) ? 'not' : undefined;
}

/** A function that XState treats as one of its built-in actions or guards. */
export function builtIn(fields: Partial<Implementation>): Implementation {
  return Object.assign(() => {}, fields);
}

/** An action that inspectors never see, and that runs in its place in the step, even before the actor starts. */
export function marker(reached: (raised: AnyEventObject[]) => void): Implementation {
  return builtIn({
    type: 'framechart.mark',
    resolve(_scope, snapshot, _args, _params, _action, extra) {
      reached(extra.internalQueue);
      return [snapshot];
    },
  });
}

/** A snapshot's active nodes, in the order in which XState asks their `always` guards. */
export function nodesOf(snapshot: AnyMachineSnapshot): AnyStateNode[] {
  return snapshot._nodes;
}

/** A snapshot with other nodes of the same value, and other fields. */
export function withNodes(
  snapshot: AnyMachineSnapshot,
  nodes: AnyStateNode[],
  fields: Partial<Record<keyof AnyMachineSnapshot, unknown>>,
): AnyMachineSnapshot {
  return { ...snapshot, ...fields, _nodes: nodes } as AnyMachineSnapshot;
}

/** The state that a path of keys leads to. */
function stateAt(root: AnyStateNode, path: readonly string[]): AnyStateNode {
  return path.reduce((node, key) => node.states[key], root);
}

/** A snapshot of one machine as a snapshot of another with the same states. */
export function moveSnapshot(snapshot: AnyMachineSnapshot, machine: AnyStateMachine): AnyMachineSnapshot {
  const move = (nodes: AnyStateNode[]): AnyStateNode[] => nodes.map((node) => stateAt(machine.root, node.path));
  const history = Object.entries(snapshot.historyValue).map(([id, nodes]) => [id, move(nodes)]);
  return withNodes(snapshot, move(snapshot._nodes), { machine, historyValue: Object.fromEntries(history) });
}

/** Lets `choose` decide which transitions an event takes. `ask` is XState's own choice, which asks the guards. */
export function chooseTransitions(
  machine: AnyStateMachine,
  choose: (event: AnyEventObject, ask: () => AnyTransitionDefinition[]) => AnyTransitionDefinition[],
): void {
  const ask = machine.getTransitionData.bind(machine);
  machine.getTransitionData = (snapshot, event) => choose(event, () => ask(snapshot, event));
}

/** Enough of an actor's scope to compute a step whose actions are all markers. */
export const inertScope = { system: { _sendInspectionEvent(): void {} } } as unknown as AnyActorScope;

/** What an actor's system asks of its clock. */
export interface Scheduler {
  schedule(source: AnyActorRef, target: AnyActorRef, event: AnyEventObject, delay: number, id?: string): void;
  cancel(source: AnyActorRef, id: string): void;
  cancelAll(source: AnyActorRef): void;
}

interface SystemInside {
  _sendInspectionEvent(event: object): void;
  _relay(source: AnyActorRef, target: AnyActorRef, event: AnyEventObject): void;
}

interface ActorInside {
  _send(event: AnyEventObject): void;
  _stop(): void;
}

/** Routes an actor's timers, and every event from any sender, through us. Returns the way into its mailbox. */
export function intercept(
  actor: AnyActor,
  scheduler: Scheduler,
  receive: (event: AnyEventObject) => void,
): (event: AnyEventObject) => void {
  const inside = actor as unknown as ActorInside;
  const deliver = inside._send.bind(actor);
  inside._send = receive;
  Object.assign(actor.system.scheduler, scheduler);
  return deliver;
}

/** Says when something starts to inspect an actor. */
export function onInspect({ system }: AnyActor, inspected: () => void): void {
  const { inspect } = system;
  system.inspect = (observer) => {
    inspected();
    return inspect(observer);
  };
}

/** Stops an actor and its children, running no action. */
export function discard(actor: AnyActor): void {
  (actor as unknown as ActorInside)._stop();
}

/** Tells an actor's inspectors of an event that is about to reach it. */
export function announce(actor: AnyActor, event: AnyEventObject): void {
  (actor.system as unknown as SystemInside)._sendInspectionEvent({
    type: '@xstate.event',
    sourceRef: undefined,
    actorRef: actor,
    event,
  });
}

/** Sends an event from one actor to another, as a timer does. */
export function relay(source: AnyActorRef, target: AnyActorRef, event: AnyEventObject): void {
  (source.system as unknown as SystemInside)._relay(source, target, event);
}
