import type { AnyActorLogic, AnyActorRef, AnyEventObject } from 'xstate';
import * as xstate from 'xstate';
import { evaluate, isMachine } from '../chart/implementations.js';
import { ActionArgs, attempt, type Call } from '../engine/call.js';
import { engineOf, resumedChildLogic } from '../engine/child-engine.js';
import type { Engine } from '../engine/engine.js';
import { quote } from '../errors.js';
import { endedActor } from '../xstate/live-actor.js';
import { type ChildPlan, completeContext, type Plan } from './plan.js';
import { fieldOf, type Reference, type References } from './references.js';
import { isEndOfActor } from './save.js';
import type { Refuse } from './saved.js';

/** The event of what a restore starts. */
export const RESTORE: AnyEventObject = { type: 'framechart.restore' };

/** A path of ids as the key of a map. */
export const keyOf = (path: readonly string[]): string => JSON.stringify(path);

/** The machines and other actors of one restore. The constructor checks them, and changes nothing. */
export class RestoredActors {
  /** By the ids that lead to each actor, its plan if it is a machine that goes on where it was. */
  readonly plans = new Map<string, Plan | undefined>();
  /** The engine of each plan, parents before children. */
  readonly engines = new Map<Plan, Engine>();
  private readonly actors = new Map<string, AnyActorRef>();
  /** By the ids that lead to a machine, the fields of its input that its context refers to. */
  private readonly inputFields = new Map<string, string[]>();
  private readonly systemIds = new Set<string>();

  constructor(
    private readonly root: Engine,
    private readonly plan: Plan,
    private readonly references: References,
    private readonly refuse: Refuse,
  ) {
    this.list(plan);
    for (const reference of references.open) this.checkReference(reference);
    completeContext(plan, root, () => ({ ...plan.saved.context, ...(root.input as object) }));
    // An input that reads an actor cannot be tried until there is one.
    if (references.open.every(([kind]) => kind === 'input')) for (const child of plan.children) this.checkInput(child);
  }

  /** Makes the machines that go on, and then the actors that start afresh, whose inputs may refer to any of those. */
  make(): void {
    const { root, references } = this;
    this.resume(root, this.plan);
    if (references.open.length > 0) references.fill(['actor'], root.self());
    for (const reference of references.open.filter(([kind]) => kind === 'ended')) {
      const [id, status] = reference.slice(-2);
      references.fill(reference, endedActor(undefined, { id, parent: this.at(reference.slice(1, -2)) }, { status }));
    }
    for (const [plan, engine] of this.engines) this.complete(engine, plan);
  }

  at(path: string[]): AnyActorRef | undefined {
    return path.length > 0 ? this.actors.get(keyOf(path)) : this.root.self();
  }

  /** A restore runs no hook, so what the actors send as they start waits for the next frame. */
  start(call: Call): void {
    const { root } = this;
    const { extras } = root;
    this.startChildren(this.plan);
    if (extras?.live && root.running) root.updateActor(RESTORE);
    // A machine that goes on where it was has no new snapshot to tell of.
    const known = new Set([...this.engines.values()].map(({ extras: own }) => own?.snapshot));
    const queued = call.queue?.splice(0).map(([event]) => [root, event] as const) ?? [];
    for (const [to, event] of [...queued, ...(extras?.postponed ?? [])]) {
      if (event.snapshot && known.has(event.snapshot)) continue;
      // A save leaves out a timer that has a callback, since its sender will start again.
      if (isEndOfActor(event)) (to as Engine).schedule({ event, id: undefined, duration: 0 });
      else root.schedule({ event, id: undefined, duration: 0, callback: () => to.receive(event) });
    }
    if (extras) extras.postponed = undefined;
  }

  private startChildren({ children }: Plan): void {
    for (const { path, plan, ended } of children) {
      if (plan) this.startChildren(plan);
      if (!ended) attempt(() => this.at(path)?.start());
    }
  }

  private list(plan: Plan): void {
    this.plans.set(keyOf(plan.path), plan);
    for (const child of plan.children) {
      const systemId = systemIdOf(child);
      if (systemId && this.systemIds.has(systemId)) this.refuse(`two actors have the systemId ${quote(systemId)}`);
      if (systemId) this.systemIds.add(systemId);
      if (child.plan) this.list(child.plan);
      else this.plans.set(keyOf(child.path), undefined);
    }
  }

  /** Fills in a part of the owner, or makes sure that there will be an actor. */
  private checkReference(reference: Reference): void {
    const [kind, ...path] = reference;
    const gone = (): never => this.refuse(`${quote(reference.join('.'))}, which it refers to, is gone`);
    if (kind === 'owner') {
      const step = (holder: unknown, key: string): unknown => Object.hasOwn(Object(holder), key) && Object(holder)[key];
      this.references.fill(reference, path.reduce(step, this.root.owner) || gone());
    } else if (kind === 'actor') {
      if (!this.plans.has(keyOf(path))) gone();
    } else if (kind === 'ended') {
      if (path.length < 2 || !this.plans.get(keyOf(path.slice(0, -2)))) gone();
    } else {
      const key = keyOf(path.slice(0, -1));
      if (kind !== 'input' || path.length < 2 || !this.plans.get(key)) gone();
      this.inputFields.set(key, [...(this.inputFields.get(key) ?? []), ...path.slice(-1)]);
    }
  }

  private checkInput(child: ChildPlan): void {
    const fields = this.inputFields.get(keyOf(child.path)) ?? [];
    if ((child.plan || child.ended) && fields.length === 0) return;
    let input: unknown;
    try {
      input = inputOf(this.root, this.plan, child);
    } catch (error) {
      this.refuse(`the input of ${quote(child.id)} threw ${error}`);
    }
    const lost = fields.find((field) => fieldOf(input, field) === undefined);
    if (lost !== undefined) this.refuse(`the input of ${quote(child.id)} no longer has ${quote(lost)}`);
  }

  /** Gives a machine its times, and makes those of its children that need no input. */
  private resume(engine: Engine, plan: Plan): void {
    const { chart, nodes } = plan.configuration;
    this.engines.set(plan, engine);
    engine.clock.reserve(chart.timesLength);
    engine.syncClock();
    for (const node of nodes) engine.clock.setTimeIn(chart.factsOf(node).slot, plan.times.get(node) ?? [0, 0]);
    const { output, spawns = 0 } = plan.saved;
    if (engine.extras || spawns > 0) Object.assign(engine.needExtras(), { output, spawns });
    for (const child of plan.children) {
      const { plan: own, ended } = child;
      if (!own && !ended) continue;
      const logic = own && resumedChildLogic(engine, own.configuration, own.saved.context, sourceOf(plan, child));
      const actor = this.makeActor(engine, plan, child, logic, child.spawned?.input);
      if (own) this.resume(engineOf(actor) as Engine, own);
    }
  }

  /** Completes the contexts of a machine's children, makes those that start afresh, and puts them all in its snapshot. */
  private complete(engine: Engine, plan: Plan): void {
    if (plan.children.length === 0) return;
    const live = engine.needActor();
    for (const child of plan.children) {
      const { id, path, logic, plan: own } = child;
      const input = (): unknown => inputOf(engine, plan, child);
      if (own) {
        const machine = this.engines.get(own) as Engine;
        for (const field of this.inputFields.get(keyOf(path)) ?? []) {
          machine.input ??= attempt(input);
          this.references.fill(['input', ...path, field], fieldOf(machine.input, field));
        }
        completeContext(own, machine, () => input() ?? own.saved.context);
      } else if (!child.ended) {
        const fresh = isMachine(logic) ? engine.logicForChild(logic, sourceOf(plan, child)) : logic;
        this.makeActor(engine, plan, child, fresh, attempt(input));
      }
      if (child.invoke) live.startedBy.set(id, startingEvent(plan, id));
    }
    live.children = Object.fromEntries(plan.children.map(({ id, path }) => [id, this.at(path)]));
    live.moveTo(engine.snapshot());
  }

  private makeActor(
    parent: Engine,
    plan: Plan,
    child: ChildPlan,
    logic: AnyActorLogic | undefined,
    input: unknown,
  ): AnyActorRef {
    const { id, path, invoke, spawned, ended } = child;
    const syncSnapshot = invoke ? !!invoke.onSnapshot : spawned?.syncSnapshot;
    const src = sourceOf(plan, child);
    const options = { id, src, input, syncSnapshot, systemId: systemIdOf(child), parent: parent.self() };
    const actor = ended
      ? endedActor(logic, options, { status: ended, output: (child.machine ?? child).output })
      : xstate.createActor(logic as AnyActorLogic, options);
    this.actors.set(keyOf(path), actor);
    this.references.fill(['actor', ...path], actor);
    return actor;
  }
}

function systemIdOf({ invoke, spawned, ended }: ChildPlan): string | undefined {
  return ended ? undefined : (invoke ?? spawned)?.systemId;
}

/** An actor's `src`, as XState would have it: the name of its logic, or else that logic. */
function sourceOf({ configuration }: Plan, { invoke, spawned, logic }: ChildPlan): string | AnyActorLogic | undefined {
  const isNamed = spawned && Object.hasOwn(configuration.chart.machine.implementations.actors, spawned.src);
  return invoke?.src ?? (isNamed ? spawned.src : logic);
}

function inputOf(parent: Engine, plan: Plan, { id, invoke, spawned }: ChildPlan): unknown {
  if (!invoke) return spawned?.input;
  return evaluate(invoke.input, new ActionArgs(parent, plan.saved.context, startingEvent(plan, id)));
}

function startingEvent({ saved: { invoked = {} } }: Plan, id: string): AnyEventObject {
  return Object.hasOwn(invoked, id) ? invoked[id] : RESTORE;
}
