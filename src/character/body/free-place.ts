import { Vector3 } from 'three';
import type { Capsule } from './capsule.js';

/** In heights of the capsule, how far away a free place is looked for. */
export const SEARCH_RANGE = 5;
const DIRECTIONS = 8;

/** Whether the capsule overlaps nothing by more than a push can put right. */
function isFree(capsule: Capsule): boolean {
  return !capsule.findDeepest() || capsule.contact.depth < capsule.radius / 2;
}

/** Puts the capsule on any floor that passes through it, as terrain does through one that starts at y = 0. */
function riseOntoFloor({ position, surroundings, height }: Capsule, floorNormal: number): void {
  const head = position.clone().setY(position.y + height);
  const { hit } = surroundings;
  if (surroundings.castDown(head, height) && hit.normal.y >= floorNormal) position.y = hit.point.y;
}

/** Puts a capsule that is under a heightfield on top of it, unless there is a floor below, as in a cave. */
export function riseOntoTerrain({ position, surroundings, height, radius }: Capsule): void {
  const top = surroundings.terrainOver(position, SEARCH_RANGE * height);
  if (Number.isNaN(top)) return;
  const knees = position.clone().setY(Math.min(top - radius / 10, position.y + radius));
  if (!surroundings.castDown(knees, SEARCH_RANGE * height)) position.y = top;
}

/**
 * Moves a capsule that is inside something to the nearest free place, aside or above. False if there is none. One that
 * `isCrushed` in play must not come out on the far side of a wall.
 */
export function findFreePlace(capsule: Capsule, floorNormal: number, isCrushed: boolean): boolean {
  if (isFree(capsule)) return true;
  const { position, radius, height } = capsule;
  const wanted = position.clone();
  const direction = new Vector3();
  const middleOf = (feet: Vector3): Vector3 => feet.clone().setY(feet.y + height / 2);
  const fits = (): boolean =>
    isFree(capsule) && !(isCrushed && capsule.surroundings.isWalledOff(middleOf(wanted), middleOf(position)));
  for (let distance = 0; distance <= SEARCH_RANGE * height; distance += Math.max(radius / 2, distance / 8)) {
    for (let i = 0; i <= (distance > 0 ? DIRECTIONS : 0); i++) {
      if (i === DIRECTIONS) direction.set(0, 1, 0);
      else direction.setFromCylindricalCoords(1, (2 * Math.PI * i) / DIRECTIONS, 0);
      position.copy(wanted).addScaledVector(direction, distance);
      if (fits()) return true;
      riseOntoFloor(capsule, floorNormal);
      if (position.y - wanted.y <= distance + height / 2 && fits()) return true;
    }
  }
  position.copy(wanted);
  return false;
}
