import { type Object3D, Quaternion, Vector3 } from 'three';
import type { Channel } from '../animation/clips/clip-track.js';
import { ROTATION, STRIDE } from '../animation/skeleton/pose.js';
import { RootPaths } from '../animation/stages/root-paths.js';
import { RootSpace } from '../animation/stages/root-space.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { ANY, badArgument, checkOptions, FLAG, oneOfRule } from '../runtime/options.js';
import type { ModelNodes } from './model-nodes.js';

/**
 * Which of a node's movement is taken out of the pose and handed to the caller.
 * - Bones beside the node go with it, so feet that hang from the root, as in rigs made for IK, stay on their legs.
 * - A somersault does not turn the character. While the node is tipped more than 60° from the clip's first frame, the
 *   heading goes evenly from what it was before to what it is afterwards.
 * - A clip that starts further from the model's origin than a fifth of the body's size was cut from a longer one, and
 *   the node is brought back to where it rests. A smaller offset is a stance, and is kept. So is the direction that the
 *   clip faces at its start.
 */
export interface RootMotionOptions {
  /** The node that carries the character along, usually the root bone or `hips`. */
  node: string;
  /** Also take movement along the vertical. Default false: jumps and bobbing stay in the pose. */
  vertical?: boolean;
  /** Also take turning about the vertical. Default false. */
  turning?: boolean;
  /**
   * Which of the model's own axes is its vertical. Default: Y, or another if the model is tipped to stand that one up.
   * That is settled at the first update.
   */
  up?: 'x' | 'y' | 'z';
}

/** Tells the paths which way is up for a model as it stands now. */
export function orientRootMotion(paths: RootPaths, model: Object3D, { up }: RootMotionOptions): void {
  const axis = up ? new Vector3().setComponent('xyz'.indexOf(up), 1) : model.up.clone();
  if (!up) axis.applyQuaternion(model.getWorldQuaternion(new Quaternion()).invert());
  paths.orient(axis, up !== undefined);
}

/** Checks the option against a model and the channels of its clips. */
export function rootPathsOf(
  channels: readonly Channel[],
  nodes: ModelNodes,
  options: RootMotionOptions,
  title: string,
): RootPaths {
  const place = `${title}, in the rootMotion option`;
  checkOptions(place, options, { node: ANY, vertical: FLAG, turning: FLAG, up: oneOfRule('x', 'y', 'z') });
  const { vertical = false, turning = false } = options;
  const name = String(options.node);
  const [node] = nodes.named(name);
  if (!node) throw new FramechartError('BAD_CONTROLLER', `${place}: ${nodes.missing(name)}`);
  const bone = nodes.indexes.get(node) as number;
  const at = (offset: number): Channel | undefined =>
    channels.find((each) => each.bone === bone && each.offset === offset);
  const [position, quaternion] = [at(bone * STRIDE), turning ? at(bone * STRIDE + ROTATION) : undefined];
  if (!(position ?? quaternion)) {
    const problem = bone === 0 ? 'is the model itself, which you move' : "is moved by none of the controller's clips";
    throw badArgument(place, `${quote(name)} ${problem}. Name the bone that travels.`);
  }
  const moved = new Set(channels.filter((each) => each.offset === each.bone * STRIDE).map((each) => each.bone));
  const paths = new RootPaths(new RootSpace(nodes.skeleton, bone, vertical, moved), position, quaternion);
  orientRootMotion(paths, nodes.model, options);
  return paths;
}

/** The option in its long form. */
export function rootMotionOptionsOf(option: string | RootMotionOptions | undefined): RootMotionOptions | undefined {
  return typeof option === 'string' && option ? { node: option } : (option as RootMotionOptions) || undefined;
}
