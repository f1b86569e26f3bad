import { Runner } from 'framechart';
import { expect, test } from 'vitest';
import { assign, createMachine, sendParent, setup, spawnChild } from 'xstate';

const childOf = (runner) => runner.getSnapshot().children.child;
const hurting = createMachine({
  context: ({ input }) => ({ ...input }),
  on: { hit: { actions: ({ context }) => context.stats.health-- } },
});

test.each([
  ['a fixed input', (stats) => ({ stats }), (_, stats) => stats],
  ['a closure', (stats) => () => ({ stats }), (_, stats) => stats],
  ["the parent's context", () => (args) => ({ stats: args.context.stats }), (runner) => runner.context.stats],
  ['a large owner', () => (args) => ({ stats: args.context.owner.body.stats }), (_, stats) => stats],
])('plain data that a child shares with %s is still shared after a restore', (_, inputFor, sharedOf) => {
  const stats = { health: 10 };
  const owner = { tiles: Array.from({ length: 2500 }, () => ({})), body: _ === 'a large owner' && { stats } };
  const chart = createMachine({
    context: { owner, stats: { health: 10 } },
    invoke: { id: 'child', src: hurting, input: inputFor(stats) },
  });
  const runner = new Runner(chart, { owner });
  runner.restore(JSON.parse(JSON.stringify(runner.save())));
  childOf(runner).send({ type: 'hit' });
  expect(sharedOf(runner, stats).health).toBe(9);
});

test("data that an input makes afresh is the child's own, and goes back with a restore", () => {
  const input = () => ({ stats: { health: 10 } });
  const runner = new Runner(createMachine({ invoke: { id: 'child', src: hurting, input } }));
  childOf(runner).send({ type: 'hit' });
  const saved = runner.save();
  childOf(runner).send({ type: 'hit' });
  runner.restore(saved);
  expect(childOf(runner).getSnapshot().context.stats.health).toBe(9);
});

test("a subscriber's save keeps the end of a child that finished between frames", () => {
  const quest = createMachine({
    initial: 'open',
    states: { open: { on: { finish: 'over' } }, over: { type: 'final', entry: sendParent({ type: 'checkpoint' }) } },
  });
  const chart = createMachine({
    initial: 'playing',
    states: {
      playing: { invoke: { id: 'child', src: quest, onDone: 'won' }, on: { checkpoint: { actions: () => {} } } },
      won: {},
    },
  });
  const first = new Runner(chart);
  const saves = [];
  first.subscribe(() => saves.push(first.save()));
  childOf(first).send({ type: 'finish' });
  const second = new Runner(chart, { saved: saves[0] });
  expect(second.curState).toBe('playing');
  second.FSMRun(0);
  expect(second.curState).toBe('won');
});

const bullet = createMachine({ initial: 'fly', states: { fly: { after: { 100: 'gone' } }, gone: { type: 'final' } } });
const gun = setup({ actors: { bullet } }).createMachine({
  context: {},
  on: {
    fire: { actions: spawnChild('bullet') },
    aim: { actions: assign({ last: ({ spawn }) => spawn('bullet').id }) },
  },
});

test('unnamed children that have ended do not pile up', () => {
  const runner = new Runner(gun);
  for (let shot = 0; shot < 50; shot++) {
    runner.send({ type: 'fire' });
    runner.FSMRun(0.06);
  }
  expect(runner.save().children.map(({ id }) => id)).toEqual(['spawnChild:48', 'spawnChild:49']);
});

test('a replay gives unnamed children the same ids, and so the same save', () => {
  const runner = new Runner(gun);
  runner.send({ type: 'aim' });
  const saved = runner.save();
  const play = () => {
    runner.restore(saved);
    for (const type of ['aim', 'fire']) runner.send({ type });
    return runner.save();
  };
  expect(play()).toEqual(play());
  expect(runner.context.last).toBe('spawned:1');
});
