import type { AnyActorRef, AnyEventObject, AnyStateNode } from 'xstate';
import { evaluate, logicOf, spawnableBy } from '../chart/implementations.js';
import { compatible, lineOf } from '../chart/tree.js';
import { ActionArgs } from '../engine/call.js';
import { type ChildEngine, engineOf } from '../engine/child-engine.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote, reentrantCall } from '../errors.js';
import { waitingCoroutine } from '../time/coroutine.js';
import type { ActorInside } from '../xstate/internals.js';
import { copyJson, isPlain, isSavable, type Json } from './plain-json.js';
import { fieldOf, partsOf, type Reference, withReferences } from './references.js';
import type { Refuse, Saved, SavedChild, SavedMachine, SavedTimer } from './saved.js';

/** Whether a timer's event is that of an `after`, and none of these states has it. */
export function isOrphanTimer(type: string, nodes: AnyStateNode[]): boolean {
  return type.startsWith('xstate.after.') && !nodes.some((node) => node.transitions.has(type));
}

/** Whether an event tells of an actor's end. That actor is not started again, so nothing would send it a second time. */
export function isEndOfActor({ type }: AnyEventObject): boolean {
  return /^xstate\.(done|error)\.actor\./.test(type);
}

/** The error for a machine that cannot be saved. */
export function unsavable(engine: Engine, problem: string): FramechartError {
  return new FramechartError('UNSAVABLE', `${engine.where()} cannot be saved: ${problem}.`);
}

/** Writes a save. A class adds `classic`, and leaves out the context, which is its chart's own. */
export function saveEngine(engine: Engine, classic?: object): Saved {
  return new SaveWriter(engine, true).write(classic ? {} : engine.context, classic);
}

/** A save for `replace`. It leaves out the context, which is carried over as it is, and the children, which start afresh. */
export function saveForReplace(engine: Engine): Saved {
  return new SaveWriter(engine, false).write({});
}

/** XState can reach an illegal set of states (the checker's UNSAFE_HISTORY). A save holds a legal one, so that it opens. */
function legalStates(engine: Engine): AnyStateNode[] {
  const { active, nodes } = engine.view();
  const legal = new Set(compatible([...active, ...nodes]).flatMap(lineOf));
  return [...new Set([...nodes, ...legal])].filter((node) => legal.has(node));
}

/** Writes one save. */
class SaveWriter {
  /** The actors in the save, with the ids that lead to each. Anything may refer to any of them, so they are found first. */
  private readonly actors = new Map<unknown, string[]>();
  private ownerParts: Map<unknown, Reference> | undefined;
  private readonly refuse: Refuse = (problem) => {
    throw unsavable(this.root, problem);
  };

  constructor(
    private readonly root: Engine,
    private readonly hasChildren: boolean,
  ) {}

  write(context: object, classic?: object): Saved {
    const { root } = this;
    if (root.ownCall()?.notifying === false) throw reentrantCall(root.where(), 'save');
    if (root.extras?.live) this.findActors(root.extras.live.actor, []);
    const own = this.withActors({ ...context, owner: undefined });
    const saved = {
      version: 1,
      ...this.machine(root, own, this.withActors(root.extras?.output)),
      timers: this.timers(),
      nextState: root.request,
      buffered: root.extras?.buffered,
      animator: root.extras?.link?.adapter.save(),
      classic,
    };
    return copyJson(saved, (problem) => this.refuse(`${problem}. Keep such things on the owner`)) as unknown as Saved;
  }

  private findActors(actor: AnyActorRef, path: string[]): void {
    this.actors.set(actor, path);
    for (const [id, child] of Object.entries(this.childrenOf(engineOf(actor)))) this.findActors(child, [...path, id]);
  }

  private childrenOf(engine: Engine | undefined): Record<string, ActorInside> {
    return (this.hasChildren && engine?.running ? { ...engine.extras?.live?.children } : {}) as never;
  }

  private machine(engine: Engine, context: object, output: unknown): SavedMachine {
    const { chart, history, isDone } = engine.view();
    engine.syncClock();
    const unset = Object.keys(context).filter(
      (key) => engine.context[key] === undefined && (key !== 'owner' || engine !== this.root),
    );
    const invokes = engine.running ? engine.configuration.active.flatMap((node) => node.invoke) : [];
    const invoked = invokes.flatMap(({ id, input }) => {
      const event = typeof input === 'function' && this.startingEvent(engine, id);
      return event ? [[id, this.withOwner(event)]] : [];
    });
    const actors = this.childrenOf(engine);
    const children = [
      ...Object.entries(actors).flatMap(([id, actor]) => this.child(engine, id, actor)),
      ...invokes
        .filter(({ id }) => this.hasChildren && !actors[id])
        .map(({ id }) => ({ id, ended: 'stopped' as const })),
    ];
    return {
      status: isDone ? 'done' : engine.running ? 'active' : 'stopped',
      states: legalStates(engine).map((node) => ({
        path: node.path,
        time: engine.clock.exactTimeIn(chart.factsOf(node).slot),
      })),
      history: [...chart.states.keys()]
        .filter(({ id, type }) => type === 'history' && Object.hasOwn(history, id) && history[id].length > 0)
        .map(({ id, path }) => ({ path, states: compatible(history[id]).map((node) => node.path) })),
      context: context as never,
      unset: unset.length > 0 ? unset : undefined,
      invoked: invoked.length > 0 ? Object.fromEntries(invoked) : undefined,
      children: children.length > 0 ? children : undefined,
      spawns: engine.extras?.spawns || undefined,
      output: isDone ? (output as never) : undefined,
      playing: engine.extras?.clips?.save(),
    };
  }

  /** The event that started an invoked actor, if a save can hold it, or else its type alone. */
  private startingEvent(engine: Engine, id: string): AnyEventObject | undefined {
    const event = engine.extras?.live?.startedBy.get(id);
    const isFirst = event?.type === 'xstate.init' && engine === this.root;
    const own = isFirst ? { ...event, input: { ...event.input, owner: undefined } } : event;
    return own && (isSavable(this.withOwner(own)) ? own : { type: own.type });
  }

  /** A child's entry in the save. An invoked actor that is to start afresh needs none. */
  private child(parent: Engine, id: string, actor: ActorInside): SavedChild[] {
    const { status, output } = actor.getSnapshot();
    const ended = status === 'active' ? undefined : status;
    const name = (this.actors.get(actor) as string[]).join('/');
    if (!ended && (actor.logic as { isRestartable?: boolean }).isRestartable === false) {
      this.refuse(waitingCoroutine(name));
    }
    const engine = engineOf(actor);
    const isInvoked = !!invokeOf(parent, id);
    const { chart } = parent.configuration;
    const logic = isInvoked ? undefined : logicOf(chart.machine, actor.src);
    const src = logic && [...spawnableBy(chart.machine)].find(([, each]) => each === logic)?.[0];
    const machine = engine && (isInvoked || src) ? this.childMachine(engine) : undefined;
    // One that has ended never keeps its parent from being saved.
    if (ended && !ifSavable(machine)) return [{ id, ended, output: ifSavable(this.withParts(output)) }];
    if (isInvoked) return machine ? [{ id, ended, machine }] : [];
    if (!src) {
      const problem = `a restore could not find the logic of the spawned actor ${quote(name)}`;
      return this.refuse(`${problem}. Give that a name in setup({ actors })`);
    }
    const { systemId, syncSnapshot } = actor.options;
    const input = withReferences(actor.options.input, (value) => this.toActor(value) ?? this.toPart(value));
    // A machine needs its input again only for a field that its context gains.
    const spawned = { src, systemId, syncSnapshot, input: engine ? ifSavable(input) : (input as never) };
    return [{ id, spawned, ended, machine }];
  }

  private childMachine(child: ChildEngine): SavedMachine {
    // Plain data that it came by after its start is its own, even if the owner has been given it too.
    const handed = new Set<object>();
    withReferences({ ...child.firstContext }, (value) => {
      const part = this.toPart(value);
      if (part) handed.add(value);
      return part;
    });
    const context = withReferences({ ...child.context }, (value) =>
      handed.has(value) ? this.toPart(value) : (this.toShared(value) ?? this.toInput(value, child)),
    );
    return this.machine(child, context as object, this.withParts(child.extras?.output));
  }

  /** The timers that machines have set. Other actors start afresh, and set theirs again. */
  private timers(): SavedTimer[] {
    const { root, actors } = this;
    const call = root.ownCall();
    // Only a subscriber can save with events still waiting. They fire first, on the frame after a restore.
    const timers = (call?.queue?.slice(call.handled) ?? [])
      .filter(([event]) => isEndOfActor(event) || !/^(xstate|framechart)\./.test(event.type))
      .map(([event]): SavedTimer => ({ event: this.event(event), duration: 0, remaining: [0, 0] }));
    for (let timer = root.clock.timers; timer; timer = timer.next) {
      const { event, id, duration, source, target, callback } = timer.delayed;
      const sender = source ? engineOf(source) : root;
      const [from, to] = source ? [actors.get(source), actors.get(target)] : [];
      if (callback || !sender || (source && !(from && to)) || isOrphanTimer(event.type, legalStates(sender))) continue;
      timers.push({ event: this.event(event), id, duration, remaining: root.clock.exactTimeUntil(timer), from, to });
    }
    return timers;
  }

  private event(event: AnyEventObject): SavedTimer['event'] {
    const { error } = event;
    const isFailure = isEndOfActor(event) && error instanceof Error;
    return this.withParts(isFailure ? { ...event, error: { name: error.name, message: error.message } } : event);
  }

  // What is written as a reference. Each of these three takes in more than the one before it.

  private withActors<T>(data: T): T {
    return this.actors.size > 0 ? (withReferences(data, (value) => this.toActor(value)) as T) : data;
  }

  private withOwner<T>(data: T): T {
    return withReferences(data, (value) => (value === this.root.owner ? ['owner'] : this.toActor(value))) as T;
  }

  private withParts<T>(data: T): T {
    return withReferences(data, (value) => this.toShared(value)) as T;
  }

  private toActor(value: object): Reference | undefined {
    const path = this.actors.get(value);
    if (path) return ['actor', ...path];
    const actor = value as ActorInside;
    const status = 'sessionId' in value && actor._snapshot?.status;
    if (!status || status === 'active') return undefined;
    const parent = engineOf(actor._parent)?.running && this.actors.get(actor._parent);
    return ['ended', ...(parent || []), actor.id, status];
  }

  private toPart(value: object): Reference | undefined {
    this.ownerParts ??= partsOf(this.root.owner);
    return this.ownerParts.get(value);
  }

  /** The reference to an actor, the owner, or a part of the owner that JSON could not copy. */
  private toShared(value: object): Reference | undefined {
    return this.toActor(value) ?? (isPlain(value) && value !== this.root.owner ? undefined : this.toPart(value));
  }

  /** The reference to a field of an invoked machine's input, if that is a function or its `input` gives the same object again. */
  private toInput(value: object, { input, parent, path }: ChildEngine): Reference | undefined {
    const id = path.at(-1) as string;
    const field = ['', ...Object.keys(Object(input))].find((key) => fieldOf(input, key) === value);
    const invoke = invokeOf(parent, id);
    if (field === undefined || !invoke) return undefined;
    if (typeof value === 'function') return ['input', ...path, field];
    try {
      const args = new ActionArgs(parent, parent.context, this.startingEvent(parent, id) as AnyEventObject);
      const again = fieldOf(evaluate(invoke.input, args), field);
      return again === value ? ['input', ...path, field] : undefined;
    } catch {
      return undefined;
    }
  }
}

function invokeOf({ configuration }: Engine, id: string): AnyStateNode['invoke'][number] | undefined {
  return configuration.active.flatMap(({ invoke }) => invoke).find((each) => each.id === id);
}

function ifSavable(data: unknown): Json | undefined {
  return isSavable(data) ? (data as Json) : undefined;
}
