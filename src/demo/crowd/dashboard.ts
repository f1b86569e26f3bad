import { button, element, setText } from '../element.js';
import { type Army, SIZES } from './army.js';
import { COLOURS } from './bodies.js';
import { ENGINES, type EngineName } from './engines.js';
import { Plot } from './plot.js';
import { Doing } from './recruit.js';

const FRAMES_AVERAGED = 30;

const grouped = new Intl.NumberFormat('en').format;
const swatch = (colour: string): HTMLElement => element('i', { class: 'crowd-swatch', style: `background:${colour}` });

/** The mean of the middle half. It ignores warm-up and stalls as a median would, and sees through a coarse clock better. */
function middleMean(times: number[]): number {
  const quarter = times.length >> 2;
  const middle = times.toSorted((a, b) => a - b).slice(quarter, times.length - quarter);
  return middle.reduce((sum, time) => sum + time) / middle.length;
}

/** The controls and read-outs of an army: its size, its engine, each engine's time, and a legend of its states. */
export class Dashboard {
  readonly controls: HTMLElement;
  readonly legend: HTMLElement;
  private readonly plot = new Plot();
  private readonly size = element('b', { 'data-testid': 'crowd-size' });
  private readonly status = element('p', { class: 'muted', 'data-testid': 'crowd-status' });
  private readonly engines = new Map<EngineName, { choice: HTMLElement; time: HTMLElement }>();
  private readonly counts = Object.keys(COLOURS).map((name) => element('b', { 'data-testid': `count-${name}` }));
  private readonly tally = new Uint32Array(this.counts.length);
  private latest: number[] = [];

  constructor(private readonly army: Army) {
    const { min, max, step } = SIZES;
    const slider = element('input', {
      type: 'range',
      min: `${min}`,
      max: `${max}`,
      step: `${step}`,
      value: `${army.size}`,
      'aria-label': 'Soldiers',
    });
    slider.addEventListener('input', () => {
      army.size = slider.valueAsNumber;
      this.latest = [];
      // Times taken at another size cannot be compared with the ones to come.
      for (const { time } of this.engines.values()) setText(time, '–');
    });
    const choices = (Object.keys(ENGINES) as EngineName[]).map((name) => this.choice(name));
    this.controls = element(
      'section',
      { class: 'card crowd-controls' },
      element(
        'div',
        {},
        element('div', { class: 'crowd-size' }, element('h3', {}, 'Soldiers'), slider, this.size),
        element('div', { class: 'crowd-engines', role: 'group', 'aria-label': 'Engine' }, ...choices),
        this.status,
      ),
      element('div', {}, element('h3', { title: 'Without drawing' }, 'Logic and animation a frame'), this.plot.canvas),
    );
    const entries = Object.entries(COLOURS).map(([name, colour], index) =>
      element('li', {}, swatch(colour), name, this.counts[index]),
    );
    this.legend = element('ul', { class: 'chip crowd-legend', 'aria-label': 'Soldiers in each state' }, ...entries);
  }

  /** Takes the time of a whole frame of logic and animation. */
  record(milliseconds: number): void {
    const { engineName } = this.army;
    this.plot.add(milliseconds, ENGINES[engineName].colour);
    if (this.latest.push(milliseconds) > FRAMES_AVERAGED) this.latest.shift();
    const mean = middleMean(this.latest);
    const readout = this.engines.get(engineName)?.time;
    if (readout) setText(readout, `${mean.toFixed(mean < 1 ? 2 : mean < 10 ? 1 : 0)} ms`);
  }

  /** Shows the army as it is now. */
  show(): void {
    const { army, tally } = this;
    setText(this.size, grouped(army.size));
    setText(
      this.status,
      army.ready ? `${ENGINES[army.engineName].about}.` : `Mustering: ${grouped(army.started)} machines…`,
    );
    for (const [name, { choice }] of this.engines) choice.ariaPressed = String(name === army.engineName);
    tally.fill(0);
    for (const { doing } of army.recruits) tally[doing - Doing.idle]++;
    for (const [index, count] of this.counts.entries()) setText(count, grouped(tally[index]));
  }

  private choice(name: EngineName): HTMLElement {
    const { title, about, colour } = ENGINES[name];
    const time = element('b', { 'data-testid': `time-${name}` }, '–');
    const choose = (): void => {
      if (name === this.army.engineName) return;
      this.army.use(name);
      this.latest = [];
    };
    const choice = button('', choose, { title: about });
    choice.append(element('span', {}, swatch(colour), title), time);
    this.engines.set(name, { choice, time });
    return choice;
  }
}
