import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { stepsOf } from '../chart/step-cache.js';
import { compatible } from '../chart/tree.js';
import type { Engine } from '../engine/engine.js';
import { quote, reentrantCall } from '../errors.js';
import { Restore } from './load.js';
import { nodeAt } from './plan.js';
import { References } from './references.js';
import { isOrphanTimer, saveForReplace } from './save.js';
import type { Saved } from './saved.js';

/** Gives what the kept states play to the ids that they have in the new chart, so that it plays on. */
function renamePlaying(saved: Saved, old: readonly AnyStateNode[], machine: AnyStateMachine): void {
  const ids = new Map<unknown, string | undefined>(old.map(({ id, path }) => [id, nodeAt(machine, path)?.id]));
  const renamed = <T>(id: T): T | string => ids.get(id) ?? id;
  if (!saved.playing) return;
  saved.playing = Object.fromEntries(Object.entries(saved.playing).map(([id, text]) => [renamed(id), text]));
  for (const { event } of saved.timers) {
    if (event.type === 'clip.end' && event.state) event.state = renamed(event.state);
  }
  saved.animator = JSON.parse(JSON.stringify(saved.animator), (key, value) => (key === 'cue' ? renamed(value) : value));
}

/** Moves a machine to another chart by way of a save, less whatever that chart no longer has. */
export function replaceChart(engine: Engine, machine: AnyStateMachine): void {
  if (engine.ownCall()) throw reentrantCall(engine.where(), 'replace');
  const steps = stepsOf(machine);
  const { chart } = steps;
  const old = engine.configuration.active;
  const saved = saveForReplace(engine);
  engine.extras?.link?.check(chart);
  renamePlaying(saved, old, machine);

  const stateAt = (path: string[]): AnyStateNode | undefined => {
    const node = nodeAt(machine, path);
    return node?.type === 'history' ? undefined : node;
  };
  const kept = compatible(saved.states.flatMap(({ path }) => stateAt(path) ?? []));
  const isKept = (path: string[]): boolean => kept.includes(stateAt(path) as AnyStateNode);
  const lost = saved.states.filter(({ path }) => !isKept(path) && isKept(path.slice(0, -1)));
  const { isDone } = steps.configurationWith(kept);
  if (saved.status !== 'stopped') saved.status = isDone ? 'done' : 'active';
  saved.states = saved.states.filter(({ path }) => isKept(path));
  saved.timers = saved.timers.filter(({ event }) => !isOrphanTimer(event.type, kept));
  saved.history = saved.history.filter(
    ({ path, states }) => nodeAt(machine, path)?.type === 'history' && states.every(stateAt),
  );
  if (!chart.requests.has(`${saved.nextState}`)) saved.nextState = 0;
  if (!chart.requests.has(`${saved.buffered?.request}`)) saved.buffered = undefined;

  const references = new References(saved);
  saved.context = { ...engine.context };
  const restore = new Restore(engine, chart, saved, references);
  restore.isNewTimer = (type) => isOrphanTimer(type, old);
  restore.apply();
  for (const { path } of lost) {
    const near = engine.configuration.active.findLast((node) =>
      path.slice(0, -1).every((key, depth) => node.path[depth] === key),
    );
    console.warn(
      `${chart.where()}: the state ${quote(path.join('.'))} is gone, so it goes to ${quote(near?.path.join('.'))}.`,
    );
  }
}
