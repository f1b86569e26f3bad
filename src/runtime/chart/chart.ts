import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { FramechartError, quote } from '../errors.js';
import { FIRST_SLOT } from '../time/clock.js';
import { checkXState } from '../xstate/compatibility.js';
import type { Implementation, Reference } from '../xstate/internals.js';
import { actionOf, type Bound, bind, bindGuard, childMachinesOf, nameOf, provided } from './implementations.js';
import { actionsOf, isWildcardFor, lineOf, transitionsOf } from './tree.js';

/** A stay action, and the slot of its state. */
export interface Stay extends Bound {
  readonly slot: number;
}

/** The transitions that one microstep takes. */
export interface Selection {
  /** The same for the same transitions. */
  readonly id: number | string;
  readonly transitions: readonly AnyTransitionDefinition[];
  /** The slot of the first transition's source. */
  readonly slot: number;
}

/** A transition with its guard ready to ask. If it alone passes, it is the selection. */
export interface Candidate extends Bound, Selection {
  readonly transition: AnyTransitionDefinition;
}

/** What is worked out once for each state. */
export interface StateFacts {
  /** Its position in document order. XState's own `order` repeats where ids do. */
  readonly index: number;
  /** The position of the first state after it that is not inside it. */
  end: number;
  /** Where a machine's clock notes when it was entered. States that cannot be active together share a slot. */
  readonly slot: number;
  readonly onStay: Stay[];
  readonly onFixedStay: Stay[];
  /** The keys of its `on` that are wildcards, longest first. */
  readonly wildcards: string[];
}

const unguarded = (): boolean => true;

/** An XState machine, with what running it once a frame needs to know. */
export class Chart {
  /** In document order. */
  readonly states = new Map<AnyStateNode, StateFacts>();
  /** What `nextState` may be, and the event that each asks for. */
  readonly requests = new Map<string, string>();
  /** How many numbers one running machine's clock takes. */
  readonly timesLength: number;
  hasAlways = false;
  hasRegions = false;
  hasHistory = false;
  /** The fields that its context starts with, once a machine has started on it. */
  contextKeys: string[] | undefined = undefined;
  private readonly candidates = new Map<AnyTransitionDefinition, Candidate>();
  private readonly usesStateIn = new Set<AnyTransitionDefinition>();

  constructor(readonly machine: AnyStateMachine) {
    this.timesLength = this.add(machine.root, FIRST_SLOT);
  }

  /** How an error message names the machine and a state. */
  where(node?: AnyStateNode): string {
    return `Machine ${quote(this.machine.id)}${node?.parent ? `, state ${quote(node.path.join('.'))}` : ''}`;
  }

  factsOf(node: AnyStateNode): StateFacts {
    return this.states.get(node) as StateFacts;
  }

  inDocumentOrder(nodes: AnyStateNode[]): AnyStateNode[] {
    return nodes.toSorted((a, b) => this.factsOf(a).index - this.factsOf(b).index);
  }

  innermostFirst(nodes: AnyStateNode[]): AnyStateNode[] {
    return nodes.toSorted((a, b) => this.factsOf(a).end - this.factsOf(b).end || b.path.length - a.path.length);
  }

  /** Those of some states that are `outer`, or inside it. */
  within(outer: AnyStateNode, nodes: AnyStateNode[]): AnyStateNode[] {
    const last = outer.path.length - 1;
    return nodes.filter((node) => node.path[last] === outer.key && lineOf(node).includes(outer));
  }

  /** A `raise` action's delay: milliseconds, the function that computes them, or undefined. */
  delayOf({ delay }: Implementation): unknown {
    return typeof delay === 'string' ? this.machine.implementations.delays[delay] : delay;
  }

  mayHandle(node: AnyStateNode, type: string): boolean {
    return node.transitions.has(type) || this.factsOf(node).wildcards.length > 0;
  }

  /** A state's transitions for an event, as XState ranks them: the exact name, then wildcards, longest first. */
  transitionsFor(node: AnyStateNode, type: string, isPolled: boolean): AnyTransitionDefinition[] {
    const wildcards = this.factsOf(node).wildcards.filter((key) => key !== type && isWildcardFor(key, type, isPolled));
    return [type, ...wildcards].flatMap((key) => node.transitions.get(key) ?? []);
  }

  /** A transition's candidate. All configurations share it, unless its guard asks which states are active. */
  candidateOf(transition: AnyTransitionDefinition, active?: { readonly snapshot: AnyMachineSnapshot }): Candidate {
    const known = this.candidates.get(transition);
    if (known && !this.usesStateIn.has(transition)) return known;
    const { guard, source } = transition;
    const isIn = (stateIn: Implementation): unknown => {
      this.usesStateIn.add(transition);
      return active && stateIn.check?.(active.snapshot, active.snapshot as never, stateIn);
    };
    const { run, params } = bindGuard(this.machine, (guard as Reference) || unguarded, this.where(source), isIn);
    const id = known?.id ?? this.candidates.size;
    return { run, params, slot: this.factsOf(source).slot, id, transition, transitions: [transition] };
  }

  /** Records a state and those below it. Returns the first slot that they leave free. */
  private add(node: AnyStateNode, slot: number): number {
    this.checkState(node);
    const facts = {
      index: this.states.size,
      end: 0,
      slot,
      onStay: this.staysOf(node, 'onStay', slot),
      onFixedStay: this.staysOf(node, 'onFixedStay', slot),
      wildcards: [...node.transitions.keys()].filter((key) => key.endsWith('*')).sort((a, b) => b.length - a.length),
    };
    this.states.set(node, facts);
    this.hasAlways ||= !!node.always?.length;
    this.hasHistory ||= node.type === 'history';
    this.hasRegions ||= node.type === 'parallel';
    for (const transition of transitionsOf(node)) {
      const { eventType } = transition;
      this.candidates.set(transition, this.candidateOf(transition));
      if (/^next\.(?!\*$)/.test(eventType)) this.requests.set(eventType.slice('next.'.length), eventType);
    }
    if (node.parent) this.requests.set(node.key, `next.${node.key}`);
    let free = slot + 2;
    for (const child of Object.values(node.states)) {
      free = Math.max(free, this.add(child, node.type === 'parallel' ? free : slot + 2));
    }
    facts.end = this.states.size;
    return free;
  }

  /** Refuses a state that names what has not been provided. */
  private checkState(node: AnyStateNode): void {
    const { machine } = this;
    const where = this.where(node);
    if (Object.hasOwn(node.config.states ?? {}, '__proto__')) {
      throw new FramechartError('BAD_ARGUMENT', `${where}: XState loses a state whose key is "__proto__". Rename it.`);
    }
    for (const reference of actionsOf(node)) {
      const { delay, resolve } = actionOf(machine, reference, where);
      if (resolve && typeof delay === 'string') provided(machine, 'delays', delay, where);
    }
    for (const { src } of node.invoke) {
      if (typeof src === 'string' && !src.startsWith('xstate.invoke.')) provided(machine, 'actors', src, where);
    }
  }

  private staysOf(node: AnyStateNode, field: 'onStay' | 'onFixedStay', slot: number): Stay[] {
    return [node.meta?.[field] ?? []].flat().map((reference: Reference) => {
      const action = actionOf(this.machine, reference, this.where(node));
      const { run, params } = bind(reference, action);
      const isGenerator = /Generator/.test((action as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? '');
      if (!action.resolve && !isGenerator) return { run, params, slot };
      const problem = isGenerator
        ? 'a generator, which would never run. Invoke it with fromCoroutine'
        : `an ${action.type} action. Stay actions are plain functions: put this one on a frame transition`;
      throw new FramechartError(
        'BAD_STAY_ACTION',
        `${this.where(node)}: meta.${field} names ${quote(nameOf(reference))}, ${problem}.`,
      );
    });
  }
}

const charts = new WeakMap<AnyStateMachine, Chart>();

/** The chart of a machine: checked and prepared once, and shared by all that run it. */
export function chartOf(machine: AnyStateMachine): Chart {
  checkXState();
  if (!machine?.root) {
    throw new FramechartError('BAD_ARGUMENT', `Got ${quote(machine)}. Pass a machine from XState 5's createMachine().`);
  }
  const chart = charts.get(machine) ?? new Chart(machine);
  charts.set(machine, chart);
  return chart;
}

const families = new WeakMap<Chart, ReadonlySet<Chart>>();

/** A chart, and those of the machines that it is known to invoke or spawn, at any depth. Each is checked. */
export function familyOf(chart: Chart): ReadonlySet<Chart> {
  const known = families.get(chart);
  if (known) return known;
  const family = new Set([chart]);
  for (const { machine } of family) for (const child of childMachinesOf(machine)) family.add(chartOf(child));
  families.set(chart, family);
  return family;
}
