import type { AnyEventObject, AnyStateNode } from 'xstate';
import { type Call, report } from '../runtime/engine/call.js';
import { quote, unknownState } from '../runtime/errors.js';
import type { Refuse, Saved } from '../runtime/saves/saved.js';
import { type AnimatedState, animationOf } from './animated-state.js';
import { ClassicEngine, type ClassicSave, classicShape, STATE_SLOT, TAKE_REQUEST } from './classic-engine.js';
import { type FsmChart, type FsmHooks, fsmChartFor } from './fsm-chart.js';
import type { FSMOptions } from './options.js';
import { outgrow } from './shared-charts.js';
import type { StateBase, StateId } from './state-base.js';

/** Runs an `FSM` on a chart of its states. It adds the original's ways with `nextState`, and the arguments of a switch. */
export class FsmEngine<TOwner> extends ClassicEngine implements FsmHooks {
  /** The current state, once it has been added. */
  state: StateBase<TOwner> | undefined = undefined;
  /** The current state has been entered, or counts as if it had, so it is owed an `OnExit`. */
  private inside = true;
  readonly states = new Map<StateId, StateBase<TOwner>>();
  /** Arguments for the hooks of the requested switch. */
  args: unknown[] | undefined = undefined;
  /** The running switch was asked for by `nextState`, not by an event. */
  private isSwitching = false;
  private chart = undefined as unknown as FsmChart;
  private readonly initial: StateId;

  constructor(initial: StateId, options: FSMOptions) {
    super('FSM', options);
    this.id = this.initial = initial;
    this.inside = !options.enterInitial;
  }

  // The frame.

  override frame(call: Call, deltaTime: number): void {
    if ((this.isOutdated || !this.inside || !this.state) && this.running) this.prepare(call);
    super.frame(call, deltaTime);
  }

  /** Brings the chart up to date, and enters the current state if it is owed that. */
  private prepare(call: Call): void {
    if (!this.state) throw unknownState(this.where(), this.id, this.states.keys());
    this.refresh();
    if (this.inside) return;
    const { request, args } = this;
    this.goTo(call, this.id as StateId);
    // As after any `OnEnter`, what it wrote is erased. A request from before the first frame stands.
    this.request = request;
    this.args = args;
    this.drain(call);
  }

  /** The chart's one stay action is `OnStay`, which is called from here so that its argument needs no allocation. */
  protected override stay(call: Call, deltaTime: number): void {
    call.slot = STATE_SLOT;
    try {
      this.runStay(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    // The request is read after the events that `OnStay` sent, as the original's frame ends with it.
    this.drain(call);
  }

  /** `nextState` stays set through `OnExit`, which may change it, so the transition is chosen only after that. */
  protected override switch(call: Call, request: unknown): void {
    if (!this.isStillWanted(request)) return;
    const id = this.request as StateId;
    if (id !== this.id && this.states.has(id)) {
      this.extras?.granted(id);
      this.isSwitching = true;
      this.runExit();
      this.goTo(call, this.destination(id));
      return;
    }
    this.refresh();
    this.extras?.watcher?.polling(id, this.chart.events.get(id));
    this.extras?.watcher?.polled(undefined);
    // A request for the current state stays set.
    if (id === this.id) this.isRequestNew = true;
    else {
      call.fail(unknownState(this.where(), id, this.states.keys()));
      this.clearRequest();
    }
  }

  /** Where a switch to `id` ends, now that `OnExit` has run. With `id` gone too, the state that was left is entered again. */
  private destination(id: StateId): StateId {
    const wanted = this.request as StateId;
    if (this.states.has(wanted)) return wanted;
    report(unknownState(`${this.where()}, after its OnExit`, wanted, this.states.keys()));
    this.setRequest(this.states.has(id) ? id : this.id);
    return this.request as StateId;
  }

  /** Takes the chart's transition to a state. */
  private goTo(call: Call, id: StateId): void {
    this.refresh();
    const type = this.chart.events.get(id) as string;
    const [candidate] = this.configuration.onEvent(type);
    this.extras?.watcher?.polling(id, type);
    this.extras?.watcher?.polled(candidate.transitions);
    this.take(call, candidate, type);
  }

  override handle(call: Call, event: AnyEventObject): void {
    if (event.type !== TAKE_REQUEST) super.handle(call, event);
    else if (this.running && !call.halted) {
      this.isRequestNew = false;
      this.switch(call, this.request);
      // The frame's own switch then sees that any request from before has been taken back.
      this.isRequestNew = true;
    }
  }

  // Requests.

  override setRequest(request: unknown): void {
    super.setRequest(request);
    this.args = undefined;
  }

  override canRequest(id: unknown): boolean {
    return this.states.has(id as StateId);
  }

  override requestable(): Iterable<unknown> {
    return this.states.keys();
  }

  /** Asks for one of the chart's states. */
  requestNode(node: AnyStateNode): void {
    const id = this.chart.ids[this.chart.nodes.findIndex(({ key }) => key === node.key)];
    if (id !== undefined) this.setRequest(id);
  }

  private clearRequest(): void {
    this.request = 0;
    this.isRequestNew = false;
    this.args = undefined;
  }

  // What the chart's actions call.

  stateOf(id: unknown): StateBase<TOwner> | undefined {
    return this.states.get(id as StateId);
  }

  runStay(deltaTime: number): void {
    this.state?.OnStay(deltaTime);
  }

  runEnter(id: StateId): void {
    const { isSwitching, args = [] } = this;
    const state = this.states.get(id);
    // `OnExit` has removed the target of an event. The next frame enters the state that was left.
    if (!state) throw unknownState(`${this.where()}, after its OnExit`, id, this.states.keys());
    this.id = id;
    this.state = state;
    this.inside = true;
    this.isSwitching = false;
    try {
      if (isSwitching) state.OnEnter(...args);
      else state.OnEnter();
    } finally {
      if (isSwitching) this.clearRequest();
    }
  }

  runExit(): void {
    if (!this.inside) return;
    this.inside = false;
    try {
      if (this.isSwitching && this.args) this.state?.OnExit(...this.args);
      else this.state?.OnExit();
    } catch (error) {
      report(error);
    }
  }

  runClip(event: AnyEventObject): void {
    this.callOnClip(this.state as AnimatedState, event);
  }

  // Saves, and the chart.

  saveExtra(): ClassicSave {
    return { id: this.id, inside: this.inside, args: this.args ?? [] };
  }

  adaptSave(saved: Saved, refuse: Refuse): () => void {
    if (classicShape(saved.classic)) refuse('it is not the save of an FSM or a StateMachine');
    const { id, inside, args } = saved.classic as unknown as ClassicSave;
    const node = this.nodeOf(id) ?? refuse(`the state ${quote(id)} is gone`);
    for (const state of saved.states) if (state.path.length === 1) state.path = [node.key];
    return () => {
      Object.assign(this, { id, inside, args, state: this.stateOf(id) });
      this.configuration = this.chart.steps.configurationIn(node);
    };
  }

  private nodeOf(id: unknown): AnyStateNode | undefined {
    return this.chart.nodes[this.chart.ids.indexOf(id as StateId)];
  }

  protected rebuild(): void {
    const { initial, states, chart: old } = this;
    const clips = this.extras?.clips;
    // The first state has its place in the chart even before it is added.
    const ids = [...new Set([...(initial === this.id || states.has(initial) ? [initial] : []), ...states.keys()])];
    this.chart = fsmChartFor(
      ids.map((id) => [id, this.name.labelOf(id), clips && animationOf((states.get(id) ?? {}) as AnimatedState)]),
    );
    if (old && old !== this.chart) outgrow(old);
    this.configuration = this.chart.steps.configurationIn(this.nodeOf(this.id) as AnyStateNode);
    // The first state is current without having been entered, and plays as soon as the chart has it.
    if (this.inside) clips?.resume(clips.save());
    else clips?.endAll();
  }
}
