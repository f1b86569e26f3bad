import type { AnyStateMachine } from 'xstate';
import type { Implementation } from '../runtime/xstate/internals.js';

/** A chart as a component runs it. */
export interface LiveChart {
  /** What the Runner is given. */
  readonly machine: AnyStateMachine;
  /** Takes up the chart of a later render. False if it is another chart, which must replace `machine`. */
  follow(chart: AnyStateMachine): boolean;
}

type Functions = Record<string, Record<string, Implementation>>;

const KINDS = ['actions', 'guards', 'delays', 'actors'];

/** A chart that two renders have given was made by neither. It runs as it is, and so shares its steps with all. */
const rendered = new WeakSet<AnyStateMachine>();

/** A function, or actor logic. `and`, `or`, `not` and child machines are not: they are taken apart beforehand. */
const canForward = (each: Implementation | undefined): each is Implementation =>
  Object(each) === each && !each?.check && !('root' in Object(each));

/** Whether a chart that was prepared with one can run the other. */
function canStandFor(a: Implementation | undefined, b: Implementation | undefined): boolean {
  return a === b || (canForward(a) && canForward(b) && a.type === b.type);
}

/**
 * `chart.provide({ ... })` in a component makes a new machine on every render, with functions that see that render's
 * props. To replace the chart each time would restart its actors. So one machine runs, whose functions are the latest.
 */
export function liveChart(chart: AnyStateMachine): LiveChart {
  if (rendered.has(chart)) return { machine: chart, follow: (next) => next === chart };
  rendered.add(chart);
  let latest = chart.implementations as unknown as Functions;
  const forwarded = (kind: string): object => {
    const functions = Object.entries(latest[kind]).filter(([, each]) => canForward(each));
    // XState's own actions, such as `assign`, and actor logic keep what they were given in their fields.
    const forward = (name: string): ProxyHandler<object> => ({
      apply: (_, self, args) => Reflect.apply(latest[kind][name], self, args),
      get: (_, field) => Reflect.get(latest[kind][name], field),
    });
    return Object.fromEntries(functions.map(([name, each]) => [name, new Proxy(each, forward(name))]));
  };
  const machine = chart.provide(Object.fromEntries(KINDS.map((kind) => [kind, forwarded(kind)])));
  return {
    machine,
    follow(next) {
      const functions = next.implementations as unknown as Functions;
      const fits = (kind: string): boolean =>
        Object.keys({ ...latest[kind], ...functions[kind] }).every((name) =>
          canStandFor(latest[kind][name], functions[kind][name]),
        );
      if (next.config !== chart.config || !KINDS.every(fits)) return false;
      latest = functions;
      return true;
    },
  };
}
