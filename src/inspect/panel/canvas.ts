import type { AnyStateMachine } from 'xstate';
import { drawCharts } from '../diagram/drawing.js';
import type { Point, Rectangle } from '../diagram/figure.js';
import { shape, toElement } from '../diagram/shape.js';
import type { Probe } from '../probe-types.js';
import { Camera } from './camera.js';
import { element, setText } from './dom.js';
import { ChartView, type Spot } from './live-chart.js';

const ARROWS = new Map<string, Point>([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);
const HELP = 'Statechart. Arrows choose a state, Enter requests it, Shift and arrows pan, plus and minus zoom, 0 fits.';

/** The factor of one step of zoom. */
export const ZOOM_STEP = 1.3;

/** The drawing on the screen: it lays charts out, and takes the pointer and the keys. */
export class Canvas {
  readonly element: HTMLElement;
  readonly camera: Camera;
  /** Empty while a drawing is being laid out. */
  charts: ChartView[] = [];
  private readonly scene = toElement(shape('g', { class: 'scene' }), document);
  private readonly svg: SVGSVGElement;
  private readonly message = element('p', { class: 'message' });
  /** The machines that are drawn, or being drawn, and the probes to light them from. */
  private machines: readonly AnyStateMachine[] = [];
  private probes: readonly Probe[] = [];
  private cursor: Spot | undefined;

  constructor(
    private readonly request: (spot: Spot) => void,
    private readonly drawn: () => void,
    /** Whether events, guards and actions are written. Change it with `switchLabels`. */
    public labels: boolean,
    signal: AbortSignal,
  ) {
    const attributes = { class: 'drawing', tabindex: 0, role: 'application', 'aria-label': HELP };
    this.svg = toElement(shape('svg', attributes), document) as SVGSVGElement;
    this.svg.append(this.scene);
    this.element = element('div', { class: 'canvas' }, this.svg, this.message);
    this.camera = new Camera(this.svg, this.scene);
    this.svg.addEventListener('click', (event) => this.click(event), { signal });
    this.svg.addEventListener('keydown', (event) => this.press(event), { signal });
    this.svg.addEventListener('focus', () => this.point(this.cursor ?? this.charts[0]?.leaves[0]), { signal });
  }

  /** Shows these probes' charts. The drawing is kept if their machines are those already shown. */
  show(probes: readonly Probe[]): void {
    const isKept =
      probes.length === this.machines.length &&
      probes.every(({ machine, name }, index) => machine === this.machines[index] && name === this.probes[index].name);
    this.probes = probes;
    if (isKept) {
      for (const [index, chart] of this.charts.entries()) chart.probe = probes[index];
      return;
    }
    const machines = probes.map((probe) => probe.machine);
    this.machines = machines;
    this.charts = [];
    this.cursor = undefined;
    // The old picture stays until the new one is ready, but no longer claims to know the state.
    for (const stale of this.scene.querySelectorAll('[data-active]')) stale.removeAttribute('data-active');
    this.element.setAttribute('aria-busy', 'true');
    setText(this.message, 'Drawing…');
    void this.draw(machines);
  }

  /** Draws the same charts again, with their labels if they had none, and the reverse. */
  switchLabels(): void {
    this.labels = !this.labels;
    this.machines = [];
    if (this.camera.mode === 'free') this.camera.mode = 'follow';
    this.show(this.probes);
  }

  /** Points the camera at the active states, those of `first` before the rest. */
  follow(first?: ChartView): void {
    this.camera.setSubjects(this.subjects(first));
  }

  /** Moves the keyboard's cursor to a state. */
  point(spot: Spot | undefined): void {
    if (!spot) return;
    this.cursor?.element.removeAttribute('id');
    this.cursor = spot;
    spot.element.id = 'cursor';
    this.svg.removeAttribute('aria-activedescendant');
    this.svg.setAttribute('aria-activedescendant', 'cursor');
    const { area } = spot;
    this.camera.reveal({ ...area, width: Math.min(area.width, 200), height: Math.min(area.height, 100) });
  }

  dispose(): void {
    this.machines = [];
    this.charts = [];
    this.probes = [];
    this.camera.dispose();
  }

  private subjects(first?: ChartView): Rectangle[] {
    return [...new Set([...(first ? [first] : []), ...this.charts])].flatMap(({ leaves }) =>
      leaves.map(({ area }) => area),
    );
  }

  private async draw(machines: readonly AnyStateMachine[]): Promise<void> {
    const wanted = (): boolean => this.machines === machines;
    // Changes made in one go, such as adding many states, are drawn once.
    await undefined;
    if (!wanted()) return;
    try {
      const aspect = Math.min(2, Math.max(0.5, this.element.clientWidth / this.element.clientHeight || 1));
      const named = machines.map((machine, index) => ({ name: this.probes[index].name, machine }));
      const drawing = await drawCharts(named, aspect, wanted, this.labels);
      if (!drawing || !wanted()) return;
      this.charts = drawing.charts.map((chart, index) => new ChartView(chart, this.probes[index]));
      this.scene.replaceChildren(...this.charts.map((chart) => chart.element));
      for (const chart of this.charts) chart.showActive();
      setText(this.message, this.charts.some((chart) => chart.spots.size > 0) ? '' : 'There are no states yet.');
      this.camera.setContent({ width: drawing.width, height: drawing.height }, this.subjects(), this.labels);
    } catch (error) {
      if (!wanted()) return;
      this.scene.replaceChildren();
      setText(this.message, `The chart could not be drawn: ${error instanceof Error ? error.message : error}`);
    }
    this.element.removeAttribute('aria-busy');
    this.drawn();
  }

  private spots(): Spot[] {
    return this.charts.flatMap((chart) => [...chart.spots.values()]);
  }

  private click(event: MouseEvent): void {
    const clicked = (event.target as Element).closest('[data-state]');
    const spot = this.spots().find((each) => each.element === clicked);
    if (spot) this.request(spot);
  }

  /** The nearest state in a direction, by where names are written, so that parents can be reached as well. */
  private neighbour(from: Spot, direction: Point): Spot | undefined {
    let nearest: Spot | undefined;
    let least = Infinity;
    for (const spot of this.spots()) {
      const [x, y] = [spot.area.x - from.area.x, spot.area.y - from.area.y];
      const ahead = x * direction.x + y * direction.y;
      const cost = ahead + 2 * Math.abs(x * direction.y + y * direction.x);
      if (ahead > 1 && cost < least) [nearest, least] = [spot, cost];
    }
    return nearest;
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const { camera, cursor } = this;
    const arrow = ARROWS.get(key);
    const spots = this.spots();
    if (arrow && event.shiftKey) camera.panBy(arrow.x * 80, arrow.y * 80);
    else if (arrow) this.point(cursor ? this.neighbour(cursor, arrow) : spots[0]);
    else if (key === 'PageDown') this.point(spots[cursor ? spots.indexOf(cursor) + 1 : 0]);
    else if (key === 'PageUp') this.point(spots[cursor ? spots.indexOf(cursor) - 1 : 0]);
    else if (key === 'Enter' || key === ' ') cursor && this.request(cursor);
    else if (key === '+' || key === '=') camera.zoomBy(ZOOM_STEP);
    else if (key === '-') camera.zoomBy(1 / ZOOM_STEP);
    else if (key === '0') camera.setMode('fit');
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
