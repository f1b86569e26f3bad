import type { AnyEventObject, AnyStateNode } from 'xstate';
import { compatible, lineOf } from '../chart/tree.js';
import type { GameEngine } from '../engine/game-engine.js';
import { FramechartError, reentrantCall } from '../errors.js';
import { escortOf } from '../link/escort.js';
import { nodesOf } from '../xstate/internals.js';
import { copyJson, type Json } from './plain-json.js';

/** Seconds, then what that float rounds away. With both, a restored machine keeps time to the last bit. */
export type SavedTime = [seconds: number, residue: number];

/** An event, as plain JSON. */
export type SavedEvent = { type: string; [key: string]: Json };

/** A machine's state as plain JSON. docs/charts/saves.md describes each field. */
export interface Saved {
  version: 1;
  status: 'active' | 'done' | 'stopped';
  /** The active states, the root included, each with its time in state. */
  states: { path: string[]; time: SavedTime }[];
  history: { path: string[]; states: string[][] }[];
  context: { [key: string]: Json };
  /** In the order that they will fire. */
  timers: { event: SavedEvent; id?: string; duration: number; remaining: SavedTime }[];
  /** By id, the event that each running invoke's `input` function was given. */
  invoked?: { [id: string]: SavedEvent };
  nextState: string | number | null;
  output?: Json;
  /** A request of `bufferRequest`, and the seconds that it has left. */
  buffered?: { request: string | number; seconds: number };
  /** The animator's own save, and by state id what each active state plays on it. */
  animator?: Json;
  playing?: { [id: string]: string };
  /** What `FSM` and `StateMachine` add. */
  classic?: Json;
}

function savedTime(coarse: number, fine: number): SavedTime {
  const seconds = coarse + fine;
  return [seconds, fine - (seconds - coarse)];
}

/** An event if it is plain JSON, or else its type alone. The first event's input holds the owner. */
function savedEvent(event: AnyEventObject): Json {
  try {
    return copyJson(
      event.type === 'xstate.init' ? { ...event, input: { ...event.input, owner: undefined } } : event,
      (problem) => {
        throw problem;
      },
    );
  } catch {
    return { type: event.type };
  }
}

/** Whether a timer's event is one that XState made for a state, and none of these states has. */
export function isOrphanTimer(type: string, nodes: AnyStateNode[]): boolean {
  return type.startsWith('xstate.') && !nodes.some((node) => node.transitions.has(type));
}

/** Writes a save. */
export function saveEngine(engine: GameEngine, classic?: object, context: object = engine.context): Saved {
  const call = engine.ownCall();
  if (call?.notifying === false) throw reentrantCall(engine.where(), 'save');
  const { chart, active, snapshot, isDone } = engine.view();
  const { historyValue } = snapshot;
  const { times, at, extras } = engine;
  engine.syncClock();
  // XState can reach an illegal set of states (the checker's UNSAFE_HISTORY). A save holds a legal one, so that it opens.
  const legal = new Set(compatible([...active, ...nodesOf(snapshot)]).flatMap(lineOf));
  const states = [...new Set([...nodesOf(snapshot), ...legal])].filter((node) => legal.has(node));
  // Only a subscriber can save with events still waiting. They fire first, on the frame after a restore.
  const timers: unknown[] = (call?.queue?.slice(call.handled) ?? [])
    .filter(([{ type }]) => !/^(xstate|framechart)\./.test(type))
    .map(([event]) => ({ event, duration: 0, remaining: [0, 0] }));
  for (let timer = engine.timers; timer; timer = timer.next) {
    const { event, id, duration, source } = timer.alarm;
    const remaining = savedTime(timer.coarse - times[at], timer.fine - times[at + 1]);
    if (!source && !isOrphanTimer(event.type, states)) timers.push({ event, id, duration, remaining });
  }
  const invoked = active
    .flatMap((node) => node.invoke)
    .flatMap(({ id, input }) => {
      const event = typeof input === 'function' && extras?.live?.startedBy.get(id);
      return event ? [[id, savedEvent(event)]] : [];
    });
  const { request, seconds, link } = escortOf(engine) ?? {};
  const saved = {
    version: 1,
    status: isDone ? 'done' : engine.running ? 'active' : 'stopped',
    states: states.map((node) => {
      const slot = at + chart.factsOf(node).slot;
      return { path: node.path, time: savedTime(times[at] - times[slot], times[at + 1] - times[slot + 1]) };
    }),
    history: [...chart.states.keys()]
      .filter(({ id, type }) => type === 'history' && Object.hasOwn(historyValue, id) && historyValue[id].length > 0)
      .map(({ id, path }) => ({ path, states: compatible(historyValue[id]).map((node) => node.path) })),
    context: { ...context, owner: undefined },
    timers,
    invoked: invoked.length ? Object.fromEntries(invoked) : undefined,
    nextState: engine.request,
    output: isDone ? extras?.output : undefined,
    buffered: request === undefined ? undefined : { request, seconds },
    animator: link?.puppet.save(),
    playing: link?.save(),
    classic,
  };
  return copyJson(saved, (problem) => {
    throw new FramechartError(
      'UNSAVABLE',
      `${engine.where()} cannot be saved: ${problem}. Keep such things on the owner.`,
    );
  }) as unknown as Saved;
}
