import type { Interruption, Parameter } from '../controller/controller.js';
import type { Json } from '../runtime/saves/plain-json.js';
import { type SavedTrack, saveFrozen } from './frozen-pose.js';
import type { LayerPlayer } from './playback/layer-player.js';
import type { Playback } from './playback/playback.js';
import type { Playhead } from './playback/playhead.js';
import type { PlayingLayer } from './playback/playing-layer.js';
import type { LayerStack } from './stages/layers.js';

import type { RootDelta } from './stages/root-motion.js';

/** How far a visit to a state had got. */
export interface SavedPlayhead {
  /** The state's names from the layer's top. */
  state: string[];
  /** Normalised time, then what that float rounds away. */
  time: [time: number, residue: number];
  /** Where the motion was, in passes from its first frame. */
  position: number;
  reversed: boolean;
  /** `new` before its first update, and `still` until it moves: these say whether its opening events are owed. */
  stage: 'new' | 'still' | 'moving';
  seconds: number;
  /** What it was started with, if that is not its state's own. */
  loop?: boolean;
  speed?: number;
  rootMotion?: boolean;
  /** The id of the chart's state that plays it. */
  cue?: string;
}

/** A running fade. */
export interface SavedFade {
  source: SavedPlayhead;
  elapsed: number;
  duration: number;
  /** It starts from the layer's `frozen` pose. */
  frozen: boolean;
  inertial?: true;
  interruption: Interruption;
  ordered: boolean;
  /** The list that its transition came from, and its place there. */
  list: 'any' | 'source' | 'call';
  rank: number;
}

/** One layer. A synced or empty one has no `playing`. */
export interface SavedLayer {
  name: string;
  weight: number;
  playing?: {
    current: SavedPlayhead;
    fade?: SavedFade;
    /** Present if listeners have yet to hear of `current`, with the state that they last heard of. */
    unannounced?: { after?: string[] };
  };
  /** The pose that a fade started from, by track name. */
  frozen?: SavedTrack[];
}

/** An animator's whole state as plain JSON. */
export interface SavedAnimator {
  version: 1;
  /** The animator's overall speed, unless it is 1. */
  speed?: number;
  parameters: {
    name: string;
    type: Parameter['type'];
    /** Bools and triggers are 0 or 1. */
    value: number;
    /** The value that the pose was made with. */
    posed: number;
    /** Where a damped float is heading. */
    target?: number;
    /** That float's damping, or what is left of a trigger's buffer. */
    seconds?: number;
  }[];
  layers: SavedLayer[];
  /** The last update's `deltaPosition` and then its `deltaRotation`, unless it went nowhere. */
  travel?: number[];
  /** What each constraint that has a `save` gave, in their order. */
  constraints?: Json[];
}

/** JSON has no negative zero, and a save must equal its own round trip. */
const plain = (value: number): number => value + 0;

function savePlayhead({
  state,
  time,
  residue,
  position,
  reversed,
  stage,
  seconds,
  loop,
  speed,
  rootMotion,
  cue,
}: Playhead): SavedPlayhead {
  return {
    state: [...state.path],
    time: [plain(time), plain(residue)],
    position: plain(position),
    reversed,
    stage,
    seconds,
    ...(loop !== undefined && { loop }),
    ...(speed !== 1 && { speed: plain(speed) }),
    ...(rootMotion !== state.rootMotion && { rootMotion }),
    ...(cue !== undefined && { cue }),
  };
}

function savePlaying({ current, source, fade, announced, unannounced }: LayerPlayer): SavedLayer['playing'] {
  const playing: SavedLayer['playing'] = { current: savePlayhead(current) };
  if (fade.active) {
    const { elapsed, duration, frozen, interruption, ordered, list, rank } = fade;
    playing.fade = { source: savePlayhead(source), elapsed, duration, frozen, interruption, ordered, list, rank };
    if (fade.inertial) playing.fade.inertial = true;
  }
  if (unannounced) playing.unannounced = announced ? { after: [...announced.path] } : {};
  return playing;
}

function saveLayer({ layer, weight }: PlayingLayer, player: LayerPlayer, stack: LayerStack): SavedLayer {
  const saved: SavedLayer = { name: layer.definition.name, weight: plain(weight) };
  if (layer.source === layer.index && player.current.state) saved.playing = savePlaying(player);
  if (!player.fade.active || !player.fade.frozen) return saved;
  const frozen = stack.layers[layer.index].frozen;
  saved.frozen = frozen ? saveFrozen(stack.clipSet, frozen) : [];
  return saved;
}

/** Writes a save. It names states, parameters and tracks, so that it outlives additions to the controller. */
export function saveAnimator(playback: Playback, stack: LayerStack, { position, rotation }: RootDelta): SavedAnimator {
  const { values, posed, targets, seconds } = playback.parameters;
  const parameters = playback.graph.parameters.map((parameter, i) => {
    const { name, type } = parameter;
    const saved = { name, type, value: plain(values[i]), posed: plain(posed[i]) };
    if (type === 'float' && values[i] !== targets[i])
      return { ...saved, target: plain(targets[i]), seconds: seconds[i] };
    const buffered = parameter.type === 'trigger' && parameter.buffer !== undefined;
    return buffered && values[i] !== 0 ? { ...saved, seconds: plain(seconds[i]) } : saved;
  });
  const layers = playback.layers.map((layer) => saveLayer(layer, playback.playerOf(layer), stack));
  const travel = [...position, ...rotation].map(plain);
  return {
    version: 1,
    ...(playback.speed !== 1 && { speed: plain(playback.speed) }),
    parameters,
    layers,
    ...(travel.some((value, i) => value !== Number(i === 6)) && { travel }),
  };
}
