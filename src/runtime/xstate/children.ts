import type { AnyEventObject, AnyStateMachine, AnyStateNode, UnknownActorLogic } from 'xstate';
import { spawnChild } from 'xstate';
import { chartOf, treeOf } from '../chart/chart.js';
import { evaluate } from '../chart/implementations.js';
import { MAX_TRANSITIONS } from '../errors.js';
import type { Args } from './internals.js';

/** A child machine, checked, as a copy that ends a cycle with an error. Other logic is left as it is. */
function limited<TLogic>(logic: TLogic): TLogic {
  const machine = logic as AnyStateMachine;
  if (!machine?.root) return logic;
  const copy = chartOf(machine).machine.provide({});
  copy.options.maxIterations = Math.min(copy.options.maxIterations ?? Infinity, MAX_TRANSITIONS + 1);
  limitChildren(copy);
  return copy as TLogic;
}

/** Keeps the machines that a private copy invokes or spawns from hanging it. */
export function limitChildren(copy: AnyStateMachine): void {
  const actors: Record<string, UnknownActorLogic | object> = copy.implementations.actors;
  for (const name of Object.keys(actors)) actors[name] = limited(actors[name]);
  for (const node of treeOf(copy.root)) {
    const { invoke } = node.config;
    if (invoke)
      node.config = { ...node.config, invoke: [invoke].flat().map((each) => ({ ...each, src: limited(each.src) })) };
  }
}

/** What an invoke's `input` gives after a restore: it reads the restored context, and the event that started it. */
export function inputOf(
  invoke: AnyStateNode['invoke'][number],
  args: Args,
  events: Record<string, AnyEventObject>,
): unknown {
  return evaluate(invoke.input, { ...args, event: Object.hasOwn(events, invoke.id) ? events[invoke.id] : args.event });
}

/** Actions that start these states' invoked actors afresh. A save cannot hold a promise or a callback. */
export function restartsOf(nodes: AnyStateNode[], events: Record<string, AnyEventObject>): unknown[] {
  return nodes.flatMap((node) =>
    node.invoke.map((each) => {
      const input = (args: Args): unknown => inputOf(each, args, events);
      return spawnChild(each.src as never, { ...each, input, syncSnapshot: !!each.onSnapshot } as never);
    }),
  );
}
