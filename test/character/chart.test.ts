import { Character, characterChart } from 'framechart/character';
import { AnimationClip } from 'three';
import { describe, expect, test } from 'vitest';
import { setup } from 'xstate';
import { thrown } from '../three/rig.js';
import { highest, Level, puppet, RAPIERS, rolling, statesOf } from './level.js';

describe('its chart', () => {
  test.each([
    [0.1, ['fall', 'jump']],
    [0.15, ['fall']],
  ])('asked to jump %d s after a ledge, it goes through %j', (late, states) => {
    const level = new Level(undefined, { floor: 1 });
    const hero = level.spawn();
    hero.move(0, 4);
    while (hero.grounded) level.run(level.step);
    const before = level.run(late);
    hero.nextState = 'jump';
    expect(statesOf([...before, ...level.run(0.1)])).toEqual(states);
  });

  test('a jump that is buffered just before a landing is granted on it', () => {
    const level = new Level();
    const hero = level.spawn([0, 0.1, 0], { jumpHeight: 1 });
    level.run(0.1);
    expect(hero.grounded).toBe(false);
    hero.bufferRequest('jump', 0.15);
    expect(highest(level.run(1))).toBeCloseTo(1, 2);
  });

  test('it faces its way, unless the game gives a facing', () => {
    const level = new Level();
    const hero = level.spawn();
    hero.move(-2, 0);
    level.run(1);
    expect(hero.model.rotation.y).toBeCloseTo(-Math.PI / 2, 3);
    hero.facing = 3;
    level.run(1);
    expect([hero.model.rotation.y, hero.velocity.x]).toEqual([expect.closeTo(3, 3), expect.closeTo(-2, 3)]);
  });

  test('a state of its own is entered only from the ground, and stops the character', () => {
    const level = new Level();
    const hero = level.spawn([0, 1, 0], { states: { wave: { after: { 1000: 'ground' } } } });
    hero.move(0, 3);
    level.run(0.1);
    hero.nextState = 'wave';
    expect(statesOf(level.run(1))).not.toContain('wave');
    hero.nextState = 'wave';
    expect(level.run(0.9).at(-1)).toMatchObject({ state: 'wave', speed: 0 });
    expect(level.run(1).at(-1)).toMatchObject({ state: 'move', speed: expect.closeTo(3, 3) });
  });

  test('a roll that goes over a ledge falls', () => {
    const level = new Level(undefined, { floor: 1 });
    const hero = level.spawn([0, 0, 0], { states: rolling() });
    const frames = level.run(1.5, () => hero.bufferRequest('roll', 0.1));
    expect(frames[55].y).toBeLessThan(-0.5);
    expect(frames.at(-1).state).toBe('fall');
  });

  test('a state of your own may have functions in place of the names of actions and guards', () => {
    const calls = [];
    const sit = {
      entry: () => calls.push('entry'),
      meta: { onStay: () => calls.push('stay') },
      on: { frame: { guard: () => calls.length === 3, target: 'ground' } },
    };
    const level = new Level();
    const hero = level.spawn([0, 0, 0], { states: { sit } });
    hero.nextState = 'sit';
    expect(statesOf(level.run(0.2))).toEqual(['sit', 'idle']);
    expect(calls).toEqual(['entry', 'stay', 'stay']);
  });

  test('a machine with guards of its own takes its place, at the start or in mid-air', () => {
    const { air } = characterChart.states;
    const fall = { ...air.states.fall, on: { 'next.jump': { guard: 'hasWings', target: 'jump' } } };
    const states = { ...characterChart.states, air: { ...air, states: { ...air.states, fall } } };
    const chart = setup({ guards: { hasWings: () => true } }).createMachine({ ...characterChart, states });
    for (const options of [{ chart }, {}]) {
      const level = new Level();
      const hero = level.spawn([0, 0, 0], { jumpHeight: 1, ...options });
      hero.nextState = 'jump';
      while (hero.curState !== 'fall') level.run(level.step);
      if (!options.chart) hero.replace(chart);
      hero.nextState = 'jump';
      expect(highest(level.run(1))).toBeCloseTo(2, 1);
    }
  });
});

describe('a mistake is named, and leaves the world as it was', () => {
  const [[, rapier], [, otherRapier]] = RAPIERS;
  const freed = new rapier.World({ x: 0, y: -9, z: 0 });
  freed.free();

  test.each([
    [{ clips: { idle: 'Idel' } }, 'Did you mean "Idle"'],
    [{ jumpheight: 1 }, 'Did you mean "jumpHeight"'],
    [{ jumpHeight: Number.NaN }, 'jumpHeight is NaN'],
    [{ maxSlope: 45 }, 'Math.PI / 4 for 45°'],
    [{ world: {} }, 'no Rapier 3D world'],
    [{ world: freed }, 'has been freed'],
    [{ world: new rapier.World({ x: 0, y: 0, z: -9 }) }, 'up is +Y'],
    [{ clips: { idel: 'Idle' } }, 'there is no option "idel". Did you mean "idle"?'],
    [{ rapier: otherRapier }, 'another copy of Rapier'],
    [{ rapier: undefined }, 'Pass the module'],
    [{ states: { jump: {} } }, 'already has a state "jump"'],
    [{ states: rolling('Rol') }, '"Roll"'],
    [{ states: { aim: { meta: { onStay: 'trun' } } } }, 'the action "trun" is not provided. Did you mean "turn"?'],
    [{ states: { sit: { on: { frame: { guard: 'rested' } } } } }, '"rested" is not provided. Valid names: "grounded"'],
    [{ states: { sit: { on: { frame: { guard: 'rested' } } } } }, 'write a function in place of the name'],
  ])('%#', (options, words) => {
    const level = new Level();
    expect(thrown(() => level.spawn([0, 0, 0], options)).message).toContain(words);
    expect([level.world.colliders.len(), level.world.bodies.len()]).toEqual([1, 0]);
  });

  test('a missing idle', () => {
    const make = () =>
      new Character(puppet().model, [new AnimationClip('Take 1', 1, [])], { rapier, world: new Level().world });
    expect(thrown(make).message).toMatch(/no clip's name says that it is an idle.*"Take 1"/);
  });

  test('a NaN velocity, after which it goes on as before', () => {
    const level = new Level();
    const hero = level.spawn();
    hero.move(0, 2);
    expect(thrown(() => hero.move(Number.NaN, 0)).message).toContain('move() got (NaN, 0)');
    expect(level.run(1).at(-1).speed).toBeCloseTo(2, 3);
  });

  test('use after dispose', () => {
    const level = new Level();
    const hero = level.spawn();
    hero.dispose();
    hero.dispose();
    expect(level.world.bodies.len()).toBe(0);
    expect(thrown(() => hero.teleport({ x: 0, y: 0, z: 0 })).message).toContain('dispose()');
  });
});
