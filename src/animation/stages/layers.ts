import { Blend, type SampleFilter } from '../clips/blend.js';
import type { ClipSet } from '../clips/clip-set.js';
import type { Play, PlayingLayer, PlayReader } from '../playback/playing-layer.js';

/** Where finished poses go. A later stage, such as the constraints, is an output that hands on to another. */
export interface PoseOutput {
  /** Each channel's values where nothing plays. */
  readonly rest: Float64Array;
  /** Takes a pose, whose `weights` mark the channels that something played. It is overwritten by the next. */
  write(pose: Blend): void;
}

/** Poses are made and written within one call, so characters that share clips share the room to make them in. */
const workspaces = new WeakMap<ClipSet, { layer: Blend; result: Blend }>();

/** Samples and mixes the clips that one layer plays. */
export class LayerSampler implements PlayReader {
  /** What an interrupted fade showed at that instant, which the next fade starts from. */
  frozen: Blend | undefined = undefined;
  filter: SampleFilter | undefined = undefined;
  readonly additive: boolean;

  constructor(
    readonly playing: PlayingLayer,
    private readonly clipSet: ClipSet,
    /** For each channel, 1 if the layer may move it. */
    readonly mask: Uint8Array,
    private readonly pose: Blend,
  ) {
    this.additive = playing.layer.definition.blending === 'additive';
    playing.freezer = this;
  }

  /** The layer's pose now, in room that the next layer will use. */
  sample(): Blend {
    const { pose, frozen, playing } = this;
    const { fade } = playing.clock;
    pose.weights.fill(0);
    if (frozen && fade.active && fade.frozen) {
      pose.weight = 1 - fade.progress;
      pose.addPose(frozen);
    }
    playing.eachPlay(this);
    return pose;
  }

  read(play: Play): void {
    const { pose } = this;
    const clip = this.clipSet.clips[play.take.index];
    pose.weight = play.weight;
    const { loop, backward, to } = play.stretch;
    pose.cursor.time = clip.start + play.time;
    pose.cursor.seams = loop ? (backward || to >= 1 ? 2 : 1) : 0;
    pose.addClip(clip, this.mask, this.additive, this.filter);
  }

  freeze(): void {
    this.keep(this.sample());
  }

  /** Makes a copy of a pose the frozen one. */
  keep({ values, weights }: Pick<Blend, 'values' | 'weights'>): void {
    this.frozen ??= new Blend(this.clipSet);
    this.frozen.values.set(values);
    this.frozen.weights.set(weights);
  }
}

/** Takes what is playing through the stages of a pose: sample and mix each layer, lay them over the rest pose, hand on. */
export class LayerStack {
  readonly layers: readonly LayerSampler[];
  private readonly result: Blend;

  constructor(
    playing: readonly PlayingLayer[],
    readonly clipSet: ClipSet,
    masks: readonly Uint8Array[],
  ) {
    const workspace = workspaces.get(clipSet) ?? { layer: new Blend(clipSet), result: new Blend(clipSet) };
    workspaces.set(clipSet, workspace);
    this.result = workspace.result;
    this.layers = playing.map((layer, i) => new LayerSampler(layer, clipSet, masks[i], workspace.layer));
  }

  pose(output: PoseOutput): void {
    const { layers, result } = this;
    result.values.set(output.rest);
    result.weights.fill(0);
    for (let i = 0; i < layers.length; i++) {
      const layer = layers[i];
      if (layer.playing.weight === 0) continue;
      const pose = layer.sample();
      result.weight = layer.playing.weight;
      result.cover(pose, layer.additive);
    }
    output.write(result);
  }
}
