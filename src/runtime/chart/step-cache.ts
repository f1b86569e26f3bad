import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import { type Args, chooseTransitions, inertScope, marker, nodesOf, snapshotWith } from '../xstate/internals.js';
import { type Chart, chartOf, familyOf, type Selection } from './chart.js';
import { Configuration, type History, type Step, type StepSource } from './configuration.js';
import { type Effect, effect, effectsBeforeExit, effectsOf } from './effects.js';
import { lineOf, treeOf } from './tree.js';

/** Regions and history multiply a chart's configurations. Past this many steps and configurations, the cache starts afresh. */
const MAX_CACHED = 5000;

/** The room that each of a chart's states adds to that, so that a large flat chart fits whole. */
const ROOM_PER_STATE = 16;

const caches = new WeakMap<Chart, StepCache>();

/** The steps of a machine, shared by everything that runs it. */
export function stepsOf(machine: AnyStateMachine): StepCache {
  const chart = chartOf(machine);
  const steps = caches.get(chart) ?? new StepCache(chart);
  caches.set(chart, steps);
  return steps;
}

/** Where XState ended a microstep. */
interface Outcome {
  readonly nodes: AnyStateNode[];
  readonly history: History;
  readonly isDone: boolean;
}

/**
 * Has XState take each distinct microstep once, and keeps the result. XState takes it on the tracer: a copy of the machine
 * whose actions only note that they were reached. No rule of statecharts is written here.
 */
export class StepCache implements StepSource {
  readonly template: AnyMachineSnapshot;
  private readonly tracer: AnyStateMachine;
  /** The tracer's node for each of the user's, and the reverse. */
  private readonly twins = new Map<AnyStateNode, AnyStateNode>();
  private readonly configurations = new Map<string, Configuration>();
  private readonly byState = new Map<AnyStateNode, Configuration>();
  /** Configurations that hold steps. One that a machine is in can outlive its entry in `configurations`. */
  private readonly filled = new Set<Configuration>();
  private size = 0;
  private knownInitial: Step | undefined;
  // What the tracer is given for a microstep, and what it notes.
  private chosen: AnyTransitionDefinition[] | undefined;
  private effects: Effect[] = [];
  private readonly exited = new Set<AnyStateNode>();

  constructor(readonly chart: Chart) {
    // A mistake in a child machine is reported now, and not when that is first started.
    familyOf(chart);
    this.tracer = this.makeTracer();
    this.template = chart.machine.resolveState({ value: {}, context: {} });
  }

  /** The step into the initial states. XState's time for it grows with the cube of the regions, and the classes never take it. */
  get initial(): Step {
    if (this.knownInitial) return this.knownInitial;
    this.effects = [];
    const first = this.tracer.getInitialSnapshot(inertScope);
    if (first.status === 'error') throw first.error;
    this.knownInitial = {
      effects: this.effects,
      to: this.intern(this.outcomeOf(first)),
      madeSnapshot: true,
      isSilent: false,
    };
    return this.knownInitial;
  }

  trace(from: Configuration, { id, transitions }: Selection): Step {
    const outcome = this.takeInRegion(from, transitions) ?? this.takeOnTracer(from, transitions);
    const step = {
      effects: [...effectsBeforeExit(this.chart, transitions), ...this.effects],
      to: outcome === from ? from : this.intern(outcome),
      madeSnapshot: outcome !== from,
      isSilent: transitions.every(({ target, actions, meta }) => !target && (actions.length === 0 || meta?.hidden)),
    };
    this.makeRoom(1);
    from.steps.set(id, step);
    this.filled.add(from);
    return step;
  }

  /** The configuration with these states active, and with the parents, initial children and regions that they lack. */
  configurationWith(nodes: AnyStateNode[], history: History = {}, isDone = false): Configuration {
    const { root } = this.chart.machine;
    const parents = new Set(nodes.map(({ parent }) => parent));
    const target = nodes.filter((node) => !parents.has(node));
    const blank = { nodes: [root], history: {}, isDone: false };
    const entered = this.takeOnTracer(blank, [{ source: root, target, actions: [] } as never]);
    return this.intern({
      nodes: [...new Set([...nodes, ...entered.nodes])],
      history,
      isDone: isDone || entered.isDone,
    });
  }

  /** The configuration with this state active and no history. For the root, it has no other state. */
  configurationIn(node: AnyStateNode): Configuration {
    const nodes = lineOf(node).reverse();
    const configuration =
      this.byState.get(node) ??
      (node.parent ? this.configurationWith(nodes) : this.intern({ nodes, history: {}, isDone: false }));
    this.byState.set(node, configuration);
    return configuration;
  }

  private makeTracer(): AnyStateMachine {
    const { chart } = this;
    const tracer = chart.machine.provide({});
    const copies = treeOf(tracer.root);
    for (const [node, { index, slot }] of chart.states) {
      const copy = copies[index];
      const { entry, exit, invoke, initial, output } = node;
      this.twins.set(node, copy).set(copy, node);
      copy.entry = [this.noting(() => [effect('enter', { node, slot }), ...effectsOf(chart, entry, node)])];
      copy.exit = [this.noting(() => effectsOf(chart, exit, undefined, node)), marker(() => this.exited.add(node))];
      if (initial.actions.length > 0) copy.initial.actions = [this.noting(() => effectsOf(chart, initial.actions))];
      if (invoke.length > 0) Object.defineProperty(copy, 'invoke', { value: [] });
      copy.always = undefined;
      copy.transitions.clear();
      // A root with no output has one all the same: it replaces the final state's.
      if (output === undefined && node.parent) continue;
      // The `true` stands for the value in the `done.state` event that XState makes of it.
      copy.output = ({ event }: Args) => this.effects.push(effect('output', { node, params: event })) && true;
    }
    tracer.config = { ...tracer.config, context: {} };
    chooseTransitions(tracer, (event) => {
      const { chosen } = this;
      this.chosen = undefined;
      if (!chosen) this.noteDone(event);
      return chosen ?? [];
    });
    return tracer;
  }

  /** The tracer's stand-in for a list of actions. The effects are made when it is first reached. */
  private noting(make: () => Effect[]): never {
    let effects: Effect[] | undefined;
    return marker((raised) => {
      // XState queues `done.state` events between actions, and their place in the order must be kept.
      for (const event of raised.splice(0)) this.noteDone(event);
      effects ??= make();
      for (const each of effects) this.effects.push(each);
    });
  }

  private noteDone(event: AnyEventObject): void {
    this.effects.push(effect('done', { params: event }));
  }

  /** Has XState take a microstep. It gives back `from` itself if XState made no new snapshot. */
  private takeOnTracer(from: Outcome, transitions: Selection['transitions']): Outcome {
    this.effects = [];
    this.exited.clear();
    this.chosen = transitions.map((transition) => ({
      ...transition,
      source: this.twins.get(transition.source) as AnyStateNode,
      target: transition.target && this.twinsOf(transition.target),
      actions: [this.noting(() => effectsOf(this.chart, transition.actions))],
    }));
    const fields = { machine: this.tracer, status: 'active', historyValue: this.twinHistory(from.history) };
    const before = snapshotWith(this.template, fields, this.twinsOf(from.nodes));
    const after = this.tracer.transition(before, { type: 'step' }, inertScope);
    return after === before ? from : this.outcomeOf(after);
  }

  /**
   * The same for a transition that turns out to stay inside one region, or else nothing. XState's time for a step grows
   * with all the states that are active, so it is shown that region alone.
   */
  private takeInRegion(from: Outcome, transitions: Selection['transitions']): Outcome | undefined {
    const { chart, exited } = this;
    const region = lineOf(transitions[0].source).find(({ parent }) => parent?.type === 'parallel');
    if (!region || transitions.length > 1) return undefined;
    const before = { nodes: chart.within(region, from.nodes), history: from.history, isDone: false };
    const after = this.takeOnTracer(before, transitions);
    // What follows a final state depends on the other regions.
    const isContained = chart.within(region, after.nodes).length === after.nodes.length;
    if (exited.has(region) || !isContained || after.nodes.some(({ type }) => type === 'final')) return undefined;
    if (after === before) return from;
    const entered = after.nodes.filter((node) => exited.has(node) || !before.nodes.includes(node));
    return { ...after, nodes: from.nodes.filter((node) => !exited.has(node)).concat(entered) };
  }

  private twinsOf(nodes: readonly AnyStateNode[]): AnyStateNode[] {
    return nodes.map((node) => this.twins.get(node) as AnyStateNode);
  }

  private twinHistory(history: History): History {
    return Object.fromEntries(Object.entries(history).map(([id, nodes]) => [id, this.twinsOf(nodes)]));
  }

  private outcomeOf(traced: AnyMachineSnapshot): Outcome {
    const history = this.twinHistory(traced.historyValue);
    return { nodes: this.twinsOf(nodesOf(traced)), history, isDone: traced.status === 'done' };
  }

  /** The one configuration for an outcome. */
  private intern({ nodes, history, isDone }: Outcome): Configuration {
    const indexes = (states: AnyStateNode[]): number[] => states.map((node) => this.chart.factsOf(node).index);
    const remembered = Object.entries(history).map(([id, states]) => `${id} ${indexes(states)}`);
    const key = [isDone, indexes(nodes), ...remembered.sort()].join(';');
    let configuration = this.configurations.get(key);
    if (!configuration) {
      configuration = new Configuration(this, nodes, history, isDone);
      // Each has its own lists of states and of transitions from any state. A hundred of those weigh as much as it does.
      const listed = nodes.length + (this.chart.machine.root.transitions.get('interrupt')?.length ?? 0);
      this.makeRoom(1 + Math.floor(listed / 100));
      this.configurations.set(key, configuration);
    }
    return configuration;
  }

  private makeRoom(weight: number): void {
    this.size += weight;
    if (this.size <= Math.max(MAX_CACHED, this.chart.states.size * ROOM_PER_STATE)) return;
    for (const configuration of this.filled) configuration.steps.clear();
    this.filled.clear();
    this.configurations.clear();
    this.byState.clear();
    this.size = weight;
  }
}
