import {
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  initialTransition,
  type StateValue,
} from 'xstate';
import type { Saved } from '../runtime/saves/saved.js';
import { nodesOf } from '../runtime/xstate/internals.js';

/** The states of a save that lie inside a node, as XState writes them. Those that the chart has lost are left out. */
function valueIn(node: AnyStateNode, saved: Saved): StateValue {
  const paths = new Set(saved.states.map(({ path }) => JSON.stringify(path)));
  const active = Object.values(node.states).filter(({ path }) => paths.has(JSON.stringify(path)));
  return Object.fromEntries(active.map((child) => [child.key, valueIn(child, saved)]));
}

/** The snapshot that a Runner will start with, from XState's pure functions: no action runs and no actor starts. */
export function firstSnapshot(chart: AnyStateMachine, input: object, saved: Saved | undefined): AnyMachineSnapshot {
  const [first] = initialTransition(chart, input);
  if (first.status === 'error') throw first.error;
  if (!saved) return first;
  return chart.resolveState({ value: valueIn(chart.root, saved), context: { ...first.context, ...saved.context } });
}

/** The key of a snapshot's first active leaf. */
export function firstLeaf(snapshot: AnyMachineSnapshot): string {
  const active = nodesOf(snapshot);
  const descend = (node: AnyStateNode): AnyStateNode => {
    const child = Object.values(node.states).find((each) => active.includes(each));
    return child ? descend(child) : node;
  };
  return descend(snapshot.machine.root).key;
}
