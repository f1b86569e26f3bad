import fc from 'fast-check';
import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { animate, BIND, makeModel, ramp, state, turn } from './rig.js';

const yaw = ({ y, w }) => 2 * Math.atan2(y, w);
const base = { name: 'Base', states: [state('A')] };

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
const near = (values) => values.map((value) => expect.closeTo(value, 6));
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

describe('layers', () => {
  it('replace the pose under a mask, and leave the rest alone', () => {
    const { animator, run, hips, chest, arm, leg } = animate({
      layers: [base, { name: 'Top', mask: ['chest'], states: [state('C')] }],
    });
    const pose = () => [hips, chest, arm, leg].map((node) => node.position.x);
    run(1);
    expect(pose()).toEqual([10, 30, 30, 10]);
    animator.setLayerWeight('Top', 0.25);
    animator.setLayerWeight(0, 0);
    run(1);
    expect(pose()).toEqual([10, 15, 15, 10]);
  });

  it('let the nearest named node decide between mask and maskExclude', () => {
    const top = { name: 'Top', mask: ['hips', 'a.r:m'], maskExclude: ['chest'], states: [state('C')] };
    const { hips, chest, arm, leg } = animate({ layers: [base, top] });
    expect([hips, chest, arm, leg].map((node) => node.position.x)).toEqual([30, 10, 30, 30]);
  });

  it('all see one trigger in the same update', () => {
    const layer = (name) => ({
      name,
      states: [state('A', { to: 'B', when: [['go']] }), state('B', { to: 'A', when: [['go']] })],
    });
    const { animator, fire, run } = animate({ layers: [layer('One'), layer('Two')] });
    fire('go', 0.1);
    run(5);
    expect([animator.current(0).name, animator.current(1).name]).toEqual(['B', 'B']);
  });

  it('show what lies below through an empty state, and through what a clip does not animate', () => {
    const top = { name: 'Top', states: [{ name: 'Empty' }, state('ArmOnly'), state('C')] };
    const { animator, run, hips, arm } = animate({ layers: [base, top] });
    animator.crossFade('ArmOnly', 1);
    run(1, 0.5);
    expect([hips.position.x, arm.position.x]).toEqual([10, 30]);
    animator.crossFade('C', 1);
    run(1, 0);
    expect([hips.position.x, arm.position.x]).toEqual([10, 30]);
    run(1, 0.5);
    expect([hips.position.x, arm.position.x]).toEqual(near([20, 30]));
  });

  it.each([
    ['a state with no motion', {}, 1],
    ['a clip that leaves the node alone', { clip: 'ArmOnly' }, 1],
    [
      'a blend child with no motion',
      { blend: { type: '1d', parameter: 'x', children: [{ at: 0 }, { clip: 'A', at: 1 }] } },
      0.25,
    ],
    [
      'a direct tree that totals under 1',
      { blend: { type: 'direct', children: [{ clip: 'A', parameter: 'x' }] } },
      0.25,
    ],
    ['a normalised one', { blend: { type: 'direct', normalize: true, children: [{ clip: 'A', parameter: 'x' }] } }, 0],
  ])('at the bottom show the rest pose only by the share that nothing plays: %s', (_, motion, share) => {
    const { animator, run, x } = animate({ states: [state('A'), { name: 'Next', ...motion }] });
    animator.setFloat('x', 0.75);
    animator.crossFade('Next', 1);
    for (const progress of [0.5, 1]) {
      run(1, 0.5);
      expect(x()).toBeCloseTo(10 + (BIND - 10) * share * progress);
    }
  });

  it("add each clip's change from its first frame when additive", () => {
    const made = THREE.AnimationUtils.makeClipAdditive(ramp('Made', 6, 8), 0, ramp('Reference', 5));
    const add = (name, weight) => ({ name, blending: 'additive', weight, states: [state(name)] });
    const { run, hips, x } = animate(
      {
        layers: [base, { name: 'Face', states: [state('Face')] }, add('Lean', 0.5), add('Twist', 0.5), add('Made', 1)],
      },
      { extraClips: [ramp('Lean', 100, 108), turn('Face', 0.3), turn('Twist', 1, 2), made] },
    );
    run(30);
    expect([x(), yaw(hips.quaternion)]).toEqual(near([10 + 2 + 2, 0.3 + 0.25]));
  });

  it.each([
    [false, 0.5],
    [true, 0.25],
  ])("follow their source's states when synced (timing: %s)", (timing, phase) => {
    const { animator, fire, leg, arm } = animate(
      {
        layers: [
          { name: 'Base', states: [state('A', { to: 'Ramp', when: [['go']] }), state('Ramp')] },
          { name: 'Hurt', mask: ['leg'], sync: { layer: 'Base', timing, motions: [{ state: 'Ramp', clip: 'Limp' }] } },
        ],
      },
      { extraClips: [ramp('Limp', 0, 100, 2)] },
    );
    expect(leg.position.x).toBe(10);
    fire('go', 0.5);
    expect([animator.current(1).name, arm.position.x, leg.position.x]).toEqual(['Ramp', phase, phase * 100]);
  });
});

describe('tracks', () => {
  it('give the pose that a mixer gives, whatever their kind', () => {
    const times = [0, 0.3, 0.4, 1];
    const cubic = new THREE.VectorKeyframeTrack(
      'leg.scale',
      times,
      [1, 1, 1, 2, 3, 4, 0, 1, 2, 1, 1, 1],
      THREE.InterpolateSmooth,
    );
    const clip = new THREE.AnimationClip('All', 1, [
      cubic,
      turn('', -1, 2).tracks[0],
      new THREE.NumberKeyframeTrack('arm.position[y]', times, [1, 2, 3, 4], THREE.InterpolateDiscrete),
      new THREE.NumberKeyframeTrack('chest.rotation[x]', [0.2, 0.6], [1, 2]),
      new THREE.BooleanKeyframeTrack('arm.visible', times, [true, false, true, false]),
      new THREE.StringKeyframeTrack('leg.mood', [0, 0.5], ['calm', 'cross']),
    ]);
    const [ours, theirs] = [makeModel(), makeModel()];
    ours.leg.mood = theirs.leg.mood = 'none';
    const animator = new Animator(ours.model, [clip], { version: 1, layers: [{ name: 'L', states: [state('All')] }] });
    const mixer = new THREE.AnimationMixer(theirs.model);
    mixer.clipAction(clip).play();
    const numbers = ({ hips, chest, arm }) => [...hips.quaternion, arm.position.y, chest.rotation.x];
    for (let i = 0; i < 40; i++) {
      animator.update(0.037);
      mixer.update(0.037);
      expect(numbers(ours)).toEqual(numbers(theirs).map((value) => expect.closeTo(value, 5)));
      expect([ours.arm.visible, ours.leg.mood]).toEqual([theirs.arm.visible, theirs.leg.mood]);
      expect([...ours.leg.scale]).toEqual(near([...cubic.createInterpolant().evaluate(mixer.time % 1)]));
    }
  });

  it('blend rotations along the arc', () => {
    const { animator, run, hips } = animate(
      { states: [state('L'), state('R')] },
      { extraClips: [turn('L', 0), turn('R', 2)] },
    );
    animator.crossFade('R', 1);
    run(15);
    expect(yaw(hips.quaternion)).toBeCloseTo(0.5, 6);
  });

  it('that stop playing return their node to rest, and then leave it to the game', () => {
    const { animator, run, hips, x } = animate({ states: [state('A'), state('ArmOnly')] });
    animator.play('ArmOnly');
    run(1);
    expect(x()).toBe(BIND);
    hips.position.x = 3;
    run(1);
    expect(x()).toBe(3);
  });

  it('that stop playing do not put back to rest what another spelling of the property is playing', () => {
    const part = new THREE.AnimationClip('Part', 1, [new THREE.NumberKeyframeTrack('hips.position[x]', [0], [20])]);
    const { animator, run, x } = animate({ states: [state('A'), state('Part')] }, { extraClips: [part] });
    const poses = ['Part', 'A', 'Part'].map((name) => {
      animator.play(name);
      run(1);
      return x();
    });
    expect(poses).toEqual([20, 10, 20]);
  });

  it('overwrite what the game added after the last update, even when constant', () => {
    const { run, hips, x } = animate(base);
    hips.position.x += 1;
    run(1);
    expect(x()).toBe(10);
  });
});

describe('root motion', () => {
  const stride = new THREE.AnimationClip('Stride', 1, [
    new THREE.VectorKeyframeTrack('hips.position', [0, 0.5, 1], [1, 0, 0, 1, 1, 1, 1, 0, 2]),
  ]);
  const travel = ({ animator }, steps, deltaTime) => {
    const body = new THREE.Object3D();
    for (let i = 0; i < steps; i++) {
      animator.update(deltaTime);
      body.position.add(animator.deltaPosition.clone().applyQuaternion(body.quaternion));
      body.quaternion.multiply(animator.deltaRotation);
    }
    return [...body.position, yaw(body.quaternion)];
  };

  it.each([
    [1, 2.5],
    [150, 1 / 60],
  ])('goes to the caller and out of the pose, across loops, in %d steps', (steps, deltaTime) => {
    for (const speed of [1, -1]) {
      const walker = animate({ states: [{ ...state('Stride'), speed }] }, { extraClips: [stride], rootMotion: 'hips' });
      expect(travel(walker, steps, deltaTime)).toEqual(near([0, 0, 5 * speed, 0]));
      expect([...walker.hips.position]).toEqual(near([1, 1, 0]));
    }
  });

  it('is weighted through a fade, and replaced by a layer above', () => {
    const options = { extraClips: [stride], rootMotion: 'hips' };
    const fading = animate({ states: [state('Stride'), state('A')] }, options);
    fading.animator.crossFade('A', 1);
    expect(travel(fading, 7, 0.3)).toEqual(near([0, 0, 1, 0]));
    const covered = animate(
      {
        layers: [
          { name: 'Base', states: [state('Stride')] },
          { name: 'Top', weight: 0.75, states: [state('A')] },
        ],
      },
      options,
    );
    expect(travel(covered, 4, 0.25)).toEqual(near([0, 0, 0.5, 0]));
  });

  it('turns the caller, so that quarter turns walk a square', () => {
    const corner = new THREE.AnimationClip('Corner', 1, [...stride.tracks, ...turn('', 0.2, 0.2 + Math.PI / 2).tracks]);
    for (const steps of [1, 9]) {
      const walker = animate(
        { states: [state('Corner')] },
        { extraClips: [corner], rootMotion: { node: 'hips', turning: true } },
      );
      expect(travel(walker, steps, 3 / steps)).toEqual(
        [2, 0, 0, 1.5 * Math.PI].map((value) => expect.closeTo(value, 5)),
      );
      expect(yaw(walker.hips.quaternion)).toBeCloseTo(0.2, 6);
    }
  });

  it("is given in the model's space when the armature is scaled and tipped", () => {
    const { model, hips } = makeModel();
    const armature = new THREE.Object3D().rotateX(Math.PI / 2).add(hips);
    armature.scale.setScalar(0.5);
    const controller = { version: 1, layers: [{ name: 'L', states: [state('Stride')] }] };
    const animator = new Animator(model.add(armature), [stride], controller, {
      rootMotion: { node: 'hips', vertical: true },
    });
    expect(travel({ animator }, 1, 0.5)).toEqual(near([0, -0.5, 0.5, 0]));
  });
});
