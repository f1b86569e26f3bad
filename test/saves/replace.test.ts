import { Crowd, Runner } from 'framechart';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { assign } from 'xstate';
import { machineOf, note, stage } from '../link/stage.js';
import { thrown } from '../three/rig.js';

const guard = (fight, context = {}) =>
  machineOf({
    context: ({ input }) => ({ owner: input.owner, blows: 0, ...context }),
    initial: 'idle',
    states: { idle: { entry: note('idle'), on: { go: 'fight' } }, ...(fight && { fight }) },
  });
const fight = (milliseconds = 1000, name = 'swing') => ({
  initial: name,
  entry: [note('fight'), assign({ blows: ({ context }) => context.blows + 1 })],
  states: { [name]: { after: { [milliseconds]: '#hero.idle' } }, block: {} },
});

function fighting(chart = guard(fight())) {
  const log = [];
  const runner = new Runner(chart, { owner: log });
  runner.send({ type: 'go' });
  runner.FSMRun(0.4);
  log.length = 0;
  return { runner, log };
}

let warn = null;
beforeEach(() => {
  warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
});
afterEach(() => warn.mockRestore());

describe('the saved option', () => {
  it('starts from a save, with no entry action', () => {
    const log = [];
    const runner = new Runner(guard(fight()), { owner: log, saved: fighting().runner.save() });
    expect([runner.value, runner.timeInState, runner.context, log]).toEqual([
      { fight: 'swing' },
      0.4,
      { owner: log, blows: 1 },
      [],
    ]);
    runner.FSMRun(0.6);
    expect(log).toEqual(['idle']);
  });

  it('brings back the pose too, and refuses a save that does not fit', () => {
    const config = { initial: 'a', states: { a: { meta: { play: 'Ramp' }, on: { 'clip.end': 'b' } }, b: {} } };
    const first = stage(config);
    first.play(1, 0.75);
    const { machine, x, play } = stage(config, { saved: first.machine.save() });
    expect(x()).toBe(0.75);
    play(1, 0.25);
    expect(machine.curState).toBe('b');
    expect(thrown(() => new Runner(guard({}), { saved: fighting().runner.save() })).code).toBe('BAD_SAVE');
  });
});

describe('replace', () => {
  it('goes on under the new rules, with its time, its context and its subscribers, and runs no hook', () => {
    const { runner, log } = fighting(guard(fight(), { target: new Map() }));
    const { target } = runner.context;
    const seen = [];
    runner.subscribe(({ value }) => seen.push(value));
    const chart = guard({ ...fight(), meta: { onStay: note('stay') } }, { combo: 5 });
    runner.replace(chart);
    expect([runner.machine, runner.timeInState, runner.context, log]).toEqual([
      chart,
      0.4,
      { owner: log, blows: 1, combo: 5, target },
      [],
    ]);
    expect(runner.context.target).toBe(target);
    runner.FSMRun(0.6);
    expect([log, seen, warn.mock.calls]).toEqual([['stay', 'idle'], [{ fight: 'swing' }, 'idle'], []]);
  });

  it.each([
    [2000, 1.5, 0.5],
    [100, undefined, 0.25],
  ])('takes up a delay that has become %d ms', (milliseconds, still, leftover) => {
    const { runner } = fighting();
    runner.replace(guard(fight(milliseconds)));
    if (still) runner.FSMRun(still);
    expect(runner.curState).toBe('swing');
    runner.FSMRun(still ? 0.6 : 0.25);
    expect([runner.curState, runner.timeInState]).toEqual(['idle', expect.closeTo(leftover)]);
  });

  it.each([
    [guard(fight(1000, 'chop')), { fight: 'chop' }, '"fight.swing" is gone, so it goes to "fight.chop"'],
    [machineOf({ initial: 'rest', states: { rest: {} } }), 'rest', '"fight" is gone, so it goes to "rest"'],
  ])('goes to the nearest state that remains, and says so: %#', (chart, value, message) => {
    const { runner } = fighting();
    runner.nextState = 'swing';
    runner.replace(chart);
    runner.FSMRun(0.9);
    expect([runner.value, runner.timeInState, warn.mock.calls]).toEqual([
      value,
      0.9,
      [[expect.stringContaining(message)]],
    ]);
  });

  it('takes a deeper chart without disturbing other machines', () => {
    const flat = machineOf({ initial: 'a', states: { a: {} } });
    const [runner, other] = [new Runner(flat), new Runner(flat)];
    for (const each of [runner, other]) each.FSMRun(2);
    const deep = (depth) => (depth ? { initial: 'a', states: { a: deep(depth - 1) } } : {});
    runner.replace(machineOf(deep(6)));
    for (const each of [runner, other]) each.FSMRun(1);
    expect([runner.timeInState, other.timeInState]).toEqual([1, 3]);
  });

  it('keeps a clip where it is, and starts one that the state now plays instead', () => {
    const playing = (play) =>
      machineOf({ initial: 'a', states: { a: { meta: { play }, on: { 'clip.end': 'b' } }, b: {} } });
    const { machine, play, x } = stage(playing('Ramp'));
    play(1, 0.5);
    machine.replace(playing('Ramp'));
    play(1, 0.25);
    expect(x()).toBe(0.75);
    machine.replace(playing('Slow'));
    play(1, 1);
    expect([x(), machine.curState]).toEqual([0.5, 'a']);
    expect(thrown(() => machine.replace(playing('Gone'))).code).toBe('UNKNOWN_STATE');
    play(1, 1);
    expect(machine.curState).toBe('b');
  });

  it('refuses a broken chart, a call from a hook and a crowd member, and changes nothing', () => {
    const { runner } = fighting();
    const before = [runner.save(), runner.machine];
    expect(thrown(() => runner.replace(guard({ entry: 'missing' }))).code).toBe('MISSING_IMPLEMENTATION');
    expect(thrown(() => runner.replace({})).code).toBe('BAD_ARGUMENT');
    expect([runner.save(), runner.machine]).toEqual(before);
    const hooked = new Runner(machineOf({ meta: { onStay: () => hooked.replace(guard(fight())) } }));
    expect(thrown(() => hooked.FSMRun()).code).toBe('REENTRANT_CALL');
    const member = new Crowd(machineOf({ invoke: { src: machineOf({}), input: {} } })).add(undefined);
    expect(thrown(() => member.replace(guard(fight()))).message).toContain('crowd');
  });
});
