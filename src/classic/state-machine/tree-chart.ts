import * as xstate from 'xstate';
import { type StepCache, stepsOf } from '../../runtime/chart/step-cache.js';
import { transitionsOf } from '../../runtime/chart/tree.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { type Shared, sharedChart } from '../shared-charts.js';
import { ChartWriter } from './chart-writer.js';
import { CompiledState } from './compiled-state.js';
import type { UserOf } from './config-parts.js';
import type { LevelOutline } from './outline.js';
import type { UserCode } from './user-code.js';

/** The chart that all trees of one outline share. */
export interface TreeChart extends Shared {
  readonly steps: StepCache;
  /** By the states' numbers. */
  readonly states: readonly CompiledState[];
}

type Keyed = { [ENGINE]?: { current(): { user?: UserCode } | undefined } };

function makeChart(outline: LevelOutline, text: string): TreeChart {
  let chart: TreeChart | undefined;
  // Where XState makes the arguments, as under `transition()`, the engine is found through the owner.
  const userOf: UserOf = (args) => {
    const user = ((args as Keyed)[ENGINE] ?? (args.context.owner as Keyed | undefined)?.[ENGINE])?.current()?.user;
    return user?.chart === chart ? user : undefined;
  };
  const { config, guards } = new ChartWriter(outline, userOf);
  const machine = xstate.createMachine(config, {
    // It only marks an exit transition, for diagrams.
    actions: { exit: () => {} },
    // The first is never asked. It is how `framechart/inspect` knows such a chart.
    guards: { 'framechart.StateMachine': () => true, ...guards },
  });
  const steps = stepsOf(machine);
  const states: CompiledState[] = [];
  let weight = 0;
  for (const node of steps.chart.states.keys()) {
    if (node.meta) states[node.meta.nested.number] = new CompiledState(steps.chart, node);
    weight += 1 + transitionsOf(node).length;
  }
  chart = { text, steps, states, weight, uses: 0 };
  return chart;
}

/** The chart of an outline: the one that other machines have, or else a new one. */
export function treeChartFor(outline: LevelOutline): TreeChart {
  return sharedChart(outline, makeChart);
}
