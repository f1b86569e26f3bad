// Whether the cost of parallel states grows in line with their regions. Run: npx tsx bench/regions.ts
import { FunctionState, ParallelStates, StateMachine } from 'framechart';
import { median } from './median.js';

let charts = 0;

/** Milliseconds of processor time to build a machine on a chart of its own, and for two frames in which every region switches. */
function cost(regions: number): { first: number; later: number } {
  const start = process.cpuUsage();
  const all = new ParallelStates();
  for (let index = 0; index < regions; index++) {
    const region = new StateMachine();
    for (const key of 'ab') region.AddState(key, new FunctionState());
    region.AddTransition('a', 'b', null);
    region.AddTransition('b', 'a', null);
    region.SetStartState('a');
    all.AddState(index, region);
  }
  const machine = new StateMachine();
  machine.AddState(charts++, all);
  machine.SetState(charts - 1);
  for (let frame = 0; frame < 2; frame++) machine.Update(0.1);
  const first = process.cpuUsage(start).user / 1000;
  const begin = performance.now();
  for (let frame = 0; frame < 200; frame++) machine.Update(0.1);
  return { first, later: (performance.now() - begin) / 200 };
}

const rounds = Array.from({ length: 7 }, () => [cost(40), cost(320)]);
for (const [field, what] of [
  ['first', 'Building, and the first two frames'],
  ['later', 'A later frame'],
] as const) {
  const ratio = median(rounds.map(([small, large]) => large[field] / small[field]));
  const time = median(rounds.map(([, large]) => large[field]));
  console.log(`${what}: 320 regions take ${time.toFixed(1)} ms, ${ratio.toFixed(0)} times as long as 40.`);
}
