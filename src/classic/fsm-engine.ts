import type { AnyEventObject } from 'xstate';
import type { Selection, Stay } from '../runtime/chart/chart.js';
import type { Configuration } from '../runtime/chart/configuration.js';
import type { Effect } from '../runtime/chart/effects.js';
import { type Call, report } from '../runtime/engine/call.js';
import { quote, unknownState } from '../runtime/errors.js';
import { frameHooksOf, linkAnimator } from '../runtime/link/frame-hooks.js';
import type { Saved } from '../runtime/saves/save.js';
import type { Args } from '../runtime/xstate/internals.js';
import { type AnimatedState, animationOf } from './animated-state.js';
import { ClassicEngine, type ClassicSave, classicShape, labelOf, STATE_SLOT, TAKE_REQUEST } from './classic-engine.js';
import { type FsmChart, type Hooks, layoutFor } from './fsm-chart.js';
import type { FSMOptions } from './options.js';
import { outgrow } from './shared-charts.js';
import type { StateBase, StateId } from './state-base.js';

/** Runs an `FSM` on a chart of its states. It adds when a request is cleared, the arguments of a switch, and redirects. */
export class FsmEngine<TOwner> extends ClassicEngine implements Hooks {
  readonly states = new Map<StateId, StateBase<TOwner>>();
  /** The current state, once it has been added. */
  state: StateBase<TOwner> | undefined = undefined;
  /** Arguments for the hooks of the requested switch. */
  args: unknown[] | undefined = undefined;
  /** The current state has been entered, or counts as if it had, so it is owed an `OnExit`. */
  private inside: boolean;
  /** The running switch was asked for by `nextState`, not by an event. */
  private switching = false;
  /** The state that `OnExit` has sent the running switch on to. */
  private redirect: StateId | undefined = undefined;
  private layout = undefined as unknown as FsmChart;

  constructor(
    private readonly initial: StateId,
    options: FSMOptions,
  ) {
    super('FSM', options);
    this.id = initial;
    this.inside = !options.enterInitial;
    if (options.animator === undefined) return;
    // The link is made for a chart, though this one has no states yet.
    this.configuration = configurationIn(layoutFor([]), undefined);
    linkAnimator(this, options.animator)?.claim();
  }

  stateOf(id: unknown): StateBase<TOwner> | undefined {
    return this.states.get(id as StateId);
  }

  /** Asks for one of the chart's states. */
  requestNode(node: { key: string }): void {
    const id = this.layout.ids[this.layout.nodes.findIndex(({ key }) => key === node.key)];
    if (id !== undefined) this.setRequest(id);
  }

  // Requests.

  override setRequest(request: unknown): void {
    super.setRequest(request);
    this.args = undefined;
  }

  override canRequest(id: unknown): boolean {
    return this.states.has(id as StateId);
  }

  override eventFor(id: unknown): string | undefined {
    if (this.isOutdated) this.rebuild();
    return this.states.has(id as StateId) ? this.layout.events.get(id) : undefined;
  }

  override requestable(): Iterable<unknown> {
    return this.states.keys();
  }

  protected override accept(call: Call, request: unknown): string | undefined {
    // A request for the current state stays set. Only a watcher need hear of it.
    const isCurrent = request === this.id;
    const type = isCurrent && this.extras === undefined ? undefined : super.accept(call, request);
    if (isCurrent) this.isRequested = true;
    else if (type === undefined && !this.isNoRequest(request)) this.clearRequest();
    return type;
  }

  /** The request stays set through `OnExit`, which may change it, and `OnEnter`. */
  protected override retire(selection: Selection | undefined): void {
    this.switching = selection !== undefined;
  }

  private clearRequest(): void {
    this.request = 0;
    this.isRequested = false;
    this.args = undefined;
  }

  /** Takes the `nextState` that an `OnClip` has written. */
  private takeClipRequest(call: Call): void {
    const { request } = this;
    this.isRequested = false;
    const type = this.accept(call, request);
    const selection = type === undefined ? undefined : this.configuration.onRequest(type)[0];
    this.retire(selection);
    if (selection) this.take(call, selection, type as string);
    // The frame's switch then sees that any request from before has been taken back.
    this.isRequested = true;
  }

  // Hooks.

  runStay(deltaTime: number): void {
    this.state?.OnStay(deltaTime);
  }

  runEnter(position: number): void {
    const id = this.layout.ids[position];
    const destination = this.destination(id);
    if (destination !== id) {
      this.redirect = destination;
      return;
    }
    const { switching, args = [] } = this;
    this.id = id;
    this.state = this.states.get(id);
    this.inside = true;
    this.switching = false;
    try {
      if (switching) this.state?.OnEnter(...args);
      else this.state?.OnEnter();
    } finally {
      if (switching) this.clearRequest();
    }
  }

  runExit(): void {
    if (!this.inside) return;
    this.inside = false;
    if (this.switching && this.args) this.state?.OnExit(...this.args);
    else this.state?.OnExit();
  }

  /** Calls the state's `OnClip`. The frame has read `nextState` by now, so one that it writes is taken after this step. */
  runClip(event: AnyEventObject): void {
    const { isRequested } = this;
    this.isRequested = false;
    try {
      (this.state as AnimatedState).OnClip?.(event.type.slice('clip.'.length), event);
    } finally {
      if (this.isRequested) this.post({ type: TAKE_REQUEST });
      else this.isRequested = isRequested;
    }
  }

  /** A state that the switch only passes through must not start its clip. */
  override entered(effect: Effect): void {
    const { switching, request, extras } = this;
    const isRedirected =
      extras && switching && this.canRequest(request) && this.layout.events.get(request) !== `next.${effect.node?.key}`;
    if (!isRedirected) super.entered(effect);
  }

  /** Where a switch to `id` ends, now that `OnExit` has run. */
  private destination(id: StateId): StateId {
    const wanted = this.switching ? (this.request as StateId) : id;
    if (this.states.has(wanted)) return wanted;
    report(unknownState(`${this.where()}, after its OnExit`, wanted, this.states.keys()));
    // With the first target gone too, the state that was left is entered again.
    const instead = this.states.has(id) ? id : (this.id as StateId);
    if (this.switching) this.setRequest(instead);
    return instead;
  }

  // Frames and steps.

  /** The chart's one stay action is `OnStay`, which is quicker called from here. */
  protected override stay(call: Call, stays: Stay[], deltaTime: number): void {
    if (stays.length === 0) return;
    call.slot = STATE_SLOT;
    try {
      this.runStay(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    // The request is read after the events that `OnStay` sent, as the original's frame ends with it.
    if (call.queue !== undefined) this.drain(call);
  }

  /** Enters the first state, if it is owed that. */
  protected override prepare(call: Call): void {
    if (!this.state) throw unknownState(this.where(), this.id, this.states.keys());
    if (!this.inside) {
      const { request, args } = this;
      const selection = this.selectionFor(this.id as StateId);
      this.take(call, selection, selection.transitions[0].eventType);
      // As after any `OnEnter`, what it wrote is erased. A request from before the first frame stands.
      this.request = request;
      this.args = args;
      this.drain(call);
    }
    this.refresh();
  }

  override handle(call: Call, event: AnyEventObject): void {
    if (this.isOutdated && this.running) this.rebuild();
    if (event.type !== TAKE_REQUEST) super.handle(call, event);
    else if (this.running && !call.halted) this.takeClipRequest(call);
  }

  /** A redirected switch passes through the state first asked for, with no hook, in the same macrostep. */
  protected override move(call: Call, args: Args, selection: Selection | undefined): boolean {
    const hasMoved = super.move(call, args, selection);
    const { redirect } = this;
    if (redirect === undefined) return hasMoved;
    this.redirect = undefined;
    return super.move(call, args, this.selectionFor(redirect));
  }

  /** The chart's transition to a state, from any. */
  private selectionFor(id: StateId): Selection {
    const type = this.eventFor(id) as string;
    return this.configuration.onEvent(type)[0];
  }

  // Saves.

  saveExtra(): ClassicSave {
    return { id: this.id, inside: this.inside, args: this.args ?? [] };
  }

  adaptSave(saved: Saved, refuse: (problem: string) => never): () => void {
    if (classicShape(saved.classic)) refuse('it is not the save of an FSM or a StateMachine');
    const { id, inside, args } = saved.classic as unknown as ClassicSave;
    const node = this.layout.nodes[this.layout.ids.indexOf(id as StateId)] ?? refuse(`the state ${quote(id)} is gone`);
    for (const state of saved.states) if (state.path.length === 1) state.path = [node.key];
    return () => Object.assign(this, { id, inside, args, state: this.stateOf(id), stale: true });
  }

  // The chart.

  protected override refresh(): void {
    if (this.isOutdated) this.rebuild();
    this.stale = !this.inside || !this.state;
  }

  protected rebuild(): void {
    const { initial, states, layout: old } = this;
    const link = frameHooksOf(this)?.link;
    // The first state has its place in the chart even before it is added.
    const ids = [...new Set([...(initial === this.id || states.has(initial) ? [initial] : []), ...states.keys()])];
    this.layout = layoutFor(
      ids.map((id) => [id, labelOf(id, this.names), link && animationOf((states.get(id) ?? {}) as AnimatedState)]),
    );
    this.configuration = configurationIn(this.layout, this.id);
    this.isOutdated = false;
    // The first state is current without having been entered, and plays as soon as the chart has it.
    if (this.inside) link?.resume(link.save());
    if (old === this.layout) return;
    if (old) outgrow(old);
    this.announceChart();
  }
}

function configurationIn({ steps, nodes, ids }: FsmChart, id: unknown): Configuration {
  return steps.configurationIn(nodes[ids.indexOf(id as StateId)] ?? steps.chart.machine.root);
}
