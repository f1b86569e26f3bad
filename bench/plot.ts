import { figure, type Result } from './report.js';

const WIDTH = 830;
const LEFT = 260;
const ROW = 26;
const TOP = 56;
/** The axis runs from 0.1 ms to 100 ms. */
const DECADES = [0.1, 1, 10, 100];
const FRAME_MS = 1000 / 60;

const x = (milliseconds: number): number =>
  Math.round(LEFT + ((Math.log10(milliseconds) + 1) / 3) * (WIDTH - LEFT - 40));

/** The headline case as a dot plot on a log axis: the median, with a line out to the 99th percentile. */
export function plot([result]: Result[]): string {
  const engines = Object.keys(result.measurements[0]).sort((a, b) => figure(result, a) - figure(result, b));
  const bottom = TOP + engines.length * ROW;
  const rule = (at: number, label: string, style: string, anchor = 'middle'): string =>
    `<path d="M${x(at)} ${TOP - 6}V${bottom}" ${style}/><text x="${x(at)}" y="${bottom + 18}" text-anchor="${anchor}" fill="#57606a">${label}</text>`;
  const rows = engines.map((engine, index) => {
    const y = TOP + index * ROW + ROW / 2;
    const [median, p99] = [figure(result, engine), figure(result, engine, 'p99Ms')];
    const colour = /^(Crowd|Runner|FSM|StateMachine)/.test(engine) ? '#0969da' : '#6e7781';
    return `<g fill="${colour}"><text x="${LEFT - 12}" y="${y + 4}" text-anchor="end">${engine}</text>
<path d="M${x(median)} ${y}H${x(p99)}" stroke="${colour}" stroke-width="2"/><circle cx="${x(median)}" cy="${y}" r="5"/>
<text x="${x(median) - 9}" y="${y + 4}" text-anchor="end" stroke="#fff" stroke-width="4" paint-order="stroke">${Number(median.toPrecision(2))}</text></g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" width="${WIDTH}" font-family="system-ui, sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="22" font-size="15" font-weight="600">Logic time a frame: 10,000 characters, 2% switching</text>
<text x="16" y="40" fill="#57606a">Dot and figure: median ms. Line: out to the 99th percentile. Blue: framechart on XState. Log scale.</text>
${DECADES.map((at) => rule(at, `${at} ms`, 'stroke="#d0d7de"')).join('\n')}
${rule(FRAME_MS, 'a 60 Hz frame', 'stroke="#cf222e" stroke-dasharray="4 3"', 'start')}
${rows.join('\n')}
</svg>
`;
}
