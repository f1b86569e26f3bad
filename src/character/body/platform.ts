import { Quaternion, Vector3 } from 'three';
import type { Obstacle } from './obstacle.js';

const position = new Vector3();
const [rotation, change] = [new Quaternion(), new Quaternion()];

/** The collider that a character stands on, and how that has moved since the last step. */
export class Platform {
  /** Undefined if there is none. */
  handle: number | undefined = undefined;
  /** Where it was. */
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  /** From `follow`: how far it has carried the character, and how far it has turned it about the vertical. */
  readonly displacement = new Vector3();
  turn = 0;

  /** Takes note of what the character stands on now. */
  standOn(ground: Obstacle | undefined): void {
    if (ground && ground.collider.handle !== this.handle) ground.getPose(this.position, this.rotation);
    this.handle = ground?.collider.handle;
  }

  /** Measures what has become of a point that stood on it. `ground` is its obstacle, if that is still near. */
  follow(ground: Obstacle | undefined, point: Vector3): boolean {
    this.displacement.set(0, 0, 0);
    this.turn = 0;
    if (!ground) this.handle = undefined;
    else ground.getPose(position, rotation);
    if (!ground || (position.equals(this.position) && rotation.equals(this.rotation))) return false;
    change.copy(this.rotation).conjugate().premultiply(rotation);
    this.displacement.subVectors(point, this.position).applyQuaternion(change).add(position).sub(point);
    this.turn = 2 * Math.atan(change.y / change.w) || 0;
    this.position.copy(position);
    this.rotation.copy(rotation);
    return true;
  }
}
