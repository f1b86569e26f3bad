import { cpus } from 'node:os';
import type { Measurement } from './measure.js';
import { median } from './median.js';
import { gzippedKilobytes } from './size.js';

/** A workload, and how many times every engine runs it. */
export interface Case {
  chart: string;
  count: number;
  percent: number;
  rounds: number;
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
  return median(measurements.map((round) => round[engine][field]));
}

/** One engine's time over another's, within each round: the median, and the text with the range. */
function ratio({ measurements }: Result, engine: string, other: string): [number, string] {
  const all = measurements.map((round) => round[engine].medianMs / round[other].medianMs);
  return [median(all), `${number(median(all))} (${number(Math.min(...all))} to ${number(Math.max(...all))})`];
}

function targets([busy, quiet, ...rest]: Result[]): string {
  const row = (
    what: string,
    target: string,
    [value, text]: [number, string],
    isMet: (value: number) => boolean,
  ): string[] => [what, target, text, isMet(value) ? 'met' : '**missed**'];
  const plain = (value: number, unit = ''): [number, string] => [value, `${number(value)}${unit}`];
  const large = rest.find(({ count }) => count === 100_000);
  const ours = ['FSM', 'StateMachine', 'Runner', 'Crowd, plain loop', 'Crowd'];
  const allocated = Math.max(...ours.map((engine) => figure(quiet, engine, 'bytesPerFrame')));
  const size = gzippedKilobytes('*');
  return table(
    ['What', 'Target', 'Measured', ''],
    [
      row("`Crowd`'s time over Yuka's", 'at most 0.8', ratio(busy, 'Crowd', 'Yuka'), (value) => value <= 0.8),
      row(
        "Plain XState's time over `Runner`'s",
        'at least 15',
        ratio(busy, 'plain XState', 'Runner'),
        (value) => value >= 15,
      ),
      ...['FSM', 'StateMachine'].map((name) =>
        row(
          `\`${name}\`'s time over the hand-rolled one's, no switch`,
          'at most 1.5',
          ratio(quiet, name, `hand-rolled ${name}`),
          (value) => value <= 1.5,
        ),
      ),
      // The smallest object is 16 bytes, so less than that cannot be something that each frame makes.
      row(
        'Bytes allocated in a frame of 10,000 with no switch, worst of our engines',
        'none',
        plain(allocated),
        (value) => value < 16,
      ),
      row(
        'Bytes for a `Crowd` member',
        'at most 300',
        plain(figure(busy, 'Crowd', 'bytesPerCharacter')),
        (value) => value <= 300,
      ),
      ...(large
        ? [
            row(
              "100,000 members' time over 10,000's",
              'at most 20',
              plain(figure(large, 'Crowd') / figure(busy, 'Crowd')),
              (value) => value <= 20,
            ),
          ]
        : []),
      row(
        'The whole core entry point, gzipped',
        'at most 12 KB',
        [size, `${size.toFixed(1)} KB`],
        (value) => value <= 12,
      ),
    ],
  );
}

/** The results as Markdown. The first two are 10,000 characters on the flat chart, with 2% and 0% switching. */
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
    .filter(({ chart, percent }) => chart === 'flat' && percent === 2)
    .sort((a, b) => a.count - b.count);
  const byRate = results
    .filter(({ count }) => count === 10_000)
    .sort((a, b) => a.chart.localeCompare(b.chart) || a.percent - b.percent);
  const imports = ['{ Runner }', '{ FSM, StateBase }', '{ Crowd }', '*'];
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
    times(byRate, ({ chart, percent }) => `${chart}, ${percent}%`),
    '### Download size\n\nMinified and gzipped, without xstate.',
    table(
      ['Import', 'KB'],
      imports.map((names) => [`\`${names}\``, gzippedKilobytes(names).toFixed(1)]),
    ),
  ].join('\n\n');
}
