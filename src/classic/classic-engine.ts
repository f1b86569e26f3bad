import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import type { Selection } from '../runtime/chart/chart.js';
import type { Configuration } from '../runtime/chart/configuration.js';
import { stateKey } from '../runtime/chart/state-key.js';
import type { ActionArgs, Call } from '../runtime/engine/call.js';
import { Engine } from '../runtime/engine/engine.js';
import type { Saved } from '../runtime/saves/save.js';
import { flag, record, type Shape, shape } from '../runtime/saves/shape.js';
import { FIRST_SLOT } from '../runtime/time/clock.js';
import { nodesOf } from '../runtime/xstate/internals.js';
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

/** XState's `getMeta`, by the ids that the states have in a named machine and not in the shared one. */
function metaByOwnIds(this: AnyMachineSnapshot): Record<string, unknown> {
  const nodes = nodesOf(this).filter(({ meta }) => meta !== undefined);
  return Object.fromEntries(nodes.map(({ path, meta }) => [[this.machine.id, ...path].join('.'), meta]));
}

/** The engine of a class: it shares its chart with all of the same shape, under a name of its own. */
export abstract class ClassicEngine extends Engine {
  /** The current state's id. A `StateMachine` has none until it starts. */
  id: StateId | null = null;
  readonly title: string;
  readonly names: StateMachineOptions['names'];
  /** The states or transitions have changed since the chart was made. */
  protected isOutdated = true;
  private named: { logic: AnyStateMachine; machine?: AnyStateMachine } | undefined = undefined;

  constructor(
    private readonly kind: 'FSM' | 'StateMachine',
    options: StateMachineOptions,
  ) {
    super(undefined as unknown as Configuration, STATE_SLOT + 2, kind === 'StateMachine');
    this.title = options.name ?? kind;
    this.names = options.names;
    this.stale = true;
  }

  /** Moves to the chart of the states that it has now, with no hook run. */
  protected abstract rebuild(): void;
  /** What it adds to a save. */
  abstract saveExtra(): ClassicSave;
  /** Checks what a save adds, and finds its states by id, since a key depends on `names` and on the siblings. */
  abstract adaptSave(saved: Saved, refuse: (problem: string) => never): () => void;

  /** Says that the states or transitions have changed. */
  change(): void {
    this.isOutdated = this.stale = true;
  }

  /** A hook sees the chart that its step began on. */
  override view(): Configuration {
    if (this.isOutdated && (this.depth === 0 || !this.configuration || this.ownCall()?.notifying)) this.rebuild();
    return this.configuration;
  }

  /** Tells the actor and the watcher of a new chart. The actor keeps its children and its subscribers. */
  protected announceChart(): void {
    this.extras?.live?.moveTo(this.logic(), this.snapshot());
    this.extras?.watcher?.reset();
  }

  override where(): string {
    return machineAt(this.title, this.id);
  }

  /** The shared machine under this one's name. It is a thin cover, since a game may name every character's. */
  override logic(): AnyStateMachine {
    const { machine } = this.view().chart;
    if (this.title === this.kind) return machine;
    if (this.named?.logic.root !== machine.root) {
      const id = stateKey(this.title, new Set());
      this.named = { logic: Object.assign(Object.create(machine), { id, config: { ...machine.config, id } }) };
    }
    return this.named.logic;
  }

  override snapshot(isRunning?: boolean): AnyMachineSnapshot {
    const snapshot = super.snapshot(isRunning);
    if (this.named) snapshot.getMeta = metaByOwnIds;
    return snapshot;
  }

  /** The same as a machine of its own, whose states have the name in their ids. */
  ownMachine(): AnyStateMachine {
    const logic = this.logic();
    if (!this.named) return logic;
    this.named.machine ??= logic.provide({});
    return this.named.machine;
  }

  /** Hooks never see an action's arguments, so a switch that nobody watches makes none. */
  protected override argsFor(call: Call, selection: Selection, type: string): ActionArgs {
    if (this.extras !== undefined) return super.argsFor(call, selection, type);
    call.args.context = this.context;
    return call.args;
  }

  override updateActor(event: AnyEventObject): void {
    // A hook has asked for the actor in the middle of such a switch, whose event is the frame's own.
    super.updateActor(event === this.ownCall()?.event ? { ...event, type: `next.${this.view().leaf.key}` } : event);
  }
}

/** What diagrams call a state. */
export function labelOf(id: StateId, names: StateMachineOptions['names']): string {
  return String(typeof id === 'number' && names && Object.hasOwn(names, id) ? names[id] : id);
}
