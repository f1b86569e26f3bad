import { calls } from '../engine/call.js';
import type { GameEngine } from '../engine/game-engine.js';
import { FramechartError, quote } from '../errors.js';
import { escortOf } from './escort.js';

/** Sixtieths are not floats, and a clip's length has only 32 bits. */
const SAME_POINT = 2e-7;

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
    const progress = escortOf(engine)?.link?.progress(call.slot) ?? -1;
    if (progress >= 0) return progress >= normalizedTime - SAME_POINT;
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${engine.where()}: clipPast has no clip to go by. It needs a meta.play on its state, and the option "animator".`,
    );
  };
  // Diagrams show a guard's name.
  return Object.defineProperty(guard, 'name', { value: `clipPast(${normalizedTime})` });
}
