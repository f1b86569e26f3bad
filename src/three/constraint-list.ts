import type { Span } from '../animation/playback/parameters.js';
import { copyJson, type Json } from '../runtime/saves/plain-json.js';
import type { Constraint } from './constraint.js';
import type { Pose } from './pose.js';

/** Runs an animator's constraints in turn on its pose, and keeps their part of its save. */
export class ConstraintList {
  /** A change makes a new array, so that constraints may come and go while they run. */
  private all: readonly Constraint[] = [];
  private pose = undefined as unknown as Pose;
  /**
   * As it starts undefined, it keeps its number boxed, and passing that to a constraint allocates nothing: see
   * unboxed.ts.
   */
  private deltaTime: number | undefined = undefined;
  private before = new Float64Array(0);

  constructor(
    pose: Pose,
    /** Takes what goes wrong in an update, to be thrown when that is over. */
    private readonly errors: unknown[],
  ) {
    this.adopt(pose);
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  /** Moves to another pose. If a constraint does not fit that, it throws, and nothing has changed. */
  adopt(pose: Pose): void {
    for (const constraint of this.all) constraint.fit?.(pose);
    this.pose = pose;
    this.before = new Float64Array(pose.local.length);
  }

  add(constraint: Constraint): void {
    if (this.all.includes(constraint)) return;
    constraint.fit?.(this.pose);
    constraint.reset?.(this.pose);
    this.all = [...this.all, constraint];
  }

  remove(constraint: Constraint): void {
    this.all = this.all.filter((each) => each !== constraint);
  }

  apply(span: Span): void {
    const { all, pose, before } = this;
    if (this.deltaTime !== span.deltaTime) this.deltaTime = span.deltaTime;
    for (let i = 0; i < all.length; i++) {
      before.set(pose.local);
      try {
        all[i].apply(pose, this.deltaTime as number);
      } catch (error) {
        this.errors.push(error);
        pose.local.set(before);
        pose.changed(0);
      }
    }
  }

  /** Undefined if none of them has anything to save. */
  save(): Json[] | undefined {
    const states = this.all.filter((each) => each.save).map((each) => each.save?.(this.pose) ?? null);
    if (states.length === 0) return undefined;
    return copyJson(states, (problem) => {
      throw this.pose.fault(`it cannot be saved, since among its constraints' states, ${problem}.`, 'UNSAVABLE');
    }) as Json[];
  }

  /** States go by order. If their number is another, there is no telling whose each is, and all start afresh. */
  restore(states: readonly Json[] = []): void {
    const savers = this.all.filter((each) => each.save);
    for (const constraint of this.all) {
      const index = states.length === savers.length ? savers.indexOf(constraint) : -1;
      try {
        if (index >= 0 && constraint.restore) constraint.restore(structuredClone(states[index]), this.pose);
        else constraint.reset?.(this.pose);
      } catch (error) {
        this.errors.push(error);
      }
    }
  }
}
