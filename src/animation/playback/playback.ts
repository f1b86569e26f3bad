import type { Graph } from '../../controller/graph.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import { Announcer } from './events.js';
import { LayerPlayer } from './layer-player.js';
import type { Mix } from './mix.js';
import { Parameters, type Span } from './parameters.js';
import { PlayingLayer } from './playing-layer.js';

/** The greatest overall speed. */
export const TOP_SPEED = 1000;

/** While a fade runs, travel is added up in pieces of at most this many seconds, so that the step size does not change it. */
const TRAVEL_PIECE = 1 / 120;
const MOST_PIECES = 2000;

/** One character's progress through a controller: which clips play, when and how strongly. It knows nothing of poses. */
export class Playback {
  readonly parameters: Parameters;
  readonly layers: readonly PlayingLayer[];
  /** One for each layer that is not synced. */
  readonly players: readonly LayerPlayer[];
  /** Multiplies the time that it is given. */
  speed = 1;
  /** The seconds that it is playing now, with `speed` applied. */
  deltaTime = 0;
  /** Is told each time that all the layers have played up to `deltaTime`, with the length of that piece. */
  travelReader: { endPiece(piece: Span): void } | undefined = undefined;
  private readonly piece = { deltaTime: 0 };

  constructor(
    readonly graph: Graph,
    /** By layer, then by state. */
    mixes: readonly (readonly Mix[])[],
    readonly announcer: Announcer = new Announcer(),
  ) {
    this.parameters = new Parameters(graph);
    this.layers = graph.layers.map((layer) => new PlayingLayer(layer, mixes[layer.index], announcer));
    this.players = graph.layers
      .filter((layer) => layer.source === layer.index)
      .map(({ chart, index }) => {
        const synced = this.layers.filter(({ layer }) => layer.source === index && layer.index !== index);
        return new LayerPlayer(chart, [this.layers[index], ...synced], this.parameters, announcer);
      });
  }

  /** The player that a layer follows. */
  playerOf({ clock }: PlayingLayer): LayerPlayer {
    return clock as LayerPlayer;
  }

  /** Takes the transitions that are due and plays on. The events wait in the announcer. */
  step(frame: Span): void {
    this.damp(frame);
    this.open();
    this.run(frame);
  }

  /** Begins an update of this length. */
  damp({ deltaTime }: Span): void {
    this.announcer.offset = 0;
    this.announcer.speed = this.speed;
    this.deltaTime = deltaTime * this.speed;
    this.parameters.damp(this);
  }

  /** Takes the transitions that the parameters call for. */
  open(): void {
    const { players } = this;
    // A fade that is interrupted now freezes the pose on screen, so motions take the new values only afterwards.
    for (let i = 0; i < players.length; i++) players[i].begin();
    this.parameters.pose();
  }

  /** Plays some or all of the update. */
  run({ deltaTime }: Span): void {
    const { players, piece, travelReader } = this;
    const whole = deltaTime * this.speed;
    this.deltaTime = 0;
    for (let pieces = 0; pieces === 0 || this.deltaTime < whole; pieces++) {
      const played = this.deltaTime;
      piece.deltaTime = Infinity;
      if (travelReader && pieces < MOST_PIECES) this.measurePiece();
      this.deltaTime = played + piece.deltaTime < whole - SAME_INSTANT ? played + piece.deltaTime : whole;
      piece.deltaTime = this.deltaTime - played;
      for (let i = 0; i < players.length; i++) players[i].advance(this);
      travelReader?.endPiece(piece);
    }
    this.consume();
    this.parameters.age(this);
    this.announcer.offset += deltaTime;
  }

  /** Resets the triggers that the layers have used. */
  consume(): void {
    for (let i = 0; i < this.players.length; i++) this.players[i].consume();
  }

  /** Stops the layers' machines for good. */
  stop(): void {
    for (const { runner } of this.players) runner.stop();
  }

  /** Shortens `piece` to the time for which no layer's weights change by much. */
  private measurePiece(): void {
    const { players, piece } = this;
    for (let i = 0; i < players.length; i++) {
      const { fade, current, source } = players[i];
      // A time parameter moves its motion once an update, and that movement belongs to the whole of it.
      const isScrubbed = fade.active && Math.max(current.state.timeParameter, source.state.timeParameter) >= 0;
      // A piece does not end at a clip event, since that would change the order of those that share its instant.
      players[i].lookAhead(false);
      piece.deltaTime = Math.min(piece.deltaTime, players[i].untilExitTime);
      if (!fade.active) continue;
      piece.deltaTime = Math.min(piece.deltaTime, fade.duration - fade.elapsed, isScrubbed ? Infinity : TRAVEL_PIECE);
    }
  }
}
