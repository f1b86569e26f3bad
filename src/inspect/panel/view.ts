import { treeOf } from '../../runtime/chart/tree.js';
import { check, type Finding } from '../check/index.js';
import type { Theme } from '../diagram/colours.js';
import { stateLabel, statePath } from '../labels.js';
import { type Inspectable, probesOf } from '../probe.js';
import type { Note, Probe } from '../probe-types.js';
import { isLeaf } from '../topology.js';
import { Canvas } from './canvas.js';
import { element, type Line, setAttribute, setLines, setText } from './dom.js';
import { Host } from './host.js';
import type { ChartView, Spot } from './live-chart.js';
import { parameterLines, weightLines } from './mix.js';
import { Refusals } from './refusals.js';
import { requestableIn } from './requestable.js';
import { Sections } from './sections.js';
import { Timeline } from './timeline.js';
import { type PanelLoop, Toolbar } from './toolbar.js';
import { refusalText, refusalTitle, whyNot } from './why-not.js';

/** Milliseconds between refreshes of the lists. Faster text cannot be read. */
const REFRESH = 100;
const STATUS_TIME = 5000;
/** An animator with more states than this starts with its first layer alone. */
const MAX_STATES_TOGETHER = 80;
const MAX_FINDINGS = 200;

/** Joins a target's probes to the drawing and the lists. A frame costs it nothing unless a transition is taken. */
export class PanelView {
  private readonly aborter = new AbortController();
  private readonly host: Host;
  private readonly canvas: Canvas;
  private readonly toolbar: Toolbar;
  private readonly sections: Sections;
  private readonly timeline = new Timeline();
  private readonly name = element('b');
  private readonly clock = element('span');
  private readonly route = element('p', { class: 'route' });
  private readonly status = element('p', { class: 'status', role: 'status' });
  private readonly layers = element('div', { class: 'layers', role: 'group', 'aria-label': 'Layers' });
  private readonly values = element('ul', { class: 'values', 'aria-label': 'Parameters' });
  private readonly reasons = element('ul', { 'data-empty': 'No transition leads out of the active states.' });
  private readonly weights = element('ul');
  private readonly faults = element('ul', { class: 'findings', 'data-empty': 'The checker found nothing.' });
  private readonly interval: ReturnType<typeof setInterval>;
  private target: Inspectable | undefined;
  private probes: readonly Probe[] = [];
  private shown: readonly Probe[] = [];
  private unwatch: (() => void)[] = [];
  /** Undefined until the present machines have been checked. */
  private findings: readonly Finding[] | undefined;
  private readonly seen = new Map<Probe, { machine: object; active: Probe['active']; readonly refusals: Refusals }>();
  /** The frame that it last knew the target to be in. */
  private latestFrame = 0;
  /** The chart whose state changed last, until the camera has caught up with it. */
  private moved: ChartView | undefined;
  private animation: number | undefined;
  private statusUntil = 0;

  constructor(
    parent: Element,
    theme: Theme,
    labels: boolean,
    private readonly loop: PanelLoop | undefined,
    private readonly frame: (() => number) | undefined,
  ) {
    const { signal } = this.aborter;
    const refresh = (): void => this.refresh();
    this.host = new Host(parent.ownerDocument, theme, signal);
    this.canvas = new Canvas(
      (spot) => this.request(spot),
      () => this.drawn(),
      labels,
      signal,
    );
    this.canvas.element.append(this.status);
    this.toolbar = new Toolbar(this.canvas, loop, () => this.host.switchTheme(), refresh, signal);
    this.sections = new Sections(signal);
    this.sections.add('Why not?', this.reasons);
    this.sections.add('Timeline', this.timeline.list);
    this.sections.add('Weights', this.weights);
    this.sections.add('Findings', this.faults);
    this.faults.addEventListener('click', (event) => this.reveal(event.target as Element), { signal });
    this.layers.addEventListener('click', (event) => this.pickLayer(event.target as Element), { signal });
    const header = element(
      'header',
      {},
      element('div', { class: 'title' }, element('p', {}, this.name, ' ', this.clock), this.route),
      this.toolbar.element,
    );
    this.host.body.append(header, this.layers, this.canvas.element, this.values, this.sections.element);
    parent.append(this.host.element);
    this.interval = setInterval(refresh, REFRESH);
  }

  setTarget(target: Inspectable): void {
    const probes = probesOf(target, this.frame);
    if (target === this.target || this.aborter.signal.aborted) return;
    this.release();
    this.timeline.clear();
    this.watch(target, probes, undefined);
  }

  unmount(): void {
    this.release();
    this.aborter.abort();
    clearInterval(this.interval);
    if (this.animation !== undefined) cancelAnimationFrame(this.animation);
    this.canvas.dispose();
    this.host.element.remove();
  }

  /** `layer` is the name of the one layer to show, if there still is such a one. */
  private watch(target: Inspectable, probes: readonly Probe[], layer: string | undefined): void {
    this.target = target;
    this.probes = probes;
    this.unwatch = probes.map((probe) => probe.watch((note) => this.takeNote(probe, note)));
    for (const probe of probes)
      this.seen.set(probe, { machine: probe.machine, active: probe.active, refusals: new Refusals(probe) });
    const names = probes.length > 1 ? ['All layers', ...probes.map((probe) => probe.name)] : [];
    this.layers.replaceChildren(...names.map((name) => element('button', { type: 'button' }, name)));
    this.sections.offer(
      this.weights,
      probes.some((probe) => probe.layer),
    );
    const states = probes.reduce((sum, probe) => sum + treeOf(probe.machine.root).length, 0);
    const chosen = probes.findIndex(({ name }) => name === layer) + 1;
    this.choose(probes.length > 1 ? chosen || Number(states > MAX_STATES_TOGETHER) : 0);
  }

  /** An animator that is given another controller has all new layers. */
  private followReplacement(target: Inspectable): void {
    const layer = this.shown === this.probes ? undefined : this.shown[0].name;
    const probes = probesOf(target, this.frame);
    this.release();
    this.timeline.add(probes[0].frame, { kind: 'reset', title: 'states changed', detail: 'with no transition' }, '');
    this.watch(target, probes, layer);
  }

  private release(): void {
    for (const stop of this.unwatch.splice(0)) stop();
    for (const chart of this.canvas.charts) chart.dim(true);
    this.target = this.findings = this.moved = undefined;
    this.probes = this.shown = [];
    this.statusUntil = 0;
    this.seen.clear();
  }

  private pickLayer(clicked: Element): void {
    const choice = [...this.layers.children].indexOf(clicked);
    if (choice >= 0) this.choose(choice);
  }

  /** Shows every layer for 0, and otherwise one, counting from 1. */
  private choose(choice: number): void {
    this.shown = choice ? [this.probes[choice - 1]] : this.probes;
    for (const [index, each] of [...this.layers.children].entries())
      each.setAttribute('aria-pressed', String(index === choice));
    if (this.canvas.camera.mode === 'free') this.canvas.camera.mode = 'follow';
    this.canvas.show(this.shown);
    for (const chart of this.canvas.charts) chart.showActive();
    this.canvas.follow();
    if (this.canvas.charts.length) this.drawn();
    else this.refresh();
  }

  private prefix(probe: Probe, among: readonly Probe[]): string {
    return among.length > 1 ? `${probe.name}: ` : '';
  }

  /** This runs inside the game's frame, so it only marks states and takes notes. */
  private takeNote(probe: Probe, note: Note): void {
    const prefix = this.prefix(probe, this.probes);
    if (note.kind === 'step') {
      this.noteRefusals(probe);
      this.seen.get(probe)?.refusals.stepped(note.frame, note.transitions);
      for (const transition of note.transitions) this.timeline.add(note.frame, transition, prefix);
    } else if (this.target && !probe.isCurrent) {
      this.followReplacement(this.target);
      return;
    } else this.noteReset(probe, note.kind === 'stop', prefix);
    this.latestFrame = probe.frame;
    const seen = this.seen.get(probe);
    if (seen) seen.active = probe.active;
    const chart = this.canvas.charts.find((each) => each.probe === probe);
    if (!chart) return;
    if (chart.showActive()) this.moved = chart;
    // Nothing dims while the loop is paused, so each frame stepped through replaces the last one's flashes.
    if (note.kind === 'reset' || (this.loop?.paused && probe.frame !== chart.flashedAt)) chart.dim(true);
    if (note.kind === 'step') for (const transition of note.transitions) chart.flash(transition);
    this.animate();
  }

  private noteReset(probe: Probe, stopped: boolean, prefix: string): void {
    const { frame } = probe;
    const changed = this.noteMachine(probe);
    this.seen.get(probe)?.refusals.stepped(frame, []);
    // By the game's own count, a restore that goes back undoes what came after it, and is no event itself.
    // `latestFrame` lags while nothing happens, so one that finds the same states active may be such a one too.
    const before = this.seen.get(probe)?.active ?? [];
    const isRewind = frame <= this.latestFrame || probe.active.every((node) => before.includes(node));
    if (this.frame && !stopped && !changed && isRewind) this.timeline.rewind(frame);
    else if (stopped) this.timeline.add(frame, { kind: 'reset', title: 'stopped', detail: '' }, prefix);
    else {
      const title = changed ? 'states changed' : 'state set';
      this.timeline.add(frame, { kind: 'reset', title, detail: 'with no transition' }, prefix);
    }
  }

  /** Starts a new drawing if the probe's machine has been replaced, and says whether it has. */
  private noteMachine(probe: Probe): boolean {
    const seen = this.seen.get(probe);
    if (!seen || seen.machine === probe.machine) return false;
    seen.machine = probe.machine;
    this.findings = undefined;
    this.canvas.show(this.shown);
    return true;
  }

  private noteRefusals(probe: Probe): void {
    for (const refusal of this.seen.get(probe)?.refusals.news() ?? []) {
      const remark = { kind: 'refused', title: refusalTitle(probe, refusal), detail: refusalText(refusal) } as const;
      this.timeline.add(refusal.frame, remark, this.prefix(probe, this.probes));
      if (this.statusUntil > performance.now() && this.status.dataset.request === refusal.request) {
        this.say(`${remark.title}: ${remark.detail}`);
      }
    }
  }

  /** Moves the camera and the progress bars on the next paint, and on each one while a bar is filling. */
  private animate(): void {
    this.animation ??= requestAnimationFrame(() => {
      this.animation = undefined;
      if (this.moved) this.canvas.follow(this.moved);
      this.moved = undefined;
      if (this.showProgress() && !this.loop?.paused) this.animate();
    });
  }

  private showProgress(): boolean {
    return this.canvas.charts.filter((chart) => chart.showProgress()).length > 0;
  }

  private refresh(): void {
    const { probes, shown } = this;
    if (!this.target) return;
    for (const probe of probes) {
      this.noteMachine(probe);
      this.noteRefusals(probe);
    }
    const [first] = probes;
    this.latestFrame = first?.frame ?? 0;
    setText(this.name, !first || first.layer ? 'Animator' : first.name);
    setText(this.clock, `frame ${this.latestFrame}`);
    const leaves = shown.flatMap(({ active }) => active.filter((node) => node.parent && isLeaf(node)));
    setText(this.route, leaves.map(stateLabel).join(' · '));
    const reasonsOf = (probe: Probe): Line[] => {
      const refusals = this.seen.get(probe)?.refusals;
      return whyNot(probe, refusals?.shown() ?? [], this.prefix(probe, shown), refusals?.steppedAt);
    };
    setLines(this.reasons, shown.slice(0, 12).flatMap(reasonsOf));
    setLines(this.values, parameterLines(first?.layer));
    setLines(this.weights, probes.flatMap(weightLines));
    if (this.statusUntil < performance.now()) setText(this.status, '');
    for (const chart of this.canvas.charts) chart.showRequestable();
    this.timeline.show();
    this.toolbar.refresh();
    // While paused, the last transitions stay lit for as long as it takes to look.
    if (!this.loop?.paused) for (const chart of this.canvas.charts) chart.dim();
    if (this.showProgress() && !this.loop?.paused) this.animate();
  }

  private drawn(): void {
    if (!this.target) return;
    this.findings ??= check(this.target);
    const { findings } = this;
    const lines: Line[] = findings
      .slice(0, MAX_FINDINGS)
      .map(({ severity, message }) => ({ left: severity, right: message, kind: severity }));
    if (findings.length > MAX_FINDINGS)
      lines.push({ left: '…', right: `and ${findings.length - MAX_FINDINGS} more`, kind: 'warning' });
    setLines(this.faults, lines);
    this.sections.retitle(
      this.faults,
      findings.length ? `Findings (${findings.length})` : 'Findings',
      findings.some(({ severity }) => severity !== 'info'),
    );
    for (const chart of this.canvas.charts) chart.showFindings(findings);
    this.refresh();
  }

  private reveal(clicked: Element): void {
    const finding = this.findings?.[[...this.faults.children].indexOf(clicked.closest('li') as Element)];
    const chart = this.canvas.charts.find(({ probe }) => probe.name === finding?.chart);
    const path = JSON.stringify(finding?.path);
    this.canvas.point([...(chart?.spots.values() ?? [])].find(({ node }) => JSON.stringify(statePath(node)) === path));
  }

  private request({ chart, node }: Spot): void {
    if (!requestableIn(chart.probe)(node)) {
      this.say(`No active state has a next.${stateLabel(node)}. Only underlined states can be requested.`);
      return;
    }
    try {
      chart.probe.request(node);
      this.say(`Requested ${stateLabel(node)}${this.loop?.paused ? ': step to see it' : ''}`);
      setAttribute(this.status, 'data-request', node.key);
    } catch (error) {
      this.say(error instanceof Error ? error.message : String(error));
    }
  }

  private say(text: string): void {
    setText(this.status, text);
    this.statusUntil = performance.now() + STATUS_TIME;
  }
}
