import type { AnyStateMachine, AnyStateNode, MachineContext } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { type Effect, effectOf, invoking } from '../chart/effects.js';
import { evaluate } from '../chart/implementations.js';
import { stepsOf } from '../chart/step-cache.js';
import { compatible } from '../chart/tree.js';
import { runEffects } from '../engine/actions.js';
import { ActionArgs, attempt } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote, reentrantCall } from '../errors.js';
import { frameHooksOf, needFrameHooks } from '../link/frame-hooks.js';
import { coarsePart } from '../time/seconds.js';
import { type Timer, withTimer } from '../time/timers.js';
import { type Implementation, nodesOf } from '../xstate/internals.js';
import { copyJson } from './plain-json.js';
import { isOrphanTimer, type Saved, type SavedTime } from './save.js';
import { between, list, oneOf, optional, record, type Shape, shape, text } from './shape.js';

const MAX_TIMERS = 10_000;

/** The event of what a restore starts. */
const RESTORE = { type: 'framechart.restore' };

function makeSaveShape(): Shape {
  const seconds = between(-1e-6, 1e15);
  const pair = list(seconds, between(-1e15, 1e15));
  const time = shape('a time', (value) => {
    const parts = value as SavedTime;
    return !pair(parts) && Math.abs(parts[1]) <= Math.abs(parts[0]);
  });
  const path = list(text);
  const event = record({ type: text });
  return record({
    status: oneOf('active', 'done', 'stopped'),
    states: list(record({ path, time })),
    history: list(record({ path, states: list(path) })),
    context: record({}),
    timers: list(record({ event, id: optional(text), duration: seconds, remaining: time })),
    unset: optional(path),
    invoked: optional(record({}, event)),
    buffered: optional(record({ seconds })),
    playing: optional(record({}, text)),
    nextState: shape('a name', (value) => value === null || typeof value === 'string' || typeof value === 'number'),
  });
}

const saveShape = /* @__PURE__ */ makeSaveShape();

/** A copy of a save, if it is plain JSON of the right version and shape. */
function validateSave(input: unknown, refuse: (problem: string) => never): Saved {
  if (record({})(input)) refuse(`it is ${quote(input)}, not the object that save() returns (parse text first)`);
  const { version } = input as { version: number };
  if (version !== 1) {
    refuse(version > 1 && version % 1 === 0 ? `version ${version} needs a newer framechart` : 'it has no version: 1');
  }
  const saved = copyJson(input, refuse) as unknown as Saved;
  const misfit = saveShape(saved);
  if (misfit) {
    const { path, expected } = misfit;
    refuse(`its "${/\w+/.exec(path)}" field is missing or damaged (${path.slice(1)} should be ${expected})`);
  }
  return saved.timers.length > MAX_TIMERS ? refuse('it has over 10,000 timers') : saved;
}

/** What `FSM` and `StateMachine` add: it checks and edits the save's copy, and returns its own part of the restore. */
export type SaveAdapter = (saved: Saved, refuse: (problem: string) => never) => () => void;

/** The chart that a machine moves to as it is restored, and the context that it takes along. */
interface Replacement {
  readonly chart: Chart;
  readonly context: MachineContext;
}

/** The context that a chart would start with, as far as that can be told without an actor. */
export function defaultsOf({ config: { context } }: AnyStateMachine, input: object): object {
  try {
    return typeof context === 'function' ? context({ input } as never) : context;
  } catch {
    // Its new fields then start as undefined.
    return {};
  }
}

/** A save's context, with the machine's own owner and the initial value of each field that the chart has gained. */
function contextFrom(saved: Saved, { context: now, configuration, input }: Engine): MachineContext {
  const { owner: _forged, ...rest } = saved.context;
  const context: MachineContext = 'owner' in now ? { owner: now.owner, ...rest } : rest;
  const missing = Object.keys(now).filter((key) => !Object.hasOwn(context, key));
  // An older save has no `unset`, so any field that it lacks may have been undefined.
  const { unset = missing } = saved;
  const gained = missing.filter((key) => !unset.includes(key));
  const defaults: MachineContext =
    (gained.length > 0 && defaultsOf(configuration.chart.machine, { ...context, ...input })) || {};
  for (const key of gained) if (Object.hasOwn(defaults, key)) context[key] = defaults[key];
  // They stay as fields, so that the next save tells them from new ones too.
  for (const key of missing) if (unset.includes(key)) context[key] = undefined;
  return context;
}

/** Puts a machine back as a save had it, or refuses the save whole. No action runs, but invoked actors start afresh. */
export function restoreEngine(engine: Engine, input: unknown, adapt?: SaveAdapter, into?: Replacement): void {
  if (engine.ownCall()) throw reentrantCall(engine.where(), 'restore');
  const { chart } = into ?? engine.view();
  const { root } = chart.machine;
  const refuse = (problem: string): never => {
    const message = `Machine ${quote(engine.logic().id)} cannot restore this save: ${problem}. Nothing was changed.`;
    throw new FramechartError('BAD_SAVE', message);
  };
  const saved = validateSave(input, refuse);
  const restoreRest = adapt?.(saved, refuse);
  const { invoked = {}, nextState: request, buffered, animator, playing = {} } = saved;
  let { status } = saved;

  const find = (path: string[], isHistory = false): AnyStateNode => {
    let node = root;
    for (const key of path) {
      if (!Object.hasOwn(node.states, key)) {
        const keys = Object.keys(node.states).map(quote).join(', ');
        refuse(`the state ${quote(path.join('.'))} is gone (there are ${keys || 'none'})`);
      }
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
  if (!timeOf.has(root) || listed.some(({ parent }) => parent && !timeOf.has(parent))) {
    refuse('its "states" field lacks a parent state');
  }
  if (listed.length === 1 && chart.states.size > 1 && !into) refuse('its "states" field names no state');
  const history = saved.history.map(({ path, states }): [string, AnyStateNode[]] => {
    const node = find(path, true);
    const remembered = states.map((each) => find(each));
    checkTogether(remembered);
    const isInside = (each: string[]): boolean =>
      each.length >= path.length && path.slice(0, -1).every((key, at) => each[at] === key);
    if (!states.length || !states.every(isInside)) refuse(`the history of ${quote(path.join('.'))} is damaged`);
    return [node.id, remembered];
  });
  const configuration = stepsOf(chart.machine).configurationWith(listed, history, status === 'done' && !into);
  if (into && status !== 'stopped') status = configuration.isDone ? 'done' : 'active';
  if (configuration.isDone && status === 'active') refuse('it is active in a final state');
  const nodes = nodesOf(configuration.snapshot);

  let timers: Timer | undefined;
  const times = new Float64Array(chart.timesLength);
  const restart: Effect[] = [];
  // On another chart, a delay that the old one lacked is due at once if its state has outlasted it.
  const isNew = (type: string): boolean => !!into && isOrphanTimer(type, engine.configuration.active);
  const pending = new Set(saved.timers.map(({ event }) => event.type));
  for (const { event, id, duration, remaining } of saved.timers) {
    if (isOrphanTimer(event.type, nodes)) refuse(`no active state has the timer ${quote(event.type)}`);
    timers = withTimer(timers, { event, id, duration }, 0, remaining[1], remaining[0]);
  }
  for (const node of nodes) {
    const [seconds, residue] = timeOf.get(node) ?? [0, 0];
    const { slot } = chart.factsOf(node);
    times[slot] = -coarsePart(seconds);
    times[slot + 1] = -(seconds + times[slot] + residue);
    // An `after` that is not pending and cannot have fired yet is one that the chart has gained.
    for (const action of node.entry as Implementation[]) {
      const { id } = action;
      if (!id?.startsWith('xstate.after.') || pending.has(id) || status !== 'active') continue;
      const gained = effectOf(chart, action);
      const { delayed } = gained;
      if (!delayed) {
        if (!timeOf.has(node)) restart.push(gained);
      } else if (delayed.duration < Infinity && (delayed.duration > seconds + 1e-6 || !timeOf.has(node) || isNew(id))) {
        timers = withTimer(timers, delayed, times[slot], times[slot + 1], Math.max(delayed.duration, seconds));
      }
    }
  }

  for (const each of into ? [] : [request, ...(buffered ? [buffered.request] : [])]) {
    if (!engine.isNoRequest(each) && !engine.eventFor(each)) refuse(`its nextState, ${quote(each)}, is gone`);
  }
  const context = into?.context ?? contextFrom(saved, engine);
  const running = status === 'active';
  const invokes = (running ? configuration.active : []).flatMap((node) =>
    node.invoke.map((invoke) => {
      const args = new ActionArgs(engine, context, Object.hasOwn(invoked, invoke.id) ? invoked[invoke.id] : RESTORE);
      try {
        evaluate(invoke.input, args);
      } catch (error) {
        refuse(`the input of ${quote(invoke.id)} threw ${error}`);
      }
      return [invoking(node, invoke), args] as const;
    }),
  );

  const link = frameHooksOf(engine)?.link;
  if (animator !== undefined && !link) refuse('it holds the save of an animator, and this machine has no animator');
  if (into) link?.check(chart);
  const restoreAnimator = animator === undefined ? undefined : link?.adapter.planRestore(animator);

  // An error held from before the restore belongs to a history that is being thrown away.
  if (engine.extras || configuration.isDone) {
    Object.assign(engine.needExtras(), { error: undefined, hasWarned: false, output: saved.output });
  }
  engine.during('restore', (call) => {
    engine.clock.reserve(chart.timesLength);
    engine.clock.times.set(times, engine.clock.at);
    engine.reset(configuration, running, timers);
    Object.assign(engine, { context, request, isRequested: true });
    restoreRest?.();
    if (buffered || frameHooksOf(engine)) needFrameHooks(engine).buffer(buffered?.request, buffered?.seconds ?? 0);
    if (restoreAnimator) attempt(restoreAnimator);
    link?.resume(animator === undefined ? {} : playing);
    link?.[status === 'stopped' ? 'release' : 'claim']();
    if (engine.extras?.inspect) engine.needActor();
    runEffects(engine, call, configuration, restart, new ActionArgs(engine, context, RESTORE));
    for (const [effect, args] of invokes) runEffects(engine, call, configuration, [effect], args);
    const actor = engine.extras?.live?.actor;
    if (actor && running) engine.updateActor(RESTORE);
    // A restore runs no hook, so what the new children have already sent waits for the next frame.
    for (const [event] of call.queue?.splice(0) ?? []) {
      engine.schedule({ event, id: undefined, duration: 0, source: actor, target: actor });
    }
    engine.announceReset(call);
  });
}
