import { MathUtils, Matrix4, Vector3 } from 'three';
import type { Constraint } from '../../three/constraint.js';
import { type PlantFeet, plantFeet } from '../../three/constraints/plant-feet.js';
import type { Pose } from '../../three/pose.js';
import type { Body } from '../body/body.js';

/** Seconds in which the feet take hold of the ground, or let it go. */
const GRIP_TIME = 0.08;
const UP = new Vector3(0, 1, 0);

const point = new Vector3();
const [root, inFloor] = [new Matrix4(), new Matrix4()];

/** `plantFeet` on a body's real ground. It works in the floor's own space, so that a floor that moves takes the feet along. */
export class PlantedFeet implements Constraint {
  /** From 0 in the air to 1 on the ground. */
  grip = 1;
  /** How far floors have carried and turned the character since it was last in the air. */
  readonly shift = new Vector3();
  turn = 0;
  private readonly feet: PlantFeet = plantFeet((x, z) => this.heightAt(x, z));

  constructor(private readonly body: Body) {}

  /** Takes note of one step of the body. */
  follow(deltaTime: number): void {
    const { mover, platform, carried, capsule } = this.body;
    this.grip = MathUtils.clamp(this.grip + (mover.grounded ? deltaTime : -deltaTime) / GRIP_TIME, 0, 1);
    this.shift.add(carried);
    if (platform.turn !== 0) this.shift.sub(capsule.position).applyAxisAngle(UP, platform.turn).add(capsule.position);
    this.turn += platform.turn;
    if (this.grip > 0) return;
    this.shift.set(0, 0, 0);
    this.turn = 0;
  }

  fit(pose: Pose): void {
    pose.getFloat('plantFeet');
    this.feet.fit(pose);
  }

  apply(pose: Pose, deltaTime: number): void {
    const { shift, turn, feet } = this;
    const isCarried = turn !== 0 || shift.lengthSq() > 0;
    feet.weight = this.grip * pose.getFloat('plantFeet');
    if (isCarried) {
      root.copy(pose.matrixOf(0));
      pose.setRoot(inFloor.makeRotationY(turn).setPosition(shift).invert().multiply(root));
    }
    try {
      feet.apply(pose, deltaTime);
    } finally {
      if (isCarried) pose.setRoot(root);
    }
  }

  save(pose: Pose): unknown {
    return this.feet.save(pose);
  }

  restore(saved: unknown, pose: Pose): void {
    this.feet.restore(saved, pose);
  }

  reset(pose?: Pose): void {
    this.feet.reset(pose);
  }

  /** A foot stands on what is within a step or so of the body. Over a drop or a steep slope, it keeps to the model's floor. */
  private heightAt(x: number, z: number): number | undefined {
    const { mover, surroundings, limits, capsule, platform } = this.body;
    if (!mover.grounded) return undefined;
    const reach = limits.stepHeight + capsule.radius / 2;
    point.set(x, 0, z);
    if (this.turn !== 0) point.applyAxisAngle(UP, this.turn);
    point.add(this.shift).y = mover.footing + reach;
    const { hit } = surroundings;
    if (!surroundings.castDown(point, 2 * reach, platform.handle) || hit.normal.y < limits.floorNormal)
      return undefined;
    return hit.point.y - this.shift.y;
  }
}
