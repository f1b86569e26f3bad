import { element, setText } from '../element.js';
import type { LoggedCall, Side } from './comparison.js';
import { PlayerState } from './player-control.js';
import { sourceViewer } from './source-viewer.js';

/** One way of running the player. */
export interface Way {
  id: string;
  title: string;
  entryPoint: string;
  sources: Record<string, string>;
}

/** The card under one knight: his state and place, the time a frame takes, the call log and the source. */
export class SideCard {
  readonly element: HTMLElement;
  private readonly state = element('b', { 'data-testid': 'state' });
  private readonly position = element('b', { 'data-testid': 'position' });
  private readonly time = element('b', { 'data-testid': 'time' }, '…');
  private readonly log = element('pre', { 'data-testid': 'log', class: 'compare-log' });

  constructor({ id, title, entryPoint, sources }: Way) {
    const fact = (label: string, value: HTMLElement): HTMLElement =>
      element('div', {}, element('h3', {}, label), value);
    this.element = element(
      'section',
      { class: 'card compare-side', 'data-testid': `side-${id}` },
      element(
        'header',
        {},
        element('div', {}, element('h2', {}, title), element('code', { class: 'muted' }, entryPoint)),
        fact('State', this.state),
        fact('Right, forward', this.position),
        fact('Time a frame', this.time),
      ),
      element('div', { class: 'compare-pane' }, element('header', {}, element('h3', {}, 'Latest calls')), this.log),
      sourceViewer(sources),
    );
  }

  /** Shows where a side stands now. */
  show({ player, log }: Side): void {
    setText(this.state, PlayerState[player.mPlayerFSM.curState as PlayerState]);
    setText(this.position, `${player.position.right.toFixed(2)}, ${player.position.forward.toFixed(2)}`);
    setText(this.log, log.map(logLine).reverse().join('\n'));
  }

  /** Shows a time, to the two figures that the measurement is good for. */
  showTime(nanoseconds: number): void {
    const rounded = Number(nanoseconds.toPrecision(2));
    setText(this.time, rounded < 1000 ? `${rounded} ns` : `${rounded / 1000} µs`);
  }
}

function logLine({ frame, call, times }: LoggedCall): string {
  return `${String(frame).padStart(5)} ${call}${times > 1 ? ` ×${times}` : ''}`;
}
