import type { Animator, BlendTree } from 'framechart/three';
import { Group, type Object3D, Vector3 } from 'three';
import { motionAt, type Path, parametersOf } from '../../controller/edits/index.js';
import { gaitTreeIn, meterOf } from '../work/measures.js';

/**
 * Moves the model as a game would. The picture scales it to fit and holds it in the middle, so the Animator is run with
 * the model in a world of its own, where it has its true size and really travels. The picture moves the ground instead.
 */
export class Treadmill {
  readonly #walker = new Group();
  /** Where the model has got to, in world units. */
  readonly position = this.#walker.position;
  /** That of the gait tree that is playing, if one is. */
  speed: number | undefined;

  /** The path of the last state of each name to play in each layer, since a fade gives only its source's name. */
  readonly #paths = new Map<string, Path>();

  /** Makes a call with the model in that world. */
  run(model: Object3D, call: () => void): void {
    const { parent } = model;
    this.#walker.add(model);
    try {
      call();
    } finally {
      if (parent) parent.add(model);
      else model.removeFromParent();
    }
  }

  /** Goes on for some seconds at the velocity that a gait tree is given, and otherwise by the root motion. */
  move(animator: Animator, model: Object3D, deltaTime: number): void {
    const velocity = new Vector3();
    let share = 0;
    const add = (layer: number, path: Path, weight: number): void => {
      const tree = gaitTreeIn(motionAt(animator.controller, { layer, path, children: [] }) ?? {});
      if (!tree) return;
      velocity.addScaledVector(velocityOf(tree, animator, model), weight);
      share += weight;
    };
    for (let layer = 0; layer < animator.controller.layers.length && share === 0; layer++) {
      const [fade, weight] = [animator.fade(layer), animator.getLayerWeight(layer)];
      const { name, path } = animator.current(layer);
      add(layer, path, weight * (fade?.progress ?? 1));
      if (fade) add(layer, this.#paths.get(`${layer} ${fade.from}`) ?? [], weight * (1 - fade.progress));
      this.#paths.set(`${layer} ${name}`, path);
    }
    this.speed = share > 0 ? velocity.length() : undefined;
    if (deltaTime === 0) return;
    const travel = animator.deltaPosition
      .clone()
      .multiply(model.scale)
      .multiplyScalar(1 - share);
    this.position.add(travel.addScaledVector(velocity, deltaTime).applyQuaternion(model.quaternion));
  }
}

function velocityOf(tree: BlendTree, animator: Animator, model: Object3D): Vector3 {
  const values = parametersOf(tree).map((name) =>
    animator.controller.parameters?.[name].type === 'int' ? animator.getInteger(name) : animator.getFloat(name),
  );
  const [x, z] = values.length === 2 ? values : meterOf(model).forward.map((part) => part * values[0]);
  return new Vector3(x, 0, z);
}
