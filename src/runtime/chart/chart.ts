import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { quote } from '../errors.js';
import { FIRST_SLOT } from '../time/clock.js';
import type { Implementation, Reference } from '../xstate/internals.js';
import type { Bound } from './implementations.js';
import { isWildcardFor, transitionsOf } from './tree.js';

/** A stay action, and the offset of its state's entry time. */
export interface Stay extends Bound {
  readonly slot: number;
}

/** The transitions that one microstep takes. */
export interface Choice {
  /** The same for the same transitions. */
  readonly id: number | string;
  readonly transitions: readonly AnyTransitionDefinition[];
  /** Offset of the entry time of the first transition's source. */
  readonly slot: number;
}

/** A transition's guard, to ask. If it alone passes, it is the choice. */
export interface Question extends Bound, Choice {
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

/** How a chart's actions and guards are checked and found. One that framechart generates needs far less of that. */
export interface ChartReader {
  /** Refuses a state that cannot run, and gives its stay actions. */
  state(chart: Chart, node: AnyStateNode, slot: number): Pick<StateFacts, 'onStay' | 'onFixedStay'>;
  /** A guard as one function. `isIn` answers a `stateIn`, once and for all. */
  guard(machine: AnyStateMachine, guard: Reference, where: string, isIn: (guard: Implementation) => unknown): Bound;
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
  private readonly questions = new Map<AnyTransitionDefinition, Question>();
  /** Transitions whose guards use `stateIn`. */
  private readonly placeBound = new Set<AnyTransitionDefinition>();

  constructor(
    readonly machine: AnyStateMachine,
    private readonly reader: ChartReader,
  ) {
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
  candidates(node: AnyStateNode, type: string, polled: boolean): AnyTransitionDefinition[] {
    const wildcards = this.factsOf(node).wildcards.filter((key) => key !== type && isWildcardFor(key, type, polled));
    return [type, ...wildcards].flatMap((key) => node.transitions.get(key) ?? []);
  }

  /** A transition's question in a snapshot's states. All states share it, unless its guard asks which are active. */
  questionOf(transition: AnyTransitionDefinition, snapshot?: AnyMachineSnapshot): Question {
    const known = this.questions.get(transition);
    if (known && !this.placeBound.has(transition)) return known;
    const { guard, source } = transition;
    const { run, params } = this.reader.guard(
      this.machine,
      (guard as Reference) || unguarded,
      this.where(source),
      (stateIn) => {
        this.placeBound.add(transition);
        return snapshot && stateIn.check?.(snapshot, snapshot as never, stateIn);
      },
    );
    const id = known?.id ?? this.questions.size;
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
    const { questions } = this;
    this.states.set(node, {
      index: this.states.size,
      slot,
      ...this.reader.state(this, node, slot),
      wildcards: [...node.transitions.keys()].filter((key) => key.endsWith('*')).sort((a, b) => b.length - a.length),
    });
    for (const transition of transitionsOf(node)) {
      const { eventType } = transition;
      questions.set(transition, this.questionOf(transition));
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
