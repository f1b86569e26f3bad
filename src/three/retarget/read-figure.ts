import { type Bone, type Matrix4, Object3D, Quaternion, Vector3 } from 'three';
import { Figure, type FigureSource, MODEL, type TrackTarget } from '../../animation/retarget/figure.js';
import { newTransform, storeTransform, type Transform } from '../../animation/skeleton/pose.js';
import { bindPose } from '../humanoid/bind-pose.js';
import type { BodyJoints } from '../humanoid/body.js';
import type { NeutralJoint } from '../humanoid/joints.js';
import { skeletonOf } from '../model-nodes.js';
import { restOf } from '../rest-pose.js';
import { destinationsIn } from './track-destination.js';

/** A figure, and the model that it was read from. */
export interface ModelFigure {
  readonly figure: Figure;
  /** By bone. */
  readonly nodes: readonly Object3D[];
  readonly destinationOf: ReturnType<typeof destinationsIn>;
}

/** Turns and moves a rest transform to where the skin was bound. False if it was there already. */
function moveToBind(rest: Transform, bound: Object3D['matrix']): boolean {
  const { position, quaternion, scale } = newTransform();
  const signs = new Vector3(...rest.scale.toArray().map((value) => Math.sign(value) || 1));
  bound.clone().scale(signs).decompose(position, quaternion, scale);
  const isTurned = quaternion.normalize().angleTo(rest.quaternion) > 0.01;
  if (isTurned) rest.quaternion.copy(quaternion);
  // A bone that is only longer or shorter than it was bound is the character's own build.
  const isAskew = position.angleTo(rest.position) > 0.02;
  const isMoved = isAskew && position.distanceTo(rest.position) > 0.02 * position.length() + 1e-4;
  if (isMoved) rest.position.copy(position);
  return isTurned || isMoved;
}

function skinOf(hips: Matrix4): FigureSource['skin'] {
  const hipsTurn = new Quaternion();
  hips.decompose(new Vector3(), hipsTurn, new Vector3());
  return { hipsTurn: hipsTurn.normalize(), origin: new Vector3().setFromMatrixPosition(hips.clone().invert()) };
}

/** Reads a humanoid's joints as a figure, in the pose that its skin was bound in, or else at rest. */
export function readFigure({ joints, body }: { joints: NeutralJoint[]; body: BodyJoints }): ModelFigure {
  const nodes = [new Object3D(), ...joints.map(({ node }) => node)];
  const model = nodes[MODEL];
  const indexes = new Map(nodes.map((node, bone) => [node, bone]));
  const bones = Object.entries(body).flatMap(([name, joint]) => (joint ? [[name, indexes.get(joint.node)]] : []));
  // The model's own transform, which the game sets, counts only if it is a bone.
  const transformOf = (node: Object3D): Transform =>
    node !== model || (node as Bone).isBone ? restOf(node) : newTransform();
  const skeleton = skeletonOf(nodes, transformOf, () => Object.fromEntries(bones));

  const bound = bindPose(model);
  const transforms = nodes.map((_, bone) => skeleton.rest.getLocal(bone, newTransform()));
  const moved = nodes.filter((node, bone) => {
    const local = bound.get(node)?.local;
    return local && moveToBind(transforms[bone], local);
  });
  const { skin, local } = bound.get(body.hips.node) ?? {};
  // The hips are the exception, as they may have sunk straight down.
  if (moved.length > 0 && local)
    transforms[indexes.get(body.hips.node) as number].position.setFromMatrixPosition(local);
  const neutral = skeleton.rest.local.slice();
  for (const [bone, transform] of transforms.entries()) storeTransform(transform, neutral, bone);
  // A file of clips may keep only a head's or a hand's skin, which says nothing of the rest.
  const coversLimbs = [body.leftLowerArm, body.rightLowerArm, body.leftLowerLeg, body.rightLowerLeg].every(({ node }) =>
    bound.has(node),
  );

  const destinationOf = destinationsIn(model);
  const targetOf = (name: string): TrackTarget | undefined => {
    const { node, property, index, isTransform } = destinationOf({ name });
    const bone = node && isTransform && indexes.get(node);
    return bone ? { bone, property, axis: index, eulerOrder: node.rotation.order } : undefined;
  };
  const source = {
    neutral,
    isPosed: moved.length > 0,
    skin: skin && coversLimbs && skin.determinant() > 0 ? skinOf(skin) : undefined,
    placement: restOf(model),
    targetOf,
  };
  return { figure: new Figure(skeleton, source), nodes, destinationOf };
}
