import {
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type EventFromLogic,
  type SnapshotFrom,
  toObserver,
} from 'xstate';
import { ActorEngine, type Inspect } from './actor-engine.js';
import { chartOf } from './chart/chart.js';
import { type FrameOrder, isSwitchFirst } from './engine/engine.js';
import type { InputOf, OwnerOf, RequestOf, StateKeyOf } from './frame-types.js';
import { caught } from './guarded-machine.js';
import { takeShortcut } from './replay/shortcut.js';

/** Options of a `Runner`. */
export interface RunnerOptions<TMachine extends AnyStateMachine = AnyStateMachine> {
  /** What the machine drives. It reaches the context factory as `input.owner`. */
  owner?: OwnerOf<TMachine>;
  /** The rest of the machine's input. */
  input?: InputOf<TMachine>;
  /** `'switch-first'` runs the stay actions last in a frame. */
  order?: FrameOrder;
  /** XState's inspection observer, given to every actor that the Runner starts. */
  inspect?: Inspect;
}

/** Runs any XState machine once a frame, on its own game clock. It starts at once, with the entry actions. */
export class Runner<TMachine extends AnyStateMachine = AnyStateMachine> extends ActorEngine<
  TMachine,
  SnapshotFrom<TMachine>,
  EventFromLogic<TMachine>,
  StateKeyOf<TMachine>,
  RequestOf<TMachine>
> {
  constructor(machine: TMachine, options: RunnerOptions<TMachine> = {}) {
    const chart = chartOf(machine);
    super(chart.timesLength);
    this.switchFirst = isSwitchFirst(options.order);
    // An observer that threw inside XState would leave the actor's mailbox stuck.
    const observe = options.inspect && toObserver(options.inspect).next;
    this.inspect = observe && (caught(observe as never) as never);
    // Until the initial states are entered there is only the chart, which an error must be able to name.
    this.configuration = { chart } as never;
    this.begin(() => this.boot(chart, { owner: options.owner, ...options.input }));
  }

  /** @internal */
  override shortcut(snapshot: AnyMachineSnapshot, event: AnyEventObject): AnyMachineSnapshot | undefined {
    const { chosen } = this;
    // Stopping and restoring have transitions of their own making, with no event type.
    return chosen?.[0].eventType && !this.isInspected
      ? takeShortcut(this as never, snapshot, event, chosen)
      : undefined;
  }
}
