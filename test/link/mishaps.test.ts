import { clipPast, fromCoroutine, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { describe, expect, it, vi } from 'vitest';
import { assign, createMachine } from 'xstate';
import { clips, makeModel, parameters, state, thrown } from '../three/rig.js';
import { drivers, machineOf, note, stage } from './stage.js';

const base = (...states) => [{ name: 'Base', states }];
const layers = base(state('A'), state('B'), state('Ramp'));
const float = Object.keys(parameters).find((name) => parameters[name].type === 'float');
const attacker = (meta = {}) => ({
  initial: 'idle',
  states: {
    idle: { on: { 'next.attack': 'attack' } },
    attack: { meta: { play: { state: 'Ramp', loop: false }, ...meta }, on: { 'clip.end': 'idle' } },
  },
});

function attacking(options = {}) {
  const game = stage(attacker(), { layers, ...options });
  game.machine.nextState = 'attack';
  game.play(1, 0);
  game.play(1, 0.25);
  return game;
}

describe.each(Object.keys(drivers))('under %s', (name) => {
  const drive = drivers[name];

  it('meta.set sees what the transition has just assigned', () => {
    const states = {
      idle: { on: { 'next.busy': { target: 'busy', actions: assign({ n: 7 }) } } },
      busy: { meta: { set: { [float]: ({ context }) => context.n } } },
    };
    const { machine, animator, play } = stage({ context: { n: 0 }, initial: 'idle', states }, { layers, drive });
    machine.nextState = 'busy';
    play(1);
    expect(animator.getFloat(float)).toBe(7);
  });

  it('a clip that is cut short while it stands still ends at once', () => {
    const { machine, animator, play } = attacking({ drive });
    animator.speed = 0;
    play(100);
    expect(machine.curState).toBe('attack');
    animator.play('B');
    play(1);
    expect(machine.curState).toBe('idle');
  });

  it.each([
    ['is disposed of', (animator) => animator.dispose()],
    ['loses the state', (animator) => animator.replace({ version: 1, parameters, layers: base(state('A')) })],
  ])('the end still comes on time if the animator %s', (_, mishap) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const { machine, animator, play } = attacking({ drive });
    mishap(animator);
    play(1, 0.74);
    expect(machine.curState).toBe('attack');
    play(1, 0.02);
    expect(machine.curState).toBe('idle');
    warn.mockRestore();
  });

  it('a value that throws is reported, and the clip plays and ends', () => {
    const set = { [float]: () => JSON.parse('{') };
    const { machine, animator, play } = stage(attacker({ set }), { layers, drive });
    machine.nextState = 'attack';
    expect(thrown(() => play(1, 0))).toBeInstanceOf(SyntaxError);
    expect([machine.curState, animator.current().name]).toEqual(['attack', 'Ramp']);
    play(1, 1);
    expect(machine.curState).toBe('idle');
  });

  it('a clip that cannot start is reported, and counts as over', () => {
    const { machine, play } = stage(attacker({ play: { state: 'Ramp', fade: -1 } }), { layers, drive });
    machine.nextState = 'attack';
    expect(thrown(() => play(1)).message).toContain('-1');
    play(1);
    expect(machine.curState).toBe('idle');
  });

  it('clipPast in a coroutine goes by the state that invokes it', () => {
    const src = fromCoroutine(function* () {
      yield clipPast(0.5);
    });
    const arms = { meta: { play: { state: 'Ramp', layer: 0 } }, invoke: { src, onDone: { actions: note('half') } } };
    const legs = { meta: { play: { state: 'Ramp', layer: 1, speed: 2 }, onStay: () => {} } };
    const two = [...layers, { name: 'Legs', states: [state('Ramp')] }];
    const { log, play } = stage({ type: 'parallel', states: { arms, legs } }, { layers: two, drive });
    play(29);
    expect(log).toEqual([]);
    play(1);
    expect(log).toEqual(['half']);
  });
});

it('a state that only sets is applied after a save made with no animator, and not after one made with', () => {
  const config = { initial: 'guard', states: { guard: { meta: { set: { [float]: 3 } } } } };
  const { machine, animator } = stage(config, { layers });
  animator.setFloat(float, 1);
  machine.restore(machine.save());
  expect(animator.getFloat(float)).toBe(1);
  machine.restore(new Runner(machineOf(config)).save());
  expect(animator.getFloat(float)).toBe(3);
});

it("update(0) in an action shows that instant's pose, and the frame keeps its travel", () => {
  const { model, hips } = makeModel();
  const animator = new Animator(model, clips, { version: 1, layers }, { rootMotion: { node: hips.name } });
  const after = { 250: { actions: () => animator.update(0) } };
  new Runner(machineOf({ meta: { play: 'Ramp' }, after }), { animator }).FSMRun(0.5);
  const free = new Animator(makeModel().model, clips, { version: 1, layers }, { rootMotion: { node: hips.name } });
  free.play('Ramp');
  free.update(0.5);
  expect(free.deltaPosition.length()).toBeGreaterThan(0.1);
  expect(animator.deltaPosition.distanceTo(free.deltaPosition)).toBeLessThan(1e-9);

  const game = stage({ meta: { play: 'Ramp' }, after: { 250: { actions: () => seen.push(poseNow()) } } });
  const seen = [];
  const poseNow = () => [game.animator.update(0), game.x()][1];
  game.play(1, 0.5);
  expect(seen[0]).toBeCloseTo(game.x() / 2);
});

it('a forgotten animator is warned of when a state around the playing one waits for the end', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  new Runner(machineOf({ initial: 'a', on: { 'clip.end': '.a' }, states: { a: { meta: { play: 'A' } } } }));
  expect(warn.mock.calls.join()).toContain('Pass the option "animator"');
  warn.mockRestore();
});

it.each(Object.keys(drivers))('%s whose context factory throws lets go of its animator', (name) => {
  const animator = new Animator(makeModel().model, clips);
  const context = () => {
    throw new Error('no owner');
  };
  expect(() => drivers[name](createMachine({ context }), { animator })).toThrow('no owner');
  animator.play('Slow');
  animator.update(0.5);
  expect(animator.current().normalizedTime).toBeCloseTo(0.25);
});

it('with no animator, an invoked machine that waits for its clip is warned of', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const states = { swing: { meta: { play: 'Slow' }, on: { 'clip.end': 'done' } }, done: {} };
  new Runner(createMachine({ invoke: { src: createMachine({ id: 'arm', initial: 'swing', states }) } }));
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/"arm".*"swing".*will never come/)]]);
  warn.mockRestore();
});
