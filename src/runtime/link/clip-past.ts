import type { AnyStateNode } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { compatible } from '../chart/tree.js';
import { calls } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote } from '../errors.js';
import { cuesOf } from './cues.js';
import type { StateClips } from './state-clips.js';

function isWithin(node: AnyStateNode | undefined, outer: AnyStateNode): boolean {
  return node !== undefined && (node === outer || isWithin(node.parent, outer));
}

const known = new WeakMap<AnyStateNode, AnyStateNode[]>();

/** The states whose clips a state's guard may go by, each before those around it. */
function playersFor(node: AnyStateNode, chart: Chart): readonly AnyStateNode[] {
  return known.get(node) ?? (known.set(node, findPlayers(node, chart)).get(node) as AnyStateNode[]);
}

function findPlayers(node: AnyStateNode, chart: Chart): AnyStateNode[] {
  const all = [...cuesOf(chart)].flatMap(([each, { plays }]) => (plays.length > 0 ? [each] : [])).reverse();
  const around = all.find((each) => isWithin(node, each));
  if (around) return [around];
  const inside = all.filter((each) => isWithin(each, node));
  return inside.length > 0 ? inside : all.filter((each) => compatible([node, each]).length === 2);
}

/** Whether the clip of any active one of `players` has got this far. One that holds an active player gives way to it. */
function isAnyPast(clips: StateClips, players: readonly AnyStateNode[], normalizedTime: number): boolean {
  let last: AnyStateNode | undefined;
  for (let i = 0; i < players.length; i++) {
    const cue = clips.playingIn(players[i]);
    if (!cue || isWithin(last, players[i])) continue;
    if (clips.isPast(cue, normalizedTime)) return true;
    last = players[i];
  }
  return false;
}

/**
 * A guard that holds once the clip that its state plays has got this far, where 1 is the end of the first pass.
 * In a state that plays nothing itself, it goes by the nearest state around it that does. With none, it goes by its
 * active child's clip or, if no state inside it plays, by a parallel region's.
 */
export function clipPast(normalizedTime: number): () => boolean {
  if (!(typeof normalizedTime === 'number' && normalizedTime >= 0)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `clipPast: got ${quote(normalizedTime)}. Pass a share of the clip, such as 0.4.`,
    );
  }
  const guard = (): boolean => {
    const call = calls.stack[calls.depth];
    const engine = call.current() as Engine | undefined;
    // XState itself is asking, as under `can()` or in a visualizer.
    if (!engine) return false;
    engine.syncClock();
    const clips = engine.extras?.clips;
    const node = clips?.slots[call.slot];
    const players = node && playersFor(node, engine.configuration.chart);
    if (clips && players?.length) return isAnyPast(clips, players, normalizedTime);
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${engine.where()}: clipPast has no clip to go by. It needs a meta.play on its state or on one that is active with it, and the option "animator".`,
    );
  };
  // Diagrams show a guard's name.
  return Object.defineProperty(guard, 'name', { value: `clipPast(${normalizedTime})` });
}
