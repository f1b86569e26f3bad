import type { Threshold } from './compare.js';
import type { BlendTree, ClipEvent, Interruption, Layer, Parameter } from './controller.js';

/** A controller with every name resolved and every default filled in. Animators share it and never change it. */
export interface Graph {
  /** How errors name it. */
  readonly title: string;
  readonly parameters: readonly (Parameter & { readonly name: string })[];
  readonly parameterIndex: ReadonlyMap<string, number>;
  readonly layers: readonly GraphLayer[];
  /** Every clip named, with the first place that names it. */
  readonly clips: ReadonlyMap<string, string>;
  /** Whether anything in it may be mirrored. */
  readonly mirrors: boolean;
}

/** A layer. A synced one has the same `chart` as its source. */
export interface GraphLayer {
  readonly index: number;
  readonly definition: Layer;
  /** The index of the layer whose machine it follows: its own, unless synced. */
  readonly source: number;
  readonly chart: StateGraph;
  /** By state index. */
  readonly motions: readonly GraphMotion[];
}

/** One layer's states and transitions. */
export interface StateGraph {
  readonly root: GraphMachine;
  readonly states: GraphState[];
  /** Shallowest first. */
  readonly byName: Map<string, GraphNode[]>;
  /** Every enabled transition and route, by `id`. */
  readonly links: GraphLink[];
  anyState: readonly GraphLink[];
}

interface Named {
  readonly name: string;
  /** Names from the layer's top. */
  readonly path: readonly string[];
  readonly parent: GraphMachine | undefined;
}

/** A state. Parameters are indexes, and -1 for none. */
export interface GraphState extends Named {
  readonly kind: 'state';
  readonly index: number;
  readonly tag: string | undefined;
  readonly speed: number;
  readonly speedParameter: number;
  readonly timeParameter: number;
  readonly cycleOffset: number;
  readonly cycleOffsetParameter: number;
  readonly mirrorParameter: number;
  /** False if its travel stays in the pose. */
  readonly rootMotion: boolean;
  readonly motion: GraphMotion;
  links: readonly GraphLink[];
}

/** A sub-machine, or a layer's root. */
export interface GraphMachine extends Named {
  readonly kind: 'machine';
  readonly children: Map<string, GraphNode>;
  /** The first state at any depth, if it has one. */
  firstState: GraphState | undefined;
  /** Where Entry leads by default. A machine here lies inside this one and holds a state, so defaults never cycle. */
  initial: GraphNode | undefined;
  entry: readonly GraphLink[];
  /** The ways on from its Exit. */
  links: readonly GraphLink[];
}

/** What a transition can aim at. */
export type GraphNode = GraphState | GraphMachine;

/** A condition. */
export interface ParameterTest extends Threshold {
  readonly parameter: number;
  readonly trigger: boolean;
  readonly text: string;
}

/** A transition or a route. */
export interface GraphLink {
  readonly id: number;
  /** Its place in the list that holds it. */
  readonly rank: number;
  /** The state whose transition it is; undefined for Any State's and for routes. */
  readonly from: GraphState | undefined;
  readonly to: GraphNode;
  /** Aims at the Exit of `to`, a machine, rather than its Entry. */
  readonly exit: boolean;
  readonly tests: readonly ParameterTest[];
  /** -1 for none. */
  readonly exitTime: number;
  readonly duration: number;
  readonly normalizedDuration: boolean;
  readonly offset: number;
  readonly interruption: Interruption;
  readonly ordered: boolean;
  readonly reenter: boolean;
  readonly inertial: boolean;
}

/** A clip, a tree or nothing, as a state or a tree's child plays it. */
export interface GraphMotion {
  readonly clip: string | undefined;
  readonly range: readonly [from: number, to: number] | undefined;
  /** Whether an odd number of it and its ancestors are mirrored. */
  readonly mirror: boolean;
  readonly tree: GraphTree | undefined;
  readonly loop: boolean;
  readonly events: readonly ClipEvent[];
  /** The product of its own and its ancestors'. */
  readonly timeScale: number;
  /** The sum of its own and its ancestors'. */
  readonly cycleOffset: number;
  /** Whether it has a `cycleOffset` of its own, even 0. In a gait tree, that overrides the measured phase. */
  readonly hasCycleOffset: boolean;
}

/** A blend tree. */
export interface GraphTree {
  readonly type: BlendTree['type'];
  /** One for 1D, two for 2D, one or two for gait, and one a child for direct. */
  readonly parameters: readonly number[];
  /** The names of those that a 1D, 2D or gait tree reads. */
  readonly axes: readonly string[];
  readonly normalize: boolean;
  /** Whose events fire. With `byName`, of those that share a name only the strongest child's do. */
  readonly events: 'all' | 'heaviest' | 'byName';
  /** The children's positions. In a gait tree `y` holds z, and all four are NaN for a child with no `at`. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly angle: Float64Array;
  readonly radius: Float64Array;
  readonly children: readonly GraphMotion[];
}

/** Whether `node` is `ancestor` or lies inside it. */
export function isWithin(node: GraphNode | undefined, ancestor: GraphNode): boolean {
  for (let at = node; at; at = at.parent) if (at === ancestor) return true;
  return false;
}

/** The node at a path of names from a layer's top. */
export function nodeAt(chart: StateGraph, path: readonly string[]): GraphNode | undefined {
  let node: GraphNode | undefined = chart.root;
  for (const name of path) node = node?.kind === 'machine' ? node.children.get(name) : undefined;
  return node;
}

/** The state that entering a node leads to when no Entry route holds. */
export function defaultState(node: GraphNode | undefined): GraphState | undefined {
  return node?.kind === 'machine' ? defaultState(node.initial) : node;
}
