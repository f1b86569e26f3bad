import type { Blend } from '../../animation/clips/blend.js';
import type { ClipSet } from '../../animation/clips/clip-set.js';
import { SkeletonPose, STRIDE } from '../../animation/skeleton/skeleton.js';
import type { PoseOutput } from '../../animation/stages/layers.js';
import { type Armature, PARTS } from './armature.js';

/** The output that poses one member at a time on the processor, for rays and for those who ask where a bone is. */
export class MemberPose implements PoseOutput {
  readonly rest: Float64Array;
  readonly skeleton: SkeletonPose;
  /** In pairs: a number's place in a pose, and its place in the skeleton. */
  private readonly places: number[] = [];

  constructor({ nodes, channels }: Armature, { size }: ClipSet) {
    const { parents, rest } = nodes.skeleton;
    this.skeleton = new SkeletonPose(parents, rest.local.slice());
    this.rest = new Float64Array(size);
    for (const [node, parts] of channels.entries()) {
      for (const [part, channel] of parts.entries()) {
        for (let i = 0; channel && i < channel.size; i++) {
          const place = node * STRIDE + PARTS[part].at + i;
          this.places.push(channel.offset + i, place);
          this.rest[channel.offset + i] = rest.local[place];
        }
      }
    }
  }

  write({ values }: Blend): void {
    const { places, skeleton } = this;
    for (let i = 0; i < places.length; i += 2) skeleton.local[places[i + 1]] = values[places[i]];
    skeleton.changed(0);
  }
}
