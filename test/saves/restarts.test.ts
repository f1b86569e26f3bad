import { Crowd, fromCoroutine, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { thrown } from '../support/calls.js';

const throughText = (runner) => JSON.parse(JSON.stringify(runner.save()));

describe('a coroutine that has paid and is waiting', () => {
  function chest(options?) {
    const owner = { gold: 0 };
    const pay = fromCoroutine(function* () {
      owner.gold += 10;
      yield 1;
    }, options);
    return { owner, chart: createMachine({ invoke: { id: 'pay', src: pay } }) };
  }

  test('is named by a save, also inside a child machine, until it has ended', () => {
    const { chart } = chest();
    const parent = new Runner(createMachine({ invoke: { id: 'chest', src: chart } }));
    expect(thrown(() => parent.save()).message).toContain('"chest/pay"');
    const runner = new Runner(chart);
    expect(thrown(() => runner.save())).toMatchObject({ code: 'UNSAVABLE', message: expect.stringContaining('"pay"') });
    runner.FSMRun(1);
    expect(runner.save().status).toBe('active');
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

test('a field that the context has gained is made from the input', () => {
  const saved = new Runner(createMachine({ context: { gold: 2 } })).save();
  const chart = createMachine({ context: ({ input }) => ({ gold: 0, hp: input.maxHp }) });
  const input = { maxHp: 9 };
  const used = [new Runner(chart, { input }), new Crowd(chart).add({}, input)];
  for (const each of used) each.restore(saved);
  for (const { context } of [new Runner(chart, { saved, input }), ...used]) expect(context).toEqual({ gold: 2, hp: 9 });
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
