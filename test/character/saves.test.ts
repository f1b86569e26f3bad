import { describe, expect, test } from 'vitest';
import { modelsFolder } from '../support/models.js';
import { poseOf } from '../three/characters.js';
import { thrown } from '../three/rig.js';
import { knight, Level, RAPIERS, real, rolling } from './level.js';

const CASTS = [
  ['our knight', knight, 'Run'],
  ...(modelsFolder
    ? [
        ['male', () => real('male'), 'Roll_RM'],
        ['mixamo', () => real('mixamo'), 'Sword And Shield Run'],
      ]
    : []),
];

describe.each(RAPIERS)('on Rapier %s', (_version, rapier) => {
  /** Runs up stairs, jumps, rolls and comes back. With `crate`, it meets one on the way. */
  async function game(cast, roll, crate = false) {
    const level = new Level(rapier);
    level.stairs(2, 4);
    if (crate) level.body('dynamic', [0.6, 0.6, 0.6], [0.1, 1.1, 6]);
    const hero = level.spawn([0, 0, 0], { states: rolling(roll) }, await cast());
    const frame = (number) => {
      if (number % 50 === 0) hero.move(0.3, number < 200 ? 3 : -4);
      if (number === 30) hero.nextState = 'jump';
      if (number === 110) hero.nextState = 'roll';
      level.run(level.step);
      return JSON.stringify([hero.curState, poseOf(hero.model), hero.velocity, hero.collider.translation()]);
    };
    return { level, hero, frame };
  }
  const play = ({ frame }, from, to) => Array.from({ length: to - from }, (_, i) => frame(from + i));
  const firstDifference = (a, b) => a.findIndex((frame, i) => frame !== b[i]);

  describe.each(CASTS)('%s', (_name, cast, roll) => {
    test.each([
      [45, 'jump'],
      [120, 'roll'],
    ])('replays bit for bit from frame %d, in its %s, and so does a new character', async (at, state) => {
      const played = await game(cast, roll);
      play(played, 0, at);
      const saved = JSON.stringify(played.hero.save());
      expect(played.hero.curState).toBe(state);
      const frames = play(played, at, 300);
      for (const replayed of [played, await game(cast, roll)]) {
        replayed.hero.restore(JSON.parse(saved));
        expect(JSON.stringify(replayed.hero.save())).toBe(saved);
        expect(firstDifference(play(replayed, at, 300), frames)).toBe(-1);
      }
    });
  });

  test.each([true, false])("rolls back in a world from Rapier's snapshot, with a crate to push: %s", async (crate) => {
    const played = await game(knight, 'Run', crate);
    const { level, hero } = played;
    play(played, 0, 45);
    const [saved, snapshot] = [hero.save(), level.world.takeSnapshot()];
    const frames = play(played, 45, 300);
    if (crate) expect(level.world.bodies.getAll()[0].translation().z).toBeGreaterThan(6.2);
    level.world.free();
    level.world = rapier.World.restoreSnapshot(snapshot);
    hero.restore(saved, level.world);
    expect(firstDifference(play(played, 45, 300), frames)).toBe(-1);
    expect(level.world.bodies.len()).toBe(crate ? 2 : 1);
  });

  test('stays where it was in a level that was built again in another order', () => {
    const [first, second] = [
      [0, 1],
      [1, 0],
    ].map((tiles) => {
      const level = new Level(rapier, { floor: 0 });
      for (const x of tiles) level.box([x - 0.5, -1, -0.5], [x + 0.5, 0, 0.5]);
      level.spawn();
      return level;
    });
    first.run(0.1);
    second.heroes[0].restore(first.heroes[0].save());
    expect(second.run(0.1).at(-1).x).toBe(0);
  });

  test('refuses a damaged save, and nothing changes', async () => {
    const played = await game(knight, 'Run');
    const early = played.hero.save();
    play(played, 0, 45);
    const before = played.hero.save();
    early.body.vectors.position = [0, null, 0];
    expect(thrown(() => played.hero.restore(early)).message).toContain('body.vectors.position');
    expect(played.hero.save()).toEqual(before);
  });
});
