import * as v from 'valibot';
import { fields } from './shape-fault.js';

type Schema = v.GenericSchema;

function described(schema: Schema, description: string): Schema {
  return v.pipe(schema, v.description(description));
}

function optional(schema: Schema, description: string): Schema {
  return v.optional(described(schema, description));
}

function between(least: number, most: number): Schema {
  return v.pipe(v.number(), v.minValue(least), v.maxValue(most));
}

const finite = between(-Number.MAX_VALUE, Number.MAX_VALUE);
const whole = v.pipe(v.number(), v.safeInteger());
// Bounded, so that no product or sum of a controller's numbers overflows.
const amount = between(-1e9, 1e9);
const span = between(0, 1e9);
const start = 'Its value at the start.';

/** The shape of one parameter. */
export const parameterSchema: Schema = described(
  v.variant(
    'type',
    [
      fields({
        type: v.literal('float'),
        default: optional(finite, start),
        damping: optional(span, 'Eases toward the value set, covering 63% of the way in this many seconds.'),
      }),
      fields({ type: v.literal('int'), default: optional(whole, start) }),
      fields({ type: v.literal('bool'), default: optional(v.boolean(), start) }),
      fields({
        type: v.literal('trigger'),
        default: optional(v.boolean(), start),
        buffer: optional(span, 'Seconds after which it resets if unused. Default: it stays set until used.'),
      }),
    ],
    'expected an object whose type is "float", "int", "bool" or "trigger"',
  ),
  'A value that the game sets.',
);

const stateRef = described(
  v.union([v.string(), v.array(v.string())], 'expected a name, or an array of names as a path'),
  "A state or sub-machine: its name, or a path from the layer's top.",
);

const comparison = v.picklist(['==', '!=', '>', '>=', '<', '<=']);
const operand = v.union([finite, v.boolean()], 'expected a number, true or false');
const condition = described(
  v.union(
    [v.strictTuple([v.string()]), v.strictTuple([v.string(), comparison, operand])],
    'expected [parameter] or [parameter, comparison, value]',
  ),
  '["jump"] for a trigger or a true bool, or such as ["speed", ">", 0.1].',
);

const routeFields = {
  to: optional(stateRef, 'The destination. Give either this or exit.'),
  exit: optional(v.boolean(), 'Leads to the Exit of the machine that holds the source.'),
  when: optional(v.array(condition), 'Conditions, which must all hold.'),
  mute: optional(v.boolean(), 'Disables it.'),
  solo: optional(v.boolean(), 'Disables those in the same list that are not solo.'),
};
const route = described(fields(routeFields), 'A choice with no timing.');

const transition = described(
  fields({
    ...routeFields,
    exitTime: optional(
      span,
      'Normalised. Holds once a loop; above 1 or on a non-looping state, stays open once passed.',
    ),
    duration: optional(span, 'Seconds that the fade takes. Default 0.'),
    normalizedDuration: optional(v.boolean(), "Makes duration a fraction of the source state's length."),
    offset: optional(amount, 'The normalised time at which the destination starts. Default 0.'),
    interruption: optional(
      v.picklist(['none', 'source', 'destination', 'sourceThenDestination', 'destinationThenSource']),
      "Whose transitions may cut this fade short, besides Any State's. Default none.",
    ),
    orderedInterruption: optional(
      v.boolean(),
      'Only transitions that are tried before it may interrupt it. Default true.',
    ),
    reenter: optional(v.boolean(), 'For Any State: may restart the state that is playing. Default false.'),
  }),
  'A fade to another state. It needs a condition or an exit time.',
);

const event = described(
  fields({
    at: described(between(0, 1), 'Normalised, from 0 to 1.'),
    name: described(v.string(), 'What listeners are told.'),
    argument: optional(
      v.union([v.string(), finite, v.boolean()], 'expected a string, a number, true or false'),
      'Passed on to listeners.',
    ),
  }),
  'A named moment, reported once a pass.',
);

const motionFields = {
  clip: optional(v.string(), 'The name of an AnimationClip. Give this, blend or neither.'),
  blend: optional(
    v.lazy(() => blendTree),
    'A blend tree to play instead of one clip.',
  ),
  range: optional(
    v.strictTuple([span, span], 'expected [from, to], in seconds'),
    'The part of the clip to play, in seconds.',
  ),
  mirror: optional(v.boolean(), 'Swaps left and right, on a humanoid. On a blend tree, it flips all the children.'),
  loop: optional(v.boolean(), 'Default true. On a blend tree, the default for its children.'),
  events: optional(v.array(event), 'Moments to report to listeners.'),
};

const childFields = {
  ...motionFields,
  timeScale: optional(amount, "This child's rate. Negative plays it backward. Default 1."),
  cycleOffset: optional(amount, "Normalised shift of this child's cycle."),
};
const treeFields = {
  name: optional(v.string(), 'For people only.'),
  events: optional(
    v.picklist(['all', 'heaviest']),
    "Whose events fire: all its children's (the default), or the strongest one's.",
  ),
};

const blendTree: Schema = described(
  v.variant(
    'type',
    [
      fields({
        type: v.literal('1d'),
        ...treeFields,
        parameter: described(v.string(), 'The float or int to blend by.'),
        children: v.array(fields({ ...childFields, at: described(amount, 'The value at which it plays alone.') })),
      }),
      fields({
        type: v.picklist(['simpleDirectional', 'freeformDirectional', 'freeformCartesian']),
        ...treeFields,
        parameters: described(v.strictTuple([v.string(), v.string()]), 'The floats or ints for x and y.'),
        children: v.array(
          fields({
            ...childFields,
            at: described(v.strictTuple([amount, amount]), 'The point at which it plays alone.'),
          }),
        ),
      }),
      fields({
        type: v.literal('direct'),
        ...treeFields,
        normalize: optional(v.boolean(), 'Divides the weights by their total. Default false.'),
        children: v.array(fields({ ...childFields, parameter: described(v.string(), 'Holds its weight.') })),
      }),
    ],
    'expected an object whose type is "1d", "simpleDirectional", "freeformDirectional", "freeformCartesian" or "direct"',
  ),
  'Motions mixed by parameters, on one shared normalised time.',
);

const siblingName = described(v.string(), 'Unique among its siblings.');

const state = described(
  fields({
    name: siblingName,
    ...motionFields,
    tag: optional(v.string(), 'A label that current() and events report.'),
    speed: optional(amount, 'Negative plays backward, from the end. Default 1.'),
    speedParameter: optional(v.string(), 'A float or int that multiplies speed.'),
    timeParameter: optional(v.string(), "A float or int that sets the motion's normalised time."),
    cycleOffset: optional(amount, 'Normalised shift of a looping motion.'),
    cycleOffsetParameter: optional(v.string(), 'A float or int that is added to cycleOffset.'),
    mirrorParameter: optional(v.string(), 'A bool that takes the place of mirror.'),
    states: optional(v.never(), 'Makes it a sub-machine.'),
    transitions: optional(v.array(transition), "Tried in order, after Any State's."),
  }),
  'A state that plays a clip, a blend tree or nothing.',
);

/** A sub-machine is told from a state by having `states`. The JSON Schema is written with no value, and gets both. */
const stateOrMachine: Schema = v.lazy((node) => {
  if (node === undefined) return either;
  return Object(node).states === undefined ? state : subMachine;
});
const states = v.array(stateOrMachine);
const initial = optional(stateRef, 'The default state, at any depth. Default: the first.');

const subMachine: Schema = described(
  fields({
    name: siblingName,
    states: described(states, 'Its states and sub-machines.'),
    initial,
    entry: optional(v.array(route), 'Tried in order when this machine is entered, before initial.'),
    transitions: optional(v.array(route), 'Tried in order when a state inside takes Exit.'),
  }),
  'A group of states, with its own Entry and Exit.',
);

const either = v.union([state, subMachine]);

const layer = described(
  fields({
    name: described(v.string(), 'What calls and diagrams know it by.'),
    weight: optional(between(0, 1), 'From 0 to 1. Default 1. The first layer always weighs 1.'),
    blending: optional(v.picklist(['override', 'additive']), 'How it joins the pose below. Default override.'),
    mask: optional(v.array(v.string()), 'The nodes that it may move, with their descendants. Default: all.'),
    maskExclude: optional(v.array(v.string()), 'Nodes, with their descendants, to leave out of the mask.'),
    states: optional(states, 'Its states and sub-machines. A synced layer has none.'),
    initial,
    entry: optional(v.array(route), 'Tried in order when a top-level state takes Exit.'),
    anyState: optional(v.array(transition), 'Tried first, from whichever state is current.'),
    sync: optional(
      fields({
        layer: described(
          v.union([v.string(), v.pipe(whole, v.minValue(0))], "expected a layer's name or index"),
          'The name or index of the layer to follow.',
        ),
        timing: optional(v.boolean(), "Mixes each state's length between the two layers by this one's weight."),
        motions: optional(
          v.array(fields({ state: stateRef, ...motionFields })),
          'What each state plays in this layer.',
        ),
      }),
      "Follows another layer's states and fades, with motions of its own.",
    ),
  }),
  'One state machine, and how its pose joins those below it.',
);

/** The shape of a controller. `schema/controller.schema.json` is generated from it. */
export const controllerSchema: Schema = described(
  fields({
    $schema: optional(v.string(), 'Where an editor finds this schema.'),
    version: described(v.literal(1), 'The version of the format.'),
    name: optional(v.string(), 'Shown in errors.'),
    parameters: optional(v.record(v.string(), parameterSchema), 'The values that the game sets, by name.'),
    layers: described(v.array(layer), 'Applied in order.'),
  }),
  'Which clips play, and when.',
);

/** The parts that the JSON Schema names. */
export const definitions: Record<string, Schema> = {
  parameter: parameterSchema,
  stateRef,
  condition,
  route,
  transition,
  event,
  blendTree,
  state,
  subMachine,
  stateOrMachine: either,
  layer,
};
