import type { Object3D } from 'three';
import type { Blend } from '../animation/clips/blend.js';
import { ROTATION, SCALE, STRIDE, storeTransform } from '../animation/skeleton/pose.js';
import type { ModelNodes } from './model-nodes.js';
import type { ModelOutput } from './model-output.js';
import { holdRest, releaseRest } from './rest-pose.js';

/** The parts of a transform that constraints change. */
const PARTS = [
  { property: 'position', from: 0, to: ROTATION },
  { property: 'quaternion', from: ROTATION, to: SCALE },
] as const;

const present = new Float64Array(STRIDE);

function areEqual(a: Float64Array, i: number, b: Float64Array, j: number, count: number): boolean {
  for (let k = 0; k < count; k++) if (a[i + k] !== b[j + k]) return false;
  return true;
}

/**
 * What no clip moves is the game's to set. This reads it into the pose for the constraints, and writes what they make
 * of it. It remembers what they were given, so that their work never piles up from frame to frame.
 */
export class UnplayedBones {
  /** The pose before the constraints, and as it was last written. */
  private readonly given: Float64Array;
  private readonly shown: Float64Array;
  /** At the offset of each position and quaternion, 1 if the node holds a constraint's work. */
  private readonly bent: Uint8Array;
  /** The same for the parts that clips have set in this pose. */
  private readonly played: Uint8Array;
  /** The nodes whose rest pose it has made note of. */
  private readonly held = new Set<Object3D>();

  constructor(
    private readonly nodes: ModelNodes,
    private readonly output: ModelOutput,
    private readonly blend: Blend,
  ) {
    const { length } = blend.values;
    this.given = new Float64Array(length);
    this.shown = new Float64Array(length);
    this.bent = new Uint8Array(length);
    this.played = new Uint8Array(length);
  }

  read(): void {
    const { nodes, given, shown, bent, played, output, blend } = this;
    const { values } = blend;
    // A track for one axis of a transform goes through three.js, onto what the node holds.
    if (output.hasAxisTracks) {
      this.straighten();
      output.write(blend);
    }
    output.markPlayed(blend, played);
    for (let bone = 1; bone < nodes.owned; bone++) {
      const at = bone * STRIDE;
      storeTransform(nodes.all[bone], present, 0);
      for (let i = 0; i < PARTS.length; i++) {
        const { from, to } = PARTS[i];
        if (played[at + from] === 1) continue;
        const isOurs = bent[at + from] === 1 && areEqual(present, from, shown, at + from, to - from);
        for (let j = from; j < to; j++) values[at + j] = isOurs ? given[at + j] : present[j];
      }
      if (played[at + SCALE] === 0) for (let j = SCALE; j < STRIDE; j++) values[at + j] = present[j];
    }
    given.set(values);
  }

  write(): void {
    const { nodes, given, shown, bent, played } = this;
    const { values } = this.blend;
    for (let bone = 1; bone < nodes.owned; bone++) {
      for (let i = 0; i < PARTS.length; i++) {
        const { property, from, to } = PARTS[i];
        const at = bone * STRIDE + from;
        const wasBent = bent[at] === 1;
        // A played part is marked too, as the clips may have let go of it by the next pose.
        bent[at] = areEqual(values, at, given, at, to - from) ? 0 : 1;
        if (played[at] === 1 || (bent[at] === 0 && !wasBent)) continue;
        this.hold(nodes.all[bone]);
        nodes.all[bone][property].fromArray(values, at);
      }
    }
    shown.set(values);
  }

  /** Makes the pose what it was before the last constraints. */
  unconstrain(): void {
    this.blend.values.set(this.given);
  }

  /** Takes back what the constraints have done, and lets go of the model. */
  release(): void {
    this.straighten();
    // Each part of a node was held on its own.
    for (const node of this.held) for (const _ of PARTS) releaseRest(node);
    this.held.clear();
  }

  private straighten(): void {
    const { nodes, given, shown, bent } = this;
    for (let bone = 1; bone < nodes.owned; bone++) {
      storeTransform(nodes.all[bone], present, 0);
      for (const { property, from, to } of PARTS) {
        const at = bone * STRIDE + from;
        if (bent[at] === 1 && areEqual(present, from, shown, at, to - from))
          nodes.all[bone][property].fromArray(given, at);
        bent[at] = 0;
      }
    }
  }

  private hold(node: Object3D): void {
    if (this.held.has(node)) return;
    this.held.add(node);
    for (const { property } of PARTS) holdRest(node, property, node[property].toArray());
  }
}
