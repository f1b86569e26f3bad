import { Vector3 } from 'three';
import type { Capsule } from './capsule.js';

/** What a character can walk on. */
export interface Limits {
  readonly stepHeight: number;
  /** The least Y of the normal of a floor. */
  readonly floorNormal: number;
}

/** In radii: how far past an edge its height is taken, and how deep a tread must be. */
const EDGE = 0.03;
const TREAD = 0.5;

const [origin, inward] = [new Vector3(), new Vector3()];

/** The height of the floor straight under a capsule, or NaN if there is none within a step of it. */
export function floorUnder(capsule: Capsule, { stepHeight, floorNormal }: Limits, ground?: number): number {
  const { surroundings, position, radius, skin } = capsule;
  origin.copy(position).y += radius;
  const isHit = surroundings.castDown(origin, radius + stepHeight + skin, ground);
  return isHit && surroundings.hit.normal.y >= floorNormal ? surroundings.hit.point.y : Number.NaN;
}

/** Takes a capsule's steep contact for a step up from `floor`, and gives the height of its edge. NaN if it is a wall. */
export function stepHeightAt(capsule: Capsule, floor: number, { stepHeight, floorNormal }: Limits): number {
  const { surroundings, contact, position, radius, skin } = capsule;
  const { hit } = surroundings;
  const limit = floor + stepHeight + skin / 2;
  if (!(contact.point.y <= limit)) return Number.NaN;
  const distance = inward.set(-contact.offset.x, 0, -contact.offset.z).length();
  inward.divideScalar(distance);
  origin.set(position.x, limit, position.z);
  if (surroundings.castRay(origin, inward, distance + TREAD * radius)) return Number.NaN;

  origin.addScaledVector(inward, distance + EDGE * radius);
  if (!surroundings.castDown(origin, limit - contact.point.y + skin)) return Number.NaN;
  const edge = hit.point.y;
  // The edge itself may be bevelled. What lies past it must be a floor, or a drop.
  origin.addScaledVector(inward, (TREAD - EDGE) * radius);
  const isSteep = surroundings.castDown(origin, limit - contact.point.y) && hit.normal.y < floorNormal;
  return isSteep ? Number.NaN : edge;
}
