// The format of a save, and its check. The manual's page on saves describes each field.
import { quote } from '../errors.js';
import type { ExactTime } from '../time/clock.js';
import { copyJson, type Json } from './plain-json.js';
import { between, flag, list, oneOf, optional, record, type Shape, shape, text } from './shape.js';

/** An event, as plain JSON. */
export type SavedEvent = { type: string; [key: string]: Json };

/** What a save holds of each machine: the one that the game runs, and those that it has invoked or spawned. */
export interface SavedMachine {
  status: 'active' | 'done' | 'stopped';
  /** The active states, the root included, each with its time in state. */
  states: { path: string[]; time: ExactTime }[];
  history: { path: string[]; states: string[][] }[];
  context: { [key: string]: Json };
  /** The fields of the context that are `undefined`, which JSON leaves out. */
  unset?: string[];
  /** By id, the event that each running invoke's `input` function was given. */
  invoked?: { [id: string]: SavedEvent };
  /** Its spawned actors, and those that it invokes if they are machines or have ended. */
  children?: SavedChild[];
  /** How many actors it has spawned with no id. */
  spawns?: number;
  output?: Json;
  /** By id, what each active state plays on the animator. */
  playing?: { [id: string]: string };
}

/** An invoked or spawned actor. */
export interface SavedChild {
  id: string;
  /** How it was spawned. `src` is its name in `setup({ actors })`. */
  spawned?: { src: string; input?: Json; systemId?: string; syncSnapshot?: boolean };
  /** How it ended, if it has. A restore does not start it. */
  ended?: 'done' | 'error' | 'stopped';
  /** What it gave, if that is plain JSON and there is no `machine` to hold it. */
  output?: Json;
  machine?: SavedMachine;
}

/** A pending timer. `from` and `to` are the ids that lead to its sender and its receiver, if either is a child. */
export interface SavedTimer {
  event: SavedEvent;
  id?: string;
  duration: number;
  remaining: ExactTime;
  from?: string[];
  to?: string[];
}

/** A machine's state as plain JSON. */
export interface Saved extends SavedMachine {
  version: 1;
  /** Its own and its children's, in the order that they will fire. */
  timers: SavedTimer[];
  nextState: string | number | null;
  /** A request of `bufferRequest`, and the seconds that it has left. */
  buffered?: { request: string | number; seconds: number };
  /** The animator's own save. */
  animator?: Json;
  /** What `FSM` and `StateMachine` add. */
  classic?: Json;
}

/** Ends a save or a restore with an error that gives this cause. */
export type Refuse = (problem: string) => never;

const MAX_TIMERS = 10_000;

function makeSaveShape(): Shape {
  const seconds = between(-1e-6, 1e15);
  const pair = list(seconds, between(-1e15, 1e15));
  const time = shape('a time', (value) => {
    const parts = value as ExactTime;
    return !pair(parts) && Math.abs(parts[1]) <= Math.abs(parts[0]);
  });
  const path = list(text);
  const event = record({ type: text });
  const child = record({
    id: text,
    spawned: optional(record({ src: text, systemId: optional(text), syncSnapshot: optional(flag) })),
    ended: optional(oneOf('done', 'error', 'stopped')),
    machine: optional((value) => record(machine)(value)),
  });
  const machine: Record<string, Shape> = {
    status: oneOf('active', 'done', 'stopped'),
    states: list(record({ path, time })),
    history: list(record({ path, states: list(path) })),
    context: record({}),
    unset: optional(path),
    invoked: optional(record({}, event)),
    children: optional(list(child)),
    spawns: optional(between(0, 1e15)),
    playing: optional(record({}, text)),
  };
  return record({
    ...machine,
    timers: list(
      record({
        event,
        id: optional(text),
        duration: seconds,
        remaining: time,
        from: optional(path),
        to: optional(path),
      }),
    ),
    buffered: optional(record({ seconds })),
    nextState: shape('a name', (value) => value === null || typeof value === 'string' || typeof value === 'number'),
  });
}

const saveShape = /* @__PURE__ */ makeSaveShape();

/** A copy of a save, if it is plain JSON of the right version and shape. */
export function validateSave(input: unknown, refuse: Refuse): Saved {
  if (record({})(input)) refuse(`it is ${quote(input)}, not the object that save() returns (parse text first)`);
  const { version } = input as { version: number };
  if (version !== 1) {
    refuse(version > 1 && version % 1 === 0 ? `version ${version} needs a newer framechart` : 'it has no version: 1');
  }
  const saved = copyJson(input, refuse) as unknown as Saved;
  const misfit = saveShape(saved);
  if (misfit) {
    const { path, expected } = misfit;
    refuse(`its "${/\w+/.exec(path)}" field is missing or damaged (${path.slice(1)} should be ${expected})`);
  }
  return saved.timers.length > MAX_TIMERS ? refuse('it has over 10,000 timers') : saved;
}
