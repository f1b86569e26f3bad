// schema/controller.schema.json says the same for editors, and a test holds the two together.
import { list, optional, record, type Shape } from '../runtime/saves/shape.js';
import type {
  AnimatorState,
  BlendTree1D,
  BlendTree2D,
  BlendTreeDirect,
  ClipEvent,
  Controller,
  Layer,
  Route,
  SubMachine,
  Sync,
  Transition,
} from './controller.js';
import { byType, fields, kind, number, word } from './shapes.js';

const isText = (value: unknown): boolean => typeof value === 'string';
const isOperand = (value: unknown): boolean => Number.isFinite(value) || typeof value === 'boolean';

const text = kind('string', isText);
// Bounded, so that no product or sum of a controller's numbers overflows.
const amount = number(-1e9, 1e9);
const span = number(0, 1e9);
const maybeText = optional(text);
const maybeAmount = optional(amount);
const maybeSpan = optional(span);
const maybeFlag = optional(kind('boolean', (value) => typeof value === 'boolean'));
const maybeList = (item: Shape): Shape => optional(list(item));

const parameter = byType({
  float: fields({ type: text, default: optional(number(-Infinity, Infinity)), damping: maybeSpan }),
  int: fields({ type: text, default: optional(kind('a whole number', Number.isSafeInteger)) }),
  bool: fields({ type: text, default: maybeFlag }),
  trigger: fields({ type: text, default: maybeFlag, buffer: maybeSpan }),
});

const stateRef = kind(
  'a name, or an array of names as a path',
  (ref) => isText(ref) || (Array.isArray(ref) && Array.from(ref).every(isText)),
);

const comparison = list(text, word('==', '!=', '>', '>=', '<', '<='), kind('a number, true or false', isOperand));
const bare = kind(
  '[parameter] or [parameter, comparison, value]',
  (value) => Array.isArray(value) && value.length === 1 && isText(value[0]),
);
const condition: Shape = (value) => (Array.isArray(value) && value.length === 3 ? comparison : bare)(value);

const routeFields = {
  to: optional(stateRef),
  exit: maybeFlag,
  when: maybeList(condition),
  mute: maybeFlag,
  solo: maybeFlag,
};
const routes = maybeList(fields<Route>(routeFields));

const transitions = maybeList(
  fields<Transition>({
    ...routeFields,
    exitTime: maybeSpan,
    duration: maybeSpan,
    normalizedDuration: maybeFlag,
    offset: maybeAmount,
    interruption: optional(word('none', 'source', 'destination', 'sourceThenDestination', 'destinationThenSource')),
    orderedInterruption: maybeFlag,
    reenter: maybeFlag,
    inertial: maybeFlag,
  }),
);

const argument = optional(kind('a string, a number, true or false', (value) => isText(value) || isOperand(value)));

const motionFields = {
  clip: maybeText,
  blend: optional((value) => blendTree(value)),
  range: optional(list(span, span)),
  mirror: maybeFlag,
  loop: maybeFlag,
  events: maybeList(fields<ClipEvent>({ at: number(0, 1), until: optional(number(0, 1)), name: text, argument })),
};

const children = (own: Record<string, Shape>): Shape =>
  list(fields({ ...motionFields, timeScale: maybeAmount, cycleOffset: maybeAmount, ...own }));
const treeFields = { type: text, name: maybeText, events: optional(word('all', 'heaviest')) };
const planar = fields<BlendTree2D>({
  ...treeFields,
  parameters: list(text, text),
  children: children({ at: list(amount, amount) }),
});

const gaitFields = { ...treeFields, parameter: maybeText, parameters: optional(list(text, text)) };
const gaitBySpeed = fields({ ...gaitFields, children: children({ at: maybeAmount }) });
const gaitByVelocity = fields({ ...gaitFields, children: children({ at: optional(list(amount, amount)) }) });

const blendTree: Shape = byType({
  '1d': fields<BlendTree1D>({ ...treeFields, parameter: text, children: children({ at: amount }) }),
  simpleDirectional: planar,
  freeformDirectional: planar,
  freeformCartesian: planar,
  direct: fields<BlendTreeDirect>({ ...treeFields, normalize: maybeFlag, children: children({ parameter: text }) }),
  gait: (tree) => (Object(tree).parameters === undefined ? gaitBySpeed : gaitByVelocity)(tree),
});

const position = optional(list(amount, amount));
const positions = optional(fields({ entry: position, exit: position, anyState: position, parent: position }));

const state = fields<AnimatorState & { states?: undefined }>({
  name: text,
  ...motionFields,
  tag: maybeText,
  speed: maybeAmount,
  speedParameter: maybeText,
  timeParameter: maybeText,
  cycleOffset: maybeAmount,
  cycleOffsetParameter: maybeText,
  mirrorParameter: maybeText,
  rootMotion: maybeFlag,
  transitions,
  states: maybeText,
  position,
});

const states: Shape = list((node) => (Object(node).states === undefined ? state : subMachine)(node));
const machineFields = { name: text, states, initial: optional(stateRef), entry: routes, positions };
const subMachine = fields<SubMachine>({ ...machineFields, transitions: routes, position });

const sync = fields<Sync>({
  layer: kind("a layer's name or index", (ref) => isText(ref) || (Number.isSafeInteger(ref) && (ref as number) >= 0)),
  timing: maybeFlag,
  motions: maybeList(fields({ state: stateRef, ...motionFields })),
});

const layer = fields<Layer>({
  ...machineFields,
  states: optional(states),
  weight: optional(number(0, 1)),
  blending: optional(word('override', 'additive')),
  mask: maybeList(text),
  maskExclude: maybeList(text),
  anyState: transitions,
  sync: optional(sync),
});

/** The shape of a controller. */
export const controllerShape: Shape = fields<Controller>({
  $schema: maybeText,
  version: kind('1', (version) => version === 1),
  name: maybeText,
  parameters: optional(record({}, parameter)),
  layers: list(layer),
});
