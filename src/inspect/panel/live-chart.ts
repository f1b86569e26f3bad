import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Finding } from '../check/finding.js';
import type { DrawnChart } from '../diagram/drawing.js';
import type { Rectangle } from '../diagram/figure.js';
import { rounded, type Shape, shape, toElement } from '../diagram/shape.js';
import { statePath } from '../labels.js';
import type { Probe } from '../probe-types.js';
import { isLeaf } from '../topology.js';
import { setAttribute } from './dom.js';
import { requestableIn } from './requestable.js';
import { timerFor } from './timers.js';

/** How long a transition stays lit, in milliseconds. */
const FLASH = 500;

/** A state on the screen. */
export interface Spot {
  readonly chart: ChartView;
  readonly node: AnyStateNode;
  readonly element: SVGElement;
  readonly area: Rectangle;
}

/** One chart's elements, lit to match a probe of the same machine. */
export class ChartView {
  readonly element: SVGElement;
  /** Every state but the root. */
  readonly spots = new Map<AnyStateNode, Spot>();
  /** The active leaves, the latest entered first. */
  leaves: Spot[] = [];
  /** The frame of the latest flash. */
  flashedAt = -1;
  private readonly elements = new Map<Shape, SVGElement>();
  private active = new Set<Spot>();
  private readonly lit = new Map<SVGElement, number>();
  private bars = new Map<SVGElement, SVGElement>();

  constructor(
    private readonly drawn: DrawnChart,
    public probe: Probe,
  ) {
    this.element = toElement(drawn.shape, document, this.elements);
    for (const [node, { shape: own, area }] of drawn.states) {
      const element = this.elements.get(own) as SVGElement;
      if (!node.parent) continue;
      element.setAttribute('aria-label', statePath(node).join(' › '));
      this.spots.set(node, { chart: this, node, element, area });
    }
  }

  /** Lights the active states. Returns whether any leaf is new. */
  showActive(): boolean {
    const now = new Set(this.probe.active.flatMap((node) => this.spots.get(node) ?? []));
    for (const spot of new Set([...this.active, ...now])) {
      setAttribute(spot.element, 'data-active', now.has(spot) ? 'true' : undefined);
      setAttribute(spot.element, 'aria-current', now.has(spot) ? 'true' : undefined);
    }
    const entered = [...now].filter((spot) => !this.active.has(spot) && isLeaf(spot.node));
    this.leaves = [...entered, ...this.leaves.filter((spot) => now.has(spot))];
    this.active = now;
    return entered.length > 0;
  }

  /** Marks the states that can be requested, as buttons. */
  showRequestable(): void {
    const isRequestable = requestableIn(this.probe);
    for (const { node, element } of this.spots.values())
      setAttribute(element, 'role', isRequestable(node) ? 'button' : 'group');
  }

  flash(transition: AnyTransitionDefinition): void {
    this.flashedAt = this.probe.frame;
    for (const element of this.partsOf(transition)) {
      setAttribute(element, 'data-taken', '');
      this.lit.set(element, performance.now() + FLASH);
    }
  }

  /** Puts out the flashes that have had their time, or all of them. */
  dim(all = false): void {
    for (const [element, until] of this.lit) {
      if (!all && until > performance.now()) continue;
      element.removeAttribute('data-taken');
      this.lit.delete(element);
    }
  }

  /** Fills the labels of running timers, and the state being faded to. Returns whether there is any. */
  showProgress(): boolean {
    const { timers, layer } = this.probe;
    const before = this.bars;
    this.bars = new Map();
    const fill = (owner: SVGElement, fraction: number): void => {
      const back = owner.firstElementChild as SVGElement;
      const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) => Number(back.getAttribute(name)));
      const bar = before.get(owner) ?? toElement(shape('rect', { class: 'progress', x, y, height, rx: 4 }), document);
      if (!bar.parentNode) back.after(bar);
      setAttribute(bar, 'width', String(rounded(width * Math.min(1, Math.max(0, fraction || 0)))));
      this.bars.set(owner, bar);
    };
    const waiting = this.probe.active.flatMap((node) =>
      timers.flatMap(({ eventType }) => node.transitions.get(eventType) ?? []),
    );
    for (const timer of timers) {
      const transitions = waiting.filter((each) => timerFor(this.probe, [timer], each));
      const rows = transitions.flatMap((each) => this.partsOf(each)).filter((part) => part.classList.contains('row'));
      // With no label to fill, the timer fills its state.
      const owners = rows.length ? rows : transitions.flatMap(({ source }) => this.spots.get(source)?.element ?? []);
      for (const owner of owners) if (!this.bars.has(owner)) fill(owner, 1 - timer.remaining / timer.duration);
    }
    const fade = layer?.fade;
    if (fade && this.leaves[0]) fill(this.leaves[0].element, fade.progress);
    for (const [owner, bar] of before) if (!this.bars.has(owner)) bar.remove();
    return this.bars.size > 0;
  }

  /** Marks the states that the checker found fault with. */
  showFindings(findings: readonly Finding[]): void {
    const own = findings.filter(({ chart, severity }) => chart === this.probe.name && severity !== 'info');
    const severities = new Map(own.reverse().map(({ path, severity }) => [JSON.stringify(path), severity]));
    for (const { node, element, area } of this.spots.values()) {
      const severity = severities.get(JSON.stringify(statePath(node)));
      setAttribute(element, 'data-finding', severity);
      element.querySelector('.badge')?.remove();
      if (!severity) continue;
      const [x, y] = [area.x + area.width - 2, area.y + 2];
      const parts = [shape('circle', { cx: x, cy: y, r: 6.5 }), shape('path', { d: `M${x} ${y - 4}v5m0 1.2v1.8` })];
      element.append(toElement(shape('g', { class: 'badge' }, parts), document));
    }
  }

  private partsOf(transition: AnyTransitionDefinition): SVGElement[] {
    return (this.drawn.transitions.get(transition) ?? []).map((part) => this.elements.get(part) as SVGElement);
  }
}
