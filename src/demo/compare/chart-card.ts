import { type Inspectable, mountPanel, type Panel } from 'framechart/inspect';
import { element } from '../element.js';
import type { Comparison } from './comparison.js';
import { type Machine, PLAYER } from './originals.js';

/** The live chart of one of the two ways that run on XState. Nobody drew it: the panel reads it from the machine. */
export class ChartCard {
  readonly element: HTMLElement;
  private readonly holder = element('div', { 'data-testid': 'chart' });
  private readonly picker = element(
    'select',
    { 'aria-label': 'Draw the chart of' },
    element('option', { value: '1' }, 'the adapter'),
    element('option', { value: '2' }, 'the config'),
  );
  private panel: Panel | undefined;

  constructor() {
    const header = element('header', {}, element('h3', {}, 'The chart XState gives'), this.picker);
    this.element = element('section', { class: 'compare-chart' }, header, this.holder);
  }

  /** Follows a comparison, in place of the one before. */
  follow(comparison: Comparison): void {
    const show = (): void => {
      const target = comparison.sides[Number(this.picker.value)].character.machine as Machine & Inspectable;
      this.panel?.unmount();
      // Six states with their labels would not all be in sight. The panel's own button brings the labels back.
      this.panel = mountPanel(this.holder, target, { theme: 'dark', labels: comparison.original === PLAYER });
    };
    this.picker.onchange = show;
    show();
  }

  dispose(): void {
    this.panel?.unmount();
  }
}
