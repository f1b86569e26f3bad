import { Blend, type SampleFilter } from '../clips/blend.js';
import type { ClipSet } from '../clips/clip-set.js';
import type { Play, PlayingLayer, PlayReader } from '../playback/playing-layer.js';
import { coast, measureVelocity } from './inertia.js';

/** A layer's pose at the instant when a fade began from it. */
export interface FrozenPose extends Pick<Blend, 'values' | 'weights'> {
  /** For an inertial blend, how fast each of `values` was changing. */
  readonly velocity?: Float64Array;
}

/** A layer's pose is made and used within one call, so characters that share clips share the room to make it in. */
const workspaces = new WeakMap<ClipSet, Blend>();

/** Samples and mixes the clips that one layer plays. */
export class LayerSampler implements PlayReader {
  frozen: FrozenPose | undefined = undefined;
  /** Takes the travel out of the motions that have root motion. */
  filter: SampleFilter | undefined = undefined;
  readonly additive: boolean;
  private readonly blend: Blend;

  constructor(
    readonly playing: PlayingLayer,
    private readonly clipSet: ClipSet,
    /** For each channel, 1 if the layer may move it. */
    readonly mask: Uint8Array,
  ) {
    this.additive = playing.layer.definition.blending === 'additive';
    this.blend = workspaces.get(clipSet) ?? new Blend(clipSet);
    workspaces.set(clipSet, this.blend);
    playing.freezer = this;
  }

  /** The layer's pose now, in room that the next layer will use. */
  sample(): Blend {
    const blend = this.sampleFrozen();
    const share = 1 - this.playing.clock.fade.weight;
    if (this.playing.clock.fade.frozen) for (let i = 0; i < blend.weights.length; i++) blend.weights[i] *= share;
    this.playing.eachPlay(this);
    return blend;
  }

  /** The pose that the running fade started from, as it is now. It is empty unless the fade has a frozen pose. */
  sampleFrozen(): Blend {
    const { blend, frozen } = this;
    const { fade } = this.playing.clock;
    if (!frozen || !fade.active || !fade.frozen) {
      blend.weights.fill(0);
      return blend;
    }
    blend.values.set(frozen.values);
    blend.weights.set(frozen.weights);
    if (frozen.velocity) coast(blend, frozen.velocity, this.clipSet.channels, fade);
    return blend;
  }

  read(play: Play): void {
    const { blend } = this;
    const clip = this.clipSet.clips[play.take.index];
    const { loop, backward, to } = play.stretch;
    blend.weight = play.weight;
    blend.cursor.time = clip.start + play.time;
    blend.cursor.seams = loop ? (backward || to >= 1 ? 2 : 1) : 0;
    blend.addClip(clip, this.mask, this.additive, play.head.rootMotion ? this.filter : undefined);
    const { stride } = this.clipSet;
    if (stride && this.mask[stride.index] && clip.tracks.length > 0) blend.addValues(stride, play.part.stretch);
  }

  freeze(moving: boolean): void {
    const velocity = moving ? measureVelocity(this.playing.clock, () => this.sample()) : undefined;
    const { values, weights } = this.sample();
    this.frozen = { values: values.slice(), weights: weights.slice(), velocity };
  }
}

/** The first stage of a pose: each layer is sampled, and laid over those below it. */
export class LayerStack {
  readonly layers: readonly LayerSampler[];

  constructor(
    playing: readonly PlayingLayer[],
    readonly clipSet: ClipSet,
    masks: readonly Uint8Array[],
  ) {
    this.layers = playing.map((layer, i) => new LayerSampler(layer, clipSet, masks[i]));
  }

  /** Makes `result` the rest pose with the layers over it. Its weights then mark the channels that something plays. */
  sample(rest: Float64Array, result: Blend): void {
    const { layers } = this;
    result.values.set(rest);
    result.weights.fill(0);
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      if (layer.playing.weight === 0) continue;
      const blend = layer.sample();
      result.weight = layer.playing.weight;
      result.cover(blend, layer.additive);
    }
  }
}
