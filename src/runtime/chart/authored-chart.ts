import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { FramechartError, quote } from '../errors.js';
import { checkXState } from '../xstate/compatibility.js';
import type { Reference } from '../xstate/internals.js';
import { Chart, type ChartReader, type Stay } from './chart.js';
import { actionOf, bind, bindGuard, nameOf, provided } from './implementations.js';
import { actionsOf } from './tree.js';

function readState(chart: Chart, node: AnyStateNode, slot: number): ReturnType<ChartReader['state']> {
  const { machine } = chart;
  const where = chart.where(node);
  if (Object.hasOwn(node.config.states ?? {}, '__proto__')) {
    throw new FramechartError('BAD_ARGUMENT', `${where}: XState loses a state whose key is "__proto__". Rename it.`);
  }
  for (const reference of actionsOf(node)) {
    const { delay, resolve } = actionOf(machine, reference, where);
    if (resolve && typeof delay === 'string') provided(machine, 'delays', delay, where);
  }
  for (const { src } of node.invoke) {
    if (typeof src === 'string' && !src.startsWith('xstate.invoke.')) provided(machine, 'actors', src, where);
  }
  const stays = (field: string): Stay[] =>
    [node.meta?.[field] ?? []].flat().map((reference: Reference) => {
      const action = actionOf(machine, reference, where);
      const { run, params } = bind(reference, action);
      const isGenerator = /Generator/.test((action as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? '');
      if (!action.resolve && !isGenerator) return { run, params, slot };
      const problem = isGenerator
        ? 'a generator, which would never run. Invoke it with fromCoroutine'
        : `an ${action.type} action. Stay actions are plain functions: put this one on a frame transition`;
      throw new FramechartError(
        'BAD_STAY_ACTION',
        `${where}: meta.${field} names ${quote(nameOf(reference))}, ${problem}.`,
      );
    });
  return { onStay: stays('onStay'), onFixedStay: stays('onFixedStay') };
}

const charts = new WeakMap<AnyStateMachine, Chart>();

/** The chart of a user's machine: checked and prepared once, and shared by all that run it. */
export function chartOf(machine: AnyStateMachine): Chart {
  checkXState();
  if (!machine?.root) {
    throw new FramechartError('BAD_ARGUMENT', `Got ${quote(machine)}. Pass a machine from XState 5's createMachine().`);
  }
  const chart = charts.get(machine) ?? new Chart(machine, { state: readState, guard: bindGuard });
  charts.set(machine, chart);
  return chart;
}
