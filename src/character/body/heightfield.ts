// Rapier 0.19 finds the nearest point of a heightfield by trying every triangle, which takes milliseconds on a large one.
import type { Collider, Heightfield } from '@dimforge/rapier3d-compat';
import { Quaternion, Triangle, Vector3 } from 'three';

const [local, origin, candidate] = [new Vector3(), new Vector3(), new Vector3()];
const rotation = new Quaternion();
const triangle = new Triangle();

function readVertex({ heights, nrows, ncols, scale }: Heightfield, row: number, column: number, target: Vector3): void {
  target.x = (column / ncols - 0.5) * scale.x;
  target.y = heights[column * (nrows + 1) + row] * scale.y;
  target.z = (row / nrows - 0.5) * scale.z;
}

/** Writes the point of a heightfield that is nearest to `point`. False if there is none within `range`. */
export function nearestOnHeightfield(collider: Collider, point: Vector3, range: number, target: Vector3): boolean {
  const field = collider.shape as Heightfield;
  const { nrows, ncols, scale } = field;
  const { x, y, z, w } = collider.rotation();
  origin.copy(collider.translation());
  local.subVectors(point, origin).applyQuaternion(rotation.set(-x, -y, -z, w));
  const [middleRow, middleColumn] = [(local.z / scale.z + 0.5) * nrows, (local.x / scale.x + 0.5) * ncols];
  const [rows, columns] = [Math.abs(range / scale.z) * nrows, Math.abs(range / scale.x) * ncols];
  let least = range * range;
  for (let row = Math.max(0, Math.floor(middleRow - rows)); row < Math.min(nrows, middleRow + rows); row++) {
    const end = Math.min(ncols, middleColumn + columns);
    for (let column = Math.max(0, Math.floor(middleColumn - columns)); column < end; column++) {
      readVertex(field, row + 1, column, triangle.b);
      readVertex(field, row, column + 1, triangle.c);
      for (let half = 0; half < 2; half++) {
        readVertex(field, row + half, column + half, triangle.a);
        const squared = triangle.closestPointToPoint(local, candidate).distanceToSquared(local);
        if (!(squared < least)) continue;
        least = squared;
        target.copy(candidate);
      }
    }
  }
  target.applyQuaternion(rotation.conjugate()).add(origin);
  return least < range * range;
}
