import type { ActorLogic, AnyActorRef, AnyActorScope, EventObject, NonReducibleUnknown, Snapshot } from 'xstate';
import { attempt, ENGINE } from '../engine/call.js';
import type { ChildEngine } from '../engine/child-engine.js';
import type { Engine } from '../engine/engine.js';
import { checkOptions, FLAG } from '../options.js';
import { type CoroutineOwner, CoroutineRun, generatorOf, notAGenerator, type Wait } from './coroutine.js';

/** A generator function for `fromCoroutine`. Each `yield` gives back the length of the frame that it ends in, or the seconds waited. */
export type Coroutine<TOutput, TInput> = (args: {
  input: TInput;
  self: AnyActorRef;
}) => Generator<Wait, TOutput, number>;

const WAKE = 'framechart.wake';
const FINISH = 'framechart.finish';

const runs = new WeakMap<object, CoroutineRun>();

function ownerOf({ self, system, id }: AnyActorScope): CoroutineOwner {
  const machine = (self._parent as { [ENGINE]?: Engine } | undefined)?.[ENGINE];
  const { active = [], chart } = machine?.configuration ?? {};
  const state = active.find(({ invoke }) => invoke.some((each) => each.id === id)) ?? active[0];
  const slot = chart?.factsOf(state).slot ?? 0;
  return {
    name: id,
    engine: (machine as ChildEngine | undefined)?.root ?? machine,
    ask(frame, condition): unknown {
      const child = frame.current() === machine ? undefined : machine;
      const call = child?.open('FSMRun') ?? frame;
      call.slot = slot;
      try {
        return condition();
      } finally {
        child?.drain(call);
        child?.close(call);
      }
    },
    setTimer: (seconds) =>
      system.scheduler.schedule(self, self, { type: WAKE, seconds } as EventObject, seconds * 1000, WAKE),
    cancelTimer: () => system.scheduler.cancel(self, WAKE),
    finish: (outcome) => self.send({ type: FINISH, outcome }),
  };
}

/**
 * Makes actor logic, for a state to `invoke`, from a generator function. It runs to its first `yield` on entry.
 * `yield` waits a frame, `yield 0.5` waits game time, and `yield () => ready` waits for a condition. Leaving the state
 * runs its `finally` blocks. What it returns is the `output` of `onDone`.
 *
 * A save cannot hold how far it has got, so a machine cannot be saved while it waits, unless it is `restartable`: safe
 * to run again from its top.
 */
export function fromCoroutine<TOutput, TInput = NonReducibleUnknown>(
  coroutine: Coroutine<TOutput, TInput>,
  options: { restartable?: boolean } = {},
): ActorLogic<Snapshot<TOutput> & { input: TInput }, EventObject, TInput> {
  if (typeof coroutine !== 'function' || /^Async/.test(coroutine.constructor.name))
    throw notAGenerator('fromCoroutine');
  checkOptions('fromCoroutine', options, { restartable: FLAG });
  return {
    ...{ isRestartable: !!options.restartable },
    config: coroutine,
    getInitialSnapshot: (_, input) => ({ status: 'active', output: undefined, error: undefined, input }),
    getPersistedSnapshot: (snapshot) => snapshot,
    restoreSnapshot: (snapshot) => snapshot as never,
    start({ input, status }, scope): void {
      if (status !== 'active') return;
      const generator = generatorOf('fromCoroutine', () => coroutine({ input, self: scope.self }));
      const run = new CoroutineRun(generator, ownerOf(scope));
      runs.set(scope.self, run);
      run.resume(0);
    },
    transition(snapshot, event, { self }) {
      const { type, seconds, outcome } = event as EventObject & { seconds: number; outcome: object };
      if (snapshot.status !== 'active') return snapshot;
      if (type === FINISH) return { ...snapshot, ...outcome };
      if (type === WAKE) runs.get(self)?.resume(seconds);
      if (type !== 'xstate.stop') return snapshot;
      attempt(() => runs.get(self)?.stop());
      return { ...snapshot, status: 'stopped' };
    },
  };
}
