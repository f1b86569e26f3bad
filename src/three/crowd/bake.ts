import { Blend } from '../../animation/clips/blend.js';
import type { Clip } from '../../animation/clips/clip.js';
import type { Take } from '../../animation/playback/part.js';
import { STRIDE } from '../../animation/skeleton/pose.js';
import type { LayerSampler } from '../../animation/stages/layers.js';
import type { GraphState } from '../../controller/graph.js';
import type { Rig } from '../rig.js';
import { type Armature, PARTS } from './armature.js';
import { TexelTable } from './texel-table.js';

/** The texels that describe one joint: its chain's start, its chain's length and its props, then its offset's rows. */
export const JOINT_SIZE = 4;

/** One clip as one layer plays it: evenly spaced poses, the first at its start and the last at its end. */
export interface Strip {
  readonly start: number;
  /** One fewer than its poses, and at least 1. */
  readonly steps: number;
}

/**
 * Writes a layer's pose as texels, three for each bone, from float `at` on. A vector's weight is its fourth float, and a
 * quaternion's is its length. What the layer does not move weighs 0.
 */
export function writePose({ bones, channels }: Armature, pose: Blend, data: Float32Array, at: number): void {
  const { values, weights } = pose;
  for (let bone = 0, to = at; bone < bones.length; bone++) {
    for (let part = 0; part < PARTS.length; part++, to += 4) {
      const channel = channels[bones[bone]][part];
      const weight = channel ? weights[channel.index] : 0;
      for (let i = 0; i < 4; i++) {
        if (!channel || weight === 0) data[to + i] = 0;
        else if (channel.size === 4) data[to + i] = values[channel.offset + i] * weight;
        else data[to + i] = i < 3 ? values[channel.offset + i] : weight;
      }
    }
  }
}

/** Where all that is baked will lie: the rest pose, the joints, their chains of bones, and then the strips. */
export class BakePlan {
  /** By layer, then by `stripIndex`. */
  readonly strips: Strip[][];
  readonly texels: number;

  constructor(
    readonly armature: Armature,
    readonly rig: Rig,
    sampleRate: number,
  ) {
    const { poseSize, joints } = armature;
    let texels = joints.reduce((sum, { chain }) => sum + JOINT_SIZE + chain.length, poseSize);
    this.strips = rig.clipSet.mixes.map((mixes, layer) => {
      const strips: Strip[] = [];
      const { states } = rig.graph.layers[layer].chart;
      const plays = mixes.flatMap(({ parts }, state) =>
        parts.flatMap(({ take, flipped }) => [take, flipped].map((each) => [each, states[state]] as const)),
      );
      for (const [take, state] of plays) {
        if (!take || strips[this.stripIndex(take, state)]) continue;
        // Lengths have 32 bits, and one more step than was meant would put every pose between the clip's own keys.
        const steps = Math.max(1, Math.ceil(take.duration * sampleRate - 0.01));
        strips[this.stripIndex(take, state)] = { start: texels, steps };
        texels += (steps + 1) * poseSize;
      }
      return strips;
    });
    this.texels = texels;
  }

  /** With root motion, a clip has one strip with its travel taken out, and one for the states that leave it in. */
  stripIndex(take: Take, { rootMotion }: GraphState): number {
    return 2 * take.index + (this.rig.rootPaths && !rootMotion ? 1 : 0);
  }
}

/** The clips, sampled as an Animator samples them, in one texture. Bones stay in their parents' spaces, to blend as there. */
export class BakedClips {
  readonly table: TexelTable;
  /** No vertex is further than this from the model's origin, however the clips are blended. */
  readonly radius: number;
  /** For each texel of a pose, the most that it can be: a position's length, or a scale's largest axis. */
  private readonly extents: Float64Array;

  constructor(readonly plan: BakePlan) {
    const { armature, rig, strips } = plan;
    this.table = new TexelTable(plan.texels);
    this.extents = new Float64Array(armature.poseSize);
    this.writeRest();
    this.writeJoints();
    this.widen(this.extents, 0);
    for (const { index, definition } of rig.graph.layers) {
      const additive = definition.blending === 'additive';
      const extents = additive ? new Float64Array(armature.poseSize) : this.extents;
      strips[index].forEach((strip, at) => {
        const mask = rig.masks[index];
        const travels = !additive && at % 2 === 0 && rig.rootPaths && mask[rig.rootPaths.channel.index];
        const layer = { mask, additive, filter: travels ? rig.rootPaths : undefined };
        this.writeStrip(layer, rig.clipSet.clips[at >> 1], strip, extents);
      });
      if (additive) for (const [texel, extent] of extents.entries()) this.extents[texel] += extent;
    }
    this.radius = this.reach();
  }

  private writeRest(): void {
    const { bones, nodes } = this.plan.armature;
    for (const [bone, node] of bones.entries()) {
      for (const [part, { at, size }] of PARTS.entries()) {
        const from = node * STRIDE + at;
        this.table.data.set(nodes.skeleton.rest.local.subarray(from, from + size), (bone * PARTS.length + part) * 4);
      }
    }
  }

  private writeJoints(): void {
    const { joints, poseSize } = this.plan.armature;
    const { data } = this.table;
    let link = poseSize + joints.length * JOINT_SIZE;
    for (const [i, { chain, props, offset }] of joints.entries()) {
      const rows = offset.clone().transpose().elements.slice(0, 12);
      data.set([link, chain.length, props, 0, ...rows], (poseSize + i * JOINT_SIZE) * 4);
      for (const bone of chain) data[4 * link++] = bone * PARTS.length;
    }
  }

  private writeStrip(
    { mask, additive, filter }: Pick<LayerSampler, 'mask' | 'additive' | 'filter'>,
    clip: Clip,
    strip: Strip,
    extents: Float64Array,
  ): void {
    const { armature, rig } = this.plan;
    const pose = new Blend(rig.clipSet);
    const used = new Uint8Array(mask.length);
    for (const channel of armature.bones.flatMap((node) => armature.channels[node])) {
      if (channel) used[channel.index] = mask[channel.index];
    }
    pose.weight = 1;
    for (let step = 0; step <= strip.steps; step++) {
      const at = (strip.start + step * armature.poseSize) * 4;
      pose.weights.fill(0);
      pose.cursor.time = clip.start + (clip.duration * step) / strip.steps;
      pose.addTracks(clip, clip.tracks, { mask: used, additive }, filter);
      writePose(armature, pose, this.table.data, at);
      this.widen(extents, at);
    }
  }

  /** Makes `extents` hold the pose that starts at float `at`. */
  private widen(extents: Float64Array, at: number): void {
    const { data } = this.table;
    for (let texel = 0; texel < extents.length; texel += PARTS.length) {
      const position = at + texel * 4;
      const scale = position + 8;
      const length = Math.sqrt(data[position] ** 2 + data[position + 1] ** 2 + data[position + 2] ** 2);
      const largest = Math.max(Math.abs(data[scale]), Math.abs(data[scale + 1]), Math.abs(data[scale + 2]));
      // A damaged key, which has been warned of, must not cull the whole crowd.
      if (length > extents[texel]) extents[texel] = length;
      if (largest > extents[texel + 2]) extents[texel + 2] = largest;
    }
  }

  /** The longest chain of bones, stretched out straight. */
  private reach(): number {
    let most = 0;
    for (const { chain, bounds, offset } of this.plan.armature.joints) {
      const { center, radius } = bounds.clone().applyMatrix4(offset);
      const reach = chain.reduceRight(
        (below, bone) => this.extents[bone * PARTS.length] + below * this.extents[bone * PARTS.length + 2],
        center.length() + radius,
      );
      if (reach > most) most = reach;
    }
    return most;
  }
}
