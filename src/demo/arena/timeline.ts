import { button, element, setText } from '../element.js';
import type { Game } from './game.js';
import type { Recordings } from './recordings.js';
import { clockTime } from './sim/session.js';

/** Pixels that a finger must slide along the slider to take hold of it. */
const SLIDE = 8;

/** The bar under the scene: pause, the slider that rewinds, and the recording's buttons. */
export class Timeline {
  readonly element: HTMLElement;
  private readonly slider = element('input', {
    type: 'range',
    min: '0',
    max: '0',
    'aria-label': 'Timeline: drag to rewind',
    title: 'Drag to rewind',
    'data-testid': 'timeline',
  });
  private readonly clock = element('span', { class: 'arena-clock mono' });
  private readonly pause: HTMLButtonElement;
  private readonly undo = button('Undo take', () => this.game.switchTake('earlier'), { hidden: '' });
  private readonly redo = button('Redo take', () => this.game.switchTake('later'), { hidden: '' });

  constructor(
    private readonly game: Game,
    recordings: Recordings,
    signal: AbortSignal,
  ) {
    const { slider } = this;
    const { loop } = game;
    this.pause = button('Pause', () => {
      game.paused = !game.paused;
    });
    this.pause.classList.add('arena-pause');

    // A finger that lands on the slider may be about to scroll the page. It seeks once it slides sideways, or lifts.
    let finger: { x: number; y: number; step?: number } | undefined;
    const grab = (): void => {
      if (finger?.step !== undefined) game.seek(finger.step);
      finger = undefined;
    };
    slider.addEventListener('input', () => {
      if (finger) finger.step = slider.valueAsNumber;
      else game.seek(slider.valueAsNumber);
    });
    slider.addEventListener('pointerdown', ({ button, pointerType, x, y }) => {
      finger = pointerType === 'mouse' ? undefined : { x, y };
      game.held = button === 0 && !finger;
    });
    slider.addEventListener('pointermove', ({ x, y }) => {
      if (!finger || Math.abs(x - finger.x) < Math.max(SLIDE, Math.abs(y - finger.y))) return;
      game.held = true;
      grab();
    });
    slider.addEventListener('pointerup', grab);
    // The touch of a finger that scrolls outlasts its pointer, and still moves the slider.
    for (const type of ['touchend', 'touchcancel']) {
      slider.addEventListener(type, () => {
        finger = undefined;
      });
    }
    const letGo = (): void => {
      game.held = false;
    };
    addEventListener('pointerup', letGo, { signal, capture: true });
    addEventListener('pointercancel', letGo, { signal, capture: true });
    addEventListener('blur', letGo, { signal });
    // One step back would be played again by the next frame.
    slider.addEventListener('keydown', (event) => {
      const seconds = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.code];
      if (!seconds) return;
      event.preventDefault();
      game.seek(game.session.step + seconds / loop.fixedStep);
    });

    const picker = element('input', { type: 'file', accept: '.json,application/json', hidden: '' });
    picker.addEventListener('change', () => {
      if (picker.files?.[0]) void recordings.open(picker.files[0]);
      picker.value = '';
    });
    this.element = element(
      'div',
      { class: 'arena-timeline toolbar' },
      element('div', { class: 'arena-scrubber' }, this.pause, slider, this.clock),
      button('Restart', () => game.restart()),
      button('Replay', () => game.replay(), { title: 'Watch the fight from its start' }),
      button('Download', () => void recordings.save(), {
        'aria-label': 'Download recording',
        title: 'Save a recording',
      }),
      button('Open…', () => picker.click(), { 'aria-label': 'Open recording', title: 'Or drop one on the page' }),
      this.undo,
      this.redo,
      picker,
    );
  }

  /** Call on every frame. */
  update(): void {
    const { session, loop, held, replaying, takes } = this.game;
    const time = clockTime(session.step);
    if (this.slider.max !== `${session.length}`) this.slider.max = `${session.length}`;
    if (!held && this.slider.valueAsNumber !== session.step) this.slider.valueAsNumber = session.step;
    if (this.slider.ariaValueText !== time) this.slider.ariaValueText = time;
    setText(this.clock, `${time} / ${clockTime(session.length)}`);
    this.clock.classList.toggle('replaying', replaying);
    setText(this.pause, loop.paused ? 'Play' : 'Pause');
    for (const [choice, { length }] of [
      [this.undo, takes.earlier],
      [this.redo, takes.later],
    ] as const) {
      choice.toggleAttribute('hidden', takes.earlier.length + takes.later.length === 0);
      choice.toggleAttribute('disabled', length === 0);
    }
  }
}
