import { type AnimationClip, type Object3D, Quaternion, Vector3 } from 'three';
import { AnimatorCore } from '../animation/animator-core.js';
import { carryOver } from '../animation/carry-over.js';
import type { Playback } from '../animation/playback/playback.js';
import type { SavedAnimator } from '../animation/save.js';
import type { LayerStack } from '../animation/stages/layers.js';
import type { RootMotion } from '../animation/stages/root-motion.js';
import type { Controller } from '../controller/controller.js';
import { graphOf } from '../controller/parse-controller.js';
import { quote } from '../runtime/errors.js';
import { ANY, CALLBACK, checkOptions, type Rule } from '../runtime/options.js';
import { checkClips, controllerFor } from './clip-choice.js';
import { ModelNodes } from './model-nodes.js';
import { PosePipeline } from './pose-pipeline.js';
import { fitRig, type Rig, stagesOf } from './rig.js';
import { orientRootMotion, type RootMotionOptions, rootMotionOptionsOf } from './root-motion-option.js';
import { warnOnce } from './warnings.js';

/** Options of an `Animator`. */
export interface AnimatorOptions {
  /** Takes a node's travel out of the pose and reports it in `deltaPosition` and `deltaRotation`. */
  rootMotion?: string | RootMotionOptions;
  /**
   * Unity's OnAnimatorMove. It is called in each update, before the constraints run, so that it can move the model.
   * Without `rootMotion` it is given no travel. The vector and the quaternion are reused.
   */
  onMove?: (deltaPosition: Vector3, deltaRotation: Quaternion) => void;
  /** Is given each warning, such as of a track that finds no node. Default: `console.warn`, once for all animators. */
  onWarning?: (message: string) => void;
}

/** The checks of `AnimatorOptions`. */
export const ANIMATOR_RULES: Record<keyof AnimatorOptions, Rule> = {
  rootMotion: ANY,
  onMove: CALLBACK,
  onWarning: CALLBACK,
};

/** One model under a controller: it fits the two together, and poses the model. */
export class AnimatedModel extends AnimatorCore {
  readonly travel = { position: new Vector3(), rotation: new Quaternion() };
  controller = undefined as unknown as Controller;
  playback = undefined as unknown as Playback;
  stack = undefined as unknown as LayerStack;
  pipeline = undefined as unknown as PosePipeline;
  rig = undefined as unknown as Rig;
  poseInterval = 0;
  /** How much of that interval has passed. */
  private phase = 0;
  /** Each model starts from a phase of its own, so that those with one interval do not all pose in the same frame. */
  private readonly firstPhase: number;
  /** The seconds since the last pose. */
  private readonly unposed = { deltaTime: 0 };
  private rootMotion: RootMotion | undefined = undefined;
  private clips: readonly AnimationClip[] = [];
  private readonly rootOptions: RootMotionOptions | undefined;
  private readonly onMove: AnimatorOptions['onMove'];
  private readonly onWarning: AnimatorOptions['onWarning'];
  /** Games often stand a model up just after they make its Animator, so the first update looks again. */
  private oriented = false;
  private hasWarned = false;
  /** Warnings wait until the model is in order, as a listener may throw. */
  private readonly warnings: string[] = [];
  private readonly warn = (problem: string): number => this.warnings.push(problem);

  constructor(
    private readonly model: Object3D,
    clips: readonly AnimationClip[],
    controller: unknown,
    options: AnimatorOptions,
  ) {
    super();
    checkOptions(this.title, options, ANIMATOR_RULES);
    const { rootMotion, onMove, onWarning } = options;
    this.rootOptions = rootMotionOptionsOf(rootMotion);
    this.onMove = onMove;
    this.onWarning = onWarning;
    if (!model?.isObject3D) throw this.fault(`the model is ${quote(model)}. Pass an Object3D, such as gltf.scene.`);
    this.firstPhase = (model.id * 0.618) % 1;
    if (Object.keys(ANIMATOR_RULES).some((name) => name in Object(controller))) {
      throw this.fault(
        'its options stand where the controller goes. Write new Animator(model, clips, undefined, options).',
      );
    }
    this.fit(controller, clips);
    this.pose();
    this.announcer.flush();
  }

  prepare(): void {
    const { rootPaths, clipSet } = this.rig;
    if (rootPaths && !this.oriented) orientRootMotion(rootPaths, this.model, this.rootOptions as RootMotionOptions);
    this.oriented = true;
    this.rootMotion?.clear();
    if (!clipSet.stride) return;
    const { parameters } = this.playback;
    parameters.modelScale = 1;
    for (let node: Object3D | null = this.model; node; node = node.parent)
      parameters.modelScale *= Math.abs(node.scale.z);
  }

  show(): void {
    const { position, rotation } = this.travel;
    if (this.rootMotion) this.rootMotion.read(this.travel);
    else this.clearTravel();
    try {
      this.onMove?.(position, rotation);
    } catch (error) {
      this.announcer.errors.push(error);
    }
    if (this.status === 'disposed') return;
    this.unposed.deltaTime += this.deltaTime;
    this.phase += this.deltaTime / this.poseInterval;
    if (this.phase < 1 && this.deltaTime > 0) return;
    this.pose();
  }

  showRestored({ constraints }: SavedAnimator): void {
    this.unposed.deltaTime = 0;
    this.pipeline.constraints?.restore(constraints);
    this.pose();
    // The game may have yet to put the model back, and this pose is no update: the next must go on from the save.
    this.pipeline.constraints?.restore(constraints);
  }

  pose(): void {
    this.phase = this.phase - Math.floor(this.phase) || this.firstPhase;
    this.pipeline.run(this.unposed);
    this.unposed.deltaTime = 0;
    if (this.warnings.length > 0) this.tellWarnings();
  }

  override save(): SavedAnimator {
    const saved = super.save();
    const constraints = this.pipeline.constraints?.save();
    return constraints ? { ...saved, constraints } : saved;
  }

  /** Warns outside an update, and once. */
  warnNow(problem: string): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    this.warn(problem);
    this.tellWarnings();
  }

  nodeNamed(name: string): Object3D {
    // What was attached after the model was looked over is found by looking again.
    const [node] = typeof name === 'string' ? [...this.rig.nodes.named(name), this.model.getObjectByName(name)] : [];
    if (node) return node;
    throw this.fault(new ModelNodes(this.model).missing(name));
  }

  replace(controller: unknown, clips: readonly AnimationClip[] = this.clips): void {
    const saved = this.save();
    const earlier = this.playback;
    this.fit(controller, clips);
    const carried = carryOver(saved, this.playback.graph, this.rig.clipSet, this.warn);
    try {
      this.planRestore(carried)();
    } finally {
      earlier.stop();
    }
  }

  /** Puts the model back as it was found. */
  release(): void {
    this.pipeline.release();
    this.clearTravel();
  }

  /** Takes up a controller and clips. If they do not fit it throws, and nothing has changed. */
  private fit(given: unknown, clips: readonly AnimationClip[]): void {
    checkClips(this.title, clips);
    const controller = given === undefined ? controllerFor(clips) : given;
    const graph = graphOf(controller);
    const warnings: string[] = [];
    const rig = fitRig(graph, this.model, clips, this.rootOptions, (problem) => warnings.push(problem));
    const stages = stagesOf(rig, this.announcer);
    const title = graph.title.replace('Controller', 'Animator');
    this.pipeline = new PosePipeline(rig, stages, title, this.warn, this.pipeline);
    this.warnings.push(...warnings);
    this.title = title;
    this.controller = controller as Controller;
    this.clips = clips.slice();
    this.rig = rig;
    this.playback = stages.playback;
    this.stack = stages.stack;
    this.rootMotion = stages.rootMotion;
  }

  private tellWarnings(): void {
    for (const problem of this.warnings.splice(0)) {
      const message = `${this.title}: ${problem}`;
      try {
        if (this.onWarning) this.onWarning(message);
        else warnOnce(this.clips[0] ?? this.playback.graph, message);
      } catch (error) {
        this.announcer.errors.push(error);
      }
    }
  }
}
