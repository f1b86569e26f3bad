import type { Actor, AnyStateMachine, EventFromLogic, InspectionEvent, Observer, SnapshotFrom } from 'xstate';
import { stepsOf } from './chart/step-cache.js';
import { initialContext } from './engine/actions.js';
import { ENGINE } from './engine/call.js';
import { childLogic } from './engine/child-engine.js';
import { Engine, type FrameOrder } from './engine/engine.js';
import { FramechartError } from './errors.js';
import type { InputOf, Ownerless, OwnerOf, RequestOf, StateKeyOf, WithOwner } from './frame-types.js';
import type { Animated } from './link/animator-adapter.js';
import { linkAnimator } from './link/link-animator.js';
import { ANY, checkOptions, oneOfRule, type Rule } from './options.js';
import { RunningChart } from './running-chart.js';
import { restoreEngine } from './saves/load.js';
import { replaceChart } from './saves/replace.js';
import type { Saved } from './saves/saved.js';
import { withoutOwner } from './xstate/without-owner.js';

/** Options of a `Runner`. */
export interface RunnerOptions<TMachine extends AnyStateMachine = AnyStateMachine> {
  /** What the machine drives. It reaches the context factory as `input.owner`. */
  owner?: OwnerOf<TMachine>;
  /** The rest of the machine's input. */
  input?: InputOf<TMachine>;
  /** `'switch-first'` runs the stay actions last in a frame. */
  order?: FrameOrder;
  /** What its states' `meta.play` and `meta.set` act on. `FSMRun` then runs the animator too. */
  animator?: Animated;
  /** A save to start from. No entry action runs. */
  saved?: Saved;
  /** XState's inspection observer, given to every actor that the Runner starts. It is not shown the owner. */
  inspect?: Observer<InspectionEvent> | ((event: InspectionEvent) => void);
}

/** The rule for the option `order`. */
export const ORDER: Rule = /* @__PURE__ */ oneOfRule('stay-first', 'switch-first');

/** The checks of `RunnerOptions`. */
export const RUNNER_RULES: Readonly<Record<keyof RunnerOptions, Rule>> = {
  owner: ANY,
  input: ANY,
  order: ORDER,
  animator: ANY,
  saved: ANY,
  inspect: ANY,
};

/** Runs any XState machine once a frame, on its own game clock. It starts at once, with the entry actions. */
export class Runner<
  TMachine extends AnyStateMachine = AnyStateMachine,
  TGiven extends keyof RunnerOptions = keyof RunnerOptions,
> extends RunningChart<
  TMachine,
  SnapshotFrom<TMachine>,
  EventFromLogic<TMachine>,
  StateKeyOf<TMachine>,
  RequestOf<TMachine>
> {
  /** A chart whose types declare an owner must be given one. */
  constructor(machine: TMachine, options: (RunnerOptions<TMachine> & WithOwner<TGiven>) | undefined);
  /** Any other needs no options. */
  constructor(machine: TMachine & Ownerless<TMachine>, options?: RunnerOptions<TMachine>);
  constructor(machine: TMachine, options: RunnerOptions<TMachine> = {}) {
    checkOptions('Runner', options, RUNNER_RULES);
    const { owner, input, order, inspect, animator, saved } = options;
    const { initial } = stepsOf(machine);
    const engine = new Engine(initial.to, order === 'switch-first', childLogic);
    super(engine);
    const inspector = typeof inspect === 'object' ? inspect?.next?.bind(inspect) : inspect;
    const given = { owner, ...input };
    if (inspector) engine.needExtras().inspect = withoutOwner(inspector, given.owner);
    const link = linkAnimator(engine, animator);
    if (saved === undefined) {
      link?.claim();
      engine.start(initial, given);
      return;
    }
    engine.input = given;
    engine.during('start', (call) => {
      // Whatever the context factory spawns is never started: the restore drops it.
      call.held = [];
      engine.context = initialContext(engine, call, { type: 'xstate.init', input: given });
      call.held = undefined;
    });
    restoreEngine(engine, saved);
  }

  /** The XState actor, which is made when it is first needed. Events sent straight to it work. A restore replaces it. */
  get actor(): Actor<TMachine> {
    return this[ENGINE].needActor().actor as unknown as Actor<TMachine>;
  }

  /**
   * Goes on from where it is under an edited chart, and runs no hook. If an active state is gone, it goes to the nearest
   * that remains, and warns. A chart that cannot run is refused, and nothing changes.
   */
  replace(machine: TMachine): void {
    const engine = this[ENGINE];
    if (!('list' in engine)) replaceChart(engine, machine);
    else throw new FramechartError('BAD_ARGUMENT', `${this[ENGINE].where()}: a crowd has one chart. Make a new crowd.`);
  }
}
