import type { AnyStateMachine } from 'xstate';
import { quote } from '../runtime/errors.js';
import { ANY, checkOptions, numberRule, type Rule } from '../runtime/options.js';
import type { RunnerOptions } from '../runtime/runner.js';
import type { CharacterClips } from './animation/clip-parts.js';
import type { BodySettings } from './body/body.js';
import type { CharacterChart } from './chart.js';
import type { CharacterStates } from './machine.js';
import type { MotorSettings } from './motor.js';
import { type RapierModule, type RapierWorld, refusal } from './physics.js';

/** Options of a `Character`. Lengths are metres, times are seconds, and angles are radians. */
export interface CharacterOptions<World extends RapierWorld = RapierWorld> {
  /** Rapier's module, after its `init()`. */
  rapier: RapierModule;
  /** The world to stand in. Its up is +Y. */
  world: World;
  /** States to put beside `ground` and `air`. `nextState` may ask for each of them from the ground. */
  states?: CharacterStates;
  /** Takes the place of `characterChart`: an XState config, or a machine with guards and actions of its own. */
  chart?: CharacterChart | AnyStateMachine;
  /** Corrects its guesses at which clip is which. */
  clips?: CharacterClips;
  /** The speed at which the walk's clip is meant to go. Default: what is measured, or 0.8 of its height a second. */
  walkSpeed?: number;
  /** The same for the run. Default: what is measured, or 2.5 of its height a second. */
  runSpeed?: number;
  /** The node to take root motion from. Default: the topmost that any clip carries away. */
  rootMotion?: string;
  /** Whether a humanoid's feet are planted on the ground. Default true. */
  plantFeet?: boolean;
  /** Of the capsule. Default: the model's. */
  height?: number;
  /** Of the capsule. Default: a sixth of the height or, for a model that is no humanoid, half its width if that is more. */
  radius?: number;
  /** The highest step that it climbs. Default: a fifth of the height. */
  stepHeight?: number;
  /** The steepest slope that it stands on. Default 45°. */
  maxSlope?: number;
  /** Default: two thirds of the height. */
  jumpHeight?: number;
  /** Its downward acceleration, as a positive number. Default: the world's. */
  gravity?: number;
  /** How long it takes to reach the speed asked. Default 0.2. */
  accelerationTime?: number;
  /** The share of that acceleration that it has in the air. Default 0.3. */
  airControl?: number;
  /** Its fastest turn, in radians a second. Default 12. */
  turnSpeed?: number;
  /** How long after a ledge a jump is still granted. Default 0.12. */
  coyoteTime?: number;
  /** In kilograms. It sets how hard it pushes, and it steps onto no dynamic body that is lighter. Default 70. */
  mass?: number;
  /** Rapier's collision groups for its collider. It collides with only what these let it. Default: all. */
  collisionGroups?: number;
  /** XState's inspection observer, as for a `Runner`. */
  inspect?: RunnerOptions['inspect'];
  /** Is given the animator's warnings. Default: `console.warn`. */
  onWarning?: (message: string) => void;
}

const positive = (unit: string): Rule => numberRule(1e-6, 1e6, `${unit}, more than 0`);
const amount = (unit: string): Rule => numberRule(0, 1e6, `${unit}, 0 or more`);
const ofType = (type: string): Rule => [(value) => typeof value === type, `a ${type}`];

/** The checks of `CharacterOptions`. Those that may be anything are checked where they are used. */
export const CHARACTER_RULES: Record<keyof CharacterOptions, Rule> = {
  rapier: ANY,
  world: ANY,
  states: ANY,
  chart: ANY,
  clips: ANY,
  walkSpeed: positive('metres a second'),
  runSpeed: positive('metres a second'),
  rootMotion: ofType('string'),
  plantFeet: ofType('boolean'),
  height: positive('metres'),
  radius: positive('metres'),
  stepHeight: amount('metres'),
  maxSlope: numberRule(0, 1.5, 'radians from 0 to 1.5, such as Math.PI / 4 for 45°'),
  jumpHeight: amount('metres'),
  gravity: amount('metres a second squared, downward'),
  accelerationTime: amount('seconds'),
  airControl: numberRule(0, 1, 'a number from 0 to 1'),
  turnSpeed: numberRule(0, Infinity, 'radians a second, 0 or more'),
  coyoteTime: amount('seconds'),
  mass: positive('kilograms'),
  collisionGroups: numberRule(
    -(2 ** 31),
    2 ** 32 - 1,
    "Rapier's 32 bits of memberships and filter, such as 0x00010003",
  ),
  inspect: ANY,
  onWarning: ofType('function'),
};

/** Refuses an option that does not exist, or that holds the wrong kind of value. */
export function checkCharacterOptions(options: CharacterOptions): void {
  if (Object(options) !== options) throw refusal(`its options are ${quote(options)}. Pass at least { rapier, world }.`);
  checkOptions('Character', options, CHARACTER_RULES);
}

/** The height of a model with nothing to measure, such as a server's. */
const USUAL_HEIGHT = 1.8;

/** The options with their defaults. `width` is the model's, or 0 if that is to have no say. */
export function settingsOf(
  options: CharacterOptions,
  size: { height: number; width: number },
): BodySettings & MotorSettings {
  const height = options.height ?? (size.height > 1e-6 ? size.height : USUAL_HEIGHT);
  const radius = options.radius ?? Math.min(Math.max(height / 6, size.width / 2), height / 2);
  const { x, y, z } = options.world.gravity;
  if (radius > height / 2 || radius < height / 100)
    throw refusal(`radius is ${radius}, and the height ${height}. Pass from a hundredth of the height to a half.`);
  if (options.gravity === undefined && (y > 0 || Math.hypot(x, z) > -y))
    throw refusal(`the world's gravity is (${x}, ${y}, ${z}), and up is +Y. Make it (0, -9.81, 0), or pass "gravity".`);
  return {
    height,
    radius,
    stepHeight: options.stepHeight ?? height / 5,
    maxSlope: options.maxSlope ?? Math.PI / 4,
    mass: options.mass ?? 70,
    collisionGroups: options.collisionGroups ?? 0xffffffff,
    jumpHeight: options.jumpHeight ?? (2 * height) / 3,
    gravity: options.gravity,
    accelerationTime: options.accelerationTime ?? 0.2,
    airControl: options.airControl ?? 0.3,
    turnSpeed: options.turnSpeed ?? 12,
    coyoteTime: options.coyoteTime ?? 0.12,
  };
}
