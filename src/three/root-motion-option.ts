import { type Object3D, Quaternion, Vector3 } from 'three';
import type { LayerStack } from '../animation/stages/layers.js';
import { RootMotion } from '../animation/stages/root-motion.js';
import { RootSpace } from '../animation/stages/root-space.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { ModelNodes } from './model-nodes.js';
import type { Binding } from './track-binder.js';

/** Which of a node's movement is taken out of the pose and handed to the caller. */
export interface RootMotionOptions {
  /** The node that carries the character along, usually the root bone or `hips`. */
  node: string;
  /** Also take movement along the vertical. Default false: jumps and bobbing stay in the pose. */
  vertical?: boolean;
  /** Also take turning about the vertical. Default false. */
  turning?: boolean;
  /** Which of the model's own axes is its vertical. Default: Y, or another if the model is tipped to stand that one up. */
  up?: 'x' | 'y' | 'z';
}

/** Tells the stage which way is up for a model as it stands now. */
export function orientRootMotion(stage: RootMotion, model: Object3D, { up }: RootMotionOptions): void {
  const axis = up ? new Vector3().setComponent('xyz'.indexOf(up), 1) : model.up.clone();
  if (!up) axis.applyQuaternion(model.getWorldQuaternion(new Quaternion()).invert());
  stage.orient(axis, up !== undefined);
}

/** Adds the root motion stage to a stack. */
export function addRootMotion(
  stack: LayerStack,
  nodes: ModelNodes,
  bindings: readonly (Binding | undefined)[],
  options: RootMotionOptions,
  title: string,
): RootMotion {
  const { vertical = false, turning = false, up = 'y' } = options;
  const name = String(options.node);
  const place = `${title}, in the rootMotion option`;
  const refusal = (problem: string): FramechartError => new FramechartError('BAD_ARGUMENT', `${place}: ${problem}`);
  if (!['x', 'y', 'z'].includes(up)) throw refusal(`up is ${quote(up)}. Pass "x", "y" or "z".`);
  const [node] = nodes.named(name);
  if (!node) throw new FramechartError('BAD_CONTROLLER', `${place}: ${nodes.missing(name)}`);
  const [position, quaternion] = ['position', turning && 'quaternion'].map((property, i) =>
    stack.clipSet.channels.find(
      ({ index, size }) => bindings[index]?.node === node && bindings[index].property === property && size === 3 + i,
    ),
  );
  if (!(position ?? quaternion) || node === nodes.model) {
    const problem =
      (position ?? quaternion) ? 'is the model itself, which you move' : "is moved by none of the controller's clips";
    throw refusal(`${quote(name)} ${problem}. Name the bone that travels.`);
  }
  const space = new RootSpace(nodes.skeleton, nodes.all.indexOf(node));
  const stage = new RootMotion(stack.clipSet, space, position, quaternion, vertical, stack.layers);
  orientRootMotion(stage, nodes.model, options);
  return stage;
}
