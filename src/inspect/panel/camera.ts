import { type Selection, select } from 'd3-selection';
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { Rectangle } from '../diagram/figure.js';
import type { Size } from '../diagram/pack.js';

/** Following never shrinks a drawing past `legible`, and shows one that is too large for that at `comfortable`. */
const WITH_LABELS = { legible: 0.66, comfortable: 0.8, natural: 1, largest: 1.4 };
const NAMES_ONLY = { legible: 0.5, comfortable: 0.6, natural: 0.7, largest: 1 };
/** What is kept in sight around a followed state, for its labels. */
const SURROUND = 44;

function around(areas: readonly Rectangle[]): Rectangle {
  const x = Math.min(...areas.map((area) => area.x)) - SURROUND;
  const y = Math.min(...areas.map((area) => area.y)) - SURROUND;
  const width = Math.max(...areas.map((area) => area.x + area.width)) + SURROUND - x;
  return { x, y, width, height: Math.max(...areas.map((area) => area.y + area.height)) + SURROUND - y };
}

/** Pan and zoom over a drawing. Until the user moves it, it keeps the active states in sight at a readable size. */
export class Camera {
  /** `follow` and `fit` hold through resizes and new drawings. Any gesture makes it `free`. */
  mode: 'follow' | 'fit' | 'free' = 'follow';
  private view: Size = { width: 0, height: 0 };
  private content: Size = { width: 1, height: 1 };
  private subjects: readonly Rectangle[] = [];
  private scales = WITH_LABELS;
  private dragging = false;
  /** True while the camera moves itself. d3 would credit that to a button that the user is only holding down. */
  private moving = false;
  private readonly behaviour = zoom<SVGSVGElement, unknown>();
  private readonly selection: Selection<SVGSVGElement, unknown, null, undefined>;
  private readonly resizes: ResizeObserver;

  constructor(
    private readonly svg: SVGSVGElement,
    private readonly scene: SVGElement,
  ) {
    this.behaviour
      .scaleExtent([0.02, 4])
      .clickDistance(4)
      .constrain((transform) => this.withinReach(transform))
      .extent(() => [
        [0, 0],
        [this.view.width, this.view.height],
      ])
      .on('start end', ({ type, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        if (/^mouse/.test(sourceEvent?.type)) this.dragging = type === 'start';
      })
      .on('zoom', ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        if (sourceEvent && !this.moving) {
          this.mode = 'free';
          scene.classList.remove('glide');
        }
        scene.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      });
    // A double click would request a state twice and zoom as well.
    this.selection = select(svg).call(this.behaviour).on('dblclick.zoom', null);
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.view = { width: contentRect.width, height: contentRect.height };
      this.settle(false);
    });
    this.resizes.observe(svg.parentElement as Element);
  }

  /** Frames a new drawing. */
  setContent(content: Size, subjects: readonly Rectangle[], labels: boolean): void {
    this.scales = labels ? WITH_LABELS : NAMES_ONLY;
    this.content = content;
    this.subjects = subjects;
    this.settle(false);
  }

  /** Says what to keep in sight, most important first. */
  setSubjects(subjects: readonly Rectangle[]): void {
    this.subjects = subjects;
    if (this.mode === 'follow' && !this.dragging) this.frame(subjects, true, true);
  }

  setMode(mode: Camera['mode']): void {
    this.mode = mode;
    this.settle(true);
  }

  zoomBy(factor: number): void {
    this.mode = 'free';
    this.move(true, () => this.behaviour.scaleBy(this.selection, factor));
  }

  /** Moves the view by screen pixels. */
  panBy(x: number, y: number): void {
    this.mode = 'free';
    const { k } = zoomTransform(this.svg);
    this.move(true, () => this.behaviour.translateBy(this.selection, -x / k, -y / k));
  }

  /** Brings an area into sight at a readable size, and stays there. */
  reveal(area: Rectangle): void {
    if (this.shows(area) && zoomTransform(this.svg).k >= this.scales.legible) return;
    this.mode = 'free';
    this.centre(around([area]), Math.max(this.scales.comfortable, zoomTransform(this.svg).k), true);
  }

  dispose(): void {
    this.resizes.disconnect();
    this.selection.on('.zoom', null);
    // During a drag, d3 listens on the window.
    if (this.dragging)
      select(this.svg.ownerDocument.defaultView as Window).on('.zoom dragstart.drag selectstart.drag', null);
  }

  private settle(glide: boolean): void {
    if (this.mode === 'follow') this.frame(this.subjects, glide, false);
    else if (this.mode === 'fit') this.fit(glide);
    else if (this.view.width > 0) this.move(glide, () => this.behaviour.translateBy(this.selection, 0, 0));
  }

  /** Keeps half of the view on the drawing, or half of the drawing in the view, both across and down. */
  private withinReach({ x, y, k }: ZoomTransform): ZoomTransform {
    const limited = (offset: number, side: keyof Size): number => {
      const length = this.content[side] * k;
      const overlap = Math.min(length, this.view[side]) / 2;
      return Math.max(overlap - length, Math.min(this.view[side] - overlap, offset));
    };
    return zoomIdentity.translate(limited(x, 'width'), limited(y, 'height')).scale(k);
  }

  private scaleFor({ width, height }: Size): number {
    return Math.min(this.view.width / width, this.view.height / height);
  }

  private fit(glide: boolean): void {
    this.centre({ x: 0, y: 0, ...this.content }, Math.min(this.scales.largest, this.scaleFor(this.content)), glide);
  }

  private shows({ x, y, width, height }: Rectangle): boolean {
    const transform = zoomTransform(this.svg);
    const [left, top] = transform.apply([x, y]);
    const [right, bottom] = transform.apply([x + width, y + height]);
    return left >= 0 && top >= 0 && right <= this.view.width && bottom <= this.view.height;
  }

  /** Shows as many of the subjects as can be read at once. With `lazily`, it stays put if they are in sight. */
  private frame(subjects: readonly Rectangle[], glide: boolean, lazily: boolean): void {
    const { legible, comfortable, natural } = this.scales;
    if (this.scaleFor(this.content) >= legible || subjects.length === 0) {
      if (!lazily) this.fit(glide);
      return;
    }
    const kept = [subjects[0]];
    for (const next of subjects.slice(1, 20)) if (this.scaleFor(around([...kept, next])) >= legible) kept.push(next);
    if (lazily && kept.every((area) => this.shows(area))) return;
    const area = around(kept);
    const byWidth = this.view.width / this.content.width;
    const wanted = byWidth >= legible ? Math.min(natural, byWidth) : comfortable;
    this.centre(area, Math.max(legible, Math.min(wanted, this.scaleFor(area))), glide);
  }

  /** Centres an area, as nearly as can be done without showing space past the drawing's edge. */
  private centre(area: Rectangle, scale: number, glide: boolean): void {
    if (!(scale > 0) || this.view.width === 0) return;
    const offset = (start: number, side: keyof Size): number => {
      const spare = this.view[side] - this.content[side] * scale;
      return spare >= 0
        ? spare / 2
        : Math.min(0, Math.max(spare, this.view[side] / 2 - (start + area[side] / 2) * scale));
    };
    const transform = zoomIdentity.translate(offset(area.x, 'width'), offset(area.y, 'height')).scale(scale);
    this.move(glide, () => this.behaviour.transform(this.selection, transform));
  }

  private move(glide: boolean, change: () => void): void {
    this.scene.classList.toggle('glide', glide);
    this.moving = true;
    change();
    this.moving = false;
  }
}
