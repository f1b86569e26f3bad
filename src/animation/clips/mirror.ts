import { type KeyframeTrack, Matrix4, Quaternion, Vector3 } from 'three';
import { nearestAxis } from '../skeleton/body-axes.js';
import { reflect, STRIDE } from '../skeleton/pose.js';
import type { HumanoidIndexes, Skeleton } from '../skeleton/skeleton.js';
import { sampleSize } from './clip-track.js';

/** A name with its side taken out. Every r becomes an l, which is enough to tell siblings by. */
const sideless = (name: string): string => name.toLowerCase().replace(/left|right|r|左|右/g, 'l');

/** Each bone's opposite, or -1 for a bone that only one side has. A bone in the middle is its own. */
function pairBones({ names, parents, humanoid }: Skeleton): { twins: Int32Array; limbs: Set<number> } {
  const twins = new Int32Array(parents.length).fill(-1);
  const pair = (a: number, b: number): void => {
    twins[a] = b;
    twins[b] = a;
  };
  const opposites = Object.entries(humanoid).map(([name, bone]) => {
    const other = name.replace(/^left|^right/, (side) => (side === 'left' ? 'right' : 'left'));
    return [bone, humanoid[other as keyof HumanoidIndexes] ?? -1];
  });
  const depthOf = (bone: number): number => (bone > 0 ? depthOf(parents[bone]) + 1 : 0);
  const isNamesake = (a: number, b: number): boolean =>
    names[a] !== names[b] && sideless(names[a]) === sideless(names[b]);
  const hasNamesake = (bone: number): boolean => names.some((_, other) => isNamesake(bone, other));
  // A map may take the wrist on one side and the hand below it on the other. Their names then pair them better.
  const isUneven = (a: number, b: number): boolean =>
    depthOf(a) !== depthOf(b) && !isNamesake(a, b) && hasNamesake(a) && hasNamesake(b);
  const matched = opposites.filter(([bone, twin]) => twin >= 0 && !isUneven(bone, twin));
  for (const [bone, twin] of matched) pair(bone, twin);
  for (const [bone, twin] of matched) {
    for (
      let a = parents[bone], b = parents[twin];
      a > 0 && b > 0 && twins[a] < 0 && twins[b] < 0;
      a = parents[a], b = parents[b]
    )
      pair(a, b);
  }
  const limbs = new Set([...twins.keys()].filter((bone) => twins[bone] >= 0 && bone > (humanoid.hips ?? 0)));
  twins[0] = 0;
  const byPlace = new Map<string, number[]>();
  for (let bone = 1; bone < parents.length; bone++) {
    const place = `${parents[bone]} ${sideless(names[bone])}`;
    byPlace.set(place, [...(byPlace.get(place) ?? []).slice(0, 8), bone]);
  }
  for (let bone = 1; bone < parents.length; bone++) {
    if (twins[bone] >= 0) continue;
    const parent = twins[parents[bone]];
    const middle = parent === parents[bone];
    const twin = byPlace
      .get(`${parent} ${sideless(names[bone])}`)
      ?.find((other) => twins[other] < 0 && !(middle && names[other] === names[bone]));
    if (twin !== undefined || middle) pair(bone, twin ?? bone);
  }
  return { twins, limbs };
}

/** Turns tracks into those that do the same on the other side of a skeleton. */
export class Mirror {
  readonly twins: Int32Array;
  /** Equal for skeletons that mirror alike, as a model's clones do. Empty if no bone has an opposite. */
  readonly key: string = '';
  /** For each bone, what turns its reflected axes into its twin's. */
  private readonly axes: Quaternion[] = [];
  /** The same from its parent to its twin's parent. Those are not twins where one side has a bone more. */
  private readonly parentAxes: Quaternion[] = [];

  constructor(private readonly skeleton: Skeleton) {
    const { rest, parents, humanoid } = skeleton;
    const { twins, limbs } = pairBones(skeleton);
    this.twins = twins;
    const sided =
      humanoid.leftUpperLeg ?? twins.findIndex((twin, bone) => twin > bone && this.across(bone).length() > 0);
    if (sided < 0) return;
    // A reflection through the body's own plane is one through x = 0, and then this turn.
    const normal = nearestAxis(this.across(sided));
    const turn = new Quaternion(0, -normal.z, normal.y, normal.x).normalize();
    const axesBetween = (from: number, to: number): Quaternion =>
      reflect(rest.rotationOf(from).clone()).premultiply(turn).invert().multiply(rest.rotationOf(to));
    for (const [bone, twin] of twins.entries()) {
      if (twin < 0) continue;
      this.axes[bone] = axesBetween(bone, twin);
      const [from, to] = [parents[bone], parents[twin]];
      if (bone > 0) this.parentAxes[bone] = twins[from] === to ? this.axes[from] : axesBetween(from, to);
    }
    // That took the rest pose to be symmetric. Where it is not, the limbs themselves say how the axes must lie.
    const aimed = new Map<number, Vector3 | undefined>();
    for (const bone of limbs) {
      const parent = parents[bone];
      if (parent < (humanoid.hips ?? 0) || parents[twins[bone]] !== twins[parent]) continue;
      const wanted = this.offsetOf(bone)
        .multiply(new Vector3(-1, 1, 1))
        .normalize();
      const found = this.offsetOf(twins[bone]).applyQuaternion(this.axes[parent]).normalize();
      const kept = aimed.get(parent);
      if (kept) for (const each of [wanted, found]) each.projectOnPlane(kept);
      if (Math.min(wanted.length(), found.length()) < 0.3 || (aimed.has(parent) && !kept)) continue;
      this.axes[parent].premultiply(new Quaternion().setFromUnitVectors(found.normalize(), wanted.normalize()));
      aimed.set(parent, kept ? undefined : wanted);
    }
    this.key = JSON.stringify([skeleton.names, [...twins], [...rest.local]]);
  }

  /** A copy of a bone's `position`, `quaternion` or `scale` track, for its twin. `relative` ones hold changes. */
  flip(track: KeyframeTrack, bone: number, property: string, relative: boolean): KeyframeTrack {
    const copy = track.clone();
    const { values } = copy;
    const size = sampleSize(track);
    // A glTF cubic spline has a tangent on either side of each value.
    const parts = track.getValueSize() / size;
    const own = this.axes[bone];
    const parent = this.parentAxes[bone];
    const before = (relative && size === 4 ? own : parent).clone().invert();
    const { elements } = new Matrix4().makeRotationFromQuaternion(own);
    const [from, to] = [this.offsetOf(bone), this.offsetOf(this.twins[bone])];
    const [q, v] = [new Quaternion(), new Vector3()];
    for (let at = 0; at < values.length; at += size) {
      if (property === 'quaternion') {
        reflect(q.fromArray(values, at)).premultiply(before).multiply(own).toArray(values, at);
      } else if (property === 'position') {
        const whole = Number(!relative && (at / size) % parts === parts >> 1);
        v.fromArray(values, at).addScaledVector(from, -whole);
        v.setX(-v.x).applyQuaternion(before).addScaledVector(to, whole).toArray(values, at);
      } else {
        const { x, y, z } = v.fromArray(values, at);
        for (let i = 0; i < 3; i++)
          values[at + i] = elements[4 * i] ** 2 * x + elements[4 * i + 1] ** 2 * y + elements[4 * i + 2] ** 2 * z;
      }
    }
    return copy;
  }

  private offsetOf(bone: number): Vector3 {
    return new Vector3().fromArray(this.skeleton.rest.local, bone * STRIDE);
  }

  private across(bone: number): Vector3 {
    const { rest } = this.skeleton;
    return rest.getWorldPosition(bone, new Vector3()).sub(rest.getWorldPosition(this.twins[bone], new Vector3()));
  }
}
