import type { AnyStateMachine } from 'xstate';
import type { GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { Chart } from '../../runtime/chart/chart.js';
import { effect } from '../../runtime/chart/effects.js';
import { StepCache } from '../../runtime/chart/step-cache.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { Engine } from '../../runtime/engine/engine.js';
import { coarsePart } from '../../runtime/time/clock.js';
import { checkXState } from '../../runtime/xstate/compatibility.js';
import type { Implementation } from '../../runtime/xstate/internals.js';
import { type LayerMachine, type LayerOwner, playEvent, runningMachine } from './layer-machine.js';

/** How a layer's machine names each of its actions and guards. */
type Named = { type: string; params: unknown };

const caches = new WeakMap<AnyStateMachine, StepCache>();

/** The steps of a layer's machine. It is generated, so it needs none of the checks or built-ins that a user's chart may. */
function stepsOf(machine: AnyStateMachine): StepCache {
  const known = caches.get(machine);
  if (known) return known;
  checkXState();
  const { actions, guards } = machine.implementations as unknown as Record<string, Record<string, Implementation>>;
  const chart = new Chart(machine, {
    state: () => ({ onStay: [], onFixedStay: [] }),
    guard: (_, guard) => ({ run: guards[(guard as Named).type] ?? guard, params: (guard as Named).params }),
  });
  const steps = new StepCache(chart, machine.provide({}), (_, list) =>
    (list as Named[]).map(({ type, params }) => effect('action', { action: actions[type], params, name: type })),
  );
  caches.set(machine, steps);
  return steps;
}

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
    this[ENGINE] = new Engine(initial.to, initial.to.chart.timesLength, false);
    this[ENGINE].start(initial, { owner });
  }

  get value(): unknown {
    return this[ENGINE].place.snapshot.value;
  }

  subscribe(subscriber: () => void): unknown {
    return this[ENGINE].subscribe(subscriber);
  }

  /** Runs a frame of `clock.unpolled` seconds, and sets that to 0. Passing the seconds themselves would allocate a box. */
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

  stop(): void {
    this[ENGINE].stop();
  }
}
