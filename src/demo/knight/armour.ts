import { type BufferGeometry, Color, MathUtils } from 'three';
import { ball, box, loft, mirrored, plate, type Ring } from '../scene/shapes.js';
import type { Livery } from './looks.js';
import { bindPosition, SOLE } from './skeleton.js';
import { type Blend, piece } from './skin.js';

const { clamp } = MathUtils;

/** Everything from the neck down. `spiked` is for foes: spikes on the shoulders and a torn cape. */
export function armour(livery: Livery, spiked: boolean): BufferGeometry[] {
  return [
    ...torso(livery),
    ...cape(livery, spiked),
    ...(['L', 'R'] as const).flatMap((side) => [...arm(livery, side, spiked), ...leg(livery, side)]),
  ];
}

function torso({ steel, cloth, cape, trim, leather, mail, bulk }: Livery): BufferGeometry[] {
  const wide = (rings: Ring[], keel = false): BufferGeometry => loft(8, rings, keel).scale(bulk, 1, 1);
  // The hem rides on the thighs, so that a raised knee lifts it rather than pierces it.
  const hem: Blend = ({ x, y }) => ['hips', x > 0 ? 'thighL' : 'thighR', clamp((0.76 - y) * 3, 0, 0.6)];
  return [
    piece(
      'chest',
      mail,
      wide([
        [-0.06, 0.2, 0.15],
        [0.06, 0.21, 0.16],
      ]),
    ),
    piece(
      'chest',
      cloth,
      wide([
        [0, 0.225, 0.175],
        [0.14, 0.262, 0.2, 0.005],
      ]),
    ),
    piece(
      'chest',
      steel,
      wide(
        [
          [0.11, 0.25, 0.2, 0.01],
          [0.27, 0.3, 0.235, 0.025],
          [0.38, 0.26, 0.185],
          [0.42, 0.15, 0.13],
        ],
        true,
      ),
    ),
    piece(
      'chest',
      cape,
      loft(8, [
        [0.36, 0.21, 0.21, -0.015],
        [0.41, 0.245, 0.235, -0.015],
        [0.47, 0.19, 0.19],
      ]),
    ),
    piece(
      'chest',
      trim,
      loft(
        4,
        [
          [-0.07, 0],
          [0, 0.06, 0.035],
          [0.07, 0],
        ],
        true,
      ).translate(0, 0.265, 0.25),
    ),
    piece(
      'hips',
      leather,
      wide([
        [0.02, 0.245, 0.195],
        [0.11, 0.24, 0.19],
      ]),
    ),
    piece('hips', trim, box(0.11, 0.1, 0.03).translate(0, 0.065, 0.185)),
    piece(
      'hips',
      cloth,
      wide([
        [-0.13, 0.295, 0.225],
        [0.03, 0.235, 0.185],
      ]),
      hem,
    ),
    piece(
      'hips',
      trim,
      wide([
        [-0.17, 0.31, 0.235],
        [-0.13, 0.295, 0.225],
      ]),
      hem,
    ),
  ];
}

function arm({ steel, mail, trim, leather, bulk }: Livery, side: 'L' | 'R', spiked: boolean): BufferGeometry[] {
  const out = side === 'L' ? 1 : -1;
  const onShoulder = (shape: BufferGeometry): BufferGeometry =>
    shape
      .scale(bulk, bulk, bulk)
      .rotateZ(-out * 0.12)
      .translate(out * 0.015, 0, 0);
  const pieces = [
    piece(
      `upperArm${side}`,
      steel,
      onShoulder(
        loft(7, [
          [-0.06, 0.145],
          [0.03, 0.135],
          [0.1, 0.08],
          [0.115, 0],
        ]),
      ),
    ),
    piece(
      `upperArm${side}`,
      trim,
      onShoulder(
        loft(7, [
          [-0.09, 0.152],
          [-0.055, 0.152],
        ]),
      ),
    ),
    piece(
      `upperArm${side}`,
      mail,
      loft(6, [
        [-0.25, 0.066],
        [0, 0.078],
      ]),
    ),
    piece(`forearm${side}`, mail, ball(0.078)),
    piece(
      `forearm${side}`,
      steel,
      loft(6, [
        [-0.21, 0.068],
        [-0.05, 0.1],
        [-0.03, 0.07],
      ]),
    ),
    piece(`hand${side}`, leather, ball(0.098)),
  ];
  if (spiked) {
    const spike = loft(4, [
      [0.08, 0.055],
      [0.27, 0],
    ]).rotateZ(-out * 0.8);
    pieces.push(piece(`upperArm${side}`, trim, onShoulder(spike)));
  }
  return pieces;
}

function leg({ steel, mail, leather }: Livery, side: 'L' | 'R'): BufferGeometry[] {
  const { drop, heel, toe } = SOLE;
  // Lofted along the foot, then laid down; each section rests on the sole.
  const section = (z: number, halfWidth: number, height: number): Ring => [
    z,
    halfWidth,
    height * 0.577,
    drop - 0.025 - height / 2,
  ];
  const boot = loft(6, [
    section(heel + 0.005, 0.085, 0.13),
    section(0.06, 0.105, 0.15),
    section(0.16, 0.1, 0.1),
    section(toe - 0.005, 0.06, 0.05),
  ]);
  const tread = mirrored([
    [0, heel],
    [0.075, heel],
    [0.098, 0.1],
    [0.055, toe],
    [0, toe],
  ]);
  return [
    piece(
      `thigh${side}`,
      mail,
      loft(6, [
        [-0.31, 0.082],
        [0, 0.108],
      ]),
    ),
    piece(`shin${side}`, steel, ball(0.1).translate(0, 0, 0.015)),
    piece(
      `shin${side}`,
      steel,
      loft(
        6,
        [
          [-0.29, 0.08],
          [-0.1, 0.105],
          [-0.04, 0.085],
        ],
        true,
      ),
    ),
    piece(`foot${side}`, steel, boot.rotateX(Math.PI / 2)),
    piece(
      `foot${side}`,
      leather,
      plate(tread, 0.035)
        .rotateX(Math.PI / 2)
        .translate(0, 0.035 - drop, 0),
    ),
  ];
}

function cape({ cape, trim }: Livery, torn: boolean): BufferGeometry[] {
  const top = bindPosition('cape1').y;
  const length = top - bindPosition('cape2').y;
  const drape: Blend = ({ y }) => {
    const along = (top - y) / length;
    return along < 1.5 ? ['cape1', 'cape2', clamp(along - 0.5, 0, 1)] : ['cape2', 'cape3', clamp(along - 1.5, 0, 1)];
  };
  const rows = [0, 0.13, 0.26, 0.39, 0.52, 0.69, 0.75];
  const pleats = 6;
  const pieces: BufferGeometry[] = [];
  for (let pleat = 0; pleat < pleats; pleat++) {
    for (let row = 0; row < rows.length - 1; row++) {
      const panel = box(1, 1, 0.016);
      const position = panel.getAttribute('position');
      for (let vertex = 0; vertex < position.count; vertex++) {
        const edge = pleat + position.getX(vertex) + 0.5;
        const level = row + 0.5 - position.getY(vertex);
        const across = (edge / pleats) * 2 - 1;
        const rag = torn && level > 4 ? (edge % 2 ? 0.04 : -0.12) : 0;
        const fall = rows[level] + rag;
        const fold = (edge % 2 ? -0.05 : 0) * fall + across * across * 0.04;
        position.setXYZ(vertex, across * (0.19 + Math.sqrt(fall) * 0.19), -fall, position.getZ(vertex) + fold - 0.01);
      }
      const border = !torn && row === rows.length - 2;
      pieces.push(piece('cape1', new Color(border ? trim : cape).multiplyScalar(pleat % 2 ? 1 : 0.88), panel, drape));
    }
  }
  return pieces;
}
