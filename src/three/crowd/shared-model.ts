import { type AnimationClip, Color, Group, type Matrix4, type Object3D, type Quaternion, type Vector3 } from 'three';
import { Blend } from '../../animation/clips/blend.js';
import { SkeletonPose } from '../../animation/skeleton/pose.js';
import type { Graph } from '../../controller/graph.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { suggest } from '../../runtime/suggestion.js';
import { fitRig, type Rig } from '../rig.js';
import { listed, type Warn } from '../warnings.js';
import { Armature } from './armature.js';
import { BakedClips, BakePlan } from './bake.js';
import { type Batch, batchesOf } from './batches.js';
import type { MemberCore } from './member-core.js';
import type { CrowdSettings } from './options.js';
import { ROWS } from './painter.js';
import { SubmeshReader } from './submeshes.js';
import { shapeFor, texelsWithin } from './texel-table.js';

/** Shaders are told places in a table as floats, which count exactly up to the texels of a texture this wide. */
const WIDEST_TABLE = 4096;

/** Something that has a place in a crowd. */
export interface Transform {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

/** What all the members of a crowd share: the model's meshes and bones, and its clips, baked. The model is only read. */
export class SharedModel implements Transform {
  /** What the members are placed in. */
  readonly object = new Group();
  readonly rig: Rig;
  readonly armature: Armature;
  /** The model's own, and then each further level's. */
  readonly levels: readonly (readonly Batch[])[];
  readonly baked: BakedClips;
  /** How a new member starts. */
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
  readonly color = new Color();
  readonly hidden: number;
  private readonly props: readonly Object3D[];
  /** Buffers to pose one member at a time on the processor, for rays and for those who ask where a bone is. */
  private readonly blend: Blend;
  private readonly posed: SkeletonPose;

  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    graph: Graph,
    private readonly settings: CrowdSettings,
    private readonly title: string,
    warn: Warn,
  ) {
    this.rig = fitRig(graph, model, clips, settings.rootMotion, warn);
    const { nodes, clipSet, bindings } = this.rig;
    const armature = new Armature(nodes, clipSet.channels, bindings);
    this.armature = armature;
    if (armature.unplayed.length > 0) {
      warn(
        `the tracks ${listed(armature.unplayed)} will not be played. A crowd plays only the whole position, quaternion and scale of the nodes inside its model. A character that needs more must have an Animator.`,
      );
    }
    this.props = settings.props.map((name) => nodes.all[this.indexOf(name)]);
    this.hidden = this.props.reduce((bits, node, bit) => (node.visible ? bits : bits | (1 << bit)), 0);
    this.levels = [model, ...settings.levels.map((level) => level.model)].map((root, i) => {
      const submeshes = root ? new SubmeshReader(armature, root, this.props, title, warn).submeshes : [];
      if (root && submeshes.length === 0) {
        warn(`${i ? `levels[${i - 1}].model` : 'the model'} has no visible mesh, so there is nothing to draw.`);
      }
      return batchesOf(submeshes);
    });
    const plan = new BakePlan(armature, this.rig, settings.sampleRate);
    const limit = settings.maxTextureSize;
    const problem =
      this.clipSizeProblem(plan.texels, Math.min(limit, WIDEST_TABLE)) ?? this.sizeProblem(settings.capacity, limit);
    if (problem) throw new FramechartError('LIMIT_EXCEEDED', `${title}: ${problem}`);
    this.baked = new BakedClips(plan);
    this.blend = new Blend(clipSet);
    this.posed = new SkeletonPose(nodes.skeleton.parents, this.blend.values);
    this.position = model.position.clone();
    this.quaternion = model.quaternion.clone();
    this.scale = model.scale.clone();
  }

  /** What is wrong, if the poses of this many members do not fit in a texture of this size. */
  sizeProblem(members: number, limit: number): string | undefined {
    const each = Math.max(this.armature.poseSize, this.armature.joints.length * ROWS, 4);
    const most = Math.floor(texelsWithin(limit) / each);
    if (members <= most) return undefined;
    const fix = limit < this.settings.maxTextureSize ? '' : ', or raise maxTextureSize if the GPU allows it';
    return `${members} members need a texture size of ${shapeFor(members * each)[0]}, and the limit is ${limit}, which holds ${most} of this model. Share them among several crowds${fix}.`;
  }

  /** What is wrong, if this many baked texels do not fit in a texture of this size. */
  clipSizeProblem(texels: number, limit: number): string | undefined {
    if (texels <= texelsWithin(limit)) return undefined;
    return `its clips need a texture size of ${shapeFor(texels)[0]}, and the limit is ${limit}. Lower sampleRate from ${this.settings.sampleRate}, or give it a controller with fewer or shorter clips.`;
  }

  /** The index of a node that must exist. */
  indexOf(name: string): number {
    const { nodes } = this.rig;
    const node = typeof name === 'string' ? nodes.named(name)[0] : undefined;
    if (node) return nodes.all.indexOf(node);
    throw new FramechartError('BAD_ARGUMENT', `${this.title}: ${nodes.missing(name)}`);
  }

  /** The bit of a prop that must exist. */
  bitOf(name: string): number {
    const { props } = this.settings;
    const index = props.indexOf(name);
    if (index >= 0) return 1 << this.props.indexOf(this.props[index]);
    const problem = `${quote(name)} is not among the names in the props option. ${suggest(name, props)}`;
    throw new FramechartError('BAD_ARGUMENT', `${this.title}: ${problem}`);
  }

  /** Writes a member's world matrix. */
  worldMatrixOf({ position, quaternion, scale }: Transform, target: Matrix4): Matrix4 {
    this.object.updateWorldMatrix(true, false);
    return target.compose(position, quaternion, scale).premultiply(this.object.matrixWorld);
  }

  /** A member's pose now, in a buffer that the next call overwrites. */
  pose(core: MemberCore): SkeletonPose {
    core.catchUp();
    core.stack.sample(this.rig.nodes.skeleton.rest.local, this.blend);
    this.posed.changed(0);
    return this.posed;
  }
}
