import { Quaternion, type Vector3 } from 'three';
import { loadRotation } from '../skeleton/pose.js';
import { normalizeTurn } from '../skeleton/unboxed.js';
import { type ClipTrack, Cursor } from './clip-track.js';

const TURN = 2 * Math.PI;
/** Tipped further than 60° from its first frame, a node's twist about the vertical stops saying which way it faces. */
const UPRIGHT = Math.cos(Math.PI / 6);
const STEPS_A_SECOND = 120;

const cursor = new Cursor();
const sample = new Float64Array(4);
const change = new Quaternion();

/**
 * How far a node has turned about the vertical since a clip's first frame, counting whole turns. Upside down, the
 * smallest lean is a half turn of twist, so while the node is tipped over the heading runs straight from what it was to
 * what it will be.
 */
export class Heading {
  /** What `measure` found, in radians. */
  angle = 0;
  private readonly angles: Float64Array;
  private readonly upright: Uint8Array;
  private readonly undoFirst: Quaternion;

  constructor(
    private readonly track: ClipTrack,
    private readonly start: number,
    private readonly duration: number,
    /** In the space of the node's parent. */
    private readonly up: Vector3,
  ) {
    const steps = Math.max(STEPS_A_SECOND, Math.min(Math.ceil(duration * STEPS_A_SECOND), 100_000));
    this.undoFirst = new Quaternion().fromArray(track.first).normalize().conjugate();
    this.angles = new Float64Array(steps + 1);
    this.upright = new Uint8Array(steps + 1);
    const { angles, upright } = this;
    let last = 0;
    for (let step = 0; step <= steps; step++) {
      cursor.time = start + (duration * step) / steps;
      angles[step] = this.angle = angles[last];
      if (!this.twist()) continue;
      upright[step] = 1;
      for (let i = last + 1; i <= step; i++) angles[i] += ((this.angle - angles[last]) * (i - last)) / (step - last);
      last = step;
    }
  }

  /** Sets `angle` for a moment of the clip. */
  measure(moment: { readonly time: number }): void {
    const { angles, upright } = this;
    const steps = angles.length - 1;
    const place = ((moment.time - this.start) / this.duration) * steps || 0;
    const step = Math.max(0, Math.min(steps - 1, Math.floor(place)));
    this.angle = angles[step] + (angles[step + 1] - angles[step]) * (place - step);
    cursor.time = moment.time;
    if (upright[step] && upright[step + 1]) this.twist();
  }

  /** Moves `angle` to the nearest that matches the twist at the cursor, unless the node is tipped over there. */
  private twist(): boolean {
    cursor.times = undefined;
    this.track.sample(cursor, sample, 0);
    const { x, y, z, w } = normalizeTurn(loadRotation(change, sample, 0)).multiply(this.undoFirst);
    const along = x * this.up.x + y * this.up.y + z * this.up.z;
    if (Math.sqrt(along * along + w * w) < UPRIGHT) return false;
    const twist = 2 * Math.atan2(along, w);
    this.angle = twist + TURN * Math.round((this.angle - twist) / TURN);
    return true;
  }
}
