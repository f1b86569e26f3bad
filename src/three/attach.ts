import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { type Figure, SIDES } from '../animation/retarget/figure.js';
import { orientationOf } from '../animation/retarget/orientation.js';
import { FINGERS, findTPose } from '../animation/retarget/t-pose.js';
import { restMatrix } from './humanoid/bind-pose.js';
import { readBody } from './humanoid/humanoid.js';
import type { ModelNodes } from './model-nodes.js';
import { readFigure } from './retarget/read-figure.js';

/** The palm's place, as shares of the way from the wrist to the knuckles: along the hand, and in from its bones. */
const PALM_ALONG = 0.75;
const PALM_DEPTH = 0.2;
/** That way, for a hand with no fingers, as a share of the forearm. */
const BARE_HAND = 0.35;

/** A node's matrix in some space at the model's own size, and the place and axes of a prop on it in that space. */
interface Socket {
  readonly holder: Matrix4;
  readonly position: Vector3;
  readonly axes: Quaternion;
}

/** The matrix from a node's space to the model's. It needs the model's own only for a node that is outside it. */
function matrixWithin(model: Object3D, node: Object3D, localOf: (node: Object3D) => Matrix4): Matrix4 {
  const matrix = new Matrix4();
  for (let each: Object3D | null = node; each; each = each.parent) {
    if (each === model) return matrix;
    matrix.premultiply(localOf(each));
  }
  model.updateWorldMatrix(true, false);
  return matrix.premultiply(model.matrixWorld.clone().invert());
}

function presentMatrix(node: Object3D): Matrix4 {
  if (node.matrixAutoUpdate) node.updateMatrix();
  return node.matrix;
}

/** A prop that is taken off keeps the scale that made up for its bone's. This is its size in the world, over that scale. */
const sizeFactors = new WeakMap<Object3D, Vector3>();

/** How large one of the model's units is in the world. X is negative if the model is inside out. */
function unitOf(model: Object3D): Vector3 {
  // The model may be scaled to nothing, as when it pops in.
  const unit = Math.abs(model.getWorldScale(new Vector3()).y) || 1;
  return new Vector3(model.matrixWorld.determinant() < 0 ? -unit : unit, unit, unit);
}

/** The scale within the model that leaves a prop as large as it is in the world, and the same way out. */
function sizeWithin(model: Object3D, prop: Object3D): Vector3 {
  const size = new Vector3();
  if (model.getObjectById(prop.id)) {
    matrixWithin(model, prop, presentMatrix).decompose(new Vector3(), new Quaternion(), size);
    return size;
  }
  const factor = prop.parent ? undefined : sizeFactors.get(prop);
  return (factor ? size.multiplyVectors(prop.scale, factor) : prop.getWorldScale(size)).divide(unitOf(model));
}

function humanoidSocket(figure: Figure, bone: number): Socket {
  const { bones, pose } = figure;
  const socket = { holder: pose.matrixOf(bone), position: figure.at(bone), axes: figure.swing(bone, new Quaternion()) };
  const [side, sign] = SIDES.find(([each]) => bones[`${each}Hand`] === bone) ?? [];
  if (!side || !sign) return socket;
  // In a T pose the fingers point out to the side, the thumb is ahead, and the palm faces down.
  const knuckles = FINGERS.slice(1).flatMap(([first]) => bones[`${side}${first}`] ?? []);
  const length =
    knuckles.reduce((sum, knuckle) => sum + figure.way(bone, knuckle).length() / knuckles.length, 0) ||
    BARE_HAND * figure.way(bones[`${side}LowerArm`], bone).length();
  socket.position.add(
    new Vector3(sign * PALM_ALONG, -PALM_DEPTH, 0).multiplyScalar(length).applyQuaternion(socket.axes),
  );
  const grip = new Matrix4().makeBasis(new Vector3(0, sign, 0), new Vector3(0, 0, 1), new Vector3(sign, 0, 0));
  socket.axes.multiply(new Quaternion().setFromRotationMatrix(grip));
  return socket;
}

function socketOn({ model, humanoid }: ModelNodes, node: Object3D): Socket {
  if (typeof humanoid !== 'string') {
    const { figure, nodes } = readFigure(readBody(model, {}, 'The model', 'bones'));
    figure.setAxes(orientationOf(figure).body);
    figure.tPose = findTPose(figure);
    if (nodes.includes(node)) return humanoidSocket(figure, nodes.indexOf(node));
  }
  const holder = matrixWithin(model, node, restMatrix);
  return { holder, position: new Vector3().setFromMatrixPosition(holder), axes: new Quaternion() };
}

/** Hangs a prop from a node of a model, in the same grip on every rig, and at the size that it has in the world. */
export function attach(nodes: ModelNodes, node: Object3D, prop: Object3D): void {
  const { holder, position, axes } = socketOn(nodes, node);
  const size = sizeWithin(nodes.model, prop);
  const local = new Matrix4().compose(position, axes, new Vector3(1, 1, 1)).premultiply(holder.clone().invert());
  local.decompose(prop.position, prop.quaternion, prop.scale);
  sizeFactors.set(prop, unitOf(nodes.model).divide(prop.scale));
  prop.scale.multiply(size);
  prop.updateMatrix();
  node.add(prop);
}
