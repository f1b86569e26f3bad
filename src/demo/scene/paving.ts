import { type BufferGeometry, type ColorRepresentation, RingGeometry, Shape, ShapeGeometry, Vector2 } from 'three';
import { mix } from './props.js';
import { paint } from './shapes.js';

const EMBLEM_RADIUS = 2.6;
const COURSES = 12;
const JOINT = 0.028;
const SLATE = 0x6f7f9c;

/** A floor of flagstones in rings, out to `radius`, with a compass rose at its centre and a meadow around it. */
export function paving(radius: number, random: () => number): BufferGeometry[] {
  // Topmost first: what lies under a stone then fails the depth test before it is shaded.
  return [
    ...rose(),
    ...flagstones(radius, random),
    flat(new RingGeometry(0, radius + 0.2, 48), 0x7f7863, -0.03),
    meadow(radius, random),
  ];
}

function flat(shape: BufferGeometry, colour: ColorRepresentation, y: number): BufferGeometry {
  return paint(shape.rotateX(-Math.PI / 2).translate(0, y, 0), colour);
}

function polygon(corners: [radius: number, angle: number][]): BufferGeometry {
  return new ShapeGeometry(
    new Shape(corners.map(([r, angle]) => new Vector2(r * Math.cos(angle), r * Math.sin(angle)))),
  );
}

function rose(): BufferGeometry[] {
  const eighth = Math.PI / 4;
  const points = Array.from({ length: 8 }, (_, point) =>
    [-1, 1].map((side) =>
      flat(
        polygon([
          [0, 0],
          [point % 2 ? 1.45 : 2.15, point * eighth],
          [0.7, (point + side / 2) * eighth],
        ]),
        side > 0 ? 0xd9c391 : 0xb99c62,
        0,
      ),
    ),
  );
  return [
    ...points.flat(),
    flat(new RingGeometry(EMBLEM_RADIUS - 0.25, EMBLEM_RADIUS - JOINT, 32), 0xc9b07a, 0),
    flat(new RingGeometry(0, EMBLEM_RADIUS - 0.3, 32), SLATE, -0.012),
  ];
}

function flagstones(radius: number, random: () => number): BufferGeometry[] {
  const depth = (radius - EMBLEM_RADIUS) / COURSES;
  return Array.from({ length: COURSES }, (_, course) => {
    const inner = EMBLEM_RADIUS + course * depth + JOINT;
    const outer = inner + depth - 2 * JOINT;
    const count = Math.round((2 * Math.PI * inner) / 1.45);
    const start = random();
    const edges = Array.from({ length: count }, (_, edge) => start + ((edge + random() * 0.45) / count) * 2 * Math.PI);
    return edges.map((edge, stone) => {
      const from = edge + JOINT / inner;
      const to = (edges[stone + 1] ?? edges[0] + 2 * Math.PI) - JOINT / inner;
      const middle = (from + to) / 2;
      const chip = (): number => 0.04 + random() ** 3 * 0.2;
      const colour =
        course === 5 || course === COURSES - 1 ? mix(SLATE, 0x8e97a8, random()) : mix(0xb6aa93, 0x9e9686, random());
      const moss = Math.max(0, Math.sin(middle * 5 + course * 0.6) * (course / COURSES) - 0.35) * random();
      const outline = polygon([
        [inner + chip(), from],
        [outer - chip(), from],
        [outer, from + chip() / outer],
        [outer, middle],
        [outer, to - chip() / outer],
        [outer - chip(), to],
        [inner + chip(), to],
        [inner, to - chip() / inner],
        [inner, middle],
        [inner, from + chip() / inner],
      ]);
      return flat(outline, mix(colour, 0x74924c, moss * 1.3), 0);
    });
  }).flat();
}

function meadow(radius: number, random: () => number): BufferGeometry {
  const grid = new RingGeometry(radius, 110, 48, 18).rotateX(-Math.PI / 2);
  const position = grid.getAttribute('position');
  for (let vertex = 0; vertex < position.count; vertex++) {
    const x = position.getX(vertex);
    const z = position.getZ(vertex);
    const hills = z < 0 ? Math.max(0, Math.hypot(x, z) - 44) * 0.2 : 0;
    position.setY(vertex, hills * (1 + 0.6 * Math.sin(x * 0.13) * Math.cos(z * 0.17)) - 0.04);
  }
  const grass = paint(grid, 0xffffff);
  const colours = grass.getAttribute('color');
  for (let face = 0; face < colours.count; face += 3) {
    const { r, g, b } = mix(0x649c47, 0x7bab4d, random());
    for (let corner = 0; corner < 3; corner++) colours.setXYZ(face + corner, r, g, b);
  }
  return grass;
}
