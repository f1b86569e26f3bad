import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Level, RAPIERS, rolling, turned } from './level.js';

const between = (min, max) =>
  fc.integer({ min: Math.round(min * 100), max: Math.round(max * 100) }).map((value) => value / 100);
const block = fc.record({
  size: fc.tuple(between(0.05, 4), between(0.05, 2), between(0.05, 4)),
  center: fc.tuple(between(-4, 4), between(-0.5, 2.2), between(-4, 4)),
  angles: fc.oneof(fc.constant([0, 0, 0]), fc.tuple(between(-1.2, 1.2), between(-3, 3), between(-0.5, 0.5))),
});
const input = fc.record({
  velocity: fc.tuple(between(-9, 9), between(-9, 9)),
  request: fc.constantFrom(0, 0, 'jump', 'jump', 'roll'),
  seconds: between(0.1, 0.7),
});
const game = fc.record({
  blocks: fc.array(block, { minLength: 4, maxLength: 12 }),
  inputs: fc.array(input, { minLength: 12, maxLength: 12 }),
  rate: fc.constantFrom(20, 30, 60, 144),
  mesh: fc.boolean(),
});

const ROOM = [
  [
    [-5, -0.05, -5],
    [5, 0, 5],
  ],
  [
    [-5, 4.5, -5],
    [5, 4.55, 5],
  ],
  ...[-4.05, 4].flatMap((side) => [
    [
      [side, 0, -5],
      [side + 0.05, 4.5, 5],
    ],
    [
      [-5, 0, side],
      [5, 4.5, side + 0.05],
    ],
  ]),
];

/** The distance from a point to a block, by arithmetic of the test's own. */
function distanceTo({ size, center, angles }, point) {
  const local = point
    .clone()
    .sub(new Vector3(...center))
    .applyQuaternion(turned(...angles).invert());
  return Math.hypot(...local.toArray().map((value, axis) => Math.max(0, Math.abs(value) - size[axis] / 2)));
}

test.each(RAPIERS)(
  'on Rapier %s, random play never leaves a closed level, sinks into it or gets a NaN',
  (_version, rapier) => {
    const play = fc.property(game, ({ blocks: all, inputs, rate, mesh }) => {
      const level = new Level(rapier, { floor: 0, rate, mesh });
      const blocks = all.filter((each) => [0.3, 0.9, 1.5].every((y) => distanceTo(each, new Vector3(0, y, 0)) > 0.5));
      for (const [from, to] of ROOM) level.box(from, to);
      for (const { size, center, angles } of blocks)
        level.solid(new Vector3(...size), new Vector3(...center), turned(...angles));
      const hero = level.spawn([0, 0, 0], { states: rolling() });
      let [nearest, inAir, longestInAir, furthestOff] = [Infinity, 0, 0, 0];
      const judge = () => {
        const { x, y, z } = hero.collider.translation();
        nearest = Math.min(nearest, 4 - Math.abs(x), 4 - Math.abs(z), y - 0.6, 4.5 - y - 0.6);
        for (const along of [-0.6, -0.3, 0, 0.3, 0.6])
          for (const each of blocks) nearest = Math.min(nearest, distanceTo(each, new Vector3(x, y + along, z)));
        inAir = hero.grounded ? 0 : inAir + level.step;
        longestInAir = Math.max(longestInAir, inAir);
        furthestOff = Math.max(furthestOff, hero.model.position.distanceTo({ x, y: y - 0.9, z }));
      };
      for (const { velocity, request, seconds } of inputs) {
        hero.move(...velocity);
        hero.nextState = request;
        level.run(seconds, undefined, judge);
      }
      level.world.free();
      // A NaN fails each of these.
      expect(nearest).toBeGreaterThan(0.29);
      expect(furthestOff).toBeLessThan(0.67);
      expect(hero.velocity.length()).not.toBeNaN();
      expect(longestInAir).toBeLessThan(2);
    });
    fc.assert(play, {
      seed: Number(process.env.SEED ?? 21),
      numRuns: Number(process.env.RUNS ?? 25),
      endOnFailure: true,
    });
  },
);
