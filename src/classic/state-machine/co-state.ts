import { report } from '../../runtime/engine/call.js';
import { checkOptions, FLAG } from '../../runtime/options.js';
import { CoroutineRun, generatorOf, notAGenerator, type Wait } from '../../runtime/time/coroutine.js';
import type { ClassicEngine } from '../classic-engine.js';
import { FUNCTION_RULES, FunctionState, type StateFunctions } from './function-state.js';
import { COROUTINE, type Hooks, type TreeState } from './level.js';

type Routine = () => Generator<Wait, unknown, number>;

const WAKE = { type: 'framechart.wake' };

/** Runs a coroutine, and again whenever it ends if it loops. A pass that has not waited is followed by a frame's wait. */
function* passes(coroutine: Routine, loop: boolean): Generator<Wait, void, number> {
  do {
    const pass = generatorOf('CoState', coroutine);
    try {
      let next = pass.next();
      if (next.done && loop) yield;
      while (!next.done) next = pass.next(yield next.value);
    } finally {
      // A `yield` in the user's own `finally` comes out here, to be refused.
      if (!pass.return(undefined).done) yield;
    }
  } while (loop);
}

/** A run on the frames and the timers of a state's machine. */
function runIn(state: TreeState, generator: ReturnType<Routine>): CoroutineRun {
  const engine = state.level.engine as ClassicEngine;
  let callback: (() => void) | undefined;
  const run: CoroutineRun = new CoroutineRun(generator, {
    name: state.path,
    engine,
    ask(call, condition): unknown {
      call.slot = state.compiled.slot;
      return condition();
    },
    setTimer(duration): void {
      callback = () => run.resume(duration);
      engine.schedule({ event: WAKE, id: undefined, duration, callback });
    },
    cancelTimer: () => callback && engine.clock.cancel((delayed) => delayed.callback === callback),
    finish: (outcome) => outcome.status === 'error' && report(outcome.error),
  });
  return run;
}

/**
 * A state of a `StateMachine` that runs a generator on game time, as `fromCoroutine` does: it starts after `onEnter`,
 * and leaving the state runs its `finally` blocks. It starts again when it ends, unless `loop` is false.
 * Its machine cannot be saved while it waits, unless it is `restartable`.
 */
export class CoState extends FunctionState {
  /** @internal */
  declare readonly [COROUTINE]: Hooks[typeof COROUTINE];

  constructor(
    coroutine: () => Generator<Wait, unknown, number>,
    options: StateFunctions & { loop?: boolean; restartable?: boolean } = {},
  ) {
    checkOptions('CoState', options, { ...FUNCTION_RULES, loop: FLAG, restartable: FLAG });
    if (typeof coroutine !== 'function') throw notAGenerator('CoState');
    const { loop = true, restartable = false, ...functions } = options;
    super(functions);
    this[COROUTINE] = { isRestartable: restartable, prepare: (state) => runIn(state, passes(coroutine, loop)) };
  }
}
