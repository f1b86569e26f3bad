import { Runner, State, StateBase, stateConfig, timing } from 'framechart';
import { describe, expect, test } from 'vitest';
import { Actor, assign, createActor, fromCallback } from 'xstate';
import { chart, codeOf, recorder } from '../support/calls.js';

function nested() {
  const { log, take } = recorder();
  const hooks = (name) => ({
    entry: log(`enter ${name}`),
    exit: log(`exit ${name}`),
    meta: { onStay: log(`stay ${name}`), onFixedStay: log(`fixed ${name}`) },
  });
  const flags = { dead: false, moving: false, strong: true };
  const guard = (name) => () => log(`${name}?`, flags[name])();
  const machine = chart({
    initial: 'alive',
    on: { interrupt: { guard: guard('dead'), target: '.die' } },
    states: {
      alive: {
        ...hooks('alive'),
        initial: 'idle',
        on: { 'next.idle': '.idle' },
        states: {
          idle: {
            ...hooks('idle'),
            on: {
              frame: { guard: guard('moving'), target: 'move' },
              'next.attack': { guard: guard('strong'), target: 'attack' },
            },
          },
          move: hooks('move'),
          attack: { ...hooks('attack'), after: { 600: 'idle' } },
        },
      },
      die: hooks('die'),
    },
  });
  return { machine, flags, take };
}

function started(options?) {
  const { machine, flags, take } = nested();
  const runner = new Runner(machine, options);
  take();
  return { runner, flags, take };
}

describe('a frame', () => {
  test('stays outermost first, then asks interrupt and frame once each, then switches', () => {
    const { runner, flags, take } = started();
    flags.moving = true;
    runner.FSMRun(0.1);
    expect(take()).toEqual(['stay alive', 'stay idle', 'dead?', 'moving?', 'exit idle', 'enter move']);
    expect([runner.curState, runner.value, runner.matches('alive.move'), runner.matches({ alive: 'idle' })]).toEqual([
      'move',
      { alive: 'move' },
      true,
      false,
    ]);
  });

  test('stays last, in the new state, under switch-first', () => {
    const { runner, flags, take } = started({ order: 'switch-first' });
    flags.moving = true;
    runner.FSMRun(0.1);
    expect(take()).toEqual(['dead?', 'moving?', 'exit idle', 'enter move', 'stay alive', 'stay move']);
  });

  test('fixedRun runs the fixed stay actions and leaves time alone', () => {
    const { runner, take } = started();
    runner.fixedRun(0.02);
    expect([take(), runner.timeInState]).toEqual([['fixed alive', 'fixed idle'], 0]);
  });

  test('holds events sent during Stay until the list ends', () => {
    const { log, take } = recorder();
    const runner = new Runner(
      chart({
        meta: { onStay: ({ self }) => self.send({ type: 'go' }) },
        initial: 'a',
        states: { a: { meta: { onStay: log('stay a') }, on: { go: 'b' } }, b: { entry: log('enter b') } },
      }),
    );
    runner.FSMRun();
    expect(take()).toEqual(['stay a', 'enter b']);
  });

  test('gives each stay action and guard the time of the state that declares it', () => {
    const seen = [];
    const note = ({ event }) => !seen.push({ ...timing(event) });
    const runner = new Runner(
      chart({
        meta: { onStay: note },
        on: { frame: { guard: note } },
        initial: 'a',
        states: { a: { after: { 750: 'b' } }, b: { meta: { onStay: note }, on: { frame: { guard: note } } } },
      }),
    );
    runner.FSMRun(1);
    seen.length = 0;
    runner.FSMRun(0.5);
    expect(seen.map(({ timeInState }) => timeInState)).toEqual([1, 0.25, 0.75, 1.5]);
    expect(seen.map(({ deltaTime }) => deltaTime)).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  test("never matches '*', and asks no always guard when nothing passes", () => {
    const { log, take } = recorder();
    const runner = new Runner(
      chart({
        initial: 'a',
        states: { a: { on: { '*': 'b' }, always: { guard: log('always?', false), target: 'b' } }, b: {} },
      }),
    );
    take();
    runner.nextState = 'b';
    runner.FSMRun();
    expect([runner.curState, take()]).toEqual(['a', []]);
    runner.send({ type: 'anything' });
    expect(runner.curState).toBe('b');
  });
});

describe('interrupt', () => {
  test('outranks a request and frame, and is skipped unasked in its target', () => {
    const { runner, flags, take } = started();
    flags.dead = flags.moving = true;
    runner.nextState = 'attack';
    runner.FSMRun();
    runner.FSMRun();
    expect(take()).toEqual(['stay alive', 'stay idle', 'dead?', 'exit idle', 'exit alive', 'enter die', 'stay die']);
    expect(runner.nextState).toBe(0);
  });

  test("of a parent hides its child's, and one in a region holds back the others' frame", () => {
    const { log, take } = recorder();
    const runner = new Runner(
      chart({
        type: 'parallel',
        states: {
          legs: { initial: 'a', states: { a: { on: { frame: { guard: log('legs?', true), target: 'b' } } }, b: {} } },
          arms: {
            on: { interrupt: '.c' },
            initial: 'a',
            states: { a: { on: { interrupt: { guard: log('child?', true), target: 'b' } } }, b: {}, c: {} },
          },
        },
      }),
    );
    runner.FSMRun();
    expect([runner.value, take()]).toEqual([{ legs: 'a', arms: 'c' }, []]);
  });

  test('with reenter restarts its target', () => {
    const { log, take } = recorder();
    const runner = new Runner(
      chart({
        initial: 'hit',
        states: { hit: { entry: log('enter'), on: { interrupt: { target: 'hit', reenter: true } } } },
      }),
    );
    runner.FSMRun(1);
    expect([take(), runner.timeInState]).toEqual([['enter', 'enter'], 0]);
  });
});

describe('nextState', () => {
  test('is granted before frame is asked, and cleared', () => {
    const { runner, flags, take } = started();
    flags.moving = true;
    runner.nextState = 'attack';
    runner.FSMRun();
    expect([take().slice(2), runner.nextState]).toEqual([['dead?', 'strong?', 'exit idle', 'enter attack'], 0]);
  });

  test.each([
    ['its guard fails', 'attack'],
    ['its target is active', 'idle'],
    ['no active state handles it', 'die'],
  ])('is dropped when %s, and frame is then polled', (_, request) => {
    const { runner, flags, take } = started();
    Object.assign(flags, { strong: false, moving: true });
    runner.nextState = request;
    runner.FSMRun();
    expect([take().slice(-3), runner.nextState]).toEqual([['moving?', 'exit idle', 'enter move'], 0]);
  });

  test('written in Stay is handled in that frame; written in an entry, even after a timer, in the next', () => {
    const ask = (name) => () => {
      runner.nextState = name;
    };
    const runner = new Runner(
      chart({
        initial: 'a',
        on: { 'next.b': '.b', 'next.onward': '.d' },
        states: { a: { meta: { onStay: ask('b') } }, b: { after: { 100: 'c' } }, c: { entry: ask('onward') }, d: {} },
      }),
    );
    const states = [1, 2, 3].map(() => {
      runner.FSMRun(1);
      return [runner.curState, runner.nextState];
    });
    expect(states).toEqual([
      ['b', 0],
      ['c', 'onward'],
      ['d', 0],
    ]);
  });
});

describe('the rest', () => {
  test('the actor is a real one that takes events, and quiet frames do not disturb it', () => {
    const { runner, take } = started();
    const seen = [];
    runner.actor.subscribe(({ value }) => seen.push(value));
    runner.FSMRun(1);
    runner.actor.send({ type: 'next.attack' });
    expect(runner.actor).toBeInstanceOf(Actor);
    expect([seen, runner.curState, take().at(-1)]).toEqual([[{ alive: 'attack' }], 'attack', 'enter attack']);
    expect(runner.actor.getSnapshot().can({ type: 'next.idle' })).toBe(true);
  });

  test("the user's machine is left as it was", () => {
    const { machine } = nested();
    const before = JSON.stringify(machine.definition);
    new Runner(machine).FSMRun();
    expect(JSON.stringify(machine.definition)).toBe(before);
  });

  test('subscribers hear each switch, may save, and can leave', () => {
    const { runner } = started();
    const seen = [];
    const subscription = runner.subscribe(({ value }) =>
      seen.push([value.alive, runner.save().states.at(-1).path.at(-1)]),
    );
    runner.nextState = 'attack';
    for (let frame = 0; frame < 3; frame++) runner.FSMRun(0.5);
    subscription.unsubscribe();
    runner.send({ type: 'next.attack' });
    expect(seen).toEqual([
      ['attack', 'attack'],
      ['idle', 'idle'],
    ]);
  });

  test('stop runs the exits once, innermost first, and frames then do nothing', () => {
    const { runner, take } = started();
    runner.stop();
    runner.stop();
    runner.FSMRun(1);
    runner.send({ type: 'next.attack' });
    expect([take(), runner.actor.getSnapshot().status]).toEqual([['exit idle', 'exit alive'], 'stopped']);
  });

  test('stop ends invoked actors', () => {
    const { log, take } = recorder();
    new Runner(chart({ invoke: { src: fromCallback(() => log('cleaned up')) } })).stop();
    expect(take()).toEqual(['cleaned up']);
  });

  test('a top-level final state ends it', () => {
    const { log, take } = recorder();
    const runner = new Runner(
      chart({
        meta: { onStay: log('stay') },
        exit: log('exit'),
        initial: 'a',
        states: { a: { on: { frame: 'end' } }, end: { type: 'final' } },
      }),
    );
    runner.FSMRun();
    runner.FSMRun();
    runner.stop();
    expect(take()).toEqual(['stay', 'exit']);
  });

  test('the owner and the input reach the context, which assign updates', () => {
    const owner = {};
    const runner = new Runner(chart({ on: { frame: { actions: assign({ n: ({ context }) => context.n + 1 }) } } }), {
      owner,
      input: { n: 4 },
    });
    runner.FSMRun();
    expect(runner.context.n).toBe(5);
    expect(runner.context.owner).toBe(owner);
  });

  test('a hook may drive another Runner of the same chart without losing its own times', () => {
    const seen = [];
    const drive = ({ context, event }) => {
      context.owner?.FSMRun(9);
      seen.push(timing(event).deltaTime);
    };
    const machine = chart({ meta: { onStay: drive } });
    new Runner(machine, { owner: new Runner(machine) }).FSMRun(2);
    expect(seen).toEqual([9, 2]);
  });

  test('what is not a machine, an order or an event is refused', () => {
    expect(codeOf(() => new Runner({ initial: 'a' }))).toBe('BAD_ARGUMENT');
    expect(codeOf(() => started({ order: 'last' }))).toBe('BAD_ARGUMENT');
    expect(codeOf(() => started().runner.send('go'))).toBe('BAD_ARGUMENT');
  });

  test('stateConfig gives each machine its own instance of a class of either kind', () => {
    class Walk extends StateBase {
      steps = 0;
      OnStay(deltaTime) {
        this.owner.push(`walk ${++this.steps} ${deltaTime}`);
      }
      OnExit() {
        this.owner.push('walk ends');
      }
    }
    class Rest extends State {
      OnEnter() {
        this.Owner.push('rest');
      }
      OnUpdate(deltaTime) {
        this.Owner.push(`update ${deltaTime}`);
      }
      OnFixedUpdate(deltaTime) {
        this.Owner.push(`fixed ${deltaTime}`);
      }
    }
    const machine = chart({
      initial: 'walk',
      states: {
        walk: { ...stateConfig((owner) => new Walk(1, owner)), after: { 2000: 'rest' } },
        rest: stateConfig((owner) => new Rest(owner)),
      },
    });
    for (const owner of [[], []]) {
      const runner = new Runner(machine, { owner });
      for (let frame = 0; frame < 3; frame++) runner.FSMRun(1);
      runner.fixedRun(0.5);
      expect(owner).toEqual(['walk 1 1', 'walk 2 1', 'walk ends', 'rest', 'update 1', 'fixed 0.5']);
    }
    expect(
      createActor(machine, { input: { owner: [] } })
        .start()
        .stop()
        .getSnapshot().value,
    ).toBe('walk');
  });
});

test('an observer is called as itself, and not once it has unsubscribed', () => {
  const { runner } = started();
  const observer = {
    seen: [],
    next({ value }) {
      this.seen = [...this.seen, value];
      late.unsubscribe();
    },
  };
  runner.subscribe(observer);
  const late = runner.subscribe(() => observer.seen.push('late'));
  runner.send({ type: 'next.attack' });
  expect(observer.seen).toEqual([{ alive: 'attack' }]);
});

test('the actions of a polled switch get their actor, and can() tells them the truth', () => {
  const answers = [];
  const ask = ({ self }) => answers.push(['go', 'nonsense'].map((type) => self.getSnapshot().can({ type })));
  new Runner(
    chart({ initial: 'a', states: { a: { on: { go: 'b', frame: { target: 'b', actions: ask } } }, b: {} } }),
  ).FSMRun();
  expect(answers).toEqual([[true, false]]);
});
