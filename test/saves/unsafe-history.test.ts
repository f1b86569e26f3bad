import { Runner } from 'framechart';
import { check } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { chart, seeded } from '../support/calls.js';
import { hasIllegalStates, noting, prepare, randomChart, randomFrame, startWith } from '../support/random-chart.js';

const region = { initial: 'x', states: { x: { after: { 1000: 'y' } }, y: {} } };
const machine = chart({
  initial: 'both',
  states: {
    both: {
      type: 'parallel',
      on: { leave: 'away' },
      states: { left: { ...region, on: { again: 'past' } }, right: region, past: { type: 'history' } },
    },
    away: { on: { back: 'both.past' } },
  },
});
const unsafe = (source) => check(source).filter(({ code }) => code === 'UNSAFE_HISTORY');

test("the checker finds the way to a parallel state's history from inside it, and not from outside", () => {
  expect(unsafe(machine).map(({ path }) => path)).toEqual([['both', 'left']]);
});

test('a save made after that transition opens in legal states, with their timers', () => {
  const first = new Runner(machine, { owner: {} });
  first.send({ type: 'again' });
  expect(hasIllegalStates(first.getSnapshot())).toBe(true);
  const second = new Runner(machine, { owner: {} });
  second.restore(first.save());
  expect(second.value).toEqual({ both: { left: 'x', right: 'x' } });
  second.FSMRun(1);
  expect(second.value).toEqual({ both: { left: 'y', right: 'y' } });
});

test('on random charts, illegal states come only where the checker warns, and their saves open in legal ones', () => {
  let illegal = 0;
  for (let seed = 0; seed < Number(process.env.RUNS ?? 400); seed++) {
    const { machine, keys } = randomChart(seed, true);
    const random = seeded(seed);
    const [runner, other] = [0, 1].map(() => startWith((owner) => new Runner(machine, { owner }), seed));
    for (let frame = 0; frame < 40; frame++) {
      prepare(runner, randomFrame(random, keys));
      noting(runner.context.owner, () => runner.FSMRun(1 / 60));
      runner.context.owner.calls.length = 0;
      if (!hasIllegalStates(runner.getSnapshot())) continue;
      illegal++;
      expect(unsafe(machine), `seed ${seed}`).not.toEqual([]);
      other.restore(runner.save());
      expect(hasIllegalStates(other.getSnapshot())).toBe(false);
    }
  }
  expect(illegal).toBeGreaterThan(20);
});
