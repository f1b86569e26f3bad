import type { AnyEventObject, AnyStateNode, StateValue } from 'xstate';
import type { Choice, Stay } from '../runtime/chart/chart.js';
import type { Effect } from '../runtime/chart/effects.js';
import type { Place, Step } from '../runtime/chart/place.js';
import type { Call } from '../runtime/engine/call.js';
import { STOP } from '../runtime/engine/stepper.js';
import { quote } from '../runtime/errors.js';
import { escortOf, linkAnimator } from '../runtime/link/escort.js';
import type { Saved } from '../runtime/saves/save.js';
import type { Args } from '../runtime/xstate/internals.js';
import { type AnimatedState, actOf } from './animated-state.js';
import { type Hooks, keysOf, type Layout, layoutFor, type Outline, partOutline } from './classic-machine.js';
import { type ClassicSave, classicShape, labelOf, NamedEngine, STATE_SLOT } from './named-engine.js';
import type { StateMachineOptions } from './options.js';
import { outgrow } from './shared-layouts.js';
import type { StateId } from './state-base.js';

/** Asks for a state by its id, since its key is not known until there is a chart. */
export const SET_STATE = 'framechart.set';

/** Takes the `nextState` that an `OnClip` has written. */
export const TAKE_REQUEST = 'framechart.request';

/**
 * What a switch carries from one effect to the next, with no hook in between: the position of the state that it is
 * entering, and the state that it has been sent on to.
 */
const passing: { position: number; heading: StateId | undefined } = { position: -1, heading: undefined };

/** An empty list, for all to share. */
export const NONE: readonly never[] = [];

/**
 * The engine, on a chart that is made from the states that it is given. XState takes every transition, and the
 * chart's entry action is what makes a state current. After a change the chart is made again, with no hook run.
 *
 * That takes as long as the machine is large. So while the states keep changing and nobody is looking, it runs on
 * the part of the chart around the current state, with numbers for names. The same few parts come up again and again.
 */
export abstract class ClassicEngine<TState> extends NamedEngine implements Hooks {
  /** The current state. A `StateMachine` has none until it starts. */
  state: TState | undefined = undefined;
  /** The current state has been entered, or counts as if it had, so it is owed an `OnExit`. */
  inside = false;
  /** The states or transitions have changed since the chart was made, or the machine has left its part of it. */
  protected isOutdated = true;
  /** The chart's states, by position. */
  private members: (TState | undefined)[] = NONE as never;
  protected layout = undefined as unknown as Layout;

  constructor(kind: Outline['kind'], options: StateMachineOptions) {
    super(kind, options);
    if (options.animator === undefined) return;
    // The link is made for a chart, and this one has no states yet.
    this.place = placeIn(layoutFor(partOutline(kind)), undefined);
    linkAnimator(this, options.animator)?.claim();
  }

  /** The ids of its states, in the chart's order, and the first state's. */
  protected abstract allIds(): StateId[];
  protected abstract firstId(): StateId | null;
  protected abstract get size(): number;
  abstract stateOf(id: unknown): TState | undefined;
  protected abstract enter(state: TState): void;
  protected abstract exit(state: TState): void;
  abstract runStay(deltaTime: number): void;
  runFixedStay(_deltaTime: number): void {}

  /** The layout of an outline of all its states, or of the part around the current one, whose states are `ids`. */
  protected layoutOf(outline: Outline, _ids: StateId[], _isWhole: boolean, _isAdopted: boolean): Layout {
    return layoutFor(outline);
  }

  /** Where a switch to `id` ends, now that `OnExit` has run. */
  protected destination(id: StateId): StateId {
    return id;
  }

  /** Whether `OnExit` has sent the switch to `id` on to another state. */
  protected isSentOn(_id: StateId): boolean {
    return false;
  }

  change(): void {
    this.isOutdated = this.stale = true;
    this.rare.parts = 0;
  }

  override view(): Place {
    // A hook sees the chart that its step began on.
    if (this.depth === 0) this.fitWhole();
    if (this.layout?.isWhole) return this.place;
    const layout = this.wholeLayout();
    return placeIn(layout, layout.positions.get(this.shownId()));
  }

  /** XState's value for the current state. After a change it is worked out here, which is quicker than a new chart. */
  value(): StateValue {
    if (this.layout?.isWhole && (this.depth > 0 || !this.isOutdated)) return this.place.snapshot.value;
    const ids = this.allIds();
    return keysOf(ids.map((id) => labelOf(id, this.rare.names)))[ids.indexOf(this.shownId() as StateId)] ?? {};
  }

  matches(states: StateValue): boolean {
    return states === this.value();
  }

  override eventFor(id: unknown, isOnlyChecked?: boolean): string | undefined {
    if (this.isOutdated === true || this.layout.isWhole === false) {
      if (!this.stateOf(id)) return undefined;
      // A hook or a condition may be asking, and the chart must not change under its step.
      if (isOnlyChecked) return SET_STATE;
      this.fit(id as StateId);
    }
    const position = this.layout.positions.get(id);
    return position === undefined ? undefined : this.layout.events[position];
  }

  /** The id of one of the chart's states. */
  idOf(key: string): StateId | undefined {
    this.view();
    return this.layout.ids[this.layout.nodes.findIndex((node) => node.key === key)];
  }

  override entered(effect: Effect): void {
    passing.position = this.layout.positionAt[effect.index];
    // A state that the switch only passes through must not start its clip.
    if (this.extras === undefined || !this.isSentOn(this.layout.ids[passing.position])) super.entered(effect);
  }

  runEnter(): void {
    const { position } = passing;
    const id = this.layout.ids[position];
    const destination = this.destination(id);
    if (destination !== id) {
      passing.heading = destination;
      return;
    }
    const state = (this.isOutdated === true ? this.stateOf(id) : this.members[position]) as TState;
    if (this.layout.isWhole === false) this.isOutdated = this.stale = true;
    this.id = id;
    this.state = state;
    this.inside = true;
    this.enter(state);
  }

  runExit(): void {
    const { inside, state } = this;
    this.inside = false;
    if (inside === true && state !== undefined) this.exit(state);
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

  private takeRequest(call: Call): void {
    const { request } = this;
    this.isRequested = false;
    const type = this.accept(call, request);
    const choice = type === undefined ? undefined : this.place.onRequest(type)[0];
    this.retire(choice);
    if (choice) this.take(call, choice, type as string);
    // The frame's switch then sees that any request from before has been taken back.
    this.isRequested = true;
  }

  adaptSave(saved: Saved, refuse: (problem: string) => never): () => void {
    if (classicShape(saved.classic)) refuse('it is not the save of an FSM or a StateMachine');
    const classic = saved.classic as unknown as ClassicSave;
    const node = this.nodeFor(classic.id, saved, refuse);
    for (const state of saved.states) if (state.path.length === 1) state.path = [node.key];
    return () => this.restoreExtra(classic);
  }

  /** The chart's state for the one that a save names. */
  protected nodeFor(id: StateId | null, _saved: Saved, refuse: (problem: string) => never): AnyStateNode {
    return this.layout.nodes[this.layout.positions.get(id) as number] ?? refuse(`the state ${quote(id)} is gone`);
  }

  saveExtra(): ClassicSave {
    return { id: this.id, inside: this.inside, args: [] };
  }

  protected restoreExtra({ id, inside }: ClassicSave): void {
    this.id = id;
    this.inside = this.rare.kind === 'FSM' ? inside : id !== null;
    this.state = this.stateOf(id);
    this.place = placeIn(this.layout, this.layout.positions.get(id));
    this.stale = true;
  }

  /** Each list of stay actions in this chart is one call of a hook, which is quicker made from here. */
  protected override stay(call: Call, stays: Stay[], deltaTime: number): void {
    call.slot = STATE_SLOT;
    try {
      if (stays === this.place.onStay) this.runStay(deltaTime);
      else this.runFixedStay(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    // An FSM reads its request after the events that `OnStay` sent, as the original's frame ends with it.
    if (call.queue !== undefined) this.drain(call);
  }

  protected override refresh(_call: Call): void {
    if (this.isOutdated) this.fit(undefined);
    this.stale = !this.inside || !this.state;
  }

  protected override handle(call: Call, event: AnyEventObject): void {
    let own = event;
    if (this.running && !call.halted) {
      if (event.type === TAKE_REQUEST) {
        this.takeRequest(call);
        return;
      }
      if (event.type === SET_STATE) own = { type: this.eventFor(event.id) as string };
      else if (event !== STOP) this.fitWhole();
    }
    if (event === STOP && this.running) this.fit(undefined);
    super.handle(call, own);
  }

  /** A switch that is sent on passes through the state first asked for, with no hook, in the same macrostep. */
  protected override replay(call: Call, args: Args, choice: Choice | undefined, ready: Step | undefined): boolean {
    const hasMoved = super.replay(call, args, choice, ready);
    const { heading } = passing;
    if (heading === undefined) return hasMoved;
    passing.heading = undefined;
    return super.replay(call, args, this.choiceFor(heading), undefined);
  }

  /** The chart's transition to a state, from any. */
  protected choiceFor(id: StateId): Choice {
    const type = this.eventFor(id) as string;
    return this.place.onEvent(type)[0];
  }

  private fitWhole(): void {
    if (this.isOutdated || !this.layout.isWhole) this.adopt(this.wholeLayout(true));
  }

  /** Makes sure that the chart has the current state's transitions, and `target`. */
  private fit(target: StateId | undefined): void {
    if (!this.isOutdated && (target === undefined || this.layout.positions.has(target))) return;
    if (!this.layout || this.needsWholeChart() || ++this.rare.parts > this.size) {
      this.fitWhole();
      return;
    }
    const ids = [this.id, target] as StateId[];
    const part = this.layoutOf(partOutline(this.rare.kind), ids, false, true);
    const positions = new Map(ids.map((each, position) => [each, position] as const).reverse());
    this.adopt({ ...part, ids, positions, isWhole: false });
  }

  /** The layout of all its states, either to adopt or only to look at. */
  protected wholeLayout(isAdopted = false): Layout {
    const { kind, names } = this.rare;
    const ids = this.allIds();
    const states = ids.map((id): Outline['states'][number] => [
      id,
      labelOf(id, names),
      [],
      escortOf(this)?.link && actOf(this.stateOf(id) ?? {}),
    ]);
    const initial = Math.max(0, ids.indexOf(this.firstId() as StateId));
    return this.layoutOf({ kind, initial, states, any: [] }, ids, true, isAdopted);
  }

  /** The id of the state that the chart is in, which changes only when a step is over. */
  private shownId(): StateId | null {
    const id = this.layout?.ids[this.layout.positionAt[this.place.chart.factsOf(this.place.leaf).index]];
    return this.depth > 0 && this.stateOf(id) ? id : this.id;
  }

  private adopt(layout: Layout): void {
    const old = this.layout;
    const wasInChart = this.members[old?.positions.get(this.id) as number];
    this.layout = layout;
    this.members = layout.ids.map((id) => this.stateOf(id));
    this.place = placeIn(layout, layout.positions.get(this.id));
    this.isOutdated = false;
    // An FSM's first state is current without having been entered, and plays as soon as the chart has it.
    const link = this.inside ? escortOf(this)?.link : undefined;
    if (wasInChart) link?.resume(link.save());
    else link?.entered(this.place.leaf, STATE_SLOT);
    if (old?.steps === layout.steps) return;
    if (old?.isWhole) outgrow(old);
    const { extras } = this;
    if (extras?.live?.actor.logic.root !== layout.steps.chart.machine.root) this.dropActor();
    extras?.watcher?.reset();
  }
}

/** With no position, the place where no state is active. */
function placeIn({ steps, nodes }: Layout, position: number | undefined): Place {
  return steps.placeIn(position === undefined ? steps.chart.machine.root : nodes[position]);
}
