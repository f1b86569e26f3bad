import type { AnyMachineSnapshot, AnyStateNode, AnyTransitionDefinition, StateValue } from 'xstate';
import { moveSnapshot, nodesOf, type Reference } from '../xstate/internals.js';
import type { Chart, StateFacts, Stay } from './chart.js';
import { type Bound, bindGuard } from './implementations.js';

/** One guard to ask, in a list that has the order in which XState would ask them. */
export interface Question {
  readonly transition: AnyTransitionDefinition;
  /** The transition as a list of one, which is what most switches take. */
  readonly alone: AnyTransitionDefinition[];
  readonly guard: Bound;
  /** Offset of the entry time of the transition's source. */
  readonly slot: number;
  /** It has targets, and all of them are active. */
  readonly reached: boolean;
  /** It is not asked once a question from this index on has passed. */
  hiddenFrom: number;
  /** The index to go on from if it passes. */
  next: number;
}

const always: Bound = () => true;

/** A transition that only runs actions. */
export function actionsOnly(source: AnyStateNode, actions: unknown[]): AnyTransitionDefinition {
  return { source, actions } as unknown as AnyTransitionDefinition;
}

/** Whether a key of `on` is a wildcard that covers an event. `'*'` never matches a polled one. */
export function isWildcardFor(key: string, type: string, polled: boolean): boolean {
  return key === '*' ? !polled : key.endsWith('.*') && `${type}.`.startsWith(key.slice(0, -1));
}

/** A state's transitions for an event, as XState ranks them: the exact name, then wildcards, longest first. */
function candidates(node: AnyStateNode, type: string, polled: boolean): AnyTransitionDefinition[] {
  const wildcards = [...node.transitions.keys()]
    .filter((key) => key !== type && isWildcardFor(key, type, polled))
    .sort((a, b) => b.length - a.length);
  return [type, ...wildcards].flatMap((key) => node.transitions.get(key) ?? []);
}

/** One set of active states, with everything that a frame does in it laid out in flat lists. */
export class Configuration {
  readonly chart: Chart;
  readonly key: string;
  /** A snapshot in these states, with no context. */
  readonly snapshot: AnyMachineSnapshot;
  /** In document order, with the root. */
  readonly active: AnyStateNode[] = [];
  /** The first active leaf, and the offset of its entry time. */
  readonly leaf: AnyStateNode;
  readonly leafSlot: number;
  readonly onStay: Stay[];
  readonly onFixedStay: Stay[];
  readonly interrupts: Question[] = [];
  readonly frame: Question[];
  readonly always: Question[] = [];
  /** Runs every exit action, innermost first. */
  readonly leave: AnyTransitionDefinition;
  private readonly children = new Map<AnyStateNode, AnyStateNode[]>();
  private readonly polled = new Map<string, Question[]>();
  private readonly sent = new Map<string, Question[]>();
  private readonly matched = new Map<string, boolean>();

  constructor(chart: Chart, key: string, snapshot: AnyMachineSnapshot) {
    const { machine } = chart;
    this.chart = chart;
    this.key = key;
    this.snapshot = moveSnapshot(
      { ...snapshot, context: {}, children: {}, historyValue: {}, output: undefined },
      machine,
    );
    this.addActive(machine.root, snapshot.value);
    const { active } = this;
    active.sort((a, b) => a.order - b.order);
    this.leaf = active.find((node) => !this.children.get(node)?.length) as AnyStateNode;
    this.leafSlot = chart.slotOf(this.leaf);
    const facts = active.map((node) => chart.states.get(node) as StateFacts);
    this.onStay = facts.flatMap((state) => state.onStay);
    this.onFixedStay = facts.flatMap((state) => state.onFixedStay);
    this.leave = actionsOnly(
      machine.root,
      [...active].reverse().flatMap((node) => node.exit),
    );
    this.frame = this.questions('frame', true);
    this.addInterrupts(machine.root);
    for (const leaf of nodesOf(this.snapshot).filter((node) => node.type === 'atomic' || node.type === 'final')) {
      const chain: Question[] = [];
      for (let node: AnyStateNode | undefined = leaf; node; node = node.parent) {
        chain.push(...(node.always ?? []).map((transition) => this.question(transition)));
      }
      this.always.push(...chain);
      for (const question of chain) question.next = this.always.length;
    }
  }

  /** XState's `matches`, which allocates, remembered for strings. */
  matches(value: StateValue): boolean {
    if (typeof value !== 'string') return this.snapshot.matches(value);
    if (!this.matched.has(value)) this.matched.set(value, this.snapshot.matches(value));
    return this.matched.get(value) as boolean;
  }

  /** The questions for an event: innermost first, and a state is asked only if nothing below it passed. */
  questions(type: string, polled: boolean): Question[] {
    const known = polled ? this.polled : this.sent;
    return known.get(type) ?? this.listQuestions(known, type, polled);
  }

  private listQuestions(known: Map<string, Question[]>, type: string, polled: boolean): Question[] {
    const list: Question[] = [];
    const visit = (node: AnyStateNode): void => {
      const hiddenFrom = list.length;
      this.children.get(node)?.forEach(visit);
      for (const transition of candidates(node, type, polled)) {
        list.push({ ...this.question(transition), hiddenFrom, next: list.length + 1 });
      }
    };
    visit(this.chart.machine.root);
    // Event types can be made up without end, so only so many are remembered.
    if (known.size > 1000) known.clear();
    known.set(type, list);
    return list;
  }

  private question(transition: AnyTransitionDefinition): Question {
    const { chart } = this;
    const { guard, source, target } = transition;
    return {
      transition,
      alone: [transition],
      guard: guard ? bindGuard(chart.machine, guard as Reference, this.snapshot, '') : always,
      slot: chart.slotOf(source),
      reached: !!target?.length && target.every((node) => this.children.has(node)),
      hiddenFrom: 2 ** 29,
      next: 0,
    };
  }

  private addActive(node: AnyStateNode, value: StateValue): void {
    const entries = typeof value === 'string' ? [[value, {}] as const] : Object.entries(value);
    this.active.push(node);
    this.children.set(
      node,
      entries.map(([key]) => node.states[key]),
    );
    for (const [key, inner] of entries) this.addActive(node.states[key], inner as StateValue);
  }

  /** Interrupts are the mirror image of an event: outermost first, and one that passes hides all below it. */
  private addInterrupts(node: AnyStateNode): void {
    const own = candidates(node, 'interrupt', true)
      .map((transition) => this.question(transition))
      .filter(({ transition, reached }) => transition.reenter || !reached);
    this.interrupts.push(...own);
    for (const child of this.children.get(node) as AnyStateNode[]) this.addInterrupts(child);
    for (const question of own) question.next = this.interrupts.length;
  }
}
