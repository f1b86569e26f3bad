// The actors that a machine has invoked or spawned, in a save. A child machine goes on where it was, by XState's own
// persisted snapshot, and one that has ended stays ended. Other logic, such as a promise, can only start again.
import type { AnyActorLogic, AnyActorRef, AnyStateMachine, AnyStateNode } from 'xstate';
import * as xstate from 'xstate';
import { type Effect, effect } from '../chart/effects.js';
import { quote } from '../errors.js';
import type { ActorInside } from '../xstate/internals.js';
import type { Json } from './plain-json.js';

/** One child. */
export interface SavedChild {
  /** XState's persisted snapshot of a machine that is running. A child that has ended has none. */
  snapshot?: Json;
  /** For one that was spawned: its name in `setup({ actors })`, and its `systemId`. */
  src?: string;
  systemId?: string;
}

/** Actor logic that knows whether starting again would repeat what it has done: a coroutine's. */
export interface Restartable {
  canRestart?(snapshot: never): boolean;
}

/** What stands in a save for the owner, and for a reference to a child. */
const OWNER = 'framechart.owner';
const CHILD = 'framechart.child';

type Children = Readonly<Record<string, AnyActorRef | undefined>>;

const logicOf = (actor: AnyActorRef): AnyStateMachine & Restartable => (actor as ActorInside).logic;

/** Whether an actor runs a machine. */
export const isMachine = (actor: AnyActorRef): boolean => !!logicOf(actor).root;

/** A copy of plain objects and arrays, with `change` applied to every object. What it replaces is not looked into. */
function mapObjects(value: unknown, change: (object: object) => unknown, depth = 0): unknown {
  if (Object(value) !== value || depth > 101) return value;
  const changed = change(value as object);
  if (changed !== value) return changed;
  if (Array.isArray(value)) return value.map((item) => mapObjects(item, change, depth + 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value as object).map(([key, item]) => [key, mapObjects(item, change, depth + 1)]),
  );
}

/** Every running actor below these children, with the ids that lead to it. */
export function descendants(children: Children = {}, path: string[] = []): [AnyActorRef, string[]][] {
  return Object.entries(children).flatMap(([id, child]): [AnyActorRef, string[]][] => {
    const snapshot = child?.getSnapshot();
    if (!child || snapshot.status !== 'active') return [];
    return [[child, [...path, id]], ...descendants(snapshot.children, [...path, id])];
  });
}

/** Refuses children that a restore could not bring back, or would make repeat what they have done. */
export function checkChildren(
  children: Children,
  invoked: readonly string[],
  refuse: (problem: string) => never,
): void {
  for (const [actor, path] of descendants(children)) {
    const name = quote(path.join('/'));
    if (logicOf(actor).canRestart?.(actor.getSnapshot() as never) === false) {
      refuse(
        `the coroutine ${name} is waiting, and a restore would run it again from its top. ` +
          'If that is safe, give it { restartable: true }. If not, save when it has ended, or write it as states',
      );
    }
    const isInvoked = path.length === 1 && invoked.includes(path[0]);
    if (!isInvoked && typeof actor.src !== 'string' && (path.length > 1 || isMachine(actor))) {
      refuse(`the actor ${name} was spawned from logic that has no name. Name it in setup({ actors })`);
    }
  }
}

/** XState's persisted snapshot of an actor. Its own would walk the whole of the owner, which may lead round in a circle. */
function persisted(actor: AnyActorRef, owner: unknown): unknown {
  const marked = (value: unknown): unknown =>
    mapObjects(value, (each) => {
      if (each === owner) return { [OWNER]: true };
      return 'sessionId' in each && 'send' in each ? { xstate$$type: 1, id: (each as AnyActorRef).id } : each;
    });
  if (!isMachine(actor)) return marked(actor.getPersistedSnapshot());
  const snapshot = actor.getSnapshot();
  const children = Object.entries(snapshot.children as Children).flatMap(([id, child]) => {
    if (child?.getSnapshot().status !== 'active') return [];
    const { src, systemId, _syncSnapshot: syncSnapshot } = child as ActorInside;
    return [[id, { snapshot: persisted(child, owner), src, systemId, syncSnapshot }]];
  });
  const rest = logicOf(actor).getPersistedSnapshot({ ...snapshot, context: {}, children: {} });
  return { ...rest, context: marked(snapshot.context), children: Object.fromEntries(children) };
}

/** Puts the owner back into a snapshot that has just been restored, and into those of its children. */
function putOwner(snapshot: Record<string, unknown>, owner: unknown): void {
  for (const key of ['context', 'input'])
    snapshot[key] &&= mapObjects(snapshot[key], (each) => (OWNER in each ? owner : each));
  for (const child of Object.values((snapshot.children ?? {}) as Children)) putOwner(child?.getSnapshot(), owner);
}

/** The children that a save keeps, by id. `invoked` has the ids that the active states invoke. */
export function saveChildren(
  children: Children,
  invoked: readonly string[],
  owner: unknown,
): Record<string, SavedChild> {
  const entries = Object.entries(children).flatMap(([id, child]): [string, SavedChild][] => {
    const isInvoked = invoked.includes(id);
    if (child?.getSnapshot().status !== 'active') return isInvoked && child ? [[id, {}]] : [];
    if (!isMachine(child)) return [];
    const snapshot = persisted(child, owner) as Json;
    return [
      [
        id,
        isInvoked ? { snapshot } : { snapshot, src: child.src as string, systemId: (child as ActorInside).systemId },
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** A context in which each reference to one of the `saved` children is that child's id. */
export function withChildIds(context: object, children: Children, saved: Record<string, SavedChild>): object {
  const ids = new Map<unknown, string>(Object.keys(saved).map((id) => [children[id], id]));
  return ids.size === 0
    ? context
    : (mapObjects(context, (each) => (ids.has(each) ? { [CHILD]: ids.get(each) } : each)) as object);
}

/** The reverse, once the children have been restored. */
export function withChildRefs(context: object, children: Children): object {
  const revived = (value: unknown): unknown =>
    mapObjects(value, (each) => (CHILD in each ? children[each[CHILD] as string] : each));
  return Object.fromEntries(
    Object.entries(context).map(([key, value]) => [key, key === 'owner' ? value : revived(value)]),
  );
}

/** The logic that an invoke or a spawn names, in a machine. */
export function logicFor(
  machine: AnyStateMachine,
  src: unknown,
  node?: AnyStateNode,
  index = 0,
): AnyActorLogic | undefined {
  const own = node && [machine.getStateNodeById(node.id).config.invoke ?? []].flat()[index].src;
  const { actors } = machine.implementations;
  return (
    typeof own === 'object' ? own : Object.hasOwn(actors, src as string) ? actors[src as string] : undefined
  ) as never;
}

/** The effect that puts an idle actor in the place of an invoked one that has ended, so that it does not start again. */
export function ended(id: string): Effect {
  const snapshot = { status: 'stopped', output: undefined, error: undefined };
  const logic = {
    getInitialSnapshot: () => snapshot,
    transition: () => snapshot,
    getPersistedSnapshot: () => snapshot,
  };
  return effect('invoke', { action: xstate.spawnChild(logic as never, { id } as never) as never });
}

/** The effect that brings a child machine back from its snapshot. It throws if the snapshot does not fit the machine. */
export function resuming(logic: AnyStateMachine, saved: Json, owner: unknown, options: object): Effect {
  const snapshot = (): never => structuredClone(saved) as never;
  const trial = xstate.createActor(logic, { snapshot: snapshot() }).getSnapshot();
  if (trial.status !== 'active') throw trial.error ?? new Error('it is not running');
  // `spawnChild` takes no snapshot, so this logic starts from one.
  const resumed = Object.create(logic);
  resumed.getInitialSnapshot = (scope: never) => {
    const restored = logic.restoreSnapshot(snapshot(), scope);
    putOwner(restored as never, owner);
    return restored;
  };
  return effect('invoke', { action: xstate.spawnChild(resumed, options as never) as never });
}
