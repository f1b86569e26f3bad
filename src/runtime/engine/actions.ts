// Carries out the effects of a microstep: the user's actions, and XState's own. Only some of those need an actor.
import type { AnyActorLogic, AnyActorRef, AnyEventObject, AnyStateMachine, MachineContext } from 'xstate';
import * as xstate from 'xstate';
import type { Configuration } from '../chart/configuration.js';
import { type Effect, effect, effectOf } from '../chart/effects.js';
import { evaluate, isMachine, logicOf } from '../chart/implementations.js';
import type { DelayedEvent } from '../time/timers.js';
import { type Args, type Implementation, snapshotWith } from '../xstate/internals.js';
import type { LiveActor } from '../xstate/live-actor.js';
import { ActionArgs, type Call, spreadable } from './call.js';
import type { Extras } from './extras.js';
import type { Host } from './host.js';

/** What actions act on. */
export interface ActionHost extends Host {
  readonly extras: Extras | undefined;
  needExtras(): Extras;
  needActor(input?: unknown): LiveActor;
  logicForChild(machine: AnyStateMachine, src: unknown): AnyActorLogic;
}

/** What `assign` and a context factory are given. They may spawn, which makes the actor there and then. */
class AssignArgs extends ActionArgs {
  declare input: unknown;
  readonly spawn: (src: unknown, options?: { id?: string; input?: unknown }) => unknown;

  constructor(host: ActionHost, call: Call, configuration: Configuration, args: Args) {
    super(host, args.context, args.event);
    this.spawn = (src, options) => {
      let child: unknown;
      const input = typeof src === 'string' ? evaluate(options?.input, this) : options?.input;
      const id = options?.id ?? `spawned:${host.needExtras().spawns++}`;
      const action = xstate.assign(({ spawn }) => {
        child = (spawn as AssignArgs['spawn'])(sourceFor(host, configuration, src), { ...options, id, input });
        return {};
      });
      runBuiltIn(host, call, configuration, effect('builtIn', { action: action as never }), args);
      return child;
    };
  }
}

const hasId = (delayed: DelayedEvent, id: unknown): boolean => delayed.id === id;

/** A new context. V8 gives spread copies of one object several shapes, and each hook would have to tell them apart. */
function merged(context: MachineContext, changes?: MachineContext): MachineContext {
  return Object.assign({}, context, changes);
}

function raise(call: Call, event: AnyEventObject): void {
  call.raised ??= [];
  call.raised.push([event, call.chain]);
}

/** The context that a machine starts with. `event` holds its input. */
export function initialContext(host: ActionHost, call: Call, event: AnyEventObject): MachineContext {
  const { chart } = host.configuration;
  let context = chart.machine.config.context ?? {};
  if (host.extras?.inspect) host.needActor(event.input);
  if (typeof context === 'function') {
    const args = new AssignArgs(host, call, host.configuration, { context: {}, event });
    args.input = event.input;
    context = merged(context(spreadable(args)));
  }
  chart.contextKeys ??= Object.keys(context);
  return context;
}

/**
 * Runs every effect of a microstep that starts from `configuration`, whichever of them throw. It returns the arguments for
 * what follows, which are new ones if XState would have made a new snapshot.
 */
export function runEffects(
  host: ActionHost,
  call: Call,
  configuration: Configuration,
  effects: Effect[],
  first: Args,
): Args {
  let args = first;
  for (let index = 0; index < effects.length; index++) {
    const effect = effects[index];
    try {
      if (effect.kind === 'enter') enter(host, effect, args);
      else if (effect.kind === 'action') runAction(host, call, effect, args);
      else args = runSpecial(host, call, configuration, effect, args);
    } catch (error) {
      call.fail(error);
    }
  }
  return args;
}

function enter({ clock, extras }: ActionHost, { node, slot }: Effect, args: Args): void {
  clock.enter(slot);
  extras?.watcher?.entered(node as never);
  extras?.clips?.entered(node as never, slot, args);
}

function runAction(host: ActionHost, call: Call, { action, name, params }: Effect, args: Args): void {
  const given = evaluate(params, args);
  if (call.held === undefined && host.extras?.live === undefined) action(spreadable(args), given);
  else execute(host, call, name, given, action.bind(undefined, spreadable(args), given));
}

/** Does what an action does, in sight of inspectors: now, or once the initial states have been entered. */
function execute(host: ActionHost, call: Call, type: unknown, params: unknown, work: () => void): void {
  const run = (): void => {
    host.extras?.live?.inspect('action', { action: { type, params } });
    work();
  };
  if (!call.held?.push(run)) run();
}

/** Any effect that is not one of the user's functions. */
function runSpecial(host: ActionHost, call: Call, configuration: Configuration, effect: Effect, args: Args): Args {
  const { kind, action, delayed, node } = effect;
  const params = evaluate(effect.params, args);
  if (kind === 'assign') {
    const { assignment } = action;
    const given = spreadable(new AssignArgs(host, call, configuration, args));
    const changes: MachineContext = {};
    if (typeof assignment === 'function') Object.assign(changes, assignment(given, params));
    else for (const key in assignment) changes[key] = evaluate(assignment[key], given, params);
    return new ActionArgs(host, merged(args.context, changes), args.event);
  }
  if (kind === 'done') raise(call, withOutput(host, params as AnyEventObject));
  else if (kind === 'output') {
    const extras = host.needExtras();
    const event = withOutput(host, params as AnyEventObject);
    extras.output = undefined;
    extras.output = evaluate(node?.output, node?.parent ? args : new ActionArgs(host, args.context, event));
  } else if (kind === 'leave') host.extras?.clips?.left(node as never);
  else if (host.extras?.live || kind === 'builtIn' || kind === 'invoke') {
    return runBuiltIn(host, call, configuration, effect, args, params);
  } else if (kind === 'cancel') host.clock.cancel(hasId, evaluate(action.sendId, args, params));
  else if (delayed) host.schedule(delayed);
  else {
    const event = evaluate(action.event, spreadable(args), params) as AnyEventObject;
    const delay = evaluate(configuration.chart.delayOf(action), args, params);
    if (typeof delay === 'number') host.schedule({ event, id: action.id, duration: delay > 0 ? delay / 1000 : 0 });
    else raise(call, event);
  }
  return args;
}

/** A traced `done.state` event, with the output that this machine has just computed for it. */
function withOutput(host: ActionHost, event: AnyEventObject): AnyEventObject {
  return { ...event, output: event.output && host.extras?.output };
}

/** What XState is to spawn for a name or some logic. A machine gets logic that runs it on an engine. */
function sourceFor(host: ActionHost, { chart }: Configuration, src: unknown): unknown {
  const logic = logicOf(chart.machine, src);
  return isMachine(logic) ? host.logicForChild(logic, src) : src;
}

/** An id for a `spawnChild` that has none. Nothing would ever remove such children, so those that have ended go now. */
function unnamedChildId(host: ActionHost, live: LiveActor): string {
  const isKept = ([id, child]: [string, AnyActorRef | undefined]): boolean =>
    !id.startsWith('spawnChild:') || child?.getSnapshot().status === 'active';
  live.children = Object.fromEntries(Object.entries(live.children).filter(isKept));
  return `spawnChild:${host.needExtras().spawns++}`;
}

/** Has XState carry out one of its own actions, on the live actor. */
function runBuiltIn(
  host: ActionHost,
  call: Call,
  configuration: Configuration,
  effect: Effect,
  args: Args,
  params?: unknown,
): Args {
  const { kind, action, node } = effect;
  const live = host.needActor();
  const { scope, retries } = live;
  const { resolve, execute: carryOut, retryResolve } = action as Required<Implementation>;
  const id = action.src && (action.id ?? unnamedChildId(host, live));
  const before = snapshotWith(configuration.snapshot, { context: args.context, children: live.children });
  const fields = action.src ? { ...action, id, src: sourceFor(host, configuration, action.src) } : action;
  const extra = { internalQueue: [], deferredActorIds: node?.invoke.map((each) => each.id) };
  const [after, resolved, more = []] = resolve(
    scope,
    before,
    spreadable(args),
    params,
    fields as Implementation,
    extra,
  );
  live.children = after.children;
  for (const raised of extra.internalQueue) raise(call, raised);
  if (retryResolve && node?.invoke.length) retries.push((snapshot) => retryResolve(scope, snapshot, resolved));
  if (kind === 'invoke') live.startedBy.set(action.id as string, args.event);
  if (kind === 'invoke' && node) for (const retry of retries.splice(0)) retry(after);
  if (carryOut) execute(host, call, action.type, resolved, () => carryOut(scope, resolved));
  const effects = more.map((reference) => effectOf(configuration.chart, reference, node));
  const next = after === before ? args : new ActionArgs(host, args.context, args.event);
  return runEffects(host, call, configuration, effects, next);
}
