import fc from 'fast-check';
import { Crowd, clipPast, Runner } from 'framechart';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { seeded } from '../support/calls.js';
import { expectClose, listen, withMeshes } from '../three/crowd/soldiers.js';
import { clips, makeModel } from '../three/rig.js';

const events = [
  { at: 0.31, name: 'step' },
  { at: 0.83, name: 'hit' },
];
const states = ['Walk', 'Swing', 'Flinch'].map((name, i) => ({ name, clip: 'Slow', speed: 1 + i, events }));
const controller = { version: 1, parameters: { n: { type: 'int' } }, layers: [{ name: 'Base', states }] };
const newArmy = () => new AnimatorCrowd(withMeshes(makeModel().model), clips, controller, { sampleRate: 10 });
const newAnimator = () => new Animator(makeModel().model, clips, controller);

const note = ({ context: { owner }, event }) =>
  owner.log.push([event.type, event.state, owner.machine.timeInState, owner.animator.current().normalizedTime]);

const MEDDLING = [
  ({ animator }) => animator.current(),
  ({ animator, random }) => Object.assign(animator, { speed: 0.5 + random.next() }),
  ({ animator }) => animator.crossFade('Flinch', 0.11),
  ({ machine }) => machine.send({ type: 'poke' }),
  ({ machine }) => Object.assign(machine, { nextState: 'swing' }),
];

/** Now and then, it calls an animator or a machine: its own or a neighbour's. As a guard, it is false. */
function meddle({ context: { owner } }) {
  if (owner.random.chance(0.012)) owner.random.pick(MEDDLING)(owner.random.pick([owner, owner.neighbour]));
  return false;
}

const chart = createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'walk',
  meta: { onStay: meddle },
  on: {
    'clip.step': { actions: note },
    'clip.hit': { actions: note },
    'next.swing': '.swing',
    poke: { actions: note },
    interrupt: { guard: meddle },
    frame: { guard: meddle },
  },
  states: {
    walk: { meta: { play: { state: 'Walk', fade: 0.2 } }, after: { 413: { actions: note }, 2730: 'swing' } },
    swing: {
      meta: { play: { state: 'Swing', loop: false }, set: { n: 1 } },
      on: { 'clip.end': { target: 'recover', actions: note } },
    },
    recover: {
      meta: { play: { state: 'Walk', fade: 0.3, speed: 0.7 } },
      on: { frame: { guard: clipPast(0.613), target: 'walk', actions: note } },
    },
  },
});

function ownerOf(animator, seed, start) {
  const owner = { animator, random: seeded(seed), log: listen(animator) };
  owner.machine = start(owner, animator);
  return owner;
}

test.each(['stay-first', 'switch-first'])('animated members, %s, do what Runners with Animators do', (order) => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
      const random = seeded(seed);
      const army = newArmy();
      const crowd = new Crowd(chart, { order });
      const pairs = [army.add(), newAnimator(), army.add(), army.add()].map((animator, i) => [
        ownerOf(animator, seed + i, (owner) => crowd.add(owner, undefined, { animator })),
        ownerOf(newAnimator(), seed + i, (owner, animator) => new Runner(chart, { owner, order, animator })),
      ]);
      for (const [i, pair] of pairs.entries()) for (const side of [0, 1]) pair[side].neighbour = pairs[i ^ 1][side];
      for (let frame = 0; frame < 400; frame++) {
        const deltaTime = random.pick([1 / 60, 1 / 60, 0.013, 0, 0.11]);
        for (const owner of pairs.flat()) meddle({ context: { owner } });
        for (const [, { machine }] of pairs) machine.FSMRun(deltaTime);
        crowd.FSMRun(deltaTime);
        army.update(deltaTime);
        for (const pair of pairs) {
          const [actual, expected] = pair.map(({ machine, log }) => [machine.curState, log.splice(0)]);
          expectClose(actual, expected, 1e-6);
          for (const entry of expected[1]) seen.add(entry.type ?? entry[0].replace(/^xstate\.(\w+).*/, '$1'));
        }
      }
      for (const [member, runner] of pairs) expectClose(member.machine.save(), runner.machine.save(), 1e-6);
    }),
    { seed: 23, numRuns: Number(process.env.RUNS ?? 15) },
  );
  expect([...seen].sort().join(' ')).toBe('after clip.end clip.hit clip.step enter event exit fadeEnd frame poke');
});

test("the generated loop runs an animated member's stay actions, and its guards too while the animator is idle", () => {
  const isGenerated = () => new Error().stack.split('\n')[3].includes('eval at');
  const onStay = ({ context }) => {
    context.owner.stay = isGenerated();
  };
  const guard = ({ context }) => {
    context.owner.guard = isGenerated();
    return false;
  };
  const crowd = new Crowd(
    createMachine({
      context: ({ input }) => ({ owner: input.owner }),
      initial: 'walk',
      states: { walk: { meta: { play: 'Walk', onStay }, on: { frame: { guard } } } },
    }),
  );
  const owners = [{}, {}];
  crowd.add(owners[0], undefined, { animator: newArmy().add() });
  crowd.add(owners[1], undefined, { animator: newAnimator() });
  for (let frame = 0; frame < 5; frame++) crowd.FSMRun(1 / 60);
  expect(owners).toEqual([
    { stay: true, guard: true },
    { stay: true, guard: false },
  ]);
});
