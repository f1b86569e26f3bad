import { quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import type { AnimatorState, Condition, Layer, StateRef, SubMachine, Transition } from './controller.js';
import type { GraphLink, GraphMachine, GraphNode, GraphState, ParameterTest, StateGraph } from './graph.js';
import { isWithin } from './graph.js';
import { readMotion } from './read-motion.js';
import type { Site } from './site.js';

/**
 * The earliest exit time above 0. Unity's editor leaves values such as 3e-10 that mean "at once": as they are, a loop
 * could not tell them from 0, and a ring of them would spin a thousand times an update.
 */
const EARLIEST_EXIT = 0.001;

/** Finds what a name or path means, as seen from inside `scope`. */
export function resolveRef(chart: StateGraph, ref: StateRef, scope: GraphMachine, site: Site): GraphNode {
  if (typeof ref !== 'string') {
    return ref.reduce<GraphNode>((node, name, i) => {
      if (node.kind === 'state') throw site.at(i).fault(`${quote(node.name)} is a state, and holds no others.`);
      const child = node.children.get(name);
      if (child) return child;
      throw site.at(i).fault(`there is no state ${quote(name)} here. ${suggest(name, node.children.keys())}`);
    }, chart.root);
  }
  for (let machine: GraphMachine | undefined = scope; machine; machine = machine.parent) {
    const sibling = machine.children.get(ref);
    if (sibling) return sibling;
  }
  const matches = chart.byName.get(ref);
  if (!matches) throw site.fault(`there is no state ${quote(ref)}. ${suggest(ref, chart.byName.keys())}`);
  if (matches.length === 1) return matches[0];
  const paths = matches.slice(0, 5).map((match) => JSON.stringify(match.path));
  throw site.fault(`${matches.length} states are called ${quote(ref)}. Give a path, such as ${paths.join(' or ')}.`);
}

function readTest([name, comparison, value]: Condition, site: Site): ParameterTest {
  const parameter = site.parameter(name);
  const { type } = site.scope.parameters[parameter];
  const trigger = type === 'trigger';
  if (type === 'float' || type === 'int') {
    if (comparison && typeof value === 'number') {
      // Numbers that came from 32-bit floats would fill the label with noise.
      const text = `${name} ${comparison} ${Number.isInteger(value) ? value : Number(value.toPrecision(6))}`;
      return { parameter, comparison, value, trigger, text };
    }
    throw site.fault(`${quote(name)} is a number (${type}). Compare it with one, as in [${quote(name)}, ">", 0].`);
  }
  const wanted = !comparison || (comparison === '==') === value;
  const wellFormed = !comparison || (typeof value === 'boolean' && (comparison === '==' || comparison === '!='));
  if (wellFormed && (wanted || !trigger)) {
    return { parameter, comparison: '==', value: Number(wanted), trigger, text: wanted ? name : `not ${name}` };
  }
  const forms = trigger ? `[${quote(name)}]` : `[${quote(name)}] or [${quote(name)}, "==", false]`;
  throw site.fault(`${quote(name)} is a ${type}. Write ${forms}.`);
}

function newMachine(name: string, parent: GraphMachine | undefined): GraphMachine {
  const path = parent ? Object.freeze([...parent.path, name]) : [];
  const children = new Map<string, GraphNode>();
  return {
    kind: 'machine',
    name,
    path,
    parent,
    children,
    firstState: undefined,
    initial: undefined,
    entry: [],
    links: [],
  };
}

/** Reads one layer: all its states first, so that transitions may then name any of them. */
class StateReader {
  readonly chart: StateGraph;
  private readonly linking: (() => void)[] = [];

  constructor(layer: Layer, site: Site) {
    const root = newMachine(layer.name, undefined);
    this.chart = { root, states: [], byName: new Map(), links: [], anyState: [] };
    this.fill(root, layer, site);
    for (const nodes of this.chart.byName.values()) nodes.sort((a, b) => a.path.length - b.path.length);
    this.chart.anyState = this.links(layer.anyState, root, site.at('anyState'), 'any');
    for (const link of this.linking) link();
  }

  private fill(machine: GraphMachine, definition: Layer | SubMachine, site: Site): void {
    definition.states?.forEach((child, i) => {
      const here = site.at('states', i).named(child.name);
      if (machine.children.has(child.name))
        throw here.fault(`a sibling is also called ${quote(child.name)}. Rename one.`);
      const node = 'states' in child ? this.machine(child, machine, here) : this.state(child, machine, here);
      machine.children.set(child.name, node);
      machine.firstState ??= node.kind === 'state' ? node : node.firstState;
      const namesakes = this.chart.byName.get(child.name);
      if (namesakes) namesakes.push(node);
      else this.chart.byName.set(child.name, [node]);
    });
    this.linking.push(() => {
      machine.entry = this.links(definition.entry, machine, site.at('entry'), 'route');
      machine.initial = this.initial(machine, definition.initial, site.at('initial'));
    });
  }

  private machine(definition: SubMachine, parent: GraphMachine, site: Site): GraphMachine {
    const machine = newMachine(definition.name, parent);
    this.fill(machine, definition, site);
    this.linking.push(() => {
      machine.links = this.links(definition.transitions, parent, site.at('transitions'), 'route');
    });
    return machine;
  }

  private state(definition: AnimatorState, parent: GraphMachine, site: Site): GraphState {
    const { name, clip, blend, range, loop, events, mirrorParameter } = definition;
    const mirror = mirrorParameter === undefined && definition.mirror;
    if (mirrorParameter !== undefined) site.scope.mirrors = true;
    const state: GraphState = {
      kind: 'state',
      name,
      path: Object.freeze([...parent.path, name]),
      parent,
      index: this.chart.states.length,
      tag: definition.tag,
      speed: definition.speed ?? 1,
      speedParameter: site.at('speedParameter').numeric(definition.speedParameter),
      timeParameter: site.at('timeParameter').numeric(definition.timeParameter),
      cycleOffset: definition.cycleOffset ?? 0,
      cycleOffsetParameter: site.at('cycleOffsetParameter').numeric(definition.cycleOffsetParameter),
      mirrorParameter: site.at('mirrorParameter').bool(mirrorParameter),
      rootMotion: definition.rootMotion ?? true,
      motion: readMotion({ clip, blend, range, mirror, loop, events }, site),
      links: [],
    };
    this.chart.states.push(state);
    this.linking.push(() => {
      state.links = this.links(definition.transitions, parent, site.at('transitions'), state);
    });
    return state;
  }

  private initial(machine: GraphMachine, ref: StateRef | undefined, site: Site): GraphNode | undefined {
    if (ref !== undefined) {
      const own = typeof ref === 'string' && !machine.children.has(ref) ? (this.chart.byName.get(ref) ?? []) : [];
      const inside = own.filter((node) => isWithin(node.parent, machine));
      const node = inside.length === 1 ? inside[0] : resolveRef(this.chart, ref, machine, site);
      if (node.kind === 'state') return node;
      if (node.firstState) return isWithin(node.parent, machine) ? node : node.firstState;
    }
    return [...machine.children.values()].find((child) => child.kind === 'state' || child.firstState);
  }

  /** Checks every transition in a list, and keeps those that can be taken. */
  private links(
    list: readonly Transition[] = [],
    scope: GraphMachine,
    site: Site,
    owner: GraphState | 'any' | 'route',
  ): GraphLink[] {
    const soloed = list.some((transition) => transition.solo);
    return list.flatMap((transition, rank) => {
      const here = site.at(rank);
      const { to, exit = false, exitTime = -1 } = transition;
      if (exit === (to !== undefined)) throw here.fault('give it either "to" or "exit": true.');
      const target = to === undefined ? scope : resolveRef(this.chart, to, scope, here.at('to'));
      const tests = (transition.when ?? []).map((condition, i) => readTest(condition, here.at('when', i)));
      if (transition.mute || (soloed && !transition.solo)) return [];
      if (owner !== 'route' && tests.length === 0 && exitTime < 0) return [];
      const link: GraphLink = {
        id: this.chart.links.length,
        rank,
        from: typeof owner === 'string' ? undefined : owner,
        to: target,
        exit,
        tests,
        exitTime: exitTime > 0 ? Math.max(exitTime, EARLIEST_EXIT) : exitTime,
        duration: transition.duration ?? 0,
        normalizedDuration: transition.normalizedDuration ?? false,
        offset: transition.offset ?? 0,
        interruption: transition.interruption ?? 'none',
        ordered: transition.orderedInterruption ?? true,
        reenter: transition.reenter ?? false,
        inertial: transition.inertial ?? false,
      };
      this.chart.links.push(link);
      return [link];
    });
  }
}

/** Resolves the states and transitions of a layer whose shape has been checked. */
export function readStates(layer: Layer, site: Site): StateGraph {
  return new StateReader(layer, site).chart;
}
