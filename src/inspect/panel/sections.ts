import { button, element, setAttribute, setText } from './dom.js';

/** The lists beside the drawing. A narrow panel shows the chosen one, and a wide one shows them all. */
export class Sections {
  readonly element: HTMLElement;
  private readonly tabs = element('nav', { 'aria-label': 'Lists' });
  private readonly parts = new Map<HTMLElement, { tab: HTMLElement; heading: HTMLElement; section: HTMLElement }>();

  constructor(private readonly signal: AbortSignal) {
    this.element = element('div', { class: 'sections' }, this.tabs);
  }

  /** Adds a list. The first is the one chosen. */
  add(title: string, list: HTMLElement): void {
    const tab = button(title, () => this.choose(list), this.signal);
    const heading = element('h2', {}, title);
    const section = element('section', { 'aria-label': title }, heading, list);
    // Browsers let Tab stop at whatever scrolls, but a game's input knows such a stop only by its tabindex.
    list.tabIndex = 0;
    // A click must still leave the keys to the game.
    list.addEventListener('click', () => list.blur(), { signal: this.signal });
    this.tabs.append(tab);
    this.element.append(section);
    this.parts.set(list, { tab, heading, section });
    if (this.parts.size === 1) this.choose(list);
  }

  /** Changes a list's title, and marks it as wanting attention or not. */
  retitle(list: HTMLElement, title: string, alert: boolean): void {
    const { tab, heading } = this.parts.get(list) ?? {};
    for (const part of tab && heading ? [tab, heading] : []) {
      setText(part, title);
      part.classList.toggle('alert', alert);
    }
  }

  /** Shows or hides a list that only some targets have. */
  offer(list: HTMLElement, offered: boolean): void {
    const part = this.parts.get(list);
    if (!part) return;
    part.tab.hidden = part.section.hidden = !offered;
    if (!offered && part.section.classList.contains('chosen')) this.choose([...this.parts.keys()][0]);
  }

  private choose(chosen: HTMLElement): void {
    for (const [list, { tab, section }] of this.parts) {
      setAttribute(tab, 'aria-pressed', String(list === chosen));
      section.classList.toggle('chosen', list === chosen);
    }
  }
}
