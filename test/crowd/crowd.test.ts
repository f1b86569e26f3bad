import { Crowd, Runner, StateBase, stateConfig } from 'framechart';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { fromCallback, raise } from 'xstate';
import { chart, recorder, thrown } from '../support/calls.js';

afterEach(() => vi.unstubAllGlobals());

/** Members log their hooks by name, and run `owner[hook]` if they have one. */
function crowdOf(names, options?, extra = {}) {
  const { push, take } = recorder();
  const hook =
    (name) =>
    ({ context: { owner } }) => {
      push(`${name} ${owner.name}`);
      owner[name]?.();
    };
  const machine = chart({
    ...extra,
    initial: 'a',
    states: {
      a: {
        entry: hook('enter'),
        exit: hook('exit'),
        meta: { onStay: hook('stay'), onFixedStay: hook('fixed') },
        on: { go: 'b' },
        after: { 1000: 'b' },
      },
      b: { meta: { onStay: hook('rest') } },
    },
  });
  const crowd = new Crowd(machine, options);
  const members = Object.fromEntries([...names].map((name) => [name, crowd.add({ name })]));
  const owners = Object.fromEntries([...names].map((name) => [name, members[name].context.owner]));
  return { crowd, members, owners, take };
}

describe.each([
  ['generated loop', {}, {}],
  ['plain loop', { generateCode: false }, {}],
  ['Runners', {}, { invoke: { src: fromCallback(() => {}) } }],
])('a crowd on its %s', (_, options, extra) => {
  const start = (names) => {
    const made = crowdOf(names, options, extra);
    made.take();
    return made;
  };

  test('enters on add, runs in the order added, and exits on remove', () => {
    const { crowd, members, take } = crowdOf('xyz', options, extra);
    crowd.FSMRun();
    expect([crowd.remove(members.y), crowd.remove(members.y)]).toEqual([true, false]);
    crowd.fixedRun();
    expect(take()).toEqual([
      'enter x',
      'enter y',
      'enter z',
      'stay x',
      'stay y',
      'stay z',
      'exit y',
      'fixed x',
      'fixed z',
    ]);
    expect([crowd.size, [...crowd].map(({ context }) => context.owner.name)]).toEqual([2, ['x', 'z']]);
  });

  test('lets hooks remove earlier, later and their own members, and add one that starts next frame', () => {
    const { crowd, members, owners, take } = start('vwxyz');
    owners.w.stay = () => {
      for (const name of 'vwy') crowd.remove(members[name]);
      crowd.add({ name: 'new' });
    };
    crowd.FSMRun(0.25);
    expect(take()).toEqual(['stay v', 'stay w', 'exit v', 'exit y', 'enter new', 'exit w', 'stay x', 'stay z']);
    crowd.FSMRun(0.25);
    expect(take()).toEqual(['stay x', 'stay z', 'stay new']);
    expect([...crowd].map(({ timeInState }) => timeInState)).toEqual([0.5, 0.5, 0.25]);
  });

  test("keeps each member's timers through the coming and going of others", () => {
    const { crowd, members } = start('abcdefghij');
    crowd.FSMRun(0.5);
    const late = crowd.add({ name: 'late' });
    for (const name of 'abcdefgh') crowd.remove(members[name]);
    crowd.FSMRun(0.75);
    expect([members.j.curState, members.j.timeInState, late.curState, late.timeInState]).toEqual([
      'b',
      0.25,
      'a',
      0.75,
    ]);
    expect(members.a.timeInState).toBe(0.5);
  });

  test('runs every member when some throw, then throws the first error', () => {
    const { crowd, owners, take } = start('xyz');
    for (const name of 'xy')
      owners[name].stay = () => {
        throw new Error(name);
      };
    expect(thrown(() => crowd.FSMRun()).message).toBe('x');
    expect(take()).toEqual(['stay x', 'stay y', 'stay z']);
  });

  test("delivers one member's event to another at once", () => {
    const { crowd, members, owners, take } = start('xy');
    owners.x.stay = () => members.y.send({ type: 'go' });
    crowd.FSMRun(0.25);
    expect([take(), members.y.timeInState]).toEqual([['stay x', 'exit y', 'rest y'], 0.25]);
  });

  test('leaves out a member whose first entry throws', () => {
    const { crowd, take } = start('');
    expect(
      thrown(() =>
        crowd.add({
          name: 'bad',
          enter() {
            throw new Error('no');
          },
        }),
      ).message,
    ).toBe('no');
    crowd.FSMRun();
    expect([crowd.size, take()]).toEqual([0, ['enter bad', 'exit bad']]);
  });
});

test('owners may repeat, input reaches the context, and each member has its own state object', () => {
  class Count extends StateBase {
    frames = 0;
    OnStay() {
      this.owner.push(++this.frames);
    }
  }
  const crowd = new Crowd(
    chart({
      initial: 'a',
      states: { a: stateConfig((owner) => new Count(1, owner)) },
    }),
  );
  const owner = [];
  const members = [crowd.add(owner, { n: 1 }), crowd.add(owner, { n: 2 })];
  for (let frame = 0; frame < 3; frame++) crowd.FSMRun();
  expect([members.map(({ context }) => context.n), owner]).toEqual([
    [1, 2],
    [1, 1, 2, 2, 3, 3],
  ]);
});

test("a copy of an entry action's arguments has self and system, as in a Runner", () => {
  let copy = {};
  const member = new Crowd(chart({ entry: (args) => (copy = { ...args }) })).add({});
  expect([copy.self === member.actor, copy.system === member.actor.system]).toEqual([true, true]);
});

test('the generated source holds none of the names in the chart', () => {
  const sources = [];
  vi.stubGlobal(
    'Function',
    new Proxy(Function, { construct: (Real, parts) => sources.push(parts.join()) && new Real(...parts) }),
  );
  const name = 'zzz"); throw 1; ("';
  const { log, take } = recorder();
  const crowd = new Crowd(
    chart(
      { id: name, initial: name, states: { [name]: { meta: { onStay: name }, on: { frame: { guard: name } } } } },
      { actions: { [name]: log('stay') }, guards: { [name]: log('guard') } },
    ),
  );
  crowd.add({});
  crowd.FSMRun();
  expect([take(), sources.length]).toEqual([['stay', 'guard'], 1]);
  expect(sources[0]).not.toContain('zzz');
});

test('where generated code is forbidden, it tries once and then uses the plain loop', () => {
  let attempts = 0;
  vi.stubGlobal(
    'Function',
    new Proxy(Function, {
      construct() {
        attempts++;
        throw new EvalError('Refused by the policy.');
      },
    }),
  );
  const { crowd, take } = crowdOf('x');
  crowd.FSMRun(1);
  crowd.FSMRun(1);
  expect([take(), attempts]).toEqual([['enter x', 'stay x', 'exit x', 'rest x'], 1]);
});

test('a chart that never comes to the same states twice ends in the right ones, and keeps a bounded memory', () => {
  const bit = (index) => [
    `r${index}`,
    { initial: 'off', states: { off: { on: { [index]: 'on' } }, on: { on: { [index]: 'off' } } } },
  ];
  const machine = chart({
    type: 'parallel',
    states: Object.fromEntries(Array.from({ length: 14 }, (_, index) => bit(index))),
  });
  const runner = new Runner(machine);
  // A Gray code flips one region a step.
  const heapAfter = (from, to) => {
    for (let count = from; count <= to; count++) runner.send({ type: `${Math.log2(count & -count)}` });
    gc();
    return process.memoryUsage().heapUsed;
  };
  const before = heapAfter(1, 0);
  const early = heapAfter(1, 2000) - before;
  const late = heapAfter(2001, 16_000) - before;
  const code = Object.entries(runner.value).reduce(
    (sum, [key, state]) => sum + (state === 'on' ? 2 ** Number(key.slice(1)) : 0),
    0,
  );
  expect(code).toBe(16_000 ^ 8000);
  expect(late).toBeLessThan(2 * early);
});

test("members get their own copy of a context factory's object", () => {
  const base = { health: 3 };
  const crowd = new Crowd(chart({ context: () => base, meta: { onStay: ({ context }) => context.health-- } }));
  const members = [crowd.add({}), crowd.add({})];
  crowd.FSMRun();
  expect([base.health, ...members.map(({ context }) => context.health)]).toEqual([3, 2, 2]);
});

test('a member that finishes as it starts has no timers left, like a Runner', () => {
  const machine = chart({
    initial: 'a',
    states: { a: { entry: raise({ type: 'late' }, { delay: 100 }), always: 'end' }, end: { type: 'final' } },
  });
  const saved = new Crowd(machine).add({}).save();
  expect(saved).toMatchObject({ status: 'done', timers: [] });
  expect(saved).toEqual(new Runner(machine, { owner: {} }).save());
});

describe.each([
  ['generated loop', {}, {}],
  ['plain loop', { generateCode: false }, {}],
  ['Runners', {}, { invoke: { src: fromCallback(() => {}) } }],
])('on its %s, a removed member', (_, options, extra) => {
  test('comes back with its save, to its old place in the order and its own time', () => {
    const { crowd, members, take } = crowdOf('xyz', options, extra);
    crowd.FSMRun(0.75);
    const saved = members.y.save();
    crowd.remove(members.y);
    crowd.FSMRun(5);
    members.y.restore(saved);
    take();
    crowd.FSMRun(0.5);
    expect([take(), members.y.timeInState]).toEqual([['rest x', 'stay y', 'exit y', 'rest z'], 0.25]);
    expect([crowd.size, [...crowd].indexOf(members.y), crowd.remove(members.y)]).toEqual([3, 1, true]);
  });

  test('stays out with a save that was taken after it left', () => {
    const { crowd, members } = crowdOf('xy', options, extra);
    crowd.remove(members.y);
    members.y.restore(members.y.save());
    expect([...crowd].map(({ context }) => context.owner.name)).toEqual(['x']);
  });
});

test('in the middle of a frame, the members that have had their turn are ahead in time', () => {
  const { crowd, members, owners } = crowdOf('xyz');
  let seen = [];
  owners.y.stay = () => {
    seen = [...crowd].map(({ timeInState }) => timeInState);
  };
  members.z.FSMRun(0.125);
  for (let frame = 0; frame < 2; frame++) crowd.FSMRun(0.25);
  expect(seen).toEqual([0.5, 0.25, 0.375]);
});
