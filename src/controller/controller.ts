/**
 * An Animator Controller: plain JSON that says which clips play, and when. Times are seconds unless called
 * normalised, where 0 is a state's start and 1 the end of its first pass. Names may be any text.
 */
export interface Controller {
  /** Lets an editor find `controller.schema.json`. The Animator ignores it. */
  readonly $schema?: string;
  readonly version: 1;
  readonly name?: string;
  readonly parameters?: { readonly [name: string]: Parameter };
  /** Applied in order. The first always weighs 1. */
  readonly layers: readonly Layer[];
}

/** A value that the game sets and that conditions, blend trees and states read. It starts at `default`, 0 or false. */
export type Parameter =
  /** With `damping`, it eases toward the value set, covering 63% of the way in that many seconds. */
  | { readonly type: 'float'; readonly default?: number; readonly damping?: number }
  | { readonly type: 'int'; readonly default?: number }
  | { readonly type: 'bool'; readonly default?: boolean }
  /** It stays set until a transition uses it or, with `buffer`, for that many seconds at most. */
  | { readonly type: 'trigger'; readonly default?: boolean; readonly buffer?: number };

/** Bools take `==` and `!=`; floats and ints take all six. */
export type Comparison = '==' | '!=' | '>' | '>=' | '<' | '<=';

/** `['jump']` for a trigger that is set or a bool that is true; otherwise a comparison, such as `['speed', '>', 0.1]`. */
export type Condition =
  readonly [parameter: string] | readonly [parameter: string, comparison: Comparison, value: number | boolean];

/**
 * A state or sub-machine. An array is a path of names from the layer's top. A bare name is never split: it means
 * the nearest sibling of that name, looking outward one machine at a time, or else the only one in the layer.
 * The empty path is the layer itself, entered through its Entry.
 */
export type StateRef = string | readonly string[];

/** A choice with no timing: one of a machine's Entry transitions, or a way on from a sub-machine's Exit. */
export interface Route {
  /** Give either this or `exit`. */
  readonly to?: StateRef;
  /** Leads to the Exit of the machine that holds the source. A layer's Exit leads back to its Entry. */
  readonly exit?: boolean;
  /** All must hold. */
  readonly when?: readonly Condition[];
  /** Disables it. */
  readonly mute?: boolean;
  /** Disables those in the same list that are not solo. */
  readonly solo?: boolean;
}

/** Whose transitions may cut a running fade short. Any State's always may. */
export type Interruption = 'none' | 'source' | 'destination' | 'sourceThenDestination' | 'destinationThenSource';

/** A fade from one state to another. As in Unity, one with neither a condition nor an exit time is never taken. */
export interface Transition extends Route {
  /** Normalised. On a looping state, one up to 1 holds once a loop; otherwise it stays open once passed. */
  readonly exitTime?: number;
  /** The length of the fade. Default 0. */
  readonly duration?: number;
  /** Makes `duration` a fraction of the source state's length instead of seconds. */
  readonly normalizedDuration?: boolean;
  /** The normalised time at which the destination starts. Default 0. */
  readonly offset?: number;
  /** Default `none`. */
  readonly interruption?: Interruption;
  /** Whether only transitions that are tried before this one may interrupt it. Default true. */
  readonly orderedInterruption?: boolean;
  /** For Any State only: may restart the state that is playing (Unity's Can Transition To Self). Default false. */
  readonly reenter?: boolean;
  /** Plays only the destination, and lets the difference in pose and speed die away within `duration`. Default false. */
  readonly inertial?: boolean;
}

/** A named moment, reported to `event` listeners once a pass. */
export interface ClipEvent {
  /** Normalised, from 0 to 1. */
  readonly at: number;
  /** Normalised. Makes a window from `at`, for `during(name)`. On a looping motion it may be less than `at`. */
  readonly until?: number;
  readonly name: string;
  readonly argument?: string | number | boolean;
}

/** What plays: a clip, a blend tree or, with neither, nothing for one second, which lets lower layers show. */
export interface Motion {
  readonly clip?: string;
  readonly blend?: BlendTree;
  /** The part of the clip to play, in seconds. Events and normalised times are measured within it. */
  readonly range?: readonly [from: number, to: number];
  /** Swaps left and right, on a humanoid. On a blend tree, it flips all the children. Default false. */
  readonly mirror?: boolean;
  /** Default true. On a blend tree, it is the default for the children. */
  readonly loop?: boolean;
  readonly events?: readonly ClipEvent[];
}

/** What every child of a blend tree may have. */
export interface BlendChild extends Motion {
  /** The child's rate, which changes its share of the tree's length. Negative plays it backward. Default 1. */
  readonly timeScale?: number;
  /** Normalised shift of this child's cycle, to line up its feet with the others'. */
  readonly cycleOffset?: number;
}

/** What every blend tree may have. */
interface TreeFields {
  readonly name?: string;
  /** Whose events fire: every child's, or only the strongest one's. Default: of those that share a name, the strongest's. */
  readonly events?: 'all' | 'heaviest';
}

/** Mixes the two children whose `at` flank the parameter. They may be in any order; of equal ones the first counts. */
export interface BlendTree1D extends TreeFields {
  readonly type: '1d';
  readonly parameter: string;
  readonly children: readonly (BlendChild & { readonly at: number })[];
}

/** Mixes children placed on a plane, by one of Unity's three rules. */
export interface BlendTree2D extends TreeFields {
  readonly type: 'simpleDirectional' | 'freeformDirectional' | 'freeformCartesian';
  readonly parameters: readonly [x: string, y: string];
  readonly children: readonly (BlendChild & { readonly at: readonly [x: number, y: number] })[];
}

/** Gives each child the weight in its own parameter. */
export interface BlendTreeDirect extends TreeFields {
  readonly type: 'direct';
  /** Divides the weights by their total. Default false. */
  readonly normalize?: boolean;
  readonly children: readonly (BlendChild & { readonly parameter: string })[];
}

/** Mixes clips of walking and running by the speed at which the game moves the model, so that the feet match the ground. */
export interface BlendTreeGait1D extends TreeFields {
  readonly type: 'gait';
  readonly parameter: string;
  readonly parameters?: undefined;
  readonly children: readonly (BlendChild & { readonly blend?: undefined; readonly at?: number })[];
}

/** A gait tree that goes by the velocity in the model's own space, for strafing. */
export interface BlendTreeGait2D extends TreeFields {
  readonly type: 'gait';
  readonly parameter?: undefined;
  readonly parameters: readonly [x: string, z: string];
  readonly children: readonly (BlendChild & {
    readonly blend?: undefined;
    readonly at?: readonly [x: number, z: number];
  })[];
}

/** Motions mixed by float or int parameters. They share one normalised time. A tree may be empty, and may hold trees. */
export type BlendTree = BlendTree1D | BlendTree2D | BlendTreeDirect | BlendTreeGait1D | BlendTreeGait2D;

/** The top left corner of a box in the Studio's graph, in pixels, with y downward as in Unity. The Animator ignores it. */
export type Position = readonly [x: number, y: number];

/** Where the Studio draws the boxes that every machine has. `parent` is the way up from a sub-machine. */
export type MachinePositions = { readonly [box in 'entry' | 'exit' | 'anyState' | 'parent']?: Position };

/** A state that plays a motion. */
export interface AnimatorState extends Motion {
  /** Unique among its siblings. */
  readonly name: string;
  readonly tag?: string;
  /** Negative plays backward, from the end. Default 1. */
  readonly speed?: number;
  /** A float or int that multiplies `speed`. */
  readonly speedParameter?: string;
  /** A float or int that sets the motion's normalised time directly. */
  readonly timeParameter?: string;
  /** Normalised shift of a looping motion. Exit times do not move with it. */
  readonly cycleOffset?: number;
  /** A float or int that is added to `cycleOffset`. */
  readonly cycleOffsetParameter?: string;
  /** A bool that takes the place of `mirror`. */
  readonly mirrorParameter?: string;
  /** False leaves this motion's travel in the pose, where the Animator would take it out as root motion. Default true. */
  readonly rootMotion?: boolean;
  /** Tried in order, after Any State's. */
  readonly transitions?: readonly Transition[];
  readonly position?: Position;
}

/** A group of states, with its own Entry and Exit. It is told from a state by having `states`. */
export interface SubMachine {
  /** Unique among its siblings. */
  readonly name: string;
  /** May be empty. Entering a machine that leads to no state enters the machine around it instead. */
  readonly states: readonly (AnimatorState | SubMachine)[];
  /** The default state, at any depth. A bare name is looked for among this machine's own first. Default: the first. */
  readonly initial?: StateRef;
  /** Tried in order when a transition targets this machine. If none holds, `initial` is entered. */
  readonly entry?: readonly Route[];
  /** Tried in order when a state inside takes Exit. If none holds, the Entry of the machine around it applies. */
  readonly transitions?: readonly Route[];
  readonly position?: Position;
  readonly positions?: MachinePositions;
}

/** Makes a layer follow another's states and fades, with motions of its own. */
export interface Sync {
  /** The name or index of a layer that is not itself synced. */
  readonly layer: string | number;
  /** Mixes each state's length between the two layers by this one's weight. Otherwise the source's length stands. */
  readonly timing?: boolean;
  /** A state that is not listed plays nothing in this layer. */
  readonly motions?: readonly (Motion & { readonly state: StateRef })[];
}

/** One state machine, and how its pose joins those below it. */
export interface Layer {
  readonly name: string;
  /** From 0 to 1. Default 1. */
  readonly weight?: number;
  /** `override` (the default) replaces the pose below. `additive` adds each clip's change from its first frame. */
  readonly blending?: 'override' | 'additive';
  /** The nodes that it may move, with their descendants, by their own or their humanoid names. Default: all. */
  readonly mask?: readonly string[];
  /** Nodes, with their descendants, to leave out of the mask. For each node, the nearest one named in either list decides. */
  readonly maskExclude?: readonly string[];
  /** May be empty. A synced layer has none. */
  readonly states?: readonly (AnimatorState | SubMachine)[];
  /** The state that it starts in, at any depth. Default: the first. */
  readonly initial?: StateRef;
  /** Tried in order when a top-level state takes Exit, but not at the start. */
  readonly entry?: readonly Route[];
  /** Tried first, from whichever state is current. */
  readonly anyState?: readonly Transition[];
  readonly sync?: Sync;
  readonly positions?: MachinePositions;
}
