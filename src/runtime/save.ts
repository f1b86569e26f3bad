import { treeOf } from './chart.js';
import type { Engine } from './engine.js';
import { FramechartError } from './errors.js';
import { copyJson, type Json } from './plain-json.js';
import { nodesOf } from './xstate-internals.js';

/** Seconds, then what that float rounds away. With both, a restored machine keeps time to the last bit. */
export type SavedTime = [seconds: number, residue: number];

/** A machine's state as plain JSON. docs/saves.md describes each field. */
export interface Saved {
  version: 1;
  status: 'active' | 'done' | 'stopped';
  /** The active states, the root included, each with its time in state. */
  states: { path: string[]; time: SavedTime }[];
  history: { path: string[]; states: string[][] }[];
  context: { [key: string]: Json };
  /** In the order that they will fire. */
  timers: { event: { type: string; [key: string]: Json }; id?: string; duration: number; remaining: SavedTime }[];
  nextState: string | number | null;
  output?: Json;
  /** What `FSM` and `StateMachine` add. */
  classic?: Json;
}

function savedTime(coarse: number, fine: number): SavedTime {
  const seconds = coarse + fine;
  return [seconds, fine - (seconds - coarse)];
}

/** Writes a save. */
export function saveEngine(engine: Engine<unknown>, classic: unknown): Saved {
  const { chart, active, snapshot } = engine.settled();
  const { status, historyValue, output } = engine.current();
  const { times, at } = engine;
  const timers: unknown[] = [];
  for (let timer = engine.timers; timer; timer = timer.next) {
    const { event, id, duration, source } = timer.alarm;
    const remaining = savedTime(timer.coarse - times[at], timer.fine - times[at + 1]);
    if (!source) timers.push({ event, id, duration, remaining });
  }
  const saved = {
    version: 1,
    status,
    states: nodesOf(snapshot)
      .filter((node) => active.includes(node))
      .map((node) => {
        const slot = at + chart.slotOf(node);
        return { path: node.path, time: savedTime(times[at] - times[slot], times[at + 1] - times[slot + 1]) };
      }),
    history: treeOf(chart.machine.root)
      .filter(({ id }) => Object.hasOwn(historyValue, id))
      .map(({ id, path }) => ({ path, states: historyValue[id].map((node) => node.path) })),
    context: { ...engine.data, owner: undefined },
    timers,
    nextState: engine.wanted,
    output,
    classic,
  };
  return copyJson(saved, (problem) => {
    throw new FramechartError(
      'UNSAVABLE',
      `${engine.where()} cannot be saved: ${problem}. Keep such things on the owner.`,
    );
  }) as unknown as Saved;
}
