// What a `StateMachine` adds to a save: for each machine of the tree, all that the chart's own states do not say.
import { quote } from '../../runtime/errors.js';
import { unsavable } from '../../runtime/saves/save.js';
import type { Refuse, Saved } from '../../runtime/saves/saved.js';
import { between, flag, list, optional, record, type Shape, shape, text } from '../../runtime/saves/shape.js';
import type { ExactTime } from '../../runtime/time/clock.js';
import { waitingCoroutine } from '../../runtime/time/coroutine.js';
import { type ClassicEngine, type ClassicSave, classicShape } from '../classic-engine.js';
import type { StateId } from '../state-base.js';
import { LIST } from '../state-node.js';
import type { UserTransition } from './configured-transition.js';
import { type ChartContext, keyOf, type Request, requestFor, VIA, withHold } from './events.js';
import { COROUTINE, type Level, type TreeState } from './level.js';

/** One machine of the tree. Transitions go by their position among those of its current state. */
interface SavedLevel {
  /** The ids that lead to it, and its current state's. */
  path: StateId[];
  id: StateId;
  /** Where that state was in the chart, if it was active, which is where the save has its time. */
  keys?: string[];
  /** `at` is -1 for a request, and `to` is null for an exit. */
  waiting?: { at: number; to: StateId | null };
  isFree: boolean;
  request: StateId | null;
  delays: [at: number, seconds: number][];
}

interface TreeSave extends ClassicSave {
  /** A flat machine's `id` is usually all that there is to say. */
  levels?: SavedLevel[];
  /** The ids that lead to each active `CoState` whose coroutine has ended. */
  ended?: StateId[][];
}

function makeTreeShape(): Shape {
  const isId = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number';
  const id = shape('an id', isId);
  const idOrNull = shape('an id or null', (value) => value === null || isId(value));
  const at = between(-1, 1e9);
  const waiting = optional(record({ at, to: idOrNull }));
  const delays = list(list(at, between(0, 1e15)));
  const level = record({
    path: list(id),
    id,
    keys: optional(list(text)),
    waiting,
    isFree: flag,
    request: idOrNull,
    delays,
  });
  return record({ levels: optional(list(level)), ended: optional(list(list(id))) });
}

const treeShape = /* @__PURE__ */ makeTreeShape();

function idsTo(state: TreeState | undefined): StateId[] {
  return state ? [...idsTo(state.level.parentState), state.id] : [];
}

function levelAt(root: Level, ids: StateId[]): Level | undefined {
  return ids.reduce<Level | undefined>((level, id) => level?.find(id)?.child, root);
}

function transitionsFrom({ node, level }: TreeState): UserTransition[] {
  return [...node[LIST], ...level.any];
}

function saveLevel(state: TreeState, isActive: boolean, { holding }: ChartContext): SavedLevel {
  const { level } = state;
  const { waiting, request, delays = [] } = level;
  const transitions = transitionsFrom(state);
  return {
    path: idsTo(level.parentState),
    id: state.id,
    keys: isActive ? state.compiled.node.path : undefined,
    waiting: waiting && {
      at: transitions.indexOf(waiting[VIA] as never),
      to: level.byKey.get(keyOf(waiting))?.id ?? null,
    },
    isFree: state.isActive && state.hasExitTime && !holding?.[level.path],
    request,
    delays: [...delays]
      .map(([transition, seconds]): [number, number] => [transitions.indexOf(transition), seconds])
      .filter(([at]) => at >= 0),
  };
}

/** The save of a tree whose chart is up to date. */
export function saveTree(root: Level): TreeSave {
  const engine = root.engine as ClassicEngine;
  const active = new Set(root.activeStates());
  const ended: StateId[][] = [];
  for (const state of active) {
    const { hooks, coroutine, isActive, path } = state;
    if (!hooks[COROUTINE] || !isActive) continue;
    if (!coroutine || coroutine.isOver) ended.push(idsTo(state));
    else if (!hooks[COROUTINE].isRestartable) throw unsavable(engine, waitingCoroutine(path));
  }
  const levels = root.levels().flatMap(({ current, parentState }) => {
    return current && (active.has(current) || parentState?.remember)
      ? saveLevel(current, active.has(current), engine.context)
      : [];
  });
  const isFlat = levels.every((each) => !each.path.length && !each.waiting && !each.isFree && !each.delays.length);
  return {
    id: engine.id,
    inside: engine.id !== null,
    args: [],
    levels: isFlat ? undefined : levels,
    ended: ended.length > 0 ? ended : undefined,
  };
}

/** What a restore gives one machine. */
interface LevelPlan extends Pick<Level, 'current' | 'request' | 'delays'> {
  waiting?: Request;
  isFree?: boolean;
  time?: ExactTime;
}

const BLANK: LevelPlan = { current: undefined, request: null, delays: undefined };

function planLevel(level: Level | undefined, saved: SavedLevel, refuse: Refuse): LevelPlan {
  const { path, id, waiting, isFree, request, delays } = saved;
  const gone = (what: unknown): never => refuse(`the state ${quote([...path, what].join('/'))} is gone`);
  const current = (!level?.isParallel && level?.find(id)) || gone(id);
  for (const each of [request, waiting?.to ?? null]) if (each !== null && !current.level.find(each)) gone(each);
  const transitions = transitionsFrom(current);
  let via: UserTransition | undefined;
  if (waiting && waiting.at >= 0) {
    // If transitions have been added or moved since, it is the first that leads to the same state.
    via = [transitions[waiting.at], ...transitions].find((each) => each?.To === waiting.to);
    if (!via) refuse(`the transition that is waiting in ${quote([...path, id].join('/'))} is gone`);
  }
  const timed = delays
    .filter(([at]) => transitions[at]?.isTimedOnEntry)
    .map(([at, seconds]) => [transitions[at], seconds] as const);
  return {
    current,
    request,
    delays: timed.length > 0 ? new Map(timed) : undefined,
    waiting: waiting && requestFor(current.level.path, current.level.find(waiting.to)?.key ?? null, { [VIA]: via }),
    isFree,
  };
}

/**
 * Checks a save against a tree, and rewrites its states for the tree's chart. It gives the function that applies the rest.
 * A state that has become a machine since the save is in its start state.
 */
export function adaptTreeSave(root: Level, saved: Saved, refuse: Refuse): () => void {
  if (classicShape(saved.classic)) refuse('it is not the save of a StateMachine');
  const misfit = treeShape(saved.classic);
  if (misfit) refuse(`its "classic" field is damaged (${misfit.path.slice(1)} should be ${misfit.expected})`);
  const { id, levels, ended = [] } = saved.classic as unknown as TreeSave;
  const keys = saved.states.find(({ path }) => path.length === 1)?.path;
  const flat = id === null ? [] : [{ path: [], id, keys, isFree: false, request: null, delays: [] }];
  const times = new Map(saved.states.map(({ path, time }) => [JSON.stringify(path), time]));
  const plans = new Map<Level | undefined, LevelPlan>();
  for (const each of levels ?? flat) {
    const level = levelAt(root, each.path);
    plans.set(level, { ...planLevel(level, each, refuse), time: times.get(JSON.stringify(each.keys)) });
  }
  if ((plans.get(root)?.current?.id ?? null) !== id)
    refuse('its "classic" field is damaged (its levels lack its state)');

  const active = new Map<TreeState, ExactTime>();
  const enter = (level: Level, outerTime: ExactTime): void => {
    const plan = plans.get(level) ?? { ...BLANK, current: level.find(level.start) };
    if (!level.isParallel) plans.set(level, plan);
    const time = level.isParallel ? outerTime : (plan.time ?? [0, 0]);
    for (const state of level.isParallel
      ? level.states
      : [plan.current ?? refuse(`${quote(level.name)} has no start state`)]) {
      active.set(state, time);
      if (state.child) enter(state.child, time);
    }
  };
  if (id !== null) enter(root, [0, 0]);
  const states = [...active].map(([{ compiled }, time]) => ({ path: compiled.node.path, time }));
  saved.states = [...saved.states.filter(({ path }) => path.length === 0), ...states];
  // The engine reads what the machines remember off the tree.
  saved.history = [];
  // In a save of 0.1.0, an event that was waiting for a child machine names it by ids, and the fields have other names.
  for (const { event } of saved.timers) {
    if (event.isLocal === true) event.isLocalTrigger = true;
    if (Array.isArray(event.within)) event.machinePath = levelAt(root, event.within as StateId[])?.path ?? null;
  }

  return () => {
    const engine = root.engine as ClassicEngine;
    const isRunning = saved.status === 'active';
    const all = root.levels();
    for (const state of all.flatMap((level) => level.states)) {
      state.stopCoroutine();
      state.isActive = isRunning && active.has(state);
    }
    for (const level of all) {
      const { current, request, delays, waiting, isFree } = plans.get(level) ?? BLANK;
      Object.assign(level, { current, request, delays });
      if (current?.hasExitTime && current.isActive)
        engine.context = withHold(engine.context, level.path, !isFree, waiting);
    }
    engine.id = id;
    const over = new Set(ended.map((ids) => JSON.stringify(ids)));
    for (const state of active.keys()) if (isRunning && !over.has(JSON.stringify(idsTo(state)))) state.startCoroutine();
  };
}
