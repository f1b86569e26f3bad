import { Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Army } from '../../src/demo/crowd/army.js';
import { chase, patrolSpot } from '../../src/demo/crowd/giant.js';
import { Doing, fieldRadius } from '../../src/demo/crowd/recruit.js';

function mustered(engine, size, now?) {
  const army = new Army(size, now);
  army.use(engine);
  army.muster(Infinity);
  return army;
}

/** Twelve seconds of the giant's patrol: everybody's state on every frame, and where they end. */
function story(engine) {
  const army = mustered(engine, 150);
  const states = [];
  for (let frame = 0; frame < 120; frame++) {
    const { x, z } = patrolSpot(frame / 5, 10_000);
    chase(army.giant, { x, z }, 10_000, 0.1);
    army.update(0.1, Infinity);
    states.push(army.recruits.map((recruit) => recruit.doing).join(''));
  }
  return { states, places: army.recruits.map(({ x, z }) => [x, z]) };
}

/** A clock that moves on a millisecond whenever it is read. */
function ticking() {
  let time = 0;
  return () => time++;
}

test('all four engines take every soldier through the same states to the same place', () => {
  const expected = story('crowd');
  expect(new Set(expected.states.join('')).size).toBe(6);
  for (const engine of ['runners', 'xstate', 'handrolled']) expect(story(engine), engine).toEqual(expected);
});

test('soldiers clear the ground round the giant, and far ones stay calm', () => {
  const army = mustered('crowd', 2000);
  for (let frame = 0; frame < 90; frame++) army.update(1 / 60, Infinity);
  const distance = ({ x, z }) => Math.hypot(x, z);
  expect(Math.min(...army.recruits.map(distance))).toBeGreaterThan(5);
  const far = army.recruits.filter((recruit) => distance(recruit) > 22);
  expect(new Set(far.map((recruit) => Doing[recruit.doing]))).toEqual(new Set(['idle', 'wander']));
});

test('a slow frame of logic is spread over several calls, and reported whole', () => {
  const army = mustered('xstate', 3000, ticking());
  expect([1, 2, 3].map(() => army.update(0.1, 2))).toEqual([undefined, undefined, 6]);
  const inOneGo = mustered('crowd', 3000);
  inOneGo.update(0.1, Infinity);
  expect(army.recruits).toEqual(inOneGo.recruits);
});

test('starting machines stops when the budget is spent, and no logic runs until all have one', () => {
  const army = new Army(100, ticking());
  army.muster(11);
  expect([army.started, army.ready, army.update(0.1, 10)]).toEqual([10, false, undefined]);
});

test.each(['crowd', 'runners', 'xstate', 'handrolled'])(
  'on %s, those sent home stop and the rest carry on',
  (engine) => {
    const army = mustered(engine, 40);
    const [kept, dismissed] = [army.recruits[9], army.recruits[10]];
    const before = [kept.x, dismissed.x];
    army.size = 10;
    army.muster(Infinity);
    for (let frame = 0; frame < 10; frame++) army.update(0.1, Infinity);
    expect(army.recruits).toHaveLength(10);
    expect([kept.x === before[0], dismissed.x === before[1]]).toEqual([false, true]);
  },
);

test('a ray at a soldier’s head or knees gives his own machine', () => {
  const army = mustered('crowd', 200);
  army.update(0.1, Infinity);
  army.show();
  const eye = new Vector3(0, 40, 30);
  const pickAt = (point) => army.bodies.pick(new Raycaster(eye, point.sub(eye).normalize()));
  const alone = ({ x, z }) =>
    army.recruits.filter((other) => Math.abs(other.x - x) < 0.9 && other.z > z && other.z < z + 2.2).length === 0;
  const seen = army.recruits.filter(alone);
  for (const recruit of seen) {
    for (const bone of ['head', 'shinL']) {
      const point = new Vector3().setFromMatrixPosition(
        army.bodies.members[army.recruits.indexOf(recruit)].boneMatrix(bone),
      );
      expect(army.inspect(pickAt(point)).context.owner).toBe(recruit);
    }
  }
  expect([seen.length > 10, pickAt(new Vector3(60, 0, 0))]).toEqual([true, undefined]);
});

test.each(['crowd', 'runners', 'xstate', 'handrolled'])(
  'on %s, after another engine, each knight plays what his state says',
  (engine) => {
    const army = mustered('runners', 400);
    const plays = new Set();
    army.use(engine);
    army.muster(Infinity);
    for (let frame = 0; frame < 45; frame++) {
      army.update(0.1, Infinity);
      army.show();
      for (const [i, { doing }] of army.recruits.entries())
        plays.add(`${Doing[doing]} ${army.bodies.members[i].current().name}`);
    }
    expect([...plays].sort()).toEqual([
      'flee Run',
      'idle Idle',
      'rest Die',
      'taunt Scream',
      'wander Walk',
      'watch Defend',
    ]);
    expect(army.bodies.members.some((member) => member.current().normalizedTime > 1)).toBe(true);
    expect(army.bodies.crowd.size).toBe(400);
  },
);

test('the giant stops at the edge of the field', () => {
  const giant = { x: 0, z: 0 };
  for (let frame = 0; frame < 200; frame++) chase(giant, { x: 5000, z: 0 }, 1000, 0.1);
  expect(giant.x).toBeCloseTo(fieldRadius(1000));
});
