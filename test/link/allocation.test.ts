import { clipPast, fromCoroutine, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { bytesAFrame } from '../support/allocation.js';
import { wriggle } from '../three/characters.js';
import { person } from '../three/humanoid/rigs.js';

const states = [{ name: 'Slow', clip: 'Wriggle', speed: 0.0001, events: [{ at: 0.9, name: 'late' }] }];
const animator = () => new Animator(person(), [wriggle(person())], { version: 1, layers: [{ name: 'Base', states }] });
const running = (runner) => () => runner.FSMRun(0.001);

const quiet = {
  'an Animator': () => {
    const alone = animator();
    return () => alone.update(0.001);
  },
  'a chart that waits on its clip': () => {
    const on = { 'clip.end': 'done', frame: { guard: clipPast(0.9), target: 'done' } };
    const chart = createMachine({ initial: 'busy', states: { busy: { meta: { play: 'Slow' }, on }, done: {} } });
    return running(new Runner(chart, { animator: animator() }));
  },
  "a chart that waits on its child's clip": () => {
    const on = { frame: { guard: clipPast(0.9), target: '.done' } };
    const chart = createMachine({ initial: 'busy', on, states: { busy: { meta: { play: 'Slow' } }, done: {} } });
    return running(new Runner(chart, { animator: animator() }));
  },
  'a coroutine that waits': () => {
    const src = fromCoroutine(function* () {
      yield () => false;
    });
    return running(new Runner(createMachine({ invoke: { src } })));
  },
};

test.each(Object.keys(quiet))('a quiet frame of %s allocates nothing', { timeout: 60_000 }, async (name) => {
  expect(await bytesAFrame(quiet[name]())).toBeLessThan(1);
});

test('asking again for the state that plays allocates nothing, with no options or the same ones', async () => {
  const [alone, options] = [animator(), { layer: 0, speed: 1.5 }];
  const frame = () => {
    alone.play('Slow');
    alone.crossFade('Slow', 1, options);
  };
  expect(await bytesAFrame(frame)).toBeLessThan(1);
});

test('the measure sees a frame that does allocate', { timeout: 60_000 }, async () => {
  const kept = [{}];
  expect(await bytesAFrame(() => kept.fill({}))).toBeGreaterThan(8);
});
