import type { FrameLoop } from 'framechart';
import { type Inspectable, mountPanel, type Panel } from 'framechart/inspect';
import { button, element, setText } from '../element.js';
import type { Army } from './army.js';
import { Doing } from './recruit.js';

/** The live chart of one recruit, which follows him from engine to engine. */
export class MemberPanel {
  readonly element: HTMLElement;
  private readonly title = element('h2', { 'data-testid': 'crowd-member' });
  private readonly host = element('div', { 'data-testid': 'crowd-panel' });
  private readonly note = element('p', {});
  /** The panel has the controls for time, so these stand in for them while there is no panel. */
  private readonly pause = button('Pause', () => Object.assign(this.loop, { paused: !this.loop.paused }));
  private readonly normalSpeed = button('Normal speed', () => Object.assign(this.loop, { timeScale: 1 }));
  private readonly standIn = element('div', { class: 'notice' }, this.note, this.pause, ' ', this.normalSpeed);
  private panel: Panel | undefined;
  private target: Inspectable | undefined;

  constructor(private readonly loop: FrameLoop) {
    const hint = element('span', { class: 'muted' }, 'Click any soldier');
    this.element = element(
      'aside',
      { class: 'crowd-member' },
      element('header', {}, this.title, hint),
      this.host,
      this.standIn,
    );
  }

  /** Shows this recruit, or says why his machine cannot be shown. */
  show(army: Army, index: number): void {
    setText(this.title, `Soldier ${index + 1}: ${Doing[army.recruits[index]?.doing ?? Doing.idle]}`);
    setText(
      this.note,
      army.ready
        ? 'The panel shows framechart’s machines. Choose Crowd or Runners to see this one’s chart.'
        : 'Mustering…',
    );
    const target = army.inspect(index);
    this.host.hidden = !target;
    this.standIn.hidden = Boolean(target);
    this.normalSpeed.hidden = this.loop.timeScale === 1;
    setText(this.pause, this.loop.paused ? 'Resume' : 'Pause');
    if (target === this.target) return;
    this.target = target;
    if (!target) this.dispose();
    else if (this.panel) this.panel.setTarget(target);
    else this.panel = mountPanel(this.host, target, { loop: this.loop, theme: 'dark', labels: false });
  }

  /** Takes the panel down. */
  dispose(): void {
    this.panel?.unmount();
    this.panel = undefined;
  }
}
