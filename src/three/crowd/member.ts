import { Color, Matrix4, type Quaternion, type Vector3 } from 'three';
import { AnimatorControls, CORE } from '../../animation/controls.js';
import type { HumanoidBone } from '../../controller/humanoid-bones.js';
import type { Names } from '../../controller/names.js';
import type { Engine } from '../../runtime/engine/engine.js';
import { ADAPTER, LINK } from '../../runtime/link/animator-adapter.js';
import type { AnimatorLink } from '../../runtime/link/animator-link.js';
import { MemberAdapter } from './member-adapter.js';
import type { MemberCore } from './member-core.js';
import { HIDDEN, SHARED, SIZE, TINT } from './member-keys.js';
import type { SharedModel } from './shared-model.js';

/** One character of an `AnimatorCrowd`, from its `add()`. It has an Animator's calls, and a place of its own. */
export class AnimatorCrowdMember<N extends Names = Names> extends AnimatorControls<N> {
  /** Within the crowd's `object`. It and `quaternion` start as the model's, as a clone's would. */
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  /** @internal Most games never ask for these two. Until one does, all members share them, and a frame has less to read. */
  [SIZE]: Vector3;
  /** @internal */
  [TINT]: Color;
  /** One that is not visible plays on, and is neither drawn nor hit by rays. */
  visible = true;
  /** @internal The bits of the props that it hides. */
  [HIDDEN]: number;
  /** @internal */
  declare readonly [CORE]: MemberCore;
  /** @internal */
  readonly [SHARED]: SharedModel;

  /** @internal */
  constructor(core: MemberCore, shared: SharedModel) {
    super(core);
    this[SHARED] = shared;
    this.position = shared.position.clone();
    this.quaternion = shared.quaternion.clone();
    this[SIZE] = shared.scale;
    this[TINT] = shared.color;
    this[HIDDEN] = shared.hidden;
  }

  /** It starts as the model's. */
  get scale(): Vector3 {
    if (this[SIZE] === this[SHARED].scale) this[SIZE] = this[SIZE].clone();
    this[CORE].scale = this[SIZE];
    // It may be about to change, and a gait tree's pace with it.
    if (this[SHARED].rig.clipSet.stride) this[CORE].catchUp();
    return this[SIZE];
  }

  /** Multiplies the colour of all its materials. It starts white. */
  get color(): Color {
    if (this[TINT] === this[SHARED].color) this[TINT] = new Color();
    return this[TINT];
  }

  /** With `rootMotion`: how far the last update carried it, in its own space. The vector is reused. */
  get deltaPosition(): Vector3 {
    return this[CORE].travel.position;
  }

  /** With `rootMotion.turning`: how far the last update turned it. The quaternion is reused. */
  get deltaRotation(): Quaternion {
    return this[CORE].travel.rotation;
  }

  /** Shows or hides, on this member alone, one of the nodes that the crowd's `props` option names. */
  showProp(name: string, shown = true): void {
    const bit = this[SHARED].bitOf(name);
    if (typeof shown !== 'boolean') this[CORE].refuse('shown', shown, 'true or false');
    this[HIDDEN] = shown ? this[HIDDEN] & ~bit : this[HIDDEN] | bit;
  }

  /**
   * The world matrix of a node of the model, by its own name or its humanoid one, as this member stands now.
   * It poses the member on the processor, which costs about as much as an Animator's update.
   */
  boneMatrix(name: HumanoidBone | (string & {}), target: Matrix4 = new Matrix4()): Matrix4 {
    const shared = this[SHARED];
    const node = shared.indexOf(name);
    return shared.worldMatrixOf(this, target).multiply(shared.pose(this[CORE]).matrixOf(node));
  }

  /** @internal */
  override [LINK](engine: Engine): AnimatorLink {
    this[ADAPTER] ??= new MemberAdapter(this[CORE], this);
    return super[LINK](engine);
  }

  /** @internal Code that was written for an Animator is told why this will not do. */
  addConstraint(): never {
    throw this[CORE].fault(
      'a member cannot have constraints, since the GPU poses it. Give this character an Animator.',
    );
  }

  /** @internal */
  attach(): never {
    throw this[CORE].fault(
      "a member has no bones of its own to attach to. Attach the prop to the model before you make the crowd, and name it in the crowd's props.",
    );
  }

  /** @internal */
  update(): never {
    throw this[CORE].fault("a member has no update() of its own. Call the crowd's, once a frame.");
  }
}
