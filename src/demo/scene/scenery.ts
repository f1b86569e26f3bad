import { type BufferGeometry, Color, Group, MathUtils, Mesh, MeshLambertMaterial } from 'three';
import { paving } from './paving.js';
import { banner, brazier, bush, gate, mix, oak, pine, rock, STONE, tower } from './props.js';
import { box, merge, paint } from './shapes.js';

/** The radius, in metres, of the flat circle at y = 0 that characters can walk on. Nothing stands inside it. */
export const ARENA_RADIUS = 16;

const WALL_RADIUS = ARENA_RADIUS + 1;
const WALL_BLOCKS = 84;

/**
 * A tourney ground in a wood, in two draw calls. All that is tall stands to the north (-Z) or the sides,
 * so a camera to the south sees the whole floor.
 */
export function createScenery(): Group {
  MathUtils.seededRandom(7);
  const random = (): number => MathUtils.seededRandom();
  const material = new MeshLambertMaterial({ vertexColors: true });
  const ground = new Mesh(merge(paving(WALL_RADIUS, random)), material);
  const props = new Mesh(merge([...wall(random), ...keep(), ...wood(random)]), material);
  ground.name = 'ground';
  props.name = 'props';
  ground.receiveShadow = props.receiveShadow = props.castShadow = true;
  // Drawn last, the ground is not shaded where something already covers it.
  ground.renderOrder = 1;
  const scenery = new Group().add(ground, props);
  scenery.name = 'scenery';
  return scenery;
}

/** Stands shapes `radius` from the centre and facing it, at `bearing` radians from north. */
function place(shapes: BufferGeometry[], bearing: number, radius: number): BufferGeometry[] {
  return shapes.map((shape) => shape.translate(0, 0, -radius).rotateY(bearing));
}

function wall(random: () => number): BufferGeometry[] {
  const width = (2 * Math.PI * WALL_RADIUS) / WALL_BLOCKS;
  return Array.from({ length: WALL_BLOCKS }, (_, block) => {
    const bearing = (block / WALL_BLOCKS) * 2 * Math.PI;
    const north = Math.cos(bearing);
    if (north > 0.99) return [];
    const courses = north > 0.72 ? 4 : north > 0.45 ? 3 : north > 0.1 ? 2 : 1;
    const stones = Array.from({ length: courses }, (_, course) =>
      paint(box(width, 0.5, 0.8 + random() * 0.1), mix(STONE.light, STONE.dark, random())).translate(
        course % 2 ? 0.12 : 0,
        0.25 + course * 0.51,
        0,
      ),
    );
    if (courses > 1 && block % 2 === 0) {
      stones.push(paint(box(width * 0.8, 0.45, 0.7), STONE.light).translate(0, courses * 0.51 + 0.22, 0));
    }
    if (block % 7 === 0 && courses < 4) stones.push(...brazier(courses * 0.51 + (courses > 1 ? 0.5 : 0.1)));
    return place(stones, bearing, WALL_RADIUS);
  }).flat();
}

function keep(): BufferGeometry[] {
  return [
    ...place(gate(), 0, WALL_RADIUS + 0.3),
    ...[-1, 1].flatMap((side) => [
      ...place(tower(5), side * 0.19, WALL_RADIUS + 1),
      ...place(tower(3.6), side * 0.78, WALL_RADIUS + 1),
      ...[0.38, 0.58, 1.2, 1.42].flatMap((bearing, index) =>
        place(banner(index % 2 ? 0xc93a3a : 0x2f62d0), side * bearing, WALL_RADIUS - 0.6),
      ),
    ]),
  ];
}

function wood(random: () => number): BufferGeometry[] {
  const shapes: BufferGeometry[] = [];
  const scatter = (count: number, make: (south: boolean) => BufferGeometry[], from: number, to: number): void => {
    for (let index = 0; index < count; index++) {
      const bearing = ((index + random()) / count) * 2 * Math.PI;
      const size = 0.75 + random() * 0.6;
      const turn = random() * 6;
      const prop = make(Math.cos(bearing) < -0.15).map((shape) => shape.scale(size, size, size).rotateY(turn));
      shapes.push(...place(prop, bearing, MathUtils.lerp(from, to, random())));
    }
  };
  const tree = (south: boolean): BufferGeometry[] =>
    south ? bush(random) : random() < 0.65 ? pine(random) : oak(random);
  scatter(44, tree, 21.5, 26);
  scatter(60, tree, 26, 40);
  scatter(40, () => bush(random), 18.6, 21);
  scatter(26, () => rock(random), 18.4, 28);
  const petals = [0xffffff, 0xffd84d, 0xff9db5];
  const flower = (): BufferGeometry[] => [
    paint(box(0.13, 0.05, 0.13), new Color(petals[Math.floor(random() * 3)])).translate(0, 0.06, 0),
  ];
  scatter(120, flower, 18, 25);
  return shapes;
}
