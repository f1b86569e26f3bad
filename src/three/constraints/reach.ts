import { bodyAxes } from '../../animation/skeleton/body-axes.js';
import { Goal, limbEndingIn } from '../../animation/stages/limb.js';
import type { HumanoidBone } from '../../controller/humanoid-bones.js';
import { quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { Pose } from '../pose.js';
import { checkTarget, refuse, WEIGHT } from './arguments.js';
import { locate, type Solver, type Target, type Weight, WeightedConstraint, type WeightType } from './built-in.js';

/** Options of `reach`. */
export interface ReachOptions {
  /** How much of the way the hand goes from where the clips have it: 0 to 1, or a float parameter's name. Default 1. */
  weight?: Weight;
  /** What the elbow or knee points toward. Default: it keeps the lean that the clips give it. */
  pole?: Target;
}

/** A constraint made by `reach`. Its fields may be changed at any time. */
export class Reach<W extends Weight = number> extends WeightedConstraint<W> {
  pole: Target | undefined;
  private readonly bone: string;

  /** @internal */
  constructor(
    bone: string,
    public target: Target,
    { weight = 1, pole }: ReachOptions,
  ) {
    super(weight as W);
    this.pole = pole;
    this.bone = bone;
  }

  /** @internal */
  protected makeSolver(pose: Pose): Solver {
    const limb = limbEndingIn(pose.skeleton, pose.bone(this.bone), bodyAxes(pose.skeleton));
    if (!limb) {
      throw pose.fault(
        `${quote(this.bone)} does not hang from two bones with a length. Name the end of a limb, such as "leftHand".`,
      );
    }
    const goal = new Goal();
    return {
      solve: (_, { weight }) => {
        locate(pose, this.target, goal.target);
        if (this.pole) locate(pose, this.pole, goal.pole);
        goal.hasPole = Boolean(this.pole);
        goal.weight = weight;
        limb.solve(pose, goal);
      },
    };
  }
}

/**
 * Bends the limb that ends in `bone` so that the bone is at a point or an object. If that is out of range, the limb
 * points straight at it. Give it to `animator.addConstraint`.
 */
export function reach<W extends Weight = number>(
  bone: HumanoidBone | (string & {}),
  target: Target,
  options: ReachOptions & { weight?: W } = {},
): Reach<WeightType<W>> {
  if (typeof bone !== 'string') refuse('reach', 'the bone', bone, 'its name, such as "leftHand"');
  checkTarget('reach', 'the target', target);
  checkOptions('reach', options, { weight: WEIGHT, pole: ANY });
  if (options.pole !== undefined) checkTarget('reach', 'the pole', options.pole);
  return new Reach(bone, target, options);
}
