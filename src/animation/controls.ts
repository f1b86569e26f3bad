import { type GraphNode, isWithin } from '../controller/graph.js';
import type { HeardNames, Names } from '../controller/names.js';
import type { Engine } from '../runtime/engine/engine.js';
import { quote } from '../runtime/errors.js';
import { ADAPTER, type AnimatorAdapter, LINK } from '../runtime/link/animator-adapter.js';
import { AnimatorLink } from '../runtime/link/animator-link.js';
import { suggest } from '../runtime/suggestion.js';
import type { AnimatorCore } from './animator-core.js';
import { DrivenAnimator } from './driven.js';
import { checkPlayOptions, isAmount, type PlayOptions } from './play-options.js';
import type { AnimatorEventMap, Listeners } from './playback/events.js';
import type { LayerPlayer } from './playback/layer-player.js';
import { fadeOf, type LayerHandle, normalizedTimeOf } from './playback/layer-view.js';
import { TOP_SPEED } from './playback/playback.js';
import type { Visit } from './playback/playhead.js';
import type { SavedAnimator } from './save.js';

/** The key of an animator's insides, which no name in a subclass can clash with. */
export const CORE: unique symbol = /* @__PURE__ */ Symbol('core');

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

function go(core: AnimatorCore, player: LayerPlayer, node: GraphNode, seconds: number, visit: Visit | undefined): void {
  if (core.status === 'disposed' || (visit?.time === undefined && isWithin(player.current.state, node))) return;
  player.play(node, seconds, visit ?? {});
  if (core.status !== 'stepping') player.consume();
}

/** The calls that an Animator and a member of an AnimatorCrowd have in common. */
export class AnimatorControls<N extends Names = Names> {
  /** @internal */
  declare readonly [CORE]: AnimatorCore;
  /** @internal Made when a chart first asks for it. */
  [ADAPTER]: AnimatorAdapter | undefined = undefined;

  /** @internal */
  constructor(core: AnimatorCore) {
    this[CORE] = core;
  }

  /** How fast all of it runs: its clips, fades, damping and trigger buffers. 0 holds it still. */
  get speed(): number {
    return this[CORE].playback.speed;
  }

  set speed(speed: number) {
    if (!(isAmount(speed) && speed >= 0 && speed <= TOP_SPEED)) {
      this[CORE].refuse(
        'speed',
        speed,
        `a number from 0 to ${TOP_SPEED}. To play backward, give a state a negative speed`,
      );
    }
    this[CORE].playback.speed = speed;
  }

  /** Sets a float. `damping` replaces the parameter's own for this value; 0 sets it at once. */
  setFloat(name: N['float'], value: number, damping?: number): void {
    const index = this[CORE].playback.parameters.find(name, 'float');
    if (!Number.isFinite(value)) this[CORE].refuse(`the value for ${quote(name)}`, value, 'a finite number');
    if (damping !== undefined && !(isAmount(damping) && damping >= 0)) this[CORE].refuse('damping', damping, 'seconds');
    this[CORE].playback.parameters.setFloat(index, value, damping);
  }

  /** Sets an int. */
  setInteger(name: N['int'], value: number): void {
    const index = this[CORE].playback.parameters.find(name, 'int');
    if (!Number.isSafeInteger(value)) this[CORE].refuse(`the value for ${quote(name)}`, value, 'a whole number');
    this[CORE].playback.parameters.values[index] = value;
  }

  /** Sets a bool. */
  setBool(name: N['bool'], value: boolean): void {
    const index = this[CORE].playback.parameters.find(name, 'bool');
    if (typeof value !== 'boolean') this[CORE].refuse(`the value for ${quote(name)}`, value, 'true or false');
    this[CORE].playback.parameters.values[index] = value ? 1 : 0;
  }

  /** Sets a trigger, until a transition uses it or its `buffer` runs out. */
  setTrigger(name: N['trigger']): void {
    this[CORE].playback.parameters.setTrigger(this[CORE].playback.parameters.find(name, 'trigger'));
  }

  /** Clears a trigger that has not been used. */
  resetTrigger(name: N['trigger']): void {
    this[CORE].playback.parameters.values[this[CORE].playback.parameters.find(name, 'trigger')] = 0;
  }

  /** A float's value now, which trails the value set if it is damped. */
  getFloat(name: N['float']): number {
    return this[CORE].playback.parameters.values[this[CORE].playback.parameters.find(name, 'float')];
  }

  /** An int's value. */
  getInteger(name: N['int']): number {
    return this[CORE].playback.parameters.values[this[CORE].playback.parameters.find(name, 'int')];
  }

  /** A bool's value. */
  getBool(name: N['bool']): boolean {
    return this[CORE].playback.parameters.values[this[CORE].playback.parameters.find(name, 'bool')] !== 0;
  }

  /** Whether a trigger is waiting to be used. */
  getTrigger(name: N['trigger']): boolean {
    return this[CORE].playback.parameters.values[this[CORE].playback.parameters.find(name, 'trigger')] !== 0;
  }

  /** Sets a layer's weight, clamped from 0 to 1. The first layer always weighs 1. */
  setLayerWeight(layer: number | N['layer'], weight: number): void {
    const playing = this[CORE].layerOf(layer);
    if (!Number.isFinite(weight)) this[CORE].refuse('the weight', weight, 'a number from 0 to 1');
    if (playing.layer.index > 0) playing.weight = Math.max(0, Math.min(1, weight));
  }

  /** A layer's weight. */
  getLayerWeight(layer: number | N['layer']): number {
    return this[CORE].layerOf(layer).weight;
  }

  /** The state that a layer is in: the target, once a fade starts. */
  current(layer: number | N['layer'] = 0): CurrentState<N['state']> {
    const player = this[CORE].playerOf(layer);
    const { state } = player.current;
    return {
      name: (state?.name ?? '') as N['state'],
      path: state?.path ?? [],
      tag: state?.tag,
      normalizedTime: normalizedTimeOf(player),
      length: state ? player.passTime(player.current) : 0,
      loop: player.current.loop ?? state?.motion.loop ?? false,
    };
  }

  /** A layer's running fade: the state being left, and progress from 0 to 1. */
  fade(layer: number | N['layer'] = 0): { from: N['state']; progress: number } | undefined {
    return fadeOf(this[CORE].playerOf(layer)) as { from: N['state']; progress: number } | undefined;
  }

  /** Cuts to a state, named or by path. The one that `current()` names is left alone, unless given a time. */
  play(state: N['state'] | readonly string[], options?: PlayOptions<number | N['layer']>): void {
    this.crossFade(state, 0, options);
  }

  /** Fades to a state over `seconds`. The one that `current()` names is left alone, unless given a time. */
  crossFade(state: N['state'] | readonly string[], seconds: number, options?: PlayOptions<number | N['layer']>): void {
    const core = this[CORE];
    if (!(isAmount(seconds) && seconds >= 0)) core.refuse("the fade's length", seconds, 'seconds, 0 or more');
    if (options !== undefined) checkPlayOptions(core.title, options);
    const player = core.locate(state, options?.layer ?? -1);
    if (options) core.checkVisit(core.located, options);
    go(core, player, core.located, seconds, options);
  }

  /** Whether a layer's current state is inside a window: an event that has an `until`. It is false once the state is left. */
  during(name: HeardNames<N>): boolean {
    const { playback, stack, status } = this[CORE];
    const { windows } = stack.clipSet;
    if (!windows.has(name)) {
      throw this[CORE].fault(
        `there is no window ${quote(name)}. A window is an event that has an "until". ${suggest(name, windows)}`,
      );
    }
    for (let i = 0; i < playback.layers.length && status !== 'disposed'; i++) {
      if (playback.layers[i].during(name)) return true;
    }
    return false;
  }

  /** Listens for clip events (`event`), for states' `enter` and `exit`, or for `fadeEnd`. They fire only inside `update`. */
  addEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state'], HeardNames<N>>[Type]) => void,
  ): void {
    const { listeners } = this[CORE].announcer;
    if (this[CORE].status === 'disposed') return;
    if (!['event', 'enter', 'exit', 'fadeEnd'].includes(type))
      this[CORE].refuse('the event type', type, '"event", "enter", "exit" or "fadeEnd"');
    if (typeof listener !== 'function') this[CORE].refuse('the listener', listener, 'a function');
    this[CORE].announcer.unheard = false;
    const known: Listeners = listeners.get(type) ?? new Set();
    known.order = undefined;
    listeners.set(type, known.add(listener));
  }

  /** Stops a listener from being called, from this moment on. */
  removeEventListener<Type extends keyof AnimatorEventMap>(
    type: Type,
    listener: (event: AnimatorEventMap<N['state'], HeardNames<N>>[Type]) => void,
  ): void {
    const known = this[CORE].announcer.listeners.get(type);
    if (known?.delete(listener)) known.order = undefined;
  }

  /** The parameters, triggers, states, times and running fades, as plain JSON. */
  save(): SavedAnimator {
    return this[CORE].save();
  }

  /** Returns to a save and poses the model, firing no event. A save that does not fit is refused, and nothing changes. */
  restore(saved: SavedAnimator): void {
    this[CORE].planRestore(saved)();
  }

  /** @internal How a chart drives it. */
  [LINK](engine: Engine): AnimatorLink {
    this[ADAPTER] ??= new DrivenAnimator(this[CORE], this);
    return new AnimatorLink(engine, this[ADAPTER]);
  }

  /** @internal How `framechart/inspect` reaches the layers without importing three.js. */
  [Symbol.for('framechart.layers')](): LayerHandle[] {
    const core = this[CORE];
    const { playback } = core;
    return playback.layers.map((playing) => {
      const player = playback.playerOf(playing);
      const fadeTo = (node: GraphNode, seconds: number): void => go(core, player, node, seconds, undefined);
      return { playback, playing, player, runner: player.runner, fadeTo };
    });
  }
}
