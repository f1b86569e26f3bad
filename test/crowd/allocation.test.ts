import { Crowd, clipPast } from 'framechart';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { bytesAFrame } from '../support/allocation.js';
import { withMeshes } from '../three/crowd/soldiers.js';
import { clips, makeModel } from '../three/rig.js';

const on = { 'clip.end': 'done', frame: { guard: clipPast(0.9), target: 'done' } };
const play = { state: 'Slow', speed: 0.0001 };
const chart = createMachine({ initial: 'busy', states: { busy: { meta: { play }, on }, done: {} } });

test.each(["an AnimatorCrowd's members", 'Animators'])(
  'a quiet frame of a crowd that drives %s allocates nothing',
  { timeout: 60_000 },
  async (kind) => {
    const army = new AnimatorCrowd(withMeshes(makeModel().model), clips);
    const crowd = new Crowd(chart);
    for (let i = 0; i < 5; i++) {
      const animator = kind === 'Animators' ? new Animator(makeModel().model, clips) : army.add();
      crowd.add(undefined, undefined, { animator });
    }
    const frame = () => {
      crowd.FSMRun(0.0001);
      army.update(0.0001);
    };
    expect(await bytesAFrame(frame)).toBeLessThan(1);
    expect([...crowd].map(({ curState }) => curState)).toEqual(Array(5).fill('busy'));
  },
);
