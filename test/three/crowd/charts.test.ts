import fc from 'fast-check';
import { Crowd, clipPast, Runner } from 'framechart';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { extraClips } from '../everything.js';
import { makeModel, clips as rigClips } from '../rig.js';
import { make, randomCall, randomController } from './random-controller.js';
import { expectClose, listen, playsOf, withMeshes } from './soldiers.js';

const clips = [...rigClips, extraClips[0]];
const note = ({ context, event }) => context.owner.log.push(event.type);
/** A call that the chart makes itself, in the middle of a frame. */
const meddle = ({ context: { owner } }) => owner.call && make(owner.call, owner.animator);

const chart = createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'p',
  on: { 'clip.hit': { actions: note }, 'clip.step': { actions: note }, 'next.q': '.q' },
  states: {
    p: { meta: { play: { state: 'P', fade: 0.2 } }, after: { 410: { actions: meddle }, 1730: 'q' } },
    q: { meta: { play: { state: 'Q', loop: false }, set: { n: 1 } }, on: { 'clip.end': 'r' }, after: { 3070: 'r' } },
    r: {
      meta: { play: { state: 'R', fade: 0.3, speed: 0.7 } },
      on: { frame: { guard: clipPast(0.613), target: 'p', actions: meddle } },
      after: { 2110: 'p' },
    },
  },
});

const scenes = fc.array(
  fc.record({
    call: fc.option(randomCall, { nil: undefined, freq: 2 }),
    inside: fc.boolean(),
    frames: fc.integer({ min: 1, max: 60 }),
    deltaTime: fc.constantFrom(1 / 60, 0.013, 0.05, 0.25),
  }),
  { minLength: 3, maxLength: 8 },
);

test('a chart, in a Runner or in a Crowd, drives a member as it drives an Animator', () => {
  const visited = new Set();
  fc.assert(
    fc.property(randomController, scenes, (controller, script) => {
      const army = new AnimatorCrowd(withMeshes(makeModel().model), clips, controller, {
        onWarning() {},
        sampleRate: 10,
      });
      const animators = [
        new Animator(makeModel().model, clips, controller, { onWarning() {} }),
        army.add(),
        army.add(),
      ];
      const owners = animators.map((animator) => ({ animator, log: listen(animator), call: undefined }));
      const crowd = new Crowd(chart);
      const runners = owners.slice(0, 2).map((owner) => new Runner(chart, { owner, animator: owner.animator }));
      const machines = [...runners, crowd.add(owners[2], undefined, { animator: animators[2] })];
      for (const { call, inside, frames, deltaTime } of script) {
        for (const owner of owners) {
          owner.call = inside ? call : undefined;
          if (call && !inside) make(call, owner.animator);
        }
        for (let frame = 0; frame < frames; frame++) {
          // This one is never left to rest.
          animators[1].current();
          for (const each of [...runners, crowd]) each.FSMRun(deltaTime);
          army.update(deltaTime);
          const [expected, ...others] = machines.map(({ curState }, i) => [curState, owners[i].log.splice(0)]);
          expectClose(others, [expected, expected], 1e-6);
          expectClose(playsOf(army, 1), playsOf(army, 0), 1e-3);
          visited.add(expected[0]);
        }
      }
      for (const member of animators.slice(1)) expectClose(member.save(), animators[0].save(), 1e-6);
    }),
    { seed: 12, numRuns: Number(process.env.RUNS ?? 60) },
  );
  expect([...visited].sort()).toEqual(['p', 'q', 'r']);
});

test("the crowd's update leaves a member to its chart, and takes it back when the chart stops", () => {
  const army = new AnimatorCrowd(withMeshes(makeModel().model), clips);
  const animator = army.add();
  const runner = new Runner(createMachine({ initial: 'a', states: { a: { meta: { play: 'Slow' } } } }), { animator });
  for (let frame = 0; frame < 4; frame++) {
    runner.FSMRun(0.1);
    army.update(0.1);
  }
  runner.stop();
  army.update(0.2);
  expect(animator.current().normalizedTime).toBeCloseTo(0.3);
});

test('a chart may remove its own member in the middle of a frame, and run on', () => {
  const army = new AnimatorCrowd(withMeshes(makeModel().model), clips);
  const animator = army.add();
  const states = {
    a: { meta: { play: 'Slow' }, after: { 250: 'b' } },
    b: { entry: () => army.remove(animator), after: { 200: 'c' } },
    c: {},
  };
  const runner = new Runner(createMachine({ initial: 'a', states }), { animator });
  const run = () => {
    for (let frame = 0; frame < 3; frame++) {
      runner.FSMRun(0.1);
      army.update(0.1);
    }
  };
  run();
  const heir = army.add();
  run();
  expect([runner.curState, army.size, heir.current().normalizedTime]).toEqual(['c', 1, expect.closeTo(0.3)]);
});

test("a misspelt field is refused at the start, in a member's meta.play as in a level", () => {
  const make = (options) => new AnimatorCrowd(withMeshes(makeModel().model), rigClips, undefined, options);
  const later = { meta: { play: { state: rigClips[0].name, lopo: false } } };
  const misspelt = createMachine({ initial: 'first', states: { first: {}, later } });
  expect(() => new Runner(misspelt, { animator: make().add() })).toThrow(/"lopo".*"loop"/);
  expect(() => make({ levels: [{ distance: 9, model: null, shadow: false }] })).toThrow(/levels\[0\].*"shadow"/);
});
