import { readdirSync, readFileSync } from 'node:fs';
import { AnimationClip } from 'three';
import { describe, expect, test } from 'vitest';
import { NO_CONTROLS } from '../../src/demo/arena/sim/controls.js';
import { FIELD_RADIUS } from '../../src/demo/arena/sim/fighter.js';
import { headlessRig } from '../../src/demo/arena/sim/rig.js';
import { Session } from '../../src/demo/arena/sim/session.js';
import { controls, playWell } from './player.js';

function arena(rig) {
  const session = new Session(1, rig);
  const { fight } = session;
  const cues = [];
  fight.onCue = (cue, fighter, amount) => cues.push(`${fighter.kind} ${cue}${cue === 'hit' ? ` ${amount}` : ''}`);
  const play = (steps, input = NO_CONTROLS) => {
    for (let step = 0; step < steps; step++) session.play(input);
  };
  const until = (done, input = NO_CONTROLS) => {
    const start = session.step;
    while (!done()) {
      if (session.step - start > 6000) throw new Error(`Never happened: ${done}`);
      session.play(input);
    }
    return session.step - start;
  };
  return { session, fight, hero: fight.hero, cues, play, until, press: (...names) => play(1, controls(...names)) };
}

/** The hero face to face with one enemy. */
function duel(kind = 'enemy', rig = undefined) {
  const game = arena(rig);
  for (const { chart } of game.fight.enemies) chart.send({ type: 'restart' });
  const foe = game.fight.enemies.find((enemy) => enemy.kind === kind);
  foe.chart.send({ type: 'summon' });
  Object.assign(foe, { x: game.hero.x, z: game.hero.z - 1.6, faceX: 0, faceZ: 1 });
  game.cues.length = 0;
  return { ...game, foe };
}

describe('the hero', () => {
  test('is no faster on a diagonal, and cannot leave the field', () => {
    const straight = arena();
    const diagonal = arena();
    straight.play(60, { x: 0, y: -100, buttons: 0 });
    diagonal.play(60, { x: 100, y: -100, buttons: 0 });
    expect(Math.hypot(diagonal.hero.x, diagonal.hero.z - 3)).toBeCloseTo(straight.hero.z - 3);
    straight.play(300, { x: 0, y: -100, buttons: 0 });
    expect(straight.hero.z).toBeCloseTo(FIELD_RADIUS);
  });

  test('cannot attack or use the skill while defending, but can walk, with the shield on its own layer', () => {
    const { hero, play, press } = arena();
    play(5, controls('defend'));
    for (const name of ['attack', 'skill']) {
      press(name, 'defend');
      play(20, { ...controls('defend'), x: 100 });
      expect(hero.chart.value.alive.body).toEqual({ free: { legs: 'move', shield: 'defend' } });
    }
    expect(hero.x).toBeCloseTo(1, 1);
    expect([hero.animator.current(0).name, hero.animator.current(1).name]).toEqual(['Move', 'Up']);
  });

  test('deals damage when the clip reaches its blow, and not before', () => {
    const { hero, foe, press, until } = duel();
    press('attack');
    until(() => foe.health < foe.maxHealth);
    expect(foe.maxHealth - foe.health).toBe(12);
    expect(hero.animator.current(0).name).toBe('Attack1');
    expect(hero.animator.current(0).normalizedTime).toBeCloseTo(13 / 27);
  });

  test.each([
    [1, ['enemy hit 12']],
    [2, ['enemy hit 12', 'enemy hit 22']],
  ])('swings once for each of %i early presses', (presses, hits) => {
    const { cues, press, play } = duel();
    for (let count = 0; count < presses; count++) {
      press('attack');
      play(3);
    }
    play(70);
    expect(cues.filter((cue) => cue.startsWith('enemy hit'))).toEqual(hits);
  });

  test('acts on a press made just before it lands, but not on an old one', () => {
    for (const [wait, state] of [
      [35, 'slash'],
      [5, 'idle'],
    ]) {
      const { hero, press, play } = arena();
      press('jump');
      play(wait);
      press('attack');
      play(45 - wait);
      expect(hero.chart.curState).toBe(state);
    }
  });

  test('can use the skill again after six seconds, and no sooner', () => {
    const { hero, press, until } = arena();
    press('skill');
    const rest = until(() => hero.chart.curState !== 'skill');
    expect(rest + until(() => hero.chart.curState === 'skill', controls('skill'))).toBe(360);
  });

  test.each([['idle'], ['defend'], ['jump'], ['attack'], ['skill']])('dies from %s', (name) => {
    const { hero, play } = arena();
    const input = name === 'idle' ? NO_CONTROLS : controls(name);
    play(3, input);
    expect(JSON.stringify(hero.chart.value)).toContain(name);
    hero.health = 0;
    play(20, input);
    expect([hero.chart.value, hero.animator.current(0).name, hero.y]).toEqual(['die', 'Die', 0]);
  });

  test('is hurt by a blow, blocks one with the shield up, and parries one with the shield just raised', () => {
    const outcome = (raiseWhen) => {
      const { hero, foe, cues, until, play } = duel();
      until(() => raiseWhen(foe));
      until(() => cues.includes('enemy slash'), controls('defend'));
      play(1);
      return [cues.at(-1), hero.health, foe.chart.curState];
    };
    expect(outcome((foe) => foe.threat === 0 && foe.assaulting && foe.chart.curState === 'attack')).toEqual([
      'hero hit 12',
      88,
      'attack',
    ]);
    expect(outcome(() => true)).toEqual(['hero block', 100, 'attack']);
    expect(outcome((foe) => foe.chart.curState === 'attack' && foe.chart.timeInState > 0.1)).toEqual([
      'hero parry',
      100,
      'stagger',
    ]);
  });

  test.each([
    ['defend', 76],
    ['jump', 100],
  ])('meets a slam with %s and has %i health', (name, health) => {
    const { hero, foe, cues, until } = duel('brute');
    until(() => foe.chart.curState === 'attack');
    until(() => cues.includes('brute slam'), controls(name));
    expect(hero.health).toBe(health);
  });
});

describe('enemies', () => {
  test('patrol, and leave alone a hero who stands still or runs straight in any direction', () => {
    for (const [x, y] of [
      [0, 0],
      [0, 100],
      [0, -100],
      [100, 0],
      [-100, 0],
    ]) {
      const { fight, cues, play } = arena();
      const start = fight.enemies[0].z;
      play(900, { x, y, buttons: 0 });
      expect(cues).toEqual([]);
      expect(fight.enemies[0].z).not.toBe(start);
    }
  });

  test('chase, telegraph and attack once approached, and bring their allies', () => {
    const { fight, hero, until } = arena();
    const [left, right] = fight.enemies;
    until(() => right.chart.curState === 'chase', { x: 70, y: 100, buttons: 0 });
    expect(left.chart.curState).toBe('chase');
    const seen = new Set();
    until(() => seen.add(right.chart.curState) && hero.health < 100);
    expect([...seen]).toEqual(['chase', 'telegraph', 'attack']);
  });

  test('stagger, flee when nearly dead, die and leave the field', () => {
    const { foe, hero, until } = duel();
    foe.health = 30;
    foe.receive({ damage: 22, force: 0 }, hero);
    until(() => foe.chart.curState === 'stagger');
    until(() => foe.chart.curState === 'flee');
    until(() => foe.chart.curState === 'chase');
    expect(foe.distanceTo(hero)).toBeGreaterThan(6);
    until(() => foe.chart.curState === 'die', controls('attack'));
    until(() => !foe.present);
  });

  test.each([
    ['enemy', 'patrol', 12, 'stagger'],
    ['enemy', 'assault', 12, 'telegraph'],
    ['enemy', 'assault', 22, 'stagger'],
    ['brute', 'assault', 30, 'telegraph'],
    ['brute', 'patrol', 30, 'stagger'],
  ])('of kind %s in %s, hit for %i, are then in %s', (kind, state, damage, then) => {
    const { foe, hero, until } = duel(kind);
    until(() => foe.chart.matches({ alive: state }));
    foe.receive({ damage, force: 0 }, hero);
    expect([foe.chart.curState, foe.maxHealth - foe.health]).toEqual([then, damage]);
  });

  test('wind up and strike for as long as their clips take', () => {
    const stepsWith = (seconds) => {
      const { model, clips, chest } = headlessRig();
      const own = clips.map((clip) =>
        /Telegraph|Attack1/.test(clip.name) ? new AnimationClip(clip.name, seconds, []) : clip,
      );
      const { foe, hero, until } = duel('enemy', () => ({ model: model.clone(), clips: own, chest }));
      const reaches = (state) => until(() => foe.chart.curState === state);
      reaches('telegraph');
      return [reaches('attack'), until(() => hero.health < 100)];
    };
    expect([stepsWith(1), stepsWith(2)]).toEqual([
      [60, 23],
      [120, 46],
    ]);
  });

  test('lose a blow that is due in the same step as the one that staggers them', () => {
    // A finisher lands 47 steps after the first press, and a guard's blow 52 steps after it winds up.
    const healthAfter = (wait) => {
      const { hero, foe, until, play, press } = duel();
      until(() => foe.chart.curState === 'telegraph');
      play(wait);
      press('attack');
      press('attack');
      play(70);
      return hero.health;
    };
    expect([healthAfter(4), healthAfter(5)]).toEqual([100, 88]);
  });

  test('land no blow that was interrupted, though its clip is still fading out', () => {
    const { hero, foe, until, play } = duel();
    until(() => foe.chart.curState === 'attack' && foe.chart.timeInState > 0.19);
    foe.receive({ damage: 22, force: 0 }, hero);
    play(30);
    expect(hero.health).toBe(100);
  });
});

describe('the match', () => {
  test('is won after three waves by a player who fights well', () => {
    const { session, fight, hero, cues } = arena();
    playWell(session);
    expect([fight.match.value, fight.match.context.wave]).toEqual(['won', 3]);
    expect(cues.filter((cue) => cue.endsWith('spawn'))).toHaveLength(3 + 5);
    expect(hero.chart.curState).toBe('cheer');
  });

  test('is lost by a player who does nothing, and starts again on restart', () => {
    const { fight, hero, until, play, press } = duel('brute');
    until(() => fight.match.matches('lost'));
    play(120);
    press('restart');
    expect([hero.health, hero.x, hero.z, hero.chart.curState]).toEqual([100, 0, 3, 'idle']);
    expect(hero.animator.current(0).name).toBe('Move');
    expect(fight.match.value).toEqual({ playing: 'wave' });
    expect(fight.enemies.map((enemy) => enemy.present && enemy.health)).toEqual([68, 68, false, false, false]);
  });
});

test('the simulation uses no function that differs between engines, or between runs', () => {
  const folder = 'src/demo/arena/sim';
  const machines = ['hero', 'enemy', 'match'].map((name) => `machines/${name}.ts`);
  for (const file of [...readdirSync(folder).map((name) => `${folder}/${name}`), ...machines]) {
    const code = readFileSync(file, 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
    expect(code.match(/Math\.(?!min|max|abs|sqrt|imul|floor|round)\w+|\*\*|Date|performance/g), file).toBeNull();
  }
});
