import { createRequire } from 'node:module';
import { createInspector } from '@statelyai/inspect';
import { Crowd, FSM, Runner, State, StateBase, stateConfig } from 'framechart';
import { Object3D, Vector3 } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Actor, assign, createActor, createMachine, fromCallback, raise } from 'xstate';
import { chart, recorder } from '../support/calls.js';

/** How many actors `work` makes. XState numbers them as it goes. */
function actorsMadeBy(work) {
  const next = () => Number(createActor(fromCallback(() => {})).sessionId.slice(2));
  new Runner(chart({}));
  const before = next();
  work();
  return next() - before - 1;
}

const starters = [
  ['a Runner', (machine, owner?) => new Runner(machine, { owner })],
  ['a crowd member', (machine, owner?) => new Crowd(machine).add(owner)],
];

test('timers, assign, raise, classes, snapshots, subscribers and saves need no actor', () => {
  const machine = chart({
    initial: 'a',
    states: {
      a: { ...stateConfig((owner) => new State(owner)), after: { 100: 'b' } },
      b: { entry: [assign({ n: 1 }), raise({ type: 'on' })], on: { on: 'c' } },
      c: {},
    },
  });
  const made = actorsMadeBy(() => {
    const fsm = new FSM(1);
    for (const id of [1, 2]) fsm.AddState(id, new StateBase(id, null));
    fsm.nextState = 2;
    const runner = new Runner(machine);
    for (const each of [runner, fsm]) {
      each.subscribe(() => {});
      each.FSMRun(1);
      each.restore(each.save());
      each.stop();
    }
    expect([runner.getSnapshot().value, fsm.getSnapshot().value]).toEqual(['c', '2']);
  });
  expect([made, actorsMadeBy(() => new Runner(machine).actor)]).toEqual([0, 1]);
});

test('a chart that invokes gets its actor on entering that state', () => {
  const runner = new Runner(
    chart({ initial: 'a', states: { a: { on: { go: 'b' } }, b: { invoke: { src: fromCallback(() => {}) } } } }),
  );
  expect([actorsMadeBy(() => runner.FSMRun(1)), actorsMadeBy(() => runner.send({ type: 'go' }))]).toEqual([0, 2]);
});

test('an actor that an action asks for in the middle of a step hears the end of it, and keeps the timers', () => {
  const seen = [];
  const listen = ({ self }) => self.subscribe(({ value }) => seen.push(value));
  const runner = new Runner(
    chart({
      after: { 1000: '.c' },
      initial: 'a',
      states: { a: { exit: listen, on: { frame: 'b' } }, b: {}, c: {} },
    }),
  );
  runner.FSMRun(0.75);
  runner.FSMRun(0.25);
  expect([seen, runner.actor instanceof Actor]).toEqual([['b', 'c'], true]);
});

test('a snapshot is the same object until something changes', () => {
  const runner = new Runner(chart({ initial: 'a', states: { a: { on: { go: 'b' } }, b: {} } }));
  const first = runner.getSnapshot();
  runner.FSMRun(1);
  expect(runner.getSnapshot()).toBe(first);
  expect(runner.actor.getSnapshot()).toBe(first);
  runner.send({ type: 'go' });
  expect([first.value, runner.getSnapshot().value]).toEqual(['a', 'b']);
});

describe.each(starters)('%s', (_, start) => {
  test.each([
    ['an assign', (make) => ({ entry: assign((args) => ({ child: make(args) })) })],
    ['the context', (make) => ({ context: (args) => ({ child: make(args) }) })],
  ])("spawns from %s, whatever the function's text", (_, config) => {
    const { log, take } = recorder();
    const child = fromCallback(({ sendBack }) => {
      sendBack({ type: 'born' });
      return log('cleaned up');
    });
    const name = ['sp', 'awn'].join('');
    const machine = start(chart({ ...config((args) => args[name](child)), on: { born: { actions: log('born') } } }));
    machine.stop();
    expect(take()).toEqual(['born', 'cleaned up']);
  });

  test('has an actor, which is the self of its entry and stay actions', () => {
    const selves = [];
    const note = ({ self }) => selves.push(self);
    const machine = start(chart({ entry: note, meta: { onStay: note } }));
    machine.FSMRun();
    expect(selves.map((self) => self instanceof Actor && self === machine.actor)).toEqual([true, true]);
  });

  test.each([
    ['an action', (helper) => ({ entry: helper })],
    ['a stay action', (helper) => ({ meta: { onStay: helper } })],
    ['an assign', (helper) => ({ entry: assign((args) => helper(args) ?? {}) })],
  ])('hands on self and system in a copy of the arguments of %s', (_, config) => {
    const helper = (args) => {
      const { self, system } = { ...args };
      self.send({ type: system === self.system ? 'go' : 'wrong' });
    };
    const states = { a: { ...config(helper), on: { go: 'b' } }, b: { invoke: { src: fromCallback(() => {}) } } };
    const machine = start(chart({ initial: 'a', states }));
    machine.FSMRun();
    expect(machine.curState).toBe('b');
  });

  test("makes no actor for an owner's own spawn()", () => {
    const entry = assign({ at: ({ context: { owner: o } }) => o.spawn() });
    expect(actorsMadeBy(() => expect(start(chart({ entry }), { spawn: () => 7 }).context.at).toBe(7))).toBe(0);
  });

  test('runs a chart from a second copy of XState', () => {
    const other = createRequire(import.meta.url)('../../node_modules/xstate/dist/xstate.umd.min.js');
    const flags = { open: false, dead: false };
    const guards = { open: () => flags.open, dead: () => flags.dead };
    const guard = other.and(['open', other.not('dead'), other.or(['dead', other.stateIn('a')])]);
    const b = { entry: other.assign({ n: 1 }), after: { 100: 'c' } };
    const machine = start(
      other.createMachine(
        { initial: 'a', states: { a: { on: { frame: { guard, target: 'b' } } }, b, c: {} } },
        { guards },
      ),
    );
    expect(other.createMachine).not.toBe(createMachine);
    const states = [false, true, true].map((open) => {
      flags.open = open;
      machine.FSMRun(0.1);
      return machine.curState;
    });
    expect([states, machine.context.n]).toEqual([['a', 'b', 'c'], 1]);
  });
});

test('the inspect option is shown no owner, wherever it is held, and all else', () => {
  const owner = { secret: 'the whole scene' };
  const events = [];
  const child = createMachine({ context: ({ input }) => ({ boss: input }) });
  const runner = new Runner(
    chart(
      {
        invoke: { src: child, input: ({ context }) => context.owner },
        on: { hit: { actions: { type: 'note', params: ({ context }) => [context.owner] } } },
      },
      { actions: { note() {} } },
    ),
    {
      owner,
      input: { at: new Vector3(1, 2, 3), node: Object.assign(new Object3D(), { userData: { owner } }) },
      inspect: (event) => events.push(event),
    },
  );
  runner.send({ type: 'hit', by: owner, damage: 2 });
  const shown = events.map(({ event, action, snapshot }) => [event, action, snapshot?.context]);
  expect(JSON.stringify(shown)).not.toContain('secret');
  expect(shown.at(-1)).toEqual([
    { type: 'hit', by: '[owner]', damage: 2 },
    undefined,
    { at: new Vector3(1, 2, 3), node: '[Object3D]' },
  ]);
  expect(runner.context.owner).toBe(owner);
});

test("Stately's inspector, given as the inspect option, sends no owner", async () => {
  const sent = [];
  const owner = Object.assign(new Object3D().add(new Object3D()), { name: 'secret' });
  const { inspect } = createInspector({ send: (message) => sent.push(message) });
  new Runner(chart({ initial: 'a', states: { a: { on: { frame: 'b' } }, b: {} } }), { owner, inspect }).FSMRun();
  await vi.waitFor(() => expect(sent.at(-1)?.snapshot?.value).toBe('b'));
  expect([sent[0].type, JSON.stringify(sent).includes('secret')]).toEqual(['@xstate.actor', false]);
});

describe('a version of XState whose insides have changed is named at start-up', () => {
  test.each([
    ['built-in actions', () => ({ assign: () => () => {} })],
    [
      'built-in actions',
      (real) => ({ sendTo: (...parts) => Object.assign(real.sendTo(...parts), { retryResolve: undefined }) }),
    ],
    [
      'built-in actions',
      (real) => ({ spawnChild: (...parts) => Object.assign(real.spawnChild(...parts), { src: undefined }) }),
    ],
    ['built-in actions', (real) => ({ assign: (to) => Object.assign(real.assign(to), { resolve: undefined }) })],
    ...['update', 'options', 'start', 'src', '_parent'].map((member) => [
      'actors',
      (real) => ({ createActor: (...parts) => Object.assign(real.createActor(...parts), { [member]: undefined }) }),
    ]),
    ['built-in guards', () => ({ not: () => () => false })],
    ['machines', () => ({ createMachine: undefined })],
  ])('%s', async (part, change) => {
    vi.resetModules();
    vi.doMock('xstate', async (original) => ({ ...(await original()), ...change(await original()) }));
    const changed = await import('../../src/runtime/runner.js');
    vi.doUnmock('xstate');
    expect(() => new changed.Runner(chart({}))).toThrow(
      expect.objectContaining({ code: 'UNSUPPORTED_XSTATE', message: expect.stringContaining(`its ${part} work`) }),
    );
  });
});
