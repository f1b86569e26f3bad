import type { World as DefaultWorld } from '@dimforge/rapier3d-compat';
import { type AnimationClip, type Object3D, Vector3, type Vector3Like } from 'three';
import type { AnyStateMachine } from 'xstate';
import { ENGINE } from '../runtime/engine/call.js';
import { quote } from '../runtime/errors.js';
import { Runner } from '../runtime/runner.js';
import { restoreEngine } from '../runtime/saves/load.js';
import type { Saved } from '../runtime/saves/saved.js';
import type { Animator } from '../three/animator.js';
import { type CharacterChart, characterChart } from './chart.js';
import { type CharacterMachine, type CharacterStates, machineOf } from './machine.js';
import { type CharacterOptions, checkCharacterOptions } from './options.js';
import { Parts } from './parts.js';
import { physicsOf, type RapierWorld, refusal } from './physics.js';
import { bodyShape, restoreBody, type SavedCharacter, saveBody } from './save.js';

const PARTS: unique symbol = /* @__PURE__ */ Symbol('parts');
const STATES: unique symbol = /* @__PURE__ */ Symbol('states');

/** Beyond this, a number is a mistake, and its square would soon be no number at all. */
const isSane = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= 1e9;

/**
 * A model that walks, jumps and collides in a Rapier world, under a chart. In each step, call `move`, then `FSMRun`, and
 * then `world.step()`. The model's position and rotation are the character's to set from now on.
 */
export class Character<World extends RapierWorld = DefaultWorld> extends Runner<CharacterMachine> {
  /** The model. Its position is at the feet. */
  declare readonly model: Object3D;
  /** @internal */
  declare readonly [PARTS]: Parts;
  /** @internal */
  declare [STATES]: CharacterStates | undefined;

  /**
   * Stands the model in the world where it is now or, if that is inside something, in the nearest free place.
   * @throws `BAD_ARGUMENT` for a wrong option or a missing idle. The world is then as it was.
   */
  constructor(model: Object3D, clips: readonly AnimationClip[], options: CharacterOptions<World>) {
    checkCharacterOptions(options);
    const machine = machineOf(options.chart ?? characterChart, options.states);
    const parts = new Parts(model, clips, options);
    try {
      super(machine, { owner: parts.motor, animator: parts.animator, inspect: options.inspect });
    } catch (error) {
      parts.dispose();
      throw error;
    }
    this.model = model;
    this[PARTS] = parts;
    this[STATES] = options.states;
    parts.show();
    parts.animator.update(0);
  }

  /** Its Animator, for constraints, props and listeners. It has a state for each clip. */
  get animator(): Animator {
    return this[PARTS].animator;
  }

  /** Its capsule in the world, which is on a kinematic body of its own. */
  get collider(): ReturnType<World['createCollider']> {
    return this[PARTS].body.kinematic.collider as ReturnType<World['createCollider']>;
  }

  /** The height of its capsule. */
  get height(): number {
    return this[PARTS].body.capsule.height;
  }

  /** Whether it stands on something. */
  get grounded(): boolean {
    return this[PARTS].motor.grounded;
  }

  /** How fast it really moves: over its floor, with a Y of 0, or through the air. The vector is reused. */
  get velocity(): Readonly<Vector3> {
    return this[PARTS].motor.velocity;
  }

  /** The way to face, for strafing: radians about Y, as in `rotation.y`. While it is undefined, it faces where it goes. */
  get facing(): number | undefined {
    return this[PARTS].motor.facing;
  }

  set facing(angle: number | undefined) {
    if (angle !== undefined && !isSane(angle)) throw refusal(`facing is ${quote(angle)}. Set radians, or undefined.`);
    this[PARTS].motor.facing = angle === undefined ? undefined : angle + 0;
  }

  /** Sets the velocity wanted, in metres a second along the world's X and Z. It holds until the next call. */
  move(x: number, z: number): void {
    if (!isSane(x) || !isSane(z))
      throw refusal(`move() got (${quote(x)}, ${quote(z)}). Pass two finite numbers, x and z.`);
    this[PARTS].motor.wanted.set(x + 0, 0, z + 0);
  }

  /** Puts its feet at a place in the world, or the nearest free one, at rest. `heading` turns it at once, as `facing` would. */
  teleport(position: Vector3Like, heading?: number): void {
    const { x, y, z } = Object(position);
    if (![x, y, z].every(isSane))
      throw refusal(`teleport() got (${[x, y, z].map(quote).join(', ')}). Pass a finite { x, y, z }.`);
    if (heading !== undefined && !isSane(heading)) throw refusal(`the heading is ${quote(heading)}. Pass radians.`);
    const parts = inWorld(this[PARTS]);
    parts.place(new Vector3(x, y, z));
    parts.motor.heading = heading ?? parts.motor.heading;
    parts.show();
  }

  /** Runs one frame: the chart, then the body, then the pose. Call `world.step()` after it. */
  override FSMRun(deltaTime = 0): void {
    const parts = this[PARTS];
    // The Runner refuses a call from a hook, which must not disturb the frame that it is in.
    if (this[ENGINE].ownCall()) super.FSMRun(deltaTime);
    if (this[ENGINE].running) inWorld(parts).prepare(deltaTime);
    try {
      super.FSMRun(deltaTime);
    } finally {
      parts.deltaTime = 0;
      parts.motor.endFrame();
    }
  }

  /** The chart, the animator and the body, as plain JSON. The rest of the world is Rapier's to save. */
  override save(): SavedCharacter {
    return { ...super.save(), body: saveBody(this[PARTS]) };
  }

  /**
   * Returns to a save. Give `world` if you have restored that too, with `World.restoreSnapshot`, which makes a new one.
   * A save that does not fit is refused, and nothing changes.
   */
  override restore(saved: Saved, world?: World): void {
    const parts = this[PARTS];
    const { physics, kinematic } = parts.body;
    const next = physicsOf(physics.rapier, world ?? physics.world).world;
    restoreEngine(this[ENGINE], saved, (copy, refuse) => {
      const { body } = copy as SavedCharacter;
      const misfit = bodyShape(parts)(body);
      if (misfit) refuse(`its "body" field is missing or damaged (body${misfit.path} should be ${misfit.expected})`);
      const collider = kinematic.findIn(next, body.collider);
      return () => {
        kinematic.adopt(next, collider);
        restoreBody(parts, body);
      };
    });
  }

  /** Goes on under an edited chart, as a Runner does. It keeps the option `states`, unless it is given others. */
  override replace(chart: CharacterChart | AnyStateMachine, states = this[STATES]): void {
    super.replace(machineOf(chart, states));
    this[STATES] = states;
  }

  /** Stops for good: runs the exit actions, takes its body out of the world, and puts the model's bones back at rest. */
  dispose(): void {
    try {
      this.stop();
    } finally {
      this[PARTS].dispose();
    }
  }
}

/** Tells a character that each of its frames comes after a step of its world, and not before. */
export function runAfterSteps(character: Character<RapierWorld>): void {
  character[PARTS].body.physics.isSteppedFirst = true;
}

/** Rapier would answer a call on a freed world or a removed collider by crashing. */
function inWorld(parts: Parts): Parts {
  if (parts.body.kinematic.exists) return parts;
  throw refusal('its collider is gone, as after dispose() or world.free(). Make a new character.');
}
