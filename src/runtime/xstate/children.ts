import type { AnyStateMachine, UnknownActorLogic } from 'xstate';
import { chartOf } from '../chart/chart.js';
import { treeOf } from '../chart/tree.js';
import { MAX_TRANSITIONS } from '../errors.js';

/** A child machine, checked, as a copy that ends a cycle with an error. Other logic is left as it is. */
function limited<TLogic>(logic: TLogic): TLogic {
  const machine = logic as AnyStateMachine;
  if (!machine?.root) return logic;
  const copy = privateCopy(chartOf(machine).machine);
  copy.options.maxIterations = Math.min(copy.options.maxIterations ?? Infinity, MAX_TRANSITIONS + 1);
  return copy as TLogic;
}

/** A copy of a machine, free to change, which the machines that it invokes or spawns cannot hang. */
export function privateCopy(machine: AnyStateMachine): AnyStateMachine {
  const copy = machine.provide({});
  const actors: Record<string, UnknownActorLogic | object> = copy.implementations.actors;
  for (const name of Object.keys(actors)) actors[name] = limited(actors[name]);
  for (const node of treeOf(copy.root)) {
    const { invoke } = node.config;
    if (invoke)
      node.config = { ...node.config, invoke: [invoke].flat().map((each) => ({ ...each, src: limited(each.src) })) };
  }
  return copy;
}
