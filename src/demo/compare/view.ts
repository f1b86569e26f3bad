import { FrameLoop } from 'framechart';
import type { Input } from 'framechart/character';
import { button, element, setText } from '../element.js';
import { createCompareInput, type FightButton } from '../fight-input.js';
import { type Controls, STILL } from './body.js';
import { ChartCard } from './chart-card.js';
import './compare.css';
import { Comparison } from './comparison.js';
import { createField } from './field.js';
import { FIGHTER, type Original, PLAYER, tourOf } from './originals.js';
import { COSTS } from './stopwatch.js';
import { WayCard } from './way-card.js';

/** Each original, with the keys that it reads beside WASD, and the buttons that a touch screen gets. */
const TABS: { original: Original; keys: Record<string, string>; touch: (FightButton | 'jump' | 'die')[] }[] = [
  { original: PLAYER, keys: { Space: 'scream' }, touch: ['jump'] },
  {
    original: FIGHTER,
    keys: { J: 'attack', K: 'defend', L: 'skill', R: 'die' },
    touch: ['attack', 'defend', 'skill', 'die'],
  },
];
const SECONDS_BETWEEN_TIMINGS = 0.1;

/** Kept between visits. */
let chosenTab = 0;

function read(input: Input<FightButton | 'die'>, controls: Controls): Controls {
  controls.horizontal = input.getAxis('Horizontal');
  controls.vertical = input.getAxis('Vertical');
  controls.jump = input.getAxis('Jump');
  controls.attack = input.getButton('attack');
  controls.defend = input.getButton('defend');
  controls.skill = input.getButton('skill');
  controls.fall = input.getButtonDown('die');
  return controls;
}

/** The Compare view: one character, written three ways and run on the same input. */
export function mount(root: HTMLElement): () => void {
  const input = createCompareInput();
  const controls: Controls = { ...STILL };
  const chart = new ChartCard();
  let comparison: Comparison;
  let cards: WayCard[];
  let tour: Controls[];
  let touring = false;

  const differing = element('b', { 'data-testid': 'frames-differing' });
  const frames = element('span', { 'data-testid': 'frames-compared' });
  const summary = element('p', { class: 'muted compare-summary' });
  const hints = element('p', { class: 'chip compare-keys' });
  const touchControls = element('div');
  const ways = element('div', { class: 'compare-ways' });
  const verdict = element('p', { class: 'chip compare-verdict' }, differing, ' of ', frames, ' frames differ');
  const scene = element('div', { class: 'compare-scene' }, verdict, hints, touchControls);

  const restart = (original: Original): void => {
    comparison = new Comparison(original);
    chart.follow(comparison);
  };
  const tabs = TABS.map(({ original }, index) => button(original.title, () => choose(index)));
  const choose = (index: number): void => {
    chosenTab = index;
    const { original, keys, touch } = TABS[index];
    for (const [at, tab] of tabs.entries()) tab.ariaPressed = String(at === index);
    summary.textContent = original.summary;
    const all = Object.entries({ WASD: 'move', ...keys });
    hints.replaceChildren(...all.map(([key, does]) => element('span', {}, element('kbd', {}, key), ` ${does}`)));
    touchControls.replaceChildren(input.touchControls(touch));
    cards = original.ways.map((_way, at) => new WayCard(original, at));
    ways.replaceChildren(...cards.map((card) => card.element));
    tour = tourOf(original);
    restart(original);
  };
  const autoplay = button(
    'Autoplay',
    () => {
      touring = !touring;
      autoplay.ariaPressed = String(touring);
    },
    { 'aria-pressed': 'false', title: 'Plays input that goes through every state' },
  );
  const tamper = button('Tamper', () => comparison.tamper(), {
    title: 'Sets nextState on the hand-rolled machine alone, so that the count has something to find',
  });
  const reset = button('Reset', () => restart(comparison.original));
  const bar = element(
    'div',
    { class: 'toolbar compare-bar' },
    element('div', { class: 'toolbar', role: 'group', 'aria-label': 'Original' }, ...tabs),
    summary,
    element('div', { class: 'toolbar compare-actions' }, autoplay, tamper, reset),
  );
  const notes = element(
    'p',
    { class: 'muted compare-notes' },
    'Each listing is the code that runs, and its gold lines are the running state. The times are being measured in this ' +
      'browser, on spare characters, in batches of 4 ms. Do not compare those that are still settling.',
  );
  root.append(element('div', { class: 'compare' }, bar, scene, ways, chart.element, notes));
  const field = createField(scene);
  choose(chosenTab);

  let sinceTiming = 0;
  let timings = 0;
  const loop = new FrameLoop({
    fixedUpdate(deltaTime: number): void {
      input.update(deltaTime);
      comparison.update(touring ? tour[comparison.frames % tour.length] : read(input, controls), deltaTime);
    },
    render(_alpha: number, deltaTime: number): void {
      sinceTiming += deltaTime;
      if (sinceTiming >= SECONDS_BETWEEN_TIMINGS) {
        // The stopwatches take turns, so that no frame pays for two.
        sinceTiming = 0;
        cards[timings % cards.length].measure(Math.floor(timings++ / cards.length) % COSTS.length);
      }
      for (const [index, side] of comparison.sides.entries()) cards[index].show(side);
      setText(differing, String(comparison.differing));
      setText(frames, String(comparison.frames));
      differing.className = comparison.differing ? 'bad' : 'good';
      field?.draw(
        comparison.sides.map((side) => side.body),
        deltaTime,
      );
    },
  });
  loop.start();

  return () => {
    loop.stop();
    input.dispose();
    chart.dispose();
    field?.dispose();
  };
}
