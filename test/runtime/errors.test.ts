import { Crowd, FramechartError, Runner } from 'framechart';
import { describe, expect, test } from 'vitest';
import {
  and,
  assign,
  createMachine,
  enqueueActions,
  fromCallback,
  fromPromise,
  not,
  raise,
  sendTo,
  stateIn,
} from 'xstate';
import { chart, codeOf, recorder, thrown } from '../support/calls.js';

const boom = new Error('boom');
const explode = () => {
  throw boom;
};

/** States `a` and `b`, and a request that leads out of anywhere, to prove that the machine still works. */
const withA = (a, b = {}, implementations?) =>
  chart({ initial: 'a', on: { 'next.safe': '.safe' }, states: { a, b, safe: {} } }, implementations);

function onRunner(machine) {
  const runner = new Runner(machine, { input: { n: 0 } });
  return Object.assign(runner, { frame: (deltaTime?) => runner.FSMRun(deltaTime) });
}

function inCrowd(machine) {
  const crowd = new Crowd(machine);
  return Object.assign(crowd.add(undefined, { n: 0 }), { frame: (deltaTime?) => crowd.FSMRun(deltaTime) });
}

function expectToWork(machine) {
  machine.nextState = 'safe';
  machine.frame(0.01);
  expect(machine.curState).toBe('safe');
}

describe.each([
  ['a Runner', onRunner],
  ['a crowd member', inCrowd],
])('%s', (_, start) => {
  test.each([-1, 600.5, Number.NaN, Infinity, '1', null, {}, 1n])(
    'refuses a deltaTime of %s, and nothing changes',
    (bad) => {
      const { log, take } = recorder();
      const machine = start(withA({ meta: { onStay: log('stay') } }));
      machine.nextState = 'safe';
      expect([codeOf(() => machine.frame(bad)), codeOf(() => machine.fixedRun(bad))]).toEqual([
        'BAD_DELTA_TIME',
        'BAD_DELTA_TIME',
      ]);
      expect([take(), machine.timeInState, machine.nextState]).toEqual([[], 0, 'safe']);
      expectToWork(machine);
    },
  );

  test('refuses an unknown nextState, naming machine, state and the valid names', () => {
    const machine = start(withA({ on: { 'next.dodge': 'b' } }));
    machine.nextState = 'atack';
    const error = thrown(machine.frame);
    expect(error).toBeInstanceOf(FramechartError);
    expect([error.code, machine.nextState]).toEqual(['UNKNOWN_STATE', 0]);
    expect(error.message).toBe(
      'Machine "test", state "a": there is no state "atack". Use one of "safe", "dodge", "a", "b".',
    );
    expectToWork(machine);
  });

  test('counts a guard that throws as false, part by part, and throws its error unchanged', () => {
    const machine = start(
      withA({
        on: {
          frame: [
            { guard: explode, target: 'safe' },
            { guard: and([not(explode), () => true]), target: 'b' },
          ],
        },
      }),
    );
    expect(thrown(machine.frame)).toBe(boom);
    expect(machine.curState).toBe('b');
    expectToWork(machine);
  });

  test('does the same for the guards of sent events and of always', () => {
    const machine = start(
      withA(
        { on: { go: [{ guard: explode, target: 'safe' }, { target: 'b' }] } },
        { always: { guard: explode, target: 'a' } },
      ),
    );
    expect(thrown(() => machine.send({ type: 'go' }))).toBe(boom);
    expect(machine.curState).toBe('b');
    expectToWork(machine);
  });

  test('runs every other function when some throw, and throws the first error', () => {
    const { log, take } = recorder();
    const second = () => {
      throw new Error('second');
    };
    const machine = start(
      withA(
        {
          meta: { onStay: [explode, log('stay')] },
          exit: [second, log('exit')],
          on: {
            frame: {
              target: 'b',
              actions: [assign({ n: 7, m: second }), { type: 'named', params: second }, raise(second), log('go')],
            },
          },
        },
        { entry: [second, assign({ m: 1 }), log('enter')] },
        { actions: { named: log('named') } },
      ),
    );
    expect(thrown(machine.frame)).toBe(boom);
    expect([take(), machine.curState, machine.context.n, machine.context.m]).toEqual([
      ['stay', 'exit', 'go', 'enter'],
      'b',
      0,
      1,
    ]);
    expectToWork(machine);
  });

  test('throws even a thrown undefined', () => {
    const machine = start(
      withA({
        on: {
          frame: {
            target: 'b',
            actions: () => {
              throw undefined;
            },
          },
        },
      }),
    );
    expect(thrown(machine.frame)).toBeUndefined();
    expectToWork(machine);
  });

  test.each([
    ['always', (target) => ({ always: target })],
    ['after 0', (target) => ({ after: { 0: target } })],
    ['raise', (target) => ({ entry: raise({ type: 'on' }), on: { on: target } })],
    ['send', (target) => ({ entry: ({ context }) => context.owner.send({ type: 'on' }), on: { on: target } })],
    [
      'fanning timers',
      (target) => ({ entry: [0, 0].map((delay) => raise({ type: 'on' }, { delay })), on: { on: target } }),
    ],
  ])('ends a cycle of %s with an error that names its states', (_, link) => {
    const machine = start(
      chart({
        initial: 'a',
        on: { 'next.safe': '.safe', own: { actions: assign({ owner: ({ event }) => event.owner }) } },
        states: { a: { on: { go: 'ping' }, after: { 10: 'ping' } }, ping: link('pong'), pong: link('ping'), safe: {} },
      }),
    );
    machine.send({ type: 'own', owner: machine });
    const error = thrown(() => machine.frame(0.1));
    expect(error.code).toBe('TRANSITION_CYCLE');
    expect(error.message).toMatch(/through ("ping", "pong"|"pong", "ping")\./);
    expectToWork(machine);
  });

  test("breaks an always cycle without losing another region's timer", () => {
    const spin = { initial: 'a', states: { a: { on: { go: 'b' } }, b: { always: 'c' }, c: { always: 'b' } } };
    const other = { initial: 'a', states: { a: { on: { go: 'b' } }, b: { after: { 0: 'c' } }, c: {} } };
    const machine = start(chart({ type: 'parallel', states: { spin, other } }));
    expect(codeOf(() => machine.send({ type: 'go' }))).toBe('TRANSITION_CYCLE');
    // The timer's event asks the always guards again, so the cycle is reported once more.
    expect(codeOf(machine.frame)).toBe('TRANSITION_CYCLE');
    expect(machine.value.other).toBe('c');
    machine.frame();
  });

  test('refuses at the start a stateIn of an id that no state has', () => {
    expect(codeOf(() => start(withA({}, { on: { frame: { guard: not(stateIn('#typo')) } } })))).toBe('UNKNOWN_STATE');
  });

  test('allows 1,000 transitions at an instant, and any number across instants', () => {
    const counting = (limit) =>
      start(
        withA(
          { on: { go: 'b' } },
          {
            always: {
              guard: ({ context }) => context.n < limit,
              actions: assign({ n: ({ context }) => context.n + 1 }),
            },
          },
        ),
      );
    counting(999).send({ type: 'go' });
    expect(codeOf(() => counting(1000).send({ type: 'go' }))).toBe('TRANSITION_CYCLE');
    const ticking = start(withA({ after: { 1: 'b' } }, { after: { 1: 'a' } }));
    ticking.frame(3.001);
    expect(ticking.curState).toBe('b');
  });

  test.each([
    ['action', { entry: 'swing' }],
    ['action', { on: { go: { actions: { type: 'toString' } } } }],
    ['action', { meta: { onStay: 'swing' } }],
    ['guard', { on: { frame: { guard: not(and(['tired'])) } } }],
    ['delay', { after: { soon: 'a' } }],
    ['actor', { invoke: { src: 'fetch' } }],
  ])('refuses at the start a missing %s', (kind, b) => {
    const error = thrown(() => start(withA({}, b)));
    expect(error.code).toBe('MISSING_IMPLEMENTATION');
    expect(error.message).toContain(`Machine "test", state "b": the ${kind} "`);
    const inline = { delay: 'a number', actor: 'its logic' }[kind] ?? 'a function';
    expect(error.message).toContain(`write ${inline} in place of the name, or add it to setup({ ${kind}s })`);
  });

  test('starts once what was missing is provided', () => {
    const machine = withA({ entry: 'swing' });
    expect(codeOf(() => start(machine))).toBe('MISSING_IMPLEMENTATION');
    expectToWork(start(machine.provide({ actions: { swing() {} } })));
  });

  test.each([assign({}), raise({ type: 'x' }), enqueueActions(() => {})])(
    'refuses a built-in stay action at the start',
    (action) => {
      expect(codeOf(() => start(withA({}, { meta: { onStay: 'count' } }, { actions: { count: action } })))).toBe(
        'BAD_STAY_ACTION',
      );
    },
  );

  test('throws an error of its first entry from the start, after running the exits', () => {
    const { log, take } = recorder();
    expect(thrown(() => start(withA({ entry: [explode, log('enter')], exit: log('exit') })))).toBe(boom);
    expect(take()).toEqual(['enter', 'exit']);
    expect(thrown(() => start(chart({ context: explode })))).toBe(boom);
    expectToWork(start(withA({})));
  });

  describe.each(['stay', 'guard', 'entry'])('inside its own %s', (where) => {
    const inside = (work) => {
      const { log, take } = recorder();
      let isArmed = true;
      const hook = (place) => () => {
        if (place === where && isArmed) {
          isArmed = false;
          work(machine);
          log('hook ends')();
        }
        return true;
      };
      const machine = start(
        withA(
          {
            meta: { onStay: hook('stay') },
            on: { frame: { guard: hook('guard'), target: 'b' }, hello: { actions: log('hello') } },
            exit: log('exit a'),
          },
          { entry: hook('entry'), exit: log('exit b'), on: { hello: { actions: log('hello') } } },
        ),
      );
      return { machine, take };
    };

    test.each(['frame', 'FSMRun', 'fixedRun', 'save', 'restore'])('refuses %s', (method) => {
      const { machine } = inside((own) => own[method](method === 'restore' ? saved : 0));
      const saved = machine.save();
      expect(codeOf(machine.frame)).toBe('REENTRANT_CALL');
      expectToWork(machine);
    });

    test('makes send wait for the step', () => {
      const { machine, take } = inside((own) => own.send({ type: 'hello' }));
      machine.frame();
      expect(take().filter((call) => call !== 'exit a')).toEqual(['hook ends', 'hello']);
    });

    test('makes stop wait for the step', () => {
      const { machine, take } = inside((own) => own.stop());
      machine.frame();
      expect(take()).toEqual(
        {
          stay: ['hook ends', 'exit a'],
          guard: ['hook ends', 'exit a', 'exit b'],
          entry: ['exit a', 'hook ends', 'exit b'],
        }[where],
      );
    });
  });
});

describe("a Runner's actor survives", () => {
  test('an enqueued action that throws or is missing, and a sendTo with no receiver', () => {
    const { log, take } = recorder();
    const actions = [
      enqueueActions(({ enqueue }) => {
        enqueue(explode);
        enqueue(log('enqueued'));
      }),
      enqueueActions(({ enqueue }) => enqueue('missing')),
      sendTo('nobody', { type: 'hi' }),
    ];
    const runner = onRunner(withA({ on: { frame: { target: 'b', actions } } }));
    expect(thrown(runner.frame)).toBe(boom);
    expect([take(), runner.curState]).toEqual([['enqueued'], 'b']);
    expectToWork(runner);
  });

  test('an error under an event sent straight to it', () => {
    const runner = onRunner(withA({ on: { go: { target: 'b', actions: explode } } }));
    expect(thrown(() => runner.actor.send({ type: 'go' }))).toBe(boom);
    expectToWork(runner);
  });

  test('a child that throws as it starts, or on a timer', () => {
    const late = createMachine({ after: { 100: { actions: explode } } });
    const runner = onRunner(
      withA({ invoke: { src: late }, on: { go: 'b' } }, { invoke: { src: fromCallback(explode) } }),
    );
    expect(thrown(() => runner.frame(1))).toBe(boom);
    expect(thrown(() => runner.send({ type: 'go' }))).toBe(boom);
    expectToWork(runner);
  });

  test('a promise that rejects between frames: the next frame runs, then throws it', async () => {
    const runner = onRunner(withA({ invoke: { src: fromPromise(() => Promise.reject(boom)) } }));
    await new Promise((resolve) => setTimeout(resolve));
    expect(thrown(() => runner.frame(0.5))).toBe(boom);
    expect(runner.timeInState).toBe(0.5);
    expectToWork(runner);
  });

  test("a child's error that onError handles, which is not thrown", () => {
    const runner = onRunner(withA({ invoke: { src: fromCallback(explode), onError: 'b' } }));
    expect(runner.curState).toBe('b');
  });

  test("a cycle of a child's timers", () => {
    const spinning = createMachine({ initial: 'x', states: { x: { after: { 0: 'y' } }, y: { after: { 0: 'x' } } } });
    const runner = onRunner(withA({ invoke: { src: spinning } }));
    expect(codeOf(runner.frame)).toBe('TRANSITION_CYCLE');
    expectToWork(runner);
  });

  test.each(['inline', 'named', 'grandchild'])('an always cycle in an invoked machine: %s', (how) => {
    const child = createMachine({ initial: 'x', states: { x: { always: 'y' }, y: { always: 'x' } } });
    const src = { inline: child, named: 'child', grandchild: createMachine({ invoke: { src: child } }) }[how];
    const runner = onRunner(withA({ on: { frame: 'b' } }, { invoke: { src } }, { actors: { child } }));
    expect(thrown(runner.frame).message).toMatch(/loop/);
    expectToWork(runner);
  });

  test("a child machine's missing action, by refusing it at the start", () => {
    expect(codeOf(() => onRunner(withA({}, { invoke: { src: createMachine({ entry: 'swing' }) } })))).toBe(
      'MISSING_IMPLEMENTATION',
    );
  });

  test("to throw the error of a child's cleanup from stop", () => {
    expect(thrown(() => onRunner(withA({ invoke: { src: fromCallback(() => explode) } })).stop())).toBe(boom);
  });

  test('a subscriber that throws', () => {
    const runner = onRunner(withA({ on: { frame: 'b' } }));
    const subscription = runner.subscribe(explode);
    expect(thrown(runner.frame)).toBe(boom);
    subscription.unsubscribe();
    expectToWork(runner);
  });
});
