import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { FramechartError, quote } from '../errors.js';
import { FIRST_SLOT } from '../time/clock.js';
import { checkXState } from '../xstate/compatibility.js';
import type { Implementation, Reference } from '../xstate/internals.js';
import { actionOf, type Bound, bind, bindGuard, nameOf, provided } from './implementations.js';
import { actionsOf, isWildcardFor, transitionsOf } from './tree.js';

/** A stay action, and the offset of its state's entry time. */
export interface Stay extends Bound {
  readonly slot: number;
}

/** The transitions that one microstep takes. */
export interface Selection {
  /** The same for the same transitions. */
  readonly id: number | string;
  readonly transitions: readonly AnyTransitionDefinition[];
  /** Offset of the entry time of the first transition's source. */
  readonly slot: number;
}

/** A transition's guard, to ask. If it alone passes, it is the choice. */
export interface Candidate extends Bound, Selection {
  readonly transition: AnyTransitionDefinition;
  readonly isGuarded: boolean;
}

/** What is worked out once for each state. */
export interface StateFacts {
  /** Its place in document order. XState's own `order` repeats where ids do. */
  readonly index: number;
  /** Offset of its entry time. States that cannot be active together share one. */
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
  /** How many numbers one running machine's times take. */
  readonly timesLength: number;
  private readonly candidates = new Map<AnyTransitionDefinition, Candidate>();
  /** Transitions whose guards use `stateIn`. */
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

  /** A `raise` action's delay: milliseconds, the function that computes them, or undefined. */
  delayOf({ delay }: Implementation): unknown {
    return typeof delay === 'string' ? this.machine.implementations.delays[delay] : delay;
  }

  /** A state's transitions for an event, as XState ranks them: the exact name, then wildcards, longest first. */
  transitionsFor(node: AnyStateNode, type: string, polled: boolean): AnyTransitionDefinition[] {
    const wildcards = this.factsOf(node).wildcards.filter((key) => key !== type && isWildcardFor(key, type, polled));
    return [type, ...wildcards].flatMap((key) => node.transitions.get(key) ?? []);
  }

  /** A transition's question in a snapshot's states. All states share it, unless its guard asks which are active. */
  candidateOf(transition: AnyTransitionDefinition, snapshot?: AnyMachineSnapshot): Candidate {
    const known = this.candidates.get(transition);
    if (known && !this.usesStateIn.has(transition)) return known;
    const { guard, source } = transition;
    const { run, params } = bindGuard(
      this.machine,
      (guard as Reference) || unguarded,
      this.where(source),
      (stateIn) => {
        this.usesStateIn.add(transition);
        return snapshot && stateIn.check?.(snapshot, snapshot as never, stateIn);
      },
    );
    const id = known?.id ?? this.candidates.size;
    return {
      run,
      params,
      slot: this.factsOf(source).slot,
      id,
      transition,
      transitions: [transition],
      isGuarded: !!guard,
    };
  }

  /** Records a state and those below it. Returns the first slot that they leave free. */
  private add(node: AnyStateNode, slot: number): number {
    const { candidates } = this;
    this.states.set(node, {
      index: this.states.size,
      slot,
      ...readState(this, node, slot),
      wildcards: [...node.transitions.keys()].filter((key) => key.endsWith('*')).sort((a, b) => b.length - a.length),
    });
    for (const transition of transitionsOf(node)) {
      const { eventType } = transition;
      candidates.set(transition, this.candidateOf(transition));
      if (/^next\.(?!\*$)/.test(eventType)) this.requests.set(eventType.slice(5), eventType);
    }
    if (node.parent) this.requests.set(node.key, `next.${node.key}`);
    let free = slot + 2;
    for (const child of Object.values(node.states)) {
      free = Math.max(free, this.add(child, node.type === 'parallel' ? free : slot + 2));
    }
    return free;
  }
}

/** Refuses a state that cannot run, and gives its stay actions. */
function readState(chart: Chart, node: AnyStateNode, slot: number): Pick<StateFacts, 'onStay' | 'onFixedStay'> {
  const { machine } = chart;
  const where = chart.where(node);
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
  const stays = (field: string): Stay[] =>
    [node.meta?.[field] ?? []].flat().map((reference: Reference) => {
      const action = actionOf(machine, reference, where);
      const { run, params } = bind(reference, action);
      const isGenerator = /Generator/.test((action as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? '');
      if (!action.resolve && !isGenerator) return { run, params, slot };
      const problem = isGenerator
        ? 'a generator, which would never run. Invoke it with fromCoroutine'
        : `an ${action.type} action. Stay actions are plain functions: put this one on a frame transition`;
      throw new FramechartError(
        'BAD_STAY_ACTION',
        `${where}: meta.${field} names ${quote(nameOf(reference))}, ${problem}.`,
      );
    });
  return { onStay: stays('onStay'), onFixedStay: stays('onFixedStay') };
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
