import type { GraphNode } from '../../controller/graph.js';
import type { LayerPlayer } from './layer-player.js';
import type { Playback } from './playback.js';
import { SAME_POINT } from './playhead.js';
import type { PlayingLayer } from './playing-layer.js';

/** What `framechart/inspect` is given of each layer. A synced layer has its source's player. */
export interface LayerHandle {
  readonly playback: Playback;
  readonly playing: PlayingLayer;
  readonly player: LayerPlayer;
  readonly runner: LayerPlayer['runner'];
  fadeTo(node: GraphNode, seconds: number): void;
}

/** The normalised time that a layer reports: its time parameter's value, where the state has one. */
export function normalizedTimeOf({ current }: LayerPlayer): number {
  if (!current.state) return 0;
  if (current.state.timeParameter >= 0) return current.position;
  // Games ask `normalizedTime >= 1`, which must hold on the frame in which an exit time of 1 does.
  const whole = Math.round(current.time) + 0;
  return Math.abs(current.time - whole) <= SAME_POINT ? whole : current.time;
}

/** The running fade of a layer: the name of the state being left, and progress from 0 to 1. */
export function fadeOf({ fade, source }: LayerPlayer): { from: string; progress: number } | undefined {
  return fade.active ? { from: source.state.name, progress: fade.progress } : undefined;
}
