import { Footing, type Ground } from '../../animation/stages/feet.js';
import { quote } from '../../runtime/errors.js';
import type { Constraint } from '../constraint.js';
import { checkOptions, refuse } from './arguments.js';
import { limbEndingIn } from './limbs.js';
import { constraint } from './stage.js';

/** Options of `plantFeet`. */
export interface PlantFeetOptions {
  /** From 0 to 1. Default 1. Lower it while the character is in the air. */
  weight?: number;
  /** How far a foot may be raised or lowered, in world units. Default: half a leg's length. */
  maxStep?: number;
  /** How far a foot may be tilted to lie on a slope, in radians. Default 45°. */
  maxSlope?: number;
}

/** A constraint made by `plantFeet`. Its fields may be changed at any time. */
export interface PlantFeet extends Constraint {
  /** The ground's Y at a point of the world, or undefined or null where there is no ground. */
  height: (x: number, z: number) => number | null | undefined;
  maxStep: number | undefined;
  maxSlope: number;
}

/**
 * Stands a humanoid on uneven ground: each foot meets the ground below it and lies on its slope, and the hips go down
 * with the lower foot. The game still places the model itself. Give it to `animator.addConstraint`.
 */
export function plantFeet(height: PlantFeet['height'], options: PlantFeetOptions = {}): PlantFeet {
  if (typeof height !== 'function')
    refuse('plantFeet', 'the height', height, "a function from x and z to the ground's y");
  checkOptions('plantFeet', options, ['weight', 'maxStep', 'maxSlope'], []);
  const { weight = 1, maxStep, maxSlope = Math.PI / 4 } = options;
  return constraint({ height, weight, maxStep, maxSlope }, (stage, fields) => {
    stage.needHumanoid('plantFeet', 'Use a reach for each foot.');
    const { hips = 0, leftFoot = 0, rightFoot = 0 } = stage.humanoid;
    const legs = [leftFoot, rightFoot].map((foot) => limbEndingIn(stage, foot));
    const footing = new Footing(stage.skeleton, hips, legs, stage.axes.up);
    const checked: Ground = (x, z) => {
      const y = fields.height(x, z);
      if (y === undefined || y === null || Number.isFinite(y)) return y;
      throw stage.fault(
        `plantFeet's height is ${quote(y)} at (${x}, ${z}). Return a number, or undefined where there is no ground.`,
      );
    };
    return {
      bones: [hips, ...legs.flatMap(({ top, middle, end }) => [top, middle, end])],
      solve: (pose) => footing.solve(pose, stage, checked, fields),
    };
  });
}
