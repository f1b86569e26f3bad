import { layOutLayers } from './elk.js';
import { type Box, type Gate, type Point, type Rectangle, textRoom, type Wire } from './figure.js';
import { pack, type Size } from './pack.js';

const PADDING = 10;
const GAP = 12;
const LANE = 9;
const DEEP = 2;
const FEW = 5;

/** Children that wires join to each other. */
interface Cluster extends Rectangle {
  readonly boxes: Box[];
  readonly wires: Wire[];
}

function clustersOf(container: Box): Cluster[] {
  const leaders = new Map<Box, Box>();
  const leaderOf = (box: Box): Box => {
    let leader = box;
    while (leaders.has(leader)) leader = leaders.get(leader) as Box;
    if (leader !== box) leaders.set(box, leader);
    return leader;
  };
  for (const { upper, lower } of container.wires) {
    if (leaderOf(upper.box) !== leaderOf(lower.box)) leaders.set(leaderOf(lower.box), leaderOf(upper.box));
  }
  const clusters = new Map<Box, Cluster>();
  for (const box of container.children) {
    const cluster = clusters.get(leaderOf(box)) ?? { boxes: [], wires: [], x: 0, y: 0, width: 0, height: 0 };
    clusters.set(leaderOf(box), cluster);
    cluster.boxes.push(box);
  }
  for (const wire of container.wires) clusters.get(leaderOf(wire.upper.box))?.wires.push(wire);
  return [...clusters.values()];
}

/** Gives each box room for the lines that end on it. */
function widenForEnds(container: Box): void {
  for (const side of ['upper', 'lower'] as const) {
    const counts = new Map<Box, number>();
    for (const { box } of container.wires.map((wire) => wire[side])) counts.set(box, (counts.get(box) ?? 0) + 1);
    for (const [box, count] of counts) {
      if (box !== container && count > 1) box.width = Math.max(box.width, LANE * (count + 1));
    }
  }
}

/** ELK fixes all of a box's ports or none, so a line that ends on a box with gates needs one too: in the widest gap. */
function fixEnds(container: Box): void {
  for (const wire of container.wires) {
    for (const end of ['upper', 'lower'] as const) {
      const { box, gate } = wire[end];
      if (gate || box.gates.length === 0) continue;
      const side = end === 'upper' ? 'bottom' : 'top';
      const taken = box.gates.filter((each) => each.side === side).map((each) => each.x);
      const stops = [0, ...taken.sort((a, b) => a - b), box.width];
      const gaps = stops.slice(1).map((stop, index) => stop - stops[index]);
      const widest = gaps.indexOf(Math.max(...gaps));
      const added: Gate = { side, x: stops[widest] + gaps[widest] / 2 };
      box.gates.push(added);
      wire[end] = { box, gate: added };
    }
  }
}

/** A state with at most one mark above it is too simple to wait for ELK, and charts can hold hundreds of them. */
async function layOutCluster(container: Box, cluster: Cluster): Promise<void> {
  const { boxes, wires } = cluster;
  if (wires.length === 0) {
    Object.assign(cluster, { width: boxes[0].width, height: boxes[0].height });
  } else if (wires.length === 1 && !wires[0].upper.gate && !wires[0].lower.gate) {
    const [upper, lower] = [wires[0].upper.box, wires[0].lower.box];
    cluster.width = Math.max(upper.width, lower.width);
    for (const box of boxes) box.x = (cluster.width - box.width) / 2;
    lower.y = upper.height + 16;
    cluster.height = lower.y + lower.height;
    wires[0].points = [upper.height, lower.y].map((y) => ({ x: cluster.width / 2, y }));
  } else {
    Object.assign(cluster, await layOutLayers(container, boxes, wires));
  }
}

/** Mirrors a cluster in its diagonal. Done before and after a layout, it makes that run from left to right. */
function transpose(cluster: Cluster): void {
  for (const area of [cluster, ...cluster.boxes]) [area.width, area.height] = [area.height, area.width];
  for (const point of pointsOf(cluster)) [point.x, point.y] = [point.y, point.x];
}

function pointsOf({ boxes, wires }: Cluster): Point[] {
  return [...boxes, ...wires.flatMap((wire) => wire.points)];
}

/** Every level of nesting adds height, so a few plain states deep in a chart are better laid on their side. */
function suitsSideways({ node, gates, children }: Box): boolean {
  const isDeep = (node?.path.length ?? 0) >= DEEP;
  return isDeep && gates.length === 0 && children.length <= FEW && children.every((each) => !each.children.length);
}

function shift(cluster: Cluster, x: number, y: number): void {
  for (const point of pointsOf(cluster)) {
    point.x += x;
    point.y += y;
  }
}

/** Draws a container's contents up beside its text, as far as there is room. */
function tuckIn(container: Box, text: Size): void {
  const corners = [
    ...container.children,
    ...container.wires.flatMap(({ points }) =>
      points.slice(1).map(({ x, y }, index) => ({ x: Math.min(x, points[index].x), y: Math.min(y, points[index].y) })),
    ),
  ];
  const room = ({ x, y }: Point): number => y - (x < text.width + 4 ? text.height + 2 : PADDING);
  const rise = Math.max(
    0,
    corners.reduce((least, corner) => Math.min(least, room(corner)), Infinity),
  );
  shift({ ...container, boxes: container.children }, 0, -rise);
  container.height = Math.max(text.height, container.height - rise);
}

/** Carries the wires that leave a container out to its border. Those that go up step around its text. */
function reachBorder(container: Box, text: Size): void {
  const rising = container.wires.filter((wire) => wire.upper.box === container);
  let free = text.width;
  for (const [index, wire] of rising.sort((a, b) => a.points[0].x - b.points[0].x).entries()) {
    const { x } = wire.points[0];
    const gate = wire.upper.gate as Gate;
    const y = text.height + LANE * (index + 0.5);
    gate.x = Math.max(x, free);
    free = gate.x + LANE;
    const step = gate.x === x ? [] : [gate.x, x].map((each) => ({ x: each, y }));
    wire.points = [{ x: gate.x, y: 0 }, ...step, ...wire.points];
  }
  container.width = Math.max(container.width, free);
  for (const { lower, points } of container.wires) {
    if (lower.box !== container) continue;
    const { x } = points[points.length - 1];
    (lower.gate as Gate).x = x;
    points.push({ x, y: container.height });
  }
}

/**
 * Sizes a box and places all that is in it, aiming at a width over height of `aspect`. Each level is laid out alone,
 * from the inside out, so the cost grows with the largest level and the page can breathe between them.
 * `compact` is for a chart with no labels, whose lines are short enough to run sideways.
 */
export async function layOut(box: Box, aspect: number, wanted: () => boolean, compact: boolean): Promise<void> {
  const text = textRoom(box);
  Object.assign(box, { width: text.width, height: text.height });
  if (box.children.length === 0) return;
  for (const child of box.children) await layOut(child, aspect, wanted, compact);
  const sideways = compact && suitsSideways(box);
  if (!sideways) widenForEnds(box);
  fixEnds(box);
  const clusters = clustersOf(box);
  for (const cluster of clusters) {
    if (!wanted()) return;
    if (sideways) transpose(cluster);
    await layOutCluster(box, cluster);
    if (sideways) transpose(cluster);
  }

  // The cluster that reaches the border has a column to itself, so that nothing stands in its lines' way.
  const open = clusters.find(({ wires }) => wires.some(({ upper, lower }) => upper.box === box || lower.box === box));
  const closed = clusters.filter((cluster) => cluster !== open);
  const tiled = box.wires.length === 0;
  const packed = pack(closed, GAP, open ? aspect / 2 : aspect, tiled);
  const left = open ? open.width + (closed.length ? GAP : 0) : 0;
  const top = text.height + LANE * box.gates.filter((gate) => gate.side === 'top').length + (box.rows.length ? 4 : 0);
  box.width = Math.max(text.width, left + packed.width + 2 * PADDING);
  box.height = top + Math.max(packed.height, open?.height ?? 0) + PADDING;
  const margin = (box.width - left - packed.width) / 2;
  if (open) shift(open, margin, top);
  for (const cluster of closed) {
    if (tiled) stretch(cluster.boxes[0], cluster);
    shift(cluster, margin + left + cluster.x, top + cluster.y);
  }
  if (box.gates.every((gate) => gate.side === 'bottom')) tuckIn(box, text);
  reachBorder(box, text);
}

/** Widens a laid-out box that no line touches, keeping its contents in the middle. */
export function stretch(box: Box, { width, height }: Rectangle): void {
  shift({ ...box, boxes: box.children }, (width - box.width) / 2, 0);
  Object.assign(box, { width, height });
}
