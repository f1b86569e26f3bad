import { Quaternion, Vector3 } from 'three';
import type { Clip } from '../clips/clip.js';
import type { Span } from '../playback/parameters.js';
import type { Playback } from '../playback/playback.js';
import { MOST_PASSES } from '../playback/playhead.js';
import type { Play, SpanReader } from '../playback/playing-layer.js';
import { addScaled, by, scale, turnAbout } from '../skeleton/unboxed.js';
import type { LayerSampler, LayerStack } from './layers.js';
import type { RootPath, RootPaths } from './root-paths.js';

/** What an update's root motion comes to, in the model's own space. */
export interface RootDelta {
  readonly position: Vector3;
  readonly rotation: Quaternion;
}

const rotation = new Quaternion();

/** A movement in the model's own space: a step, then a turn about the vertical. */
class Travel {
  readonly step = new Vector3();
  turn = 0;

  clear(): void {
    this.step.set(0, 0, 0);
    this.turn = 0;
  }

  /** Goes on by `next`, which is measured from where this one ends. It changes `next`. */
  append(next: Travel, up: Vector3): void {
    this.step.add(this.turn === 0 ? next.step : next.step.applyQuaternion(turnAbout(rotation, up, by(this.turn))));
    this.turn += next.turn;
  }
}

const [start, leg, whole, piece] = [new Travel(), new Travel(), new Travel(), new Travel()];
const moment = { time: 0.5 };

function locate(path: RootPath, out: Travel): void {
  path.measure(moment);
  out.step.copy(path.step);
  out.turn = path.turn;
}

/** Makes `whole` the travel of a clip over its stretch. */
function measure(
  path: RootPath,
  { start: first, duration }: Clip,
  { from, to, loop }: Play['stretch'],
  up: Vector3,
): void {
  whole.clear();
  const direction = to < from ? -1 : 1;
  const firstPass = loop ? Math.floor(from) : 0;
  const passes = loop ? Math.min(Math.abs(Math.floor(to) - firstPass), MOST_PASSES) : 0;
  for (let i = 0; i <= passes; i++) {
    const pass = firstPass + i * direction;
    moment.time = first + Math.max(0, Math.min(1, from - pass)) * duration;
    locate(path, start);
    moment.time = first + Math.max(0, Math.min(1, to - pass)) * duration;
    locate(path, leg);
    leg.step.sub(start.step);
    if (start.turn !== 0) leg.step.applyQuaternion(turnAbout(rotation, up, by(-start.turn)));
    leg.turn -= start.turn;
    whole.append(leg, up);
  }
  if (path.drift) addScaled(whole.step, path.drift, by(to - from));
}

/** One layer's travel in a piece of an update, and the seconds of it in which the layer owned the node. */
class LayerTravel implements SpanReader {
  readonly travel = new Travel();
  seconds = 0;
  private readonly span = new Travel();

  constructor(
    private readonly paths: RootPaths,
    private readonly clips: readonly Clip[],
    readonly layer: LayerSampler,
  ) {}

  read({ take, head, part, stretch, weight }: Play): void {
    const clip = this.clips[take.index];
    const path = this.paths.of(clip);
    if (!path.moves) return;
    this.seconds += weight * this.layer.playing.clock.span;
    if (!head.rootMotion) return;
    measure(path, clip, stretch, this.paths.space.up);
    // The travel goes with a stride that a gait tree has turned or lengthened.
    const { warp } = part;
    if (warp[3] !== 0) whole.step.applyQuaternion(turnAbout(rotation, this.paths.space.up, by(warp[3])));
    const lengthening = Math.sqrt(warp[0] ** 2 + warp[1] ** 2 + warp[2] ** 2);
    addScaled(this.span.step, whole.step, by(weight * (1 + lengthening)));
    this.span.turn += whole.turn * weight;
  }

  endSpan(): void {
    const { playing, frozen } = this.layer;
    const { fade, span } = playing.clock;
    // A frozen pose stands still, but it hides the travel of the layers below as it hides their pose.
    const held = fade.active && fade.frozen ? (frozen?.weights[this.paths.channel.index] ?? 0) : 0;
    if (held > 0) this.seconds += held * (1 - playing.progressAt(0.5)) * span;
    this.travel.append(this.span, this.paths.space.up);
    this.span.clear();
  }
}

/** The stage that takes one node's travel out of the pose, and adds it up for the game to apply. */
export class RootMotion {
  private readonly layers: LayerTravel[] = [];
  private readonly total = new Travel();

  constructor(
    readonly paths: RootPaths,
    playback: Playback,
    { layers, clipSet }: LayerStack,
  ) {
    playback.travelReader = this;
    for (const layer of layers) {
      if (layer.additive || !layer.mask[paths.channel.index]) continue;
      const travel = new LayerTravel(paths, clipSet.clips, layer);
      layer.filter = paths;
      layer.playing.spanReader = travel;
      this.layers.push(travel);
    }
  }

  /** Adds a piece of an update. A layer replaces the travel below it to the degree that it replaces the pose. */
  endPiece({ deltaTime }: Span): void {
    piece.clear();
    for (let i = 0; i < this.layers.length; i++) {
      const layer = this.layers[i];
      const { weight } = layer.layer.playing;
      const kept = deltaTime > 0 ? 1 - weight * Math.min(1, layer.seconds / deltaTime) : 1;
      addScaled(scale(piece.step, by(kept)), layer.travel.step, by(weight));
      piece.turn = piece.turn * kept + layer.travel.turn * weight;
      layer.travel.clear();
      layer.seconds = 0;
    }
    this.total.append(piece, this.paths.space.up);
  }

  /** Forgets the last update's travel. */
  clear(): void {
    this.total.clear();
  }

  /** Writes the travel since then. */
  read(delta: RootDelta): void {
    delta.position.copy(this.total.step);
    turnAbout(delta.rotation, this.paths.space.up, by(this.total.turn));
  }
}
