import { type BufferGeometry, Color, type ColorRepresentation } from 'three';
import { ball, box, loft, mirrored, plate } from '../scene/shapes.js';
import type { KnightLook, Livery } from './looks.js';
import { piece } from './skin.js';

const SHIELD_OFFSET = 0.085;

/** What a look holds in its two hands. */
export function weapons(look: KnightLook, livery: Livery): BufferGeometry[] {
  if (look === 'hero') return [...sword(livery), ...heater(livery)];
  return [...(look === 'brute' ? mace(livery) : cleaver(livery)), ...buckler(livery)];
}

/** Weapons are modelled point up with their edges along Z, then laid along the fist's +Z. */
function held(colour: ColorRepresentation, shape: BufferGeometry): BufferGeometry {
  return piece('handR', colour, shape.rotateX(Math.PI / 2));
}

function strapped(colour: ColorRepresentation, shape: BufferGeometry): BufferGeometry {
  return piece('handL', colour, shape.translate(0, 0, SHIELD_OFFSET));
}

function sword({ trim, leather, cloth }: Livery): BufferGeometry[] {
  return [
    held(
      leather,
      loft(5, [
        [-0.12, 0.028],
        [0.1, 0.028],
      ]),
    ),
    held(trim, ball(0.045).translate(0, -0.13, 0)),
    held(
      trim,
      plate(
        mirrored([
          [0, 0.08],
          [0.12, 0.095],
          [0.17, 0.16],
          [0.1, 0.14],
          [0, 0.17],
        ]),
        0.06,
      )
        .translate(0, 0, -0.03)
        .rotateY(Math.PI / 2),
    ),
    held(cloth, ball(0.03).scale(1.5, 1, 1).translate(0, 0.125, 0)),
    held(
      0xe4f1ff,
      loft(
        4,
        [
          [0.14, 0.034, 0.07],
          [0.76, 0.034, 0.088],
          [0.95, 0],
        ],
        true,
      ),
    ),
  ];
}

function cleaver({ leather, mail }: Livery): BufferGeometry[] {
  const blade = plate(
    [
      [-0.04, 0.13],
      [0.05, 0.13],
      [0.07, 0.4],
      [0.035, 0.44],
      [0.085, 0.48],
      [0.125, 0.74],
      [-0.06, 0.92],
      [-0.045, 0.7],
      [-0.1, 0.64],
      [-0.04, 0.6],
    ],
    0.03,
  );
  return [
    held(
      leather,
      loft(5, [
        [-0.14, 0.03],
        [0.1, 0.03],
      ]),
    ),
    held(mail, box(0.06, 0.045, 0.2).translate(0, 0.115, 0)),
    held(0xa9a6ad, blade.translate(0, 0, -0.015).rotateY(-Math.PI / 2)),
  ];
}

function mace({ leather, steel, trim }: Livery): BufferGeometry[] {
  const spikes = Array.from({ length: 6 }, (_, spike) =>
    held(
      trim,
      loft(4, [
        [0.1, 0.05],
        [0.22, 0],
      ])
        .rotateX(Math.PI / 2)
        .rotateY((spike * Math.PI) / 3 + Math.PI / 6)
        .translate(0, spike % 2 ? 0.64 : 0.73, 0),
    ),
  );
  return [
    held(
      leather,
      loft(5, [
        [-0.15, 0.035],
        [0.55, 0.04],
      ]),
    ),
    held(
      steel,
      loft(6, [
        [0.48, 0.06],
        [0.57, 0.135],
        [0.79, 0.145],
        [0.85, 0.08],
      ]),
    ),
    held(
      trim,
      loft(4, [
        [0.85, 0.05],
        [0.95, 0],
      ]),
    ),
    ...spikes,
  ];
}

function heater({ trim, cloth, leather }: Livery): BufferGeometry[] {
  const outline = mirrored([
    [0, -0.36],
    [0.16, -0.24],
    [0.25, -0.04],
    [0.26, 0.24],
    [0, 0.3],
  ]);
  const star = mirrored([
    [0, -0.21],
    [0.045, -0.02],
    [0.15, 0.03],
    [0.045, 0.075],
    [0, 0.19],
  ]);
  return [
    strapped(trim, plate(outline, 0.04)),
    strapped(leather, plate(outline, 0.01).scale(0.88, 0.88, 1).translate(0, 0, -0.008)),
    strapped(cloth, plate(outline, 0.052).scale(0.83, 0.85, 1)),
    strapped(new Color(1.5, 1.5, 1.5), plate(star, 0.064)),
  ];
}

function buckler({ steel, cloth, trim }: Livery): BufferGeometry[] {
  const facing = (shape: BufferGeometry): BufferGeometry => shape.rotateX(Math.PI / 2);
  return [
    strapped(
      steel,
      facing(
        loft(8, [
          [0, 0.28],
          [0.04, 0.28],
        ]),
      ),
    ),
    strapped(
      cloth,
      facing(
        loft(8, [
          [0.04, 0.23],
          [0.07, 0.09],
        ]),
      ),
    ),
    strapped(
      steel,
      facing(
        loft(8, [
          [0.06, 0.1],
          [0.1, 0.06],
        ]),
      ),
    ),
    strapped(
      trim,
      facing(
        loft(4, [
          [0.1, 0.045],
          [0.22, 0],
        ]),
      ),
    ),
  ];
}
