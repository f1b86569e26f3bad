import type { AnyEventObject, AnyMachineSnapshot } from 'xstate';
import * as xstate from 'xstate';
import { type Effect, effectOf } from '../chart/effects.js';
import { evaluate } from '../chart/implementations.js';
import type { Place } from '../chart/place.js';
import type { Alarm } from '../time/timers.js';
import { type Args, type Implementation, snapshotWith } from '../xstate/internals.js';
import { ActionArgs, type Call, ENGINE } from './call.js';
import type { MachineState } from './machine-state.js';

/** What `assign` and a context factory are given. They may spawn, which makes the actor there and then. */
class AssignArgs extends ActionArgs {
  readonly input: unknown;
  readonly spawn: (...parts: unknown[]) => unknown;

  constructor(machine: MachineState, call: Call, place: Place, args: Args) {
    super(machine, args.context, args.event);
    this.input = args.event.type === 'xstate.init' ? args.event.input : undefined;
    this.spawn = (...parts) => {
      let child: unknown;
      const assignment = ({ spawn }: AssignArgs): void => {
        child = spawn(...parts);
      };
      const action = Object.assign(xstate.assign({}) as Implementation, { assignment });
      runBuiltIn(machine, call, place, { action } as Effect, args);
      return child;
    };
  }

  override get self(): Args['self'] {
    return (this[ENGINE] as MachineState).needActor().actor;
  }
}

const hasId = (alarm: Alarm, id: unknown): boolean => alarm.id === id;

/** The context that a machine starts with. */
export function initialContext(machine: MachineState, call: Call, event: AnyEventObject): Args['context'] {
  const { place } = machine;
  const made = place.chart.machine.config.context;
  if (typeof made !== 'function') return made ?? {};
  return { ...made(new AssignArgs(machine, call, place, { context: {}, event })) };
}

/**
 * Runs every effect of a microstep that starts from `place`, whichever of them throw. It returns the arguments for
 * what follows, which are new ones if XState would have made a new snapshot.
 */
export function runEffects(machine: MachineState, call: Call, place: Place, effects: Effect[], first: Args): Args {
  let args = first;
  for (let index = 0; index < effects.length; index++) {
    const effect = effects[index];
    const { kind, action, params } = effect;
    try {
      if (kind === 'enter') machine.entered(effect);
      else if (kind === 'action' && call.held === undefined && machine.extras?.live === undefined)
        action(args, evaluate(params, args));
      else args = runEffect(machine, call, place, effect, args);
    } catch (error) {
      call.fail(error);
    }
  }
  return args;
}

function runEffect(machine: MachineState, call: Call, place: Place, effect: Effect, args: Args): Args {
  const { kind, action, alarm, node } = effect;
  const params = evaluate(effect.params, args);
  const live = machine.extras?.live;
  if (kind === 'action') {
    execute(machine, call, effect.name, params, () => action(args, params));
  } else if (kind === 'assign') {
    const { assignment } = action;
    const given = new AssignArgs(machine, call, place, args);
    const changes: Record<string, unknown> =
      typeof assignment === 'function' ? (assignment(given, params) as never) : {};
    if (typeof assignment !== 'function')
      for (const key in assignment) changes[key] = evaluate(assignment[key], given, params);
    return new ActionArgs(machine, { ...args.context, ...changes }, args.event);
  } else if (kind === 'done') {
    raise(call, withOutput(machine, params));
  } else if (kind === 'output') {
    const event = node?.parent ? args.event : withOutput(machine, params);
    const extras = machine.needExtras();
    extras.output = undefined;
    extras.output = evaluate(node?.output, new ActionArgs(machine, args.context, event));
  } else if (live || kind === 'builtIn' || kind === 'invoke' || typeof action.event === 'string') {
    return runBuiltIn(machine, call, place, effect, args, params);
  } else if (kind === 'cancel') {
    machine.cancel(hasId, evaluate(action.sendId, args, params));
  } else if (alarm) {
    machine.schedule(alarm);
  } else {
    const event = evaluate(action.event, args, params) as AnyEventObject;
    const delay = evaluate(place.chart.delayOf(action), args, params);
    if (typeof delay === 'number') machine.schedule({ event, id: action.id, duration: delay > 0 ? delay / 1000 : 0 });
    else raise(call, event);
  }
  return args;
}

function raise(call: Call, event: AnyEventObject): void {
  call.raised ??= [];
  call.raised.push([event, call.chain]);
}

/** A traced `done.state` event, with the output that this machine has just computed for it. */
function withOutput(machine: MachineState, traced: unknown): AnyEventObject {
  const event = traced as AnyEventObject;
  return { ...event, output: event.output && machine.extras?.output };
}

/** Does what an action does, in sight of inspectors: now, or once the initial states have been entered. */
function execute(machine: MachineState, call: Call, type: unknown, params: unknown, work: () => void): void {
  const run = (): void => {
    machine.extras?.live?.inspect('action', { action: { type, params } });
    work();
  };
  if (call.held) call.held.push(run);
  else run();
}

/** Has XState carry out one of its own actions, on the live actor. */
function runBuiltIn(
  machine: MachineState,
  call: Call,
  place: Place,
  effect: Effect,
  args: Args,
  params?: unknown,
): Args {
  const { kind, action, node } = effect;
  const live = machine.needActor();
  const { scope, retries } = live;
  const { context, event } = args;
  const before = snapshotWith(place.traced, { context, children: live.children });
  const extra = { internalQueue: [], deferredActorIds: node?.invoke.map(({ id }) => id) };
  const { resolve } = action as Required<Implementation>;
  const [after, resolved, more] = resolve(scope, before, args, params, action, extra);
  live.children = after.children;
  for (const raised of extra.internalQueue) raise(call, raised);
  if (action.retryResolve && node?.invoke.length) {
    retries.push((snapshot: AnyMachineSnapshot) => action.retryResolve?.(scope, snapshot, resolved));
  }
  if (kind === 'invoke') {
    live.startedBy.set(action.id as string, event);
    if (node) for (const retry of retries.splice(0)) retry(after);
  }
  if (action.execute) execute(machine, call, action.type, resolved, () => action.execute?.(scope, resolved));
  const next = after === before ? args : new ActionArgs(machine, context, event);
  const effects = more?.map((reference) => effectOf(place.chart, reference, node));
  return effects ? runEffects(machine, call, place, effects, next) : next;
}
