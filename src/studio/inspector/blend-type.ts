import type { BlendTree, Controller } from 'framechart/three';
import * as edits from '../../controller/edits/index.js';

/** For a tree that a change of type made: the tree that the user had set up, and the controller before and after. */
const origins = new WeakMap<BlendTree, { tree: BlendTree; before: Controller; after: Controller }>();

/**
 * Changes a tree's type. No type can hold all of another's values, so each of a run of changes starts from the tree as
 * it was last edited, and going back to its type gives that tree again. Otherwise, a 2D tree that is made 1D takes its
 * thresholds from the axis that tells its children apart.
 */
export function changeBlendType(
  controller: Controller,
  at: edits.MotionAddress,
  type: BlendTree['type'],
  planar?: boolean,
): Controller {
  const treeIn = (holder: Controller): BlendTree => edits.motionAt(holder, at)?.blend as BlendTree;
  const origin = origins.get(treeIn(controller));
  const canRead = (name: string): boolean => edits.isNumeric(controller.parameters?.[name] ?? { type: 'bool' });
  let before = controller;
  if (origin?.after === controller) before = origin.before;
  else if (origin && edits.parametersOf(origin.tree).every(canRead))
    before = edits.updateMotion(controller, at, { blend: origin.tree });
  let after = edits.setBlendType(before, at, type, planar);
  // A game moves the model at the speed that it gives a gait, so root motion would move it a second time.
  const wasGait = treeIn(origin?.after === controller ? before : controller).type === 'gait';
  if (wasGait !== (type === 'gait') && at.children.length === 0 && !controller.layers[at.layer].sync)
    after = edits.updateState(after, at, { rootMotion: wasGait && undefined });
  if (treeIn(after) !== treeIn(before)) origins.set(treeIn(after), { tree: treeIn(before), before, after });
  return after;
}
