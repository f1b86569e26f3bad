import type { AnyStateNode } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { FramechartError } from '../errors.js';
import type { AnimatorAdapter, PlayFromStart } from './animator-adapter.js';

/** What a state asks of its animator on entry. */
export interface Cue {
  /** What the animator and its clip events know it by: its state's id, after the ids that lead to a child machine. */
  readonly id: string;
  readonly stateId: string;
  readonly plays: readonly PlayFromStart[];
  /** Parameters' values, or the functions that compute them. */
  readonly sets: readonly [name: string, value: unknown][];
}

/** Reads `meta.play` and `meta.set`. It is undefined for a state that has neither. */
export function cueOf(id: string, meta: { play?: unknown; set?: unknown } | undefined): Cue | undefined {
  const plays = [meta?.play ?? []]
    .flat()
    .map((each) => ({ ...(typeof each === 'string' ? { state: each } : each), time: 0 }) as PlayFromStart);
  const sets = Object.entries(meta?.set ?? {});
  return plays.length + sets.length > 0 ? { id, stateId: id, plays, sets } : undefined;
}

/** Refuses a cue that names something which the animator lacks. `where` names the machine and the state. */
export function checkCue({ plays, sets }: Cue, adapter: AnimatorAdapter, where: string): void {
  try {
    for (const playing of plays) adapter.checkPlay(playing);
    for (const [name] of sets) adapter.checkSet(name);
  } catch (cause) {
    const { code, message } = cause as FramechartError;
    throw new FramechartError(code, `${where}: its meta does not fit the animator. ${message}`, { cause });
  }
}

const known = new WeakMap<Chart, Map<AnyStateNode, Cue>>();

/** The cues of a chart's states. */
export function cuesOf(chart: Chart): ReadonlyMap<AnyStateNode, Cue> {
  let cues = known.get(chart);
  if (cues) return cues;
  cues = new Map();
  for (const node of chart.states.keys()) {
    const cue = cueOf(node.id, node.meta);
    if (cue) cues.set(node, cue);
  }
  known.set(chart, cues);
  return cues;
}
