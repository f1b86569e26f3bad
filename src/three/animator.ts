import type { AnimationClip, Object3D, Quaternion, Vector3 } from 'three';
import type { AnimatorEventMap } from '../animation/playback/events.js';
import { findDotted, findState, noSuchState } from '../animation/playback/find-state.js';
import type { LayerPlayer } from '../animation/playback/layer-player.js';
import { fadeOf, layerHandle, normalizedTimeOf } from '../animation/playback/layer-view.js';
import type { AnimatorLayerHandle } from '../animation/playback/layer-view-types.js';
import { LayerStack } from '../animation/playback/playback.js';
import type { LayerOutput } from '../animation/playback/playing-layer.js';
import type { RootMotionOptions } from '../animation/pose/root-motion.js';
import { planRestore } from '../animation/restore.js';
import { type SavedAnimator, saveAnimator } from '../animation/save.js';
import type { Controller } from '../controller/controller.js';
import { type GraphNode, isWithin } from '../controller/graph.js';
import type { Checked, ControllerJson, Names, NamesOf } from '../controller/names.js';
import { graphOf } from '../controller/parse-controller.js';
import { suggest } from '../controller/suggestion.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, reentrantCall } from '../runtime/errors.js';

/** Options of an `Animator`. */
export interface AnimatorOptions {
  /** Takes a node's travel out of the pose and reports it in `deltaPosition` and `deltaRotation`. */
  rootMotion?: string | RootMotionOptions;
}

/** Options of `play` and `crossFade`. */
export interface PlayOptions<Layer = number | string> {
  /** An index or a name. Default, or -1 as in Unity: the first layer that has the state. */
  layer?: Layer;
  /** The normalised time to start at. With it, the state restarts even if it is playing. */
  time?: number;
}

/** What a layer is playing. A layer with no states gives an empty name and path. */
export interface CurrentState<Name extends string = string> {
  name: Name;
  /** Its names from the layer's top. */
  path: readonly string[];
  tag: string | undefined;
  /** Passes since its start. It keeps growing past 1, looping or not. */
  normalizedTime: number;
  /** Seconds a pass, at the present speed and blend. */
  length: number;
  loop: boolean;
}

const isAmount = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= 1e9;

/**
 * Unity's Animator for three.js: it poses a model from a controller, each of whose layers is an XState machine.
 * Given a literal controller, its methods take only that controller's names. Any animator fits the plain type `Animator`.
 */
export class Animator<const C extends ControllerJson = Controller, N extends Names = NamesOf<C>> {
  /** The controller that it was made with. Later edits to that object do not reach the animator. */
  readonly controller: Controller;
  /** With `rootMotion`: how far the last update carried the model, in its own space. The vector is reused. */
  readonly deltaPosition: Vector3;
  /** With `rootMotion.turning`: how far the last update turned it. The quaternion is reused. */
  readonly deltaRotation: Quaternion;
  private readonly stack: LayerStack;
  private readonly title: string;
  private status: 'idle' | 'stepping' | 'announcing' | 'disposed' = 'idle';

  /**
   * Checks the controller against the clips and the model, and puts the model in its first pose.
   * @throws `BAD_CONTROLLER`, with the path of an unknown clip, state, parameter or node and the nearest valid name.
   */
  constructor(model: Object3D, clips: readonly AnimationClip[], controller: Checked<C>, options: AnimatorOptions = {}) {
    const graph = graphOf(controller);
    this.title = graph.title.replace('Controller', 'Animator');
    if (!model?.isObject3D) throw this.refuse('the model', model, 'an Object3D, such as gltf.scene');
    this.controller = controller as Controller;
    this.stack = new LayerStack(graph, model, clips, options.rootMotion);
    this.deltaPosition = this.stack.deltaPosition;
    this.deltaRotation = this.stack.deltaRotation;
  }

  /** Takes the transitions that are due, plays `deltaTime` seconds, poses the model, and then calls the listeners. */
  update(deltaTime = 0): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.title, deltaTime);
    if (!this.mayBegin('update')) return;
    this.status = 'stepping';
    try {
      this.stack.step(deltaTime);
      // An inspector that hears of a step may have disposed of it.
      if (this.status !== 'stepping') this.stack.rig.release();
      else this.status = 'announcing';
      this.stack.announcer.flush();
    } finally {
      if ((this.status as string) !== 'disposed') this.status = 'idle';
    }
  }

  /** Sets a float. `damping` replaces the parameter's own for this value; 0 sets it at once. */
  setFloat(name: N['float'], value: number, damping?: number): void {
    const index = this.stack.parameters.find(name, 'float');
    if (!Number.isFinite(value)) throw this.refuse(`the value for ${quote(name)}`, value, 'a finite number');
    if (damping !== undefined && !(isAmount(damping) && damping >= 0)) throw this.refuse('damping', damping, 'seconds');
    this.stack.parameters.setFloat(index, value, damping);
  }

  /** Sets an int. */
  setInteger(name: N['int'], value: number): void {
    const index = this.stack.parameters.find(name, 'int');
    if (!Number.isSafeInteger(value)) throw this.refuse(`the value for ${quote(name)}`, value, 'a whole number');
    this.stack.parameters.values[index] = value;
  }

  /** Sets a bool. */
  setBool(name: N['bool'], value: boolean): void {
    const index = this.stack.parameters.find(name, 'bool');
    if (typeof value !== 'boolean') throw this.refuse(`the value for ${quote(name)}`, value, 'true or false');
    this.stack.parameters.values[index] = value ? 1 : 0;
  }

  /** Sets a trigger, until a transition uses it or its `buffer` runs out. */
  setTrigger(name: N['trigger']): void {
    this.stack.parameters.setTrigger(this.stack.parameters.find(name, 'trigger'));
  }

  /** Clears a trigger that has not been used. */
  resetTrigger(name: N['trigger']): void {
    this.stack.parameters.values[this.stack.parameters.find(name, 'trigger')] = 0;
  }

  /** A float's value now, which trails the value set if it is damped. */
  getFloat(name: N['float']): number {
    return this.stack.parameters.values[this.stack.parameters.find(name, 'float')];
  }

  /** An int's value. */
  getInteger(name: N['int']): number {
    return this.stack.parameters.values[this.stack.parameters.find(name, 'int')];
  }

  /** A bool's value. */
  getBool(name: N['bool']): boolean {
    return this.stack.parameters.values[this.stack.parameters.find(name, 'bool')] !== 0;
  }

  /** Whether a trigger is waiting to be used. */
  getTrigger(name: N['trigger']): boolean {
    return this.stack.parameters.values[this.stack.parameters.find(name, 'trigger')] !== 0;
  }

  /** Sets a layer's weight, clamped from 0 to 1. The first layer always weighs 1. */
  setLayerWeight(layer: number | N['layer'], weight: number): void {
    const output = this.outputOf(layer);
    if (!Number.isFinite(weight)) throw this.refuse('the weight', weight, 'a number from 0 to 1');
    if (output.layer.index > 0) output.weight = Math.max(0, Math.min(1, weight));
  }

  /** A layer's weight. */
  getLayerWeight(layer: number | N['layer']): number {
    return this.outputOf(layer).weight;
  }

  /** The state that a layer is in: the target, once a fade starts. */
  current(layer: number | N['layer'] = 0): CurrentState<N['state']> {
    const { player } = this.outputOf(layer);
    const { state } = player.current;
    return {
      name: (state?.name ?? '') as N['state'],
      path: state?.path ?? [],
      tag: state?.tag,
      normalizedTime: normalizedTimeOf(player),
      length: state ? player.passTime(state) : 0,
      loop: state?.motion.loop ?? false,
    };
  }

  /** A layer's running fade: the state being left, and progress from 0 to 1. */
  fade(layer: number | N['layer'] = 0): { from: N['state']; progress: number } | undefined {
    return fadeOf(this.outputOf(layer).player) as { from: N['state']; progress: number } | undefined;
  }

  /** Cuts to a state, named or by path. The one that `current()` names is left alone, unless given a time. */
  play(state: N['state'] | readonly string[], options?: PlayOptions<number | N['layer']>): void {
    this.crossFade(state, 0, options);
  }

  /** Fades to a state over `seconds`. The one that `current()` names is left alone, unless given a time. */
  crossFade(state: N['state'] | readonly string[], seconds: number, options?: PlayOptions<number | N['layer']>): void {
    if (!(isAmount(seconds) && seconds >= 0)) throw this.refuse("the fade's length", seconds, 'seconds, 0 or more');
    if (options !== undefined && Object(options) !== options) throw this.refuse('options', options, '{ layer, time }');
    const time = options?.time;
    if (time !== undefined && !isAmount(time)) throw this.refuse('time', time, 'a normalised time');
    const layer = options?.layer ?? -1;
    const only = layer === -1 ? undefined : this.outputOf(layer).player;
    const { players } = this.stack;
    for (let i = 0; i < 2 * players.length; i++) {
      const player = players[i % players.length];
      if (only && player !== only) continue;
      const node = i < players.length ? findState(player, state) : findDotted(player, state);
      if (!node) continue;
      this.go(player, node, seconds, time);
      return;
    }
    throw noSuchState(this.title, only ? [only] : players, state);
  }

  /** Listens for clip events (`event`), or for states' `enter` and `exit`. They fire only inside `update`. */
  addEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state']>[Type]) => void,
  ): void {
    const { listeners } = this.stack.announcer;
    if (this.status === 'disposed') return;
    const known = listeners.get(type);
    if (!known) throw this.refuse('the event type', type, '"event", "enter" or "exit"');
    if (typeof listener !== 'function') throw this.refuse('the listener', listener, 'a function');
    if (!known.includes(listener)) listeners.set(type, [...known, listener]);
  }

  /** Stops a listener from being called, from this moment on. */
  removeEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state']>[Type]) => void,
  ): void {
    const { listeners } = this.stack.announcer;
    const others = listeners.get(type)?.filter((other) => other !== listener);
    if (others) listeners.set(type, others);
  }

  /** The parameters, triggers, states, times and running fades, as plain JSON. */
  save(): SavedAnimator {
    this.mayBegin('save');
    return saveAnimator(this.stack);
  }

  /** Returns to a save and poses the model, firing no event. A save that does not fit is refused, and nothing changes. */
  restore(saved: SavedAnimator): void {
    if (!this.mayBegin('restore')) {
      throw new FramechartError('BAD_ARGUMENT', `${this.title}: it has been disposed of. Restore into a new one.`);
    }
    planRestore(this.stack, saved, this.title)();
  }

  /** Stops for good: drops the listeners, and puts the model back as it was found. Later updates do nothing. */
  dispose(): void {
    if (this.status === 'disposed') return;
    this.status = 'disposed';
    const { announcer, rig, players } = this.stack;
    announcer.listeners.clear();
    rig.release();
    this.stack.clearTravel();
    for (const { runner } of players) runner.stop();
  }

  /** @internal How `framechart/inspect` reaches the layers without importing three.js. */
  [Symbol.for('framechart.layers')](): AnimatorLayerHandle[] {
    return this.stack.outputs.map((output) =>
      layerHandle(this.stack, output, (node, seconds) => this.go(output.player, node, seconds, undefined)),
    );
  }

  private go(player: LayerPlayer, node: GraphNode, seconds: number, time: number | undefined): void {
    if (this.status === 'disposed' || (time === undefined && isWithin(player.current.state, node))) return;
    player.play(node, seconds, time ?? 0);
    if (this.status !== 'stepping') player.consume();
  }

  /** False once disposed of. It refuses a call from inside an update. */
  private mayBegin(method: string): boolean {
    if (this.status === 'stepping' || this.status === 'announcing') throw reentrantCall(this.title, method);
    return this.status === 'idle';
  }

  private outputOf(layer: number | string): LayerOutput {
    const { outputs } = this.stack;
    if (typeof layer === 'number' && outputs[layer]) return outputs[layer];
    for (let i = 0; i < outputs.length; i++) if (outputs[i].layer.definition.name === layer) return outputs[i];
    const names = outputs.map((output) => output.layer.definition.name);
    throw new FramechartError(
      'UNKNOWN_LAYER',
      `${this.title}: there is no layer ${quote(layer)}. ${suggest(layer, names)}`,
    );
  }

  private refuse(what: string, value: unknown, wanted: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `${this.title}: ${what} is ${quote(value)}. Pass ${wanted}.`);
  }
}
