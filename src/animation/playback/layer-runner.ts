import type { GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { type StepCache, stepsOf } from '../../runtime/chart/step-cache.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { Engine } from '../../runtime/engine/engine.js';
import { type LayerMachine, type LayerOwner, playEvent, runningMachine } from './layer-machine.js';

/** Runs one layer's XState machine on the engine. It is the only place where the Animator touches the engine. */
export class LayerRunner {
  declare readonly [ENGINE]: Engine;
  private readonly steps: StepCache;
  readonly keys: LayerMachine['keys'];

  /** Starts the machine, which tells `owner` of its first state. */
  constructor(chart: StateGraph, owner: LayerOwner) {
    const { machine, keys } = runningMachine(chart);
    this.keys = keys;
    this.steps = stepsOf(machine);
    const { initial } = this.steps;
    this[ENGINE] = new Engine(initial.to);
    this[ENGINE].start(initial, { owner });
  }

  get value(): unknown {
    return this[ENGINE].configuration.snapshot.value;
  }

  subscribe(subscriber: () => void): unknown {
    return this[ENGINE].needExtras().subscribe(subscriber);
  }

  /**
   * Runs a frame of `clock.unpolled` seconds, and sets that to 0. Passing the seconds themselves would allocate: see
   * unboxed.ts.
   */
  poll(clock: { unpolled: number }): void {
    const engine = this[ENGINE];
    const call = engine.open('update');
    call.event.deltaTime = Math.min(clock.unpolled, 600);
    clock.unpolled = 0;
    try {
      engine.frame(call, 0);
    } catch (error) {
      call.fail(error);
    }
    engine.close(call);
  }

  /** Sends the machine straight to a state or sub-machine. */
  play(node: GraphNode): void {
    this[ENGINE].send({ type: playEvent(this.keys.get(node) ?? []) });
  }

  /** Puts the machine in a state that has lasted `seconds`, and runs no action. It throws only what an inspector throws. */
  restore(state: GraphState, seconds: number): void {
    const { steps, [ENGINE]: engine } = this;
    let node = steps.chart.machine.root;
    for (const key of this.keys.get(state) ?? []) node = node.states[key];
    const call = engine.open('restore');
    try {
      engine.reset(steps.configurationIn(node), true);
      for (const each of engine.configuration.nodes)
        engine.clock.setTimeIn(steps.chart.factsOf(each).slot, [seconds, 0]);
      engine.announceReset(call);
      engine.drain(call);
    } catch (error) {
      call.fail(error);
    }
    engine.close(call);
  }

  stop(): void {
    this[ENGINE].stop();
  }
}
