import { type AnimationClip, type Object3D, Vector3 } from 'three';
import { type FramechartError, quote } from '../runtime/errors.js';
import { Animator } from '../three/animator.js';
import { checkClips } from '../three/clip-choice.js';
import { ModelNodes } from '../three/model-nodes.js';
import { clipPartsOf } from './animation/clip-parts.js';
import { controllerOf, rootNodeOf } from './animation/controller.js';
import { EasedHeight } from './animation/eased-height.js';
import { setGaitVelocity } from './animation/gait-velocity.js';
import { ModelTransform } from './animation/model-transform.js';
import { PlantedFeet } from './animation/planted-feet.js';
import { Body } from './body/body.js';
import { Motor } from './motor.js';
import { type CharacterOptions, settingsOf } from './options.js';
import { physicsOf, refusal } from './physics.js';

/** A longer frame is moved through in pieces of this many seconds, and in this many at most. */
const LONGEST_STEP = 1 / 29;
const MOST_STEPS = 300;
/** A frame that is shorter than this has no speeds to speak of. */
const SHORTEST_STEP = 1e-9;

const [travel, point] = [new Vector3(), new Vector3()];

/** A character's body, motor and animation, and the order in which they move in a frame. */
export class Parts {
  readonly body: Body;
  readonly motor: Motor;
  readonly height: EasedHeight;
  readonly feet: PlantedFeet;
  readonly animator: Animator;
  /** The seconds of the running frame that the body has yet to move through. */
  deltaTime = 0;
  private readonly transform: ModelTransform;

  /** If it throws, the world and the model are as they were. */
  constructor(model: Object3D, sources: readonly AnimationClip[], options: CharacterOptions) {
    if (!model?.isObject3D) throw refusal(`the model is ${quote(model)}. Pass an Object3D, such as gltf.scene.`);
    checkClips('Character', sources);
    const physics = physicsOf(options.rapier, options.world);
    const start = model.getWorldPosition(new Vector3());
    if (!Number.isFinite(start.length()))
      throw refusal(`the model is at (${start.toArray()}). Give it a finite position.`);
    const clipParts = clipPartsOf(sources, options.clips);
    const nodes = new ModelNodes(model);
    const isHumanoid = typeof nodes.humanoid !== 'string';
    this.transform = new ModelTransform(model);
    const size = this.transform.measure();
    const settings = settingsOf(options, isHumanoid ? { ...size, width: 0 } : size);
    const scale = Math.abs(model.getWorldScale(point).z);
    const info = { nodes, up: this.transform.up(), height: settings.height, scale };
    const speeds = { walk: options.walkSpeed, run: options.runSpeed };
    const { controller, clips } = controllerOf(sources, clipParts, speeds, info);
    try {
      this.animator = new Animator(model, clips, controller, {
        rootMotion: options.rootMotion ?? rootNodeOf(sources, info),
        onMove: (deltaPosition) => this.move(deltaPosition),
        onWarning: options.onWarning,
      });
    } catch (error) {
      // The controller is not the user's, and can be wrong only in a gait that cannot be measured.
      if ((error as FramechartError).code !== 'BAD_CONTROLLER') throw error;
      throw refusal(
        'the feet never come down in one of its gaits. Pass walkSpeed and runSpeed, or choose others in "clips".',
      );
    }
    this.body = new Body(physics, settings);
    this.motor = new Motor(this.body, settings, clipParts.land !== undefined);
    this.motor.heading = this.transform.heading;
    this.height = new EasedHeight(this.body);
    this.feet = new PlantedFeet(this.body);
    try {
      this.place(start);
      if (isHumanoid && options.plantFeet !== false) this.animator.addConstraint(this.feet);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Puts the body at rest in a place. The model goes there with the next `show`. */
  place(position: Vector3): void {
    this.motor.teleport(position);
    this.height.snap();
    this.feet.reset();
  }

  /** Comes before the chart's frame. A floor may have been made since the body was placed. */
  prepare(deltaTime: number): void {
    const { body, motor } = this;
    if (body.surroundings.unindexed === 'all' && !motor.grounded && motor.verticalSpeed === 0) body.settle();
    this.deltaTime = deltaTime;
  }

  /** Puts the model where the body is. */
  show(): void {
    this.transform.write(point.copy(this.body.capsule.position).setY(this.height.y), this.motor.heading);
  }

  dispose(): void {
    this.animator.dispose();
    this.body.kinematic.remove();
    this.body.surroundings.count = 0;
  }

  /** Comes after the chart has switched and before the pose, so a jump starts at once and the feet know where they are. */
  private move(deltaPosition: Vector3): void {
    const { body, motor, height, feet, animator, deltaTime } = this;
    if (deltaTime < SHORTEST_STEP) return;
    this.deltaTime = 0;
    this.transform.toWorld(travel.copy(deltaPosition)).setY(0).divideScalar(deltaTime);
    const count = Math.ceil(deltaTime / LONGEST_STEP);
    for (let i = 0; i < Math.min(count, MOST_STEPS); i++) {
      const { grounded } = motor;
      const before = body.capsule.position.y;
      motor.step(deltaTime / count, travel, i === 0 ? deltaTime : 0);
      height.follow(deltaTime / count, before, grounded, motor.velocity);
      feet.follow(deltaTime / count);
    }
    this.show();
    setGaitVelocity(animator, motor, deltaTime);
  }
}
