import { Matrix4, type Object3D } from 'three';
import type { Parameters } from '../animation/playback/parameters.js';
import { type Legs, legsOf } from '../animation/skeleton/legs.js';
import { followersOf, looseBones } from '../animation/skeleton/loose-bones.js';
import { SkeletonPose } from '../animation/skeleton/pose.js';
import type { Skeleton } from '../animation/skeleton/skeleton.js';
import { FootContacts } from '../animation/stages/foot-contacts.js';
import type { LayerStack } from '../animation/stages/layers.js';
import type { HumanoidBone } from '../controller/humanoid-bones.js';
import { FramechartError, type FramechartErrorCode, quote } from '../runtime/errors.js';
import type { ModelNodes } from './model-nodes.js';

const place = new Matrix4();

/** Writes the matrix from an object's space to that of `top`, which it hangs from, or else to the world's. */
function climb(object: Object3D, top: Object3D | null, target: Matrix4): Matrix4 {
  target.identity();
  for (let node: Object3D | null = object; node && node !== top; node = node.parent) {
    if (node.matrixAutoUpdate) node.updateMatrix();
    target.premultiply(node.matrix);
  }
  return target;
}

/** A character's pose, as its constraints see it: after the clips have made it, and before the model is given it. */
export class Pose extends SkeletonPose {
  /** The names, parents, rest pose and humanoid bones. */
  readonly skeleton: Skeleton;
  /** What `bone` has found, so that a constraint may ask in every update. */
  private readonly bones = new Map<string, number>();
  private contacts: FootContacts | undefined = undefined;

  /** @internal */
  constructor(
    private readonly nodes: ModelNodes,
    values: Float64Array,
    private readonly stack: LayerStack,
    private readonly parameters: Parameters,
    private readonly title: string,
  ) {
    super(nodes.skeleton.parents, values);
    this.skeleton = nodes.skeleton;
  }

  /** The index of a node of the model, by its own name or its humanoid one. */
  bone(name: HumanoidBone | (string & {})): number {
    const known = this.bones.get(name);
    if (known !== undefined) return known;
    const { nodes } = this;
    const node = typeof name === 'string' ? nodes.named(name)[0] : undefined;
    const bone = node ? (nodes.indexes.get(node) as number) : -1;
    if (bone < 0 && nodes.model.getObjectByName(name))
      throw this.fault(`${quote(name)} was added to the model later. Add it before you make the Animator.`);
    if (bone < 0) throw this.fault(nodes.missing(name));
    if (bone === 0 || bone >= nodes.owned)
      throw this.fault(`${quote(name)} is not inside the model. Name one of its bones.`);
    this.bones.set(name, bone);
    return bone;
  }

  /** The bone that an object is, or that it hangs from as a prop does. It is -1 for an object outside the model. */
  boneOf(object: Object3D): number {
    const { all, indexes, model } = this.nodes;
    let found = -1;
    for (let node: Object3D | null = object; node; node = node.parent) {
      if (node === model) return Math.max(found, 0);
      const bone = indexes.get(node);
      // A prop that came with the model may have changed hands since.
      if (bone === undefined || all[this.parents[bone]] !== node.parent) found = -1;
      else if (found < 0) found = bone;
    }
    return -1;
  }

  /** Writes any object's world matrix. That of one inside the model, such as a prop, is as this pose has it. */
  locate(object: Object3D, target: Matrix4): Matrix4 {
    const bone = this.boneOf(object);
    if (bone < 0) return climb(object, null, target);
    return climb(object, this.nodes.all[bone], target).premultiply(this.matrixOf(bone));
  }

  /** The value of one of the animator's float parameters, as this pose was made with it. */
  getFloat(name: string): number {
    return this.parameters.posed[this.parameters.find(name, 'float')];
  }

  /**
   * For a humanoid's left foot and right, the seconds to the clips' nearest landing or lifting, up to 0.5. They are
   * positive while the foot is down. A third number is the share of the legs' pose that gait trees make. The array is reused.
   */
  footContacts(): ArrayLike<number> {
    if (!this.contacts) {
      this.needHumanoid('footContacts', 'Ask only on a model with two legs.');
      this.contacts = new FootContacts(this.stack, this.skeleton, legsOf(this.skeleton) as Legs);
    }
    this.contacts.measure();
    return this.contacts.values;
  }

  /** @internal Puts the pose where the model is now. False if the model is scaled to nothing. */
  followModel(): boolean {
    const { skeleton } = this;
    if (this.followers.length === 0) this.followers = followersOf(skeleton, looseBones(skeleton, skeleton.humanoid));
    return this.setRoot(climb(this.nodes.model, null, place));
  }

  /** @internal Refuses a model that is no humanoid. */
  needHumanoid(maker: string, fix: string): void {
    const { humanoid } = this.nodes;
    if (typeof humanoid === 'string')
      throw this.fault(`${maker} needs a humanoid, and the model is none: ${humanoid}. ${fix}`, 'NOT_HUMANOID');
  }

  /** @internal An error that names the animator. */
  fault(problem: string, code: FramechartErrorCode = 'BAD_ARGUMENT'): FramechartError {
    return new FramechartError(code, `${this.title}: ${problem}`);
  }
}
