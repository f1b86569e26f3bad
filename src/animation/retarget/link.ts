import { Quaternion, Vector3 } from 'three';

/**
 * A stand-in for a joint, which can be posed without touching the model. Its world is the stage: the body stands
 * along +Y and faces +Z, with its left at +X, whatever the model's own axes.
 */
export class Link {
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();
  readonly scale = new Vector3(1, 1, 1);
  /** The place, turn and scale on the stage, as of the last `place`. */
  readonly at = new Vector3();
  readonly turn = new Quaternion();
  readonly size = new Vector3(1, 1, 1);
  /** The turn on the stage in a T pose. */
  readonly zero = new Quaternion();
  readonly parent: Link;

  /** A link with no parent is the stage's own, and is never placed. */
  constructor(parent?: Link) {
    this.parent = parent ?? this;
  }

  /** Works out where it is from its parent and its own transform. */
  place(): void {
    const { at, turn, size } = this.parent;
    this.at.copy(this.position).multiply(size).applyQuaternion(turn).add(at);
    reflect(this.turn.copy(this.quaternion), size).premultiply(turn);
    this.size.multiplyVectors(size, this.scale);
  }

  /** Sets its own rotation so that its turn on the stage becomes this one. */
  turnTo(turn: Quaternion): void {
    reflect(this.quaternion.copy(this.parent.turn).invert().multiply(turn), this.parent.size).normalize();
  }

  /** Sets its own position so that its place on the stage becomes this one. */
  moveTo(point: Vector3): void {
    const { at, turn, size } = this.parent;
    this.position.subVectors(point, at).applyQuaternion(inverse.copy(turn).invert()).divide(size);
  }

  /** How far it has turned from the T pose. */
  swing(into: Quaternion): Quaternion {
    return into.copy(this.zero).invert().premultiply(this.turn);
  }

  /** Whether it is `other`, or hangs from it. */
  isUnder(other: Link): boolean {
    return this === other || (this.parent !== this && this.parent.isUnder(other));
  }
}

const inverse = new Quaternion();

/** A rotation as it is seen through a negative scale, which some rigs use for their right side. */
function reflect(turn: Quaternion, { x, y, z }: Vector3): Quaternion {
  if (x > 0 && y > 0 && z > 0) return turn;
  return turn.set(y * z < 0 ? -turn.x : turn.x, x * z < 0 ? -turn.y : turn.y, x * y < 0 ? -turn.z : turn.z, turn.w);
}

/** The way from one link to another on the stage. */
export function way(from: Link, to: Link): Vector3 {
  return to.at.clone().sub(from.at);
}

/** The point halfway between two links on the stage. */
export function between(a: Link, b: Link): Vector3 {
  return a.at.clone().lerp(b.at, 0.5);
}

/** The links below `top` down to `bottom`, which is left out. None if it does not hang from `top`. */
export function linksBetween(top: Link, bottom: Link): Link[] {
  const links: Link[] = [];
  if (bottom !== top && bottom.isUnder(top))
    for (let link = bottom.parent; link !== top; link = link.parent) links.unshift(link);
  return links;
}
