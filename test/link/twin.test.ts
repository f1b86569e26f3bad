import fc from 'fast-check';
import { Runner } from 'framechart';
import { describe, expect, it } from 'vitest';
import { ramp, state } from '../three/rig.js';
import { drivers, machineOf, note, stage } from './stage.js';

const LENGTHS = { Chop: 1, Jab: 0.45, Roll: 1.1, Wave: 0.25 };
// As in a file, the clips' lengths have 32 bits.
const extraClips = Object.entries(LENGTHS).map(([name, seconds]) => ramp(name, 0, 1, Math.fround(seconds)));
const layers = [
  { name: 'Base', states: ['A', 'Chop', 'Jab', 'Roll'].map((name) => state(name)) },
  { name: 'Top', mask: ['arm'], states: [{ name: 'None' }, state('Wave')] },
];

/** A chart whose timed states end by their clips or, for its twin, by `after`. */
function fighter(byClip, fade, loop) {
  const timed = (clip, target, on = {}, speed = 1) => ({
    entry: note(`enter ${clip}`),
    ...(byClip
      ? { meta: { play: { state: clip, fade, loop, speed } }, on: { ...on, 'clip.end': target } }
      : { after: { [Math.round((1000 * LENGTHS[clip]) / speed)]: target }, on }),
  });
  const rest = (clip) => (byClip ? { play: { state: clip, fade } } : {});
  return machineOf({
    type: 'parallel',
    states: {
      body: {
        initial: 'idle',
        on: { hit: '.roll' },
        states: {
          idle: { meta: rest('A'), on: { 'next.attack': 'attack' }, after: { 2000: 'attack' } },
          attack: {
            initial: 'chop',
            after: { 1450: { actions: note('late') } },
            states: {
              chop: timed('Chop', 'jab', { 'next.again': { target: 'chop', reenter: true } }),
              jab: timed('Jab', '#hero.body.idle', { 'next.again': 'chop' }),
            },
          },
          roll: timed('Roll', 'attack', {}, 2),
        },
      },
      arm: {
        initial: 'down',
        states: {
          down: { meta: rest('None'), on: { 'next.wave': 'wave' } },
          wave: timed('Wave', [
            { guard: ({ context }) => context.owner.length % 3 > 0, target: 'wave', reenter: true },
            { target: 'down' },
          ]),
        },
      },
    },
  });
}

const frame = fc.record({
  deltaTime: fc.oneof(
    { arbitrary: fc.constantFrom(1 / 60, 0.05, 0.25), weight: 3 },
    fc.constantFrom(0, 1, 0.45, 7.3),
    fc.double({ min: 0.001, max: 0.7, noNaN: true }),
  ),
  act: fc.constantFrom('attack', 'again', 'wave', 'hit', 'restore', ...Array(8).fill(undefined)),
});

describe.each(Object.entries(drivers))('in %s', (_, drive) => {
  it('a chart on clip.end agrees with its twin on after, in state, time in state and order of actions', () => {
    const seen = new Set();
    const settings = fc.tuple(fc.constantFrom(0, 0.1, 2), fc.boolean(), fc.constantFrom('stay-first', 'switch-first'));
    fc.assert(
      fc.property(settings, fc.array(frame, { minLength: 60, maxLength: 150 }), ([fade, loop, order], frames) => {
        const { machine, log, play } = stage(fighter(true, fade, loop), { layers, extraClips, drive, order });
        const twin = new Runner(fighter(false), { owner: [], order });
        for (const { deltaTime, act } of frames) {
          for (const each of [machine, twin]) {
            if (act === 'hit') each.send({ type: act });
            else if (act === 'restore') each.restore(JSON.parse(JSON.stringify(each.save())));
            else if (act) each.nextState = act;
          }
          play(1, deltaTime);
          twin.FSMRun(deltaTime);
          expect([machine.value, log.length, log.at(-1)]).toEqual([
            twin.value,
            twin.context.owner.length,
            twin.context.owner.at(-1),
          ]);
          expect(machine.timeInState).toBeCloseTo(twin.timeInState, 12);
        }
        expect(log).toEqual(twin.context.owner);
        for (const word of log) seen.add(word);
      }),
      { seed: 12, numRuns: Number(process.env.RUNS ?? 25) },
    );
    expect(seen.size).toBe(5);
  });
});
