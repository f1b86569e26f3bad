import { Blend } from '../animation/clips/blend.js';
import type { Span } from '../animation/playback/parameters.js';
import { legsOf } from '../animation/skeleton/legs.js';
import { Stride } from '../animation/stages/stride.js';
import type { Constraint } from './constraint.js';
import { ConstraintList } from './constraint-list.js';
import { ModelOutput } from './model-output.js';
import { Pose } from './pose.js';
import { returnToRest } from './rest-pose.js';
import type { Rig, Stages } from './rig.js';
import { type SkinBounds, trackSkins } from './skin-bounds.js';
import { UnplayedBones } from './unplayed-bones.js';
import type { Warn } from './warnings.js';

/** Takes one model's pose from the clips, through its constraints, to its nodes. */
export class PosePipeline {
  /** From the first that is added. */
  constraints: ConstraintList | undefined;
  /** The pose as the clips' channels, and the same numbers as a skeleton. */
  private readonly blend: Blend;
  private readonly pose: Pose;
  private readonly output: ModelOutput;
  private readonly skins: readonly SkinBounds[];
  private readonly stride: Stride | undefined;
  private unplayed: UnplayedBones | undefined = undefined;

  /** It takes over the model and the constraints of an `earlier` one. If those do not fit it throws, and nothing has changed. */
  constructor(
    private readonly rig: Rig,
    private readonly stages: Stages,
    title: string,
    warn: Warn,
    earlier: PosePipeline | undefined,
  ) {
    this.blend = new Blend(rig.clipSet);
    this.pose = new Pose(rig.nodes, this.blend.values, stages.stack, stages.playback.parameters, title);
    const legs = rig.clipSet.stride && legsOf(rig.nodes.skeleton);
    this.stride = legs && new Stride(rig.nodes.skeleton, legs, rig.clipSet.stride);
    this.constraints = earlier?.constraints;
    this.constraints?.adopt(this.pose);
    earlier?.release();
    returnToRest(rig.nodes.model);
    this.output = new ModelOutput(rig, warn);
    this.skins = trackSkins(rig.nodes.all);
  }

  addConstraint(constraint: Constraint): void {
    this.constraints ??= new ConstraintList(this.pose, this.stages.playback.announcer.errors);
    this.constraints.add(constraint);
  }

  /** Poses the model as its playback stands. `sinceLast` is for the constraints. */
  run(sinceLast: Span): void {
    const { blend, pose, output, constraints, skins } = this;
    this.unplayed?.unconstrain();
    this.stages.stack.resample(output.rest, blend);
    const stride = this.stride?.isWanted(pose) ? this.stride : undefined;
    if (stride || (constraints && !constraints.isEmpty)) this.constrain(stride, sinceLast);
    else this.releaseUnplayed();
    // A constraint may have disposed of the animator.
    if (!output.isLive) return;
    output.write(blend);
    this.unplayed?.write();
    for (let i = 0; i < skins.length; i++) skins[i].forgetBox();
    output.checkRival();
  }

  /** Puts the model back as it was found. */
  release(): void {
    this.releaseUnplayed();
    this.output.release();
    for (const skin of this.skins) skin.release();
    this.constraints = undefined;
  }

  private constrain(stride: Stride | undefined, sinceLast: Span): void {
    this.unplayed ??= new UnplayedBones(this.rig.nodes, this.output, this.blend);
    this.unplayed.read();
    // A model that is scaled to nothing, as when it pops in, has no space to work in.
    if (!this.pose.followModel()) return;
    stride?.apply(this.pose);
    this.constraints?.apply(sinceLast);
  }

  private releaseUnplayed(): void {
    this.unplayed?.release();
    this.unplayed = undefined;
  }
}
