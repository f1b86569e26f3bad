import { Vector3 } from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import { normalize } from '../skeleton/unboxed.js';

/** The ground's height at a point, or undefined or null where there is none. */
export type GroundHeight = (x: number, z: number) => number | null | undefined;

/** Where the ground is asked for: under the ankle, to its four sides, under the toes, and ahead. */
const [ANKLE, WEST, EAST, NORTH, SOUTH, TOES, AHEAD] = [0, 1, 2, 3, 4, 5, 6];

/** The ground as one foot meets it. */
export class GroundProbe {
  /** Inputs: the foot's joints, and where its toes are about to be. */
  readonly ankle = new Vector3();
  readonly toes = new Vector3();
  readonly ahead = new Vector3();
  /** The distance to each side of the ankle that the slope is measured over. */
  span = 0;
  /** Results: the ground height to stand the ankle on, so that the whole sole is clear. */
  heightUnder = 0;
  /** The same, counting the point `ahead` too. */
  heightAhead = 0;
  readonly normal = new Vector3();
  /** Each one's Y is the ground's there, or NaN. */
  private readonly points = Array.from({ length: AHEAD + 1 }, () => new Vector3());

  /** False where there is no ground under the ankle. */
  measure(heightAt: GroundHeight): boolean {
    const { points, ankle, normal, span } = this;
    for (let i = ANKLE; i <= AHEAD; i++) points[i].copy(i === TOES ? this.toes : i === AHEAD ? this.ahead : ankle);
    points[WEST].x -= span;
    points[EAST].x += span;
    points[NORTH].z -= span;
    points[SOUTH].z += span;
    for (let i = ANKLE; i <= AHEAD; i++) dropOnto(points[i], heightAt);
    const height = points[ANKLE].y;
    if (Number.isNaN(height)) return false;
    for (let side = WEST; side <= NORTH; side += 2) {
      // The gentler of the rises before and after, so that the edge of a stair does not count as a slope.
      const before = height - points[side].y;
      const after = points[side + 1].y - height;
      const slope = before * after > 0 ? (Math.sign(before) * Math.min(Math.abs(before), Math.abs(after))) / span : 0;
      if (side === WEST) normal.x = -slope;
      else normal.z = -slope;
    }
    this.heightAhead = height;
    for (let i = TOES; i <= AHEAD; i++) {
      // What the slope accounts for, the foot meets by tilting.
      const level = points[i].y + normal.x * (points[i].x - ankle.x) + normal.z * (points[i].z - ankle.z);
      if (level > this.heightAhead) this.heightAhead = level;
      if (i === TOES) this.heightUnder = this.heightAhead;
    }
    normal.y = 1;
    normalize(normal);
    return true;
  }
}

function dropOnto(point: Vector3, heightAt: GroundHeight): void {
  const y = heightAt(point.x, point.z);
  if (y === undefined || y === null) point.y = Number.NaN;
  else if (Number.isFinite(y)) point.y = y;
  else {
    const problem = `plantFeet's height is ${quote(y)} at (${point.x}, ${point.z}).`;
    throw new FramechartError('BAD_ARGUMENT', `${problem} Return a number, or undefined where there is no ground.`);
  }
}
