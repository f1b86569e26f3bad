import { fromCoroutine, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { assign, createMachine, sendParent, sendTo, setup, spawnChild } from 'xstate';
import { thrown } from '../support/calls.js';

const sceneNode = () => Object.assign(new Object3D().add(new Object3D()), { log: [] });
const throughText = (runner) => JSON.parse(JSON.stringify(runner.save()));

const fuse = createMachine({
  context: ({ input }) => ({ owner: input?.owner }),
  initial: 'lit',
  states: {
    lit: { entry: ({ context }) => context.owner?.log.push('lit'), after: { 1000: 'short' }, on: { snuff: 'out' } },
    short: { after: { 1000: 'bang' }, on: { snuff: 'out' } },
    bang: { entry: [({ context }) => context.owner?.log.push('bang'), sendParent({ type: 'bang' })] },
    out: {},
  },
});
const input = ({ context }) => ({ owner: context.owner });
const bomb = (armed) =>
  setup({ actors: { fuse } }).createMachine({
    context: ({ input }) => ({ owner: input.owner }),
    initial: 'armed',
    states: { armed: { ...armed, on: { bang: 'gone' } }, gone: {} },
  });
const relay = setup({ actors: { fuse } }).createMachine({
  context: ({ input }) => input,
  invoke: { src: 'fuse', input },
  on: { bang: { actions: sendParent({ type: 'bang' }) } },
});

describe('a child machine', () => {
  test.each([
    ['invoked by name', { invoke: { src: 'fuse', input } }],
    ['invoked in line', { invoke: { src: fuse, input } }],
    ['invoked by a child', { invoke: { src: relay, input } }],
    ['spawned', { entry: spawnChild('fuse', { id: 'fuse', input }) }],
    [
      'spawned into the context',
      { entry: assign({ fuse: ({ spawn, context }) => spawn('fuse', { input: input({ context }) }) }) },
    ],
  ])('that is %s goes on where it was, with its timer and the new owner', (_, armed) => {
    const chart = bomb(armed);
    const first = new Runner(chart, { owner: sceneNode() });
    first.FSMRun(1.5);
    const owner = sceneNode();
    const second = new Runner(chart, { owner, saved: throughText(first) });
    second.restore(throughText(second));
    expect(second.context.fuse?.getSnapshot().value).toBe(first.context.fuse && 'short');
    second.FSMRun(0.25);
    expect([second.value, owner.log]).toEqual(['armed', []]);
    second.FSMRun(0.25);
    expect([second.value, owner.log]).toEqual(['gone', ['bang']]);
  });

  test('gets a delayed event that was on its way', () => {
    const chart = bomb({
      invoke: { id: 'fuse', src: 'fuse' },
      entry: sendTo('fuse', { type: 'snuff' }, { delay: 1500 }),
    });
    const first = new Runner(chart);
    first.FSMRun(1);
    const second = new Runner(chart, { saved: throughText(first) });
    second.FSMRun(5);
    expect([second.value, second.getSnapshot().children.fuse.getSnapshot().value]).toEqual(['armed', 'out']);
  });

  test('whose state is gone has the save refused, and nothing changes', () => {
    const runner = new Runner(bomb({ invoke: { id: 'fuse', src: 'fuse' } }));
    const saved = runner.save();
    saved.children.fuse.snapshot.value = 'damp';
    expect(thrown(() => runner.restore(saved))).toMatchObject({
      code: 'BAD_SAVE',
      message: expect.stringContaining('"fuse"'),
    });
    runner.FSMRun(2);
    expect(runner.value).toBe('gone');
  });

  test('that was spawned with no name cannot be saved', () => {
    const runner = new Runner(bomb({ entry: spawnChild(fuse, { id: 'loose' }) }));
    expect(thrown(() => runner.save()).message).toMatch(/"loose".*setup/);
  });
});

describe('a coroutine that has paid and is waiting', () => {
  function chest(options?) {
    const owner = { gold: 0 };
    const pay = fromCoroutine(function* () {
      owner.gold += 10;
      yield 1;
    }, options);
    return { owner, chart: createMachine({ invoke: { id: 'pay', src: pay } }) };
  }

  test('is named by a save, and does not pay again after one that is made once it has ended', () => {
    const { owner, chart } = chest();
    const runner = new Runner(chart);
    expect(thrown(() => runner.save())).toMatchObject({ code: 'UNSAVABLE', message: expect.stringContaining('"pay"') });
    runner.FSMRun(1);
    runner.restore(throughText(runner));
    expect(owner.gold).toBe(10);
  });

  test('starts again if it is restartable, and under replace', () => {
    const [safe, edited] = [chest({ restartable: true }), chest()];
    const runner = new Runner(safe.chart);
    runner.restore(throughText(runner));
    new Runner(edited.chart).replace(edited.chart);
    expect([safe.owner.gold, edited.owner.gold]).toEqual([20, 20]);
  });
});

test('a field that the context has gained starts with its initial value, and one that was cleared stays so', () => {
  const on = { lose: { actions: assign({ target: undefined, hp: 1 }) } };
  const old = new Runner(createMachine({ context: { hp: 3, target: 'orc' }, on }));
  old.send({ type: 'lose' });
  const chart = createMachine({ context: () => ({ hp: 3, target: 'orc', mana: 5 }), on });
  const used = new Runner(chart);
  used.restore(throughText(old));
  used.restore(throughText(used));
  for (const { context } of [used, new Runner(chart, { saved: throughText(old) })])
    expect(context).toEqual({ hp: 1, mana: 5 });
});

describe('a state that plays a clip', () => {
  const chart = (id?, stateId?) =>
    createMachine({
      id,
      initial: 'attack',
      states: {
        attack: { id: stateId, meta: { play: { state: 'Chop', loop: false } }, on: { 'clip.end': 'idle' } },
        idle: {},
      },
    });
  const clips = [new AnimationClip('Chop', 1, [])];

  test.each([
    [undefined, 'swing'],
    ['hero', undefined],
  ])('plays on when replace gives the ids %s and %s', (id, stateId) => {
    const animator = new Animator(new Object3D(), clips);
    const hero = new Runner(chart(), { animator });
    hero.FSMRun(0.5);
    hero.replace(chart(id, stateId));
    expect(animator.current().normalizedTime).toBe(0.5);
    hero.FSMRun(0.75);
    expect([hero.value, hero.timeInState]).toEqual(['idle', 0.25]);
  });

  test('plays on past a controller\'s event that is called "end"', () => {
    const states = [{ name: 'Chop', clip: 'Chop', events: [{ name: 'end', at: 0.25 }] }];
    const animator = new Animator(new Object3D(), clips, { version: 1, layers: [{ name: 'Base', states }] });
    const hero = new Runner(chart(), { animator });
    hero.FSMRun(0.5);
    expect(hero.value).toBe('attack');
    hero.FSMRun(0.5);
    expect(hero.value).toBe('idle');
  });
});
