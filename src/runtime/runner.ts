import type { Actor, AnyStateMachine, EventFromLogic, InspectionEvent, Observer, SnapshotFrom } from 'xstate';
import { stepsOf } from './chart/step-cache.js';
import { ActorEngine } from './engine/actor-engine.js';
import { ENGINE } from './engine/call.js';
import { type FrameOrder, isSwitchFirst } from './engine/engine.js';
import type { InputOf, OwnerOf, RequestOf, StateKeyOf } from './frame-types.js';
import { RunningChart } from './running-chart.js';
import { withoutOwner } from './xstate/without-owner.js';

/** Options of a `Runner`. */
export interface RunnerOptions<TMachine extends AnyStateMachine = AnyStateMachine> {
  /** What the machine drives. It reaches the context factory as `input.owner`. */
  owner?: OwnerOf<TMachine>;
  /** The rest of the machine's input. */
  input?: InputOf<TMachine>;
  /** `'switch-first'` runs the stay actions last in a frame. */
  order?: FrameOrder;
  /** XState's inspection observer, given to every actor that the Runner starts. It is not shown the owner. */
  inspect?: Observer<InspectionEvent> | ((event: InspectionEvent) => void);
}

/** Runs any XState machine once a frame, on its own game clock. It starts at once, with the entry actions. */
export class Runner<TMachine extends AnyStateMachine = AnyStateMachine> extends RunningChart<
  TMachine,
  SnapshotFrom<TMachine>,
  EventFromLogic<TMachine>,
  StateKeyOf<TMachine>,
  RequestOf<TMachine>
> {
  constructor(machine: TMachine, { owner, input, order, inspect }: RunnerOptions<TMachine> = {}) {
    const { initial, chart } = stepsOf(machine);
    const engine = new ActorEngine(initial.to, chart.timesLength, isSwitchFirst(order));
    super(engine);
    const inspector = typeof inspect === 'object' ? inspect?.next?.bind(inspect) : inspect;
    const given = { owner, ...input };
    if (inspector) engine.needExtras().inspect = withoutOwner(inspector, given.owner);
    engine.start(initial, given);
  }

  /** The XState actor, which is made when it is first needed. Events sent straight to it work. A restore replaces it. */
  get actor(): Actor<TMachine> {
    return this[ENGINE].needActor().actor as unknown as Actor<TMachine>;
  }
}
