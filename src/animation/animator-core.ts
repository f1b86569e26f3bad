import type { GraphNode } from '../controller/graph.js';
import { FramechartError, quote, reentrantCall } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import { checkPlayOptions } from './play-options.js';
import { Announcer } from './playback/events.js';
import { findDotted, findState, noSuchState } from './playback/find-state.js';
import type { LayerPlayer } from './playback/layer-player.js';
import type { Playback } from './playback/playback.js';
import type { Visit } from './playback/playhead.js';
import type { PlayingLayer } from './playback/playing-layer.js';
import { RestorePlan } from './restore.js';
import { type SavedAnimator, saveAnimator } from './save.js';
import type { LayerStack } from './stages/layers.js';
import type { RootDelta } from './stages/root-motion.js';

/** A playback and whatever shows it: a model, or a place in a crowd. It keeps the order of work in an update. */
export abstract class AnimatorCore {
  readonly announcer = new Announcer();
  /** How errors name it. */
  title = 'Animator';
  abstract readonly playback: Playback;
  abstract readonly stack: LayerStack;
  /** The last update's root motion. */
  abstract readonly travel: RootDelta;
  status: 'idle' | 'stepping' | 'announcing' | 'disposed' = 'idle';
  /** The length of the update that is running. */
  deltaTime = 0;
  /** What `locate` found. */
  located = undefined as unknown as GraphNode;

  /** Gets ready for the playback to move. */
  abstract prepare(): void;
  /** Shows where the playback has got to, `deltaTime` seconds after `prepare`. */
  abstract show(): void;
  /** Shows a save that the playback has just been returned to. */
  abstract showRestored(saved: SavedAnimator): void;
  /** Stops showing it, for good. */
  abstract release(): void;

  /** Shows the end of an update, and calls the listeners. */
  finish(): void {
    try {
      // An inspector that hears of a step may have disposed of it.
      if (this.status === 'disposed') return;
      this.status = 'stepping';
      this.show();
      if (this.status === 'stepping') this.status = 'announcing';
      this.announcer.flush();
    } finally {
      if ((this.status as string) !== 'disposed') this.status = 'idle';
    }
  }

  save(): SavedAnimator {
    this.mayBegin('save');
    return saveAnimator(this.playback, this.stack, this.travel);
  }

  /** Checks a save, changing nothing, and gives the function that applies it. Call that before planning another. */
  planRestore(saved: unknown): () => void {
    if (!this.mayBegin('restore')) throw this.fault('it has been disposed of. Restore into a new one.');
    const plan = new RestorePlan(this.playback, this.stack, saved, this.title);
    return () => {
      plan.apply();
      const { travel = [0, 0, 0, 0, 0, 0, 1] } = plan.saved;
      this.travel.position.fromArray(travel);
      this.travel.rotation.fromArray(travel, 3);
      this.deltaTime = 0;
      this.prepare();
      this.showRestored(plan.saved);
      plan.announce();
    };
  }

  /** Without root motion, nothing else writes over what a save or the game has left in `travel`. */
  protected clearTravel(): void {
    this.travel.position.set(0, 0, 0);
    this.travel.rotation.identity();
  }

  /** False once disposed of. It refuses a call from inside an update. */
  mayBegin(method: string): boolean {
    if (this.status === 'stepping' || this.status === 'announcing') throw reentrantCall(this.title, method);
    return this.status === 'idle';
  }

  /** Refuses options that a state cannot be played with. A chart asks this of each `meta.play` before it starts. */
  checkVisit(_node: GraphNode, visit: Visit): void {
    checkPlayOptions(this.title, visit);
  }

  layerOf(layer: number | string): PlayingLayer {
    const { layers } = this.playback;
    if (typeof layer === 'number' && layers[layer]) return layers[layer];
    for (let i = 0; i < layers.length; i++) if (layers[i].layer.definition.name === layer) return layers[i];
    const names = layers.map((each) => each.layer.definition.name);
    throw new FramechartError(
      'UNKNOWN_LAYER',
      `${this.title}: there is no layer ${quote(layer)}. ${suggest(layer, names)}`,
    );
  }

  playerOf(layer: number | string): LayerPlayer {
    return this.playback.playerOf(this.layerOf(layer));
  }

  /** The player of the layer that has a state, which it leaves in `located`. */
  locate(state: string | readonly string[], layer: number | string = -1): LayerPlayer {
    const only = layer === -1 ? undefined : this.playerOf(layer);
    const { players } = this.playback;
    for (let i = 0; i < 2 * players.length; i++) {
      const player = players[i % players.length];
      if (only && player !== only) continue;
      this.located = (i < players.length ? findState(player, state) : findDotted(player, state)) as GraphNode;
      if (this.located) return player;
    }
    throw noSuchState(this.title, only ? [only] : players, state);
  }

  fault(problem: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `${this.title}: ${problem}`);
  }

  refuse(what: string, value: unknown, wanted: string): never {
    throw this.fault(`${what} is ${quote(value)}. Pass ${wanted}.`);
  }
}
