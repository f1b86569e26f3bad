import { type Legs, legsOf } from '../../animation/skeleton/legs.js';
import { Feet } from '../../animation/stages/feet.js';
import type { GroundHeight } from '../../animation/stages/ground.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { Pose } from '../pose.js';
import { AMOUNT, refuse, WEIGHT } from './arguments.js';
import { badLimit, type Solver, type Update, type Weight, WeightedConstraint, type WeightType } from './built-in.js';

/** Options of `plantFeet`. */
export interface PlantFeetOptions {
  /** From 0 to 1, or the name of a float parameter. Default 1. Lower it while the character is in the air. */
  weight?: Weight;
  /** How far a foot may be raised or lowered, in world units. Default: half a leg's length. */
  maxStep?: number;
  /** How far a foot may be tilted to lie on a slope, in radians. Default 45°. */
  maxSlope?: number;
  /** Whether a foot is held in place while it is down. Default true. Turn it off on a floor that turns or creeps along. */
  pin?: boolean;
}

class FeetSolver implements Solver {
  readonly feet: Feet;
  /** The user's function, as of the last update. */
  private height: GroundHeight | undefined;

  constructor(
    pose: Pose,
    private readonly settings: PlantFeet<Weight>,
  ) {
    pose.needHumanoid('plantFeet', 'Use a reach for each foot.');
    this.feet = new Feet(pose.skeleton, legsOf(pose.skeleton) as Legs);
    this.height = settings.height;
  }

  solve(pose: Pose, update: Update): void {
    const { feet, settings } = this;
    const { input } = feet;
    if (!(settings.maxSlope >= 0)) throw badLimit(pose, 'maxSlope', settings.maxSlope);
    if (!((settings.maxStep ?? 0) >= 0)) throw badLimit(pose, 'maxStep', settings.maxStep);
    input.deltaTime = update.deltaTime;
    input.weight = update.weight;
    input.maxSlope = settings.maxSlope;
    input.height = settings.height;
    input.pin = settings.pin;
    // Another ground, with no time in which to have walked onto it.
    input.snapGround = settings.height !== this.height && update.deltaTime === 0;
    this.height = settings.height;
    feet.follow(pose);
    input.maxStep = input.legLength / 2;
    if (settings.maxStep !== undefined) input.maxStep = settings.maxStep;
    if (input.legLength > 0) feet.solve(pose, pose.footContacts());
  }

  reset(): void {
    this.feet.reset();
  }
}

/** A constraint made by `plantFeet`. Its fields may be changed at any time. */
export class PlantFeet<W extends Weight = number> extends WeightedConstraint<W, FeetSolver> {
  maxStep: number | undefined;
  maxSlope: number;
  pin: boolean;

  /** @internal */
  constructor(
    /** The ground's Y at a point of the world, or undefined or null where there is none. Without it, the model's own floor. */
    public height: GroundHeight | undefined,
    { weight = 1, maxStep, maxSlope = Math.PI / 4, pin = true }: PlantFeetOptions,
  ) {
    super(weight as W);
    this.maxStep = maxStep;
    this.maxSlope = maxSlope;
    this.pin = pin;
  }

  /** Where the feet are pinned, for the animator's save. */
  save(pose: Pose): number[] {
    return this.solverOf(pose).feet.save();
  }

  /** Returns to what `save` gave. */
  restore(saved: unknown, pose: Pose): void {
    this.solverOf(pose).feet.restore(saved);
  }

  /** @internal */
  protected makeSolver(pose: Pose): FeetSolver {
    return new FeetSolver(pose, this);
  }
}

/**
 * Keeps a humanoid's feet on the ground: each is pinned while the clips have it down, steps when it is left too far
 * off, and meets the ground below it. The game still places the model itself. Give it to `animator.addConstraint`. A
 * foot that the clip lifts stays lifted.
 */
export function plantFeet<W extends Weight = number>(
  height?: GroundHeight,
  options: PlantFeetOptions & { weight?: W } = {},
): PlantFeet<WeightType<W>> {
  if (height !== undefined && typeof height !== 'function')
    refuse(
      'plantFeet',
      'the height',
      height,
      "a function from x and z to the ground's y, or undefined for a flat floor",
    );
  checkOptions('plantFeet', options, { weight: WEIGHT, maxStep: AMOUNT, maxSlope: AMOUNT, pin: ANY });
  return new PlantFeet(height, options);
}
