import type { AnyStateMachine, AnyStateNode } from 'xstate';
import type { GraphLink, GraphMotion, GraphState, StateGraph } from '../../controller/graph.js';

/** Numbers that came from 32-bit floats would fill a drawing with noise. */
const short = (value: number): number => Number(value.toPrecision(3));

/** What a transition waits for, as drawings and exports show it. */
function guardText({ tests, exitTime }: GraphLink): string {
  const parts = tests.map((test) => test.text);
  if (exitTime >= 0) parts.push(`exit time ${short(exitTime)}`);
  return parts.join(' and ');
}

/** How long a transition's fade takes: "0.1 s", or "25%" of its source, and whether it is inertial. */
function fadeText({ duration, normalizedDuration, inertial }: GraphLink): string {
  const length = normalizedDuration ? `${short(100 * duration)}%` : `${short(duration)} s`;
  return inertial ? `${length} (inertial)` : length;
}

/** What a state plays: its clip's name, or such as "1d blend by speed". Undefined if it plays nothing. */
function motionText({ clip, tree }: GraphMotion): string | undefined {
  if (!tree) return clip;
  if (tree.type === 'direct') return `direct blend of ${tree.children.length}`;
  if (tree.type === 'gait') return `gait by ${tree.axes.join(', ')}`;
  return `${tree.type === '1d' ? '1d' : '2d'} blend by ${tree.axes.join(', ')}`;
}

function windowsOf({ events, tree }: GraphMotion): string[] {
  const own = events.filter(({ until }) => until !== undefined).map(({ name }) => `window ${name}`);
  return [...own, ...(tree?.children.flatMap(windowsOf) ?? [])];
}

/** A state's motion, with its windows and whether its travel stays in the pose. */
function stateText({ motion, rootMotion }: GraphState): string | undefined {
  const text = motionText(motion);
  const details = [...new Set(windowsOf(motion)), ...(rootMotion ? [] : ['no root motion'])];
  return text !== undefined && details.length > 0 ? `${text} (${details.join(', ')})` : text;
}

function caption(node: AnyStateNode, chart: StateGraph): void {
  const played = (node.config.entry as { params: { state: number } } | undefined)?.params.state;
  const motion = played === undefined ? undefined : stateText(chart.states[played]);
  if (motion !== undefined) node.meta.motion = motion;
  for (const { meta } of node.always ?? []) if (meta) meta.label = guardText(chart.links[meta.link]) || 'always';
  for (const { meta } of [...node.transitions.values()].flat()) {
    const link: GraphLink | undefined = chart.links[meta.link];
    if (link) meta.label = guardText(link);
    if (link && link.duration > 0 && !meta.hidden) meta.fade = fadeText(link);
  }
  for (const child of Object.values(node.states)) caption(child, chart);
}

/** Writes into a layer's machine what a drawing says of each state and transition. A game that shows none is spared this. */
export function addCaptions(machine: AnyStateMachine, chart: StateGraph): AnyStateMachine {
  caption(machine.root, chart);
  return machine;
}
