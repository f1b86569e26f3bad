import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { FramechartError, quote } from '../errors.js';
import { FIRST_SLOT } from '../time/clock.js';
import { type Implementation, nodesOf, type Reference } from '../xstate/internals.js';
import { actionOf, type Bound, bindGuard, nameOf, provided, withParams } from './implementations.js';
import { Configuration } from './place.js';

/** A stay action, and where the entry time of its state is kept. */
export interface Stay {
  readonly run: Bound;
  readonly slot: number;
}

/** What is worked out once for each state. */
export interface StateFacts {
  /** Offset of its entry time. States that cannot be active together share one. */
  readonly slot: number;
  readonly onStay: Stay[];
  readonly onFixedStay: Stay[];
}

/** Charts with parallel states can have more configurations than are worth remembering. */
const MAX_CONFIGURATIONS = 2000;

const charts = new WeakMap<AnyStateMachine, Chart>();

/** Every transition that a state declares. */
export function transitionsOf(node: AnyStateNode): AnyTransitionDefinition[] {
  return [...node.transitions.values(), node.always ?? []].flat();
}

/** Every action that a state declares, stay actions apart. */
export function actionsOf(node: AnyStateNode): Reference[] {
  return [node.entry, node.exit, ...[node.initial, ...transitionsOf(node)].map((each) => each.actions)].flat() as [];
}

/** A state and all below it, in document order. */
export function treeOf(node: AnyStateNode): AnyStateNode[] {
  return [node, ...Object.values(node.states).flatMap(treeOf)];
}

/** A state and those around it, out to the root. */
export function lineOf(node: AnyStateNode): AnyStateNode[] {
  return node.parent ? [node, ...lineOf(node.parent)] : [node];
}

/** Whether a timer's event is one that XState made for a state, and none of these states has. */
export function isOrphanTimer(type: string, nodes: AnyStateNode[]): boolean {
  return type.startsWith('xstate.') && !nodes.some((node) => node.transitions.has(type));
}

/** The states that can be active together: each is left out if one before it rules it out. */
export function compatible(nodes: AnyStateNode[]): AnyStateNode[] {
  const chosen = new Map<AnyStateNode | undefined, AnyStateNode>();
  return nodes.filter((node) => {
    const line = lineOf(node).filter(({ parent }) => parent?.type !== 'parallel');
    if (line.some((each) => (chosen.get(each.parent) ?? each) !== each)) return false;
    for (const each of line) chosen.set(each.parent, each);
    return true;
  });
}

/** The chart of a machine: checked and prepared once, and shared by all that run it. */
export function chartOf(machine: AnyStateMachine): Chart {
  if (!machine?.root) {
    throw new FramechartError('BAD_ARGUMENT', `Got ${quote(machine)}. Pass a machine from XState 5's createMachine().`);
  }
  const chart = charts.get(machine) ?? new Chart(machine);
  charts.set(machine, chart);
  return chart;
}

/** An XState machine, with what running it once a frame needs to know. */
export class Chart {
  readonly machine: AnyStateMachine;
  readonly states = new Map<AnyStateNode, StateFacts>();
  /** What `nextState` may be, and the event that each asks for. */
  readonly requests = new Map<string, string>();
  /** How many numbers one running machine's times take. */
  readonly timesLength: number;
  private readonly configurations = new Map<string, Configuration>();

  constructor(machine: AnyStateMachine) {
    this.machine = machine;
    this.timesLength = this.add(machine.root, FIRST_SLOT);
  }

  /** How an error message names the machine and a state. */
  where(node?: AnyStateNode): string {
    return `Machine ${quote(this.machine.id)}${node?.parent ? `, state ${quote(node.path.join('.'))}` : ''}`;
  }

  /** Offset of a state's entry time. */
  slotOf(node: AnyStateNode): number {
    return (this.states.get(node) as StateFacts).slot;
  }

  /** A `raise` action's delay: milliseconds, the function that computes them, or undefined. */
  delayOf({ delay }: Implementation): unknown {
    return typeof delay === 'string' ? this.machine.implementations.delays[delay] : delay;
  }

  /** The configuration that a snapshot of this machine, or of a copy of it, is in. */
  configurationOf(snapshot: AnyMachineSnapshot): Configuration {
    let key = '';
    for (const node of nodesOf(snapshot)) key += `${node.order},`;
    let configuration = this.configurations.get(key);
    if (!configuration) {
      if (this.configurations.size >= MAX_CONFIGURATIONS) this.configurations.clear();
      configuration = new Configuration(this, key, snapshot);
      this.configurations.set(key, configuration);
    }
    return configuration;
  }

  /** Checks and records a state and those below it. Returns the first slot that they leave free. */
  private add(node: AnyStateNode, slot: number): number {
    const { machine } = this;
    const where = this.where(node);
    for (const reference of actionsOf(node)) {
      const { delay, resolve } = actionOf(machine, reference, where);
      if (resolve && typeof delay === 'string') provided(machine, 'delays', delay, where);
    }
    for (const { guard, eventType } of transitionsOf(node)) {
      if (guard) bindGuard(machine, guard as Reference, undefined, where);
      if (/^next\.(?!\*$)/.test(eventType)) this.requests.set(eventType.slice(5), eventType);
    }
    for (const { src } of node.invoke) {
      if (typeof src === 'string' && !src.startsWith('xstate.invoke.')) provided(machine, 'actors', src, where);
    }
    const stays = (field: string): Stay[] =>
      [node.meta?.[field] ?? []].flat().map((reference: Reference) => {
        const action = actionOf(machine, reference, where);
        if (!action.resolve) return { run: withParams(reference, action), slot };
        throw new FramechartError(
          'BAD_STAY_ACTION',
          `${where}: meta.${field} names ${quote(nameOf(reference))}, an ${action.type} action. ` +
            'Stay actions are plain functions: put this one on a frame transition.',
        );
      });
    this.states.set(node, { slot, onStay: stays('onStay'), onFixedStay: stays('onFixedStay') });
    if (node.parent) this.requests.set(node.key, `next.${node.key}`);
    let free = slot + 2;
    for (const child of Object.values(node.states)) {
      free = Math.max(free, this.add(child, node.type === 'parallel' ? free : slot + 2));
    }
    return free;
  }
}
