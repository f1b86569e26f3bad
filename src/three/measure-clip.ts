// What a gait tree finds in a clip, for the Studio to show.
import type { AnimationClip, Object3D } from 'three';
import { footfallsOf } from '../animation/clips/clip-footfalls.js';
import { ClipSet } from '../animation/clips/clip-set.js';
import { runsOf } from '../animation/clips/footfalls.js';
import { measureGaits } from '../animation/clips/gait.js';
import { legsOf } from '../animation/skeleton/legs.js';
import type { BlendChild, Position } from '../controller/controller.js';
import { graphOf } from '../controller/parse-controller.js';
import { FramechartError } from '../runtime/errors.js';
import { ModelNodes } from './model-nodes.js';
import { TrackBinder } from './track-binder.js';

/** How a clip is played. With `planar`, it is in a gait tree of two parameters. */
export interface ClipSettings extends Pick<BlendChild, 'range' | 'mirror' | 'timeScale' | 'cycleOffset'> {
  readonly at?: number | Position;
  readonly planar?: boolean;
}

/** How a clip moves one model. */
export interface ClipMeasure {
  /** In world units a second, at the model's own scale. Unless it is planar, `z` is the speed ahead and `x` is 0. */
  readonly x: number;
  readonly z: number;
  /** For the left foot and the right, each time that it is down, in normalised time. An end past 1 is over the seam. */
  readonly footfalls: readonly (readonly [from: number, to: number])[][];
  /** How many of a gait tree's cycles the clip lasts, and the normalised time in it at which the first starts. */
  readonly cycles: number;
  readonly offset: number;
  /** The topmost node that carries the whole body away, if the clip travels. */
  readonly carrier: Object3D | undefined;
}

const STILL: ClipMeasure = { x: 0, z: 0, footfalls: [], cycles: 1, offset: 0, carrier: undefined };

/** Measures clips on one model, each once. */
export class ClipMeter {
  /** The way that the model faces, as its own x and z. */
  readonly forward: Position;
  private readonly nodes: ModelNodes;
  private readonly known = new WeakMap<AnimationClip, Map<string, ClipMeasure>>();

  constructor(model: Object3D) {
    this.nodes = new ModelNodes(model);
    const { x, z } = legsOf(this.nodes.skeleton)?.forward ?? { x: 0, z: 1 };
    this.forward = [x, z];
  }

  measure(clip: AnimationClip, { range, mirror, timeScale, cycleOffset, at, planar }: ClipSettings = {}): ClipMeasure {
    const axes = planar ? { parameters: ['v', 'v'] } : { parameter: 'v' };
    const children = [{ clip: 'clip', range, mirror, timeScale, cycleOffset, at }];
    const tree = JSON.stringify({ type: 'gait', ...axes, children });
    const byTree = this.known.get(clip) ?? new Map<string, ClipMeasure>();
    const found = byTree.get(tree) ?? this.inTree(clip, JSON.parse(tree));
    this.known.set(clip, byTree.set(tree, found));
    return found;
  }

  private inTree(source: AnimationClip, blend: object): ClipMeasure {
    const { skeleton, model, all } = this.nodes;
    const layers = [{ name: 'Base', states: [{ name: 'Gait', blend }] }];
    const graph = graphOf({ version: 1, parameters: { v: { type: 'float' } }, layers });
    let set: ClipSet;
    try {
      set = new ClipSet(graph, new Map([['clip', source]]), new TrackBinder(this.nodes, [source], graph.mirrors));
    } catch (error) {
      // The tree refuses a clip that has neither footfalls nor travel.
      if (error instanceof FramechartError) return STILL;
      throw error;
    }
    const [clip] = set.clips;
    const { children } = set.mixes[0][0].parts[0];
    const [{ x, z, measured }] = measureGaits(children, set.clips, skeleton, '');
    const scale = measured ? Math.abs(model.scale.z) : 1;
    const legs = legsOf(skeleton);
    const contacts = legs ? footfallsOf(clip, skeleton, legs).contacts : [];
    const carried = clip.tracks.flatMap(({ drift, channel }) => (drift ? channel.bone : []));
    return {
      x: x * scale,
      z: z * scale,
      footfalls: contacts.map((times) =>
        runsOf(Array.from(times, (time) => time > 0)).map(
          ([start, length]) => [start / times.length, (start + length) / times.length] as const,
        ),
      ),
      cycles: children[0].cycles,
      offset: children[0].cycleOffset,
      carrier: all[Math.min(...carried.filter((bone) => this.carriesBody(bone)))],
    };
  }

  /** A door that slides, or a sword that is thrown, travels too. */
  private carriesBody(bone: number): boolean {
    const { all, skeleton } = this.nodes;
    const { hips } = skeleton.humanoid;
    if (hips !== undefined) return bone === hips || skeleton.hangsFrom(hips, bone);
    const bonesIn = (node: Object3D): number => node.getObjectsByProperty('isBone', true).length;
    return bonesIn(all[bone]) > bonesIn(all[0]) / 2;
  }
}
