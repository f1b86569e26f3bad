import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { chartOf } from '../chart/chart.js';
import { compatible } from '../chart/tree.js';
import type { Engine } from '../engine/engine.js';
import { quote } from '../errors.js';
import { restoreEngine } from './load.js';
import { isOrphanTimer, saveEngine } from './save.js';

function nodeAt(machine: AnyStateMachine, path: string[]): AnyStateNode | undefined {
  return path.reduce<AnyStateNode | undefined>(
    (node, key) => (node && Object.hasOwn(node.states, key) ? node.states[key] : undefined),
    machine.root,
  );
}

/** The context that a chart would start with, as far as that can be told without its input or an actor. */
function defaultsOf({ config: { context } }: AnyStateMachine, input: object): object {
  try {
    return typeof context === 'function' ? context({ input } as never) : context;
  } catch {
    // Its new fields then start as undefined, as they do after a restore.
    return {};
  }
}

/** Moves a machine to another chart by way of a save, less whatever that chart no longer has. */
export function replaceChart(engine: Engine, machine: AnyStateMachine): void {
  const chart = chartOf(machine);
  const saved = saveEngine(engine, undefined, {});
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
    const near = engine.place.active.findLast((node) =>
      path.slice(0, -1).every((key, depth) => node.path[depth] === key),
    );
    console.warn(
      `${chart.where()}: the state ${quote(path.join('.'))} is gone, so it goes to ${quote(near?.path.join('.'))}.`,
    );
  }
}
