import fc from 'fast-check';
import { FollowCamera } from 'framechart/character';
import { Group, PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { Level, RAPIERS } from './level.js';

function follow(level, options = {}, at = [0, 0, 0]) {
  const hero = level.spawn(at);
  const camera = new PerspectiveCamera(50, 16 / 9, 0.1, 100);
  const view = new FollowCamera(camera, hero, { rapier: level.rapier, world: level.world, ...options });
  const run = (seconds, after) =>
    level.run(seconds, undefined, (frame) => {
      view.update(level.step);
      after?.(frame);
    });
  return { hero, camera, view, run };
}

describe.each(RAPIERS)('on Rapier %s', (_, rapier) => {
  test('it comes in front of a wall at once, and backs out gently when the wall is gone', () => {
    const level = new Level(rapier);
    const wall = level.box([-5, 0, -2.2], [5, 9, -2]);
    const { camera, run } = follow(level, { pitch: 0, distance: 5 });
    run(1 / 60);
    expect(camera.position.z).toBeCloseTo(-1.85, 1);
    level.world.removeCollider(wall, false);
    run(1 / 60);
    expect(camera.position.z).toBeGreaterThan(-2.2);
    run(3);
    expect(camera.position.z).toBeCloseTo(-5, 2);
  });

  test.each([
    ['a sensor', (level) => level.box([-1, 0, -3], [1, 3, -2]).setSensor(true), false],
    ['a crate', (level) => level.body('dynamic', [2, 3, 1], [0, 1.5, -2.5]), false],
    ['another character', (level) => level.spawn([0, 0, -2]), false],
    ['another group', (level) => level.box([-1, 0, -3], [1, 3, -2]).setCollisionGroups(0x00020000), false],
    ['a sliding door', (level) => level.body('kinematicPositionBased', [2, 3, 1], [0, 1.5, -2.5]), true],
  ])('%s is in the way', (_what, add, blocks) => {
    const level = new Level(rapier);
    const { camera, run } = follow(level, { pitch: 0, distance: 5 });
    add(level);
    run(0.1);
    expect(camera.position.z > -2).toBe(blocks);
  });

  test.each([false, true])('in rooms with a low door, its near plane is never in a wall (trimesh: %s)', (mesh) => {
    const move = fc.record({ turn: fc.integer({ min: -9, max: 9 }), way: fc.nat(62), jumps: fc.boolean() });
    const plays = fc.property(fc.array(move, { minLength: 12, maxLength: 12 }), (moves) => {
      const level = new Level(rapier, { mesh });
      const walls = [
        [-4.1, 0, -4, -4, 3, 4],
        [4, 0, -4, 4.1, 3, 4],
        [-4, 0, -4.1, 4, 3, -4],
        [-4, 0, 4, 4, 3, 4.1],
        [-4, 2.6, -4, 4, 2.7, 4],
        [-4, 0, 1, -0.7, 3, 1.05],
        [0.7, 0, 1, 4, 3, 1.05],
        [-0.7, 2, 1, 0.7, 3, 1.05],
      ];
      for (const wall of walls) level.box(wall.slice(0, 3), wall.slice(3));
      const look = { x: 0, y: 0 };
      const { hero, camera, run } = follow(level, { input: { readLook: () => look } });
      const isBlocked = (from, to) =>
        level.world.castRay(new rapier.Ray(from, to.clone().sub(from)), 1, true, 0, undefined, hero.collider) !== null;
      for (const { turn, way, jumps } of moves) {
        Object.assign(look, { x: turn / 100, y: Math.sin(way) / 30 });
        hero.move(6 * Math.sin(way / 10), 6 * Math.cos(way / 10));
        if (jumps) hero.bufferRequest('jump', 0.1);
        run(0.5, () => {
          camera.updateMatrixWorld();
          const corners = [-1, 1].flatMap((x) => [-1, 1].map((y) => new Vector3(x, y, -1).unproject(camera)));
          const { x, y, z } = camera.position;
          expect(corners.some((corner) => isBlocked(camera.position, corner))).toBe(false);
          expect(Math.max(Math.abs(x), Math.abs(z)) < 4 && y > 0 && y < 2.6).toBe(true);
        });
      }
      level.world.free();
    });
    fc.assert(plays, { numRuns: Number(process.env.RUNS ?? 4), seed: 21, endOnFailure: true });
  });
});

test('it starts behind the character and looks at its head, whatever the camera hangs from', () => {
  const level = new Level();
  const hero = level.spawn([3, 0, 0]);
  hero.teleport({ x: 3, y: 0, z: 0 }, Math.PI / 2);
  const camera = new PerspectiveCamera();
  new Group().translateZ(7).rotateY(1).add(camera);
  new FollowCamera(camera, hero, { rapier: level.rapier, world: level.world, pitch: 0, distance: 4 });
  const near = (...values) => values.map((value) => expect.closeTo(value, 1));
  expect(camera.getWorldPosition(new Vector3()).toArray()).toEqual(near(-1, 1.51, 0));
  expect(camera.getWorldDirection(new Vector3()).toArray()).toEqual(near(1, 0, 0));
});

test('it trails a run, and cuts to a teleport', () => {
  const { hero, camera, run } = follow(new Level(), { pitch: 0, distance: 4, lag: 0.1 });
  hero.move(0, 5);
  run(2);
  expect(hero.model.position.z - camera.position.z).toBeCloseTo(4.5, 0.9);
  hero.move(0, 0);
  hero.teleport({ x: 20, y: 0, z: 0 });
  run(1 / 60);
  expect(camera.position.x).toBeCloseTo(20);
});

test('input to the right turns the view to the right, and cannot pitch it past its limit', () => {
  const { camera, view, run } = follow(new Level(), { input: { readLook: () => ({ x: 0.01, y: -0.1 }) }, maxPitch: 1 });
  const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
  run(1);
  expect(camera.getWorldDirection(new Vector3()).dot(right)).toBeGreaterThan(0.2);
  expect(view.pitch).toBe(1);
});

test('backed into a wall it hides the model, and shows it again unless the game had hidden it', () => {
  const level = new Level();
  level.box([-5, 0, -1], [5, 9, -0.35]);
  const { hero, view, run } = follow(level);
  const visibleAt = (yaw) => {
    view.yaw = yaw;
    run(1);
    return hero.model.visible;
  };
  expect([visibleAt(0), visibleAt(Math.PI)]).toEqual([false, true]);
  hero.model.visible = false;
  expect([visibleAt(0), visibleAt(Math.PI)]).toEqual([false, false]);
});

test.each([
  [{ distanse: 4 }, 'FollowCamera: there is no option "distanse". Did you mean "distance"?'],
  [{ pitch: 30 }, 'pitch is 30. Pass radians'],
  [{ minPitch: 1, maxPitch: 0 }, 'Pass the lesser first'],
  [{ input: {} }, 'Pass an Input'],
  [{ world: undefined }, 'FollowCamera: the option "world" is undefined'],
])('the options %j are refused', (options, message) => {
  expect(() => follow(new Level(), options)).toThrow(message);
});

test('a model for a character, a yaw that is no number and a disposed character each get an error', () => {
  const level = new Level();
  const { hero, camera, view } = follow(level);
  expect(() => new FollowCamera(camera, hero.model, level)).toThrow('Pass the Character itself');
  view.yaw = Number.NaN;
  expect(() => view.update(0)).toThrow('yaw is NaN');
  hero.dispose();
  expect(() => view.update(0)).toThrow('the character is not in its world');
  expect(camera.position.length()).toBeLessThan(10);
});
