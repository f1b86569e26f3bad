import { Body, type Controls, STILL } from './body.js';
import type { Way } from './originals.js';

const BATCH_MILLISECONDS = 4;
/** Ends a batch even if the clock stands still, as one hardened against fingerprinting can for 100 ms. */
const MOST_READINGS = 500;
const BATCHES_KEPT = 7;
/** A figure has settled when it has stayed within this factor over all the batches that are kept. */
const STEADY = 1.3;

/** Times one job. It takes far less than a browser's clock can see (0.1 to 1 ms), so it is done in batches. */
export class Stopwatch {
  private readonly batches: number[] = [];
  private readonly figures: number[] = [];

  /** `job` is given a count, and is done `stride` times between two readings of the clock. */
  constructor(
    private readonly job: (count: number) => void,
    private readonly stride: number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** False while the figure still moves, as it does until the browser has optimised the job. */
  get isSettled(): boolean {
    const { figures } = this;
    return figures.length === BATCHES_KEPT && Math.max(...figures) <= STEADY * Math.min(...figures);
  }

  /** Times one more batch. Returns the fastest of the latest, in nanoseconds a job: an interruption only adds time. */
  measure(): number | undefined {
    const { job, stride, batches, figures } = this;
    const start = this.now();
    let count = 0;
    let elapsed = 0;
    while (elapsed < BATCH_MILLISECONDS && count < MOST_READINGS * stride) {
      for (const end = count + stride; count < end; count++) job(count);
      elapsed = this.now() - start;
    }
    if (elapsed > 0) {
      if (batches.push((elapsed * 1e6) / count) > BATCHES_KEPT) batches.shift();
      if (figures.push(Math.min(...batches)) > BATCHES_KEPT) figures.shift();
    }
    return figures.at(-1);
  }
}

/** What is timed, in the order of `stopwatchesFor`. */
export const COSTS = [
  { label: 'A quiet frame', hint: 'One frame in idle, with the input read' },
  { label: 'A switch', hint: 'One frame that switches between idle and move' },
  { label: 'Making one', hint: 'Making the character and running its first frame' },
] as const;

const TO_AND_FRO: readonly Controls[] = [{ ...STILL, horizontal: 1 }, STILL];

/** A stopwatch for each of `COSTS`. They run spare characters, with no log, no model and no panel. */
export function stopwatchesFor(way: Way): Stopwatch[] {
  const quiet = way.create(new Body());
  const restless = way.create(new Body());
  return [
    new Stopwatch(() => quiet.update(STILL, 1 / 60), 1000),
    new Stopwatch((count) => restless.update(TO_AND_FRO[count % 2], 1 / 60), 500),
    new Stopwatch(() => way.create(new Body()).update(STILL, 1 / 60), 20),
  ];
}
