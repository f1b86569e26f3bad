import { FrameLoop, fromCoroutine, Runner } from 'framechart';
import { describe, expect, it } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { drivers, machineOf, note } from '../link/stage.js';
import { thrown } from '../three/rig.js';

const busy = (coroutine, more = {}) =>
  machineOf({
    initial: 'busy',
    states: {
      busy: {
        invoke: {
          src: fromCoroutine(coroutine, { restartable: true }),
          input: ({ context }) => context.owner,
          onDone: { target: 'idle', actions: ({ context, event }) => context.owner.push(event.output) },
          ...more,
        },
        on: { leave: 'idle' },
      },
      idle: { entry: note('idle'), on: { 'next.busy': 'busy' } },
    },
  });

describe.each(['a Runner', 'a crowd member'])('a coroutine in %s', (name) => {
  const start = (...args) => {
    const log = [];
    return { log, ...drivers[name](busy(...args), { owner: log }) };
  };

  it('runs to its first yield on entry, and waits for frames, game time and conditions', () => {
    let ready = false;
    const { log, run } = start(function* ({ input }) {
      input.push('start');
      input.push(yield);
      input.push(yield 0.5);
      yield () => ready;
      return 'over';
    });
    const frames = [0.1, 0.25, 0.25, 0.25, 0.25].map((deltaTime, i) => {
      const before = log.splice(0);
      ready = i === 4;
      run(deltaTime);
      return before;
    });
    expect([...frames, log]).toEqual([['start'], [0.1], [], [0.5], [], ['over', 'idle']]);
  });

  it('carries leftover time, and takes one frame for a yield wherever in a frame it comes', () => {
    const { log, run, machine } = start(function* ({ input }) {
      for (let i = 0; i < 3; i++) input.push(yield 0.25);
      yield;
      input.push('next frame');
      yield 0.5;
    });
    run(1);
    expect(log).toEqual([0.25, 0.25, 0.25]);
    run(1);
    run(0.75);
    expect([log.slice(3), machine.timeInState]).toEqual([['next frame', undefined, 'idle'], 0.25]);
  });

  it.each([
    ['leave', 1],
    ['leave', undefined],
    ['stop', () => false],
    ['restore', 1],
  ])('runs its finally once on %s, and is not woken again', (how, wait) => {
    const { log, run, machine } = start(function* ({ input }) {
      try {
        for (;;) input.push(yield wait);
      } finally {
        input.push('finally');
      }
    });
    if (how === 'leave') machine.send({ type: 'leave' });
    else if (how === 'stop') machine.stop();
    else
      machine.restore({
        ...machine.save(),
        states: [[], ['idle']].map((path) => ({ path, time: [0, 0] })),
        invoked: undefined,
      });
    for (let i = 0; i < 3; i++) run(1);
    expect(log.filter((word) => word !== 'idle')).toEqual(['finally']);
  });

  it('may leave its own state', () => {
    const game = start(function* ({ input }) {
      try {
        yield;
        game.machine.send({ type: 'leave' });
        yield;
        input.push('too far');
      } finally {
        input.push('finally');
      }
    });
    for (let i = 0; i < 3; i++) game.run(1);
    expect(game.log.sort()).toEqual(['finally', 'idle']);
  });

  it('starts again from its top after a restore', () => {
    const { log, run, machine } = start(function* ({ input }) {
      for (let i = 0; ; i++) yield input.push(i) && 1;
    });
    run(1.5);
    machine.restore(machine.save());
    run(0.9);
    expect(log).toEqual([0, 1, 0]);
  });

  it('hands an error to onError, or else throws it from the frame', () => {
    const error = new Error('mine');
    function* failing() {
      yield;
      throw error;
    }
    const handled = start(failing, { onError: 'idle' });
    handled.run(1);
    expect(handled.log).toEqual(['idle']);
    expect(thrown(() => start(failing).run(1))).toBe(error);
  });

  it.each([[-1], [Number.NaN], ['1'], [Promise.resolve()]])('is told that %s is nothing to wait for', (wait) => {
    const { run } = start(function* () {
      yield;
      yield wait;
    });
    expect(thrown(() => run(1)).message).toContain('Yield nothing, seconds, or a function');
  });
});

describe('a coroutine', () => {
  function* ticking({ input }) {
    for (;;) input.push(yield);
  }

  it('pauses and slows with the game', () => {
    const log = [];
    const loop = new FrameLoop();
    loop.add(new Runner(busy(ticking), { owner: log }));
    loop.advance(0.2);
    loop.paused = true;
    loop.advance(0.2);
    Object.assign(loop, { paused: false, timeScale: 0.5 }).advance(0.2);
    expect(log).toEqual([0.2, 0.1]);
  });

  it('has frames inside an invoked machine, and says that a plain actor has none', () => {
    const log = [];
    new Runner(createMachine({ invoke: { src: busy(ticking), input: { owner: log } } })).FSMRun(0.5);
    expect(log).toEqual([0.5]);
    const errors = [];
    createActor(busy(ticking, { onError: { actions: ({ event }) => errors.push(event.error.message) } }), {
      input: { owner: [] },
    }).start();
    expect(errors).toEqual([expect.stringContaining('Run its chart in a Runner')]);
  });

  it('must be a generator function, and one that is given as a stay action is pointed to fromCoroutine', () => {
    for (const bad of [undefined, async function* () {}])
      expect(thrown(() => fromCoroutine(bad)).message).toContain('generator function');
    expect(
      thrown(
        () =>
          new Runner(
            busy(() => 1),
            { owner: [] },
          ),
      ).message,
    ).toContain('generator function');
    for (const config of [{ meta: { onStay: ticking } }, { meta: { onFixedStay: [ticking] } }]) {
      expect(thrown(() => new Runner(machineOf(config)))).toMatchObject({
        code: 'BAD_STAY_ACTION',
        message: expect.stringContaining('fromCoroutine'),
      });
    }
  });
});
