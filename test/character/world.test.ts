import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { changes, highest, Level, largest, RAPIERS, statesOf, turned } from './level.js';

describe.each(RAPIERS)('on Rapier %s', (_version, rapier) => {
  /** A level with nothing but a platform, whose top is at y = 0. */
  function onPlatform(kind = 'kinematicPositionBased', at = [0, 0, 0], options = {}) {
    const level = new Level(rapier, { floor: 0, ...options });
    const platform = level.body(kind, [8, 0.2, 8], [0, -0.1, 0]);
    return { level, platform, hero: level.spawn(at) };
  }

  describe('a floor that moves', () => {
    test.each([30, 60].flatMap((rate) => [1, 6].map((speed) => [speed, rate])))(
      'on a lift that turns back at %d m/s, at %d steps a second, it is idle and on the floor',
      (speed, rate) => {
        const { level, platform, hero } = onPlatform(undefined, undefined, { rate });
        const gaps = [];
        const heightAt = (frame) => (speed * (rate - Math.abs(rate - (frame % (2 * rate))))) / rate;
        const frames = level.run(
          4,
          (frame) => platform.setNextKinematicTranslation({ x: 0, y: heightAt(frame) - 0.1, z: 0 }),
          () => gaps.push(hero.model.position.y - platform.translation().y - 0.1),
        );
        expect(highest(frames)).toBeCloseTo(speed, 3);
        expect(statesOf(frames)).toEqual(['idle']);
        expect(largest(gaps)).toBeLessThan(0.001);
      },
    );

    test('a lift that is moved after the character is followed one step behind', () => {
      const { level, platform } = onPlatform();
      const frames = level.run(2, undefined, (frame) =>
        platform.setTranslation({ x: 0, y: -0.1 - frame / 30, z: 0 }, true),
      );
      expect(statesOf(frames)).toEqual(['idle']);
      expect(frames.at(-1).y - platform.translation().y - 0.1).toBeLessThan(0.07);
    });

    test('it keeps its place on one that slides and turns, and turns with it', () => {
      const { level, platform, hero } = onPlatform('kinematicVelocityBased', [3, 0, 0]);
      platform.setLinvel({ x: 2, y: 0.5, z: -1 }, true);
      platform.setAngvel({ x: 0, y: 1, z: 0 }, true);
      expect(statesOf(level.run(2.5))).toEqual(['idle']);
      const place = new Vector3(3, 0.1, 0).applyQuaternion(platform.rotation()).add(platform.translation());
      expect(hero.model.position.distanceTo(place)).toBeLessThan(0.005);
      expect(hero.model.rotation.y).toBeCloseTo(2.5, 2);
      expect(hero.velocity.length()).toBeLessThan(1e-3);
    });

    test('a jump on a train comes down where it went up', () => {
      const { level, platform, hero } = onPlatform('kinematicVelocityBased');
      platform.setLinvel({ x: 10, y: 1, z: 0 }, true);
      level.run(0.2);
      hero.nextState = 'jump';
      expect(statesOf(level.run(2))).toEqual(['jump', 'fall', 'land', 'idle']);
      expect(hero.model.position.x).toBeCloseTo(platform.translation().x, 1);
    });

    test('it does not go under the ground as it walks off a lift that sinks', () => {
      const level = new Level(rapier);
      const lift = level.body('kinematicPositionBased', [3, 5, 3], [-1.5, -1.5, 0]);
      const hero = level.spawn([-0.2, 1, 0]);
      const frames = level.run(2, (frame) => {
        lift.setNextKinematicTranslation({ x: -1.5, y: Math.max(0.1, 1 - frame / 40) - 2.5, z: 0 });
        if (frame === 15) hero.move(1.5, 0);
      });
      expect(Math.min(...frames.map(({ y }) => y))).toBeGreaterThan(-0.02);
    });

    test('a jump on a train comes down there too after a slow frame', () => {
      const { level, platform, hero } = onPlatform('kinematicVelocityBased');
      platform.setLinvel({ x: 5, y: 0, z: 0 }, true);
      level.run(0.5);
      level.world.timestep = 0.04;
      hero.FSMRun(0.04);
      level.world.step();
      level.world.timestep = level.step;
      hero.nextState = 'jump';
      expect(level.run(1.5).at(-1).x).toBeCloseTo(platform.translation().x, 0.5);
    });

    test('one that closes on a wall does not press it through', () => {
      const level = new Level(rapier);
      level.box([-50, 0, 1], [50, 30, 1.2]);
      level.body('kinematicVelocityBased', [30, 30, 4], [0, 15, -3]).setLinvel({ x: 0, y: 0, z: 1 }, true);
      level.spawn();
      expect(Math.max(...level.run(1.95).map(({ z }) => z))).toBeLessThan(1);
    });

    test('a wall sweeps it off one', () => {
      const { level, platform } = onPlatform('kinematicVelocityBased');
      level.box([1, 0.05, -5], [1.1, 3, 5]);
      platform.setLinvel({ x: 4, y: 0, z: 0 }, true);
      const frames = level.run(1.8);
      expect(largest(frames.map(({ x }) => x))).toBeCloseTo(0.7, 2);
      expect(statesOf(frames)).toEqual(['idle', 'fall']);
    });

    test('it stays on the ground that a lift sinks through, and is picked up when that comes back', () => {
      const { level, platform } = onPlatform('kinematicVelocityBased');
      level.box([-9, -2, -9], [9, -1, 9]);
      platform.setLinvel({ x: 0, y: -2, z: 0 }, true);
      const down = level.run(1);
      platform.setLinvel({ x: 0, y: 2, z: 0 }, true);
      const up = level.run(1);
      expect([down.at(-1).y, up.at(-1).y]).toEqual([expect.closeTo(-1, 2), expect.closeTo(0, 2)]);
      expect(statesOf([...down, ...up])).toEqual(['idle']);
    });

    test('a moving wall pushes it along', () => {
      const level = new Level(rapier);
      level.body('kinematicVelocityBased', [4, 3, 0.2], [0, 1.5, -1]).setLinvel({ x: 0, y: 0, z: 2 }, true);
      level.spawn();
      expect(level.run(2).at(-1)).toMatchObject({ y: expect.closeTo(0, 3), z: expect.closeTo(3.4, 2) });
    });

    test('a ceiling that comes down does not press it through the floor', () => {
      const level = new Level(rapier);
      level.body('kinematicVelocityBased', [2, 1, 2], [0, 2.5, 0]).setLinvel({ x: 0, y: -1, z: 0 }, true);
      level.spawn();
      const frames = level.run(2);
      expect(Math.min(...frames.map(({ y }) => y))).toBeGreaterThan(-0.01);
      expect(frames.at(-1).grounded).toBe(true);
    });

    test.each([
      ['removed', (level, platform) => level.world.removeRigidBody(platform)],
      ['disabled', (_level, platform) => platform.collider(0).setEnabled(false)],
      ['teleported', (_level, platform) => platform.setNextKinematicTranslation({ x: 100, y: 0, z: 0 })],
    ])('it falls when its floor is %s', (_how, change) => {
      const { level, platform, hero } = onPlatform();
      level.run(0.1);
      change(level, platform);
      hero.animator.update(0);
      expect(level.run(0.5).at(-1)).toMatchObject({ state: 'fall', x: 0, y: expect.closeTo(-1.15, 1) });
    });
  });

  describe('sensors and groups', () => {
    test('it walks through a sensor, which notices it', () => {
      const level = new Level(rapier);
      const sensor = level.box([-1, 0, 1], [1, 0.1, 2]);
      sensor.setSensor(true);
      const hero = level.spawn();
      const noticed = [];
      hero.move(0, 2);
      const frames = level.run(2, undefined, () => noticed.push(level.world.intersectionPair(sensor, hero.collider)));
      expect(noticed.filter((each, i) => each !== noticed[i - 1])).toEqual([false, true, false]);
      expect(highest(frames)).toBeLessThan(1e-3);
    });

    test('it collides with only what its groups let it, and they may change', () => {
      const level = new Level(rapier);
      for (const z of [1, 5]) level.box([-5, 0, z], [5, 3, z + 0.2]).setCollisionGroups(0x0002ffff);
      const hero = level.spawn([0, 0, 0], { collisionGroups: 0x00010001 });
      hero.move(0, 3);
      expect(level.run(1).at(-1).z).toBeGreaterThan(2.5);
      hero.collider.setCollisionGroups(0x00010003);
      expect(level.run(2).at(-1).z).toBeCloseTo(4.7, 2);
    });

    test('a collider that the game adds to its body is not in its way', () => {
      const level = new Level(rapier);
      const hero = level.spawn();
      level.world.createCollider(rapier.ColliderDesc.ball(0.4).setTranslation(0, 0, 0.4), hero.collider.parent());
      hero.move(0, 2);
      expect(level.run(1).at(-1).speed).toBeCloseTo(2, 3);
    });
  });

  describe('dynamic bodies', () => {
    test.each([0.2, 20])('it pushes a crate of %d kg at its own pace, and does not fling it', (mass) => {
      const level = new Level(rapier);
      const crate = level.body('dynamic', [0.8, 0.8, 0.8], [0, 0.4, 1], mass);
      const speeds = [];
      level.spawn().move(0, 2);
      const frames = level.run(3, undefined, () => speeds.push(crate.linvel().z));
      expect(frames.at(-1).z).toBeGreaterThan(4.5);
      expect(crate.translation().z - frames.at(-1).z).toBeCloseTo(0.7, 1);
      expect(largest(speeds)).toBeLessThan(2.1);
      expect(largest(changes(frames.slice(-60).map(({ speed }) => speed)))).toBeLessThan(0.2);
    });

    test.each([
      ['too heavy', 1000, 50],
      ['against a wall', 5, 1.4],
    ])('a crate that is %s stops it', (_why, mass, wall) => {
      const level = new Level(rapier);
      level.box([-5, 0, wall], [5, 3, wall + 1]);
      const crate = level.body('dynamic', [0.8, 0.8, 0.8], [0, 0.4, 1], mass);
      level.spawn().move(0, 4);
      expect(level.run(3).at(-1).z).toBeCloseTo(0.3, 1);
      expect(crate.translation().z).toBeCloseTo(1, 1);
    });

    test('it stands on a light crate, which stays put', () => {
      const level = new Level(rapier);
      const crate = level.body('dynamic', [1, 1, 1], [0, 0.5, 0], 1);
      level.spawn([0.2, 2, 0]);
      const frames = level.run(3);
      expect(statesOf(frames)).toEqual(['fall', 'land', 'idle']);
      expect(frames.at(-1)).toMatchObject({ x: expect.closeTo(0.2, 2), y: expect.closeTo(1, 2) });
      expect(crate.translation().x).toBeCloseTo(0, 2);
    });

    test.each([
      [2, false],
      [500, true],
    ])('it steps onto a low slab of %d kg rather than push it: %s', (mass, isClimbed) => {
      const level = new Level(rapier);
      const slab = level.body('dynamic', [2, 0.25, 4], [0, 0.125, 2.5], mass);
      level.spawn().move(0, 2);
      expect(level.run(1.5).at(-1).y).toBeCloseTo(isClimbed ? 0.25 : 0, 1);
      expect(slab.translation().z < 2.55).toBe(isClimbed);
    });

    test('a ball that leans on it does not move it', () => {
      const level = new Level(rapier, { floor: 0 });
      level.solid(new Vector3(20, 1, 20), new Vector3(0, -0.5, 0), turned(-0.2));
      const ball = level.world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(0, 0.75, 1));
      level.world.createCollider(rapier.ColliderDesc.ball(0.5), ball);
      level.spawn([0, 0.02, 0]);
      expect(level.run(3).at(-1).z).toBeCloseTo(0, 2);
      expect(ball.translation().z).toBeCloseTo(0.78, 1);
    });
  });

  describe('other characters', () => {
    test('two that run at each other stop face to face, and stay still', () => {
      const level = new Level(rapier);
      const [one, other] = [level.spawn([0, 0, -2]), level.spawn([0, 0, 2])];
      one.move(0, 5);
      other.move(0, -5);
      const frames = level.run(2);
      expect(other.model.position.z - one.model.position.z).toBeCloseTo(0.59, 2);
      expect(largest(frames.slice(-60).map(({ speed }) => speed))).toBeLessThan(0.02);
    });

    test('one goes round another, who is not shoved', () => {
      const level = new Level(rapier);
      const [walker, stander] = [level.spawn([0.1, 0, -2]), level.spawn()];
      walker.move(0, 3);
      expect(level.run(2).at(-1).z).toBeGreaterThan(2);
      expect(stander.model.position.length()).toBeLessThan(0.015);
    });

    test('several that start in one place stand apart', () => {
      const level = new Level(rapier);
      const places = Array.from({ length: 6 }, () => level.spawn().model.position);
      level.run(0.5);
      const gaps = places.flatMap((place, i) => places.slice(0, i).map((other) => other.distanceTo(place)));
      expect(Math.min(...gaps)).toBeGreaterThan(0.57);
      expect(largest(places.map(({ y }) => y))).toBeLessThan(0.01);
    });
  });

  describe('a start in a bad place', () => {
    test.each([
      ['a wall', [-5, 0, -0.4], [5, 4, 0.6], [0, 0, -0.7]],
      ['a thin wall', [-5, 0, 0.05], [5, 4, 0.1], [0, 0, -0.25]],
      ['a wide slab', [-9, 0, -9], [9, 1, 9], [0, 1, 0]],
    ])('inside %s, it comes out by the nearest way', (_what, from, to, place) => {
      const level = new Level(rapier);
      level.box(from, to);
      const hero = level.spawn();
      expect(level.run(1).at(-1).state).toBe('idle');
      expect(hero.model.position.distanceTo(new Vector3(...place))).toBeLessThan(0.25);
    });

    test('deep in a solid, it is refused and leaves nothing in the world', () => {
      const level = new Level(rapier);
      level.box([-40, 0, -40], [40, 40, 40]);
      expect(() => level.spawn([0, 5, 0])).toThrow('(0, 5, 0) is deep inside a collider');
      expect([level.world.colliders.len(), level.world.bodies.len()]).toEqual([2, 0]);
    });

    test.each([1, 1.7, 2.5])('under terrain that is %d m up, it starts on top', (height) => {
      const level = new Level(rapier, { floor: 0 });
      level.terrain(() => height);
      level.spawn();
      expect(level.run(0.5).at(-1)).toMatchObject({ x: 0, y: expect.closeTo(height, 3), z: 0, state: 'idle' });
    });

    test('a box that appears around it puts it outside', () => {
      const level = new Level(rapier);
      level.spawn();
      level.run(0.1);
      level.box([-0.5, 0, -3], [3, 3, 3]);
      expect(level.run(0.5).at(-1)).toMatchObject({
        x: expect.closeTo(-0.85, 0.5),
        y: expect.closeTo(0, 3),
        state: 'idle',
      });
    });

    test('it stands on a floor that is made after it, before the first step', () => {
      const level = new Level(rapier, { floor: 0 });
      level.spawn();
      level.box([-5, -1, -5], [5, 0, 5]);
      expect(statesOf(level.run(0.5))).toEqual(['idle']);
    });
  });
});
