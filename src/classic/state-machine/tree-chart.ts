// The chart that all trees of one outline share, with the lists of guards that a frame polls in it.
import type { AnyActorLogic, AnyStateNode } from 'xstate';
import * as xstate from 'xstate';
import type { Candidate, Chart } from '../../runtime/chart/chart.js';
import { type StepCache, stepsOf } from '../../runtime/chart/step-cache.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { checkXState } from '../../runtime/xstate/compatibility.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { type Shared, sharedChart } from '../shared-charts.js';
import { ChartWriter, nestedOf, RECHECK, UPDATED, type UserCode } from './chart-writer.js';
import type { LevelOutline } from './outline.js';

/** One state of a shared chart, with the guards that its machine polls while it is current. */
export class CompiledState {
  readonly slot: number;
  readonly recheck: Candidate[];
  readonly own: Candidate[];
  readonly updated: Candidate[];
  private anyCache: Candidate[] | undefined;

  constructor(
    private readonly chart: Chart,
    readonly node: AnyStateNode,
  ) {
    this.slot = chart.factsOf(node).slot;
    this.recheck = this.list(node.parent as AnyStateNode, RECHECK);
    this.own = this.list(node, 'frame');
    this.updated = this.list(node, UPDATED);
  }

  /** Those from any state. As in every chart, an `interrupt` is not polled in its target unless it re-enters. */
  get any(): Candidate[] {
    // They are listed when first needed, since every state has its own list.
    this.anyCache ??= this.list(this.node.parent as AnyStateNode, 'interrupt').filter(({ transition }, at, all) => {
      const { reenter, role } = nestedOf(transition);
      // The twin that waits has no target, and follows the one that has.
      return reenter || all[role === 'wait' ? at - 1 : at].transition.target?.[0] !== this.node;
    });
    return this.anyCache;
  }

  private list(node: AnyStateNode, type: string): Candidate[] {
    return (node.transitions.get(type) ?? []).map((each) => this.chart.candidateOf(each));
  }
}

/** A shared chart. */
export interface TreeChart extends Shared {
  readonly steps: StepCache;
  /** By the states' numbers. */
  readonly compiledStates: readonly CompiledState[];
}

type Keyed = { [ENGINE]?: { current(): { hooks?: UserCode & { layout: TreeChart } } | undefined } };

function makeLayout(outline: LevelOutline, text: string, coroutine: AnyActorLogic | undefined): TreeChart {
  checkXState();
  let layout: TreeChart | undefined;
  // Where XState makes the arguments, as under `transition()`, the engine is found through the owner.
  const userOf = (args: Args): UserCode | undefined => {
    const engine = ((args as Keyed)[ENGINE] ?? (args.context.owner as Keyed | undefined)?.[ENGINE])?.current();
    return engine?.hooks?.layout === layout ? engine?.hooks : undefined;
  };
  const { config, guards } = new ChartWriter(outline, userOf);
  const machine = xstate.createMachine(config, {
    // It only marks an exit transition, for diagrams.
    actions: { exit: () => {} },
    // The first is never asked. It is how `framechart/inspect` knows such a chart.
    guards: { 'framechart.StateMachine': () => true, ...Object.fromEntries(guards) } as never,
    actors: coroutine ? { coroutine } : {},
  });
  const steps = stepsOf(machine);
  const compiledStates: CompiledState[] = [];
  let weight = 0;
  for (const node of steps.chart.states.keys()) {
    if (node.meta?.nested.number >= 0) compiledStates[node.meta.nested.number] = new CompiledState(steps.chart, node);
    weight += [...node.transitions.values()].flat().length + 1;
  }
  layout = { text, steps, compiledStates, weight, uses: 0 };
  return layout;
}

/** The layout of an outline. `coroutine` is the logic that runs a state's coroutine, if any state has one. */
export function nestedLayoutFor(root: LevelOutline, coroutine: AnyActorLogic | undefined): TreeChart {
  return sharedChart(root, (outline, text) => makeLayout(outline, text, coroutine));
}
