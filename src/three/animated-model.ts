import { type AnimationClip, type Object3D, Quaternion, Vector3 } from 'three';
import { carryOver } from '../animation/carry-over.js';
import { Performer } from '../animation/performer.js';
import type { Playback } from '../animation/playback/playback.js';
import type { Controller } from '../controller/controller.js';
import { graphOf } from '../controller/parse-controller.js';
import { suggest } from '../controller/suggestion.js';
import { quote } from '../runtime/errors.js';
import { checkClips, controllerFor } from './clip-choice.js';
import type { Constraint, ConstraintStage } from './constraint.js';
import { ModelNodes } from './model-nodes.js';
import { ModelOutput } from './model-output.js';
import { returnToRest } from './rest-pose.js';
import { fitRig, type Rig } from './rig.js';
import { orientRootMotion, type RootMotionOptions } from './root-motion-option.js';
import { warnOnce } from './warnings.js';

/** Options of an `Animator`. */
export interface AnimatorOptions {
  /** Takes a node's travel out of the pose and reports it in `deltaPosition` and `deltaRotation`. */
  rootMotion?: string | RootMotionOptions;
  /** Is given each warning, such as of a track that finds no node. Default: `console.warn`, once for all animators. */
  onWarning?: (message: string) => void;
}

const OPTIONS = ['rootMotion', 'onWarning'];

/** One model under a controller: it fits the two together, and poses the model. */
export class AnimatedModel extends Performer {
  readonly deltaPosition = new Vector3();
  readonly deltaRotation = new Quaternion();
  controller = undefined as unknown as Controller;
  playback = undefined as unknown as Playback;
  constraints: ConstraintStage | undefined = undefined;
  poseInterval = 0;
  /** How much of that interval has passed. */
  private phase = 0.5;
  private rig = undefined as unknown as Rig;
  private output = undefined as unknown as ModelOutput;
  private clips: readonly AnimationClip[] = [];
  private readonly rootMotion: RootMotionOptions | undefined;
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
    const { rootMotion, onWarning } = options;
    this.rootMotion = (typeof rootMotion === 'string' && rootMotion ? { node: rootMotion } : rootMotion || undefined) as
      | RootMotionOptions
      | undefined;
    this.onWarning = onWarning;
    if (!model?.isObject3D) throw this.fault(`the model is ${quote(model)}. Pass an Object3D, such as gltf.scene.`);
    if (OPTIONS.some((name) => name in Object(controller))) {
      throw this.fault(
        'its options stand where the controller goes. Write new Animator(model, clips, undefined, options).',
      );
    }
    this.fit(controller, clips);
    for (const name of Object.keys(options)) {
      if (!OPTIONS.includes(name)) this.warn(`there is no option ${quote(name)}. ${suggest(name, OPTIONS)}`);
    }
    this.rig.rootMotion?.clear();
    this.show();
    this.announcer.flush();
  }

  prepare(): void {
    const { rootMotion } = this.rig;
    if (rootMotion && !this.oriented) orientRootMotion(rootMotion, this.model, this.rootMotion as RootMotionOptions);
    this.oriented = true;
    rootMotion?.clear();
  }

  pose(): void {
    this.rig.stack.pose(this.constraints ?? this.output);
  }

  show(): void {
    const { rootMotion, playback } = this.rig;
    this.phase += this.deltaTime / this.poseInterval;
    if (!(this.phase < 1 && this.deltaTime > 0)) {
      // Each model starts from a phase of its own, so that those with one interval do not all pose in the same frame.
      this.phase = this.phase % 1 || (this.model.id * 0.618) % 1;
      this.pose();
    }
    rootMotion?.sum(this.deltaTime * playback.speed, this.deltaPosition, this.deltaRotation);
    this.output.checkRival();
    if (this.warnings.length > 0) this.tellWarnings();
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

  addConstraint(constraint: Constraint): void {
    const stage =
      this.constraints ?? constraint.makeStage(this.rig.nodes, this.output, this.announcer.errors, this.title);
    stage.add(constraint);
    this.constraints = stage;
  }

  replace(controller: unknown, clips: readonly AnimationClip[] = this.clips): void {
    const saved = this.save();
    const earlier = this.playback;
    this.fit(controller, clips);
    const carried = carryOver(saved, this.playback.graph, this.rig.stack.clipSet, this.warn);
    try {
      this.planRestore(carried)();
    } finally {
      earlier.stop();
    }
  }

  /** Puts the model back as it was found. */
  release(): void {
    this.constraints?.release();
    this.constraints = undefined;
    this.output.release();
    this.deltaPosition.set(0, 0, 0);
    this.deltaRotation.identity();
  }

  /** Takes up a controller and clips. If they do not fit it throws, and nothing has changed. */
  private fit(given: unknown, clips: readonly AnimationClip[]): void {
    checkClips(this.title, clips);
    const controller = given === undefined ? controllerFor(clips) : given;
    const graph = graphOf(controller);
    const warnings: string[] = [];
    const rig = fitRig(graph, this.model, clips, this.rootMotion, this.announcer, (problem) => warnings.push(problem));
    this.warnings.push(...warnings);
    this.title = graph.title.replace('Controller', 'Animator');
    this.controller = controller as Controller;
    this.clips = clips.slice();
    this.rig = rig;
    this.playback = rig.playback;
    this.stack = rig.stack;
    this.constraints?.undo();
    this.output?.release();
    returnToRest(this.model);
    this.output = new ModelOutput(rig.bindings, rig.stack.clipSet, this.warn);
    if (this.constraints) this.constraints.next = this.output;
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
