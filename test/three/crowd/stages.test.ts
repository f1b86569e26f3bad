import { Runner } from 'framechart';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { Object3D } from 'three';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { person } from '../humanoid/rigs.js';
import { thrown } from '../rig.js';
import { gaitClips } from '../stages/walker.js';
import { expectClose, listen, playsOf, withMeshes } from './soldiers.js';

const children = [{ clip: 'Idle' }, { clip: 'Walk', events: [{ at: 0.1, name: 'step' }] }, { clip: 'Run' }];
const states = [
  { name: 'Move', blend: { type: 'gait', parameter: 'speed', children } },
  { name: 'Dash', clip: 'Run', loop: false, events: [{ at: 0.25, until: 0.75, name: 'dodging' }] },
  { name: 'Leap', clip: 'Run', rootMotion: false },
];
const controller = { version: 1, parameters: { speed: { type: 'float' } }, layers: [{ name: 'Base', states }] };

function pair(options = {}) {
  const crowd = new AnimatorCrowd(withMeshes(person()), gaitClips, controller, { sampleRate: 10, ...options });
  const model = person();
  const [member, animator] = [crowd.add(), new Animator(model, gaitClips, controller, options)];
  const run = (frames) => {
    for (let frame = 0; frame < frames; frame++) for (const each of [crowd, animator]) each.update(1 / 60);
  };
  const expectAlike = () => {
    const foot = animator.bone('leftFoot');
    foot.updateWorldMatrix(true, false);
    expectClose(member.boneMatrix('leftFoot').elements, foot.matrixWorld.elements, 1e-5);
    expectClose([member.current(), ...member.deltaPosition], [animator.current(), ...animator.deltaPosition]);
  };
  return { crowd, model, member, animator, both: [member, animator], run, expectAlike };
}

describe('a member of a crowd', () => {
  it('walks by a gait tree as an Animator does, at any size', () => {
    const { model, member, both, run, expectAlike } = pair();
    const heard = both.map(listen);
    for (const [speed, scale] of [
      [0.5, 1],
      [2, 1],
      [2, 3],
      [-1, 1],
    ]) {
      for (const each of both) each.setFloat('speed', speed);
      run(40);
      for (const each of [member, model]) each.scale.setScalar(scale);
      run(40);
      expectAlike();
    }
    expectClose(heard[0], heard[1]);
    expect(heard[0].length).toBeGreaterThan(4);
  });

  it('fades inertially as an Animator does, and the GPU is given the pose that is carried on', () => {
    const { crowd, both, run, expectAlike } = pair();
    for (const each of both) each.setFloat('speed', 1);
    run(20);
    for (const each of both) each.crossFade('Dash', 0.5, { inertial: true });
    run(1);
    const [first] = playsOf(crowd, 0);
    run(14);
    expectAlike();
    const [carried, target] = playsOf(crowd, 0);
    expectClose([carried.weight, target.weight], [0.5, 0.5], 1e-5);
    expect(carried.pose).not.toEqual(first.pose);
    run(16);
    expect(playsOf(crowd, 0).length).toBe(1);
  });

  it("has windows, which a chart's guard sees though nothing else wakes it", () => {
    const { member } = pair();
    const chart = createMachine({
      initial: 'dash',
      states: {
        dash: { meta: { play: 'Dash' }, on: { frame: { guard: () => member.during('dodging'), target: 'safe' } } },
        safe: { on: { frame: { guard: () => !member.during('dodging'), target: 'open' } } },
        open: {},
      },
    });
    const runner = new Runner(chart, { animator: member });
    const seen = Array.from({ length: 6 }, () => {
      runner.FSMRun(0.1);
      return runner.curState;
    });
    expect(seen).toEqual(['dash', 'safe', 'safe', 'safe', 'open', 'open']);
  });

  it("takes or leaves a clip's travel as each state says, and is drawn so", () => {
    const { crowd, member, both, run, expectAlike } = pair({ rootMotion: 'hips' });
    const drawn = ['Dash', 'Leap'].map((name) => {
      for (const each of both) each.play(name);
      run(10);
      expectAlike();
      expect(member.deltaPosition.z).toBeCloseTo(name === 'Dash' ? 3 / 60 : 0, 6);
      return playsOf(crowd, 0)[0].pose;
    });
    expect(drawn[0]).not.toEqual(drawn[1]);
  });

  it('says what it cannot do', () => {
    const { member, animator } = pair({ rootMotion: 'hips' });
    const chart = createMachine({ meta: { play: { state: 'Dash', rootMotion: false } } });
    expect(thrown(() => member.play('Dash', { rootMotion: false })).message).toContain('Set "rootMotion" on the state');
    expect(thrown(() => new Runner(chart, { animator: member })).message).toContain('Set "rootMotion" on the state');
    animator.play('Dash', { rootMotion: false });
    expect(thrown(() => member.restore(animator.save())).message).toContain('Restore it into an Animator');
    expect(member.current().name).toBe('Move');
    expect(thrown(() => member.attach('rightHand', new Object3D())).message).toContain('before you make the crowd');
    const withOnMove = () => new AnimatorCrowd(withMeshes(person()), gaitClips, undefined, { onMove() {} });
    expect(thrown(withOnMove).message).toContain('Move each member by its deltaPosition');
  });
});
