import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { NamedChart } from '../charts.js';
import { boxesOf } from './boxes.js';
import { type Box, hasMark, INSET, type Point, type Rectangle, type Row, textRoom, type Wire } from './figure.js';
import { layOut, stretch } from './layout.js';
import { pack } from './pack.js';
import { rounded, type Shape, shape } from './shape.js';
import type { Block } from './text.js';

const MARGIN = 8;

/** Where one chart's states and transitions are in a drawing. */
export interface DrawnChart {
  readonly shape: Shape;
  readonly states: Map<AnyStateNode, { readonly shape: Shape; readonly area: Rectangle }>;
  /** Each transition's lines and rows. */
  readonly transitions: Map<AnyTransitionDefinition, Shape[]>;
}

/** Charts, laid out side by side. */
export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly charts: readonly DrawnChart[];
}

function textShapes(block: Block, x: number, y: number, centred: boolean): Shape[] {
  return block.lines.map(({ spans, length }, index) =>
    shape(
      'text',
      {
        x,
        y: y + index * block.lineHeight + block.size * 0.85 + 1.5,
        'font-size': block.size,
        'text-anchor': centred ? 'middle' : undefined,
        // The viewer may have none of the fonts that the text was measured for.
        textLength: length,
        lengthAdjust: 'spacingAndGlyphs',
      },
      spans.map((span) => shape('tspan', { class: span.tone }, [span.text])),
    ),
  );
}

/** The whole text as a tooltip, where the lines do not hold it in one piece. */
function tooltip(block: Block | undefined): Shape[] {
  return block && block.lines.length > 1 ? [shape('title', {}, [block.text])] : [];
}

function markOf(node: AnyStateNode, cx: number, cy: number): Shape[] {
  if (node.type === 'parallel') {
    return [shape('path', { class: 'ring', d: `M${rounded(cx - 5)} ${rounded(cy + 6)}l4-12m6 0l-4 12` })];
  }
  const ring = shape('circle', { class: 'ring', cx, cy, r: node.type === 'final' ? 6.5 : 8.5 });
  if (node.type === 'final') return [ring, shape('circle', { class: 'dot', cx, cy, r: 3.5 })];
  const letter = { x: cx, y: cy + 3.3, 'font-size': 9, 'text-anchor': 'middle', class: 'event' };
  return [ring, shape('text', letter, [node.history === 'deep' ? 'H*' : 'H'])];
}

function ruleAt({ x, width }: Rectangle, y: number): Shape {
  return shape('path', { class: 'rule', d: `M${rounded(x)} ${rounded(y)}h${rounded(width)}` });
}

/** The path of an arrowhead, from its tip. */
function headFrom(before: Point, tip: Point): string {
  const [x, y] = [tip.x - before.x, tip.y - before.y];
  return Math.abs(x) > Math.abs(y) ? `l${x > 0 ? -7 : 7} -3.6v7.2z` : `l-3.6 ${y > 0 ? -7 : 7}h7.2z`;
}

/** A line with rounded corners, and an arrowhead at its end if it has one. */
function wireShape(wire: Wire, origin: Point): Shape {
  const points = wire.points
    .map(({ x, y }) => ({ x: x + origin.x, y: y + origin.y }))
    .filter((point, index, all) => !index || Math.hypot(point.x - all[index - 1].x, point.y - all[index - 1].y) > 0.01);
  if (wire.arrow === 'upper') points.reverse();
  const toward = (from: Point, to: Point, most: number, share = 0.5): string => {
    const part = Math.min(share, most / Math.hypot(to.x - from.x, to.y - from.y));
    return `${rounded(from.x + (to.x - from.x) * part)} ${rounded(from.y + (to.y - from.y) * part)}`;
  };
  const at = ({ x, y }: Point): string => `${rounded(x)} ${rounded(y)}`;
  const end = points[points.length - 1];
  const corners = points
    .slice(1, -1)
    .map((point, index) => `L${toward(point, points[index], 7)}Q${at(point)} ${toward(point, points[index + 2], 7)}`);
  const last = wire.arrow ? toward(end, points[points.length - 2], 4) : at(end);
  const parts = [shape('path', { class: 'line', d: `M${at(points[0])}${corners.join('')}L${last}` })];
  if (wire.arrow)
    parts.push(shape('path', { class: 'head', d: `M${at(end)}${headFrom(points[points.length - 2], end)}` }));
  return shape('g', { class: 'wire' }, parts);
}

function drawChart(root: Box, name: string): DrawnChart {
  const states: DrawnChart['states'] = new Map();
  const transitions: DrawnChart['transitions'] = new Map();
  const parts: Shape[] = [];
  const record = (drawn: Shape, owner: Row | Wire): Shape => {
    for (const each of owner.transitions) transitions.get(each)?.push(drawn) ?? transitions.set(each, [drawn]);
    return drawn;
  };

  const draw = (box: Box, origin: Point): void => {
    const area = { x: origin.x + box.x, y: origin.y + box.y, width: box.width, height: box.height };
    const { x, y, width } = area;
    const { node, title, kind } = box;
    if (kind === 'initial') {
      parts.push(shape('circle', { class: 'initial dot', cx: x + 5, cy: y + 5, r: 5 }));
      return;
    }
    if (kind === 'joint') {
      parts.push(shape('rect', { class: 'joint', ...area, rx: 2 }));
      return;
    }
    const room = textRoom(box);
    const inner = [
      shape('rect', { class: 'box', ...area, rx: node?.meta?.pseudo ? 14 : node ? 7 : 5 }),
      ...tooltip(title),
    ];
    if (title && node) {
      const alone = !box.rows.length && !box.children.length && !hasMark(box);
      const left = alone ? x + width / 2 : x + INSET.x + (hasMark(box) ? INSET.mark : 0);
      inner.push(...textShapes(title, left, y + INSET.y, alone));
      if (hasMark(box)) inner.push(...markOf(node, x + INSET.x + 6, y + INSET.y + title.lineHeight / 2));
      if (box.rows.length && !box.children.length) inner.push(ruleAt(area, y + room.rowsTop - 2));
    } else if (title) {
      inner.push(...textShapes(title, x + width / 2, y + 2, true));
    }
    let top = y + room.rowsTop;
    for (const row of box.rows) {
      const height = row.block.height + 2 * INSET.row;
      const text = textShapes(row.block, node ? x + INSET.x : x + width / 2, top + INSET.row, !node);
      const band = {
        class: 'band',
        x: x + 1,
        y: top,
        width: (box.children.length ? room.width : width) - 2,
        height,
        rx: 4,
      };
      if (row.transitions.length === 0) inner.push(...text);
      else inner.push(record(shape('g', { class: 'row' }, [shape('rect', band), ...tooltip(row.block), ...text]), row));
      if (!node && row !== box.rows[0]) inner.push(ruleAt(area, top));
      top += height;
    }
    const drawn = shape(
      'g',
      { class: classOf(box), 'data-state': node?.parent ? node.path.join('.') : undefined },
      inner,
    );
    parts.push(drawn);
    if (node) states.set(node, { shape: drawn, area });
    for (const child of box.children) draw(child, area);
    for (const wire of box.wires) parts.push(record(wireShape(wire, area), wire));
  };

  draw(root, { x: MARGIN, y: MARGIN });
  return { shape: shape('g', { class: 'chart', 'data-chart': name }, parts), states, transitions };
}

function classOf({ kind, node, children }: Box): string {
  if (!node) return kind;
  if (!node.parent) return 'state root';
  return `state ${children.length ? 'parent' : 'leaf'}${node.parent.type === 'parallel' ? ' region' : ''}`;
}

/**
 * Lays charts out and draws them, aiming at a width over height of `aspect`.
 * Once `wanted` returns false, it stops early and gives nothing.
 */
export async function drawCharts(
  charts: readonly NamedChart[],
  aspect: number,
  wanted: () => boolean = () => true,
  labels = true,
): Promise<Drawing | undefined> {
  const roots = charts.map((chart) => boxesOf(chart, labels));
  for (const root of roots) await layOut(root, aspect, wanted, !labels);
  if (!wanted()) return undefined;
  const places = roots.map(({ width, height }) => ({ x: 0, y: 0, width, height }));
  const { width, height } = pack(places, 2 * MARGIN, aspect, true);
  const drawn = roots.map((root, index) => {
    stretch(root, places[index]);
    return drawChart(Object.assign(root, places[index]), charts[index].name);
  });
  return { width: Math.ceil(width + 2 * MARGIN), height: Math.ceil(height + 2 * MARGIN), charts: drawn };
}
