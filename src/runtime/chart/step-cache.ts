import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import { privateCopy } from '../xstate/children.js';
import { type Args, chooseTransitions, inertScope, marker, nodesOf, snapshotWith } from '../xstate/internals.js';
import { type Chart, chartOf, type Selection } from './chart.js';
import { Configuration, type Step, type StepSource } from './configuration.js';
import { type Effect, effect, effectsOf } from './effects.js';
import { treeOf } from './tree.js';

/** Regions and history multiply a chart's places. Past this many steps and places, the cache starts afresh. */
export const MAX_CACHED = 5000;

/** The room that each of a chart's states adds to that, so that a large flat chart fits whole. */
const ROOM_PER_STATE = 16;

const caches = new WeakMap<Chart, StepCache>();

/** The steps of a machine, shared by everything that runs it. */
export function stepsOf(machine: AnyStateMachine): StepCache {
  const chart = chartOf(machine);
  const steps = caches.get(chart) ?? new StepCache(chart, privateCopy(machine));
  caches.set(chart, steps);
  return steps;
}

/**
 * Has XState take each distinct microstep once, on a copy of the machine whose actions only write down that they
 * were reached, and keeps the result. No rule of statecharts is written here.
 */
export class StepCache implements StepSource {
  readonly initial: Step;
  /** Steps and places held. */
  size = 0;
  /** The tracer's node for each of the user's, and the reverse. */
  private readonly twins = new Map<AnyStateNode, AnyStateNode>();
  private readonly configurations = new Map<string, Configuration>();
  private readonly byLeaf = new Map<AnyStateNode, Configuration>();
  /** Places that hold steps. One that a machine is in can outlive its entry in `configurations`. */
  private readonly filled = new Set<Configuration>();
  /** The tracer with only its root active. */
  private readonly blank: AnyMachineSnapshot;
  private effects: Effect[] = [];
  private chosen: AnyTransitionDefinition[] | undefined;

  /** `tracer` is a copy of the chart's machine, which it changes. */
  constructor(
    readonly chart: Chart,
    private readonly tracer: AnyStateMachine,
  ) {
    const copies = treeOf(tracer.root);
    for (const [node, facts] of chart.states) {
      const copy = copies[facts.index];
      const { entry, exit, invoke, initial, output } = node;
      this.twins.set(node, copy).set(copy, node);
      copy.entry = this.noting(() => [effect('enter', { node, ...facts }), ...effectsOf(chart, entry, node)]);
      copy.exit = this.noting(() => effectsOf(chart, exit, undefined, node));
      if (initial.actions.length > 0) copy.initial.actions = this.noting(() => effectsOf(chart, initial.actions));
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
    const first = tracer.getInitialSnapshot(inertScope);
    if (first.status === 'error') throw first.error;
    this.initial = { effects: this.effects, to: this.configurationOf(first), moved: true, isEmpty: false };
    this.blank = snapshotWith(first, { status: 'active', value: {}, tags: new Set() }, [tracer.root]);
  }

  trace(from: Configuration, { id, transitions }: Selection): Step {
    const next = this.take(from.traced, transitions);
    const isEmpty = transitions.every(({ target, actions }) => !target && actions.length === 0);
    const step = { effects: this.effects, to: this.configurationOf(next), moved: next !== from.traced, isEmpty };
    this.makeRoom(1);
    from.steps.set(id, step);
    this.filled.add(from);
    return step;
  }

  /** The place with this state active and no history. For the root, it has no other state. */
  configurationIn(leaf: AnyStateNode): Configuration {
    let configuration = this.byLeaf.get(leaf);
    if (!configuration) {
      configuration = this.configurationOf(leaf.parent ? this.enter([leaf]) : this.blank);
      this.byLeaf.set(leaf, configuration);
    }
    return configuration;
  }

  /** The place with these states active, in this order, and the initial children and regions that they lack. */
  configurationWith(nodes: AnyStateNode[], history: [id: string, AnyStateNode[]][], isDone: boolean): Configuration {
    const parents = new Set(nodes.map(({ parent }) => parent));
    const entered = this.enter(nodes.filter((node) => !parents.has(node)));
    const historyValue = Object.fromEntries(history.map(([id, states]) => [id, this.twinsOf(states)]));
    const all = new Set([...this.twinsOf(nodes), ...nodesOf(entered)]);
    return this.configurationOf(
      snapshotWith(entered, isDone ? { historyValue, status: 'done' } : { historyValue }, [...all]),
    );
  }

  private twinsOf(nodes: readonly AnyStateNode[]): AnyStateNode[] {
    return nodes.map((node) => this.twins.get(node) as AnyStateNode);
  }

  /** The tracer's stand-in for a list of actions. The effects are made when it is first reached. */
  private noting(make: () => Effect[]): never[] {
    let effects: Effect[] | undefined;
    const note = (raised: AnyEventObject[]): void => {
      // XState queues `done.state` events between actions, and their place in the order must be kept.
      for (const event of raised.splice(0)) this.noteDone(event);
      effects ??= make();
      for (const each of effects) this.effects.push(each);
    };
    return [marker(note)];
  }

  private noteDone(event: AnyEventObject): void {
    this.effects.push(effect('done', { params: event }));
  }

  private enter(target: AnyStateNode[]): AnyMachineSnapshot {
    return this.take(this.blank, [{ source: this.chart.machine.root, target, actions: [] } as never]);
  }

  private take(snapshot: AnyMachineSnapshot, transitions: Selection['transitions']): AnyMachineSnapshot {
    this.effects = [];
    this.chosen = transitions.map((transition) => ({
      ...transition,
      source: this.twins.get(transition.source) as AnyStateNode,
      target: transition.target && this.twinsOf(transition.target),
      actions: this.noting(() => effectsOf(this.chart, transition.actions)),
    }));
    return this.tracer.transition(snapshot, { type: 'step' }, inertScope);
  }

  private configurationOf(traced: AnyMachineSnapshot): Configuration {
    const { chart } = this;
    const nodes = this.twinsOf(nodesOf(traced));
    const history = Object.entries(traced.historyValue).map(([id, states]) => [id, this.twinsOf(states)] as const);
    const indexes = (states: AnyStateNode[]): number[] => states.map((node) => chart.factsOf(node).index);
    const key = [traced.status, indexes(nodes), ...history.map(([id, states]) => `${id} ${indexes(states)}`).sort()];
    let configuration = this.configurations.get(key.join(';'));
    if (!configuration) {
      const fields = { machine: chart.machine, output: undefined, historyValue: Object.fromEntries(history) };
      configuration = new Configuration(this, snapshotWith(traced, fields, nodes), traced);
      // Each place has its own list of the transitions from any state, and a hundred of them weigh as much as it does.
      this.makeRoom(1 + Math.floor((configuration.interrupts.length + configuration.frame.length) / 100));
      this.configurations.set(key.join(';'), configuration);
    }
    return configuration;
  }

  private makeRoom(weight: number): void {
    this.size += weight;
    if (this.size <= Math.max(MAX_CACHED, this.chart.states.size * ROOM_PER_STATE)) return;
    for (const configuration of this.filled) configuration.steps.clear();
    this.filled.clear();
    this.configurations.clear();
    this.byLeaf.clear();
    this.size = weight;
  }
}
