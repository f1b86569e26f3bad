// The context of a `StateMachine`'s chart, and the pure functions with which its guards read it and its actions change it.
// A path is the keys that lead to a state, joined by dots. A machine has its state's path, and the outermost has ''.
import type { UserTransition } from './configured-transition.js';

/** A transition that the current state is holding back. `to` is its target's key, or null for an exit. */
export interface Pending {
  readonly to: string | null;
  /** The user's transition. A request has none. */
  readonly userTransition?: UserTransition;
}

/** What is still to be done in the running macrostep. Each kind has an eventless transition that does it. */
export interface Task {
  /**
   * - `ask`: the current state of a machine is asked whether it may be left. `askRegion`: a region is.
   * - `release`: a machine's pending transition goes.
   * - `after`: a transition's `afterTransition` runs. `announce`: the listeners hear of a state that was entered.
   * - `ghost`: the transitions of a ghost state that was entered are tried.
   */
  readonly kind: 'ask' | 'askRegion' | 'release' | 'after' | 'announce' | 'ghost';
  readonly path: string;
  /** For what follows a state's entry: that state's place in a walk that visits children before their parent. */
  readonly rank?: number;
  readonly userTransition?: UserTransition;
}

/** The context. A machine with no exit times, ghosts or callbacks has only an owner. */
export interface ChartContext {
  readonly owner?: unknown;
  /** By a machine's path: whether its current state holds transitions back, and the one that is waiting. */
  readonly holding?: Readonly<Record<string, boolean>>;
  readonly pending?: Readonly<Record<string, Pending | undefined>>;
  /** The first is done next. There are none between macrosteps. */
  readonly tasks?: readonly Task[];
}

/** Whether this is the task to be done next. */
export function isNext({ tasks }: ChartContext, kind: Task['kind'], path: string): boolean {
  return tasks?.[0]?.kind === kind && tasks[0].path === path;
}

/** The context with tasks that come before all others. */
export function withTasks(context: ChartContext, ...tasks: Task[]): ChartContext {
  return { ...context, tasks: [...tasks, ...(context.tasks ?? [])] };
}

/** The context without a task that has been done. */
export function withoutTask(context: ChartContext, kind: Task['kind'], path: string): ChartContext {
  return isNext(context, kind, path) ? { ...context, tasks: context.tasks?.slice(1) } : context;
}

/** The context with the tasks of a state that is being entered. Those of inner states and earlier regions come first. */
export function withEntryTasks(context: ChartContext, rank: number, added: Task[]): ChartContext {
  const { tasks = [] } = context;
  const later = tasks.findIndex((task) => (task.rank ?? Infinity) > rank);
  return { ...context, tasks: tasks.toSpliced(later < 0 ? tasks.length : later, 0, ...added) };
}

/** The context with another pending transition in a machine, or none. */
export function withPending(context: ChartContext, path: string, pending: Pending | undefined): ChartContext {
  return { ...context, pending: { ...context.pending, [path]: pending } };
}

/** The context in which a machine's current state does, or does not, hold transitions back. */
export function withHolding(context: ChartContext, path: string, isHolding: boolean): ChartContext {
  return { ...context, holding: { ...context.holding, [path]: isHolding } };
}

/** The context as a machine enters a state: nothing waits, and the regions of the old state are asked no more. */
export function withNewState(context: ChartContext, path: string, isHolding: boolean): ChartContext {
  const isStale = (task: Task): boolean => task.kind === 'askRegion' && (!path || task.path.startsWith(`${path}.`));
  const tasks = context.tasks?.filter((task) => !isStale(task));
  return { ...withHolding(withPending(context, path, undefined), path, isHolding), tasks };
}
