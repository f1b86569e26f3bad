import { element, setText } from '../element.js';
import { CodePane } from './code-pane.js';
import type { LoggedFrame, Side } from './comparison.js';
import { differences, linesOf } from './listing.js';
import type { Original } from './originals.js';
import { COSTS, type Stopwatch, stopwatchesFor } from './stopwatch.js';

/** `against` is the way whose source this one's is marked against. */
const WAYS = [
  { id: 'handrolled', title: 'Hand-rolled', gives: 'The classes alone: no chart, saves or inspector.', against: 1 },
  { id: 'adapter', title: 'Through the adapter', gives: 'The same classes on XState: a chart and saves.', against: 0 },
  { id: 'config', title: 'An XState config', gives: 'Data for a Runner: also parallel states and timers.', against: 0 },
] as const;

/** One way's card: its state, its measured costs, its source and its latest calls. */
export class WayCard {
  readonly element: HTMLElement;
  private readonly state = element('b', { 'data-testid': 'state', class: 'compare-state' });
  private readonly position = element('span', {
    'data-testid': 'position',
    class: 'mono muted',
    title: 'Right, forward',
  });
  private readonly times = COSTS.map(() => element('dd', { 'data-testid': 'time', 'aria-busy': 'true' }, '…'));
  private readonly log = element('pre', { 'data-testid': 'log', class: 'compare-log muted' });
  private readonly code: CodePane;
  private readonly stopwatches: Stopwatch[];

  constructor({ ways }: Original, index: number) {
    const { id, title, gives, against } = WAYS[index];
    const lines = linesOf(ways[index].source);
    const marked = differences(lines, linesOf(ways[against].source));
    const count = marked.filter(Boolean).length;
    const other = against === 0 ? 'the hand-rolled one' : 'the adapter’s';
    this.code = new CodePane(lines, marked, `Source: ${title}`);
    this.stopwatches = stopwatchesFor(ways[index]);
    const costs = COSTS.map(({ label, hint }, at) =>
      element('div', { title: hint }, element('dt', {}, label), this.times[at]),
    );
    this.element = element(
      'section',
      { class: 'card compare-way', 'data-testid': `side-${id}` },
      element('header', {}, element('h2', {}, title), this.state, this.position),
      element('p', { class: 'muted' }, gives),
      element('dl', { class: 'compare-costs' }, ...costs),
      element(
        'p',
        { class: 'compare-marks' },
        `${count} of ${lines.length} lines ${count === 1 ? 'differs' : 'differ'} from ${other}`,
      ),
      this.code.element,
      this.log,
    );
  }

  /** Shows where a side stands now. */
  show({ state, body: { position }, log }: Side): void {
    setText(this.state, state);
    setText(this.position, `${position.right.toFixed(1)}, ${position.forward.toFixed(1)}`);
    setText(this.log, log.map(logLine).reverse().join('\n'));
    this.code.light(state);
  }

  /** Times one more batch of one of `COSTS`, and shows it to the two figures that the measurement is good for. */
  measure(cost: number): void {
    const nanoseconds = this.stopwatches[cost].measure();
    if (nanoseconds === undefined) return;
    this.times[cost].ariaBusy = String(!this.stopwatches[cost].isSettled);
    const rounded = Number(nanoseconds.toPrecision(2));
    setText(this.times[cost], rounded < 1000 ? `${rounded} ns` : `${rounded / 1000} µs`);
  }
}

function logLine({ frame, calls, times }: LoggedFrame): string {
  return `${frame} ${calls}${times > 1 ? ` ×${times}` : ''}`;
}
