import type { AnyStateNode } from 'xstate';
import type { GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { type StepCache, stepsOf } from '../../runtime/chart/step-cache.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { Engine } from '../../runtime/engine/engine.js';
import { coarsePart } from '../../runtime/time/clock.js';
import { type LayerMachine, type LayerOwner, playEvent, runningMachine } from './layer-machine.js';

/** Runs one layer's XState machine on the engine. It is the only place where the Animator touches the engine. */
export class LayerRunner {
  private readonly engine: Engine;
  private readonly clock = { seconds: 0.5 };
  private readonly steps: StepCache;
  private readonly keys: LayerMachine['keys'];

  /** Starts the machine, which tells `owner` of its first state. */
  constructor(chart: StateGraph, owner: LayerOwner) {
    const { machine, keys } = runningMachine(chart);
    this.keys = keys;
    this.steps = stepsOf(machine);
    const { initial } = this.steps;
    this.engine = new Engine(initial.to, initial.to.chart.timesLength, false);
    this.engine.start(initial, { owner });
  }

  /** What inspectors watch. */
  get inspected(): object {
    const { engine } = this;
    return {
      [ENGINE]: engine,
      subscribe: engine.subscribe.bind(engine),
      get value() {
        return engine.place.snapshot.value;
      },
    };
  }

  /** Runs a frame of `clock.unpolled` seconds, and sets that to 0. Passing the seconds themselves would allocate a box. */
  poll(clock: { unpolled: number }): void {
    this.clock.seconds = Math.min(clock.unpolled, 600);
    clock.unpolled = 0;
    this.engine.run('update', 0, this.clock);
  }

  /** Sends the machine straight to a state or sub-machine. */
  play(node: GraphNode): void {
    this.engine.send({ type: playEvent(this.keys.get(node) ?? []) });
  }

  /** Puts the machine in a state that has lasted `seconds`, and runs no action. It throws only what an inspector throws. */
  restore(state: GraphState, seconds: number): void {
    const { steps, engine } = this;
    let node = steps.chart.machine.root;
    for (const key of this.keys.get(state) ?? []) node = node.states[key];
    const call = engine.open('restore');
    try {
      engine.times.fill(0, engine.at, engine.at + steps.chart.timesLength);
      engine.times[engine.at] = coarsePart(seconds);
      engine.times[engine.at + 1] = seconds - coarsePart(seconds);
      engine.reset(steps.placeIn(node), true, undefined);
      engine.announceReset(call);
      engine.drain(call);
    } catch (error) {
      call.fail(error);
    }
    engine.close(call);
  }

  /** The state or sub-machine that one of the machine's nodes stands for. */
  nodeOf(state: AnyStateNode): GraphNode | undefined {
    const path = state.path.join('.');
    return [...this.keys].find(([node, keys]) => node.parent && keys.join('.') === path)?.[0];
  }

  stop(): void {
    this.engine.stop();
  }
}
