import type { AnyStateMachine, AnyStateNodeConfig } from 'xstate';
import * as xstate from 'xstate';
import type { Controller } from '../../controller/controller.js';
import type { GraphLink, GraphMachine, GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { graphOf } from '../../controller/parse-controller.js';
import { stateKey } from '../../runtime/chart/state-key.js';
import { addCaptions } from './layer-text.js';

/** The owner of a layer's machine: it answers the guards and carries out the actions. */
export interface LayerOwner {
  /** Whether a transition of Any State or of the current state may start now. */
  ready(link: GraphLink): boolean;
  /** Whether a transition of the state that is fading out may. `late` ones are asked after the destination's. */
  readyFromSource(link: GraphLink, late: boolean): boolean;
  /** Whether an Entry or Exit route applies. */
  open(link: GraphLink): boolean;
  start(link: GraphLink, fromSource: boolean): void;
  follow(link: GraphLink): void;
  enter(state: GraphState): void;
}

/** A layer's machine, and how its nodes are addressed. */
export interface LayerMachine {
  readonly machine: AnyStateMachine;
  /** The XState keys on the way to each node. */
  readonly keys: ReadonlyMap<GraphNode, readonly string[]>;
}

/** The type of the event that sends a layer's machine straight to the node with these keys. */
export function playEvent(keys: readonly string[]): string {
  return `play.${keys.join('.')}`;
}

type Args = { context: { owner: LayerOwner } };
type Params = { link: number; late?: boolean };

/** Writes a chart as an XState config. Entry and Exit are transient states, present only where they decide something. */
class ConfigWriter {
  readonly id: string;
  readonly keys = new Map<GraphNode, readonly string[]>();
  private readonly entryKeys = new Map<GraphMachine, string>();
  private readonly exitKeys = new Map<GraphMachine, string>();

  constructor(private readonly chart: StateGraph) {
    this.id = stateKey(chart.root.name, new Set());
    this.nameNodes(chart.root, [], new Set(chart.links.filter((link) => link.exit).map((link) => link.to)));
  }

  private nameNodes(machine: GraphMachine, path: readonly string[], exited: ReadonlySet<GraphNode>): void {
    this.keys.set(machine, path);
    const taken = new Set<string>();
    const claim = (name: string): string => {
      const key = stateKey(name, taken);
      taken.add(key);
      return key;
    };
    for (const child of machine.children.values()) {
      const childPath = [...path, claim(child.name)];
      if (child.kind === 'machine') this.nameNodes(child, childPath, exited);
      else this.keys.set(child, childPath);
    }
    if (machine.entry.length > 0 || machine.initial?.parent !== machine) this.entryKeys.set(machine, claim('Entry'));
    if (exited.has(machine)) this.exitKeys.set(machine, claim('Exit'));
  }

  private target(node: GraphNode, pseudoKey?: string): string {
    return [`#${this.id}`, ...(this.keys.get(node) ?? []), ...(pseudoKey ? [pseudoKey] : [])].join('.');
  }

  /** Where entering a machine from inside it leads. */
  private entryOf(machine: GraphMachine): string {
    const key = this.entryKeys.get(machine);
    return key ? this.target(machine, key) : this.target(machine.initial as GraphNode);
  }

  private destination(link: GraphLink): string {
    if (link.to === this.chart.root && !link.exit) return this.entryOf(link.to);
    return this.target(link.to, link.exit ? this.exitKeys.get(link.to as GraphMachine) : undefined);
  }

  private transition(link: GraphLink): object {
    const params = { link: link.id };
    const target = this.destination(link);
    return {
      target,
      guard: { type: 'ready', params },
      actions: { type: 'fade', params },
      reenter: link.from ? target === this.target(link.from) : link.reenter,
      meta: { link: link.id },
    };
  }

  /**
   * During a fade the machine is already in the destination, so the source's transitions that may interrupt it are
   * repeated on the root: under `interrupt` to come before the destination's, under `frame` to come after.
   */
  private sourceTransitions(late: boolean): object[] {
    const kinds = late ? ['destinationThenSource'] : ['source', 'sourceThenDestination'];
    const allows = (link: GraphLink): boolean => kinds.includes(link.interruption);
    const everywhere = this.chart.anyState.some(allows);
    return this.chart.states
      .flatMap((state) => (everywhere || state.links.some(allows) ? state.links : []))
      .map((link) => ({
        target: this.destination(link),
        guard: { type: 'readyFromSource', params: { link: link.id, late } },
        actions: { type: 'interruptFade', params: { link: link.id } },
        reenter: !late,
        meta: { link: link.id, hidden: true },
      }));
  }

  private pseudoState(name: string, routes: readonly GraphLink[], fallback: string): object {
    const always = routes.map((link) => ({
      target: this.destination(link),
      guard: { type: 'open', params: { link: link.id } },
      actions: { type: 'follow', params: { link: link.id } },
      meta: { link: link.id },
    }));
    return { meta: { label: name, pseudo: name.toLowerCase() }, always: [...always, { target: fallback }] };
  }

  private node(node: GraphNode): object {
    if (node.kind === 'machine') return this.compound(node);
    return {
      meta: { label: node.name },
      entry: { type: 'play', params: { state: node.index } },
      ...(node.tag ? { tags: [node.tag] } : {}),
      ...(node.links.length > 0 ? { on: { frame: node.links.map((link) => this.transition(link)) } } : {}),
    };
  }

  private compound(machine: GraphMachine): object {
    const keyOf = (node: GraphNode): string => this.keys.get(node)?.at(-1) as string;
    const around = this.entryOf(machine.parent ?? machine);
    const entry = this.entryKeys.get(machine);
    const exit = this.exitKeys.get(machine);
    const states: Record<string, object> = {};
    if (entry)
      states[entry] = this.pseudoState('Entry', machine.entry, machine.initial ? this.target(machine.initial) : around);
    for (const child of machine.children.values()) states[keyOf(child)] = this.node(child);
    if (exit) states[exit] = this.pseudoState('Exit', machine.links, around);
    return { meta: { label: machine.name }, initial: entry ?? keyOf(machine.initial as GraphNode), states };
  }

  /** `running` adds the transitions that only an Animator needs. They carry `meta.hidden`, for diagrams to skip. */
  root(running: boolean): object {
    const { root, anyState } = this.chart;
    if (!root.firstState) return { id: this.id, meta: { label: root.name } };
    const on: Record<string, object[]> = { interrupt: anyState.map((link) => this.transition(link)) };
    if (running) {
      on.interrupt = on.interrupt.concat(this.sourceTransitions(false));
      on.frame = this.sourceTransitions(true);
      for (const [node, keys] of this.keys) {
        if (node !== root) on[playEvent(keys)] = [{ target: this.target(node), meta: { hidden: true } }];
      }
    }
    const used = Object.entries(on).filter(([, transitions]) => transitions.length > 0);
    return { id: this.id, ...this.compound(root), on: Object.fromEntries(used) };
  }
}

function build(chart: StateGraph, running: boolean): LayerMachine {
  const { links, states } = chart;
  const writer = new ConfigWriter(chart);
  const config = {
    ...writer.root(running),
    context: ({ input }: { input?: { owner?: LayerOwner } }) => ({ owner: input?.owner }),
  };
  // With no owner, as in a tool that only walks the chart, nothing is ready and nothing plays.
  const implementations = {
    guards: {
      ready: ({ context }: Args, { link }: Params) => context.owner?.ready(links[link]) === true,
      readyFromSource: ({ context }: Args, { link, late }: Params) =>
        context.owner?.readyFromSource(links[link], late === true) === true,
      open: ({ context }: Args, { link }: Params) => context.owner?.open(links[link]) === true,
    },
    actions: {
      fade: ({ context }: Args, { link }: Params) => context.owner?.start(links[link], false),
      interruptFade: ({ context }: Args, { link }: Params) => context.owner?.start(links[link], true),
      follow: ({ context }: Args, { link }: Params) => context.owner?.follow(links[link]),
      play: ({ context }: Args, { state }: { state: number }) => context.owner?.enter(states[state]),
    },
  };
  return {
    machine: xstate.createMachine(config as AnyStateNodeConfig as never, implementations as never),
    keys: writer.keys,
  };
}

const machines = new WeakMap<StateGraph, LayerMachine>();

/** The machine that Animators run for a chart, made once. */
export function runningMachine(chart: StateGraph): LayerMachine {
  const known = machines.get(chart) ?? build(chart, true);
  machines.set(chart, known);
  return known;
}

/** Each layer of a controller as an XState machine, to draw or check. A synced layer gives its source's. */
export function controllerMachines(controller: Controller): { name: string; machine: AnyStateMachine }[] {
  const { layers } = graphOf(controller);
  const own = layers.map(({ index, source, chart }) =>
    index === source ? addCaptions(build(chart, false).machine, chart) : undefined,
  );
  return layers.map(({ definition, source }) => ({ name: definition.name, machine: own[source] as AnyStateMachine }));
}
