import type { GraphMotion } from '../../controller/graph.js';
import { blendWeights } from './blend-weights.js';
import { type Gait, GaitTree, type ModelSize } from './gait-tree.js';
import { MotionPart, type Take } from './part.js';

/** Where a state's motion gets its clips. */
export interface TakeSource {
  /** With `inPlace`, the distance that the clip travels in a pass is taken out of it. */
  takeOf(motion: GraphMotion, mirror: boolean, inPlace: boolean): Take;
  /** How each child of a gait tree moves the model. */
  gaitsOf(children: readonly MotionPart[]): Gait[];
}

/** What one state plays in one layer. Animators share it: each weighs it and reads the result at once. */
export class Mix {
  /** Parents before their children. */
  readonly parts: MotionPart[] = [];
  readonly hasEvents: boolean;
  /** Seconds a pass at speed 1, as last weighed. */
  length: number;
  /** -1 while a gait tree plays its clips backward, for a direction that none of them has. */
  direction = 1;
  /** By part. */
  private readonly gaitTrees: (GaitTree | undefined)[];

  constructor(motion: GraphMotion, source: TakeSource, mirrorParameter: number) {
    const add = (each: GraphMotion, parent?: MotionPart): MotionPart => {
      const inPlace = parent?.motion.tree?.type === 'gait';
      const take = each.clip === undefined ? undefined : source.takeOf(each, each.mirror, inPlace);
      const flipped = take && mirrorParameter >= 0 ? source.takeOf(each, !each.mirror, inPlace) : take;
      const part = new MotionPart(each, parent, take, flipped);
      this.parts.push(part);
      for (const child of each.tree?.children ?? []) part.children.push(add(child, part));
      return part;
    };
    const top = add(motion);
    top.weight = 1;
    this.length = top.length || 1;
    this.hasEvents = this.parts.some((part) => part.events.length > 0);
    this.gaitTrees = this.parts.map((part) =>
      part.motion.tree?.type === 'gait'
        ? new GaitTree(part, source.gaitsOf(part.children), mirrorParameter)
        : undefined,
    );
  }

  /** Sets the parts' weights and the length from these parameter values. */
  weigh(values: Float64Array, size: ModelSize): void {
    const { parts } = this;
    if (parts.length === 1) return;
    let total = 0;
    let timed = 0;
    let seconds = 0;
    this.direction = 1;
    for (let i = 0; i < parts.length; i++) {
      const { motion, weight, children, shares, length } = parts[i];
      if (motion.tree && children.length > 0) {
        const gaitTree = this.gaitTrees[i];
        if (weight > 0 && !gaitTree) blendWeights(motion.tree, values, shares);
        else if (weight > 0 && gaitTree) {
          gaitTree.weigh(values, size);
          if (gaitTree.backward) this.direction = -1;
        }
        for (let j = 0; j < children.length; j++)
          children[j].weight = weight > 0 ? Math.min(weight * shares[j], 1e9) : 0;
      } else {
        total += weight;
        if (length > 0) timed += weight;
        seconds += weight * length;
      }
    }
    // Parts with no length take on the others', so that a walk blended with a still pose keeps its pace.
    this.length = (seconds / timed) * total || 1;
  }
}
