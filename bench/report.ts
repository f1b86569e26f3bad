import { cpus } from 'node:os';
import type { Measurement } from './measure.js';
import { median } from './median.js';
import { gzippedKilobytes } from './size.js';

/** A workload, and how many times every engine runs it. */
export interface Case {
  chart: string;
  count: number;
  percent: number;
  pattern: 'scattered' | 'in step';
  rounds: number;
  /** The engines of the rounds after the first. */
  repeated?: string[];
}

/** A case's measurements: for each round, by engine. */
export interface Result extends Case {
  measurements: Record<string, Measurement>[];
}

const number = (value: number): string =>
  value >= 100 ? Math.round(value).toLocaleString('en') : `${Number(value.toPrecision(2))}`;
const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** One figure of one engine: the median over the rounds. */
export function figure({ measurements }: Result, engine: string, field: keyof Measurement = 'medianMs'): number {
  return median(measurements.flatMap((round) => round[engine]?.[field] ?? []));
}

/** One engine's time over another's, within each round: the median, and the text with the range. */
function ratio({ measurements }: Result, engine: string, other: string): [number, string] {
  const all = measurements.map((round) => round[engine].medianMs / round[other].medianMs);
  return [median(all), `${number(median(all))} (${number(Math.min(...all))} to ${number(Math.max(...all))})`];
}

function targets(results: Result[]): string {
  const rows: string[][] = [];
  const find = (wanted: Partial<Case>): Result | undefined =>
    results.find((each) =>
      Object.entries({ chart: 'flat', count: 10_000, percent: 2, pattern: 'scattered', ...wanted }).every(
        ([key, value]) => each[key as keyof Case] === value,
      ),
    );
  const add = (what: string, limit: number, [value, text]: [number, string], isLeast = false): void => {
    const isMet = isLeast ? value >= limit : value <= limit;
    rows.push([what, `at ${isLeast ? 'least' : 'most'} ${limit}`, text, isMet ? 'met' : '**missed**']);
  };
  const compare = (engine: string, other: string, limit: number, wanted: Partial<Case>): void => {
    const result = find(wanted);
    if (!result) return;
    const how = [result.chart === 'nested' && 'nested', `${result.percent}%`, result.pattern]
      .filter(Boolean)
      .join(', ');
    add(`${engine} over ${other}: ${how}`, limit, ratio(result, engine, other), engine === 'plain XState');
  };
  const patterns = [{ pattern: 'scattered' }, { pattern: 'in step' }] as const;
  for (const wanted of [...patterns, { percent: 20 }]) compare('FSM', 'bare FSM', 2.5, wanted);
  for (const wanted of patterns) compare('StateMachine', 'bare StateMachine', 2.5, wanted);
  for (const wanted of patterns) compare('plain XState', 'Runner', 50, wanted);
  for (const wanted of patterns) compare('Crowd', 'Yuka', 1, wanted);
  for (const wanted of patterns) compare('Crowd', 'Yuka', 1, { ...wanted, chart: 'nested' });
  for (const name of ['FSM', 'StateMachine']) {
    for (const wanted of patterns) compare(`hand-rolled ${name}`, `bare ${name}`, 1.2, wanted);
  }

  const plain = (value: number): [number, string] => [value, number(value)];
  const [busy, quiet, large] = [find({}) as Result, find({ percent: 0 }), find({ count: 100_000 })];
  if (quiet) {
    const ours = ['FSM', 'StateMachine', 'StateMachine, with child machines', 'Runner', 'Crowd, plain loop', 'Crowd'];
    const allocated = Math.max(...ours.map((engine) => figure(quiet, engine, 'bytesPerFrame')));
    // The smallest object is 16 bytes, so less than that cannot be something that each frame makes.
    add('Bytes allocated in a frame of 10,000 with no switch, worst of our engines', 15, plain(allocated));
  }
  add('Bytes for a `Crowd` member', 300, plain(figure(busy, 'Crowd', 'bytesPerCharacter')));
  if (large) add("100,000 members' time over 10,000's", 20, plain(figure(large, 'Crowd') / figure(busy, 'Crowd')));
  const size = gzippedKilobytes('{ Runner }');
  add('KB of `import { Runner }`, gzipped', 20, [size, size.toFixed(1)]);
  return table(['What', 'Target', 'Measured', ''], rows);
}

/** The results as Markdown. The first is 10,000 scattered characters on the flat chart, with 2% switching. */
export function report(results: Result[]): string {
  const [busy] = results;
  const engines = Object.keys(busy.measurements[0]);
  const fields = ['medianMs', 'p99Ms', 'bytesPerFrame', 'bytesPerCharacter', 'startMicroseconds'] as const;
  const times = (cases: Result[], title: (each: Result) => string): string =>
    table(
      ['Engine', ...cases.map(title)],
      engines.map((engine) => [
        engine,
        ...cases.map((each) => `${number(figure(each, engine))} / ${number(figure(each, engine, 'p99Ms'))}`),
      ]),
    );
  const bySize = results
    .filter(({ chart, percent, pattern }) => chart === 'flat' && percent === 2 && pattern === 'scattered')
    .sort((a, b) => a.count - b.count);
  const byRate = results
    .filter(({ count }) => count === 10_000)
    .sort((a, b) => a.chart.localeCompare(b.chart) || a.percent - b.percent);
  const imports = ['{ Runner }', '{ FSM, StateBase }', '{ StateMachine }', '{ Crowd }', '*'];
  return [
    `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model.trim()}. Ratios are the median of the rounds, then their range.`,
    targets(results),
    '### 10,000 characters, flat chart, 2% switching',
    table(
      ['Engine', 'Median ms', '99th percentile ms', 'Bytes a frame', 'Bytes a character', 'Start-up µs a character'],
      engines.map((engine) => [engine, ...fields.map((field) => number(Math.max(0, figure(busy, engine, field))))]),
    ),
    '### By number of characters\n\nFlat chart, 2% switching. Median / 99th percentile, in ms a frame.',
    times(bySize, ({ count }) => count.toLocaleString('en')),
    '### By chart and share switching\n\n10,000 characters. Median / 99th percentile, in ms a frame.',
    times(byRate, ({ chart, percent, pattern }) => `${chart}, ${percent}%${pattern === 'in step' ? ', in step' : ''}`),
    '### Download size\n\nMinified and gzipped, without xstate.',
    table(
      ['Import', 'KB'],
      imports.map((names) => [`\`${names}\``, gzippedKilobytes(names).toFixed(1)]),
    ),
  ].join('\n\n');
}
