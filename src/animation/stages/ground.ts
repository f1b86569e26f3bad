import { Vector3 } from 'three';

/** The ground's height at a point, or undefined or null where there is none. */
export type GroundHeight = (x: number, z: number) => number | null | undefined;

/** The smaller of the rises before and after a point, so that the edge of a stair does not count as a slope. */
function gentler(before: number, after: number): number {
  return before * after <= 0 ? 0 : Math.sign(before) * Math.min(Math.abs(before), Math.abs(after));
}

/** The ground as one foot meets it. */
export class GroundProbe {
  /** Given: the foot's joints, where its toes are about to be, and the way to either side that the slope is measured over. */
  readonly ankle = new Vector3();
  readonly toes = new Vector3();
  readonly ahead = new Vector3();
  span = 0.5;
  /** Found: the height for the ankle to stand over so that the whole sole is clear, the same with what is ahead, and the slope. */
  under = 0.5;
  coming = 0.5;
  readonly normal = new Vector3();

  /** False where there is no ground under the ankle. */
  measure(heightAt: GroundHeight): boolean {
    const { ankle, toes, ahead, span } = this;
    const { x, z } = ankle;
    const height = heightAt(x, z) ?? undefined;
    if (height === undefined) return false;
    const slopeX =
      gentler(height - (heightAt(x - span, z) ?? height), (heightAt(x + span, z) ?? height) - height) / span;
    const slopeZ =
      gentler(height - (heightAt(x, z - span) ?? height), (heightAt(x, z + span) ?? height) - height) / span;
    // What the slope accounts for, the foot meets by tilting.
    const over = (point: Vector3): number =>
      (heightAt(point.x, point.z) ?? -Infinity) - slopeX * (point.x - x) - slopeZ * (point.z - z);
    this.under = Math.max(height, over(toes));
    this.coming = Math.max(this.under, over(ahead));
    this.normal.set(-slopeX, 1, -slopeZ).normalize();
    return true;
  }
}
