import { Matrix4, type Object3D, Vector3 } from 'three';
import { SIDES } from '../../animation/skeleton/skeleton.js';
import { transformDirection } from '../../animation/skeleton/unboxed.js';
import { AimLine, turnOnto } from '../../animation/stages/aim.js';
import { type Chain, Gaze } from '../../animation/stages/gaze.js';
import { TwoHandedGrip } from '../../animation/stages/two-handed-grip.js';
import { quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { Pose } from '../pose.js';
import { checkTarget, refuse, WEIGHT } from './arguments.js';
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
  /**
   * The bones that turn, each with its share, as in `{ turret: 1 }`. Default: a humanoid's spine, and the arm that
   * holds the node. They must have been in the model when the Animator was made.
   */
  bones?: Shares;
}

const SPINE = { spine: 1, chest: 1, upperChest: 1 };
/** How far the chest turns from the way that the hips face, in radians. The arm does the rest. */
const SPINE_LIMITS = { maxYaw: Math.PI / 3, maxPitch: Math.PI / 6 };
/** Seconds to go from aiming with one hand to aiming with two, or back. */
const REGRIP = 0.3;

const line = new AimLine();
const matrix = new Matrix4();

/** An arm or the head, which makes the part of a turn that the spine leaves. */
interface AimingLimb {
  readonly top: number;
  readonly grip: TwoHandedGrip | undefined;
}

/** Not a literal, which would allocate once a game has passed `{ weight: 'aiming' }`: see unboxed.ts. */
class UnboxedWeight {
  weight = 0;
}

class AimSolver implements Solver {
  /** How far it has gone over to aiming with both hands, from 0 to 1. It is -1 while it has no past. */
  firmness = -1;
  private readonly chain: Chain;
  /** Unless the user has named the bones. */
  private readonly spine: Gaze | undefined;
  private readonly limbs: readonly AimingLimb[];
  /** The parts of the whole turn that the chain is to make, and that the chest is to make toward the target. */
  private readonly ofChain = new UnboxedWeight();
  private readonly ofChest = new UnboxedWeight();

  constructor(
    pose: Pose,
    private readonly aim: Aim<Weight>,
    bones: Shares | undefined,
  ) {
    this.chain = chainOf(pose, 'aim', bones, SPINE);
    this.spine = bones ? undefined : new Gaze(pose.skeleton, this.chain);
    const armOf = (side: 'left' | 'right'): AimingLimb => ({
      top: pose.bone(`${side}UpperArm`),
      grip: new TwoHandedGrip(pose.skeleton, side),
    });
    this.limbs = bones ? [] : [...SIDES.map(armOf), { top: pose.bone('head'), grip: undefined }];
  }

  solve(pose: Pose, update: Update): void {
    const { limbs, ofChain, ofChest } = this;
    const holder = pose.boneOf(this.aim.node);
    let limb: AimingLimb | undefined;
    for (let i = 0; i < limbs.length; i++) if (pose.skeleton.hangsFrom(holder, limbs[i].top)) limb = limbs[i];
    locate(pose, this.aim.target, line.target);
    if (!limb) {
      this.reset();
      ofChain.weight = update.weight;
      this.turnChain(pose, holder);
      return;
    }
    // In both hands, a weapon is aimed from the spine, which carries both arms. One arm alone may swing, as in a jog,
    // and the spine must not follow that, so then the chest only faces the target.
    const { top, grip } = limb;
    this.measureAimLine(pose);
    grip?.measure(pose, line);
    const held = grip ? grip.firmness : 0;
    const step = update.deltaTime / REGRIP;
    if (this.firmness < 0) this.firmness = held;
    this.firmness = Math.max(this.firmness - step, Math.min(this.firmness + step, held));
    ofChain.weight = grip ? update.weight * this.firmness * grip.spineShare : 0;
    ofChest.weight = update.weight * (1 - this.firmness);
    if (ofChest.weight > 0) this.spine?.solve(pose, line.target, SPINE_LIMITS, ofChest);
    if (ofChain.weight > 0) this.turnChain(pose, holder);
    if (ofChain.weight === 1) return;
    this.measureAimLine(pose);
    line.weight = (update.weight - ofChain.weight) / (1 - ofChain.weight);
    turnOnto(pose, top, line);
  }

  reset(): void {
    this.firmness = -1;
  }

  /** Turns those of the chain's bones that carry the node. */
  private turnChain(pose: Pose, holder: number): void {
    const { bones, shares } = this.chain;
    let left = 1;
    for (let i = 0; i < bones.length && pose.skeleton.hangsFrom(holder, bones[i]); i++) {
      const isLast = i + 1 === bones.length || !pose.skeleton.hangsFrom(holder, bones[i + 1]);
      // Its share of the part of the whole turn that is asked for, as a share of all that is left.
      const part = (left - (1 - this.ofChain.weight)) * (isLast ? 1 : shares[i]);
      line.weight = left > 0 ? part / left : 0;
      left -= part;
      this.measureAimLine(pose);
      turnOnto(pose, bones[i], line);
    }
  }

  private measureAimLine(pose: Pose): void {
    pose.locate(this.aim.node, matrix);
    line.origin.setFromMatrixPosition(matrix);
    transformDirection(line.direction.copy(this.aim.axis), matrix);
  }
}

/** A constraint made by `aim`. Its fields may be changed at any time. */
export class Aim<W extends Weight = number> extends WeightedConstraint<W, AimSolver> {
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

  /** How far it has gone over to aiming with both hands, for the animator's save. */
  save(pose: Pose): number {
    return this.solverOf(pose).firmness;
  }

  /** Returns to what `save` gave. Anything else is taken as a `reset`. */
  restore(saved: unknown, pose: Pose): void {
    this.solverOf(pose).firmness = typeof saved === 'number' && saved >= 0 && saved <= 1 ? saved : -1;
  }

  /** @internal */
  protected makeSolver(pose: Pose): AimSolver {
    return new AimSolver(pose, this, this.bones);
  }
}

/**
 * Turns a character's spine and arm until a node that it holds, such as a gun, points at a point or an object. Give it
 * to `animator.addConstraint`. While the node is put down, it does nothing. The elbow and the wrist stay as the clips
 * have them. As the clips' other hand comes to the weapon or leaves it, the spine takes over the turn or gives it back
 * in 0.3 seconds, with the node on target throughout.
 */
export function aim<W extends Weight = number>(
  node: Object3D,
  target: Target,
  options: AimOptions & { weight?: W } = {},
): Aim<WeightType<W>> {
  if (!node?.isObject3D) refuse('aim', 'the node', node, 'the Object3D that is to point, such as a gun');
  checkTarget('aim', 'the target', target);
  checkOptions('aim', options, { weight: WEIGHT, axis: ANY, bones: ANY });
  const { axis } = options;
  if (axis !== undefined && !(axis?.isVector3 && axis.length() > 0))
    refuse('aim', 'axis', axis, 'a Vector3 with a length');
  checkShares('aim', options.bones);
  return new Aim(node, target, options);
}
