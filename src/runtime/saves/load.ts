import type { AnyActorRef, AnyEventObject, AnyStateNode, MachineContext } from 'xstate';
import * as xstate from 'xstate';
import type { Chart } from '../chart/chart.js';
import { effectOf } from '../chart/effects.js';
import { evaluate, isMachine } from '../chart/implementations.js';
import { runEffects } from '../engine/actions.js';
import { ActionArgs, attempt, type Call } from '../engine/call.js';
import { resumedChildLogic } from '../engine/child-engine.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote, reentrantCall } from '../errors.js';
import type { ActorInside, Implementation } from '../xstate/internals.js';
import { type ChildPlan, completeContext, type Plan, planMachine } from './plan.js';
import { References } from './references.js';
import { engineOf, isOrphanTimer } from './save.js';
import { type Refuse, type Saved, validateSave } from './saved.js';

/** The event of what a restore starts. */
const RESTORE = { type: 'framechart.restore' };

/** What the classes and `Character` add: it checks and edits the save's copy, and returns its own part of the restore. */
export type SaveAdapter = (saved: Saved, refuse: Refuse) => () => void;

/** Ends a restore before it has changed anything. */
function refusalFor(engine: Engine): Refuse {
  return (problem) => {
    const message = `Machine ${quote(engine.logic().id)} cannot restore this save: ${problem}. Nothing was changed.`;
    throw new FramechartError('BAD_SAVE', message);
  };
}

/** Puts a machine back as a save had it, or refuses the save whole. No action runs. */
export function restoreEngine(engine: Engine, input: unknown, adapt?: SaveAdapter): void {
  if (engine.ownCall()) throw reentrantCall(engine.where(), 'restore');
  const { chart } = engine.view();
  const refuse = refusalFor(engine);
  const saved = validateSave(input, refuse);
  const restoreRest = adapt?.(saved, refuse);
  if (saved.states.length === 1 && chart.states.size > 1 && !(adapt && saved.classic))
    refuse('its "states" field names no state');
  // The owner is the machine's own, whatever the save says.
  const { owner: _forged, ...rest } = saved.context;
  saved.context = 'owner' in engine.context ? { owner: null, ...rest } : rest;
  const references = new References(saved);
  if ('owner' in engine.context) saved.context.owner = engine.context.owner;
  const restore = new Restore(engine, chart, saved, references);
  for (const each of [saved.nextState, ...(saved.buffered ? [saved.buffered.request] : [])]) {
    if (!engine.isNoRequest(each) && !engine.canRequest(each)) refuse(`its nextState, ${quote(each)}, is gone`);
  }
  restore.apply(restoreRest);
}

/** One restore. The constructor checks all that can be refused, and `apply` changes the machine. */
export class Restore {
  /** Says of an `after` that is not pending that the chart has only now gained it, even if its state has outlasted it. */
  isNewTimer: (type: string) => boolean = () => false;
  private readonly plan: Plan;
  /** By the ids that lead to each: the machines' plans, and the actors that have been made, children before parents. */
  private readonly plans = new Map<string, Plan | undefined>();
  private readonly actors = new Map<string, AnyActorRef>();
  private readonly engines = new Map<Plan, Engine>();
  private readonly restoreAnimator: (() => void) | undefined;
  private readonly refuse: Refuse;

  constructor(
    private readonly root: Engine,
    chart: Chart,
    private readonly saved: Saved,
    private readonly references: References,
  ) {
    const link = root.extras?.link;
    this.refuse = refusalFor(root);
    this.plan = planMachine(chart, saved, [], this.refuse);
    this.listPlans(this.plan);
    this.checkTimers();
    this.checkReferences();
    completeContext(this.plan, { ...saved.context, ...(root.input as object) });
    // An input that reads an actor cannot be tried until there is one.
    if (references.open.length === 0) this.checkInputs();
    if (saved.animator !== undefined && !link) {
      this.refuse('it holds the save of an animator, and this machine has no animator');
    }
    this.restoreAnimator = saved.animator === undefined ? undefined : link?.adapter.planRestore(saved.animator);
  }

  apply(restoreRest?: () => void): void {
    const { root, saved, plan } = this;
    // An error held from before the restore belongs to a history that is being thrown away.
    if (root.extras || plan.configuration.isDone || saved.buffered || plan.children.length > 0) {
      Object.assign(root.needExtras(), { error: undefined, hasWarned: false, buffered: saved.buffered });
    }
    root.during('restore', (call) => {
      root.reset(plan.configuration, saved.status === 'active');
      root.clock.set(0, 0);
      Object.assign(root, { context: saved.context, request: saved.nextState, isRequested: true });
      if (root.extras) root.extras.postponed = [];
      if (this.restoreAnimator) attempt(this.restoreAnimator);
      root.extras?.link?.[saved.status === 'stopped' ? 'release' : 'claim']();
      if (root.extras?.inspect) root.needActor();
      this.putBack(root, plan);
      this.setTimers();
      restoreRest?.();
      for (const [each, engine] of this.engines) this.goOn(call, engine, each);
      this.startActors(call);
      root.announceReset(call);
    });
  }

  private listPlans(plan: Plan): void {
    this.plans.set(keyOf(plan.path), plan);
    for (const child of plan.children) {
      if (child.plan) this.listPlans(child.plan);
      else this.plans.set(keyOf([...plan.path, child.id]), undefined);
    }
  }

  private checkTimers(): void {
    for (const { event, from = [] } of this.saved.timers) {
      const nodes = this.plans.get(keyOf(from))?.configuration.nodes;
      if (nodes && isOrphanTimer(event.type, nodes)) this.refuse(`no active state has the timer ${quote(event.type)}`);
    }
  }

  /** Fills in the parts of the owner, and makes sure that there will be actors for the rest. */
  private checkReferences(): void {
    for (const reference of this.references.open) {
      const [kind, ...path] = reference;
      if (kind === 'owner') {
        const part = path.reduce(
          (holder, key) => (Object.hasOwn(Object(holder), key) ? Object(holder)[key] : undefined),
          this.root.owner,
        );
        this.references.fill(
          reference,
          part ?? this.refuse(`${quote(reference.join('.'))}, which a child holds, is gone`),
        );
      } else if (!this.plans.has(keyOf(kind === 'actor' ? path : path.slice(0, -1)))) {
        this.refuse(`the actor ${quote(path.join('/'))}, which it refers to, is gone`);
      }
    }
  }

  private checkInputs(): void {
    for (const child of this.plan.children) {
      try {
        this.inputOf(this.root, this.plan, child);
      } catch (error) {
        this.refuse(`the input of ${quote(child.id)} threw ${error}`);
      }
    }
  }

  private inputOf(engine: Engine, { saved }: Plan, { id, invoke, spawned }: ChildPlan): unknown {
    if (!invoke) return spawned?.input;
    return evaluate(invoke.input, new ActionArgs(engine, saved.context, startingEvent(saved.invoked, id)));
  }

  /** Gives a machine its times, and makes its children. */
  private putBack(engine: Engine, plan: Plan): void {
    const { chart, nodes } = plan.configuration;
    this.engines.set(plan, engine);
    engine.clock.reserve(chart.timesLength);
    engine.syncClock();
    for (const node of nodes) engine.clock.setTimeIn(chart.factsOf(node).slot, plan.times.get(node) ?? [0, 0]);
    if (engine.extras) engine.extras.output = plan.saved.output;
    if (plan.children.length === 0 && this.references.open.length === 0) return;
    const live = engine.needActor();
    this.references.fill(['actor', ...plan.path], live.actor);
    for (const child of plan.children) {
      live.children = { ...live.children, [child.id]: this.makeActor(engine, plan, child) };
      if (child.invoke) live.startedBy.set(child.id, startingEvent(plan.saved.invoked, child.id));
    }
    live.moveTo(engine.snapshot());
  }

  private makeActor(parent: Engine, parentPlan: Plan, child: ChildPlan): AnyActorRef {
    const { id, logic, invoke, spawned, plan } = child;
    const path = [...parentPlan.path, id];
    const input = attempt(() => this.inputOf(parent, parentPlan, child));
    const src = invoke?.src ?? logic;
    let own = isMachine(logic) ? parent.logicForChild(logic, src) : logic;
    if (plan) {
      for (const [key, value] of [['', input], ...Object.entries(Object(input))]) {
        this.references.fill(['input', ...path, key as string], value);
      }
      completeContext(plan, input ?? plan.saved.context);
      own = resumedChildLogic(parent, plan.configuration, plan.saved.context as MachineContext, src);
    }
    const { systemId, syncSnapshot = !!invoke?.onSnapshot } = { ...spawned, ...invoke };
    const options = { id, src, input, syncSnapshot, systemId: child.hasEnded ? undefined : systemId };
    const actor = xstate.createActor(own, { ...options, parent: parent.self() }) as unknown as ActorInside;
    this.references.fill(['actor', ...path], actor);
    if (plan) this.putBack(engineOf(actor) as Engine, plan);
    if (child.hasEnded) {
      actor._stop();
      actor._snapshot = {
        ...actor._snapshot,
        status: plan?.saved.status ?? 'done',
        output: plan?.saved.output,
      } as never;
    } else this.actors.set(keyOf(path), actor);
    return actor;
  }

  private setTimers(): void {
    const { root, actors } = this;
    const actorAt = (path: string[]): AnyActorRef | undefined =>
      path.length > 0 ? actors.get(keyOf(path)) : root.self();
    for (const { event, id, duration, remaining, from, to } of this.saved.timers) {
      const [source, target] = from && to ? [actorAt(from), actorAt(to)] : [];
      if (!from || (source && target)) root.clock.schedule({ event, id, duration, source, target }, ...remaining);
    }
  }

  /** Starts what the chart has gained since the save: its timers, and its clips. */
  private goOn(call: Call, engine: Engine, plan: Plan): void {
    const { configuration, saved, path } = plan;
    const own = this.saved.timers.filter(({ from = [] }) => keyOf(from) === keyOf(path));
    const pending = new Set(own.map(({ event }) => event.type));
    for (const node of engine.running ? configuration.nodes : []) {
      for (const action of node.entry as Implementation[]) {
        if (action.id?.startsWith('xstate.after.') && !pending.has(action.id))
          this.startAfter(call, engine, plan, node, action);
      }
    }
    engine.extras?.clips?.resume((this.saved.animator !== undefined && saved.playing) || {});
  }

  /** An `after` that is not pending, and cannot have fired yet, is one that the chart has gained. */
  private startAfter(
    call: Call,
    engine: Engine,
    { configuration, times }: Plan,
    node: AnyStateNode,
    action: Implementation,
  ): void {
    const effect = effectOf(configuration.chart, action);
    const { delayed } = effect;
    const [seconds] = times.get(node) ?? [];
    if (seconds === undefined)
      runEffects(engine, call, configuration, [effect], new ActionArgs(engine, engine.context, RESTORE));
    else if (delayed && (delayed.duration > seconds + 1e-6 || this.isNewTimer(delayed.event.type))) {
      engine.schedule(delayed, Math.max(0, delayed.duration - seconds));
    }
  }

  /** A restore runs no hook, so what the actors send as they start waits for the next frame. */
  private startActors(call: Call): void {
    const { root } = this;
    const { extras } = root;
    for (const actor of this.actors.values()) attempt(() => actor.start());
    if (extras?.live && root.running) root.updateActor(RESTORE);
    // A machine that goes on where it was has no new snapshot to tell of.
    const known = new Set([...this.engines.values()].map(({ extras: own }) => own?.snapshot));
    const queued = call.queue?.splice(0).map(([event]) => [root, event] as const) ?? [];
    for (const [to, event] of [...queued, ...(extras?.postponed ?? [])]) {
      if (event.snapshot && known.has(event.snapshot)) continue;
      root.schedule({ event, id: undefined, duration: 0, callback: () => to.receive(event) });
    }
    if (extras) extras.postponed = undefined;
  }
}

const keyOf = (path: readonly string[]): string => JSON.stringify(path);

function startingEvent(invoked: Saved['invoked'] = {}, id: string): AnyEventObject {
  return Object.hasOwn(invoked, id) ? invoked[id] : RESTORE;
}
