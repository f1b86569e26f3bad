import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Body, STILL } from '../../src/demo/compare/body.js';
import { Comparison } from '../../src/demo/compare/comparison.js';
import { differences, linesOf, linesOfState } from '../../src/demo/compare/listing.js';
import { FIGHTER, PLAYER, tourOf } from '../../src/demo/compare/originals.js';
import { Stopwatch } from '../../src/demo/compare/stopwatch.js';

const recordings = readFileSync(new URL('../fixtures/conformance/player.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).frames);

const RIGHT = { ...STILL, horizontal: 1 };
const pick = (lines, chosen) => lines.filter((_line, index) => chosen[index]).map((line) => line.trim());

describe.each([
  ['hand-rolled', PLAYER.ways[0]],
  ['through the adapter', PLAYER.ways[1]],
  ['as a config', PLAYER.ways[2]],
])('the player, %s,', (_name, way) => {
  test.each(recordings.map((frames, index) => [index + 1, frames]))(
    'matches recording %i of the C#, frame for frame',
    (_number, frames) => {
      const body = new Body();
      const player = way.create(body);
      const played = frames.map((frame) => {
        player.update(frame, frame.deltaTime);
        return {
          ...frame,
          mState: player.machine.nextState || player.machine.curState,
          clip: body.clip,
          ...body.position,
        };
      });
      expect(frames.length).toBeGreaterThan(50);
      expect(played).toEqual(frames);
    },
  );
});

describe.each([
  ['FSM', PLAYER, ['idle', 'jump', 'move']],
  ['StateMachine', FIGHTER, ['attack', 'defend', 'die', 'idle', 'move', 'skill']],
])('the original on %s', (_title, original, states) => {
  test('does the same all three ways, on any input', () => {
    const axis = fc.constantFrom(-1, 0, 0, 0.05, 1);
    const rare = fc.nat(5).map((roll) => roll === 3);
    const buttons = { jump: rare.map(Number), attack: rare, defend: rare, skill: rare, fall: rare };
    const run = fc.tuple(fc.record({ horizontal: axis, vertical: axis, ...buttons }), fc.integer({ min: 1, max: 30 }));
    fc.assert(
      fc.property(fc.array(run, { minLength: 20, maxLength: 40 }), (runs) => {
        const comparison = new Comparison(original);
        for (const [controls, frames] of runs) for (let at = 0; at < frames; at++) comparison.update(controls, 0.1);
        expect(comparison.differing).toBe(0);
      }),
      { seed: 3, numRuns: 20 },
    );
  });

  test('has a tour that goes through every state', () => {
    const comparison = new Comparison(original);
    const seen = tourOf(original).map((controls) => {
      comparison.update(controls, 1 / 60);
      return comparison.sides[2].state;
    });
    expect([...new Set(seen)].sort()).toEqual(states);
  });

  test('shows a difference when it is tampered with, and then agrees again', () => {
    const comparison = new Comparison(original);
    comparison.update(STILL, 0.1);
    comparison.tamper();
    for (let frame = 0; frame < 10; frame++) comparison.update(STILL, 0.1);
    expect(comparison.differing).toBe(2);
  });

  test('differs between hand-rolled and the adapter in its import alone', () => {
    const [handRolled, adapter] = original.ways.map(({ source }) => source);
    expect(handRolled.replace('framechart/handrolled', 'framechart').replace(/[\s,]/g, '')).toBe(
      adapter.replace(/[\s,]/g, ''),
    );
    const lines = linesOf(handRolled);
    expect(pick(lines, differences(lines, linesOf(adapter)))).toEqual([expect.stringContaining('handrolled')]);
  });

  test('has lines for each state in each listing, and no line in two states', () => {
    for (const { source } of original.ways) {
      const lines = linesOf(source);
      const lit = states.map((state) => linesOfState(lines, state));
      for (const each of lit) expect(pick(lines, each).join(' ')).toMatch(/play/);
      expect(lines.filter((_line, index) => lit.filter((each) => each[index]).length > 1)).toEqual([]);
    }
  });
});

test("a state's lines are its class and its wiring, or its part of the config", () => {
  const [classes, , config] = FIGHTER.ways.map(({ source }) => linesOf(source));
  expect(pick(classes, linesOfState(classes, 'skill')).join(' ')).toBe(
    "class Skill extends State<Body> { override OnEnter(): void { this.Owner.play('Skill'); } } " +
      "const skill = m.AddState('skill', new Skill(me)); skill.AddTransition('idle', when('finished'));",
  );
  expect(pick(config, linesOfState(config, 'skill')).join(' ')).toMatch(
    /^skill: \{ entry: play\('Skill'\).*'idle'[ },]+$/,
  );
});

test('the log folds frames that repeat, and shows that a key takes two frames to move the player', () => {
  const comparison = new Comparison(PLAYER);
  for (const controls of [STILL, RIGHT, RIGHT, RIGHT, RIGHT]) comparison.update(controls, 0.1);
  for (const side of comparison.sides) {
    expect(side.log).toEqual([
      { frame: 1, calls: "play('Idle')", times: 2 },
      { frame: 3, calls: "play('Idle') → move", times: 1 },
      { frame: 4, calls: "play('Walk') walk()", times: 2 },
    ]);
  }
});

describe('the stopwatch', () => {
  /** A job that takes 250 ns, on a clock that ticks as coarsely as asked. */
  function timed(tickMilliseconds) {
    let jobs = 0;
    const now = () => Math.floor(jobs / 4000 / tickMilliseconds) * tickMilliseconds;
    return new Stopwatch(() => jobs++, 1000, now);
  }

  test('measures a job that is thousands of times shorter than a tick of the clock', () => {
    expect(timed(1).measure()).toBe(250);
  });

  test('calls a figure unsettled until it has held still for seven batches', () => {
    let [clock, nanoseconds] = [0, 0];
    const stopwatch = new Stopwatch(
      () => (clock += nanoseconds / 1e6),
      1000,
      () => clock,
    );
    const settled = [900, 900, 900, 100, 100, 700, 100, 90, 100, 100, 100, 40].map((cost) => {
      nanoseconds = cost;
      stopwatch.measure();
      return Number(stopwatch.isSettled);
    });
    expect(settled.join('')).toBe('000000000110');
  });

  test('gives no figure, and does not hang, when the clock stands still', () => {
    expect(timed(1e9).measure()).toBeUndefined();
  });
});
