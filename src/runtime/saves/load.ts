import type { AnyMachineSnapshot, AnyStateNode, StateValue } from 'xstate';
import { type Chart, compatible, isOrphanTimer } from '../chart/chart.js';
import type { Engine } from '../engine/stepper.js';
import { FramechartError, quote } from '../errors.js';
import { appendTimes, coarsePart } from '../time/clock.js';
import { type Timer, withTimer } from '../time/timers.js';
import { type Implementation, nodesOf, withNodes } from '../xstate/internals.js';
import { copyJson } from './plain-json.js';
import type { Saved, SavedTime } from './save.js';

/** A save, checked against a chart and ready to apply. Its clock stands at 0. */
export interface Loaded {
  readonly snapshot: AnyMachineSnapshot;
  readonly times: number[];
  readonly timers: Timer | undefined;
  /** Entry actions that start the computed delays of states that the chart has gained. */
  readonly restart: Implementation[];
  /** The event that started each invoked actor. */
  readonly invoked: Required<Saved>['invoked'];
  readonly request: unknown;
  readonly classic: unknown;
}

/** Throws the error for a save that cannot be opened. */
export function refuseSave(chart: Chart, problem: string): never {
  throw new FramechartError('BAD_SAVE', `${chart.where()} cannot restore this save: ${problem}. Nothing was changed.`);
}

const MAX_TIMERS = 10_000;

const isRecord = (value: unknown): boolean => typeof value === 'object' && !!value && !Array.isArray(value);
const isSeconds = (value: unknown): boolean => typeof value === 'number' && value > -1e-6 && value < 1e15;
const isTime = (time: SavedTime): boolean =>
  Array.isArray(time) && isSeconds(time[0]) && typeof time[1] === 'number' && Math.abs(time[1]) <= Math.abs(time[0]);
const isPath = (path: unknown): boolean => Array.isArray(path) && path.every((key) => typeof key === 'string');
const isList = <T>(list: T[], isItem: (item: T) => boolean): boolean =>
  Array.isArray(list) && list.every((item) => item && isItem(item));

function damagedField(saved: Saved): string | undefined {
  const { invoked = {} } = saved;
  const sound = {
    status: ['active', 'done', 'stopped'].includes(saved.status),
    states: isList(saved.states, ({ path, time }) => isPath(path) && isTime(time)),
    history: isList(saved.history, ({ path, states }) => isPath(path) && isList(states, isPath)),
    context: isRecord(saved.context),
    timers: isList(
      saved.timers,
      ({ event, id = '', duration, remaining }) =>
        typeof event?.type === 'string' && typeof id === 'string' && isSeconds(duration) && isTime(remaining),
    ),
    invoked: isRecord(invoked) && isList(Object.values(invoked), ({ type }) => typeof type === 'string'),
    nextState: saved.nextState === null || ['string', 'number'].includes(typeof saved.nextState),
  };
  return Object.entries(sound).find(([, isSound]) => !isSound)?.[0];
}

/** Checks a save against an engine's chart. It changes nothing. */
export function loadSave(engine: Engine<unknown>, input: unknown): Loaded {
  const { chart } = engine.settled();
  const { machine } = chart;
  const refuse = (problem: string): never => refuseSave(chart, problem);
  if (!isRecord(input)) refuse(`it is ${quote(input)}, not the object that save() returns (parse text first)`);
  const { version } = input as { version: unknown };
  if (version !== 1) {
    refuse(
      Number.isInteger(version) && Number(version) > 1
        ? `version ${version} needs a newer framechart`
        : 'it has no version: 1',
    );
  }
  const saved = copyJson(input, refuse) as unknown as Saved;
  const damaged = damagedField(saved);
  if (damaged) refuse(`its "${damaged}" field is missing or damaged`);
  if (saved.timers.length > MAX_TIMERS) refuse('it has over 10,000 timers');

  const find = (path: string[], isHistory = false): AnyStateNode => {
    let node = machine.root;
    for (const key of path) {
      const keys = Object.keys(node.states);
      if (!keys.includes(key))
        refuse(`the state ${quote(path.join('.'))} is gone (there are ${keys.map(quote).join(', ') || 'none'})`);
      node = node.states[key];
    }
    return (node.type === 'history') === isHistory ? node : refuse(`${quote(path.join('.'))} is another kind of state`);
  };
  /** Refuses states that cannot be active together. */
  const checkTogether = (nodes: AnyStateNode[]): void => {
    const kept = compatible(nodes);
    const odd = nodes.find((node, index) => node !== kept[index]);
    if (odd) refuse(`${quote(odd.path.join('.'))} cannot be active beside its sibling`);
  };

  const timeOf = new Map(saved.states.map(({ path, time }) => [find(path), time]));
  const listed = [...timeOf.keys()];
  checkTogether(listed);
  if (!timeOf.has(machine.root) || listed.some(({ parent }) => parent && !timeOf.has(parent))) {
    refuse('its "states" field lacks a parent state');
  }
  if (listed.length === 1 && Object.keys(machine.states).length > 0) refuse('its "states" field names no state');
  const valueBelow = (node: AnyStateNode): StateValue =>
    Object.fromEntries(listed.filter(({ parent }) => parent === node).map((child) => [child.key, valueBelow(child)]));
  // XState fills in the initial children and the regions of states that have gained them.
  const resolved = machine.resolveState({ value: valueBelow(machine.root), context: {} });
  if (resolved.status === 'done' && saved.status === 'active') refuse('it is active in a final state');
  const nodes = [...new Set([...listed, ...nodesOf(resolved)])];

  const history = saved.history.map(({ path, states }) => {
    const node = find(path, true);
    const remembered = states.map((each) => find(each));
    checkTogether(remembered);
    const isInside = (each: string[]): boolean =>
      each.length >= path.length && path.slice(0, -1).every((key, at) => each[at] === key);
    if (!states.length || !states.every(isInside)) refuse(`the history of ${quote(path.join('.'))} is damaged`);
    return [node.id, remembered];
  });

  let timers: Timer | undefined;
  const times = appendTimes([], chart.timesLength);
  const restart: Implementation[] = [];
  const pending = new Set(saved.timers.map(({ event }) => event.type));
  for (const { event, id, duration, remaining } of saved.timers) {
    if (isOrphanTimer(event.type, nodes)) refuse(`no active state has the timer ${quote(event.type)}`);
    timers = withTimer(timers, { event, id, duration }, 0, remaining[1], remaining[0]);
  }
  for (const node of nodes) {
    const [seconds, residue] = timeOf.get(node) ?? [0, 0];
    const slot = chart.slotOf(node);
    times[slot] = -coarsePart(seconds);
    times[slot + 1] = -(seconds + times[slot] + residue);
    // An `after` that is not pending and cannot have fired yet is one that the chart has gained.
    for (const action of node.entry as Implementation[]) {
      const { id } = action;
      if (!id?.startsWith('xstate.after.') || pending.has(id) || saved.status !== 'active') continue;
      const milliseconds = chart.delayOf(action);
      if (typeof milliseconds !== 'number') {
        if (!timeOf.has(node)) restart.push(action);
      } else if (milliseconds < Infinity && (milliseconds / 1000 > seconds + 1e-6 || !timeOf.has(node))) {
        const duration = milliseconds / 1000;
        timers = withTimer(timers, { event: { type: id }, id, duration }, times[slot], times[slot + 1], duration);
      }
    }
  }

  const { owner: _forged, ...context } = saved.context;
  const snapshot = withNodes(resolved, nodes, {
    status: saved.status,
    output: saved.output,
    context: 'owner' in engine.data ? { owner: engine.data.owner, ...context } : context,
    historyValue: Object.fromEntries(history),
  });
  return {
    snapshot,
    times,
    timers,
    restart,
    invoked: saved.invoked ?? {},
    request: saved.nextState,
    classic: saved.classic,
  };
}
