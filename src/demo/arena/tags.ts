import { type Camera, MathUtils, Vector3 } from 'three';
import { element, setText } from '../element.js';
import type { FighterFigure } from './figure.js';
import { STEP } from './sim/controls.js';
import type { Cue, Fighter } from './sim/fighter.js';

const WORD_LIFE = 0.9;
/** How far toward the picture's edge a tag may go, where the edge is 1. */
const REACH = { top: 0.88, underHud: 0.55, bottom: -0.7 };

function wordFor(cue: Cue, amount: number): string | undefined {
  if (cue === 'hit') return `${amount}`;
  if (cue === 'heal') return `+${amount}`;
  return cue === 'block' ? 'Blocked' : cue === 'parry' ? 'Parry!' : cue === 'alert' ? '!' : undefined;
}

/** What floats over the scene: each enemy's health and state, and the numbers and words that blows throw up. */
export class Tags {
  readonly element = element('div', { class: 'arena-tags' });
  private readonly tags: { figure: FighterFigure; tag: HTMLElement; label: HTMLElement }[];
  private words: { born: number; at: Vector3; word: HTMLElement }[] = [];
  private readonly point = new Vector3();

  constructor(enemies: readonly FighterFigure[], onPick: (fighter: Fighter) => void) {
    this.tags = enemies.map((figure) => {
      const label = element('span');
      const bar = element('div', { class: 'arena-bar' });
      const tag = element('div', { class: `arena-tag ${figure.fighter.kind}`, 'data-testid': 'enemy' }, label, bar);
      tag.hidden = true;
      tag.addEventListener('click', () => onPick(figure.fighter));
      this.element.append(tag);
      return { figure, tag, label };
    });
  }

  add(cue: Cue, fighter: Fighter, amount: number, born: number): void {
    const text = wordFor(cue, amount);
    if (!text) return;
    const word = element('div', { class: `arena-word ${cue} ${fighter.kind}`, hidden: '' }, text);
    this.element.append(word);
    this.words.push({ born, at: new Vector3(fighter.x + 0.3, 1.5 + fighter.radius, fighter.z), word });
  }

  clear(): void {
    for (const { word } of this.words.splice(0)) word.remove();
  }

  update(camera: Camera, step: number): void {
    const { point, words } = this;
    for (const { figure, tag, label } of this.tags) {
      const { fighter, group, costume } = figure;
      tag.hidden = !fighter.standing;
      if (tag.hidden) continue;
      point
        .copy(group.position)
        .setY(costume.height + 0.3)
        .project(camera);
      // What is behind the camera projects upside down.
      if (point.z > 1) point.set(-point.x, -9, 0);
      const y = MathUtils.clamp(point.y, REACH.bottom, REACH.top);
      const arrow = point.x < -1 ? '← ' : point.x > 1 ? '→ ' : point.y < -1 ? '↓ ' : point.y > 1.1 ? '↑ ' : '';
      place(tag, point.x, arrow ? Math.min(y, REACH.underHud) : y);
      setText(label, arrow + (fighter.chart.matches('alive.patrol') ? 'patrol' : fighter.chart.curState));
      tag.style.setProperty('--full', `${fighter.health / fighter.maxHealth}`);
    }
    while (words.length > 0 && (step - words[0].born) * STEP > WORD_LIFE) words.shift()?.word.remove();
    for (const { born, at, word } of words) {
      const age = (Math.max(0, step - born) * STEP) / WORD_LIFE;
      point.copy(at).y += Math.sqrt(age) * 1.2;
      point.project(camera);
      place(word, point.x, point.y);
      word.style.opacity = `${Math.min(1, 3 * (1 - age))}`;
      word.hidden = false;
    }
  }
}

function place(target: HTMLElement, x: number, y: number): void {
  target.style.left = `clamp(46px, ${50 + 50 * x}%, 100% - 46px)`;
  target.style.top = `${50 - 50 * y}%`;
}
