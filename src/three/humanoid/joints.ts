import { type Bone, Matrix4, type Object3D, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { bindPose, restMatrix } from './bind-pose.js';

/** A node of a model, as it stands in the model's most neutral known pose. */
export interface NeutralJoint {
  node: Object3D;
  parent?: NeutralJoint;
  /** The children that belong to the skeleton. Meshes and props are left out. */
  children: NeutralJoint[];
  /** In the model's space, so that where the game has put the model makes no difference. */
  matrix: Matrix4;
  at: Vector3;
  /** Whether a skin says how it stands. If not, it may have been saved in any pose. */
  isBound: boolean;
}

const isPlain = (node: Object3D): boolean => node.type === 'Object3D';

/** The model and its skeleton, parents first. In a model with no `Bone`, such as a jointed toy, every node counts. */
export function jointsOf(model: Object3D): NeutralJoint[] {
  const bound = bindPose(model);
  const skeleton = new Set<Object3D | null>();
  model.traverse((node) => {
    if (!(node as Bone).isBone) return;
    for (let above: Object3D | null = node; above && !skeleton.has(above); above = above.parent) skeleton.add(above);
  });
  // glTF leaves a bone that moves no skin as a plain node: a fingertip, or all the limbs if only the head has a skin.
  model.traverse((node) => {
    const { parent } = node;
    if (isPlain(node) && parent && skeleton.has(parent) && (isPlain(parent) || 'isBone' in parent)) skeleton.add(node);
  });
  const joints: NeutralJoint[] = [];
  const add = (node: Object3D, parent?: NeutralJoint): void => {
    const matrix = parent || (node as Bone).isBone ? (bound.get(node)?.local ?? restMatrix(node)) : new Matrix4();
    if (parent) matrix.premultiply(parent.matrix);
    const at = new Vector3().setFromMatrixPosition(matrix);
    const joint = { node, parent, children: [], matrix, at, isBound: bound.has(node) };
    joints.push(joint);
    parent?.children.push(joint);
    for (const child of node.children) {
      // FBXLoader hangs a copy of a bone under it for each further mesh that it moves.
      const isCopy = child.name && child.name === node.name && !child.children.length && !child.position.length();
      if (!isCopy && (!skeleton.size || skeleton.has(child))) add(child, joint);
    }
  };
  add(model);
  return joints;
}

/** A joint and all above it, nearest first. */
export function lineage(joint?: NeutralJoint): NeutralJoint[] {
  const line = [];
  for (; joint; joint = joint.parent) line.push(joint);
  return line;
}

/** All below a joint, nearest first. */
export function below(joint: NeutralJoint): NeutralJoint[] {
  const all = [...joint.children];
  for (const each of all) all.push(...each.children);
  return all;
}

/** The joint that both hang from. */
export function fork(a: NeutralJoint, b: NeutralJoint): NeutralJoint {
  const line = lineage(b);
  return lineage(a).find((joint) => line.includes(joint)) as NeutralJoint;
}

/** The way from one joint to another. */
export function span(from: NeutralJoint, to: NeutralJoint): Vector3 {
  return to.at.clone().sub(from.at);
}

/** The distance between two joints. */
export function gap(a: NeutralJoint, b: NeutralJoint): number {
  return a.at.distanceTo(b.at);
}

/** The length of the bones from a joint down to another, which no pose changes. 0 if that does not hang from it. */
export function lengthDown(top: NeutralJoint, bottom: NeutralJoint): number {
  const line = lineage(bottom);
  return line.slice(1, line.indexOf(top) + 1).reduce((sum, joint, at) => sum + gap(joint, line[at]), 0);
}

/** The point halfway between two joints. */
export function middle(a: NeutralJoint, b: NeutralJoint): Vector3 {
  return a.at.clone().lerp(b.at, 0.5);
}

/** The farthest joint that hangs from this one, or else itself. */
export function tipOf(joint: NeutralJoint): NeutralJoint {
  return best(below(joint), (each) => gap(each, joint)) ?? joint;
}
