import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, MachineContext } from 'xstate';
import * as xstate from 'xstate';
import type { Configuration } from '../runtime/chart/configuration.js';
import { stepsOf } from '../runtime/chart/step-cache.js';
import { attempt, type Call } from '../runtime/engine/call.js';
import { Engine } from '../runtime/engine/engine.js';
import { linkAnimator } from '../runtime/link/link-animator.js';
import type { Refuse, Saved } from '../runtime/saves/saved.js';
import { flag, record, type Shape, shape } from '../runtime/saves/shape.js';
import { FIRST_SLOT } from '../runtime/time/clock.js';
import { checkXState } from '../runtime/xstate/compatibility.js';
import type { AnimatedState } from './animated-state.js';
import { MachineName, metaByOwnIds } from './machine-name.js';
import type { StateMachineOptions } from './options.js';
import { machineAt } from './rules.js';
import type { StateId } from './state-base.js';

/** A chart has a slot for the root, and then one that all its outermost states share. */
export const STATE_SLOT = FIRST_SLOT + 2;

/** What `FSM` and `StateMachine` add to a save. */
export interface ClassicSave {
  id: StateId | null;
  inside: boolean;
  args: unknown[];
}

/** Checks a `ClassicSave`, but for its id. */
export const classicShape: Shape = /* @__PURE__ */ record({
  inside: flag,
  args: /* @__PURE__ */ shape('a list', (args) => Array.isArray(args) && args.length <= 1000),
});

/** Takes the `nextState` that an `OnClip` has written. */
export const TAKE_REQUEST = 'framechart.request';

let blank: Configuration | undefined;

/** Where a machine is until its first chart is made. */
function blankConfiguration(): Configuration {
  checkXState();
  if (blank) return blank;
  const machine = xstate.createMachine({ initial: 'none', states: { none: {} } });
  blank = stepsOf(machine).configurationIn(machine.root);
  return blank;
}

/**
 * The engine of a class. Its chart is written from its states, and again after each change to them. Machines of one shape
 * share that chart, each under its own name.
 */
export abstract class ClassicEngine extends Engine {
  /** The current state's id. A `StateMachine` has none until it starts. */
  id: StateId | null = null;
  /** The states or transitions have changed since the chart was made. */
  protected isOutdated = true;
  readonly name: MachineName;

  constructor(kind: 'FSM' | 'StateMachine', options: StateMachineOptions) {
    super(blankConfiguration(), kind === 'StateMachine');
    this.name = new MachineName(kind, options);
    linkAnimator(this, options.animator)?.claim();
  }

  /** Moves to the chart of the states that it has now, with no hook run. */
  protected abstract rebuild(): void;
  /** What it adds to a save. */
  abstract saveExtra(): ClassicSave;
  /** Checks what a save adds, and finds its states by id, since a key depends on `names` and on the siblings. */
  abstract adaptSave(saved: Saved, refuse: Refuse): () => void;

  /** Says that the states or transitions have changed. */
  change(): void {
    this.isOutdated = true;
  }

  /** Brings the chart up to date. No microstep may be running. */
  protected refresh(): void {
    if (!this.isOutdated) return;
    const { chart } = this.configuration;
    this.rebuild();
    this.isOutdated = false;
    if (chart === this.configuration.chart) return;
    // The actor keeps its subscribers.
    this.extras?.live?.moveTo(this.snapshot());
    this.extras?.watcher?.reset();
  }

  override handle(call: Call, event: AnyEventObject): void {
    if (this.running) this.refresh();
    super.handle(call, event);
  }

  /** Calls a state's `OnClip`. The frame has read `nextState` by now, so one that it writes is taken after this step. */
  protected callOnClip(state: AnimatedState, event: AnyEventObject): void {
    const { isRequestNew } = this;
    this.isRequestNew = false;
    attempt(() => state.OnClip?.(event.type.slice('clip.'.length), event));
    if (this.isRequestNew) this.post({ type: TAKE_REQUEST });
    else this.isRequestNew = isRequestNew;
  }

  /** What follows a switch sees its outcome, and any states that its hooks have added. */
  override resume(configuration: Configuration, context: MachineContext): Configuration {
    this.configuration = configuration;
    this.context = context;
    this.refresh();
    this.extras?.live?.moveTo(this.snapshot());
    return this.configuration;
  }

  /** A hook sees the chart that its step began on. */
  override view(): Configuration {
    if (this.depth === 0 || this.configuration === blank || this.ownCall()?.notifying) this.refresh();
    return this.configuration;
  }

  override where(): string {
    return machineAt(this.name.title, this.id);
  }

  override logic(): AnyStateMachine {
    return this.name.coverOf(this.view().chart.machine);
  }

  override snapshot(isRunning?: boolean): AnyMachineSnapshot {
    const snapshot = super.snapshot(isRunning);
    if (snapshot.machine !== this.configuration.chart.machine) snapshot.getMeta = metaByOwnIds;
    return snapshot;
  }
}
