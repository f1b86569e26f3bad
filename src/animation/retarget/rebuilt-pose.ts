// A neutral pose for a figure that was never seen in one. Where a bone's children lie is the same in every frame, a
// knee or an elbow bends about one axis, and the body is symmetric. What those leave open is taken from the mean of the
// clips, or from the bones' own axes where the rig has lined them up with the body.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { columnOf, looseBones } from '../skeleton/loose-bones.js';
import { STRIDE } from '../skeleton/pose.js';
import type { ClipPoses } from './clip-poses.js';
import { type Figure, SIDES } from './figure.js';
import { frameOf, isMirrored, snap } from './orientation.js';
import { FINGERS, FLAT_FOOT, thumbWay } from './t-pose.js';

type Side = (typeof SIDES)[number][0];

const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const OWN = new Quaternion();
/** From the neck to the head of a person who stands straight. */
const NECK = new Vector3(0, 0.98, 0.2);
/** How far a shoulder joint lies behind the foot of the neck, in collarbones. */
const SHOULDER_DEPTH = 0.18;
/** How steeply a flat foot may fall from its ankle to its toes, in radians. One with no toes may be level. */
const [FLATTEST, STEEPEST] = [0.1, 0.95];
const USUAL_SLOPE = Math.asin(-FLAT_FOOT.y);
/** The middle of the range through which toes bend, which is mostly upward, in radians. */
const TOES_BEND = 0.35;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
/** A value near the least, which a stray frame does not decide. */
const low = (values: number[]): number => values.sort((a, b) => a - b)[Math.floor(values.length / 5)];

class Rebuilder {
  /** Whether the bones' axes run along and across the body, as they do in nearly every rig. */
  private readonly hasAxes: boolean;
  private readonly leaders: Map<number, number>;

  constructor(
    private readonly figure: Figure,
    private readonly poses: ClipPoses,
    private readonly up: Vector3,
  ) {
    const { bones, skeleton } = figure;
    const { hips, leftUpperArm, leftLowerArm, leftHand, leftUpperLeg, leftLowerLeg, leftFoot } = bones;
    const ways = [
      [hips, bones.rightUpperLeg, leftUpperLeg],
      [leftUpperArm, leftUpperArm, leftLowerArm],
      [leftLowerArm, leftLowerArm, leftHand],
      [leftUpperLeg, leftUpperLeg, leftLowerLeg],
      [leftLowerLeg, leftLowerLeg, leftFoot],
    ].map(([bone, from, to]) => this.way(bone, from, to));
    this.hasAxes = ways.filter((way) => snap(way, OWN).angleTo(way) < 0.15).length >= 3;
    this.leaders = looseBones(skeleton, bones);
  }

  back(): void {
    const { figure, poses } = this;
    const { bones, skeleton } = figure;
    const { back, neck } = columnOf(skeleton, bones);
    const column = [bones.hips, ...back, ...neck, bones.head];
    const hipLine = (): Vector3 => figure.way(bones.rightUpperLeg, bones.leftUpperLeg).normalize();
    const collars = SIDES.map(([side]) => bones[`${side}Shoulder`]);
    const isApart = collars[0] && collars[1] && figure.way(collars[1], collars[0]).length() > 0.01 * figure.legLength();
    const [left, right] = isApart ? (collars as number[]) : [bones.leftUpperArm, bones.rightUpperArm];
    const shoulderLine = (): Vector3 => figure.way(right, left).normalize();
    for (const [index, bone] of column.slice(0, -1).entries()) {
      this.follow(bone);
      const share = Math.min(index / back.length, 1);
      const across = this.squared(poses.meanIn(bone, () => hipLine().lerp(shoulderLine(), share)));
      const next = column.slice(index + 1).find((each) => figure.way(bone, each).length() > 0.01 * figure.legLength());
      const along = this.way(bone, bone, next ?? bones.head).normalize();
      // Some rigs start the spine below the bone that carries the body.
      const toHead = this.way(bone, bone, bones.head);
      if (along.angleTo(toHead) > Math.PI / 2) along.copy(this.squared(toHead)).normalize();
      // A pelvis is tilted by as much as the rigger liked, but the spine stands nearly over the hip joints.
      const overLegs = !index && next && poses.meanIn(bone, () => figure.at(next).sub(figure.middle('UpperLeg')));
      if (overLegs && overLegs.angleTo(along) < 0.55) along.add(overLegs.normalize());
      this.place(bone, across, X, along, index > back.length ? NECK : Y);
    }

    // Nothing hangs from a head to show how it is turned. Its axes are most often those of the bone below it.
    const below = column[column.length - 2];
    this.follow(bones.head);
    if (!this.hasAxes) return;
    const top = this.axisLike(bones.head, below, Y);
    this.place(bones.head, top, Y, this.axisLike(bones.head, below, X, top), X);
  }

  collars(): void {
    const { figure } = this;
    const { bones } = figure;
    const [left, right] = SIDES.map(([side]) => bones[`${side}Shoulder`]);
    if (!left || !right) return;
    for (const collar of [left, right]) this.follow(collar);
    const mirrored = figure.way(right, bones.rightUpperArm);
    const usual = figure.way(left, bones.leftUpperArm).lerp(mirrored.setX(-mirrored.x), 0.5);
    // Clips shrug and hunch, so their mean is met halfway by a level collarbone that ends beside the neck.
    const length = figure.way(left, bones.leftUpperArm).length();
    const depth = figure.way(left, bones.neck ?? bones.head).z - SHOULDER_DEPTH * length;
    const sweep = MathUtils.clamp(depth / length || 0, -0.7, 0.3);
    const goal = usual.normalize().add(new Vector3(Math.sqrt(1 - sweep ** 2), 0, sweep));
    for (const [side, sign] of SIDES) {
      const collar = sign > 0 ? left : right;
      const along = this.way(collar, collar, bones[`${side}UpperArm`]);
      const top = this.squared(this.inBone(collar, Y).projectOnPlane(along));
      this.place(collar, along, goal.clone().setX(sign * goal.x), top, Y);
    }
  }

  /** Puts a pair of joints opposite each other, since some rigs let clips slide them. */
  pair(part: 'UpperArm' | 'UpperLeg'): void {
    const { figure } = this;
    const { hips, [`left${part}` as const]: left, [`right${part}` as const]: right } = figure.bones;
    for (const bone of [left, right]) this.follow(bone);
    const twin = figure.way(hips, right);
    const way = figure.way(hips, left).lerp(twin.setX(-twin.x), 0.5);
    if (part === 'UpperLeg') {
      // Hip joints are slid forward to sit, so the least of their offsets is the likeliest to be their own.
      const offsets = this.poses.each(() => this.inBone(hips, figure.middle(part).sub(figure.at(hips))));
      const depths = offsets.map((offset) => offset.applyQuaternion(figure.pose.rotationOf(hips)).z);
      const depth = best(depths, (each) => -Math.abs(each)) as number;
      way.z = Math.abs(depth) < 0.08 * figure.legLength() ? depth : 0;
    }
    figure.pose.setWorldPosition(left, figure.at(hips).add(way));
    figure.pose.setWorldPosition(right, figure.at(hips).add(way.setX(-way.x)));
  }

  /** Lays a limb along `goal`, such that it bends about `hinge`. */
  limb([upper, lower, end]: number[], goal: Vector3, hinge: Vector3): void {
    const { figure, poses } = this;
    const bend = (): Vector3 => figure.way(upper, lower).normalize().cross(figure.way(lower, end).normalize());
    const bones = [
      [upper, lower],
      [lower, end],
    ].flatMap(([from, to]) =>
      [from, ...figure.skeleton.between(from, to)].map((bone) => ({
        bone,
        along: this.way(bone, from, to),
        bendsAbout: poses.meanIn(bone, bend),
      })),
    );
    for (const { bone, along, bendsAbout } of bones) {
      if (bone !== upper) this.follow(bone);
      this.aim(bone, along, goal);
      // Animators bend joints a little sideways, and twist bones. But most limbs' bones share their axes.
      const axis = bendsAbout.clone();
      for (const other of this.hasAxes ? bones : [])
        if (other.along.angleTo(along) < 0.3 && other.bendsAbout.angleTo(bendsAbout) < 1.3) axis.add(other.bendsAbout);
      // A joint that hardly bends shows no axis, and keeps the roll that it has in the clips.
      axis.addScaledVector(this.inBone(bone, hinge), this.hasAxes ? 0.5 : 0.05).projectOnPlane(along);
      this.place(bone, along, goal, this.squared(axis), hinge);
    }
    this.follow(end);
  }

  /** `findTPose` straightens whatever has a bone beyond it. This does the rest. */
  hand(side: Side, sign: number): void {
    const { figure } = this;
    const { bones } = figure;
    if (!this.hasAxes) return;
    const hand = bones[`${side}Hand`];
    const [forearm, outward] = [bones[`${side}LowerArm`], new Vector3(sign, 0, 0)];
    const fingers = FINGERS.map((joints) => joints.flatMap((joint) => bones[`${side}${joint}`] ?? []));
    // The rigs that roll a hand's axes away from the forearm's all have fingers.
    if (!fingers.flat().length) figure.pose.setWorldQuaternion(hand, figure.pose.rotationOf(forearm).clone());
    else {
      const out = this.axisLike(hand, forearm, outward);
      this.place(hand, out, outward, this.axisLike(hand, forearm, Y, out), Y);
    }
    // With no row of knuckles, the palm's roll would be read from a thumb that the clips may have closed.
    const thumb = fingers.slice(1).filter((finger) => finger.length).length < 2 ? fingers[0] : [];
    for (const [index, next] of thumb.slice(1).entries())
      this.aim(thumb[index], this.way(thumb[index], thumb[index], next), thumbWay(sign));
    for (const finger of fingers) {
      const [before, last] = finger.slice(-2);
      if (last) this.aim(last, this.way(before, before, last), figure.way(before, last));
    }
  }

  /** Stands both feet flat. */
  feet(): void {
    const { figure } = this;
    const { bones, skeleton } = figure;
    const feet = SIDES.flatMap(([side]) => {
      const [foot, toes] = [bones[`${side}Foot`], bones[`${side}Toes`]];
      const tip = toes ?? skeleton.below(foot).find((bone) => figure.way(foot, bone).lengthSq());
      if (!tip) return [];
      const along = this.way(foot, foot, tip);
      const across = this.hasAxes ? this.axisLike(foot, bones[`${side}LowerLeg`], X, along) : this.inBone(foot, X);
      return [{ foot, toes, tip, along, across }];
    });
    // A raised heel or bent toes may mislead either measure, so the likelier is taken.
    const seen = [
      low(feet.flatMap(({ foot, tip }) => this.slopesOnFloor(foot, tip))),
      low(
        feet.flatMap(({ foot, toes, across }) => (toes && this.hasAxes ? this.slopesToToes(foot, toes, across) : [])),
      ),
    ].filter((slope) => slope > (bones.leftToes ? FLATTEST : -FLATTEST) && slope < STEEPEST);
    const slope = best(seen, (each) => -Math.abs(each - USUAL_SLOPE)) ?? USUAL_SLOPE;
    const goal = new Vector3(0, -Math.sin(slope), Math.cos(slope));
    for (const { foot, toes, along, across } of feet) {
      this.place(foot, along, goal, across, X);
      if (!toes) continue;
      this.follow(toes);
      if (!this.hasAxes) continue;
      const sideways = snap(this.inBone(toes, X), OWN);
      this.place(
        toes,
        sideways,
        X,
        snap(this.inBone(toes, Z.clone().applyAxisAngle(X, -TOES_BEND)).projectOnPlane(sideways), OWN),
        Z,
      );
    }
  }

  /** How steep a foot is in the poses where its toes are on the floor. */
  private slopesOnFloor(foot: number, tip: number): number[] {
    const { figure, poses, up } = this;
    const leg = figure.legLength();
    const all = poses.each(() => ({
      height: figure.at(tip).dot(up) / leg,
      slope: figure.way(foot, tip).angleTo(up) - Math.PI / 2,
      isUnder: figure.way(foot, figure.bones.hips).angleTo(up) < 0.7,
    }));
    const floor = low(all.map(({ height }) => height));
    if (Math.abs(floor) > 0.08) return [];
    return all.filter(({ height, isUnder }) => isUnder && Math.abs(height - floor) < 0.005).map(({ slope }) => slope);
  }

  /** How steep a foot would be in each pose, if its toes were level. */
  private slopesToToes(foot: number, toes: number, across: Vector3): number[] {
    const { figure, poses } = this;
    const { pose } = figure;
    const sideways = (): Vector3 => across.clone().applyQuaternion(pose.rotationOf(foot));
    const ahead = snap(
      poses.meanIn(toes, () => figure.way(foot, toes).applyAxisAngle(sideways(), -USUAL_SLOPE - TOES_BEND)),
      OWN,
    );
    return poses.each(() => {
      const [level, along] = [ahead.clone().applyQuaternion(pose.rotationOf(toes)), figure.way(foot, toes)];
      return Math.atan2(level.clone().cross(along).dot(sideways()), level.dot(along));
    });
  }

  /**
   * The axis of `bone` that points along a direction in standard space, with a bias toward the one of `other` that
   * does.
   */
  private axisLike(bone: number, other: number, way: Vector3, squareTo?: Vector3): Vector3 {
    const axis = this.inBone(bone, way).addScaledVector(snap(this.inBone(other, way), OWN), 0.8);
    return snap(squareTo ? axis.projectOnPlane(squareTo) : axis, OWN);
  }

  /** The mean way between two bones, in the axes of a third. */
  private way(bone: number, from: number, to: number): Vector3 {
    return this.poses.meanIn(bone, () => this.figure.way(from, to));
  }

  private inBone(bone: number, way: Vector3): Vector3 {
    return way.clone().applyQuaternion(this.figure.pose.rotationOf(bone).clone().invert());
  }

  /** A way in a bone's axes, or the axis that it is meant to be. */
  private squared(way: Vector3): Vector3 {
    return this.hasAxes ? snap(way, OWN) : way;
  }

  /** Brings along a bone that the hierarchy does not, as it lies on the whole from the one that it belongs to. */
  private follow(bone: number): void {
    const leader = this.leaders.get(bone);
    if (!leader) return;
    const { figure, poses } = this;
    const { pose } = figure;
    const toStandardSpace = (way: Vector3): Vector3 => way.applyQuaternion(pose.rotationOf(leader));
    const [x, y] = [X, Y].map((axis) =>
      toStandardSpace(poses.meanIn(leader, () => axis.clone().applyQuaternion(pose.rotationOf(bone)))),
    );
    pose.setWorldPosition(bone, toStandardSpace(this.way(leader, leader, bone)).add(figure.at(leader)));
    pose.setWorldQuaternion(bone, frameOf(y, x));
  }

  /** Turns a bone by the least angle that takes a direction in its own axes to one in standard space. */
  private aim(bone: number, own: Vector3, goal: Vector3): void {
    const { pose } = this.figure;
    const now = own.clone().applyQuaternion(pose.rotationOf(bone)).normalize();
    pose.rotate(bone, new Quaternion().setFromUnitVectors(now, goal.clone().normalize()));
  }

  /** Turns a bone such that its own `first` is along `firstGoal`, and `second` as near to `secondGoal` as it can be. */
  private place(bone: number, first: Vector3, firstGoal: Vector3, second: Vector3, secondGoal: Vector3): void {
    if (!first.clone().cross(second).lengthSq()) return;
    this.figure.pose.setWorldQuaternion(bone, frameOf(firstGoal, secondGoal).multiply(frameOf(first, second).invert()));
  }
}

/** Poses a figure upright along +Y and facing +Z, with its limbs straight. `up` is the way up in its clips. */
export function rebuildPose(figure: Figure, poses: ClipPoses, up: Vector3): void {
  const { skeleton, bones } = figure;
  const pose = poses.meanPose();
  // What carries the body stays as the file has it.
  for (const bone of skeleton.between(0, bones.hips))
    pose.set(skeleton.rest.local.subarray(bone * STRIDE, (bone + 1) * STRIDE), bone * STRIDE);
  figure.setPose(pose);
  if (mean(poses.each(() => Number(isMirrored(figure)))) > 0.5) figure.swapSides();
  const rebuilder = new Rebuilder(figure, poses, up);
  rebuilder.back();
  rebuilder.collars();
  rebuilder.pair('UpperArm');
  rebuilder.pair('UpperLeg');
  for (const [side, sign] of SIDES) {
    const [arm, leg] = [
      [bones[`${side}UpperArm`], bones[`${side}LowerArm`], bones[`${side}Hand`]],
      [bones[`${side}UpperLeg`], bones[`${side}LowerLeg`], bones[`${side}Foot`]],
    ];
    rebuilder.limb(arm, new Vector3(sign, 0, 0), new Vector3(0, -sign, 0));
    rebuilder.limb(leg, new Vector3(0, -1, 0), X);
    rebuilder.hand(side, sign);
  }
  rebuilder.feet();
}
