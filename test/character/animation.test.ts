import { humanoid } from 'framechart/three';
import { AnimationMixer, LoopOnce } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder } from '../support/models.js';
import { watchFeet } from '../three/feet/judge.js';
import { person, placeOf } from '../three/humanoid/rigs.js';
import { gaitClips } from '../three/stages/walker.js';
import { changes, degrees, highest, Level, largest, real, rolling, statesOf } from './level.js';

const CASTS = [
  ['our own rig', async () => ({ model: person(), clips: gaitClips })],
  ...(modelsFolder ? ['male', 'mixamo'] : []).map((name) => [name, () => real(name)]),
];

describe.each(CASTS)('%s', (_name, cast) => {
  async function start(level, at = [0, 0, 0], options = {}) {
    const { model, clips } = await cast();
    const bones = humanoid(model);
    const feet = watchFeet(bones, level.step);
    return { standing: placeOf(bones.hips).y, hero: level.spawn(at, options, { model, clips }), bones, feet };
  }

  test.each([1.2, 3, 5].flatMap((speed) => [0.6, 0.75, 0.9, 1.5].map((hold) => [speed, hold])))(
    'goes at %d m/s on planted feet, through starts, stops and about-turns every %d s',
    async (speed, hold) => {
      const level = new Level();
      const { hero, feet } = await start(level);
      const legs = [
        [0, 0],
        [0, 1],
        [0, 0],
        [1, 0],
        [-1, 0],
        [0.6, 0.8],
        [-0.6, -0.8],
        [0, 0],
      ].map(([x, z]) => {
        hero.move(x * speed, z * speed);
        return level.run(hold, undefined, feet.note);
      });
      const { slide, sink, down } = feet.verdict();
      expect(((legs[1].at(-1).z - legs[1].at(-2).z) * 60) / speed).toBeCloseTo(1, 2);
      // Mixamo's idle has its feet a metre apart, and a sprint from there scrapes one of them.
      expect(slide).toBeLessThan(speed === 5 && hold === 0.6 ? 0.1 : 0.08);
      expect(sink).toBeLessThan(0.02);
      expect(down).toBeGreaterThan(0.5);
    },
  );

  test.each(['stairs', 'slope'].flatMap((kind) => [1.2, 5].map((speed) => [kind, speed])))(
    'goes up and down the %s at %d m/s with no jolt of its hips',
    async (kind, speed) => {
      const hipsOver = async (level) => {
        const { hero, bones } = await start(level);
        const heights = [];
        level.run(0.5);
        const frames = [1, -1].flatMap((way) => {
          hero.move(0, way * speed);
          return level.run(8 / speed, undefined, () => heights.push(placeOf(bones.hips).y));
        });
        return { frames, jolt: largest(changes(changes(heights))) };
      };
      const level = new Level();
      const { top } = kind === 'stairs' ? level.stairs(2) : level.slope(2, degrees(30), 4);
      const [climbing, flat] = [await hipsOver(level), await hipsOver(new Level())];
      expect(highest(climbing.frames)).toBeCloseTo(top, 1);
      expect(statesOf(climbing.frames)).toEqual(['move']);
      // The way back begins with an about-turn, and a run bobs by itself.
      expect(Math.max(climbing.jolt, flat.jolt)).toBeLessThan(speed > 2 ? 0.035 : 0.02);
    },
  );

  test.each([45, 90, 135, 180])('strafes at %d° with no clip for it', async (angle) => {
    const level = new Level();
    const { hero, feet } = await start(level);
    hero.facing = 0;
    hero.move(2 * Math.sin(degrees(angle)), 2 * Math.cos(degrees(angle)));
    level.run(4, undefined, feet.note);
    const { slide, down } = feet.verdict(30);
    expect(slide).toBeLessThan(0.08);
    expect(down).toBeGreaterThan(0.4);
  });

  test('stands across a slope with a foot on it at each side', async () => {
    const level = new Level();
    level.slope(0, degrees(30));
    const { hero, bones } = await start(level, [0, 2 * Math.tan(degrees(30)), 2]);
    hero.facing = Math.PI / 2;
    level.run(3);
    const [left, right] = [bones.leftFoot, bones.rightFoot]
      .map(placeOf)
      .map(({ y, z }) => y - z * Math.tan(degrees(30)));
    expect(Math.abs(left - right)).toBeLessThan(0.03);
    expect(left).toBeGreaterThan(0.05);
    expect(left).toBeLessThan(0.16);
  });

  test('jumps with its hips over its capsule, whatever its clip does', async () => {
    const level = new Level();
    const { hero, bones, standing } = await start(level, [0, 0, 0], { jumpHeight: 1.2 });
    const offsets = [];
    hero.move(0, 3);
    level.run(1);
    hero.nextState = 'jump';
    const frames = level.run(2, undefined, () => offsets.push(placeOf(bones.hips).sub(hero.model.position)));
    expect(highest(frames)).toBeCloseTo(1.2, 2);
    expect(statesOf(frames)).toEqual(['jump', 'fall', 'move']);
    expect(Math.max(...offsets.map(({ y }) => y))).toBeLessThan(standing + 0.1);
    expect(largest(offsets.map(({ x, z }) => Math.hypot(x, z)))).toBeLessThan(0.3);
  });

  test('keeps its feet in place on a floor that rises, slides and turns', async () => {
    const level = new Level(undefined, { floor: 0 });
    const floor = level.body('kinematicVelocityBased', [8, 0.2, 8], [0, -0.1, 0]);
    const { hero, bones } = await start(level, [2, 0, 0]);
    level.run(1);
    const footOf = () => hero.model.worldToLocal(placeOf(bones.leftFoot)).multiply(hero.model.scale);
    const [before, offsets] = [footOf(), []];
    floor.setLinvel({ x: 2, y: 1, z: 0 }, true);
    floor.setAngvel({ x: 0, y: 1, z: 0 }, true);
    const frames = level.run(3, undefined, () => offsets.push(footOf().distanceTo(before)));
    expect(statesOf(frames)).toEqual(['idle']);
    expect(frames.at(-1).y).toBeCloseTo(3, 2);
    expect(largest(offsets)).toBeLessThan(0.02);
  });
});

describe.skipIf(!modelsFolder)('real files', () => {
  test("a roll goes as far as its clip's root does, and stops at a wall", async () => {
    const { model, clips } = await real('male');
    const clip = clips.find(({ name }) => name === 'Roll_RM');
    const mixer = new AnimationMixer(model);
    Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
    const [from, to] = [0, clip.duration].map((time) => mixer.setTime(time) && placeOf(humanoid(model).hips).z);
    const ends = [];
    for (const wall of [40, 2]) {
      const level = new Level();
      level.box([-9, 0, wall], [9, 3, wall + 1]);
      level.spawn([0, 0, 0], { states: rolling('Roll_RM'), radius: 0.3 }, await real('male')).nextState = 'roll';
      const frames = level.run(clip.duration + 0.5);
      expect(statesOf(frames)).toEqual(['roll', 'idle']);
      ends.push(wall > 9 ? frames.at(-1).z : largest(frames.map(({ z }) => z)));
    }
    expect(to - from).toBeGreaterThan(3);
    expect(ends).toEqual([expect.closeTo(to - from, 1), expect.closeTo(1.7, 2)]);
  });

  test.each(['rigs/Fox.glb', 'wild/RobotExpressive.glb', 'Knight.glb'])('%s runs up stairs and jumps', async (file) => {
    const level = new Level();
    const { top } = level.stairs(3, 5, 0.1);
    const hero = level.spawn([0, 0, 0], { jumpHeight: 1 }, await real(file));
    const bones = hero.model.getObjectsByProperty('isBone', true);
    const poses = new Set();
    hero.move(0, 4);
    level.run(2, undefined, () => poses.add(bones.map(({ quaternion }) => quaternion.x).join()));
    hero.nextState = 'jump';
    expect(highest(level.run(1))).toBeCloseTo(top + 1, 2);
    expect(poses.size).toBe(120);
  });
});
