import type { AnyMachineSnapshot, AnyStateNode, AnyTransitionDefinition, StateValue } from 'xstate';
import { snapshotIn, snapshotWith } from '../xstate/internals.js';
import type { Candidate, Chart, Selection, Stay } from './chart.js';
import type { Effect } from './effects.js';
import { lineOf } from './tree.js';

/** One microstep, as XState took it. */
export interface Step {
  readonly effects: Effect[];
  readonly to: Configuration;
  /** XState made a new snapshot, so it would ask the `always` guards again. */
  readonly madeSnapshot: boolean;
  /** It enters no state and runs none of the author's actions, so subscribers do not hear of it. */
  readonly isSilent: boolean;
}

/** By the id of each history state, the states that it remembers. */
export type History = Readonly<Record<string, AnyStateNode[]>>;

/** Where a configuration gets the steps that it does not know yet. */
export interface StepSource {
  readonly chart: Chart;
  /** Any snapshot of the chart's machine. */
  readonly template: AnyMachineSnapshot;
  trace(from: Configuration, selection: Selection): Step;
}

/** What a frame runs and polls in one configuration. */
export interface FrameLists {
  readonly onStay: Stay[];
  readonly onFixedStay: Stay[];
  /** Outermost first. One whose targets are active is left out, unless it re-enters. */
  readonly interrupts: Candidate[];
  readonly frame: Candidate[];
}

/** Event types can be made up without end, so a configuration remembers only so many. */
const MAX_REMEMBERED = 1000;

function remember<T>(known: Map<string, T>, key: string, value: T): T {
  if (known.size > MAX_REMEMBERED) known.clear();
  known.set(key, value);
  return value;
}

/**
 * A machine's active states and its history: all but the context that decides what it does next. Every machine on a chart
 * shares these. Each list is made when first read, since a chart with many regions passes through many configurations.
 */
export class Configuration {
  readonly chart: Chart;
  /** The steps from here that XState has computed, by the id of their selection. */
  readonly steps = new Map<Selection['id'], Step>();
  /** Its case in the generated loop of the chart's crowds: 0 for none, and -1 until one asks. */
  loopCase = -1;
  private knownLists: FrameLists | undefined = undefined;
  private knownAlways: Candidate[][] | undefined = undefined;
  private knownActive: AnyStateNode[] | undefined = undefined;
  private knownLeaf: AnyStateNode | undefined = undefined;
  private knownSnapshot: AnyMachineSnapshot | undefined = undefined;
  private requested: Map<string, Candidate[]> | undefined = undefined;
  private sent: Map<string, Candidate[]> | undefined = undefined;
  private matched: Map<string, boolean> | undefined = undefined;

  /** `nodes` are the active states in XState's own order. `isDone` says that a top-level final state has been reached. */
  constructor(
    private readonly source: StepSource,
    readonly nodes: AnyStateNode[],
    readonly history: History,
    readonly isDone: boolean,
  ) {
    this.chart = source.chart;
  }

  /** The active states in document order, with the root. By way of history, XState's `nodes` can stray from its `value`. */
  get active(): AnyStateNode[] {
    const { chart } = this;
    this.knownActive ??= chart.inDocumentOrder(
      chart.hasHistory ? statesIn(chart.machine.root, this.snapshot.value) : this.nodes,
    );
    return this.knownActive;
  }

  /** The first active state that has no active child. */
  get leaf(): AnyStateNode {
    this.knownLeaf ??= firstLeaf(this.active);
    return this.knownLeaf;
  }

  /** XState's snapshot of these states, with no context. */
  get snapshot(): AnyMachineSnapshot {
    this.knownSnapshot ??= this.makeSnapshot();
    return this.knownSnapshot;
  }

  get lists(): FrameLists {
    this.knownLists ??= this.listFrame();
    return this.knownLists;
  }

  /** For each active leaf, its `always` transitions and then its parents'. */
  get always(): Candidate[][] {
    this.knownAlways ??= this.listAlways();
    return this.knownAlways;
  }

  /** The step that a selection makes from here. */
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

  /** The candidates for an event that is sent. */
  onEvent(type: string): Candidate[] {
    this.sent ??= new Map();
    return this.sent.get(type) ?? remember(this.sent, type, this.candidates(type, false));
  }

  /** The candidates for a request's event. There are none if it could only lead to where the machine is. */
  onRequest(type: string): Candidate[] {
    this.requested ??= new Map();
    return this.requested.get(type) ?? remember(this.requested, type, this.listRequest(type));
  }

  /** The transitions whose guards XState would ask for an event, in its order: children before parents. */
  candidates(type: string, isPolled: boolean): Candidate[] {
    const { chart } = this;
    const handlers = this.active.filter((node) => chart.mayHandle(node, type));
    return chart.innermostFirst(handlers).flatMap((node) => this.candidatesOf(node, type, isPolled));
  }

  private makeSnapshot(): AnyMachineSnapshot {
    const { nodes, history, isDone } = this;
    const snapshot = snapshotIn(this.source.template, nodes, {
      status: isDone ? 'done' : 'active',
      historyValue: history,
    });
    // XState would show the initial state for a machine that has yet to enter any.
    return nodes.length > 1 ? snapshot : snapshotWith(snapshot, { value: {} });
  }

  private candidatesOf(node: AnyStateNode, type: string, isPolled: boolean): Candidate[] {
    return this.chart.transitionsFor(node, type, isPolled).map((each) => this.chart.candidateOf(each, this));
  }

  private listFrame(): FrameLists {
    const facts = this.active.map((node) => this.chart.factsOf(node));
    return {
      onStay: facts.flatMap(({ onStay }) => onStay),
      onFixedStay: facts.flatMap(({ onFixedStay }) => onFixedStay),
      interrupts: this.active
        .flatMap((node) => this.candidatesOf(node, 'interrupt', true))
        .filter(({ transition }) => transition.reenter || !this.hasReached(transition)),
      frame: this.candidates('frame', true),
    };
  }

  private listAlways(): Candidate[][] {
    return (this.chart.hasAlways ? this.nodes : [])
      .filter(({ type }) => type === 'atomic' || type === 'final')
      .map((leaf) =>
        lineOf(leaf).flatMap(({ always = [] }) => always.map((each) => this.chart.candidateOf(each, this))),
      )
      .filter((chain) => chain.length > 0);
  }

  private listRequest(type: string): Candidate[] {
    const candidates = this.candidates(type, true);
    return candidates.every(({ transition }) => this.hasReached(transition)) ? [] : candidates;
  }
}

function statesIn(node: AnyStateNode, value: StateValue): AnyStateNode[] {
  const entries = typeof value === 'string' ? [[value, {}] as const] : Object.entries(value);
  return [node, ...entries.flatMap(([key, inner]) => statesIn(node.states[key], inner as StateValue))];
}

function firstLeaf(active: AnyStateNode[]): AnyStateNode {
  return active.find((node, index) => active[index + 1]?.parent !== node) as AnyStateNode;
}
