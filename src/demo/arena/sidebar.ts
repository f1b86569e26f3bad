import {
  connectStately,
  connectXStateInspect,
  mountPanel,
  type Panel,
  type PanelOptions,
  toMermaid,
  toStatelyConfig,
  toSvg,
} from 'framechart/inspect';
import { download } from '../../studio/files/download.js';
import { button, element } from '../element.js';
import type { Fight } from './sim/fight.js';
import type { Fighter } from './sim/fighter.js';

/** What the panel shows: one of the fight's charts, or that fighter's animator. */
export interface Subject {
  readonly chart: number;
  readonly isAnimator: boolean;
}

/** What the sidebar needs from the view. */
export interface SidebarOptions {
  readonly fight: Fight;
  /** What to show first. The default is the hero's chart. */
  readonly subject?: Subject;
  readonly loop: PanelOptions['loop'];
  /** The number of the fight's step, which a rewind turns back. */
  frame(): number;
  say(message: string, bad?: boolean): void;
  onSelect(fighter: Fighter | undefined): void;
}

/** An inspector's page from the address bar, such as `?stately=http://localhost:8080`. Absent, its default applies. */
function pageOption(name: string): { url?: string } {
  const given = new URLSearchParams(location.search).get(name);
  if (!given) return {};
  const url = new URL(given, location.href);
  if (!/^https?:$/.test(url.protocol)) throw new Error(`?${name}= must be an http or https address.`);
  return { url: url.href };
}

/** The live panel, the choice of what it shows, and the exports and inspectors for that. */
export class Sidebar {
  readonly element: HTMLElement;
  private readonly who: HTMLSelectElement;
  private readonly tabs: HTMLButtonElement[];
  private readonly panel: Panel;
  private readonly connections = new Map<string, () => void>();
  private readonly drawing: Element | null | undefined;
  private showsAnimator: boolean;
  private disposed = false;

  constructor(
    parent: HTMLElement,
    private readonly options: SidebarOptions,
  ) {
    const { fight, subject, loop, frame } = options;
    const counts = { enemy: 0, brute: 0 };
    const enemies = fight.enemies.map(({ kind }) =>
      kind === 'brute' ? `Brute ${++counts.brute}` : `Guard ${++counts.enemy}`,
    );
    const choices = ['Hero', ...enemies, 'Match'].map((name) => element('option', {}, name));
    this.who = element('select', { 'aria-label': 'Machine to inspect' }, ...choices);
    this.who.selectedIndex = subject?.chart ?? 0;
    this.showsAnimator = subject?.isAnimator ?? false;
    this.who.addEventListener('change', () => this.refresh());
    this.tabs = ['Chart', 'Animator'].map((name, index) =>
      button(name, () => {
        this.showsAnimator = index === 1;
        this.refresh();
      }),
    );
    const host = element('div', { class: 'arena-panel', 'data-testid': 'panel' });
    const hint = element('span', { class: 'arena-hint muted' }, 'or click a fighter');
    this.element = element(
      'aside',
      { class: 'arena-sidebar', 'aria-label': 'Live statechart' },
      element('div', { class: 'toolbar' }, this.who, hint, element('span', { class: 'arena-gap' }), ...this.tabs),
      host,
      element('div', { class: 'toolbar arena-exports' }, ...this.actions()),
    );
    parent.append(this.element);
    this.panel = mountPanel(host, this.target, { loop, frame, theme: 'dark', labels: false });
    // The first layout has only just begun.
    this.drawing = host.firstElementChild?.shadowRoot?.querySelector('[aria-busy]');
    this.mark();
  }

  /** Whether the panel is laying a chart out. */
  get busy(): boolean {
    return this.drawing?.ariaBusy === 'true';
  }

  get subject(): Subject {
    return { chart: this.who.selectedIndex, isAnimator: this.showsAnimator };
  }

  /** Shows a fighter. */
  inspect(fighter: Fighter): void {
    this.who.selectedIndex = (this.options.fight.fighters as readonly Fighter[]).indexOf(fighter);
    this.refresh();
  }

  dispose(): void {
    this.disposed = true;
    for (const close of this.connections.values()) close();
    this.panel.unmount();
  }

  private get fighter(): Fight['fighters'][number] | undefined {
    return this.options.fight.fighters[this.who.selectedIndex];
  }

  private get target(): Parameters<Panel['setTarget']>[0] {
    const { fighter } = this;
    return fighter && this.showsAnimator ? fighter.animator : this.options.fight.charts[this.who.selectedIndex];
  }

  private refresh(): void {
    this.panel.setTarget(this.target);
    this.mark();
  }

  private mark(): void {
    const { fighter, tabs } = this;
    const animator = this.showsAnimator && fighter !== undefined;
    tabs[0].ariaPressed = `${!animator}`;
    tabs[1].ariaPressed = `${animator}`;
    tabs[1].disabled = !fighter;
    this.options.onSelect(fighter?.kind === 'hero' ? undefined : fighter);
  }

  private actions(): HTMLElement[] {
    const action = (label: string, title: string, run: () => unknown): HTMLElement =>
      button(
        label,
        async () => {
          try {
            await run();
          } catch (error) {
            this.options.say(`${label}: ${(error as Error).message}`, true);
          }
        },
        { title },
      );
    const file = (ending: string): string => {
      const who = this.who.value.toLowerCase().replace(' ', '-');
      return `${who}${this.fighter && this.showsAnimator ? '-animator' : ''}.${ending}`;
    };
    return [
      action('Stately config', 'Download a config to paste into Stately’s editor', () =>
        download(file('js'), toStatelyConfig(this.target), 'text/plain'),
      ),
      action('Mermaid', 'Download a Mermaid diagram', () =>
        download(file('mmd'), toMermaid(this.target), 'text/plain'),
      ),
      action('SVG', 'Download a drawing', async () => download(file('svg'), await toSvg(this.target), 'image/svg+xml')),
      element('span', { class: 'arena-gap' }),
      action('Stately Inspector', 'Opens Stately’s hosted page, and sends it this machine', () => this.openStately()),
      action('@xstate/inspect', 'Opens Stately’s older hosted page, and sends it this machine', () => {
        this.connections.get('xstate')?.();
        const connection = connectXStateInspect(this.target, pageOption('xstate'));
        this.connections.set('xstate', () => connection.disconnect());
      }),
    ];
  }

  private async openStately(): Promise<void> {
    const page = pageOption('stately');
    const { createBrowserInspector } = await import('@statelyai/inspect');
    if (this.disposed) return;
    this.connections.get('stately')?.();
    const inspector = createBrowserInspector(page);
    const connection = connectStately(this.target, inspector);
    this.connections.set('stately', () => {
      connection.disconnect();
      inspector.stop();
    });
  }
}
