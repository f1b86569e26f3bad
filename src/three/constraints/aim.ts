import { Matrix4, type Object3D, Vector3 } from 'three';
import { SIDES } from '../../animation/skeleton/skeleton.js';
import { transformDirection } from '../../animation/skeleton/unboxed.js';
import { Sight, turnOnto } from '../../animation/stages/aim.js';
import { type Chain, Gaze } from '../../animation/stages/gaze.js';
import { quote } from '../../runtime/errors.js';
import type { Pose } from '../pose.js';
import { checkOptions, checkTarget, refuse } from './arguments.js';
import {
  locate,
  type Solver,
  type Target,
  type Update,
  type Weight,
  WeightedConstraint,
  type WeightType,
} from './built-in.js';
import { chainOf, checkShares, type Shares } from './chain.js';

/** Options of `aim`. */
export interface AimOptions {
  /** From 0 to 1, or the name of a float parameter. Default 1. */
  weight?: Weight;
  /** The way that the node points, in its own space. Default: +Z. */
  axis?: Vector3;
  /** The bones that turn, each with its share, as in `{ turret: 1 }`. Default: a humanoid's spine, and the arm that holds the node. */
  bones?: Shares;
}

const SPINE = { spine: 1, chest: 1, upperChest: 1 };
/** How far the chest turns from the way that the hips face, in radians. The arm does the rest. */
const SPINE_LIMITS = { maxYaw: Math.PI / 3, maxPitch: Math.PI / 6 };

const sight = new Sight();
const matrix = new Matrix4();

class AimSolver implements Solver {
  private readonly chain: Chain;
  /** Unless the user has named the bones. */
  private readonly spine: Gaze | undefined;
  private readonly arms: readonly number[];

  constructor(
    pose: Pose,
    private readonly aim: Aim<Weight>,
    bones: Shares | undefined,
  ) {
    this.chain = chainOf(pose, 'aim', bones, SPINE);
    this.spine = bones ? undefined : new Gaze(pose.skeleton, this.chain);
    this.arms = bones ? [] : [...SIDES.map((side) => pose.bone(`${side}UpperArm`)), pose.bone('head')];
  }

  solve(pose: Pose, update: Update): void {
    const { bones, shares } = this.chain;
    const holder = pose.boneOf(this.aim.node);
    let limb = -1;
    for (let i = 0; i < this.arms.length; i++) if (pose.skeleton.hangsFrom(holder, this.arms[i])) limb = this.arms[i];
    locate(pose, this.aim.target, sight.target);
    sight.weight = update.weight;
    if (limb >= 0) {
      this.spine?.solve(pose, sight.target, SPINE_LIMITS, update);
      this.turn(pose, limb);
      return;
    }
    let left = 1;
    for (let i = 0; i < bones.length && pose.skeleton.hangsFrom(holder, bones[i]); i++) {
      const isLast = i + 1 === bones.length || !pose.skeleton.hangsFrom(holder, bones[i + 1]);
      // Its share of the part of the whole turn that the weight asks for, as a share of all that is left.
      const part = (left - (1 - update.weight)) * (isLast ? 1 : shares[i]);
      sight.weight = left > 0 ? part / left : 0;
      left -= part;
      this.turn(pose, bones[i]);
    }
  }

  private turn(pose: Pose, bone: number): void {
    pose.locate(this.aim.node, matrix);
    sight.origin.setFromMatrixPosition(matrix);
    transformDirection(sight.direction.copy(this.aim.axis), matrix);
    turnOnto(pose, bone, sight);
  }
}

/** A constraint made by `aim`. Its fields may be changed at any time. */
export class Aim<W extends Weight = number> extends WeightedConstraint<W> {
  axis: Vector3;
  private readonly bones: Shares | undefined;
  /** A node that has been put down since is no mistake, and must not stop a `replace`. */
  private wasHeld = false;

  /** @internal */
  constructor(
    public node: Object3D,
    public target: Target,
    { weight = 1, axis = new Vector3(0, 0, 1), bones }: AimOptions,
  ) {
    super(weight as W);
    this.axis = axis;
    this.bones = bones;
  }

  override fit(pose: Pose): void {
    super.fit(pose);
    this.wasHeld ||= pose.boneOf(this.node) > 0;
    if (this.wasHeld) return;
    throw pose.fault(
      `aim's node ${quote(this.node.name)} hangs from no bone of the model. Give it to animator.attach() first.`,
    );
  }

  /** @internal */
  protected makeSolver(pose: Pose): Solver {
    return new AimSolver(pose, this, this.bones);
  }
}

/**
 * Turns a character's spine and arm until a node that it holds, such as a gun, points at a point or an object. Give it
 * to `animator.addConstraint`. While the node is put down, it does nothing.
 */
export function aim<W extends Weight = number>(
  node: Object3D,
  target: Target,
  options: AimOptions & { weight?: W } = {},
): Aim<WeightType<W>> {
  if (!node?.isObject3D) refuse('aim', 'the node', node, 'the Object3D that is to point, such as a gun');
  checkTarget('aim', 'the target', target);
  checkOptions('aim', options, [], ['axis', 'bones']);
  const { axis } = options;
  if (axis !== undefined && !(axis?.isVector3 && axis.length() > 0))
    refuse('aim', 'axis', axis, 'a Vector3 with a length');
  checkShares('aim', options.bones);
  return new Aim(node, target, options);
}
