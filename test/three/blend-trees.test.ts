import fc from 'fast-check';
import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { animate, near } from './rig.js';

/** The weights that a tree gives children at these points, read back from the pose. */
function weigher(type, points) {
  const model = new THREE.Object3D();
  model.shares = points.map(() => 0);
  const clips = points.map(
    (_, i) =>
      new THREE.AnimationClip(`c${i}`, 1, [
        new THREE.NumberKeyframeTrack(
          '.shares',
          [0],
          points.map((_, j) => Number(i === j)),
        ),
      ]),
  );
  const input = type === '1d' ? { parameter: 'x' } : { parameters: ['x', 'y'] };
  const blend = { type, ...input, children: points.map((at, i) => ({ clip: `c${i}`, at })) };
  const parameters = { x: { type: 'float' }, y: { type: 'float' } };
  const animator = new Animator(model, clips, {
    version: 1,
    parameters,
    layers: [{ name: 'L', states: [{ name: 'S', blend }] }],
  });
  return (x, y = 0) => {
    animator.setFloat('x', x);
    animator.setFloat('y', y);
    animator.update(0.01);
    return [...model.shares];
  };
}
const cross = [
  [0, 0],
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const planar = ['simpleDirectional', 'freeformDirectional', 'freeformCartesian'];

describe('blend trees', () => {
  it('mix the two neighbours in 1D, in any order, and clamp outside', () => {
    const weigh = weigher('1d', [4, 0, 2, 2]);
    expect([weigh(0.5), weigh(3), weigh(-9), weigh(9)]).toEqual([
      [0, 0.75, 0.25, 0],
      [0.5, 0, 0.5, 0],
      [0, 1, 0, 0],
      [1, 0, 0, 0],
    ]);
  });

  it('solve for the flanking pair in simple directional, and give the rest to the origin or to all', () => {
    expect(weigher(planar[0], cross)(0.25, -0.5)).toEqual(near([0.25, 0.25, 0, 0, 0.5]));
    expect(weigher(planar[0], cross)(-3, 1)).toEqual(near([0, 0, 0.25, 0.75, 0]));
    expect(weigher(planar[0], cross.slice(1))(0.2, 0)).toEqual(near([0.4, 0.2, 0.2, 0.2]));
  });

  it('use gradient bands in the freeform kinds', () => {
    expect(
      weigher(planar[2], [
        [0, 0],
        [1, 0],
        [0, 1],
      ])(0.5, 0.25),
    ).toEqual(near([0.4, 0.4, 0.2]));
    expect(weigher(planar[1], [...cross, [0, 2]])(0, 1.5)).toEqual(near([0, 0, 0.5, 0, 0, 0.5]));
    // A quarter of the way round from one child to the next. The origin's band is u = (2, 0), v = (2, pi / 4).
    const origin = 1 - 4 / (4 + (Math.PI / 4) ** 2);
    const bands = [origin, 0.75, 0.25, 0, 0].map((band) => band / (1 + origin));
    expect(weigher(planar[1], cross)(Math.cos(Math.PI / 8), Math.sin(Math.PI / 8))).toEqual(near(bands));
  });

  it.each(planar)('of the kind %s total 1 anywhere, and play a child alone at its own point', (type) => {
    const grid = fc.tuple(fc.integer({ min: -2, max: 2 }), fc.integer({ min: -2, max: 2 }));
    const any = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(
      fc.property(
        fc.array(grid, { minLength: 1, maxLength: 7 }),
        fc.oneof(grid, fc.tuple(any, any)),
        (points, [x, y]) => {
          const weights = weigher(type, points)(x, y);
          expect(Math.min(...weights)).toBeGreaterThanOrEqual(-1e-12);
          expect(weights.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
        },
      ),
      { seed: 2, numRuns: 80 },
    );
    const weigh = weigher(type, cross);
    for (const [i, point] of cross.entries()) expect(weigh(...point)[i]).toBeCloseTo(1, 9);
  });

  it('keep children of different lengths in phase, at a mixed pace', () => {
    const children = [
      { clip: 'Ramp', at: 0 },
      { clip: 'Slow', at: 1, timeScale: 2 / 3 },
    ];
    const { animator, run, x } = animate({
      states: [{ name: 'Move', blend: { type: '1d', parameter: 'x', children } }],
    });
    animator.setFloat('x', 0.5);
    run(30);
    expect([x(), animator.current().length]).toEqual(near([0.25, 2]));
  });

  it('play a child backward, or shifted, and keep the pace beside a still pose', () => {
    const pose = (child, other) => {
      const children = [
        { clip: 'Ramp', at: -1, ...child },
        { at: 1, ...other },
      ];
      const { run, x } = animate({ states: [{ name: 'Move', blend: { type: '1d', parameter: 'x', children } }] });
      run(1, 0.25);
      return x();
    };
    expect(pose({ timeScale: -1 }, { clip: 'Ramp', cycleOffset: 0.25 })).toBe((0.75 + 0.5) / 2);
    expect(pose({}, { clip: 'Still' })).toBe((0.25 + 7) / 2);
  });

  it('multiply weights down nested trees', () => {
    const inner = {
      type: 'direct',
      normalize: true,
      children: [
        { clip: 'B', parameter: 'y' },
        { clip: 'D', parameter: 'n' },
      ],
    };
    const blend = {
      type: '1d',
      parameter: 'x',
      children: [
        { clip: 'A', at: 0 },
        { blend: inner, at: 1 },
      ],
    };
    const { animator, run, x } = animate({ states: [{ name: 'Move', blend }] });
    animator.setFloat('x', 0.5);
    animator.setFloat('y', 3);
    animator.setInteger('n', 1);
    run(1);
    expect(x()).toBeCloseTo(0.5 * 10 + 0.375 * 20 + 0.125 * 40, 9);
  });

  it('drive morph targets side by side when direct', () => {
    const face = new THREE.Mesh();
    face.morphTargetInfluences = [0, 0];
    const shape = (name, values) =>
      new THREE.AnimationClip(name, 0, [new THREE.NumberKeyframeTrack('.morphTargetInfluences', [0], values)]);
    const blend = {
      type: 'direct',
      children: [
        { clip: 'Smile', parameter: 'smile' },
        { clip: 'Blink', parameter: 'blink' },
      ],
    };
    const animator = new Animator(face, [shape('Smile', [1, 0]), shape('Blink', [0, 1])], {
      version: 1,
      parameters: { smile: { type: 'float', default: 0.3 }, blink: { type: 'float' } },
      layers: [{ name: 'Face', states: [{ name: 'Shapes', blend }] }],
    });
    expect(face.morphTargetInfluences).toEqual(near([0.3, 0]));
    animator.setFloat('blink', 1);
    animator.update(0.1);
    expect(face.morphTargetInfluences).toEqual(near([0.3, 1]));
  });
});
