// A transition can hide another only if its conditions follow from the other's. Asking that of every pair in a long
// Any State list takes too long, so each is filed under its rarest condition, which the other must bear on too.
import type { GraphLink, ParameterTest } from '../../controller/graph.js';

const keyOf = ({ parameter, comparison, value }: ParameterTest): string =>
  comparison === '==' ? `${parameter}=${value}` : `${parameter}`;

/** The keys of every condition that could follow from this one. A value is pinned only at or beside a limit. */
function keysNear({ parameter, value }: ParameterTest): string[] {
  const whole = Math.floor(value);
  return [`${parameter}`, ...[value, whole - 1, whole, whole + 1].map((each) => `${parameter}=${each}`)];
}

/** A quick test that a bound could follow from some conditions: one of them must come close to it, or pass it. */
function isWithinReach({ parameter, comparison, value }: ParameterTest, tests: readonly ParameterTest[]): boolean {
  const side = comparison[0] === '>' ? 1 : comparison[0] === '<' ? -1 : 0;
  return tests.some((test) => test.parameter === parameter && (test.value - value) * side >= -1);
}

/** Finds the first link, among the first `count` of a list, that `beats` a given one. */
export type RivalFinder = (
  link: GraphLink,
  count: number,
  beats: (rival: GraphLink) => boolean,
) => GraphLink | undefined;

/** Files a list's links. */
export function rivalsIn(list: readonly GraphLink[]): RivalFinder {
  const uses = new Map<string, number>();
  for (const key of list.flatMap(({ tests }) => tests.map(keyOf))) uses.set(key, (uses.get(key) ?? 0) + 1);
  const filed = new Map<string, number[]>();
  list.forEach(({ tests }, index) => {
    const [key = ''] = tests.map(keyOf).sort((a, b) => (uses.get(a) as number) - (uses.get(b) as number));
    if (!filed.get(key)?.push(index)) filed.set(key, [index]);
  });
  return (link, count, beats) => {
    let first = count;
    for (const key of new Set(['', ...link.tests.flatMap(keysNear)])) {
      for (const index of filed.get(key) ?? []) {
        const rival = list[index];
        if (index >= first) break;
        if (rival.tests.every((test) => isWithinReach(test, link.tests)) && beats(rival)) first = index;
      }
    }
    return first < count ? list[first] : undefined;
  };
}
