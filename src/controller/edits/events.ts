// Edits to a motion's events, which take a window's end along.
import type { ClipEvent } from '../controller.js';
import { patched } from './copying.js';

type Range = readonly [from: number, to: number];

const neat = (share: number): number => Math.round(Math.max(0, Math.min(1, share)) * 1000) / 1000;

/** An event at another time. A window keeps its length, so it stops at the motion's end unless it runs over the seam. */
export function moveEvent(event: ClipEvent, at: number): ClipEvent {
  if (event.until === undefined) return patched(event, { at });
  const wraps = event.until < event.at;
  const length = event.until - event.at + Number(wraps);
  const start = neat(wraps ? at : Math.min(at, 1 - length));
  const end = start + length;
  return patched(event, { at: start, until: neat(wraps && end > 1 ? end - 1 : end) });
}

/** An event on the same frames of its clip, when the cut within which it is measured changes. */
export function recutEvent(event: ClipEvent, [from, to]: Range, [start, stop]: Range): ClipEvent {
  const moved = (share: number): number => neat((from + share * (to - from) - start) / (stop - start || 1));
  const at = moved(event.at);
  if (event.until === undefined) return patched(event, { at });
  const until = moved(event.until);
  // The cut lies wholly on one side of the gap in a window that ran over the seam.
  const fillsCut = event.until < event.at && until === at;
  return patched(event, fillsCut ? { at: 0, until: 1 } : { at, until });
}
