import { CORE } from '../../animation/controls.js';
import { SAME_POINT } from '../../animation/playback/playhead.js';
import type { Level } from './level.js';
import type { AnimatorCrowdMember } from './member.js';
import { HIDDEN, SIZE, TINT } from './member-keys.js';
import type { MemberPool } from './member-pool.js';
import { type CrowdTables, RECORD_SIZE } from './painter.js';
import {
  AGE,
  CLIP_COUNT,
  CLIP_SIZE,
  HEADER_SIZE,
  LAYER_WEIGHT,
  PHASE,
  PHASE_RATE,
  START,
  STEPS,
  WEIGHT,
  WEIGHT_RATE,
  WRAP,
} from './playback-table.js';
import type { SharedModel } from './shared-model.js';
import { TexelTable } from './texel-table.js';
import { View } from './view.js';

/** Writes, on every frame, what the GPU needs to know of the members that can be seen. */
export class DrawList implements CrowdTables {
  readonly baked: TexelTable;
  readonly records = new TexelTable(1);
  readonly plays = new TexelTable(1);
  readonly poseSize: number;
  readonly jointCount: number;
  readonly view = new View();
  count = 0;
  version = 0;
  /** How many texels of `plays` are in use. */
  private played = 0;

  constructor(
    private readonly shared: SharedModel,
    private readonly pool: MemberPool,
    /** In world units. Without it, each member's size decides. */
    private readonly shadowReach: number | undefined,
  ) {
    this.baked = shared.baked.table;
    this.poseSize = shared.armature.poseSize;
    this.jointCount = Math.max(1, shared.armature.joints.length);
  }

  /** Culls the members against `view`, and sorts the rest into levels. */
  write(levels: readonly Level[]): void {
    let shadows = false;
    for (let i = 0; i < levels.length; i++) {
      levels[i].seen = levels[i].unseen = 0;
      shadows ||= levels[i].castsShadows;
    }
    this.count = this.played = 0;
    this.writeMembers(levels, shadows);
    this.records.publish(this.count * RECORD_SIZE);
    this.plays.publish(this.played);
    for (let i = 0; i < levels.length; i++) levels[i].publish();
    this.version++;
  }

  private writeMembers(levels: readonly Level[], shadows: boolean): void {
    const { members } = this.pool;
    const { planes, x: eyeX, y: eyeY, z: eyeZ, lodScale, unit } = this.view;
    const { radius } = this.shared.baked;
    const margin = shadows ? (this.shadowReach ?? 0) / unit : 0;
    const radii = shadows && this.shadowReach === undefined ? 11 : 1;
    for (let slot = 0; slot < members.length; slot++) {
      const member = members[slot];
      if (!member?.visible) continue;
      const { x, y, z } = member.position;
      const { x: width, y: height, z: depth } = member[SIZE];
      let inside = 0;
      for (let i = 0; i < 24; i += 4) {
        const distance = planes[i] * x + planes[i + 1] * y + planes[i + 2] * z + planes[i + 3];
        if (distance < inside) inside = distance;
      }
      let seen = true;
      if (inside < 0) {
        const reach = radius * Math.max(Math.abs(width), Math.abs(height), Math.abs(depth));
        if (-inside > reach * radii + margin) continue;
        seen = -inside <= reach;
      }
      const far = ((x - eyeX) * (x - eyeX) + (y - eyeY) * (y - eyeY) + (z - eyeZ) * (z - eyeZ)) * lodScale;
      let rank = levels.length - 1;
      while (rank > 0 && far < levels[rank].from) rank--;
      const level = levels[rank];
      if (level.meshes.length === 0) continue;
      if (seen) level.list[level.seen++] = this.count;
      else level.unseenList[level.unseen++] = this.count;

      const at = this.count++ * RECORD_SIZE * 4;
      if (at >= this.records.data.length) this.records.reserve(this.count * RECORD_SIZE);
      const { data } = this.records;
      const { quaternion, [TINT]: color } = member;
      data[at] = x;
      data[at + 1] = y;
      data[at + 2] = z;
      data[at + 3] = this.played;
      data[at + 4] = quaternion.x;
      data[at + 5] = quaternion.y;
      data[at + 6] = quaternion.z;
      data[at + 7] = quaternion.w;
      data[at + 8] = width;
      data[at + 9] = height;
      data[at + 10] = depth;
      data[at + 11] = this.writePlays(slot, member);
      data[at + 12] = color.r;
      data[at + 13] = color.g;
      data[at + 14] = color.b;
      data[at + 15] = member[HIDDEN];
    }
  }

  /** Writes where a member's clips have got to, and returns how many it has. */
  private writePlays(slot: number, member: AnimatorCrowdMember): number {
    const { plays, poseSize } = this;
    const { rows, stride } = this.pool.table;
    const age = rows[slot * stride + AGE];
    const count = rows[slot * stride + CLIP_COUNT] | 0;
    let to = this.played * 4;
    this.played += count;
    plays.reserve(this.played);
    let { data } = plays;
    for (let i = 0, at = slot * stride + HEADER_SIZE; i < count; i++, at += CLIP_SIZE, to += 4) {
      const steps = rows[at + STEPS];
      if (steps === 0) {
        plays.reserve(this.played + poseSize);
        data = plays.data;
        data.set(member[CORE].frozen[rows[at + START]], this.played * 4);
        data[to] = -this.played;
        data[to + 1] = 0;
        this.played += poseSize;
      } else {
        const wrap = rows[at + WRAP];
        let phase = rows[at + PHASE] + rows[at + PHASE_RATE] * age;
        if (wrap > 0) phase -= Math.floor(phase + SAME_POINT);
        else if (wrap < 0) phase -= Math.ceil(phase - SAME_POINT) - 1;
        const place = phase <= 0 ? 0 : phase >= 1 ? steps : phase * steps;
        const step = place | 0;
        data[to] = rows[at + START] + step * poseSize;
        data[to + 1] = place - step;
      }
      data[to + 2] = rows[at + WEIGHT] + rows[at + WEIGHT_RATE] * age;
      data[to + 3] = rows[at + LAYER_WEIGHT];
    }
    return count;
  }
}
