import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import { ActorEngine } from '../runtime/actor-engine.js';
import { chartOf } from '../runtime/chart/chart.js';
import type { Configuration } from '../runtime/chart/place.js';
import { stateKey } from '../runtime/chart/state-key.js';
import type { Call } from '../runtime/engine/call.js';
import { quote } from '../runtime/errors.js';
import { type Loaded, refuseSave } from '../runtime/saves/load.js';
import { FIRST_SLOT, timeSince } from '../runtime/time/clock.js';
import { machineFor, type Shape } from './classic-machine.js';
import { placeOf, type StateMachineOptions } from './rules.js';

/** A flat chart has a slot for the root, and one that all its states share. */
const STATE_SLOT = FIRST_SLOT + 2;

/** What `FSM` and `StateMachine` add to a save. */
export interface ClassicSave {
  id: unknown;
  inside: boolean;
  args: unknown[];
}

/**
 * A Runner whose chart is made from the states that it is given. XState takes every transition, and its entry
 * action is what makes a state current. The chart is rebuilt, with no hook run, when it is next needed.
 */
export abstract class ClassicEngine<TId, TCurrent, TRequest> extends ActorEngine<
  AnyStateMachine,
  AnyMachineSnapshot,
  AnyEventObject,
  TCurrent,
  TRequest
> {
  /** @internal The current state, or null before a `StateMachine` starts. */
  id: TId | null = null;
  /** @internal The current state has been entered, or counts as if it had, so it is owed an `OnExit`. */
  inside = false;
  /** @internal The states or transitions have changed since the chart was made. */
  stale = true;
  /** @internal Arguments for the hooks of the requested switch. */
  args: unknown[] | undefined = undefined;
  /** @internal The key of each state in the chart, and the reverse. */
  readonly keys = new Map<TId, string>();
  /** @internal */
  readonly ids = new Map<string, TId>();
  /** Between an `OnExit` and the next `OnEnter`: the state that the switch must end in. */
  private heading: [TId] | undefined = undefined;
  private arriving = false;
  private readonly title: string;
  private readonly names: StateMachineOptions['names'];

  /** @internal */
  constructor(title: string, { name, names }: StateMachineOptions) {
    super(STATE_SLOT + 2);
    this.title = name ?? title;
    this.names = names;
  }

  /** @internal The chart's initial state, hook and transitions. */
  abstract outline(): Pick<Shape, 'stay' | 'any'> & { initial: TId | null; edges(id: TId): Shape['any'] };

  /** @internal Makes a state current. */
  abstract become(id: TId | null): void;

  /** @internal */
  abstract enter(): void;

  /** @internal */
  abstract exit(): void;

  /** The current state's id. It changes after `OnExit` and before `OnEnter`. */
  override get curState(): TCurrent {
    return this.id as TCurrent;
  }

  override get timeInState(): number {
    return timeSince(this.times, this.at, STATE_SLOT);
  }

  /** @internal Where a switch to `id` ends, now that `OnExit` has run. */
  destination(id: TId | undefined): TId {
    return id as TId;
  }

  /** @internal */
  override where(): string {
    return placeOf(this.title, this.id);
  }

  /** @internal Gives a state its place in the chart. */
  enlist(id: TId): void {
    if (this.keys.has(id)) return;
    const key = stateKey(this.labelOf(id), this.ids);
    this.keys.set(id, key);
    this.ids.set(key, id);
    this.stale = true;
  }

  /** @internal The event that asks for a state. */
  eventOf(id: TId): string {
    return `next.${this.keys.get(id)}`;
  }

  /** @internal Has XState take a transition out of the current state. */
  leaveBy(call: Call, chosen: AnyTransitionDefinition[]): void {
    call.event.timeInState = this.timeInState;
    this.take(call, chosen, chosen[0].eventType);
  }

  /** @internal The chart's transition to a state, from any. */
  transitionTo(id: TId): AnyTransitionDefinition[] {
    return this.settled().chart.machine.root.transitions.get(this.eventOf(id)) as AnyTransitionDefinition[];
  }

  /** @internal */
  override settled(): Configuration {
    if (this.stale && !this.steppingChart) this.rebuild();
    return this.configuration;
  }

  /** @internal */
  override macrostep(call: Call, event: AnyEventObject, chosen?: AnyTransitionDefinition[]): void {
    if (!chosen) this.settled();
    super.macrostep(call, event, chosen);
    // `OnExit` sent the switch to a state that it had only just added, so that the chart did not have it.
    if (this.heading)
      super.macrostep(call, { type: this.eventOf(this.heading[0]) }, this.transitionTo(this.heading[0]));
  }

  /** @internal A redirected switch passes through the state first asked for, with no hook, in the same macrostep. */
  override entered(node: AnyStateNode, slot: number, raised?: AnyEventObject[]): void {
    super.entered(node, slot);
    if (!node.parent) return;
    const id = this.ids.get(node.key);
    this.heading ??= [this.destination(id)];
    this.arriving = this.heading[0] === id;
    if (!this.arriving) raised?.push({ type: this.eventOf(this.heading[0]) });
  }

  /** @internal The chart's entry action. */
  runEnter(): void {
    if (!this.heading || !this.arriving) return;
    this.inside = true;
    this.become(this.heading[0]);
    this.heading = undefined;
    this.enter();
  }

  /** @internal The chart's exit action. */
  runExit(): void {
    if (this.inside && !this.heading) this.exit();
  }

  /** @internal */
  override saveExtra(): ClassicSave {
    return { id: this.id, inside: this.inside, args: this.args ?? [] };
  }

  /** @internal A state's key depends on `names` and on its siblings, so a save finds it by its id. */
  override planRestore(saved: unknown): () => void {
    const { states, classic } = Object(saved);
    const key = this.keys.get(classic?.id);
    if (key === undefined || !Array.isArray(states)) return super.planRestore(saved);
    const renamed = states.map((state) => (state?.path?.length === 1 ? { ...state, path: [key] } : state));
    return super.planRestore({ ...(saved as object), states: renamed });
  }

  /** @internal */
  override vet(loaded: Loaded): void {
    const { id, inside, args } = (loaded.classic ?? {}) as ClassicSave;
    if (typeof inside !== 'boolean' || !Array.isArray(args) || args.length > 1000) {
      refuseSave(this.configuration.chart, 'it is not the save of an FSM or a StateMachine');
    }
    if (id !== null && !this.keys.has(id as TId))
      refuseSave(this.configuration.chart, `the state ${quote(id)} is gone`);
    super.vet(loaded);
  }

  /** @internal */
  override load(call: Call, loaded: Loaded): void {
    super.load(call, loaded);
    ({ inside: this.inside, args: this.args } = loaded.classic as ClassicSave);
    this.become(this.ids.get(this.configuration.leaf.key) ?? null);
  }

  private labelOf(id: TId): string {
    const { names } = this;
    return String(names && Object.hasOwn(names, id as string) && typeof id === 'number' ? names[id] : id);
  }

  private rebuild(): void {
    const { initial, stay, any, edges } = this.outline();
    const keyOf = (id: TId | null): string | undefined => this.keys.get(id as TId) ?? this.ids.keys().next().value;
    const states: Shape['states'] = [...this.keys].map(([id, key]) => [key, this.labelOf(id), edges(id)]);
    const machine = machineFor({ id: stateKey(this.title, new Set()), initial: keyOf(initial), stay, states, any });
    this.stale = false;
    this.release();
    this.boot(
      chartOf(machine),
      undefined,
      machine.resolveState({ value: keyOf(this.id) ?? {}, context: { owner: this } }),
    );
    if (!this.running) this.release();
    this.audience?.watcher?.reset();
  }
}
