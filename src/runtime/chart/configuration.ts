import type { AnyMachineSnapshot, AnyStateNode, AnyTransitionDefinition, StateValue } from 'xstate';
import { nodesOf } from '../xstate/internals.js';
import type { Candidate, Chart, Selection, Stay } from './chart.js';
import type { Effect } from './effects.js';
import { lineOf } from './tree.js';

/** One microstep, as XState took it. */
export interface Step {
  readonly effects: Effect[];
  readonly to: Configuration;
  /** XState made a new snapshot, so it would ask the `always` guards again. */
  readonly moved: boolean;
  /** Its transitions have neither targets nor actions: they only forbid. */
  readonly isEmpty: boolean;
}

/** Where a place gets the steps that it does not know yet. */
export interface StepSource {
  readonly chart: Chart;
  trace(from: Configuration, selection: Selection): Step;
}

/** Event types can be made up without end, so a place remembers only so many. */
const MAX_REMEMBERED = 1000;

function remember<T>(known: Map<string, T>, key: string, value: T): T {
  if (known.size > MAX_REMEMBERED) known.clear();
  known.set(key, value);
  return value;
}

/**
 * Everything but context that decides what a machine does next: its active states and its history. All that a
 * frame does there is laid out in flat lists, which every machine on the chart shares.
 */
export class Configuration {
  readonly onStay: Stay[];
  /** Outermost first. One whose targets are active is left out, unless it re-enters. */
  readonly interrupts: Candidate[];
  readonly frame: Candidate[];
  /** For each active leaf, its `always` transitions and then its parents'. */
  readonly always: Candidate[][];
  /** A frame has guards to ask here. */
  readonly isPolled: boolean;
  /** More than one transition can be taken at once. */
  readonly isParallel: boolean;
  /** The machine has reached its top-level final state. */
  readonly isDone: boolean;
  /** The steps from here that XState has computed, by the id of their choice. */
  readonly steps = new Map<Selection['id'], Step>();
  /** Its case in the generated loop of the chart's crowds: 0 for none, and -1 until one asks. */
  loopCase = -1;
  /** The first active leaf, and the offset of its entry time. */
  readonly leaf: AnyStateNode;
  readonly leafSlot: number;
  readonly onFixedStay: Stay[];
  /** In document order, with the root. */
  readonly active: AnyStateNode[];
  readonly chart: Chart;
  /** The active states in the order in which XState asks them: children before parents. */
  private readonly innermostFirst: AnyStateNode[] = [];
  private readonly requested = new Map<string, Candidate[]>();
  private sent: Map<string, Candidate[]> | undefined;
  private matched: Map<string, boolean> | undefined;

  /** The snapshots have no context. They are of the user's machine and of the tracing copy. */
  constructor(
    private readonly source: StepSource,
    readonly snapshot: AnyMachineSnapshot,
    readonly traced: AnyMachineSnapshot,
  ) {
    const { chart } = source;
    this.chart = chart;
    this.isDone = snapshot.status === 'done';
    const outermostFirst: AnyStateNode[] = [];
    const leaves: AnyStateNode[] = [];
    const visit = (node: AnyStateNode, value: StateValue): void => {
      const entries = typeof value === 'string' ? [[value, {}] as const] : Object.entries(value);
      outermostFirst.push(node);
      if (entries.length === 0) leaves.push(node);
      for (const [key, inner] of entries) visit(node.states[key], inner as StateValue);
      this.innermostFirst.push(node);
    };
    visit(chart.machine.root, snapshot.value);
    const inOrder = (a: AnyStateNode, b: AnyStateNode): number => chart.factsOf(a).index - chart.factsOf(b).index;
    this.active = [...outermostFirst].sort(inOrder);
    this.isParallel = leaves.length > 1;
    this.leaf = leaves.sort(inOrder)[0];
    this.leafSlot = chart.factsOf(this.leaf).slot;
    this.onStay = this.active.flatMap((node) => chart.factsOf(node).onStay);
    this.onFixedStay = this.active.flatMap((node) => chart.factsOf(node).onFixedStay);
    this.frame = this.candidates('frame', true);
    this.interrupts = this.candidates('interrupt', true, outermostFirst)
      .filter(({ transition }) => transition.reenter || !this.hasReached(transition))
      .slice();
    this.isPolled = this.frame.length + this.interrupts.length > 0;
    this.always = nodesOf(snapshot)
      .filter(({ type }) => type === 'atomic' || type === 'final')
      .map((leaf) =>
        lineOf(leaf).flatMap((node) => (node.always ?? []).map((each) => chart.candidateOf(each, snapshot))),
      )
      .filter((chain) => chain.length > 0);
  }

  /** The step that a choice makes from here. */
  step(selection: Selection): Step {
    return this.steps.get(selection.id) ?? this.source.trace(this, selection);
  }

  /** XState's `matches`, which allocates, remembered for strings. */
  matches(value: StateValue): boolean {
    if (typeof value !== 'string') return this.snapshot.matches(value);
    this.matched ??= new Map();
    return this.matched.get(value) ?? remember(this.matched, value, this.snapshot.matches(value));
  }

  /** Whether a transition has targets, and all of them are active. */
  hasReached({ target }: AnyTransitionDefinition): boolean {
    return !!target?.length && target.every((node) => this.active.includes(node));
  }

  /** The questions for an event that is sent. */
  onEvent(type: string): Candidate[] {
    this.sent ??= new Map();
    return this.sent.get(type) ?? remember(this.sent, type, this.candidates(type, false));
  }

  /** The questions for a request's event. There are none if it could only lead to where the machine is. */
  onRequest(type: string): Candidate[] {
    return this.requested.get(type) ?? this.listRequest(type);
  }

  /** The guards that XState would ask for an event, in its order. */
  candidates(type: string, polled: boolean, nodes: AnyStateNode[] = this.innermostFirst): Candidate[] {
    const { chart, snapshot } = this;
    return nodes.flatMap((node) =>
      chart.transitionsFor(node, type, polled).map((each) => chart.candidateOf(each, snapshot)),
    );
  }

  private listRequest(type: string): Candidate[] {
    const candidates = this.candidates(type, true);
    const isPointless = candidates.every(({ transition }) => this.hasReached(transition));
    return remember(this.requested, type, isPointless ? [] : candidates);
  }
}
