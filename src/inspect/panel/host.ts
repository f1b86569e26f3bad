import type { Theme } from '../diagram/colours.js';
import { element } from './dom.js';
import { panelStyle } from './style.js';

/** The keys that work a focused button or scroll a focused list. */
const OWN_KEYS = /^(Enter| |Arrow.*|Page.*|Home|End)$/;

/** The panel's place in a page: a shadow root that keeps styles apart, and that leaves the keys to the game. */
export class Host {
  readonly element: HTMLElement;
  /** Holds the panel's parts. */
  readonly body: HTMLElement;

  constructor(page: Document, theme: Theme, signal: AbortSignal) {
    // The page may be a frame's or a second window's, and a sheet works only in the document that made it.
    this.element = page.adoptNode(element('div', { 'data-framechart-panel': '' }));
    const root = this.element.attachShadow({ mode: 'open' });
    // An adopted sheet gets past a Content Security Policy that forbids inline styles.
    if (root.adoptedStyleSheets && page.defaultView) {
      const sheet = new page.defaultView.CSSStyleSheet();
      sheet.replaceSync(panelStyle());
      root.adoptedStyleSheets = [sheet];
    } else {
      root.append(element('style', {}, panelStyle()));
    }
    this.body = element('div', {
      class: 'panel',
      role: 'region',
      'aria-label': 'framechart panel',
      'data-theme': theme,
    });
    root.append(this.body);

    // A click must not take the focus, or the player's next Space would press the same button again.
    const keepFocus = (event: Event): void => {
      if ((event.target as Element).closest('button, .canvas')) event.preventDefault();
    };
    this.body.addEventListener('mousedown', keepFocus, { signal, capture: true });
    // Key releases always get through, so that none is left held down.
    const keepKeys = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') (event.target as HTMLElement).blur();
      if (event.key === 'Escape' || OWN_KEYS.test(event.key)) event.stopPropagation();
    };
    this.body.addEventListener('keydown', keepKeys, { signal });
  }

  switchTheme(): void {
    this.body.dataset.theme = getComputedStyle(this.body).colorScheme === 'dark' ? 'light' : 'dark';
  }
}
