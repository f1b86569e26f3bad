// Writes the XState config of a `StateMachine`. UnityHFSM's rules are all in that config:
//
// | A child machine, `remember`        | A compound state, a history state                                              |
// | `SetState`, `nextState`            | The event `next.<key>`, which is a transition of the machine's own state       |
// | An exit time                       | The state catches such a request, and keeps it in the context until it may go |
// |                                    | (write-exit-times.ts)                                                          |
// | A ghost state                      | Its entry raises an event, on which its transitions are tried                  |
// | The outermost machine hears first  | A state's list for a trigger begins with the transitions of those around it    |
//
// What follows a step is a raised event, not an eventless transition: XState asks those after every event, and once for
// each region, where UnityHFSM asks a condition once and at one moment.
import { stateKey } from '../../runtime/chart/state-key.js';
import { timing } from '../../runtime/frame-types.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { metaOf } from '../animated-state.js';
import { Handlers, internal, machinesIn, type Position, raiseInTurn, raiseLater, type UserOf } from './config-parts.js';
import { eventType, VIA, viaOf } from './events.js';
import type { LevelOutline } from './outline.js';
import { dropWaiting, releaseEvents, setHolding, writeAnswer, writeHolding } from './write-exit-times.js';
import { TransitionWriter } from './write-transitions.js';

/** Whether anything can follow the entry of one of a machine's states. */
const hasFollowUps = ({ hasCallbacks, states }: LevelOutline): boolean =>
  hasCallbacks || states.some(({ ghost, child }) => ghost || child);

/** Writes one chart. */
export class ChartWriter {
  readonly config: object;
  private readonly transitions: TransitionWriter;

  constructor(
    root: LevelOutline,
    private readonly userOf: UserOf,
  ) {
    const on = new Handlers();
    const isNested = root.states.some(({ child }) => child);
    this.transitions = new TransitionWriter(userOf, isNested, !!root.states[0]?.animation);
    this.transitions.addTriggers(on, undefined, root);
    if (isNested) {
      // The machine that has exited is no longer active by then, so this is the root's to handle.
      const afterExit = internal((args: Args) =>
        userOf(args)?.runCallback(viaOf(args.event)?.afterTransition, args.context),
      );
      on.addRule(eventType('exited', ''), [], [afterExit, raiseLater()]);
    }
    // An event that nothing handles must still pass on those that follow it.
    if (hasFollowUps(root) || root.canHold)
      on.addRule('*', [({ event }) => event.laterEvents?.length > 0], [raiseLater()]);
    this.config = {
      id: 'StateMachine',
      context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
      ...this.level(on, root, undefined),
      on: Object.fromEntries(on),
    };
  }

  /** The user's conditions, by their labels. */
  get guards(): Record<string, unknown> {
    return Object.fromEntries(this.transitions.guards);
  }

  /** A level's states. What a machine handles itself is added to `on`, of the state `outer` that it is. */
  private level(on: Handlers, level: LevelOutline, outer: Position | undefined): object {
    const { isParallel, start, remember, states } = level;
    const configs = states.map((state) => [state.key, this.state({ state, level, outer })]);
    if (isParallel) return { ...(states.length > 0 && { type: 'parallel' }), states: Object.fromEntries(configs) };
    this.transitions.addPolled(on, { level, outer });
    for (const state of states) this.transitions.addRequested(on, { state, level, outer });
    if (outer || level.canHold) this.exit(on, level, outer);
    let initial = states[start]?.key;
    if (remember && initial !== undefined) {
      const history = stateKey('history', new Set(states.map(({ key }) => key)));
      configs.push([history, { type: 'history', target: initial }]);
      initial = history;
    }
    return { initial, states: Object.fromEntries(configs) };
  }

  private state(position: Position): object {
    const { state, level } = position;
    const { number, key, label, hasHooks, ghost, holds, animation, child } = state;
    const { userOf } = this;
    const on = new Handlers();
    this.transitions.addPolled(on, position);
    this.transitions.addTriggers(on, position, child);
    if (ghost) this.transitions.addGhost(on, position);
    if (holds && !level.isParallel) writeHolding(on, position, userOf);
    if (holds || level.isParallel) writeAnswer(on, position, userOf);
    if (!level.isParallel) this.followUps(on, position);
    // Diagrams show the functions' names. The engine calls `OnUpdate` itself, in each machine's turn.
    const { OnEnter, OnExit, OnUpdate, OnFixedUpdate }: Record<string, (args: Args) => void> = {
      OnEnter: (args) => userOf(args)?.runEnter(number, args.context),
      OnExit: (args) => userOf(args)?.runExit(number, args.context),
      OnUpdate: (args) => userOf(args)?.hooksAt(number).OnUpdate(timing(args.event).deltaTime),
      OnFixedUpdate: (args) => userOf(args)?.hooksAt(number).OnFixedUpdate(timing(args.event).deltaTime),
    };
    const isHolder = holds && !level.isParallel;
    return {
      entry: isHolder ? [setHolding(level.path, true), OnEnter] : OnEnter,
      exit: isHolder ? [setHolding(level.path, false), OnExit] : OnExit,
      meta: {
        ...(hasHooks && { onStay: OnUpdate, onFixedStay: OnFixedUpdate }),
        ...(animation && metaOf(animation, (args) => userOf(args)?.hooksAt(number))),
        ...(label !== key && { label }),
        nested: { number, ghost, holds, hasCanExit: state.hasCanExit },
      },
      ...(child && this.level(on, child, position)),
      on: Object.fromEntries(on),
    };
  }

  /** What follows a state's entry, in order: the same for the machines inside it, the callbacks, and a ghost's transitions. */
  private followUps(on: Handlers, { state, level }: Position): void {
    const inside = machinesIn(state).filter(hasFollowUps);
    if (inside.length === 0 && !level.hasCallbacks && !state.ghost) return;
    const raise = raiseInTurn(({ event }) => [
      ...inside.map(({ path }) => ({ type: eventType('entered', path) })),
      ...(level.hasCallbacks ? [{ type: eventType('notify', state.path), [VIA]: viaOf(event) }] : []),
      ...(state.ghost ? [{ type: eventType('ghost', state.path) }] : []),
    ]);
    const notify = internal((args: Args) => this.userOf(args)?.notify(state.number, viaOf(args.event)));
    on.addRule(eventType('entered', level.path), [], [raise]);
    if (level.hasCallbacks) on.addRule(eventType('notify', state.path), [], [notify, raiseLater()]);
  }

  /** An exit lets the parent's waiting request go. Its own callbacks come before and after all that follows from that. */
  private exit(on: Handlers, { path, canHold }: LevelOutline, outer: Position | undefined): void {
    const onTransition = internal((args: Args) =>
      this.userOf(args)?.runCallback(viaOf(args.event)?.onTransition, args.context),
    );
    const raise = raiseInTurn(({ event }) => [
      ...releaseEvents(outer),
      ...(viaOf(event)?.afterTransition ? [{ type: eventType('exited', ''), [VIA]: viaOf(event) }] : []),
    ]);
    on.addRule(eventType('exit', path), [], [...(canHold ? [dropWaiting(path)] : []), onTransition, raise]);
  }
}
