// How a state object says what it plays, and hears of it. Only a machine that has an animator reads any of this.
import { evaluate } from '../runtime/chart/implementations.js';
import type { Engine } from '../runtime/engine/engine.js';
import type { Playing } from '../runtime/link/animator-adapter.js';
import { checkCue, cueOf } from '../runtime/link/cues.js';
import type { Args } from '../runtime/xstate/internals.js';

/** What `OnClip` is told. The end of a clip has no `argument` or `weight`. */
export interface ClipNotice {
  /** `clip.end`, or `clip.` and the name of a controller's event. */
  readonly type: string;
  readonly argument?: unknown;
  readonly weight?: number;
}

/** What a state of an `FSM` or a `StateMachine` may add, if its machine has an `animator`. */
export interface AnimatedState {
  /** What the animator plays and sets when the state is entered, before `OnEnter`. */
  readonly meta?: {
    readonly play?: string | Playing | readonly (string | Playing)[];
    readonly set?: Readonly<Record<string, number | boolean | (() => number | boolean)>>;
  };
  /** Hears an event of its own clip, or `'end'`. A `nextState` that it writes is taken at that instant. */
  OnClip?(name: string, event: ClipNotice): void;
}

/** The same as plain data, since machines share their charts. A value that is computed is null. */
export type StateAnimation = [meta: { play?: unknown; set?: Record<string, unknown> }, hears: boolean];

/** Refuses a state that names something which the machine's animator lacks. `where` names the machine and the state. */
export function checkMeta(engine: Engine | undefined, state: object, where: () => string): void {
  const link = engine?.extras?.link;
  const cue = link && cueOf('', (state as AnimatedState).meta);
  if (cue) checkCue(cue, link.adapter, where());
}

/** What a chart holds of a state's `meta` and `OnClip`. */
export function animationOf({ meta, OnClip }: AnimatedState): StateAnimation {
  const text = JSON.stringify({ play: meta?.play, set: meta?.set }, (_, value) =>
    typeof value === 'function' ? null : value,
  );
  return [JSON.parse(text), !!OnClip];
}

/** An animation's part of a state's `meta`. `stateOf` finds the running machine's own state, which computes its values. */
export function metaOf([meta]: StateAnimation, stateOf: (args: Args) => unknown): object {
  const computed = (name: string) => (args: Args) => evaluate((stateOf(args) as AnimatedState).meta?.set?.[name], args);
  const set = Object.entries(meta.set ?? {}).map(([name, value]) => [name, value ?? computed(name)]);
  return { ...meta, ...(meta.set && { set: Object.fromEntries(set) }) };
}
