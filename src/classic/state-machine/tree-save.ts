// What a nested machine adds to a save: for each level, all that the chart's own states do not say.
import type { AnyStateNode } from 'xstate';
import { quote } from '../../runtime/errors.js';
import type { Saved, SavedTime } from '../../runtime/saves/save.js';
import { between, flag, list, optional, record, type Shape, shape, text } from '../../runtime/saves/shape.js';
import { type ClassicSave, classicShape } from '../classic-engine.js';
import type { StateId } from '../state-base.js';
import { type ChartContext, type Pending, withHolding, withPending } from './chart-context.js';
import type { UserTransition } from './configured-transition.js';
import type { Level, TreeState } from './level.js';
import type { CompiledState } from './tree-chart.js';

/** One machine of the tree. Transitions go by their place among those of its current state. */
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

function makeLevelsShape(): Shape {
  const isId = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number';
  const id = shape('an id', isId);
  const idOrNull = shape('an id or null', (value) => value === null || isId(value));
  const at = between(-1, 1e9);
  const waiting = optional(record({ at, to: idOrNull }));
  const delays = list(list(at, between(0, 1e15)));
  return optional(
    list(record({ path: list(id), id, keys: optional(list(text)), waiting, isFree: flag, request: idOrNull, delays })),
  );
}

const levelsShape = /* @__PURE__ */ makeLevelsShape();

/** The history state of a child that remembers. */
export function historyOf({ node }: CompiledState): AnyStateNode | undefined {
  return node.type === 'compound' && node.initial.target[0].type === 'history' ? node.initial.target[0] : undefined;
}

/** The save of a tree whose chart is up to date. */
export function saveTree(root: Level): ClassicSave & { levels?: SavedLevel[] } {
  const { holding }: ChartContext = root.engine?.context ?? {};
  const active = new Set(root.line());
  const levels = root.tree().flatMap((level): SavedLevel[] => {
    const { current, path, pending, request, holder } = level;
    if (!current || !(active.has(current) || holder?.remember)) return [];
    const userTransitions = level.transitionsFrom(current);
    const delays = [...(level.delays ?? [])].map(([userTransition, seconds]): [number, number] => [
      userTransitions.indexOf(userTransition),
      seconds,
    ]);
    return [
      {
        path,
        id: current.id,
        keys: active.has(current) ? current.compiled.node.path : undefined,
        waiting: pending && {
          at: userTransitions.indexOf(pending.userTransition as UserTransition),
          to: level.byKey.get(pending.to as string)?.id ?? null,
        },
        isFree: current.holds && !holding?.[level.keyPath],
        request,
        delays: delays.filter(([at]) => at >= 0),
      },
    ];
  });
  // A flat machine's id is usually all that there is to say.
  const isPlain = levels.every((each) => !each.path.length && !each.waiting && !each.isFree && !each.delays.length);
  return { id: root.current?.id ?? null, inside: !!root.current, args: [], levels: isPlain ? undefined : levels };
}

type Plan = Pick<Level, 'current' | 'request' | 'delays'> & { pending: Pending | undefined; isFree: boolean };

const BLANK: Plan = { current: undefined, pending: undefined, isFree: false, request: null, delays: undefined };

function planOf(level: Level | undefined, saved: SavedLevel, refuse: (problem: string) => never): Plan {
  const { path, id, waiting, isFree, request, delays } = saved;
  const gone = (what: unknown): never => refuse(`the state ${quote([...path, what].join('/'))} is gone`);
  const current = (!level?.isParallel && level?.find(id)) || gone(id);
  for (const each of [request, waiting?.to ?? null]) if (each !== null && !current.level.find(each)) gone(each);
  const userTransitions = current.level.transitionsFrom(current);
  let userTransition: UserTransition | undefined;
  if (waiting && waiting.at >= 0) {
    // If transitions have been added or moved since, it is the first that leads to the same place.
    const fits = (each: UserTransition | undefined): boolean => each?.To === waiting.to;
    userTransition = fits(userTransitions[waiting.at]) ? userTransitions[waiting.at] : userTransitions.find(fits);
    if (!userTransition) refuse(`the transition that is waiting in ${quote([...path, id].join('/'))} is gone`);
  }
  const timed = delays
    .filter(([at]) => userTransitions[at]?.isTimedOnEntry)
    .map(([at, seconds]) => [userTransitions[at], seconds] as const);
  const pending = waiting && { to: current.level.find(waiting.to)?.key ?? null, userTransition };
  return { current, pending, isFree, request, delays: timed.length > 0 ? new Map(timed) : undefined };
}

/**
 * Checks a save against a tree, and rewrites its states and history for the tree's chart. It gives the function that
 * applies the rest, to the tree and to a context. A flat machine's save opens too: a state that has since become a machine is in its start state.
 */
export function adaptTreeSave(
  root: Level,
  saved: Saved,
  refuse: (problem: string) => never,
): (context: ChartContext) => ChartContext {
  if (classicShape(saved.classic)) refuse('it is not the save of a StateMachine');
  const { id, levels } = saved.classic as unknown as ClassicSave & { levels?: SavedLevel[] };
  const misfit = levelsShape(levels);
  if (misfit) refuse(`its "classic" field is damaged (levels${misfit.path} should be ${misfit.expected})`);
  const keys = saved.states.find(({ path }) => path.length === 1)?.path;
  const flat = id === null ? [] : [{ path: [], id, keys, isFree: false, request: null, delays: [] }];
  const times = new Map(saved.states.map(({ path, time }) => [JSON.stringify(path), time]));
  const plans = new Map<Level, Plan & { time?: SavedTime }>();
  for (const each of levels ?? flat) {
    const level = root.at(each.path);
    plans.set(level as Level, { ...planOf(level, each, refuse), time: times.get(JSON.stringify(each.keys)) });
  }
  if ((plans.get(root)?.current?.id ?? null) !== id)
    refuse('its "classic" field is damaged (its levels lack its state)');

  const active: TreeState[] = [];
  const visit = (member: TreeState, time: SavedTime): void => {
    const { child, compiled } = member;
    active.push(member);
    saved.states.push({ path: compiled.node.path, time });
    if (child?.isParallel) for (const region of child.members) visit(region, time);
    else if (child) enter(child);
  };
  const enter = (level: Level): void => {
    const plan = plans.get(level) ?? { ...BLANK, current: level.find(level.start), time: undefined };
    plans.set(level, plan);
    visit(plan.current ?? refuse(`${quote(level.name)} has no start state`), plan.time ?? [0, 0]);
  };
  saved.states = saved.states.filter(({ path }) => path.length === 0);
  if (id !== null) enter(root);
  // The check of a save wants some state, so one that has not started borrows the first.
  else if (root.members[0]) saved.states.push({ path: [root.members[0].key], time: [0, 0] });
  saved.history = [...plans].flatMap(([{ holder }, { current }]) => {
    const history = holder && historyOf(holder.compiled);
    return history && current ? [{ path: history.path, states: [current.compiled.node.path] }] : [];
  });

  return (restored) => {
    let context = restored;
    for (const level of root.tree()) {
      const { current, pending, isFree, request, delays } = plans.get(level) ?? BLANK;
      Object.assign(level, { current, request, delays });
      if (current?.holds) context = withHolding(withPending(context, level.keyPath, pending), level.keyPath, !isFree);
      for (const member of level.members) member.isActive = false;
    }
    for (const member of active) member.isActive = saved.status === 'active';
    return context;
  };
}
