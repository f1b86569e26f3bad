import type { ClipEvent } from '../../controller/controller.js';
import type { GraphMotion } from '../../controller/graph.js';
import { blendWeights } from './blend-weights.js';

/** A clip as a motion plays it: whole or a range, mirrored or not. Playback needs only its length. */
export interface Take {
  /** What whoever samples it knows it by. */
  readonly index: number;
  readonly name: string;
  readonly duration: number;
}

/** A motion, or one of its descendants in a blend tree. */
export class Part {
  /** Its share of the whole motion, as last weighed. */
  weight = 0.5;
  /** Whether its events fire, as last weighed. */
  heard = true;
  /** Seconds a pass. 0 for what has no say in a tree's length: a tree, no clip, a single pose or a stopped clip. */
  readonly length: number;
  /** In order of `at`. */
  readonly events: readonly ClipEvent[];
  readonly children: Part[] = [];
  readonly shares: Float64Array;

  constructor(
    readonly motion: GraphMotion,
    readonly take: Take | undefined,
    /** What it plays while its state's mirror parameter is true. */
    readonly flipped: Take | undefined,
  ) {
    const length = take ? take.duration / Math.abs(motion.timeScale) : 0;
    this.length = length < 1e12 ? length : 0;
    this.events = motion.events.toSorted((a, b) => a.at - b.at);
    this.shares = new Float64Array(motion.tree?.children.length ?? 0);
  }
}

/** What one state plays in one layer. Animators share it: each weighs it and reads the result at once. */
export class Mix {
  /** Parents before their children. */
  readonly parts: Part[] = [];
  readonly hasEvents: boolean;
  /** Seconds a pass at speed 1, as last weighed. */
  length = 0.5;

  constructor(motion: GraphMotion, takeOf: (motion: GraphMotion, mirror: boolean) => Take, flips: boolean) {
    const add = (each: GraphMotion): Part => {
      const take = each.clip === undefined ? undefined : takeOf(each, each.mirror);
      const part = new Part(each, take, take && flips ? takeOf(each, !each.mirror) : take);
      this.parts.push(part);
      for (const child of each.tree?.children ?? []) part.children.push(add(child));
      return part;
    };
    const top = add(motion);
    top.weight = 1;
    this.length = top.length || 1;
    this.hasEvents = this.parts.some((part) => part.events.length > 0);
  }

  /** Sets the parts' weights and the length from these parameter values. */
  weigh(values: Float64Array): void {
    const { parts } = this;
    if (parts.length === 1) return;
    let total = 0;
    let timed = 0;
    let seconds = 0;
    for (let i = 0; i < parts.length; i++) {
      const { motion, weight, children, shares, length, heard } = parts[i];
      if (motion.tree && children.length > 0) {
        if (weight > 0) blendWeights(motion.tree, values, shares);
        let heaviest = 0;
        for (let j = 0; j < children.length; j++) {
          children[j].weight = weight > 0 ? Math.min(weight * shares[j], 1e9) : 0;
          children[j].heard = heard && motion.tree.events !== 'heaviest';
          if (shares[j] > shares[heaviest]) heaviest = j;
        }
        children[heaviest].heard = heard;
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
