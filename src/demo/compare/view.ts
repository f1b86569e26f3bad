import * as onXState from 'framechart';
import * as handRolled from 'framechart/handrolled';
import playerChart from '../../../machines/player.ts?raw';
import adapterSource from '../../classic/fsm.ts?raw';
import handRolledSource from '../../handrolled/fsm.ts?raw';
import { button, element, setText } from '../element.js';
import { Input } from '../input/index.js';
import './compare.css';
import { Comparison } from './comparison.js';
import { createField } from './field.js';
import type { Axes } from './player-control.js';
import playerSource from './player-control.ts?raw';
import { SideCard, type Way } from './side-card.js';
import { Stopwatch } from './stopwatch.js';

const SHARED = { 'player-control.ts (both sides)': playerSource };
const WAYS: Way[] = [
  {
    id: 'handrolled',
    title: 'Hand-rolled',
    entryPoint: 'framechart/handrolled',
    sources: { 'handrolled/fsm.ts': handRolledSource, ...SHARED },
  },
  {
    id: 'xstate',
    title: 'On XState',
    entryPoint: 'framechart',
    sources: { 'classic/fsm.ts': adapterSource, ...SHARED, 'machines/player.ts (as a plain chart)': playerChart },
  },
];
const SECONDS_BETWEEN_TIMINGS = 0.25;

/** The Compare view: one controller, run on both libraries with the same input. */
export function mount(root: HTMLElement): () => void {
  const input = new Input();
  const axes: Axes = { horizontal: 0, vertical: 0, jump: 0 };
  const stopwatches = [new Stopwatch(handRolled), new Stopwatch(onXState)];
  let comparison = new Comparison(handRolled, onXState);

  const cards = WAYS.map((way) => new SideCard(way));
  const differing = element('b', { 'data-testid': 'frames-differing' });
  const frames = element('span', { 'data-testid': 'frames-compared' });
  const scene = element('div', { class: 'compare-scene' });
  const keys = (...names: string[]): HTMLElement[] => names.map((name) => element('kbd', {}, name));
  const reset = (): void => {
    comparison = new Comparison(handRolled, onXState);
  };
  scene.append(
    element('p', { class: 'chip compare-verdict' }, differing, ' of ', frames, ' frames differ'),
    element('p', { class: 'chip compare-keys' }, ...keys('W', 'A', 'S', 'D'), ' move ', ...keys('Space'), ' scream'),
    element(
      'div',
      { class: 'toolbar compare-actions' },
      button('Tamper with one side', () => comparison.tamper(), {
        title: 'Sets nextState on the hand-rolled side alone, so that the count has something to find',
      }),
      button('Reset', reset),
    ),
    input.touchControls(['jump']),
  );
  const notes = element(
    'p',
    { class: 'muted compare-notes' },
    'The original’s oddities are kept: diagonals are faster, a key takes two frames to act, jump screams, and the first ' +
      'state gets no OnEnter. A frame is too short for a browser’s clock, so the times are of your last four seconds of ' +
      'input, replayed thousands of times without logging or drawing.',
  );
  root.append(element('div', { class: 'compare' }, scene, ...cards.map((card) => card.element), notes));
  const field = createField(scene);

  let sinceTiming = 0;
  let timed = 0;
  const loop = new onXState.FrameLoop({
    fixedUpdate(deltaTime: number): void {
      input.update(deltaTime);
      axes.horizontal = input.getAxis('Horizontal');
      axes.vertical = input.getAxis('Vertical');
      axes.jump = input.getAxis('Jump');
      comparison.update(axes, deltaTime);
      for (const stopwatch of stopwatches) stopwatch.record(axes);
    },
    render(_alpha: number, deltaTime: number): void {
      sinceTiming += deltaTime;
      if (sinceTiming >= SECONDS_BETWEEN_TIMINGS) {
        // The two take turns, so that no frame pays for both.
        sinceTiming = 0;
        timed = 1 - timed;
        const nanoseconds = stopwatches[timed].measure();
        if (nanoseconds !== undefined) cards[timed].showTime(nanoseconds);
      }
      for (const [index, side] of comparison.sides.entries()) cards[index].show(side);
      setText(differing, String(comparison.differing));
      setText(frames, String(comparison.frames));
      differing.className = comparison.differing ? 'bad' : 'good';
      field?.draw(
        comparison.sides.map((side) => side.player),
        deltaTime,
      );
    },
  });
  loop.start();

  return () => {
    loop.stop();
    input.dispose();
    field?.dispose();
  };
}
