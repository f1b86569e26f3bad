import type { Box, Point, Wire } from './figure.js';

/** How near a line may come to a corner of its state, and to another line. */
const CORNER = 10;
const CLEARANCE = 7;

function passesNear(wire: Wire, x: number, top: number, bottom: number): boolean {
  return wire.points.slice(1).some((b, index) => {
    const a = wire.points[index];
    const spansX = Math.min(a.x, b.x) - CLEARANCE < x && x < Math.max(a.x, b.x) + CLEARANCE;
    return spansX && Math.min(a.y, b.y) < bottom && Math.max(a.y, b.y) > top;
  });
}

/** ELK spaces line ends evenly along a border. Where an end can slide along it and lose two bends, this slides it. */
export function straighten(boxes: readonly Box[], wires: readonly Wire[]): void {
  const slide = (wire: Wire, side: 'upper' | 'lower'): boolean => {
    const { box, gate } = wire[side];
    const points: Point[] = side === 'upper' ? wire.points : wire.points.toReversed();
    if (gate || points.length < 4) return false;
    const [end, , { x, y }] = points;
    const reach = box.kind === 'state' ? box.width / 2 - CORNER : box.kind === 'initial' ? 0 : box.width / 4;
    if (Math.abs(x - box.x - box.width / 2) > reach) return false;
    const [top, bottom] = [Math.min(y, end.y), Math.max(y, end.y)];
    const isInTheWay = (other: Box): boolean =>
      Math.abs(x - other.x - other.width / 2) < other.width / 2 + CLEARANCE &&
      other.y < bottom &&
      other.y + other.height > top;
    if (boxes.some((other) => other !== box && isInTheWay(other))) return false;
    if (wires.some((other) => other !== wire && passesNear(other, x, top, bottom))) return false;
    const straight = [{ x, y: end.y }, ...points.slice(3)];
    wire.points = side === 'upper' ? straight : straight.reverse();
    return true;
  };
  // One end moving aside can make room for another.
  for (let round = 0; round < 3; round++) {
    for (const wire of wires) if (!slide(wire, 'upper')) slide(wire, 'lower');
  }
}
