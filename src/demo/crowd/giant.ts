import { fieldRadius, type Spot } from './recruit.js';

const TOP_SPEED = 21;
const FOLLOW_RATE = 3;

/** Where the giant goes while nobody points: a slow figure of eight through a crowd of this size. */
export function patrolSpot(seconds: number, size: number): Spot {
  const reach = Math.min(fieldRadius(size) * 0.5, 24);
  return { x: reach * Math.sin(seconds * 0.24), z: reach * 0.6 * Math.sin(seconds * 0.48) };
}

/** Moves the giant towards a goal, slowing as he nears it, and no further than the edge of the field. */
export function chase(giant: Spot, goal: Spot, size: number, deltaTime: number): void {
  const inside = Math.min(1, fieldRadius(size) / Math.hypot(goal.x, goal.z));
  const x = goal.x * inside - giant.x;
  const z = goal.z * inside - giant.z;
  const distance = Math.hypot(x, z);
  if (distance === 0) return;
  const share = Math.min(1 - Math.exp(-FOLLOW_RATE * deltaTime), (TOP_SPEED * deltaTime) / distance);
  giant.x += x * share;
  giant.z += z * share;
}
