import * as z from 'zod';
import type { AnimatorState, BlendTree, Controller, Parameter, SubMachine } from './controller.js';
import { fields } from './shape-fault.js';

function optional<T extends z.ZodType>(schema: T, description: string): z.ZodOptional<T> {
  return schema.optional().describe(description);
}

// Bounded, so that no product or sum of a controller's numbers overflows.
const amount = z.number().min(-1e9).max(1e9);
const span = z.number().min(0).max(1e9);
const start = 'Its value at the start.';

/** The shape of one parameter. */
export const parameterSchema: z.ZodType<Parameter> = z
  .discriminatedUnion(
    'type',
    [
      fields({
        type: z.literal('float'),
        default: optional(z.number(), start),
        damping: optional(span, 'Eases toward the value set, covering 63% of the way in this many seconds.'),
      }),
      fields({ type: z.literal('int'), default: optional(z.int(), start) }),
      fields({ type: z.literal('bool'), default: optional(z.boolean(), start) }),
      fields({
        type: z.literal('trigger'),
        default: optional(z.boolean(), start),
        buffer: optional(span, 'Seconds after which it resets if unused. Default: it stays set until used.'),
      }),
    ],
    { error: 'expected an object whose type is "float", "int", "bool" or "trigger"' },
  )
  .meta({ id: 'parameter', description: 'A value that the game sets.' });

const stateRef = z
  .union([z.string(), z.array(z.string())], { error: 'expected a name, or an array of names as a path' })
  .meta({ id: 'stateRef', description: "A state or sub-machine: its name, or a path from the layer's top." });

const comparison = z.enum(['==', '!=', '>', '>=', '<', '<=']);
const operand = z.union([z.number().describe('For a float or int.'), z.boolean()], {
  error: 'expected a number, true or false',
});
const condition = z
  .union([z.tuple([z.string()]), z.tuple([z.string(), comparison, operand])], {
    error: 'expected [parameter] or [parameter, comparison, value]',
  })
  .meta({ id: 'condition', description: '["jump"] for a trigger or a true bool, or such as ["speed", ">", 0.1].' });

const routeFields = {
  to: optional(stateRef, 'The destination. Give either this or exit.'),
  exit: optional(z.boolean(), 'Leads to the Exit of the machine that holds the source.'),
  when: optional(z.array(condition), 'Conditions, which must all hold.'),
  mute: optional(z.boolean(), 'Disables it.'),
  solo: optional(z.boolean(), 'Disables those in the same list that are not solo.'),
};
const route = fields(routeFields).meta({ id: 'route', description: 'A choice with no timing.' });

const transition = fields({
  ...routeFields,
  exitTime: optional(span, 'Normalised. Holds once a loop; above 1 or on a non-looping state, stays open once passed.'),
  duration: optional(span, 'Seconds that the fade takes. Default 0.'),
  normalizedDuration: optional(z.boolean(), "Makes duration a fraction of the source state's length."),
  offset: optional(amount, 'The normalised time at which the destination starts. Default 0.'),
  interruption: optional(
    z.enum(['none', 'source', 'destination', 'sourceThenDestination', 'destinationThenSource']),
    "Whose transitions may cut this fade short, besides Any State's. Default none.",
  ),
  orderedInterruption: optional(
    z.boolean(),
    'Only transitions that are tried before it may interrupt it. Default true.',
  ),
  reenter: optional(z.boolean(), 'For Any State: may restart the state that is playing. Default false.'),
}).meta({ id: 'transition', description: 'A fade to another state. It needs a condition or an exit time.' });

const event = fields({
  at: z.number().min(0).max(1).describe('Normalised, from 0 to 1.'),
  name: z.string().describe('What listeners are told.'),
  argument: optional(
    z.union([z.string().describe('Any text.'), z.number(), z.boolean()], {
      error: 'expected a string, a number, true or false',
    }),
    'Passed on to listeners.',
  ),
}).meta({ id: 'event', description: 'A named moment, reported once a pass.' });

const motionFields = {
  clip: optional(z.string(), 'The name of an AnimationClip. Give this, blend or neither.'),
  blend: optional(
    z.lazy((): z.ZodType<BlendTree> => blendTree),
    'A blend tree to play instead of one clip.',
  ),
  loop: optional(z.boolean(), 'Default true. On a blend tree, the default for its children.'),
  events: optional(z.array(event), 'Moments to report to listeners.'),
};

const childFields = {
  ...motionFields,
  timeScale: optional(amount, "This child's rate. Negative plays it backward. Default 1."),
  cycleOffset: optional(amount, "Normalised shift of this child's cycle."),
};
const treeName = optional(z.string(), 'For people only.');

const blendTree: z.ZodType<BlendTree> = z
  .discriminatedUnion(
    'type',
    [
      fields({
        type: z.literal('1d'),
        name: treeName,
        parameter: z.string().describe('The float or int to blend by.'),
        children: z.array(fields({ ...childFields, at: amount.describe('The value at which it plays alone.') })),
      }),
      fields({
        type: z.enum(['simpleDirectional', 'freeformDirectional', 'freeformCartesian']),
        name: treeName,
        parameters: z.tuple([z.string(), z.string()]).describe('The floats or ints for x and y.'),
        children: z.array(
          fields({ ...childFields, at: z.tuple([amount, amount]).describe('The point at which it plays alone.') }),
        ),
      }),
      fields({
        type: z.literal('direct'),
        name: treeName,
        normalize: optional(z.boolean(), 'Divides the weights by their total. Default false.'),
        children: z.array(fields({ ...childFields, parameter: z.string().describe('Holds its weight.') })),
      }),
    ],
    {
      error:
        'expected an object whose type is "1d", "simpleDirectional", "freeformDirectional", "freeformCartesian" or "direct"',
    },
  )
  .meta({ id: 'blendTree', description: 'Motions mixed by parameters, on one shared normalised time.' });

const siblingName = z.string().describe('Unique among its siblings.');

const state = fields({
  name: siblingName,
  ...motionFields,
  tag: optional(z.string(), 'A label that current() and events report.'),
  speed: optional(amount, 'Negative plays backward, from the end. Default 1.'),
  speedParameter: optional(z.string(), 'A float or int that multiplies speed.'),
  timeParameter: optional(z.string(), "A float or int that sets the motion's normalised time."),
  cycleOffset: optional(amount, 'Normalised shift of a looping motion.'),
  cycleOffsetParameter: optional(z.string(), 'A float or int that is added to cycleOffset.'),
  transitions: optional(z.array(transition), "Tried in order, after Any State's."),
  states: optional(z.never(), 'Makes it a sub-machine.'),
}).meta({ id: 'state', description: 'A state that plays a clip, a blend tree or nothing.' });

const states = z.array(z.union([state, z.lazy((): z.ZodType<SubMachine> => subMachine)])) satisfies z.ZodType<
  (AnimatorState | SubMachine)[]
>;
const initial = optional(stateRef, 'The default state, at any depth. Default: the first.');

const subMachine: z.ZodType<SubMachine> = fields({
  name: siblingName,
  states: states.describe('Its states and sub-machines.'),
  initial,
  entry: optional(z.array(route), 'Tried in order when this machine is entered, before initial.'),
  transitions: optional(z.array(route), 'Tried in order when a state inside takes Exit.'),
}).meta({ id: 'subMachine', description: 'A group of states, with its own Entry and Exit.' });

const layer = fields({
  name: z.string().describe('What calls and diagrams know it by.'),
  weight: optional(z.number().min(0).max(1), 'From 0 to 1. Default 1. The first layer always weighs 1.'),
  blending: optional(z.enum(['override', 'additive']), 'How it joins the pose below. Default override.'),
  mask: optional(z.array(z.string()), 'The nodes that it may move, with their descendants. Default: all.'),
  maskExclude: optional(z.array(z.string()), 'Nodes, with their descendants, to leave out of the mask.'),
  states: optional(states, 'Its states and sub-machines. A synced layer has none.'),
  initial,
  entry: optional(z.array(route), 'Tried in order when a top-level state takes Exit.'),
  anyState: optional(z.array(transition), 'Tried first, from whichever state is current.'),
  sync: optional(
    fields({
      layer: z
        .union([z.string(), z.int().min(0)], { error: "expected a layer's name or index" })
        .describe('The name or index of the layer to follow.'),
      timing: optional(z.boolean(), "Mixes each state's length between the two layers by this one's weight."),
      motions: optional(z.array(fields({ state: stateRef, ...motionFields })), 'What each state plays in this layer.'),
    }),
    "Follows another layer's states and fades, with motions of its own.",
  ),
}).meta({ id: 'layer', description: 'One state machine, and how its pose joins those below it.' });

/** The shape of a controller. `schema/controller.schema.json` is generated from it. */
export const controllerSchema: z.ZodType<Controller> = fields({
  $schema: optional(z.string(), 'Where an editor finds this schema.'),
  version: z.literal(1).describe('The version of the format.'),
  name: optional(z.string(), 'Shown in errors.'),
  parameters: optional(z.record(z.string(), parameterSchema), 'The values that the game sets, by name.'),
  layers: z.array(layer).describe('Applied in order.'),
}).meta({ title: 'framechart animator controller', description: 'Which clips play, and when.' });
