import { Goal } from '../../animation/stages/limb.js';
import type { HumanoidBone } from '../../controller/humanoid-bones.js';
import type { Constraint } from '../constraint.js';
import { checkOptions, checkTarget, refuse } from './arguments.js';
import { limbEndingIn } from './limbs.js';
import { constraint, type Target } from './stage.js';

/** Options of `reach`. */
export interface ReachOptions {
  /** From 0 to 1: how much of the way the hand goes from where the clips have it. Default 1. */
  weight?: number;
  /** What the elbow or knee points toward. Default: it keeps the lean that the clips give it. */
  pole?: Target;
}

/** A constraint made by `reach`. Its fields may be changed at any time. */
export interface Reach extends Constraint {
  target: Target;
  pole: Target | undefined;
}

/**
 * Bends the limb that ends in `bone` so that the bone is at a point or an object. If that is out of range, the limb
 * points straight at it. Give it to `animator.addConstraint`.
 */
export function reach(bone: HumanoidBone | (string & {}), target: Target, options: ReachOptions = {}): Reach {
  if (typeof bone !== 'string') refuse('reach', 'the bone', bone, 'its name, such as "leftHand"');
  checkTarget('reach', 'the target', target);
  checkOptions('reach', options, ['weight'], ['pole']);
  const { weight = 1, pole } = options;
  if (pole !== undefined) checkTarget('reach', 'the pole', pole);
  return constraint({ target, weight, pole }, (stage, fields) => {
    const limb = limbEndingIn(stage, stage.bone(bone));
    const goal = new Goal();
    return {
      bones: [limb.top, limb.middle, limb.end],
      solve(pose) {
        stage.locate(fields.target, goal.target);
        if (fields.pole) stage.locate(fields.pole, goal.pole);
        goal.hasPole = Boolean(fields.pole);
        goal.weight = Math.min(1, fields.weight);
        limb.solve(pose, goal);
      },
    };
  });
}
