// What an animator's conditions allow, as sets of values.
import { compare } from '../../controller/compare.js';
import type { Graph, ParameterTest } from '../../controller/graph.js';

/** Values of a parameter that between them give every combination of results for `tests`. */
function samples(graph: Graph, parameter: number, tests: readonly ParameterTest[]): number[] {
  const { type } = graph.parameters[parameter];
  if (type === 'bool' || type === 'trigger') return [0, 1];
  const limits = tests.map(({ value }) => value).sort((a, b) => a - b);
  if (type === 'int') return limits.flatMap((limit) => [-1, 0, 1].map((step) => Math.floor(limit) + step));
  return [-Infinity, ...limits.flatMap((limit, i) => [limit, limit / 2 + (limits[i + 1] ?? Infinity) / 2])];
}

const about = (parameter: number, tests: readonly ParameterTest[]): ParameterTest[] =>
  tests.filter((test) => test.parameter === parameter);

/** Whether some values of the parameters pass all of `tests`. */
export function canHold(graph: Graph, tests: readonly ParameterTest[]): boolean {
  return [...new Set(tests.map(({ parameter }) => parameter))].every((parameter) => {
    const own = about(parameter, tests);
    return samples(graph, parameter, own).some((value) => own.every((test) => compare(value, test)));
  });
}

/** Whether `wider` all pass whenever `narrower` all do. */
export function implies(graph: Graph, narrower: readonly ParameterTest[], wider: readonly ParameterTest[]): boolean {
  return wider.every((wanted) => {
    const own = about(wanted.parameter, narrower);
    if (!own.length) return false;
    return samples(graph, wanted.parameter, [...own, wanted]).every(
      (value) => compare(value, wanted) || !own.every((test) => compare(value, test)),
    );
  });
}
