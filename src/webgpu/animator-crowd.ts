import type { AnimationClip, Object3D } from 'three';
import type { Controller } from '../controller/controller.js';
import type { Checked, ControllerJson, Names, NamesOf } from '../controller/names.js';
import { CrowdBase } from '../three/crowd/crowd-base.js';
import type { AnimatorCrowdOptions } from '../three/crowd/options.js';
import { NodePainter } from './node-painter.js';

/**
 * Thousands of copies of one character, each with its own way through a controller, posed by the GPU.
 * This one draws with `WebGPURenderer`. The one in `framechart/three` draws with `WebGLRenderer`.
 */
export class AnimatorCrowd<
  const C extends ControllerJson = Controller,
  N extends Names = NamesOf<C>,
> extends CrowdBase<N> {
  /**
   * Copies the model's visible meshes, and bakes the controller's clips. With no controller, each clip is a looping state.
   * @throws `BAD_CONTROLLER` as an Animator does, or `LIMIT_EXCEEDED` if the clips or the capacity need too large a texture.
   */
  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    controller?: Checked<C>,
    options: AnimatorCrowdOptions = {},
  ) {
    super(model, clips, controller, options, NodePainter);
  }
}
