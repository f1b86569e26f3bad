import { CoState, State, StateMachine } from 'framechart';
import { describe, expect, test } from 'vitest';
import { codeOf, thrown } from '../../support/calls.js';
import { kit } from './kit.js';

describe('a coroutine state', () => {
  function running(options, stateOptions?) {
    const { machine, calls, log } = kit();
    const root = machine('out');
    const swing = function* () {
      try {
        log('up')();
        yield 1;
        log('down')();
        root.StateCanExit();
      } finally {
        log('finally')();
      }
    };
    root.AddState('co', new CoState(swing, { onEnter: log('enter'), onExit: log('exit'), ...options }), stateOptions);
    return { root, calls };
  }

  test('runs on game time, loops, and cleans up when it is left', () => {
    const { root, calls } = running({});
    root.SetState('co');
    root.Update(0.5);
    expect(calls()).toBe('enter up');
    root.Update(0.75);
    expect(calls()).toBe('down finally up');
    root.SetState('out');
    expect(calls().split(' ').sort()).toEqual(['+out', 'exit', 'finally']);
  });

  test('is not saved while it waits, and is once it has ended', () => {
    const { root, calls } = running({ loop: false });
    root.SetState('co');
    expect(thrown(() => root.save())).toMatchObject({
      code: 'UNSAVABLE',
      message: expect.stringMatching(/coroutine ".*co"/),
    });
    root.Update(1);
    expect(root.save().status).toBe('active');
    expect(calls()).toBe('enter up down finally');
  });

  test('can run once, and let a waiting transition go', () => {
    const { root, calls } = running({ loop: false }, { needsExitTime: true });
    root.AddTransition('co', 'out', null);
    root.SetState('co');
    root.Update(0.5);
    root.Update(0.5);
    expect(calls()).toBe('enter up down finally exit +out =out');
  });

  test('starts again after a restore, but not after a change to the machine or from a save made before the start', () => {
    const { root, calls } = running({ restartable: true });
    const unstarted = root.save();
    root.SetState('co');
    root.restore(root.save());
    expect(calls()).toBe('enter up finally up');
    root.AddState('more', new State(null));
    root.Update(0.5);
    expect(calls()).toBe('');
    root.restore(unstarted);
    expect([calls(), root.curState, root.value, codeOf(() => root.Update())]).toEqual([
      'finally',
      null,
      {},
      'NOT_STARTED',
    ]);
  });

  test('goes on through an AddState of its own, and does not run again after one once it has ended', () => {
    const { machine, calls, log } = kit();
    const root = machine('out');
    const learn = function* () {
      log('start')();
      root.AddState('move', new State(null));
      yield 1;
      log('end')();
    };
    root.AddState('learn', new CoState(learn, { loop: false }));
    root.SetState('learn');
    root.Update(1);
    root.AddState('more', new State(null));
    root.Update(1);
    expect(calls()).toBe('start end');
  });

  test('waits a frame between passes that never wait, and what it throws comes out of Update', () => {
    let passes = 0;
    const root = new StateMachine();
    root.AddState(
      'co',
      new CoState(function* () {
        if (++passes === 3) throw new Error('third');
        yield* [];
      }),
    );
    root.SetState('co');
    root.Update();
    expect([passes, thrown(() => root.Update()).message]).toEqual([2, 'third']);
  });
});
