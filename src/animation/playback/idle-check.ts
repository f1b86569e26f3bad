// One long step and many short ones end alike, so a playback that has nothing ahead of it can be left alone.
import type { LayerPlayer } from './layer-player.js';
import type { Playback } from './playback.js';
import { type Playhead, SAME_POINT } from './playhead.js';

/** An idle time ends this many seconds early, and some `SAME_POINT`s too, so that rounding never carries an event into it. */
const MARGIN = 1e-6;

/** False only if asking a layer's machine now is sure to change nothing, since none of its guards passes. */
function mayAnswer(player: LayerPlayer): boolean {
  const { current, source, fade, chart } = player;
  if (!current.state) return false;
  if (player.unannounced || player.hindrances) return true;
  for (let i = 0; i < chart.anyState.length; i++) {
    const link = chart.anyState[i];
    if ((link.reenter || link.to !== current.state) && player.ready(link)) return true;
  }
  const { links } = current.state;
  for (let i = 0; i < links.length; i++) if (player.ready(links[i])) return true;
  if (!fade.active || fade.interruption === 'none') return false;
  const late = fade.interruption === 'destinationThenSource';
  for (let i = 0; i < source.state.links.length; i++)
    if (player.readyFromSource(source.state.links[i], late)) return true;
  return false;
}

/** Whether any layer has a transition to take, something to announce, or an inspector that watches its guards. */
export function isEager({ players }: Playback): boolean {
  for (let i = 0; i < players.length; i++) if (mayAnswer(players[i])) return true;
  return false;
}

/** Whether a float is easing, a trigger's buffer is running down, or a value has yet to reach the motions. */
function isChanging({ graph, parameters: { values, targets, posed } }: Playback): boolean {
  for (let i = 0; i < values.length; i++) {
    const parameter = graph.parameters[i];
    if (parameter.type !== 'trigger' ? values[i] !== posed[i] : values[i] !== 0 && parameter.buffer !== undefined) {
      return true;
    }
    if (parameter.type === 'float' && values[i] !== targets[i]) return true;
  }
  return false;
}

/** Whether a playhead is going back to the start of a one-shot, where it will stop. */
export function isRewinding({ rate, loop, state }: Playhead): boolean {
  return rate < 0 && !(loop ?? state.motion.loop);
}

/**
 * How long a playback that nobody calls will have no event, no transition and no end of a fade. For that long, each
 * clip's time and weight change at a steady rate.
 */
export class IdleCheck {
  /** In the game's seconds. It is 0 or less if the playback must be stepped on the next frame. */
  seconds = 0.5;
  private margin = 0.5;

  /** Sets `seconds` and, unless that comes to nothing, the playheads' rates. */
  measure(playback: Playback): void {
    const { players } = playback;
    this.seconds = 0;
    if (isChanging(playback) || isEager(playback)) return;
    this.seconds = Infinity;
    this.margin = MARGIN;
    for (let i = 0; i < players.length; i++) {
      const player = players[i];
      if (!player.current.state) continue;
      player.lookAhead(true);
      // A fade that has yet to move has no weight on its target, which is therefore not among the clips that play.
      // An inertial one changes at no steady rate.
      this.seconds = Math.min(this.seconds, player.fade.progress === 0 || player.fade.inertial ? 0 : player.calm);
      this.watch(player.current);
      if (player.fade.active) this.watch(player.source);
    }
    this.seconds = (this.seconds - this.margin) / playback.speed || 0;
  }

  private watch(head: Playhead): void {
    if (head.stage === 'new') this.seconds = 0;
    if (head.rate !== 0) this.margin = Math.max(this.margin, (8 * SAME_POINT) / Math.abs(head.rate));
    if (head.time === 0 || !isRewinding(head)) return;
    // From outside its pass, it jumps to the nearer end at once.
    this.seconds = Math.min(this.seconds, head.time > 1 ? 0 : head.time / -head.rate);
  }
}
