import { Blend } from '../../animation/clips/blend.js';
import type { Clip } from '../../animation/clips/clip-set.js';
import { STRIDE } from '../../animation/skeleton/skeleton.js';
import type { LayerSampler, LayerStack } from '../../animation/stages/layers.js';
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
  /** By layer, then by clip. */
  readonly strips: Strip[][];
  readonly texels: number;

  constructor(
    readonly armature: Armature,
    readonly stack: LayerStack,
    sampleRate: number,
  ) {
    const { poseSize, joints } = armature;
    let texels = joints.reduce((sum, { chain }) => sum + JOINT_SIZE + chain.length, poseSize);
    this.strips = stack.clipSet.mixes.map((mixes) => {
      const strips: Strip[] = [];
      for (const take of mixes.flatMap(({ parts }) => parts.flatMap(({ take, flipped }) => [take, flipped]))) {
        if (!take || strips[take.index]) continue;
        // Lengths have 32 bits, and one more step than was meant would put every pose between the clip's own keys.
        const steps = Math.max(1, Math.ceil(take.duration * sampleRate - 0.01));
        strips[take.index] = { start: texels, steps };
        texels += (steps + 1) * poseSize;
      }
      return strips;
    });
    this.texels = texels;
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
    const { armature, stack, strips } = plan;
    this.table = new TexelTable(plan.texels);
    this.extents = new Float64Array(armature.poseSize);
    this.writeRest();
    this.writeJoints();
    this.widen(this.extents, 0);
    for (const [i, layer] of stack.layers.entries()) {
      const extents = layer.additive ? new Float64Array(armature.poseSize) : this.extents;
      strips[i].forEach((strip, clip) => {
        this.writeStrip(layer, stack.clipSet.clips[clip], strip, extents);
      });
      if (layer.additive) for (const [texel, extent] of extents.entries()) this.extents[texel] += extent;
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

  private writeStrip({ mask, additive, filter }: LayerSampler, clip: Clip, strip: Strip, extents: Float64Array): void {
    const { armature, stack } = this.plan;
    const pose = new Blend(stack.clipSet);
    const used = new Uint8Array(mask.length);
    for (const channel of armature.bones.flatMap((node) => armature.channels[node])) {
      if (channel) used[channel.index] = mask[channel.index];
    }
    pose.weight = 1;
    for (let step = 0; step <= strip.steps; step++) {
      const at = (strip.start + step * armature.poseSize) * 4;
      pose.weights.fill(0);
      pose.cursor.time = clip.start + (clip.duration * step) / strip.steps;
      pose.addClip(clip, used, additive, filter);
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
