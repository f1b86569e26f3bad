// biome-ignore-all lint/correctness/useHookAtTopLevel: this file is compiled, and never run.
import { Crowd, frameTypes, Runner, type RunnerOptions } from 'framechart';
import { useRunner, useSelector } from 'framechart/react';
import { type AnyStateMachine, createMachine, setup } from 'xstate';

interface Knight {
  x: number;
}
const chartFor = <TOwner>() =>
  setup({ types: frameTypes<TOwner>() }).createMachine({
    context: ({ input }) => ({ owner: input.owner }),
    initial: 'idle',
    states: { idle: {} },
  });
const chart = chartFor<Knight>();
const owner = { x: 0 };

// @ts-expect-error no owner
new Runner(chart);
// @ts-expect-error nor here
new Runner(chart, {});
// @ts-expect-error nor here
new Runner(chart, { order: 'switch-first', input: { speed: 1 } });
// @ts-expect-error an owner of another type
new Runner(chart, { owner: 'knight' });
// @ts-expect-error a misspelt option
new Runner(chart, { owner, oder: 'switch-first' });
// @ts-expect-error a member needs one too
new Crowd(chart).add();
// @ts-expect-error and a hook
useRunner(chart, { paused: true });

// All of these are right.
let runner = new Runner(chart, { owner });
runner = new Runner(chart, { owner, order: 'switch-first', inspect: (event) => event.type });
runner = new Runner(chart, { input: { owner } });
runner = new Runner<typeof chart>(chart, { owner });
runner = useRunner(chart, { ownerRef: { current: null } });
useSelector(runner, ({ context }) => context.owner.x) satisfies number;
export const runners: Runner<typeof chart>[] = [runner];
export const anyRunner: Runner = runner;
const shared: RunnerOptions<typeof chart> = { order: 'switch-first' };
new Runner(chart, { ...shared, owner });
export const spawn = (options?: RunnerOptions<typeof chart>) => new Runner(chart, options);
export const runAny = (machine: AnyStateMachine) => new Runner(machine);
export const runGeneric = <TMachine extends AnyStateMachine>(machine: TMachine, options: RunnerOptions<TMachine>) =>
  [new Runner(machine), new Runner(machine, {}), new Runner(machine, options)] satisfies Runner<TMachine>[];
export class Hero extends Runner<typeof chart> {
  constructor() {
    super(chart, { owner });
  }
}
new Runner(chartFor<undefined>()).curState satisfies 'idle';
new Runner(chartFor<Knight | undefined>(), { order: 'switch-first' });
new Runner(createMachine({}));
new Runner(setup({ types: { input: {} as { speed: number } } }).createMachine({}), { input: { speed: 1 } });
useRunner(chartFor<undefined>()).curState satisfies 'idle';
