// The controller's format. Its types, its checks and its JSON Schema all come from here: run `npm run schema` after a
// change. The doc comments are the JSON Schema's descriptions too.
import { lazy, literal, string } from 'valibot';
import type { Fields, Schema, TypeOf } from './shapes.js';
import {
  absent,
  anyOf,
  between,
  byField,
  byLength,
  byType,
  expected,
  finite,
  flag,
  integer,
  list,
  object,
  optional,
  record,
  text,
  tuple,
  word,
} from './shapes.js';

// Bounded, so that no product or sum of a controller's numbers overflows.
const amount = between(-1e9, 1e9);
const span = between(0, 1e9);
const share = between(0, 1);

const floatFields = {
  type: literal('float'),
  /** Its value at the start. Default 0. */
  default: optional(finite),
  /** It eases toward the value set, covering 63% of the way in this many seconds. */
  damping: optional(span),
};
const intFields = {
  type: literal('int'),
  /** Its value at the start. Default 0. */
  default: optional(integer('a whole number')),
};
const boolFields = {
  type: literal('bool'),
  /** Its value at the start. Default false. */
  default: optional(flag),
};
const triggerFields = {
  ...boolFields,
  type: literal('trigger'),
  /** The most seconds that it stays set for. Default: until a transition uses it. */
  buffer: optional(span),
};
interface FloatParameter extends Fields<typeof floatFields> {}
interface IntParameter extends Fields<typeof intFields> {}
interface BoolParameter extends Fields<typeof boolFields> {}
interface TriggerParameter extends Fields<typeof triggerFields> {}

/** A value that the game sets and that conditions, blend trees and states read. It starts at `default`, 0 or false. */
export type Parameter = FloatParameter | IntParameter | BoolParameter | TriggerParameter;
const parameter = byType<Parameter>({
  float: object(floatFields),
  int: object(intFields),
  bool: object(boolFields),
  trigger: object(triggerFields),
});

/** Bools take `==` and `!=`; floats and ints take all six. */
export type Comparison = TypeOf<typeof comparison>;
const comparison = word('==', '!=', '>', '>=', '<', '<=');

/** `['jump']` for a trigger that is set or a bool that is true; otherwise a comparison, such as `['speed', '>', 0.1]`. */
export type Condition = TypeOf<typeof condition>;
const condition = byLength(
  '[parameter] or [parameter, comparison, value]',
  tuple<[parameter: string]>(text),
  3,
  tuple<[parameter: string, comparison: Comparison, value: number | boolean]>(
    text,
    comparison,
    anyOf('a number, true or false', finite, flag),
  ),
);

/**
 * A state or sub-machine. An array is a path of names from the layer's top. A bare name is never split: it means
 * the nearest sibling of that name, looking outward one machine at a time, or else the only one in the layer.
 * The empty path is the layer itself, entered through its Entry.
 */
export type StateRef = TypeOf<typeof stateRef>;
const stateRef = anyOf('a name, or an array of names as a path', text, list(text));

/** A choice with no timing: one of a machine's Entry transitions, or a way on from a sub-machine's Exit. */
export interface Route extends Fields<typeof routeFields> {}
const routeFields = {
  /** The destination. Give either this or `exit`. */
  to: optional(stateRef),
  /** Leads to the Exit of the machine that holds the source. A layer's Exit leads back to its Entry. */
  exit: optional(flag),
  /** Conditions, which must all hold. */
  when: optional(list(condition)),
  /** Disables it. */
  mute: optional(flag),
  /** Disables those in the same list that are not solo. */
  solo: optional(flag),
};
const route: Schema<Route> = object(routeFields);

/** Whose transitions may cut a running fade short. Any State's always may. */
export type Interruption = TypeOf<typeof interruption>;
const interruption = word('none', 'source', 'destination', 'sourceThenDestination', 'destinationThenSource');

/** A fade from one state to another. As in Unity, one with neither a condition nor an exit time is never taken. */
export interface Transition extends Route, Fields<typeof transitionFields> {}
const transitionFields = {
  /** Normalised. On a looping state, one up to 1 holds once a loop; otherwise it stays open once passed. */
  exitTime: optional(span),
  /** The length of the fade. Default 0. */
  duration: optional(span),
  /** Makes `duration` a fraction of the source state's length instead of seconds. */
  normalizedDuration: optional(flag),
  /** The normalised time at which the destination starts. Default 0. */
  offset: optional(amount),
  /** Whose transitions may cut this fade short, besides Any State's. Default `none`. */
  interruption: optional(interruption),
  /** Whether only transitions that are tried before this one may interrupt it. Default true. */
  orderedInterruption: optional(flag),
  /** For Any State only: may restart the state that is playing (Unity's Can Transition To Self). Default false. */
  reenter: optional(flag),
  /** Plays only the destination, and lets the difference in pose and speed die away within `duration`. Default false. */
  inertial: optional(flag),
};
const transition: Schema<Transition> = object({ ...routeFields, ...transitionFields });

/** A named moment, reported to `event` listeners once a pass. */
export interface ClipEvent extends Fields<typeof clipEventFields> {}
const clipEventFields = {
  /** Normalised, from 0 to 1. */
  at: share,
  /** Normalised. Makes a window from `at`, for `during(name)`. On a looping motion it may be less than `at`. */
  until: optional(share),
  /** What listeners are told. */
  name: text,
  /** Passed on to listeners. */
  argument: optional(anyOf('a string, a number, true or false', text, finite, flag)),
};
const clipEvent: Schema<ClipEvent> = object(clipEventFields);

/** What plays: a clip, a blend tree or, with neither, nothing for one second, which lets lower layers show. */
export interface Motion extends Fields<typeof motionFields> {}
const motionFields = {
  /** The name of an AnimationClip. Give this, `blend` or neither. */
  clip: optional(text),
  /** A blend tree to play instead of one clip. */
  blend: optional<BlendTree>(lazy((): Schema<BlendTree> => blendTree)),
  /** The part of the clip to play, in seconds. Events and normalised times are measured within it. */
  range: optional(tuple<[from: number, to: number]>(span, span)),
  /** Swaps left and right, on a humanoid. On a blend tree, it flips all the children. Default false. */
  mirror: optional(flag),
  /** Default true. On a blend tree, it is the default for the children. */
  loop: optional(flag),
  /** Moments to report to listeners. */
  events: optional(list(clipEvent)),
};

/** What every child of a blend tree may have. */
export interface BlendChild extends Motion, Fields<typeof childFields> {}
const childFields = {
  /** The child's rate, which changes its share of the tree's length. Negative plays it backward. Default 1. */
  timeScale: optional(amount),
  /** Normalised shift of this child's cycle, to line up its feet with the others'. */
  cycleOffset: optional(amount),
};

// A name for the type, without which the published declarations would spell it out and lose the doc comments.
interface Children<Own> extends Schema<readonly (BlendChild & Fields<Own>)[]> {}
function children<Own extends Record<string, Schema<unknown>>>(own: Own): Children<Own> {
  return list(object({ ...motionFields, ...childFields, ...own }) as Schema<BlendChild & Fields<Own>>);
}

const treeFields = {
  /** For people only. */
  name: optional(text),
  /** Whose events fire: every child's, or only the strongest one's. Default: of those that share a name, the strongest's. */
  events: optional(word('all', 'heaviest')),
};

/** Mixes the two children whose `at` flank the parameter. They may be in any order; of equal ones the first counts. */
export interface BlendTree1D extends Fields<typeof tree1DFields> {}
const tree1DFields = {
  type: literal('1d'),
  ...treeFields,
  /** The float or int to blend by. */
  parameter: text,
  children: children({
    /** The value at which it plays alone. */
    at: amount,
  }),
};
const blendTree1D: Schema<BlendTree1D> = object(tree1DFields);

/** Mixes children placed on a plane, by one of Unity's three rules. */
export interface BlendTree2D extends Fields<typeof tree2DFields> {}
const tree2DFields = {
  type: word('simpleDirectional', 'freeformDirectional', 'freeformCartesian'),
  ...treeFields,
  /** The floats or ints for x and y. */
  parameters: tuple<[x: string, y: string]>(text, text),
  children: children({
    /** The point at which it plays alone. */
    at: tuple<[x: number, y: number]>(amount, amount),
  }),
};
const blendTree2D: Schema<BlendTree2D> = object(tree2DFields);

/** Gives each child the weight in its own parameter. */
export interface BlendTreeDirect extends Fields<typeof directFields> {}
const directFields = {
  type: literal('direct'),
  ...treeFields,
  /** Divides the weights by their total. Default false. */
  normalize: optional(flag),
  children: children({
    /** The float or int that holds its weight. */
    parameter: text,
  }),
};
const blendTreeDirect: Schema<BlendTreeDirect> = object(directFields);

const GAIT_AXES = 'either "parameter": name, for a speed, or "parameters": [x, z], for a velocity';
const notBoth = absent(`give a gait tree ${GAIT_AXES}, and not both.`);
const noTree = absent('a gait tree measures clips, and holds no trees. Give it a clip.');

/** Mixes clips of walking and running by the speed at which the game moves the model, so that the feet match the ground. */
export interface BlendTreeGait1D extends Fields<typeof gait1DFields> {}
const gait1DFields = {
  type: literal('gait'),
  ...treeFields,
  /** The float or int that holds the model's speed. */
  parameter: string(expected(GAIT_AXES)),
  parameters: notBoth,
  children: children({
    blend: noTree,
    /** The speed at which its clip travels. Default: what is measured on the model. */
    at: optional(amount),
  }),
};
const blendTreeGait1D: Schema<BlendTreeGait1D> = object(gait1DFields);

/** A gait tree that goes by the velocity in the model's own space, for strafing. */
export interface BlendTreeGait2D extends Fields<typeof gait2DFields> {}
const gait2DFields = {
  type: literal('gait'),
  ...treeFields,
  parameter: notBoth,
  /** The floats or ints that hold the model's velocity along its own x and z. */
  parameters: tuple<[x: string, z: string]>(text, text),
  children: children({
    blend: noTree,
    /** The velocity at which its clip travels. Default: what is measured on the model. */
    at: optional(tuple<[x: number, z: number]>(amount, amount)),
  }),
};
const blendTreeGait2D: Schema<BlendTreeGait2D> = object(gait2DFields);

/** Motions mixed by float or int parameters. They share one normalised time. A tree may be empty, and may hold trees. */
export type BlendTree = BlendTree1D | BlendTree2D | BlendTreeDirect | BlendTreeGait1D | BlendTreeGait2D;
const blendTree = byType<BlendTree>({
  '1d': blendTree1D,
  simpleDirectional: blendTree2D,
  freeformDirectional: blendTree2D,
  freeformCartesian: blendTree2D,
  direct: blendTreeDirect,
  gait: byField('parameters', blendTreeGait1D, blendTreeGait2D),
});

/** The top left corner of a box in the Studio's graph, in pixels, with y downward as in Unity. The Animator ignores it. */
export type Position = TypeOf<typeof position>;
const position = tuple<[x: number, y: number]>(amount, amount);

/** Where the Studio draws the boxes that every machine has. `parent` is the way up from a sub-machine. */
export interface MachinePositions extends Fields<typeof boxFields> {}
const box = optional(position);
const boxFields = { entry: box, exit: box, anyState: box, parent: box };
const machinePositions: Schema<MachinePositions> = object(boxFields);

/** A state that plays a motion. */
export interface AnimatorState extends Motion, Fields<typeof stateFields> {}
const stateFields = {
  /** Unique among its siblings. */
  name: text,
  /** A label that `current()` and events report. */
  tag: optional(text),
  /** Negative plays backward, from the end. Default 1. */
  speed: optional(amount),
  /** A float or int that multiplies `speed`. */
  speedParameter: optional(text),
  /** A float or int that sets the motion's normalised time directly. */
  timeParameter: optional(text),
  /** Normalised shift of a looping motion. Exit times do not move with it. */
  cycleOffset: optional(amount),
  /** A float or int that is added to `cycleOffset`. */
  cycleOffsetParameter: optional(text),
  /** A bool that takes the place of `mirror`. */
  mirrorParameter: optional(text),
  /** False leaves this motion's travel in the pose, where the Animator would take it out as root motion. Default true. */
  rootMotion: optional(flag),
  /** Tried in order, after Any State's. */
  transitions: optional(list(transition)),
  position: optional(position),
};
// With `states` among its fields, a misspelling of that is told the right name.
const animatorState: Schema<AnimatorState> = object({ ...stateFields, ...motionFields, states: absent() });

const states: Schema<readonly (AnimatorState | SubMachine)[]> = list(
  byField(
    'states',
    animatorState,
    lazy((): Schema<SubMachine> => subMachine),
  ),
);

/** A group of states, with its own Entry and Exit. It is told from a state by having `states`. */
export interface SubMachine extends Fields<typeof subMachineFields> {}
const subMachineFields = {
  /** Unique among its siblings. */
  name: text,
  /** May be empty. Entering a machine that leads to no state enters the machine around it instead. */
  states,
  /** The default state, at any depth. A bare name is looked for among this machine's own first. Default: the first. */
  initial: optional(stateRef),
  /** Tried in order when a transition targets this machine. If none holds, `initial` is entered. */
  entry: optional(list(route)),
  /** Tried in order when a state inside takes Exit. If none holds, the Entry of the machine around it applies. */
  transitions: optional(list(route)),
  position: optional(position),
  positions: optional(machinePositions),
};
const subMachine: Schema<SubMachine> = object(subMachineFields);

const syncedMotion: Schema<Motion & { readonly state: StateRef }> = object({ state: stateRef, ...motionFields });

/** Makes a layer follow another's states and fades, with motions of its own. */
export interface Sync extends Fields<typeof syncFields> {}
const syncFields = {
  /** The name or index of a layer that is not itself synced. */
  layer: anyOf("a layer's name or index", text, integer("a layer's name or index", 0)),
  /** Mixes each state's length between the two layers by this one's weight. Otherwise the source's length stands. */
  timing: optional(flag),
  /** What each state plays in this layer. One that is not listed plays nothing. */
  motions: optional(list(syncedMotion)),
};
const sync: Schema<Sync> = object(syncFields);

/** One state machine, and how its pose joins those below it. */
export interface Layer extends Fields<typeof layerFields> {}
const layerFields = {
  /** What calls and diagrams know it by. */
  name: text,
  /** From 0 to 1. Default 1. */
  weight: optional(share),
  /** `override` (the default) replaces the pose below. `additive` adds each clip's change from its first frame. */
  blending: optional(word('override', 'additive')),
  /** The nodes that it may move, with their descendants, by their own or their humanoid names. Default: all. */
  mask: optional(list(text)),
  /** Nodes, with their descendants, to leave out of the mask. For each node, the nearest one named in either list decides. */
  maskExclude: optional(list(text)),
  /** Makes the mask hold back only positions, rotations and scales, as Unity's do. Morph targets and the like then pass. */
  maskTransformsOnly: optional(flag),
  /** For a humanoid's other nodes, such as a cape's bones: whether it may move each, whatever the two lists say. */
  maskExtraBones: optional(record(flag)),
  /** May be empty. A synced layer has none. */
  states: optional(states),
  /** The state that it starts in, at any depth. Default: the first. */
  initial: optional(stateRef),
  /** Tried in order when a top-level state takes Exit, but not at the start. */
  entry: optional(list(route)),
  /** Tried first, from whichever state is current. */
  anyState: optional(list(transition)),
  sync: optional(sync),
  positions: optional(machinePositions),
};
const layer: Schema<Layer> = object(layerFields);

/**
 * An Animator Controller: plain JSON that says which clips play, and when. Times are seconds unless called
 * normalised, where 0 is a state's start and 1 the end of its first pass. Names may be any text.
 */
export interface Controller extends Fields<typeof controllerFields> {}
const controllerFields = {
  /** Lets an editor find `controller.schema.json`. The Animator ignores it. */
  $schema: optional(text),
  /** The version of the format. */
  version: literal(1, expected('1')),
  /** Shown in errors. */
  name: optional(text),
  /** The values that the game sets, by name. */
  parameters: optional(record(parameter)),
  /** Applied in order. The first always weighs 1. */
  layers: list(layer),
};

/** Checks a controller's shape. */
export const controller: Schema<Controller> = object(controllerFields);
