import type { Saved } from '../runtime/saves/saved.js';
import { between, flag, list, optional, record, type Shape } from '../runtime/saves/shape.js';
import type { Parts } from './parts.js';

/** Where a Character's body is, and how it moves. */
export interface SavedBody {
  /** Rapier's handles of its own collider, and of the one that it stands on. */
  collider: number;
  ground?: number;
  grounded: boolean;
  facing?: number;
  /** The rest, by name. */
  vectors: { [name: string]: number[] };
  numbers: { [name: string]: number };
}

/** A Character's chart, animator and body, as plain JSON. */
export interface SavedCharacter extends Saved {
  body: SavedBody;
}

function vectorsOf({ body, motor, feet }: Parts) {
  return {
    position: body.capsule.position,
    momentum: body.momentum,
    carried: body.carried,
    groundPosition: body.platform.position,
    groundRotation: body.platform.rotation,
    wanted: motor.wanted,
    velocity: motor.velocity,
    floorVelocity: motor.floorVelocity,
    feetShift: feet.shift,
  };
}

function numbersOf({ body, motor, height, feet }: Parts): Record<string, [holder: object, field: string]> {
  const field = <Holder extends object>(holder: Holder, name: keyof Holder & string): [object, string] => [
    holder,
    name,
  ];
  return {
    footing: field(body.mover, 'footing'),
    heading: field(motor, 'heading'),
    verticalSpeed: field(motor, 'verticalSpeed'),
    coyoteLeft: field(motor, 'coyoteLeft'),
    landingSpeed: field(motor, 'landingSpeed'),
    modelHeight: field(height, 'y'),
    modelSpeed: field(height, 'speed'),
    feetGrip: field(feet, 'grip'),
    feetTurn: field(feet, 'turn'),
  };
}

function mapValues<From, To>(object: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
}

/** Writes the body's part of a save. Adding 0 makes -0 into 0, as JSON would. */
export function saveBody(parts: Parts): SavedBody {
  const { kinematic, platform, mover } = parts.body;
  const { facing } = parts.motor;
  return {
    collider: kinematic.collider.handle,
    ...(platform.handle !== undefined && { ground: platform.handle }),
    grounded: mover.grounded,
    ...(facing !== undefined && { facing }),
    vectors: mapValues(vectorsOf(parts), (vector) => [...vector].map((value) => value + 0)),
    numbers: mapValues(numbersOf(parts), ([holder, field]) => Reflect.get(holder, field) + 0),
  };
}

/** The shape of that part. */
export function bodyShape(parts: Parts): Shape {
  const number = between(-1e15, 1e15);
  return record({
    collider: number,
    ground: optional(number),
    grounded: flag,
    facing: optional(number),
    vectors: record(mapValues(vectorsOf(parts), (vector) => list(...[...vector].map(() => number)))),
    numbers: record(mapValues(numbersOf(parts), () => number)),
  });
}

/** Returns the body and the model to a save that has that shape. */
export function restoreBody(parts: Parts, saved: SavedBody): void {
  const { body, motor } = parts;
  for (const [name, vector] of Object.entries(vectorsOf(parts))) vector.fromArray(saved.vectors[name]);
  for (const [name, [holder, field]] of Object.entries(numbersOf(parts)))
    Reflect.set(holder, field, saved.numbers[name]);
  body.platform.handle = saved.ground;
  body.mover.grounded = saved.grounded;
  motor.facing = saved.facing;
  body.kinematic.teleport();
  if (body.surroundings.unindexed === 'none') body.surroundings.unindexed = 'moving';
  body.lookAround(0);
  // In a level that was built again, the saved handle may be another fixed collider's, which has not moved.
  const ground = saved.ground === undefined ? undefined : body.surroundings.find(saved.ground);
  if (ground?.isFixed) ground.getPose(body.platform.position, body.platform.rotation);
  parts.show();
}
