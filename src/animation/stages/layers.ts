import { Blend, ROUNDING, type SampleFilter } from '../clips/blend.js';
import type { ClipSet } from '../clips/clip-set.js';
import type { Play, PlayingLayer, PlayReader } from '../playback/playing-layer.js';
import { addTarget, coast, type FrozenPose, measureVelocity, relate } from './inertia.js';

/** A layer's pose is made and used within one call, so characters that share clips share these scratch buffers. */
const workspaces = new WeakMap<ClipSet, readonly [pose: Blend, target: Blend]>();

/** Samples and mixes the clips that one layer plays. */
export class LayerSampler implements PlayReader {
  frozen: FrozenPose | undefined = undefined;
  /** Takes the travel out of the motions that have root motion. */
  filter: SampleFilter | undefined = undefined;
  readonly additive: boolean;
  /** From `sample`: the total weight of the clips that have tracks, which is that of each constant channel. */
  coverage = 0;
  private readonly blend: Blend;
  /** The pose of a fade's target alone. */
  private readonly target: Blend;
  /** The one of those two that `read` adds to. */
  private into: Blend;
  private withConstants = true;

  constructor(
    readonly playing: PlayingLayer,
    private readonly clipSet: ClipSet,
    /** For each channel, 1 if the layer may move it. */
    readonly mask: Uint8Array,
  ) {
    this.additive = playing.layer.definition.blending === 'additive';
    const workspace = workspaces.get(clipSet) ?? [new Blend(clipSet), new Blend(clipSet)];
    workspaces.set(clipSet, workspace);
    [this.blend, this.target] = workspace;
    this.into = this.blend;
    playing.freezer = this;
  }

  /** The layer's pose now, in a buffer that the next layer will overwrite. */
  sample(withConstants = true): Blend {
    this.withConstants = withConstants;
    this.coverage = 0;
    const blend = this.sampleFrozen();
    const share = 1 - this.playing.clock.fade.weight;
    if (this.playing.clock.fade.frozen) for (let i = 0; i < blend.weights.length; i++) blend.weights[i] *= share;
    this.into = blend;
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
    if (frozen.relative) addTarget(blend, frozen.relative, this.sampleTarget(), this.clipSet.channels);
    return blend;
  }

  read(play: Play): void {
    const blend = this.into;
    const clip = this.clipSet.clips[play.take.index];
    const { loop, backward, to } = play.stretch;
    blend.weight = play.weight;
    blend.cursor.time = clip.start + play.time;
    blend.cursor.seams = loop ? (backward || to >= 1 ? 2 : 1) : 0;
    const tracks = this.withConstants ? clip.tracks : this.clipSet.varyingTracks[clip.index];
    blend.addTracks(clip, tracks, this, play.head.rootMotion ? this.filter : undefined);
    if (clip.tracks.length === 0) return;
    this.coverage += play.weight;
    const { stride } = this.clipSet;
    if (stride && this.mask[stride.index]) blend.addValues(stride, play.part.warp);
  }

  freeze(moving: boolean): void {
    const velocity = moving ? measureVelocity(this.playing.clock, -1, () => this.sample()) : undefined;
    const { values, weights } = this.sample();
    this.frozen = { values: values.slice(), weights: weights.slice(), velocity };
  }

  measureOffset(): void {
    if (!this.frozen || this.frozen.relative) return;
    this.withConstants = true;
    const speeds = measureVelocity(this.playing.clock, 1, () => this.sampleTarget());
    this.frozen = relate(this.frozen, this.target, speeds, this.clipSet.channels);
  }

  private sampleTarget(): Blend {
    const { fade } = this.playing.clock;
    this.into = this.target;
    this.target.weights.fill(0);
    fade.weight = 1;
    this.playing.eachPlay(this);
    fade.updateWeight();
    return this.target;
  }
}

/** The first stage of a pose: each layer is sampled, and laid over those below it. */
export class LayerStack {
  readonly layers: readonly LayerSampler[];
  /** By layer, how much of the constant channels it owned in the last pose. NaN if a frozen pose affected them. */
  private readonly shares: Float64Array;

  constructor(
    playing: readonly PlayingLayer[],
    readonly clipSet: ClipSet,
    masks: readonly Uint8Array[],
  ) {
    this.layers = playing.map((layer, i) => new LayerSampler(layer, clipSet, masks[i]));
    this.shares = new Float64Array(playing.length).fill(Number.NaN);
  }

  /** Makes `result` the rest pose with the layers over it. Its weights then mark the channels that something plays. */
  sample(rest: Float64Array, result: Blend): void {
    result.values.set(rest);
    result.weights.fill(0);
    this.lay(result, true);
  }

  /** The same, for a `result` that still holds the last pose. Where most channels are constant, those are left as they are. */
  resample(rest: Float64Array, result: Blend): void {
    const { varying, channels } = this.clipSet;
    if (varying.length < channels.length / 2) {
      for (let i = 0; i < varying.length; i++) {
        const { index, offset, size } = varying[i];
        for (let at = offset; at < offset + size; at++) result.values[at] = rest[at];
        result.weights[index] = 0;
      }
      const sharesChanged = this.lay(result, false);
      if (!sharesChanged) return;
    }
    this.sample(rest, result);
  }

  /** True if the layers' `shares` are not those of the last pose. */
  private lay(result: Blend, withConstants: boolean): boolean {
    const { layers, shares, clipSet } = this;
    let changed = false;
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      const { weight, clock } = layer.playing;
      let share = 0;
      if (weight !== 0) {
        const blend = layer.sample(withConstants);
        result.weight = weight;
        result.cover(blend, withConstants ? clipSet.channels : clipSet.varying, layer.additive);
        share = clock.fade.active && clock.fade.frozen ? Number.NaN : layer.coverage * weight;
      }
      if (Math.abs(share - 1) < ROUNDING) share = 1;
      changed ||= share !== shares[i];
      shares[i] = share;
    }
    return changed;
  }
}
