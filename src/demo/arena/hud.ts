import type { StateValue } from 'xstate';
import { button, element, setText } from '../element.js';
import type { Fight } from './sim/fight.js';

const KEYS = [
  ['WASD', 'move'],
  ['Space', 'jump'],
  ['J', 'attack'],
  ['K', 'defend (hold)'],
  ['L', 'skill'],
  ['R', 'restart'],
];

const TIPS = [
  'Step into a guard’s circle to start. Attack twice for a combo.',
  'No shield stops a brute’s purple slam: jump it, or get clear.',
  'Raise the shield just before a blow to parry. The skill hits all around you.',
];

/** The path of every active leaf. */
function paths(value: StateValue | undefined): string[] {
  if (typeof value === 'string') return [value];
  const below = Object.entries(value ?? {});
  return below.flatMap(([key, inner]) => paths(inner).map((path) => `${key}.${path}`));
}

function meter(label: string, kind: string): HTMLElement {
  return element('div', {
    class: `arena-bar ${kind}`,
    role: 'meter',
    'aria-label': label,
    'data-testid': `hero-${kind}`,
  });
}

function fill(bar: HTMLElement, percent: number): void {
  if (bar.ariaValueNow === `${percent}`) return;
  bar.ariaValueNow = `${percent}`;
  bar.style.setProperty('--full', `${percent / 100}`);
  bar.classList.toggle('full', percent === 100);
}

/** The hero's bars and state, the wave, the keys, and the banner at the end. */
export class Hud {
  readonly element: HTMLElement;
  private readonly health = meter('Health', 'health');
  private readonly charge = meter('Skill', 'charge');
  private readonly points = element('span', { class: 'mono' });
  private readonly state = element('pre', { 'data-testid': 'player-state' });
  private readonly wave = element('strong', { 'data-testid': 'wave' });
  private readonly left = element('span', { class: 'muted' });
  private readonly tip = element('p', { class: 'arena-tip chip' });
  private readonly outcome = element('h2', { 'data-testid': 'outcome' });
  private readonly banner: HTMLElement;
  private readonly wound = element('div', { class: 'arena-wound' });
  private value: unknown;
  private lastHealth = 0;

  constructor(
    private readonly fight: Fight,
    heroName: string,
    onRestart: () => void,
  ) {
    const again = button('Fight again', onRestart, { class: 'primary' });
    this.banner = element('div', { class: 'arena-banner', role: 'status', hidden: '' }, this.outcome, again);
    const name = element('div', { class: 'arena-name' }, element('strong', {}, heroName), this.points);
    const keys = KEYS.map(([key, does]) => element('span', {}, element('kbd', {}, key), ` ${does}`));
    this.element = element(
      'div',
      { class: 'arena-hud' },
      this.wound,
      element('div', { class: 'arena-hero chip' }, name, this.health, this.charge, this.state),
      element('div', { class: 'arena-wave chip' }, this.wave, this.left),
      this.banner,
      element('div', { class: 'arena-help' }, this.tip, element('p', { class: 'arena-keys chip' }, ...keys)),
    );
    this.update();
  }

  /** Puts a button under the hero's state. */
  offer(choice: HTMLButtonElement): void {
    this.state.after(choice);
  }

  /** Call after every step. It touches the page only where something has changed. */
  update(): void {
    const { hero, match, enemies, enemiesLeft, waveCount } = this.fight;
    if (this.value !== hero.chart.value) {
      this.value = hero.chart.value;
      setText(this.state, paths(hero.chart.value).join('\n'));
    }
    if (hero.health < this.lastHealth) this.wound.animate({ opacity: [1, 0] }, 500);
    this.lastHealth = hero.health;
    fill(this.health, Math.round((100 * hero.health) / hero.maxHealth));
    fill(this.charge, Math.floor(100 * hero.charge));
    setText(this.points, `${hero.health}`);

    const { wave } = match.context;
    const phase = match.curState;
    setText(this.wave, `Wave ${wave} of ${waveCount}`);
    setText(
      this.left,
      enemiesLeft === 0 ? 'Cleared' : `${enemiesLeft} ${enemiesLeft === 1 ? 'enemy' : 'enemies'} left`,
    );
    const calm = phase === 'wave' && enemies.every((enemy) => !enemy.standing || enemy.chart.matches('alive.patrol'));
    setText(this.tip, calm ? TIPS[wave - 1] : phase === 'rest' ? 'Catch your breath. More are coming.' : '');
    setText(this.outcome, phase === 'won' ? 'Victory' : phase === 'lost' ? 'Defeat' : '');
    const playing = phase !== 'won' && phase !== 'lost';
    if (this.banner.hidden !== playing) this.banner.hidden = playing;
  }
}
