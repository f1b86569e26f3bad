// Checks each machine of a save against its chart, and works out where it is to be. Nothing is changed here.
import type { AnyActorLogic, AnyStateMachine, AnyStateNode, MachineContext } from 'xstate';
import { type Chart, chartOf } from '../chart/chart.js';
import type { Configuration } from '../chart/configuration.js';
import { isMachine, logicOf, spawnableBy } from '../chart/implementations.js';
import { stepsOf } from '../chart/step-cache.js';
import { compatible } from '../chart/tree.js';
import { ActionArgs } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { quote } from '../errors.js';
import type { ExactTime } from '../time/clock.js';
import type { Refuse, SavedChild, SavedMachine } from './saved.js';

/** A machine of a save that fits its chart. */
export interface Plan {
  readonly saved: SavedMachine;
  /** The ids of the actors that lead to it from the root. */
  readonly path: string[];
  readonly configuration: Configuration;
  /** The times of the states that the save has. The chart may have gained others. */
  readonly times: ReadonlyMap<AnyStateNode, ExactTime>;
  readonly children: ChildPlan[];
}

/** An actor that a restore makes. */
export interface ChildPlan extends SavedChild {
  /** One that has ended may have none. */
  readonly logic: AnyActorLogic | undefined;
  readonly path: string[];
  readonly invoke: AnyStateNode['invoke'][number] | undefined;
  /** For a machine that goes on where it was. */
  readonly plan: Plan | undefined;
}

/** The state at a path of keys, if the chart has it. */
export function nodeAt(machine: AnyStateMachine, path: string[]): AnyStateNode | undefined {
  return path.reduce<AnyStateNode | undefined>(
    (node, key) => (node && Object.hasOwn(node.states, key) ? node.states[key] : undefined),
    machine.root,
  );
}

function findState({ machine }: Chart, path: string[], refuse: Refuse, isHistory = false): AnyStateNode {
  const node = nodeAt(machine, path);
  const name = quote(path.join('.'));
  if (node) return (node.type === 'history') === isHistory ? node : refuse(`${name} is another kind of state`);
  const around = nodeAt(
    machine,
    path.slice(
      0,
      path.findIndex((_, at) => !nodeAt(machine, path.slice(0, at + 1))),
    ),
  );
  return refuse(
    `the state ${name} is gone (there are ${
      Object.keys(around?.states ?? {})
        .map(quote)
        .join(', ') || 'none'
    })`,
  );
}

function checkTogether(nodes: AnyStateNode[], refuse: Refuse): void {
  const kept = compatible(nodes);
  const odd = nodes.find((node, index) => node !== kept[index]);
  if (odd) refuse(`${quote(odd.path.join('.'))} cannot be active beside its sibling`);
}

/** The plan of a machine and of its children. It refuses a save that does not fit. */
export function planMachine(chart: Chart, saved: SavedMachine, path: string[], refuse: Refuse): Plan {
  const times = new Map(saved.states.map((state) => [findState(chart, state.path, refuse), state.time]));
  const listed = [...times.keys()];
  checkTogether(listed, refuse);
  if (!times.has(chart.machine.root) || listed.some(({ parent }) => parent && !times.has(parent))) {
    refuse('its "states" field lacks a parent state');
  }
  const history = saved.history.map(({ path: own, states }): [string, AnyStateNode[]] => {
    const node = findState(chart, own, refuse, true);
    const remembered = states.map((each) => findState(chart, each, refuse));
    checkTogether(remembered, refuse);
    const isInside = (each: string[]): boolean =>
      each.length >= own.length && own.slice(0, -1).every((key, at) => each[at] === key);
    if (!states.length || !states.every(isInside)) refuse(`the history of ${quote(own.join('.'))} is damaged`);
    return [node.id, remembered];
  });
  const configuration = stepsOf(chart.machine).configurationWith(
    listed,
    Object.fromEntries(history),
    saved.status === 'done',
  );
  if (configuration.isDone && saved.status === 'active') refuse('it is active in a final state');
  const children = saved.status === 'active' ? planChildren(configuration, saved, path, refuse) : [];
  return { saved, path, configuration, times, children };
}

/** The save's children in the order that they were made, and then the invoked actors that start afresh. */
function planChildren(
  { active, chart }: Configuration,
  saved: SavedMachine,
  path: string[],
  refuse: Refuse,
): ChildPlan[] {
  const invokes = new Map(active.flatMap(({ invoke }) => invoke.map((each) => [each.id, each] as const)));
  const children = new Map(saved.children?.map((child) => [child.id, child]));
  for (const id of invokes.keys()) if (!children.has(id)) children.set(id, { id });
  const spawnable = saved.children && spawnableBy(chart.machine);
  return [...children.values()].flatMap((child): ChildPlan[] => {
    const { id, spawned, ended, machine } = child;
    const own = [...path, id];
    const refuseChild: Refuse = (problem) => refuse(`in the actor ${quote(id)}, ${problem}`);
    const invoke = invokes.get(id);
    if (ended ? ended === 'stopped' : !invoke && !spawned) return [];
    const logic = (
      invoke ? logicOf(chart.machine, invoke.src) : spawned && spawnable?.get(spawned.src)
    ) as ChildPlan['logic'];
    if (!logic && !ended) refuseChild(`the logic ${quote(spawned?.src)} is gone`);
    if (machine && (machine.status === 'active') === !!ended) refuseChild('its "status" field is damaged');
    const plan = machine && isMachine(logic) ? planMachine(chartOf(logic), machine, own, refuseChild) : undefined;
    return [{ ...child, path: own, logic, invoke, plan }];
  });
}

/** Gives a save's context the fields that JSON left out, and the initial value of each that the chart has gained. */
export function completeContext({ saved, configuration: { chart } }: Plan, engine: Engine, input: () => unknown): void {
  const context: MachineContext = saved.context;
  for (const key of saved.unset ?? []) context[key] = undefined;
  // A context factory is the game's code, and may draw random numbers, so it runs only if it is needed.
  if (chart.contextKeys?.every((key) => Object.hasOwn(context, key))) return;
  let initial = chart.machine.config.context ?? {};
  try {
    const args = new ActionArgs(engine, {}, { type: 'xstate.init' });
    if (typeof initial === 'function') initial = { ...initial(Object.assign(args, { input: input(), spawn() {} })) };
  } catch {
    // Its new fields then start as undefined.
    return;
  }
  chart.contextKeys ??= Object.keys(initial);
  for (const key of Object.keys(initial)) if (!Object.hasOwn(context, key)) context[key] = initial[key];
}
