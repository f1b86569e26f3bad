// A cut pushes the events that it passes to its edge. They remember their frames, and go back when it does.
import type { ClipEvent } from 'framechart/three';
import { isSame, recutEvent } from '../../controller/edits/index.js';

type Range = readonly [from: number, to: number];

/** An event as the user placed it, and the cut that it was measured in then. */
interface Placed {
  readonly event: ClipEvent;
  readonly range: Range;
}

const origins = new WeakMap<ClipEvent, Placed>();

const within = ({ event, range }: Placed, cut: Range): ClipEvent =>
  isSame(range, cut) ? event : recutEvent(event, range, cut);

function placedOf(event: ClipEvent, range: Range): Placed {
  const origin = origins.get(event);
  // Another clip comes with another length, and the frames of the old one mean nothing in it.
  return origin && isSame(within(origin, range), event) ? origin : { event, range };
}

/** An event on the frames where it was placed, or as near to them as a new cut allows. */
export function recut(event: ClipEvent, range: Range, cut: Range): ClipEvent {
  const placed = placedOf(event, range);
  const moved = within(placed, cut);
  origins.set(moved, placed);
  return moved;
}

/** Whether the cut has pushed an event off its frame. */
export function isCutOff(event: ClipEvent, cut: Range): boolean {
  const placed = placedOf(event, cut);
  const [from, to] = placed.range;
  const seconds = from + placed.event.at * (to - from);
  return seconds < cut[0] - 1e-6 || seconds > cut[1] + 1e-6;
}
