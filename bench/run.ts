// npm run bench [-- --quick] [-- --write]: every engine on every case, one process each.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { contenders } from './engines/index.js';
import { plot } from './plot.js';
import { type Case, type Result, report } from './report.js';
import { measureInTurns } from './turns.js';

const { values: options } = parseArgs({
  options: {
    /** Only the two headline cases, once. */
    quick: { type: 'boolean' },
    /** Puts the tables in docs/performance.md and the plot in docs/images. */
    write: { type: 'boolean' },
  },
});

const ROUNDS = options.quick ? 1 : 3;
const base = { chart: 'flat', count: 10_000, percent: 2, pattern: 'scattered', rounds: 1 } as const;
const crowds = ['Yuka', 'Crowd'];
const fsms = ['bare FSM', 'hand-rolled FSM', 'FSM'];
const judged = [
  ...crowds,
  ...fsms,
  'bare StateMachine',
  'hand-rolled StateMachine',
  'StateMachine',
  'plain XState',
  'Runner',
];

const headline: Case[] = [
  { ...base, rounds: ROUNDS, repeated: judged },
  { ...base, pattern: 'in step', rounds: ROUNDS, repeated: judged },
];
const others: Case[] = [
  { ...base, percent: 0 },
  { ...base, percent: 20, rounds: ROUNDS, repeated: fsms },
  { ...base, chart: 'nested', rounds: ROUNDS, repeated: crowds },
  { ...base, chart: 'nested', pattern: 'in step', rounds: ROUNDS, repeated: crowds },
  ...[100, 1000, 100_000].map((count) => ({ ...base, count })),
];

const folder = mkdtempSync(join(tmpdir(), 'framechart-bench-'));
const worker = join(folder, 'measure.mjs');

async function run(each: Case): Promise<Result> {
  const rounds: Result['measurements'] = [];
  for (let round = 0; round < each.rounds; round++) {
    console.error(
      `${each.chart}, ${each.count} characters, ${each.percent}% switching, ${each.pattern}: round ${round + 1} of ${each.rounds}`,
    );
    const engines = round > 0 && each.repeated ? each.repeated : Object.keys(contenders);
    rounds.push(await measureInTurns(worker, engines, each));
  }
  const checksums = rounds.flatMap((round) =>
    Object.entries(round).map(([engine, { checksum }]) => [engine, checksum]),
  );
  if (checksums.some(([, checksum]) => checksum !== checksums[0][1])) {
    throw new Error(`The engines did different work: ${JSON.stringify(checksums)}`);
  }
  return { ...each, measurements: rounds };
}

try {
  buildSync({
    entryPoints: ['bench/measure.ts'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'es2022',
    outfile: worker,
  });
  const results: Result[] = [];
  for (const each of options.quick ? headline : [...headline, ...others]) results.push(await run(each));
  const text = report(results);
  console.log(text);
  if (options.write) {
    const page = readFileSync('docs/performance.md', 'utf8');
    writeFileSync('docs/performance.md', page.replace(/(<!-- bench -->)[\s\S]*(<!-- \/bench -->)/, `$1\n${text}\n$2`));
    writeFileSync('docs/images/benchmark.svg', plot(results));
  }
} finally {
  rmSync(folder, { recursive: true });
}
