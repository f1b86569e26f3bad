import type { AnyActorRef, AnyEventObject, AnyMachineSnapshot, AnyStateMachine, MachineContext } from 'xstate';
import type { Effect } from '../chart/effects.js';
import { evaluate } from '../chart/implementations.js';
import type { Place } from '../chart/place.js';
import { NO_DELAY, newTimes, WAKE } from '../time/clock.js';
import type { Timer } from '../time/timers.js';
import { type Args, NO_CHILDREN, nodesOf, snapshotWith } from '../xstate/internals.js';
import type { Inspector, LiveActor } from '../xstate/live-actor.js';
import { type Call, calls, type Hooked, type Subject } from './call.js';
import type { Escorting } from './escorting.js';
import type { Watcher } from './watcher.js';

/** What most machines never have, and so get only on demand. */
export class Extras {
  watcher?: Watcher = undefined;
  escort?: Escorting = undefined;
  live?: LiveActor = undefined;
  inspect?: Inspector = undefined;
  subscribers?: Set<{ next?(snapshot: AnyMachineSnapshot): void; complete?(): void }> = undefined;
  /** An error from an event that no caller was waiting on, for the next call to throw. */
  error?: [unknown] = undefined;
  /** The last one given out, which is given again while nothing has changed. */
  snapshot?: AnyMachineSnapshot = undefined;
  /** Of the final state that was entered last, and then of the machine. */
  output?: unknown = undefined;
  /** It has said that it is stopped. */
  hasWarned?: boolean = undefined;
}

/** Where one running machine is: its place, context, clock and timers, and its actor if it has one. */
export class MachineState implements Hooked, Subject {
  depth = 0;
  extras: Extras | undefined = undefined;
  context = undefined as unknown as MachineContext;
  running = true;
  // These get no field until they have their values, so that V8 knows their types. For `times`, see clock.ts.
  declare place: Place;
  declare times: Float64Array;
  declare at: number;
  declare timers: Timer | undefined;

  constructor(place: Place, timesLength: number) {
    this.place = place;
    [this.times, this.at] = newTimes(timesLength);
    this.timers = undefined;
  }

  current(): this {
    return this;
  }

  /** The place as users see it. A machine whose states can change brings its chart up to date for this. */
  view(): Place {
    return this.place;
  }

  /** The machine that its snapshots and its actor name. */
  logic(): AnyStateMachine {
    return this.view().chart.machine;
  }

  /** How an error message names the machine and its state. */
  where(): string {
    return this.place.chart.where(this.place.leaf);
  }

  /** The call that is running this machine's hooks, if any. */
  ownCall(): Call | undefined {
    return this.depth > 0 ? calls.stack[this.depth] : undefined;
  }

  /** Says that its next frame, or the rest of this one, has more to do than stay actions and guards. */
  disturb(): void {}

  /** Brings the clock up to date, for a machine that does not move its own. */
  syncClock(): void {}

  needExtras(): Extras {
    this.extras ??= new Extras();
    return this.extras;
  }

  timeIn(slot: number): number {
    const { times, at } = this;
    this.syncClock();
    return times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
  }

  /** A step is entering a state. */
  entered({ node, slot }: Effect, args?: Args): void {
    const { times, at } = this;
    times[at + slot] = times[at];
    times[at + slot + 1] = times[at + 1];
    if (this.extras === undefined) return;
    this.extras.watcher?.entered(node as never);
    this.extras.escort?.link?.entered(node as never, slot, args);
  }

  setTimers(first: Timer | undefined): void {
    this.timers = first;
    this.times[this.at + WAKE] = first ? first.coarse + first.fine - NO_DELAY : Infinity;
  }

  /** XState's snapshot as of the last whole macrostep. It is the same object for as long as nothing changes. */
  snapshot(isRunning: boolean = this.running): AnyMachineSnapshot {
    const { snapshot, isDone } = this.view();
    const { context } = this;
    const extras = this.needExtras();
    const { live, snapshot: last } = extras;
    const status = isDone || isRunning ? snapshot.status : 'stopped';
    const children = live?.children ?? NO_CHILDREN;
    const isSame = last?.status === status && last.context === context && last.children === children;
    if (isSame && nodesOf(last) === nodesOf(snapshot)) return last;
    const output = isDone ? extras.output : undefined;
    extras.snapshot = snapshotWith(snapshot, { machine: this.logic(), status, context, children, output });
    return extras.snapshot;
  }

  self(): AnyActorRef | undefined {
    return undefined;
  }

  /**
   * Runs every effect of a microstep that starts from `place`, whichever of them throw. It returns the arguments for
   * what follows, which are new ones if XState would have made a new snapshot.
   */
  runEffects(call: Call, place: Place, effects: Effect[], first: Args): Args {
    let args = first;
    for (let index = 0; index < effects.length; index++) {
      const effect = effects[index];
      const { kind, action, params } = effect;
      try {
        if (kind === 'enter') this.entered(effect, args);
        else if (kind !== 'action' || call.held !== undefined || this.extras?.live)
          args = this.perform(call, place, effect, args);
        else action(args, evaluate(params, args));
      } catch (error) {
        call.fail(error);
      }
    }
    return args;
  }

  protected perform(call: Call, _place: Place, { action, name, params }: Effect, args: Args): Args {
    const given = evaluate(params, args);
    this.execute(call, name, given, () => action(args, given));
    return args;
  }

  /** Does what an action does, in sight of inspectors: now, or once the initial states have been entered. */
  protected execute(call: Call, type: unknown, params: unknown, work: () => void): void {
    const run = (): void => {
      this.extras?.live?.inspect('action', { action: { type, params } });
      work();
    };
    if (!call.held?.push(run)) run();
  }

  protected makeContext(_call: Call, { input }: AnyEventObject): MachineContext {
    return input;
  }

  /** Stops the actor and its children, running no action, and forgets it. */
  dropActor(): void {
    const actor = this.extras?.live?.actor;
    if (this.extras) this.extras.live = undefined;
    actor?._stop();
  }
}
