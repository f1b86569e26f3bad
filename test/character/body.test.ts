import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { changes, degrees, highest, Level, largest, RAPIERS, rolling, statesOf, turned } from './level.js';

const BUILDS = RAPIERS.flatMap(([version, rapier]) => [
  [version, 'boxes', (options = {}) => new Level(rapier, options)],
  [version, 'a trimesh', (options = {}) => new Level(rapier, { ...options, mesh: true })],
]);
const RADIUS = 0.3;

/** Spawns a character, and gives the frames in which it tries to go at a velocity. */
function walk(level, [x, z], seconds, options = {}, at = [0, 0, 0]) {
  level.spawn(at, options).move(x, z);
  return level.run(seconds);
}

describe.each(BUILDS)('on Rapier %s, in a level of %s', (_version, _build, levelOf) => {
  test.each([0.3, 1.2, 5, 20])('it goes at %d m/s when asked to', (speed) => {
    const frames = walk(levelOf(), [0.6 * speed, -0.8 * speed], 1.5);
    const [from, to] = [frames[29], frames[89]];
    expect(Math.hypot(to.x - from.x, to.z - from.z) / speed).toBeCloseTo(1, 3);
    expect(frames[11].speed / speed).toBeGreaterThan(0.9);
    expect(frames[2].speed / speed).toBeLessThan(0.6);
    expect(statesOf(frames)).toEqual(['move']);
  });

  test.each([
    ['stairs', 1.2],
    ['stairs', 5],
    ['slope', 1.2],
    ['slope', 5],
  ])('it goes up and down the %s at %d m/s, on the ground and with no jolt', (kind, speed) => {
    const level = levelOf();
    const { top } = kind === 'stairs' ? level.stairs(2) : level.slope(2, degrees(30), 4);
    const up = walk(level, [0, speed], 8 / speed);
    level.heroes[0].move(0, -speed);
    const down = level.run(9 / speed);
    const heights = [...up, ...down].map(({ y }) => y);
    expect(up.at(-1).y).toBeCloseTo(top, 2);
    expect(up.at(-1).z).toBeGreaterThan(8 - speed / 10);
    expect(down.at(-1).y).toBeCloseTo(0, 2);
    expect([...up, ...down].every(({ grounded }) => grounded)).toBe(true);
    expect(largest(changes(changes(heights)))).toBeLessThan(0.012);
  });

  test.each([30, 45])('it stands on a slope of %d° with its feet on the surface, and does not creep', (angle) => {
    const level = levelOf();
    level.slope(0, degrees(angle));
    const frames = walk(level, [0, 0], 4, {}, [0, 2 * Math.tan(degrees(angle)), 2]);
    expect([frames.at(-1).x, frames.at(-1).z]).toEqual([0, 2]);
    expect(frames.at(-1).y).toBeCloseTo(2 * Math.tan(degrees(angle)), 3);
    expect(statesOf(frames)).toEqual(['idle']);
  });

  test.each([
    [50, 0],
    [65, 0],
    [65, 2],
    [85, 0],
  ])('it cannot climb %d°, even by jumping, with %d m/s to the side', (angle, aside) => {
    const level = levelOf();
    level.slope(1, degrees(angle));
    const hero = level.spawn([-6, 0, 0], { jumpHeight: 1 });
    hero.move(aside, 5);
    expect(highest(level.run(1))).toBeLessThan(0.01);
    const frames = level.run(5, () => hero.bufferRequest('jump', 0.1));
    expect(highest(frames)).toBeLessThan(1.01);
    expect(highest(frames.slice(-60))).toBeGreaterThan(0.9);
  });

  test('it slides off a slope that is too steep', () => {
    const level = levelOf();
    level.slope(1, degrees(60));
    expect(statesOf(walk(level, [0, 0], 2, {}, [0, 4.5, 3]))).toEqual(['fall', 'land', 'idle']);
    expect(level.heroes[0].model.position.y).toBeCloseTo(0, 3);
  });

  test.each([0.2, 2, 8].flatMap((speed) => [0.05, 0.29, 0.36, 0.39, 0.6].map((height) => [speed, height])))(
    'at %d m/s, it climbs a step of %d m only if that is at most a fifth of its height',
    (speed, height) => {
      const level = levelOf();
      level.box([-40, 0, 0.4], [40, height, 40]);
      const frames = walk(level, [speed / 2, speed], 0.6 + 0.6 / speed);
      expect(frames.at(-1).y).toBeCloseTo(height <= 0.36 ? height : 0, 2);
      if (height > 0.36) expect(frames.at(-1).z).toBeCloseTo(0.4 - RADIUS, 2);
      expect(statesOf(frames)).toEqual(['move']);
    },
  );

  test.each([
    [0.2, 0.2, true],
    [0.1, 0.16, true],
    [0.35, 0.4, true],
    [0.25, 0.08, false],
  ])('stairs of %d by %d m are climbed: %s', (rise, tread, isClimbed) => {
    const level = levelOf();
    const { top } = level.stairs(1, 8, rise, tread);
    expect(walk(level, [0, 2], 3).at(-1).y).toBeCloseTo(isClimbed ? top : 0, 2);
  });

  test.each([30, 60, 144])('a jump is the height asked at %d steps a second, and starts at once', (rate) => {
    const level = levelOf({ rate });
    level.spawn([0, 0, 0], { jumpHeight: 1.2 }).nextState = 'jump';
    const frames = level.run(2);
    expect(frames[0]).toMatchObject({ state: 'jump', grounded: false });
    expect(frames[0].y).toBeGreaterThan(0.03);
    expect(Math.abs(highest(frames) - 1.2)).toBeLessThan(0.002);
    expect(statesOf(frames)).toEqual(['jump', 'fall', 'land', 'idle']);
  });

  test('it slides along a wall at the part of its velocity that the wall leaves', () => {
    const level = levelOf();
    level.box([-50, 0, 1], [50, 3, 2]);
    const last = walk(level, [3, 4], 2).at(-1);
    expect(last.z).toBeCloseTo(1 - RADIUS, 3);
    expect(last.speed).toBeCloseTo(3, 2);
  });

  test.each([20, 45, 90, 130])('it comes to rest in a corner of %d°, and can leave', (angle) => {
    const level = levelOf();
    for (const side of [-1, 1]) {
      const rotation = turned(0, degrees((-side * angle) / 2));
      level.solid(
        new Vector3(0.2, 3, 10),
        new Vector3(side * 0.1, 1.5, -5).applyQuaternion(rotation).add(new Vector3(0, 0, 4)),
        rotation,
      );
    }
    const frames = walk(level, [0.3, 5], 2.5).slice(-30);
    expect(frames[0].z).toBeCloseTo(4 - RADIUS / Math.sin(degrees(angle / 2)), 2);
    expect(largest(frames.map(({ speed }) => speed))).toBeLessThan(0.05);
    level.heroes[0].move(0, -2);
    expect(level.run(0.3).at(-1).speed).toBeGreaterThan(1.9);
  });

  test.each([
    [0.62, true],
    [0.54, false],
    [0.2, false],
  ])('it passes a gap of %d m: %s', (width, isPassed) => {
    const level = levelOf();
    level.box([-5, 0, 1], [-width / 2, 3, 1.2]);
    level.box([width / 2, 0, 1], [5, 3, 1.2]);
    const frames = walk(level, [0, 5], 1.5, {}, [0.05, 0, 0]);
    expect(frames.at(-1).z > 1).toBe(isPassed);
    if (!isPassed) expect(largest(frames.slice(-30).map(({ speed }) => speed))).toBeLessThan(0.05);
  });

  test.each([1.81, 1.77, 1.2, 0.7])('it goes under a beam at %d m only if it fits', (height) => {
    const level = levelOf();
    level.box([-5, height, 1], [5, height + 0.05, 3]);
    const frames = walk(level, [0, 5], 1);
    expect(frames.at(-1).z > 1).toBe(height > 1.8);
    expect(largest(frames.map(({ y }) => y))).toBeLessThan(1e-3);
  });

  test('a step with no headroom is a wall, and so is a ramp that meets the ceiling', () => {
    const [step, ramp] = [levelOf(), levelOf()];
    for (const level of [step, ramp]) level.box([-50, 2, -5], [50, 3, 20]);
    step.box([-50, 0, 1], [50, 0.3, 5]);
    ramp.slope(1, degrees(20));
    for (const level of [step, ramp]) {
      const frames = walk(level, [0, 3], 2).slice(-30);
      expect(frames[0].z).toBeLessThan(1.6);
      expect(highest(frames)).toBeLessThan(0.21);
      expect(largest(frames.map(({ speed }) => speed))).toBeLessThan(0.05);
      expect(statesOf(frames)).toEqual(['move']);
    }
  });

  test('a ceiling ends a jump, and it falls at once', () => {
    const level = levelOf();
    level.box([-5, 2.2, -5], [5, 2.25, 5]);
    level.spawn().nextState = 'jump';
    const frames = level.run(1);
    expect(highest(frames)).toBeCloseTo(0.4, 2);
    expect(frames.findIndex(({ grounded }) => grounded)).toBeLessThan(26);
  });

  test('it stands at the brink of a ledge, and falls past it', () => {
    const level = levelOf();
    level.box([-5, 0, -5], [5, 2, 1]);
    expect(walk(level, [0, 0], 1, {}, [0, 2, 1.1]).at(-1)).toMatchObject({
      y: expect.closeTo(2, 3),
      z: 1.1,
      state: 'idle',
    });
    level.heroes[0].move(0, 0.5);
    const frames = level.run(2);
    expect(statesOf(frames)).toEqual(['move', 'fall', 'move']);
    expect(frames.at(-1).y).toBeCloseTo(0, 3);
  });

  test.each([
    [0.1, true],
    [0.15, false],
  ])('%d s after a ledge, a jump is granted: %s', (seconds, isGranted) => {
    const level = levelOf();
    level.box([-5, 0, -5], [5, 4, 1]);
    const hero = level.spawn([0, 4, 0]);
    hero.move(0, 4);
    while (hero.grounded) level.run(level.step);
    level.run(seconds);
    hero.nextState = 'jump';
    expect(level.run(level.step)[0].state).toBe(isGranted ? 'jump' : 'fall');
  });

  test('it jumps onto a box from against its side, and cannot jump again in the air', () => {
    const level = levelOf();
    level.box([-5, 0, 0.5], [5, 1, 20]);
    walk(level, [0, 3], 0.5);
    const frames = level.run(0.5, () => (level.heroes[0].nextState = 'jump')).concat(level.run(1));
    expect(highest(frames)).toBeLessThan(1.21);
    expect(frames.at(-1).y).toBeCloseTo(1, 3);
  });

  test('it crosses the seams and cracks between tiles without a bump', () => {
    const level = levelOf({ floor: 0 });
    for (let i = -1; i < 12; i++) for (const x of [-1, 0]) level.box([x, -1, i], [x + 1, 0, i + 1 - (i % 3) * 0.02]);
    const frames = walk(level, [0, 3], 3).slice(30);
    expect(largest(frames.map(({ y }) => y))).toBeLessThan(0.002);
    expect(largest(frames.map(({ speed }) => speed - 3))).toBeLessThan(0.01);
    expect(statesOf(frames)).toEqual(['move']);
  });

  test('wedged between two steep slopes, it stands, walks along them and can jump', () => {
    const level = levelOf({ floor: 0 });
    for (const side of [-1, 1]) {
      const rotation = turned(0, 0, degrees(side * 60));
      level.solid(new Vector3(8, 1, 40), new Vector3(0, -0.5, 0).applyQuaternion(rotation), rotation);
    }
    expect(statesOf(walk(level, [0, 0], 2, {}, [0.3, 3, 0]))).toEqual(['fall', 'land', 'idle']);
    level.heroes[0].move(0, 2);
    expect(statesOf(level.run(1))).toEqual(['move']);
    expect(level.heroes[0].model.position.z).toBeGreaterThan(1.8);
    level.heroes[0].nextState = 'jump';
    expect(highest(level.run(1))).toBeGreaterThan(1.4);
  });

  test('it does not pass through a thin wall or floor, however fast it goes or long the frame is', () => {
    const level = levelOf({ floor: 0, rate: 2 });
    level.box([-50, -0.01, -50], [50, 0, 50]);
    level.box([-50, 0, 10], [50, 500, 10.01]);
    const last = walk(level, [0, 300], 10, {}, [0, 200, 0]).at(-1);
    expect([last.y, last.z]).toEqual([expect.closeTo(0, 3), expect.closeTo(10 - RADIUS, 3)]);
  });

  test("a roll travels its clip's length in the open, and stops at a wall", () => {
    const level = levelOf();
    level.box([-5, 0, 4], [5, 3, 4.1]);
    const hero = level.spawn([0, 0, 0], { states: rolling() });
    for (const z of [3, 4 - RADIUS]) {
      hero.nextState = 'roll';
      expect(statesOf(level.run(1.5))).toEqual(['roll', 'idle']);
      expect(hero.model.position.z).toBeCloseTo(z, 3);
    }
  });
});

describe.each(RAPIERS)('on Rapier %s', (_version, rapier) => {
  test.each([1000, 10_000])('it stays level and keeps its speed on a box that reaches %d m each way', (floor) => {
    const frames = walk(new Level(rapier, { floor }), [3, 4], 2, {}, [floor / 2, 0, 3]).slice(40);
    expect(largest(frames.map(({ y }) => y))).toBeLessThan(1e-3);
    expect(largest(frames.map(({ speed }) => speed - 5))).toBeLessThan(0.01);
  });

  test('it follows the hills of a heightfield, and stops at a cliff', () => {
    const level = new Level(rapier, { floor: 0 });
    const hills = (x, z) => 0.5 * Math.sin(0.7 * x) + 0.6 * Math.cos(0.5 * z);
    level.terrain((x, z) => hills(x, z) + 3 * Math.max(0, z - 12));
    const frames = walk(level, [1, 4], 5);
    expect(largest(frames.filter(({ z }) => z < 11).map(({ x, y, z }) => y - hills(x, z)))).toBeLessThan(0.06);
    expect(frames.at(-1).z).toBeCloseTo(11.8, 1);
    expect(statesOf(frames)).toEqual(['move']);
  });

  test('it finds a heightfield that is turned, moved and not square where Rapier does', () => {
    const level = new Level(rapier, { floor: 0 });
    const heights = Float32Array.from({ length: 5 * 9 }, (_, i) => Math.sin(i * i) / 4);
    const shape = rapier.ColliderDesc.heightfield(4, 8, heights, { x: 24, y: 2, z: 16 });
    const field = level.world.createCollider(shape.setTranslation(1, -2, 0.5).setRotation(turned(0.05, 0.7)));
    const hero = level.spawn();
    for (let i = 0; i < 20; i++) {
      hero.teleport({ x: 5 * Math.sin(i), y: 0, z: 5 * Math.cos(2 * i) });
      const feet = level.run(1.2).at(-1);
      const center = new Vector3().copy(hero.collider.translation()).addScaledVector({ x: 0, y: -1, z: 0 }, 0.6);
      expect(center.distanceTo(field.projectPoint(center, false).point)).toBeCloseTo(RADIUS, 3);
      expect(field.projectPoint(feet, false).point.y).toBeCloseTo(feet.y, 2);
    }
  });

  test('it steps over a log, and goes round a pillar and a ball', () => {
    const level = new Level(rapier);
    const { ColliderDesc } = rapier;
    level.world.createCollider(
      ColliderDesc.cylinder(5, 0.15)
        .setTranslation(0, 0.15, 1)
        .setRotation(turned(0, 0, Math.PI / 2)),
    );
    level.world.createCollider(ColliderDesc.cylinder(2, 0.5).setTranslation(-0.2, 2, 3));
    level.world.createCollider(ColliderDesc.ball(1).setTranslation(0, 1, 6));
    const frames = walk(level, [0, 2], 6);
    expect(Math.min(...frames.map(({ x, z }) => Math.hypot(x + 0.2, z - 3)))).toBeCloseTo(0.5 + RADIUS, 2);
    expect(frames.at(-1).z).toBeGreaterThan(8);
    expect(statesOf(frames)).toEqual(['move']);
  });

  test.each([0.05, 20])('at %d times the size, it climbs stairs of that size', (scale) => {
    const level = new Level(rapier, { floor: 500 });
    for (let i = 0; i < 5; i++)
      level.box([-scale, 0, (1 + 0.3 * i) * scale], [scale, 0.18 * (i + 1) * scale, 20 * scale]);
    const frames = walk(level, [0, 2 * scale], 2, { height: 1.8 * scale });
    expect(frames.at(-1).y / scale).toBeCloseTo(0.9, 2);
    expect(statesOf(frames)).toEqual(['move']);
  });

  test('it goes as far at any step rate', () => {
    const ends = [20, 60, 240].map((rate) => walk(new Level(rapier, { rate }), [0, 5], 1).at(-1).z);
    expect(largest(changes(ends))).toBeLessThan(0.002);
  });
});
