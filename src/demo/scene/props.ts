import { type BufferGeometry, Color, type ColorRepresentation } from 'three';
import { ball, box, glow, loft, mirrored, paint, plate } from './shapes.js';

/** The masonry's range of colour. */
export const STONE = { light: 0xb4b0a8, dark: 0x8b8c92 };

const TIMBER = 0x6e4a2f;
const IRON = 0x3b3d47;
const GOLD = 0xf0b93c;

/** The colour `amount` of the way from one colour to another. */
export function mix(from: ColorRepresentation, to: ColorRepresentation, amount: number): Color {
  return new Color(from).lerp(new Color(to), amount);
}

/** A round tower with a pointed roof. Like every prop, it stands on the origin and faces +Z. */
export function tower(height: number): BufferGeometry[] {
  return [
    paint(
      loft(8, [
        [0, 1.75],
        [0.7, 1.7],
        [0.9, 1.5],
      ]),
      STONE.dark,
    ),
    paint(
      loft(8, [
        [0.9, 1.5],
        [height - 0.9, 1.4],
        [height - 0.6, 1.7],
        [height, 1.7],
      ]),
      STONE.light,
    ),
    paint(
      loft(8, [
        [height, 2],
        [height + 0.9, 1.05],
        [height + 2.7, 0],
      ]),
      0x35579f,
    ),
    paint(ball(0.16), GOLD).translate(0, height + 2.7, 0),
    paint(
      plate(
        mirrored([
          [0, 0],
          [0.16, 0],
          [0.16, 0.6],
          [0, 0.8],
        ]),
        0.2,
      ),
      IRON,
    ).translate(0, height - 2.1, 1.18),
  ];
}

/** A shut gate under an arch. */
export function gate(): BufferGeometry[] {
  const arch = mirrored([
    [0, 0],
    [1.35, 0],
    [1.35, 1.9],
    [0.95, 2.55],
    [0, 2.95],
  ]);
  return [
    paint(box(5.4, 3.7, 1), STONE.light).translate(0, 1.85, 0),
    paint(plate(arch, 0.1), STONE.dark).scale(1.22, 1.12, 1).translate(0, 0, 0.5),
    paint(plate(arch, 0.14), TIMBER).translate(0, 0, 0.5),
    paint(box(0.06, 2.9, 0.05), IRON).translate(0, 1.45, 0.65),
    ...[0.55, 1.65].map((y) => paint(box(2.7, 0.14, 0.06), IRON).translate(0, y, 0.66)),
    ...[-1.3, 0, 1.3].map((x) => paint(box(0.8, 0.5, 1), STONE.dark).translate(x, 3.95, 0)),
  ];
}

/** A swallow-tailed banner on a pole. */
export function banner(colour: ColorRepresentation): BufferGeometry[] {
  return [
    paint(
      loft(5, [
        [0, 0.07],
        [3.7, 0.05],
      ]),
      TIMBER,
    ),
    paint(
      loft(4, [
        [3.7, 0.03],
        [3.82, 0.11],
        [4.1, 0],
      ]),
      GOLD,
    ),
    paint(box(1.2, 0.07, 0.07), TIMBER).translate(0, 3.45, 0.07),
    paint(
      plate(
        mirrored([
          [0, 1.75],
          [0.48, 1.35],
          [0.48, 3.45],
          [0, 3.45],
        ]),
        0.03,
      ),
      colour,
    ).translate(0, 0, 0.1),
    paint(
      plate(
        mirrored([
          [0, 2.25],
          [0.26, 2.65],
          [0, 3.05],
        ]),
        0.02,
      ),
      GOLD,
    ).translate(0, 0, 0.13),
  ];
}

/** A fire in a bowl, on a pier of the given height. */
export function brazier(height: number): BufferGeometry[] {
  return [
    paint(box(1.05, height, 1.05), STONE.light).translate(0, height / 2, 0),
    ...[
      paint(
        loft(6, [
          [0, 0.2],
          [0.08, 0.15],
          [0.28, 0.42],
        ]),
        IRON,
      ),
      paint(
        loft(5, [
          [0.28, 0.24],
          [0.42, 0.29],
          [0.85, 0, 0, 0.05],
        ]),
        glow(0xff5a10),
      ),
      paint(
        loft(4, [
          [0.28, 0.12],
          [0.42, 0.17],
          [0.68, 0],
        ]),
        glow(0xffa020),
      ).translate(0.1, 0, 0.17),
    ].map((shape) => shape.translate(0, height, 0)),
  ];
}

/** A conifer. */
export function pine(random: () => number): BufferGeometry[] {
  const green = mix(0x2c6b4c, 0x47894c, random());
  return [
    paint(
      loft(5, [
        [0, 0.28],
        [1.1, 0.2],
      ]),
      TIMBER,
    ),
    ...[0, 1, 2].map((tier) =>
      paint(
        loft(7, [
          [0.9 + tier * 1.05, 1.6 - tier * 0.38],
          [2.9 + tier * 0.9, 0],
        ]),
        mix(green, 0x8fbf5a, tier * 0.1),
      ).rotateY(tier),
    ),
  ];
}

/** A broad-leaved tree, sometimes in autumn colours. */
export function oak(random: () => number): BufferGeometry[] {
  const leaves = random() < 0.45 ? mix(0xdd8a32, 0xe5b53f, random()) : mix(0x6aa544, 0x92b94a, random());
  return [
    paint(
      loft(5, [
        [0, 0.36],
        [0.5, 0.24],
        [2, 0.2],
      ]),
      TIMBER,
    ),
    paint(ball(1.5), leaves).translate(0, 3, 0),
    paint(ball(1), leaves).translate(1, 2.3, 0.3),
    paint(ball(0.9), leaves).translate(-0.9, 2.4, -0.4),
  ];
}

/** A knee-high shrub. */
export function bush(random: () => number): BufferGeometry[] {
  const leaves = mix(0x3f8445, 0x78ab48, random());
  return [
    paint(ball(0.6), leaves).scale(1, 0.8, 1).translate(0, 0.2, 0),
    paint(ball(0.4), leaves).translate(0.6, 0.12, 0.1),
  ];
}

/** A half-buried boulder. */
export function rock(random: () => number): BufferGeometry[] {
  return [
    paint(ball(0.55), mix(STONE.light, STONE.dark, random()))
      .rotateX(random())
      .scale(1.3, 0.7, 1),
  ];
}
