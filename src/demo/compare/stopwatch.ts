import { type Axes, type Library, PlayerControl } from './player-control.js';

const TAPE_FRAMES = 240;
const BATCH_MILLISECONDS = 4;
const FRAMES_BETWEEN_READINGS = 1000;
/** Ends a batch even if the clock stands still, as one hardened against fingerprinting can for 100 ms. */
const MOST_FRAMES = 500_000;
const BATCHES_KEPT = 5;

/**
 * Times `PlayerControl.Update` on one library. A frame takes far less than a browser's clock can see (0.1 to 1 ms),
 * so a spare player, with no log and no model, replays the latest input for some milliseconds at a time.
 */
export class Stopwatch {
  private readonly player: PlayerControl;
  private readonly tape: Axes[] = [];
  private readonly batches: number[] = [];
  private recorded = 0;

  constructor(
    library: Library,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.player = new PlayerControl(library);
  }

  /** Keeps a frame's input, in place of the oldest. */
  record(axes: Axes): void {
    const slot = this.recorded++ % TAPE_FRAMES;
    this.tape[slot] = Object.assign(this.tape[slot] ?? {}, axes);
  }

  /** Times one more batch. Returns the median of the latest, in nanoseconds a frame, or nothing if there is none. */
  measure(): number | undefined {
    const { player, tape, batches } = this;
    if (tape.length === 0) return undefined;
    const start = this.now();
    let frames = 0;
    let elapsed = 0;
    while (elapsed < BATCH_MILLISECONDS && frames < MOST_FRAMES) {
      for (const end = frames + FRAMES_BETWEEN_READINGS; frames < end; frames++) {
        player.Update(tape[frames % tape.length], 1 / 60);
      }
      elapsed = this.now() - start;
    }
    if (elapsed > 0 && batches.push((elapsed * 1e6) / frames) > BATCHES_KEPT) batches.shift();
    return batches.toSorted((a, b) => a - b)[batches.length >> 1];
  }
}
