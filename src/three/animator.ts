import type { AnimationClip, Object3D, Quaternion, Vector3 } from 'three';
import type { AnimatorEventMap } from '../animation/playback/events.js';
import { findDotted, findState, noSuchState } from '../animation/playback/find-state.js';
import type { LayerPlayer } from '../animation/playback/layer-player.js';
import { fadeOf, layerHandle, normalizedTimeOf } from '../animation/playback/layer-view.js';
import type { AnimatorLayerHandle } from '../animation/playback/layer-view-types.js';
import { type Playback, TOP_SPEED } from '../animation/playback/playback.js';
import type { PlayingLayer } from '../animation/playback/playing-layer.js';
import type { SavedAnimator } from '../animation/save.js';
import type { Controller } from '../controller/controller.js';
import { type GraphNode, isWithin } from '../controller/graph.js';
import type { HumanoidBone } from '../controller/humanoid-bones.js';
import type { Checked, ControllerJson, Names, NamesOf } from '../controller/names.js';
import { suggest } from '../controller/suggestion.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, reentrantCall } from '../runtime/errors.js';
import { AnimatedModel, type AnimatorOptions } from './animated-model.js';
import type { Constraint } from './constraint.js';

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
  /** The controller that it was made with, or last given. Later edits to that object do not reach the animator. */
  readonly controller: Controller;
  /** With `rootMotion`: how far the last update carried the model, in its own space. The vector is reused. */
  readonly deltaPosition: Vector3;
  /** With `rootMotion.turning`: how far the last update turned it. The quaternion is reused. */
  readonly deltaRotation: Quaternion;
  private readonly animated: AnimatedModel;
  private status: 'idle' | 'stepping' | 'announcing' | 'disposed' = 'idle';

  /**
   * Checks the controller against the clips and the model, and puts the model in its first pose. With no controller,
   * each clip is a looping state of its own name, and the first plays.
   * @throws `BAD_CONTROLLER`, with the path of an unknown clip, state, parameter or node and the nearest valid name.
   */
  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    controller?: Checked<C>,
    options: AnimatorOptions = {},
  ) {
    this.animated = new AnimatedModel(model, clips, controller, options);
    this.controller = this.animated.controller;
    this.deltaPosition = this.animated.deltaPosition;
    this.deltaRotation = this.animated.deltaRotation;
  }

  /** How fast all of it runs: its clips, fades, damping and trigger buffers. 0 holds it still. */
  get speed(): number {
    return this.playback.speed;
  }

  set speed(speed: number) {
    if (!(isAmount(speed) && speed >= 0 && speed <= TOP_SPEED)) {
      throw this.refuse(
        'speed',
        speed,
        `a number from 0 to ${TOP_SPEED}. To play backward, give a state a negative speed`,
      );
    }
    this.playback.speed = speed;
  }

  /** Takes the transitions that are due, plays `deltaTime` seconds, poses the model, and then calls the listeners. */
  update(deltaTime = 0): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.title, deltaTime);
    if (!this.mayBegin('update')) return;
    this.status = 'stepping';
    try {
      this.animated.step(deltaTime);
      // An inspector that hears of a step may have disposed of it.
      if (this.status !== 'stepping') this.animated.release();
      else this.status = 'announcing';
      this.animated.announcer.flush();
    } finally {
      if ((this.status as string) !== 'disposed') this.status = 'idle';
    }
  }

  /** Sets a float. `damping` replaces the parameter's own for this value; 0 sets it at once. */
  setFloat(name: N['float'], value: number, damping?: number): void {
    const index = this.playback.parameters.find(name, 'float');
    if (!Number.isFinite(value)) throw this.refuse(`the value for ${quote(name)}`, value, 'a finite number');
    if (damping !== undefined && !(isAmount(damping) && damping >= 0)) throw this.refuse('damping', damping, 'seconds');
    this.playback.parameters.setFloat(index, value, damping);
  }

  /** Sets an int. */
  setInteger(name: N['int'], value: number): void {
    const index = this.playback.parameters.find(name, 'int');
    if (!Number.isSafeInteger(value)) throw this.refuse(`the value for ${quote(name)}`, value, 'a whole number');
    this.playback.parameters.values[index] = value;
  }

  /** Sets a bool. */
  setBool(name: N['bool'], value: boolean): void {
    const index = this.playback.parameters.find(name, 'bool');
    if (typeof value !== 'boolean') throw this.refuse(`the value for ${quote(name)}`, value, 'true or false');
    this.playback.parameters.values[index] = value ? 1 : 0;
  }

  /** Sets a trigger, until a transition uses it or its `buffer` runs out. */
  setTrigger(name: N['trigger']): void {
    this.playback.parameters.setTrigger(this.playback.parameters.find(name, 'trigger'));
  }

  /** Clears a trigger that has not been used. */
  resetTrigger(name: N['trigger']): void {
    this.playback.parameters.values[this.playback.parameters.find(name, 'trigger')] = 0;
  }

  /** A float's value now, which trails the value set if it is damped. */
  getFloat(name: N['float']): number {
    return this.playback.parameters.values[this.playback.parameters.find(name, 'float')];
  }

  /** An int's value. */
  getInteger(name: N['int']): number {
    return this.playback.parameters.values[this.playback.parameters.find(name, 'int')];
  }

  /** A bool's value. */
  getBool(name: N['bool']): boolean {
    return this.playback.parameters.values[this.playback.parameters.find(name, 'bool')] !== 0;
  }

  /** Whether a trigger is waiting to be used. */
  getTrigger(name: N['trigger']): boolean {
    return this.playback.parameters.values[this.playback.parameters.find(name, 'trigger')] !== 0;
  }

  /** Sets a layer's weight, clamped from 0 to 1. The first layer always weighs 1. */
  setLayerWeight(layer: number | N['layer'], weight: number): void {
    const playing = this.layerOf(layer);
    if (!Number.isFinite(weight)) throw this.refuse('the weight', weight, 'a number from 0 to 1');
    if (playing.layer.index > 0) playing.weight = Math.max(0, Math.min(1, weight));
  }

  /** A layer's weight. */
  getLayerWeight(layer: number | N['layer']): number {
    return this.layerOf(layer).weight;
  }

  /** The state that a layer is in: the target, once a fade starts. */
  current(layer: number | N['layer'] = 0): CurrentState<N['state']> {
    const player = this.playerOf(layer);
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
    return fadeOf(this.playerOf(layer)) as { from: N['state']; progress: number } | undefined;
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
    const only = layer === -1 ? undefined : this.playerOf(layer);
    const { players } = this.playback;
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

  /** Listens for clip events (`event`), for states' `enter` and `exit`, or for `fadeEnd`. They fire only inside `update`. */
  addEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state']>[Type]) => void,
  ): void {
    const { listeners } = this.animated.announcer;
    if (this.status === 'disposed') return;
    const known = listeners.get(type);
    if (!known) throw this.refuse('the event type', type, '"event", "enter", "exit" or "fadeEnd"');
    if (typeof listener !== 'function') throw this.refuse('the listener', listener, 'a function');
    if (!known.includes(listener)) listeners.set(type, [...known, listener]);
  }

  /** Stops a listener from being called, from this moment on. */
  removeEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state']>[Type]) => void,
  ): void {
    const { listeners } = this.animated.announcer;
    const others = listeners.get(type)?.filter((other) => other !== listener);
    if (others) listeners.set(type, others);
  }

  /** A node of the model, by its own name or its humanoid one, such as `rightHand`. Add a prop to it to attach the prop. */
  bone(name: HumanoidBone | (string & {})): Object3D {
    return this.animated.nodeNamed(name);
  }

  /** Adds a constraint, which acts from the next update, after those added before it. It returns the constraint. */
  addConstraint<Added extends Constraint>(constraint: Added): Added {
    if (typeof constraint?.makeStage !== 'function')
      throw this.refuse('the constraint', constraint, 'what lookAt(), reach() or plantFeet() returns');
    if (this.status !== 'disposed') this.animated.addConstraint(constraint);
    return constraint;
  }

  /** Takes a constraint off. The next update shows nothing of it. */
  removeConstraint(constraint: Constraint): void {
    this.animated.constraints?.remove(constraint);
  }

  /** The parameters, triggers, states, times and running fades, as plain JSON. */
  save(): SavedAnimator {
    this.mayBegin('save');
    return this.animated.save();
  }

  /** Returns to a save and poses the model, firing no event. A save that does not fit is refused, and nothing changes. */
  restore(saved: SavedAnimator): void {
    if (!this.mayBegin('restore')) throw this.disposedOf('Restore into a new one.');
    this.animated.restore(saved);
  }

  /**
   * Goes on from where it is under another controller, and other clips if they are given. If the current state is gone,
   * it goes to the nearest that remains, and warns. A controller that does not fit is refused, and nothing changes.
   */
  replace(controller: ControllerJson | undefined, clips?: readonly AnimationClip[]): void {
    if (!this.mayBegin('replace')) throw this.disposedOf('Make a new one.');
    try {
      this.animated.replace(controller, clips);
    } finally {
      (this as { controller: Controller }).controller = this.animated.controller;
    }
  }

  /** Stops for good: drops the listeners, and puts the model back as it was found. Later updates do nothing. */
  dispose(): void {
    if (this.status === 'disposed') return;
    this.status = 'disposed';
    this.animated.announcer.listeners.clear();
    this.animated.release();
    this.playback.stop();
  }

  /** @internal How `framechart/inspect` reaches the layers without importing three.js. */
  [Symbol.for('framechart.layers')](): AnimatorLayerHandle[] {
    const { playback } = this;
    return playback.layers.map((layer) =>
      layerHandle(playback, layer, (node, seconds) => this.go(playback.playerOf(layer), node, seconds, undefined)),
    );
  }

  private get playback(): Playback {
    return this.animated.playback;
  }

  private get title(): string {
    return this.animated.title;
  }

  private disposedOf(fix: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `${this.title}: it has been disposed of. ${fix}`);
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

  private playerOf(layer: number | string): LayerPlayer {
    return this.playback.playerOf(this.layerOf(layer));
  }

  private layerOf(layer: number | string): PlayingLayer {
    const { layers } = this.playback;
    if (typeof layer === 'number' && layers[layer]) return layers[layer];
    for (let i = 0; i < layers.length; i++) if (layers[i].layer.definition.name === layer) return layers[i];
    const names = layers.map((playing) => playing.layer.definition.name);
    throw new FramechartError(
      'UNKNOWN_LAYER',
      `${this.title}: there is no layer ${quote(layer)}. ${suggest(layer, names)}`,
    );
  }

  private refuse(what: string, value: unknown, wanted: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `${this.title}: ${what} is ${quote(value)}. Pass ${wanted}.`);
  }
}
