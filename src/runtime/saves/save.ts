import type { AnyActorRef, AnyEventObject, AnyStateNode } from 'xstate';
import { isMachine, logicOf, spawnableBy } from '../chart/implementations.js';
import { compatible, lineOf } from '../chart/tree.js';
import { ENGINE } from '../engine/call.js';
import type { ChildEngine } from '../engine/child-engine.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote, reentrantCall } from '../errors.js';
import { waitingCoroutine } from '../time/coroutine.js';
import type { ActorInside } from '../xstate/internals.js';
import { copyJson, isPlain } from './plain-json.js';
import { partsOf, type Reference, withReferences } from './references.js';
import type { Refuse, Saved, SavedChild, SavedMachine, SavedTimer } from './saved.js';

/** The engine behind the actor of a child machine. */
export function engineOf(actor: AnyActorRef): ChildEngine | undefined {
  return (actor as { [ENGINE]?: ChildEngine })[ENGINE];
}

/** Whether a timer's event is one that XState made for a state, and none of these states has. */
export function isOrphanTimer(type: string, nodes: AnyStateNode[]): boolean {
  return type.startsWith('xstate.') && !nodes.some((node) => node.transitions.has(type));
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

interface SavingChild {
  readonly saved: SavedMachine;
  readonly engine: ChildEngine;
  readonly isInvoked: boolean;
}

/** Writes one save. */
class SaveWriter {
  /** The actors in the save, with the ids that lead to each. */
  private readonly actors = new Map<unknown, string[]>();
  /** Each child machine, with its part of the save. */
  private readonly children: SavingChild[] = [];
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
    const machine = this.machine(root, { ...context, owner: undefined }, []);
    const saved = {
      version: 1,
      ...machine,
      timers: this.timers(),
      nextState: root.request,
      buffered: root.extras?.buffered,
      animator: root.extras?.link?.adapter.save(),
      classic,
    };
    // Any of these may refer to any actor, so they are written once all the actors are known.
    for (const child of this.children) {
      const referenceOf = (value: object): Reference | undefined => this.toActor(value) ?? this.toHanded(value, child);
      child.saved.context = withReferences({ ...child.engine.context }, referenceOf) as never;
    }
    const data = this.actors.size > 0 ? withReferences(saved, (value) => this.toActor(value)) : saved;
    return copyJson(data, (problem) => this.refuse(`${problem}. Keep such things on the owner`)) as unknown as Saved;
  }

  private machine(engine: Engine, context: object, path: string[]): SavedMachine {
    const { chart, history, isDone } = engine.view();
    const { extras, clock } = engine;
    engine.syncClock();
    if (extras?.live) this.actors.set(extras.live.actor, path);
    const unset = Object.keys(context).filter(
      (key) => engine.context[key] === undefined && (key !== 'owner' || engine !== this.root),
    );
    const invoked = engine.configuration.active
      .flatMap((node) => node.invoke)
      .flatMap(({ id, input }) => {
        const event = typeof input === 'function' && extras?.live?.startedBy.get(id);
        return event ? [[id, this.startingEvent(event)]] : [];
      });
    const children = this.hasChildren && engine.running ? this.childrenOf(engine, path) : [];
    return {
      status: isDone ? 'done' : engine.running ? 'active' : 'stopped',
      states: legalStates(engine).map((node) => ({
        path: node.path,
        time: clock.exactTimeIn(chart.factsOf(node).slot),
      })),
      history: [...chart.states.keys()]
        .filter(({ id, type }) => type === 'history' && Object.hasOwn(history, id) && history[id].length > 0)
        .map(({ id, path }) => ({ path, states: compatible(history[id]).map((node) => node.path) })),
      context: context as never,
      unset: unset.length > 0 ? unset : undefined,
      invoked: invoked.length > 0 ? Object.fromEntries(invoked) : undefined,
      children: children.length > 0 ? children : undefined,
      output: isDone ? (extras?.output as never) : undefined,
      playing: extras?.clips?.save(),
    };
  }

  /** An event if it is plain JSON, or else its type alone. The first event's input holds the owner. */
  private startingEvent(event: AnyEventObject): unknown {
    try {
      const own = event.type === 'xstate.init' ? { ...event, input: { ...event.input, owner: undefined } } : event;
      return copyJson(own, this.refuse);
    } catch {
      return { type: event.type };
    }
  }

  private childrenOf(engine: Engine, path: string[]): SavedChild[] {
    const { active, chart } = engine.configuration;
    const actors = (engine.extras?.live?.children ?? {}) as Record<string, ActorInside>;
    const invoked = new Set(active.flatMap(({ invoke }) => invoke.map(({ id }) => id)));
    return [...new Set([...Object.keys(actors), ...invoked])].flatMap((id): SavedChild[] => {
      const actor = actors[id];
      const hasEnded = actor?.getSnapshot().status !== 'active' || undefined;
      if (invoked.has(id) && hasEnded) return [{ id, hasEnded }];
      const own = [...path, id];
      const child = engineOf(actor);
      this.actors.set(actor, own);
      if (!hasEnded && (actor.logic as { isRestartable?: boolean }).isRestartable === false) {
        this.refuse(waitingCoroutine(own.join('/')));
      }
      const machine = child && this.machine(child, child.context, own);
      if (machine) this.children.push({ saved: machine, engine: child, isInvoked: invoked.has(id) });
      if (invoked.has(id)) return machine ? [{ id, machine }] : [];
      const logic = logicOf(chart.machine, actor.src);
      const [src] = [...spawnableBy(chart.machine)].find(([, each]) => each === logic) ?? this.refuseInline(own);
      const { input, systemId, syncSnapshot } = actor.options;
      // A machine has taken what it needs of its input into its context.
      const spawned = { src, systemId, syncSnapshot, input: isMachine(logic) ? undefined : (input as never) };
      return [{ id, spawned, hasEnded, machine }];
    });
  }

  private refuseInline(path: string[]): never {
    const problem = `a restore could not find the logic of the spawned actor ${quote(path.join('/'))}`;
    return this.refuse(`${problem}. Give that a name in setup({ actors })`);
  }

  /** The timers that machines have set. Other actors start afresh, and set theirs again. */
  private timers(): SavedTimer[] {
    const { root, actors } = this;
    const call = root.ownCall();
    // Only a subscriber can save with events still waiting. They fire first, on the frame after a restore.
    const timers = (call?.queue?.slice(call.handled) ?? [])
      .filter(([{ type }]) => !/^(xstate|framechart)\./.test(type))
      .map(([event]): SavedTimer => ({ event, duration: 0, remaining: [0, 0] }));
    for (let timer = root.clock.timers; timer; timer = timer.next) {
      const { event, id, duration, source, target, callback } = timer.delayed;
      const sender = source ? engineOf(source) : root;
      const [from, to] = source ? [actors.get(source), actors.get(target)] : [];
      if (callback || !sender || (source && !(from && to)) || isOrphanTimer(event.type, legalStates(sender))) continue;
      timers.push({ event, id, duration, remaining: root.clock.exactTimeUntil(timer), from, to });
    }
    return timers;
  }

  private toActor(value: object): Reference | undefined {
    const path = this.actors.get(value);
    return path && ['actor', ...path];
  }

  /** The reference to what a child machine was handed: a part of the owner, or a field of its input that is not plain data. */
  private toHanded(value: object, { engine: child, isInvoked }: SavingChild): Reference | undefined {
    // Plain data that it came by later is its own, even if the owner has been given it too.
    if (isPlain(value) && !Object.values(child.firstContext).includes(value)) return undefined;
    this.ownerParts ??= partsOf(this.root.owner);
    const part = this.ownerParts.get(value);
    if (part || isPlain(value) || !isInvoked) return part;
    if (value === child.input) return ['input', ...child.path, ''];
    const field = Object.keys(Object(child.input)).find((key) => (child.input as never)[key] === value);
    return field === undefined ? undefined : ['input', ...child.path, field];
  }
}
