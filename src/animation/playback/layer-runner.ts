import type { AnyStateNode } from 'xstate';
import type { GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { Runner } from '../../runtime/runner.js';
import type { Saved } from '../../runtime/saves/save.js';
import { type LayerMachine, type LayerOwner, playEvent, runningMachine } from './layer-machine.js';

/** Runs one layer's XState machine on the engine. It is the only place where the Animator touches the engine. */
export class LayerRunner {
  private readonly runner: Runner;
  private readonly keys: LayerMachine['keys'];

  /** Starts the machine, which tells `owner` of its first state. */
  constructor(chart: StateGraph, owner: LayerOwner) {
    const { machine, keys } = runningMachine(chart);
    this.keys = keys;
    this.runner = new Runner(machine, { owner: owner as never });
  }

  /** What inspectors watch. */
  get inspected(): object {
    return this.runner;
  }

  /** Runs a frame of `clock.unpolled` seconds, and sets that to 0. Passing the seconds themselves would allocate a box. */
  poll(clock: { unpolled: number }): void {
    const call = this.runner.openFrame('FSMRun', 0);
    call.event.deltaTime = Math.min(clock.unpolled, 600);
    clock.unpolled = 0;
    this.runner.finishFrame(call);
  }

  /** Sends the machine straight to a state or sub-machine. */
  play(node: GraphNode): void {
    this.runner.send({ type: playEvent(this.keys.get(node) ?? []) });
  }

  /** Puts the machine in a state that has lasted `seconds`, and runs no action. It throws only what an inspector throws. */
  restore(state: GraphState, seconds: number): void {
    const keys = this.keys.get(state) ?? [];
    const states = ['', ...keys].map((_, depth): Saved['states'][number] => ({
      path: keys.slice(0, depth),
      time: [seconds, 0],
    }));
    this.runner.restore({ version: 1, status: 'active', states, history: [], context: {}, timers: [], nextState: 0 });
  }

  /** The state or sub-machine that one of the machine's nodes stands for. */
  nodeOf(state: AnyStateNode): GraphNode | undefined {
    const path = state.path.join('.');
    return [...this.keys].find(([node, keys]) => node.parent && keys.join('.') === path)?.[0];
  }

  stop(): void {
    this.runner.stop();
  }
}
