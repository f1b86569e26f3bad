import type { AnyStateNode } from 'xstate';
import { calls } from '../engine/call.js';
import type { GameEngine } from '../engine/game-engine.js';
import { FramechartError, quote } from '../errors.js';
import { escortOf } from './escort.js';
import type { Link } from './link.js';

/** Sixtieths are not floats, and a clip's length has only 32 bits. */
const SAME_POINT = 2e-7;

/** The normalised time of the playing that the state in a slot has, or lies in. It is -1 if there is none. */
function progressOf(link: Link, slot: number): number {
  let node: AnyStateNode | undefined = link.slots[slot];
  while (node && !link.cueAt(node)) node = node.parent;
  const cue = node && link.cueAt(node);
  if (!cue) return -1;
  if (link.puppet.measure(cue.id, cue.plays[0])) return link.puppet.progress;
  // Something else has taken its place, so its timer says how far it would have got.
  const timer = link.timerOf(cue);
  link.watch(timer);
  return timer ? 1 - link.due / timer.alarm.duration : Infinity;
}

/**
 * A guard that holds once the clip that its state plays has got this far, where 1 is the end of the first pass.
 * In a state that plays nothing itself, it goes by the nearest state around it that does.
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
    const engine = call.current() as GameEngine | undefined;
    // XState itself is asking, as under `can()` or in a visualizer.
    if (!engine) return false;
    const link = escortOf(engine)?.link;
    const progress = link ? progressOf(link, call.slot) : -1;
    if (progress >= 0) return progress >= normalizedTime - SAME_POINT;
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${engine.where()}: clipPast has no clip to go by. It needs a meta.play on its state, and the option "animator".`,
    );
  };
  // Diagrams show a guard's name.
  return Object.defineProperty(guard, 'name', { value: `clipPast(${normalizedTime})` });
}
