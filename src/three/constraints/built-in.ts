// What the constraints that come with framechart have in common.
import { Matrix4, type Object3D, type Vector3 } from 'three';
import { quote } from '../../runtime/errors.js';
import type { Constraint } from '../constraint.js';
import type { Pose } from '../pose.js';
import { checkTarget } from './arguments.js';

/** A point in world space, or an object that stands at one. It is read on every update. */
export type Target = Vector3 | Object3D;

/** From 0, where a constraint does nothing, to 1; or the name of a float parameter that holds that number. */
export type Weight = number | string;

/** The type of a constraint's `weight`: a number, unless it was made with a name. */
export type WeightType<Given extends Weight> = Given extends string ? Weight : number;

/** What a solver is told of one update. */
export class Update {
  weight = 0;
  deltaTime = 0;
}

/** A constraint, fitted to one model. */
export interface Solver {
  solve(pose: Pose, update: Update): void;
  /** Is called in its place while the constraint has no weight. */
  reset?(): void;
}

const matrix = new Matrix4();

/** Writes where a target is now. */
export function locate(pose: Pose, target: Target, out: Vector3): Vector3 {
  checkTarget('Animator', "a constraint's target", target);
  if ('isObject3D' in target) out.setFromMatrixPosition(pose.locate(target, matrix));
  else out.copy(target);
  if (Number.isFinite(out.x + out.y + out.z)) return out;
  throw pose.fault(`a constraint's target is at (${out.toArray()}). Give it a finite position.`);
}

/** The error for one of a constraint's limits that has stopped being a number. */
export function badLimit(pose: Pose, name: string, value: unknown): Error {
  return pose.fault(`a constraint's ${name} is ${quote(value)}. Set a number, 0 or more.`);
}

/** A constraint with a weight, which keeps a solver for each animator that it is given to. */
export abstract class WeightedConstraint<W extends Weight, Fitted extends Solver = Solver> implements Constraint {
  private solvers = new WeakMap<Pose, Fitted>();
  private readonly update = new Update();

  constructor(
    /** It may be changed at any time. */
    public weight: W,
  ) {}

  fit(pose: Pose): void {
    if (typeof this.weight === 'string') pose.getFloat(this.weight);
    this.solverOf(pose);
  }

  apply(pose: Pose, deltaTime: number): void {
    const update = this.update;
    const { weight } = this;
    update.deltaTime = deltaTime;
    if (typeof weight === 'string') update.weight = Math.min(1, pose.getFloat(weight));
    else if (typeof weight === 'number' && !Number.isNaN(weight)) update.weight = Math.min(1, weight);
    else throw pose.fault(`a constraint's weight is ${quote(weight)}. Set a number from 0 to 1, or a float's name.`);
    const solver = this.solverOf(pose);
    if (update.weight > 0) solver.solve(pose, update);
    else solver.reset?.();
  }

  /** Forgets the past, as after a teleport: that of one animator's pose, or of all that it has been given to. */
  reset(pose?: Pose): void {
    if (pose) this.solverOf(pose).reset?.();
    else this.solvers = new WeakMap();
  }

  /** @internal */
  protected solverOf(pose: Pose): Fitted {
    const known = this.solvers.get(pose);
    if (known) return known;
    const solver = this.makeSolver(pose);
    this.solvers.set(pose, solver);
    return solver;
  }

  /** @internal */
  protected abstract makeSolver(pose: Pose): Fitted;
}
