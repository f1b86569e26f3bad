import type { AnimationClip, Object3D, Quaternion, Vector3 } from 'three';
import { AnimatorControls, CORE } from '../animation/controls.js';
import type { Controller } from '../controller/controller.js';
import type { HumanoidBone } from '../controller/humanoid-bones.js';
import type { Checked, ControllerJson, Names, NamesOf } from '../controller/names.js';
import { badDeltaTime, isDeltaTime } from '../runtime/errors.js';
import { ADAPTER } from '../runtime/link/animator-adapter.js';
import { AnimatedModel, type AnimatorOptions } from './animated-model.js';
import { attach } from './attach.js';
import type { Constraint } from './constraint.js';

/** The keys of an Animator's own fields, for a stand-in that makes it on first use. */
export const FIELDS: readonly PropertyKey[] = [CORE, ADAPTER, 'controller', 'deltaPosition', 'deltaRotation'];

/**
 * Unity's Animator for three.js: it poses a model from a controller, each of whose layers is an XState machine.
 * Given a literal controller, its methods take only that controller's names. Any animator fits the plain type `Animator`.
 */
export class Animator<
  const C extends ControllerJson = Controller,
  N extends Names = NamesOf<C>,
> extends AnimatorControls<N> {
  /** The controller that it was made with, or last given. Later edits to that object do not reach the animator. */
  readonly controller: Controller;
  /** With `rootMotion`: how far the last update carried the model, in its own space. The vector is reused. */
  readonly deltaPosition: Vector3;
  /** With `rootMotion.turning`: how far the last update turned it. The quaternion is reused. */
  readonly deltaRotation: Quaternion;
  /** @internal */
  declare readonly [CORE]: AnimatedModel;

  /**
   * Checks the controller against the clips and the model, and puts the model in its first pose. With no controller,
   * each clip is a looping state of its own name, and the first plays.
   * @throws `BAD_CONTROLLER`, with the path of an unknown clip, state, parameter or node and the nearest valid name.
   */
  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    controller?: Checked<C>,
    options: AnimatorOptions = {},
  ) {
    super(new AnimatedModel(model, clips, controller, options));
    this.controller = this[CORE].controller;
    this.deltaPosition = this[CORE].travel.position;
    this.deltaRotation = this[CORE].travel.rotation;
  }

  /**
   * Seconds between poses, for a character that is far away: 0 poses it in every update, and `Infinity` in none.
   * Its states, events and root motion stay exact. `update(0)` always poses it.
   */
  get poseInterval(): number {
    return this[CORE].poseInterval;
  }

  set poseInterval(seconds: number) {
    if (!(typeof seconds === 'number' && seconds >= 0))
      this[CORE].refuse('poseInterval', seconds, 'seconds, 0 or more');
    this[CORE].poseInterval = Math.abs(seconds);
  }

  /**
   * Takes the transitions that are due, plays `deltaTime` seconds, poses the model, and then calls the listeners.
   * A chart that has this as its `animator` does all that itself.
   */
  update(deltaTime = 0): void {
    const core = this[CORE];
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(core.title, deltaTime);
    if (!core.mayBegin('update')) return;
    if (deltaTime > 0 && this[ADAPTER]?.driver) {
      core.warnNow('update() does nothing while a chart runs this animator. Call the FSMRun of that chart alone.');
      return;
    }
    // In the middle of a chart's frame, which keeps its travel and its events.
    if (core.announcer.heard) {
      core.pose();
      return;
    }
    core.status = 'stepping';
    core.deltaTime = deltaTime;
    try {
      core.prepare();
      core.playback.step(core);
    } finally {
      core.finish();
    }
  }

  /** A node of the model, by its own name or its humanoid one, such as `rightHand`. */
  bone(name: HumanoidBone | (string & {})): Object3D {
    return this[CORE].nodeNamed(name);
  }

  /**
   * Hangs a prop from a bone, in the same grip on every rig, and returns it. In a hand its origin is in the palm, +Y
   * points out past the thumb, and +Z the way that the open fingers do. Elsewhere its axes are the model's, in the T pose.
   * It keeps its size in the world. `prop.removeFromParent()` takes it off.
   */
  attach<Prop extends Object3D>(bone: HumanoidBone | (string & {}), prop: Prop): Prop {
    const node = this.bone(bone);
    if (!prop?.isObject3D) this[CORE].refuse('the prop', prop, 'an Object3D');
    if (prop.getObjectById(node.id)) this[CORE].refuse('the prop', prop.name, 'one that does not hold that bone');
    attach(this[CORE].rig.nodes, node, prop);
    return prop;
  }

  /** Adds a constraint, which acts from the next update, after those added before it. It returns the constraint. */
  addConstraint<Added extends Constraint>(constraint: Added): Added {
    if (typeof constraint !== 'object' || typeof constraint?.apply !== 'function')
      this[CORE].refuse(
        'the constraint',
        constraint,
        'an object with apply(pose, deltaTime), such as what lookAt(), reach() or plantFeet() returns',
      );
    for (const method of ['fit', 'save', 'restore', 'reset'] as const) {
      if (typeof (constraint[method] ?? constraint.apply) !== 'function')
        this[CORE].refuse(`the constraint's ${method}`, constraint[method], 'a function, or leave it out');
    }
    if (this[CORE].status !== 'disposed') this[CORE].pipeline.addConstraint(constraint);
    return constraint;
  }

  /** Takes a constraint off. The next update shows nothing of it. */
  removeConstraint(constraint: Constraint): void {
    this[CORE].pipeline.constraints?.remove(constraint);
  }

  /**
   * Goes on from where it is under another controller, and other clips if they are given. If the current state is gone,
   * it goes to the nearest that remains, and warns. A controller that does not fit is refused, and nothing changes.
   */
  replace(controller: ControllerJson | undefined, clips?: readonly AnimationClip[]): void {
    if (!this[CORE].mayBegin('replace')) throw this[CORE].fault('it has been disposed of. Make a new one.');
    try {
      this[CORE].replace(controller, clips);
    } finally {
      (this as { controller: Controller }).controller = this[CORE].controller;
    }
  }

  /** Stops for good: drops the listeners, and puts the model back as it was found. Later updates do nothing. */
  dispose(): void {
    if (this[CORE].status === 'disposed') return;
    this[CORE].status = 'disposed';
    this[CORE].announcer.listeners.clear();
    this[CORE].release();
    this[CORE].playback.stop();
  }
}
