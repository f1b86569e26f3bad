import type { AnyActorRef, AnyEventObject, MachineContext } from 'xstate';
import * as xstate from 'xstate';
import type { Choice } from '../chart/chart.js';
import { type Effect, effectOf, stopping } from '../chart/effects.js';
import { evaluate } from '../chart/implementations.js';
import type { Place } from '../chart/place.js';
import type { Alarm } from '../time/timers.js';
import { type Args, type Implementation, type Reference, snapshotWith } from '../xstate/internals.js';
import { type ActorHost, LiveActor } from '../xstate/live-actor.js';
import { ActionArgs, type Call } from './call.js';
import { GameEngine } from './game-engine.js';
import { STOP } from './stepper.js';

/** What `assign` and a context factory are given. They may spawn, which makes the actor there and then. */
class AssignArgs extends ActionArgs {
  declare input: unknown;
  readonly spawn: (...parts: unknown[]) => unknown;

  constructor(engine: ActorEngine, call: Call, place: Place, args: Args) {
    super(engine, args.context, args.event);
    this.spawn = (...parts) => {
      let child: unknown;
      const assignment = ({ spawn }: AssignArgs): void => {
        child = spawn(...parts);
      };
      engine.runBuiltIn(call, place, { action: Object.assign(xstate.assign({}), { assignment }) } as never, args);
      return child;
    };
  }
}

const hasId = (alarm: Alarm, id: unknown): boolean => alarm.id === id;

/** A new context. V8 gives spread copies of one object several shapes, and each hook would have to tell them apart. */
function merged(context: MachineContext, changes?: MachineContext): MachineContext {
  return Object.assign({}, context, changes);
}

function raise(call: Call, event: AnyEventObject): void {
  call.raised ??= [];
  call.raised.push([event, call.chain]);
}

/** The engine for any chart: it adds XState's built-in actions, and the live actor. An Animator needs neither. */
export class ActorEngine extends GameEngine implements ActorHost {
  override self(): AnyActorRef | undefined {
    return this.needActor().actor;
  }

  /** The live actor, made now if there is none: between frames or in the middle of a step alike. */
  needActor(input?: unknown): LiveActor {
    const logic = this.logic();
    const extras = this.needExtras();
    if (extras.live) return extras.live;
    const live = new LiveActor(this, logic, this.snapshot(true), { inspect: extras.inspect, input });
    extras.live = live;
    // One that is made while the initial states are entered is started when they have been.
    if (!this.ownCall()?.held) live.actor.start();
    if (!this.running) live.stop();
    return live;
  }

  receive(from: LiveActor, event: AnyEventObject): void {
    try {
      if (from === this.extras?.live) this.post(event);
    } catch (error) {
      // Another actor sent this, and the error is not its own.
      this.needExtras().error ??= [error];
      this.disturb();
    }
  }

  /** Hands the actor the snapshot that an event has led to. */
  override updateActor(event: AnyEventObject): void {
    const snapshot = this.snapshot();
    this.extras?.live?.actor.update(snapshot, event);
  }

  protected override inspectMicrostep(place: Place, { context, event }: Args, choice: Choice | undefined): void {
    const live = this.extras?.live;
    const snapshot = live && snapshotWith(place.snapshot, { context, children: live.children });
    live?.inspect('microstep', { event, snapshot, _transitions: choice?.transitions ?? [] });
  }

  protected override end(call: Call, place: Place, args: Args): void {
    this.runEffects(call, place, Object.values(this.extras?.live?.children ?? {}).map(stopping), args);
    this.running = false;
    this.setTimers(undefined);
  }

  /** Runs every exit action, innermost first. */
  protected override exitAll(call: Call): void {
    const { place } = this;
    const effects = [...place.active]
      .reverse()
      .flatMap(({ exit }) => exit.map((each) => effectOf(place.chart, each as Reference)));
    call.halted = true;
    this.extras?.live?.inspect('event', { sourceRef: undefined, event: STOP });
    this.replay(call, new ActionArgs(this, this.context, STOP), undefined, {
      effects,
      to: place,
      moved: false,
      isEmpty: false,
    });
    if (this.extras?.live) this.updateActor(STOP);
  }

  /** Has XState carry out one of its own actions, on the live actor. */
  runBuiltIn(call: Call, place: Place, { kind, action, node }: Effect, args: Args, params?: unknown): Args {
    const live = this.needActor();
    const { scope, retries } = live;
    const { resolve, execute, retryResolve } = action as Required<Implementation>;
    const before = snapshotWith(place.traced, { context: args.context, children: live.children });
    const extra = { internalQueue: [], deferredActorIds: node?.invoke.map(({ id }) => id) };
    const [after, resolved, more = []] = resolve(scope, before, args, params, action, extra);
    live.children = after.children;
    for (const raised of extra.internalQueue) raise(call, raised);
    if (retryResolve && node?.invoke.length) retries.push((snapshot) => retryResolve(scope, snapshot, resolved));
    if (kind === 'invoke') live.startedBy.set(action.id as string, args.event);
    if (kind === 'invoke' && node) for (const retry of retries.splice(0)) retry(after);
    if (execute) this.execute(call, action.type, resolved, () => execute(scope, resolved));
    const effects = more.map((reference) => effectOf(place.chart, reference, node));
    return this.runEffects(
      call,
      place,
      effects,
      after === before ? args : new ActionArgs(this, args.context, args.event),
    );
  }

  override makeContext(call: Call, event: AnyEventObject): MachineContext {
    const made = this.place.chart.machine.config.context;
    if (this.extras?.inspect) this.needActor(event.input);
    if (typeof made !== 'function') return made ?? {};
    const args = new AssignArgs(this, call, this.place, { context: {}, event });
    args.input = event.input;
    return merged(made(args));
  }

  protected override perform(call: Call, place: Place, effect: Effect, args: Args): Args {
    const { kind, action, alarm, node } = effect;
    if (kind === 'action') return super.perform(call, place, effect, args);
    const params = evaluate(effect.params, args);
    if (kind === 'assign') {
      const { assignment } = action;
      const given = new AssignArgs(this, call, place, args);
      const changes: MachineContext = {};
      if (typeof assignment === 'function') Object.assign(changes, assignment(given, params));
      else for (const key in assignment) changes[key] = evaluate(assignment[key], given, params);
      return new ActionArgs(this, merged(args.context, changes), args.event);
    }
    if (kind === 'done' || kind === 'output') {
      // The traced `done.state` event gets the output that this machine has just computed for it.
      const extras = (params as AnyEventObject).output || kind === 'output' ? this.needExtras() : undefined;
      const event = { ...(params as AnyEventObject), output: (params as AnyEventObject).output && extras?.output };
      if (!extras || kind === 'done') raise(call, event);
      else {
        extras.output = undefined;
        extras.output = evaluate(node?.output, node?.parent ? args : new ActionArgs(this, args.context, event));
      }
    } else if (kind === 'leave') this.extras?.escort?.link?.end(node?.id as string);
    else if (this.extras?.live || kind === 'builtIn' || kind === 'invoke') {
      return this.runBuiltIn(call, place, effect, args, params);
    } else if (kind === 'cancel') this.cancel(hasId, evaluate(action.sendId, args, params));
    else if (alarm) this.schedule(alarm);
    else {
      const event = evaluate(action.event, args, params) as AnyEventObject;
      const delay = evaluate(place.chart.delayOf(action), args, params);
      if (typeof delay === 'number') this.schedule({ event, id: action.id, duration: delay > 0 ? delay / 1000 : 0 });
      else raise(call, event);
    }
    return args;
  }
}
