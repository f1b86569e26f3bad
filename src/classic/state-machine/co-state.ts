import type { AnyActorLogic } from 'xstate';
import { FramechartError } from '../../runtime/errors.js';
import { checkArgument, FLAG } from '../../runtime/options.js';
import type { Restartable } from '../../runtime/saves/coroutines.js';
import { fromCoroutine, type Wait } from '../../runtime/time/coroutine.js';
import { FunctionState, type StateFunctions } from './function-state.js';
import { COROUTINE } from './tree-outline.js';

type Run = () => Generator<Wait, unknown, number>;

type Input = { input: () => CoState | false | undefined };

const RESTARTABLE: unique symbol = /* @__PURE__ */ Symbol('restartable');
const RUN: unique symbol = /* @__PURE__ */ Symbol('run');

/** All coroutine states invoke this, since machines share their charts. It is given the way to its own state. */
const logic: AnyActorLogic & Restartable = /* @__PURE__ */ Object.assign(
  /* @__PURE__ */ fromCoroutine(function* ({ input }: Input) {
    const state = input();
    if (state) yield* state[RUN]();
  }),
  { canRestart: ({ input }: Input) => !!(input() || undefined)?.[RESTARTABLE] },
);

/** Runs a coroutine again whenever it ends. A pass that has not waited is followed by a frame's wait. */
function* looped(coroutine: Run): ReturnType<Run> {
  for (;;) {
    const pass = coroutine();
    try {
      let next = pass.next();
      if (next.done) yield;
      while (!next.done) next = pass.next(yield next.value);
    } finally {
      pass.return(undefined);
    }
  }
}

/**
 * A state of a `StateMachine` that runs a generator on game time, as `fromCoroutine` does: it starts after `onEnter`,
 * and leaving the state runs its `finally` blocks. It starts again when it ends, unless `loop` is false.
 * Its machine cannot be saved while it waits, unless it is `restartable`.
 */
export class CoState extends FunctionState {
  /** @internal */
  declare readonly [COROUTINE]: AnyActorLogic;
  /** @internal */
  declare readonly [RUN]: Run;
  /** @internal */
  declare readonly [RESTARTABLE]: boolean;

  constructor(
    coroutine: () => Generator<Wait, unknown, number>,
    { loop = true, restartable = false, ...functions }: StateFunctions & { loop?: boolean; restartable?: boolean } = {},
  ) {
    super(functions);
    checkArgument('CoState', 'loop', loop, FLAG);
    checkArgument('CoState', 'restartable', restartable, FLAG);
    this[RESTARTABLE] = restartable;
    const refusal = 'CoState: pass a generator function, written function* () { ... }, and not an async one.';
    const start: Run = () => {
      const generator = coroutine();
      if (Symbol.iterator in Object(generator)) return generator;
      throw new FramechartError('BAD_ARGUMENT', refusal);
    };
    if (typeof coroutine !== 'function') throw new FramechartError('BAD_ARGUMENT', refusal);
    this[COROUTINE] = logic;
    this[RUN] = loop ? () => looped(start) : start;
  }
}
