import type { BufferGeometry } from 'three';
import { box, glow, loft, plate } from '../scene/shapes.js';
import type { KnightLook, Livery } from './looks.js';
import { type Blend, piece } from './skin.js';

const SHADOW = 0x0e1019;

/** The head: a plumed helm with round eyes for the hero, a horned one with a scowl for foes. */
export function helmet(look: KnightLook, livery: Livery): BufferGeometry[] {
  const { steel, trim, cloth } = livery;
  const hero = look === 'hero';
  return [
    piece(
      'head',
      steel,
      loft(
        10,
        [
          [0.01, 0.2, 0.21, 0.02],
          [0.08, 0.275, 0.29, 0.015],
          [0.2, 0.29, 0.315, 0.02],
        ],
        true,
      ),
    ),
    piece(
      'head',
      SHADOW,
      loft(
        10,
        [
          [0.2, 0.262, 0.275],
          [0.33, 0.262, 0.275],
        ],
        true,
      ),
    ),
    piece(
      'head',
      steel,
      loft(10, [
        [0.19, 0.288, 0.245, -0.052],
        [0.33, 0.288, 0.245, -0.052],
      ]),
    ),
    piece(
      'head',
      hero ? trim : cloth,
      loft(
        10,
        [
          [0.32, 0.3, 0.32, 0.008],
          [0.37, 0.297, 0.315, 0.008],
        ],
        true,
      ),
    ),
    piece(
      'head',
      steel,
      loft(
        10,
        [
          [0.37, 0.283, 0.298],
          [0.47, 0.235, 0.25],
          [0.545, 0.13, 0.14],
          [0.57, 0],
        ],
        true,
      ),
    ),
    ...[-1, 1].flatMap((side) => [eye(side, livery, hero), ...breaths(side)]),
    ...(hero ? plume(livery) : horns(livery, look === 'brute')),
  ];
}

function eye(side: number, { eyes }: Livery, friendly: boolean): BufferGeometry {
  const outline: [number, number][] = friendly
    ? [
        [-0.016, -0.04],
        [0.016, -0.04],
        [0.028, -0.024],
        [0.028, 0.024],
        [0.016, 0.04],
        [-0.016, 0.04],
        [-0.028, 0.024],
        [-0.028, -0.024],
      ]
    : [
        [-0.05 * side, -0.035],
        [0.04 * side, -0.025],
        [0.058 * side, 0.04],
        [-0.05 * side, -0.005],
      ];
  return piece(
    'head',
    glow(eyes),
    plate(outline, 0.02)
      .rotateY(side * 0.33)
      .translate(side * 0.085, 0.258, 0.24),
  );
}

function breaths(side: number): BufferGeometry[] {
  return [0.05, 0.11].map((x) =>
    piece(
      'head',
      SHADOW,
      box(0.02, 0.07, 0.012)
        .rotateX(0.22)
        .rotateY(side * 0.33)
        .translate(side * x, 0.135, 0.315 - x * 0.345),
    ),
  );
}

function plume({ trim }: Livery): BufferGeometry[] {
  const sway: Blend = ({ z }) => ['head', 'plume', Math.min(1, Math.max(0, -z * 4))];
  // Lofted from front to back: each ring is a distance back, a half width, a half height and a height.
  const feather = (): BufferGeometry =>
    loft(
      6,
      [
        [-0.1, 0, 0, 0.12],
        [-0.04, 0.05, 0.08, 0.14],
        [0.08, 0.085, 0.115, 0.18],
        [0.22, 0.09, 0.12, 0.14],
        [0.34, 0.07, 0.12, 0.02],
        [0.42, 0.04, 0.09, -0.11],
        [0.5, 0, 0, -0.26],
      ],
      true,
    ).rotateX(-Math.PI / 2);
  return [
    piece(
      'head',
      trim,
      loft(6, [
        [0.54, 0.075],
        [0.6, 0.045],
        [0.63, 0.06],
      ]),
    ),
    piece('plume', 0xe8392f, feather(), sway),
    ...[-1, 1].map((side) =>
      piece(
        'plume',
        0xc22828,
        feather()
          .scale(0.7, 0.72, 0.85)
          .rotateZ(side * 0.5)
          .rotateY(side * 0.2),
        sway,
      ),
    ),
  ];
}

function horns({ trim, steel }: Livery, great: boolean): BufferGeometry[] {
  const size = great ? 1.25 : 0.95;
  // Lofted upwards with its bend along +Z, then turned to bend outwards.
  const horn = (): BufferGeometry =>
    loft(5, [
      [-0.04, 0.07, 0.1, -0.04],
      [0.05, 0.065, 0.085, 0.07],
      [0.16, 0.05, 0.05, 0.125],
      [0.27, 0.03, 0.03, 0.115],
      [0.37, 0, 0, 0.06],
    ]).scale(size, size, size);
  return [
    ...[-1, 1].map((side) =>
      piece(
        'head',
        great ? 0xe6d8b8 : trim,
        horn()
          .rotateY(side * 1.25)
          .translate(side * 0.2, 0.44, 0.05),
      ),
    ),
    piece('head', steel, box(0.045, 0.16, 0.04).translate(0, 0.26, 0.3)),
    ...[0.5, 0, -0.5].map((tilt) =>
      piece(
        'head',
        great ? trim : steel,
        loft(4, [
          [0.26, 0.05],
          [0.42, 0],
        ])
          .rotateX(tilt)
          .translate(0, 0.27, 0),
      ),
    ),
  ];
}
