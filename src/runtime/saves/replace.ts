import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { chartOf } from '../chart/chart.js';
import { compatible } from '../chart/tree.js';
import type { Engine } from '../engine/engine.js';
import { quote } from '../errors.js';
import { defaultsOf, restoreEngine } from './load.js';
import { isOrphanTimer, type Saved, saveEngine } from './save.js';

function nodeAt(machine: AnyStateMachine, path: string[]): AnyStateNode | undefined {
  return path.reduce<AnyStateNode | undefined>(
    (node, key) => (node && Object.hasOwn(node.states, key) ? node.states[key] : undefined),
    machine.root,
  );
}

/** Gives what the kept states play to the ids that they have in the new chart, so that it plays on. */
function renamePlaying(saved: Saved, old: readonly AnyStateNode[], machine: AnyStateMachine): void {
  const ids = new Map<unknown, string | undefined>(old.map(({ id, path }) => [id, nodeAt(machine, path)?.id]));
  const renamed = <T>(id: T): T | string => ids.get(id) ?? id;
  if (!saved.playing) return;
  saved.playing = Object.fromEntries(Object.entries(saved.playing).map(([id, text]) => [renamed(id), text]));
  for (const { event } of saved.timers)
    if (event.type === 'clip.end' && event.state) event.state = renamed(event.state);
  saved.animator = JSON.parse(JSON.stringify(saved.animator), (key, value) => (key === 'cue' ? renamed(value) : value));
}

/** Moves a machine to another chart by way of a save, less whatever that chart no longer has. */
export function replaceChart(engine: Engine, machine: AnyStateMachine): void {
  const chart = chartOf(machine);
  const saved = saveEngine(engine, undefined, {}, true);
  renamePlaying(saved, engine.configuration.active, machine);
  const stateAt = (path: string[]): AnyStateNode | undefined => {
    const node = nodeAt(machine, path);
    return node?.type === 'history' ? undefined : node;
  };
  const nodes = compatible(saved.states.flatMap(({ path }) => stateAt(path) ?? []));
  const isKept = (path: string[]): boolean => nodes.includes(stateAt(path) as AnyStateNode);
  const lost = saved.states.filter(({ path }) => !isKept(path) && isKept(path.slice(0, -1)));
  saved.states = saved.states.filter(({ path }) => isKept(path));
  saved.timers = saved.timers.filter(({ event }) => !isOrphanTimer(event.type, nodes));
  saved.history = saved.history.filter(
    ({ path, states }) => nodeAt(machine, path)?.type === 'history' && states.every(stateAt),
  );
  if (!chart.requests.has(`${saved.nextState}`)) saved.nextState = 0;
  if (!chart.requests.has(`${saved.buffered?.request}`)) saved.buffered = undefined;
  const context = { ...defaultsOf(machine, engine.context), ...engine.context };
  restoreEngine(engine, saved, undefined, { chart, context });
  for (const { path } of lost) {
    const near = engine.configuration.active.findLast((node) =>
      path.slice(0, -1).every((key, depth) => node.path[depth] === key),
    );
    console.warn(
      `${chart.where()}: the state ${quote(path.join('.'))} is gone, so it goes to ${quote(near?.path.join('.'))}.`,
    );
  }
}
