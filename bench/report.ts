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

/** One engine's time over another's, within each round: the median, and then the range. */
function ratio({ measurements }: Result, engine: string, other: string): string {
  const all = measurements.flatMap((round) => (round[engine] ? round[engine].medianMs / round[other].medianMs : []));
  const range = all.length > 1 ? ` (${number(Math.min(...all))} to ${number(Math.max(...all))})` : '';
  return number(median(all)) + range;
}

const PAIRS = [
  ['FSM', 'bare FSM'],
  ['StateMachine', 'bare StateMachine'],
  ['hand-rolled FSM', 'bare FSM'],
  ['hand-rolled StateMachine', 'bare StateMachine'],
  ['plain XState', 'Runner'],
  ['Crowd', 'Yuka'],
];

const titleOf = ({ chart, percent, pattern }: Case): string =>
  `${chart}, ${percent}%${pattern === 'in step' ? ', in step' : ''}`;

/** The results as Markdown. The first is 10,000 scattered characters on the flat chart, with 2% switching. */
export function report(results: Result[]): string {
  const [busy] = results;
  const engines = Object.keys(busy.measurements[0]);
  const fields = ['p99Ms', 'bytesPerFrame', 'bytesPerCharacter', 'startMicroseconds'] as const;
  const bySize = results
    .filter(({ chart, percent, pattern }) => chart === 'flat' && percent === 2 && pattern === 'scattered')
    .sort((a, b) => a.count - b.count);
  const byRate = results
    .filter(({ count }) => count === 10_000)
    .sort((a, b) => a.chart.localeCompare(b.chart) || a.percent - b.percent);
  const imports = ['{ Runner }', '{ FSM, StateBase }', '{ StateMachine }', '{ Crowd }', '*'];
  const [quiet] = byRate.filter(({ percent }) => percent === 0);
  return [
    `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model.trim()}.`,
    '### Ratios of time\n\n10,000 characters, by chart and share switching. The median of the rounds, then their range.',
    table(
      ['Engines', ...byRate.map(titleOf)],
      PAIRS.map(([engine, other]) => [`${engine} over ${other}`, ...byRate.map((each) => ratio(each, engine, other))]),
    ),
    '### Costs\n\nFlat chart, 2% switching. Times are ms a frame, by the number of characters. The other figures are at 10,000.',
    table(
      [
        'Engine',
        ...bySize.map(({ count }) => count.toLocaleString('en')),
        '99th percentile',
        'Bytes a frame',
        'Bytes a character',
        'Start-up µs a character',
        ...(quiet ? ['Bytes a frame with no switch'] : []),
      ],
      engines.map((engine) => [
        engine,
        ...[
          ...bySize.map((each) => figure(each, engine)),
          ...fields.map((field) => figure(busy, engine, field)),
          ...(quiet ? [figure(quiet, engine, 'bytesPerFrame')] : []),
        ].map((value) => number(Math.max(0, value))),
      ]),
    ),
    '### Download size\n\nKB, minified and gzipped, without xstate.',
    table(
      imports.map((names) => `\`${names}\``),
      [imports.map((names) => gzippedKilobytes(names).toFixed(1))],
    ),
  ].join('\n\n');
}
