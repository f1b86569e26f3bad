import { Matrix4, type Object3D, type Vector3 } from 'three';
import type { Blend } from '../../animation/clips/blend.js';
import { type BodyAxes, bodyAxes } from '../../animation/skeleton/body-axes.js';
import { EditedPose } from '../../animation/skeleton/pose.js';
import {
  type HumanoidIndexes,
  ROTATION,
  SCALE,
  type Skeleton,
  STRIDE,
  storeRotation,
  storeVector,
} from '../../animation/skeleton/skeleton.js';
import type { PoseOutput } from '../../animation/stages/layers.js';
import { FramechartError, type FramechartErrorCode, quote } from '../../runtime/errors.js';
import type { Constraint, ConstraintStage } from '../constraint.js';
import type { ModelNodes } from '../model-nodes.js';
import { holdRest, releaseRest } from '../rest-pose.js';
import { checkTarget } from './arguments.js';

/** A point in world space, or an object that stands at one. It is read on every update. */
export type Target = Vector3 | Object3D;

/** A constraint, fitted to one model. */
export interface Solver {
  /** The bones that it turns or moves. It may read those, and all that they hang from. */
  readonly bones: readonly number[];
  solve(pose: EditedPose): void;
}

/** A constraint, as its stage sees it. */
interface Fittable extends Constraint {
  fit(stage: Stage): Solver;
}

interface Fitted {
  readonly constraint: Constraint;
  readonly solver: Solver;
  readonly reads: readonly number[];
}

/** The numbers of a bone that constraints change: its position and its quaternion. */
const MOVED = SCALE;

/** Poses the model, and then runs the constraints on it in turn. Each sees the model as the last one left it. */
export class Stage implements ConstraintStage {
  readonly skeleton: Skeleton;
  readonly humanoid: HumanoidIndexes;
  readonly axes: BodyAxes;
  readonly toWorld = new Matrix4();
  readonly toModel = new Matrix4();
  private fitted: readonly Fitted[] = [];
  private readonly pose: EditedPose;
  /** For each bone that has been changed, what it held before and what it was given. */
  private readonly changed: Uint8Array;
  private readonly before: Float64Array;
  private readonly after: Float64Array;
  /** The bones that it has made note of the rest pose of. */
  private readonly held = new Set<Object3D>();

  constructor(
    private readonly nodes: ModelNodes,
    public next: PoseOutput,
    private readonly errors: unknown[],
    private readonly title: string,
  ) {
    this.skeleton = nodes.skeleton;
    this.humanoid = nodes.humanoidIndexes;
    this.axes = bodyAxes(this.skeleton, this.humanoid);
    const { parents, rest } = this.skeleton;
    this.pose = new EditedPose(parents, rest.local.slice());
    this.changed = new Uint8Array(parents.length);
    this.before = new Float64Array(rest.local.length);
    this.after = new Float64Array(rest.local.length);
  }

  get rest(): Float64Array {
    return this.next.rest;
  }

  add(constraint: Constraint): void {
    if (this.fitted.some((each) => each.constraint === constraint)) return;
    const solver = (constraint as Fittable).fit(this);
    const reads = new Set<number>();
    for (const bone of solver.bones) {
      for (let at = bone; at > 0; at = this.skeleton.parents[at]) reads.add(at);
      this.hold(this.nodes.all[bone]);
    }
    this.fitted = [...this.fitted, { constraint, solver, reads: [...reads] }];
  }

  remove(constraint: Constraint): void {
    this.fitted = this.fitted.filter((each) => each.constraint !== constraint);
  }

  write(pose: Blend): void {
    const { fitted } = this;
    this.undo();
    this.next.write(pose);
    let placed = false;
    for (let i = 0; i < fitted.length; i++) {
      const { weight } = fitted[i].constraint;
      if (weight <= 0) continue;
      try {
        if (!(weight > 0)) throw this.fault(`a constraint's weight is ${quote(weight)}. Set a number from 0 to 1.`);
        if (!placed) this.place();
        placed = true;
        this.run(fitted[i]);
      } catch (error) {
        this.errors.push(error);
      }
    }
  }

  undo(): void {
    const { changed, before, after } = this;
    for (let bone = 0; bone < changed.length; bone++) {
      if (changed[bone] === 0) continue;
      changed[bone] = 0;
      const { position: p, quaternion: q } = this.nodes.all[bone];
      const at = bone * STRIDE;
      // What the game has set since is the game's.
      if (p.x === after[at] && p.y === after[at + 1] && p.z === after[at + 2]) p.fromArray(before, at);
      if (q.x === after[at + 3] && q.y === after[at + 4] && q.z === after[at + 5]) q.fromArray(before, at + ROTATION);
    }
  }

  release(): void {
    this.undo();
    for (const node of this.held) for (let i = 0; i < 2; i++) releaseRest(node);
    this.held.clear();
  }

  /** The index of the bone with this name. */
  bone(name: string): number {
    const bone = this.nodes.all.indexOf(this.nodes.named(name)[0]);
    if (bone > 0 && bone < this.nodes.owned) return bone;
    throw this.fault(
      bone < 0 ? this.nodes.missing(name) : `${quote(name)} is not inside the model. Name one of its bones.`,
    );
  }

  /** Refuses a model that is no humanoid. */
  needHumanoid(maker: string, fix: string): void {
    const { humanoid } = this.nodes;
    if (typeof humanoid === 'string')
      throw this.fault(`${maker} needs a humanoid, and the model is none: ${humanoid}. ${fix}`, 'NOT_HUMANOID');
  }

  /** Writes where a target is now, in the model's space. */
  locate(target: Target, out: Vector3): Vector3 {
    checkTarget(this.title, "a constraint's target", target);
    if ('isObject3D' in target) target.getWorldPosition(out);
    else out.copy(target);
    if (!Number.isFinite(out.x + out.y + out.z))
      throw this.fault(`a constraint's target is at (${out.toArray()}). Give it a finite position.`);
    return out.applyMatrix4(this.toModel);
  }

  fault(problem: string, code: FramechartErrorCode = 'BAD_ARGUMENT'): FramechartError {
    return new FramechartError(code, `${this.title}: ${problem}`);
  }

  private notANumber(constraint: Constraint): FramechartError {
    const limits = Object.entries(constraint).filter(([name]) => name.startsWith('max'));
    // Some limits are undefined by default, so NaN is the likelier cause.
    const field = limits.find(([, value]) => Number.isNaN(value)) ?? limits.find(([, value]) => !(value >= 0));
    if (field) return this.fault(`a constraint's ${field[0]} is ${quote(field[1])}. Set a number, 0 or more.`);
    return this.fault('a constraint finds no pose, since one of its settings or bones is not a number. Check them.');
  }

  private hold(node: Object3D): void {
    if (this.held.has(node)) return;
    this.held.add(node);
    for (const property of ['position', 'quaternion'] as const) holdRest(node, property, node[property].toArray());
  }

  private place(): void {
    const { model } = this.nodes;
    model.updateWorldMatrix(true, false);
    this.toModel.copy(this.toWorld.copy(model.matrixWorld)).invert();
  }

  private run({ constraint, solver, reads }: Fitted): void {
    // A model that is scaled to nothing, as when it pops in, has no space to work in.
    if (this.toModel.elements[15] === 0) return;
    const { pose, changed, before, after } = this;
    const { local } = pose;
    const { all } = this.nodes;
    for (let i = 0; i < reads.length; i++) {
      const { position, quaternion, scale } = all[reads[i]];
      const at = reads[i] * STRIDE;
      storeVector(position, local, at);
      storeRotation(quaternion, local, at + ROTATION);
      storeVector(scale, local, at + SCALE);
      if (changed[reads[i]] === 0) for (let j = at; j < at + MOVED; j++) before[j] = local[j];
    }
    pose.changed(0);
    solver.solve(pose);
    let sum = 0;
    for (let i = 0; i < solver.bones.length; i++) {
      for (let j = 0; j < MOVED; j++) sum += local[solver.bones[i] * STRIDE + j];
    }
    if (Number.isNaN(sum)) throw this.notANumber(constraint);
    for (let i = 0; i < solver.bones.length; i++) {
      const bone = solver.bones[i];
      const at = bone * STRIDE;
      for (let j = at; j < at + MOVED; j++) after[j] = local[j];
      changed[bone] = 1;
      all[bone].position.fromArray(local, at);
      all[bone].quaternion.fromArray(local, at + ROTATION);
    }
  }
}

/** Makes a constraint from its public fields and the way to fit it to a model. */
export function constraint<Fields extends { weight: number }>(
  fields: Fields,
  solverFor: (stage: Stage, fields: Fields) => Solver,
): Fields & Constraint {
  const makeStage: Constraint['makeStage'] = (...parts) => new Stage(...parts);
  return Object.defineProperties(fields, {
    makeStage: { value: makeStage },
    fit: { value: (stage: Stage) => solverFor(stage, fields) },
  }) as Fields & Constraint;
}
