import type { GraphMotion, Link } from '../../controller/graph.js';

/** Numbers that came from 32-bit floats would fill a drawing with noise. */
const short = (value: number): number => Number(value.toPrecision(3));

/** What a transition waits for, as drawings and exports show it. */
export function guardText({ tests, exitTime }: Link): string {
  const parts = tests.map((test) => test.text);
  if (exitTime >= 0) parts.push(`exit time ${short(exitTime)}`);
  return parts.join(' and ');
}

/** How long a transition's fade takes: "0.1 s", or "25%" of its source. */
export function fadeText({ duration, normalizedDuration }: Link): string {
  return normalizedDuration ? `${short(100 * duration)}%` : `${short(duration)} s`;
}

/** What a state plays: its clip's name, or such as "1d blend by speed". Undefined if it plays nothing. */
export function motionText({ clip, tree }: GraphMotion): string | undefined {
  if (!tree) return clip;
  if (tree.type === 'direct') return `direct blend of ${tree.children.length}`;
  return `${tree.type === '1d' ? '1d' : '2d'} blend by ${tree.axes.join(', ')}`;
}
