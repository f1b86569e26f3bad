import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { animate, BIND, makeModel, near, ramp, state, turn, yaw } from './rig.js';

const base = { name: 'Base', states: [state('A')] };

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
      expect([...ours.leg.scale]).toEqual(near([...theirs.leg.scale]));
    }
  });

  it.each([
    ['in a loop', true, 1],
    ['once', false, 1],
    ['in a backward loop', true, -1],
  ])('follow a smooth curve %s as the mixer does, at both ends', (_, loop, speed) => {
    const keys = [0, 0.3, 0.6, 1];
    const track = new THREE.NumberKeyframeTrack('arm.position[y]', keys, [0, 2, -1, 0], THREE.InterpolateSmooth);
    const clip = new THREE.AnimationClip('Wave', 1, [track]);
    const [ours, theirs] = [makeModel(), makeModel()];
    const states = [{ name: 'Wave', clip: 'Wave', loop, speed }];
    const animator = new Animator(ours.model, [clip], { version: 1, layers: [{ name: 'L', states }] });
    const mixer = new THREE.AnimationMixer(theirs.model);
    const action = mixer.clipAction(clip).setLoop(loop ? THREE.LoopRepeat : THREE.LoopOnce, Infinity);
    Object.assign(action, { timeScale: speed, clampWhenFinished: true }).play();
    for (let frame = 1; frame < 30; frame++) {
      animator.update(0.1);
      mixer.update(0.1);
      if (frame === 1 && speed > 0) expect(ours.arm.position.y).toBeCloseTo(0.556, 3);
      expect(ours.arm.position.y).toBeCloseTo(theirs.arm.position.y, 5);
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
