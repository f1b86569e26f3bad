import { useInsertionEffect, useLayoutEffect, useState } from 'react';
import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from 'xstate';
import { ENGINE } from '../runtime/engine/call.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { Ownerless, OwnerOf, WithOwner } from '../runtime/frame-types.js';
import { ANY, checkOptions, type Rule } from '../runtime/options.js';
import { ORDER, Runner, type RunnerOptions } from '../runtime/runner.js';
import { firstLeaf, firstSnapshot } from './first-snapshot.js';
import { lazyInstance } from './lazy-instance.js';
import { liveChart } from './live-chart.js';
import { CLOCK_RULES, type ClockOptions, useClock } from './use-clock.js';
import { useKept } from './use-kept.js';
import { type Lifetime, useLifetime } from './use-lifetime.js';

/** Options of `useRunner`. Those of the Runner itself are read when it is made. */
export interface UseRunnerOptions<TMachine extends AnyStateMachine = AnyStateMachine>
  extends RunnerOptions<TMachine>,
    ClockOptions {
  /** In place of `owner`: a ref to one of the component's elements. The first render sees `null` as the owner. */
  ownerRef?: { readonly current: OwnerOf<TMachine> | null };
}

const RULES: Record<keyof UseRunnerOptions, Rule> = {
  owner: ANY,
  ownerRef: ANY,
  input: ANY,
  order: ORDER,
  animator: ANY,
  saved: ANY,
  inspect: ANY,
  ...CLOCK_RULES,
};

interface Mounted extends Lifetime {
  readonly runner: Runner;
  /** Takes up a render's functions, before any layout effect can call them. */
  prepare(chart: AnyStateMachine): void;
  /** Takes up a render's chart. False if the ref now holds another owner. */
  follow(chart: AnyStateMachine): boolean;
}

const refusal = (problem: string, cause?: unknown): FramechartError =>
  new FramechartError('BAD_ARGUMENT', `useRunner: ${problem}`, { cause });

/** What a render can read of a Runner that has yet to start. */
function standIns(machine: AnyStateMachine, preview: () => AnyMachineSnapshot): object {
  let snapshot: AnyMachineSnapshot | undefined;
  const getSnapshot = (): AnyMachineSnapshot => (snapshot ??= preview());
  return {
    machine,
    timeInState: 0,
    getSnapshot,
    matches: (states: StateValue): boolean => getSnapshot().matches(states),
    get nextState() {
      return 0;
    },
    set nextState(request) {
      Reflect.set(Runner.prototype, 'nextState', request, this);
    },
    get value() {
      return getSnapshot().value;
    },
    get context() {
      return getSnapshot().context;
    },
    get curState() {
      return firstLeaf(getSnapshot());
    },
  };
}

function mount(chart: AnyStateMachine, { ownerRef, ...options }: UseRunnerOptions): Mounted {
  if (!chart?.root) throw refusal(`the chart is ${quote(chart)}. Pass a machine from XState 5's createMachine().`);
  if (ownerRef && options.owner !== undefined) throw refusal('it has both an owner and an ownerRef. Pass one.');
  let live = liveChart(chart);
  let owner = ownerRef ? null : options.owner;
  const make = (): Runner => {
    if (ownerRef) owner = ownerRef.current;
    if (ownerRef && owner == null) {
      throw refusal(
        'ownerRef is empty as the Runner starts. Give it to an element that this component always renders.',
      );
    }
    return new Runner(live.machine, { ...options, owner });
  };
  const preview = (): AnyMachineSnapshot => {
    try {
      return firstSnapshot(chart, { owner, ...options.input }, options.saved);
    } catch (error) {
      if (!ownerRef) throw error;
      throw refusal(
        'the first render reads a state that depends on the owner, but ownerRef is empty. Pass owner.',
        error,
      );
    }
  };
  const lazy = lazyInstance(Runner.prototype as Runner, [ENGINE], make, standIns(chart, preview));
  const runner = lazy.object;
  return {
    runner,
    begin: lazy.create,
    end: () => lazy.isCreated && runner.stop(),
    prepare: (next) => void live.follow(next),
    follow(next) {
      if (lazy.isCreated && !live.follow(next)) {
        const fresh = liveChart(next);
        runner.replace(fresh.machine);
        live = fresh;
      }
      return !ownerRef?.current || ownerRef.current === owner;
    },
  };
}

/**
 * A Runner that starts when the component mounts, runs on every frame, and stops on unmount. It is the same object
 * until the `animator`, or an owner that is an `Object3D`, is another. Given another chart, it goes on from where it
 * is. It never makes the component render: `useSelector` does that.
 */
export function useRunner<TMachine extends AnyStateMachine, TGiven extends keyof UseRunnerOptions>(
  chart: TMachine,
  options: UseRunnerOptions<TMachine> & WithOwner<TGiven, 'owner' | 'ownerRef'>,
): Runner<TMachine>;
/** The same, for a chart that needs no owner. */
export function useRunner<TMachine extends AnyStateMachine>(
  chart: TMachine & Ownerless<TMachine>,
  options?: UseRunnerOptions<TMachine>,
): Runner<TMachine>;
export function useRunner<TMachine extends AnyStateMachine>(
  chart: TMachine,
  allOptions: UseRunnerOptions<TMachine> = {},
): Runner<TMachine> {
  checkOptions('useRunner', allOptions, RULES);
  const { loop, paused, ...options } = allOptions;
  const [owners, setOwners] = useState(0);
  // Any other owner may be a literal, which is new on every render.
  const body = Object(options.owner).isObject3D ? options.owner : undefined;
  const mounted = useKept(() => mount(chart, options as UseRunnerOptions), [options.animator, body, owners]);
  useInsertionEffect(() => mounted.prepare(chart), [mounted, chart]);
  useLifetime(mounted);
  useLayoutEffect(() => {
    if (!mounted.follow(chart)) setOwners(owners + 1);
  });
  useClock(mounted.runner, { loop, paused });
  return mounted.runner as Runner<TMachine>;
}
