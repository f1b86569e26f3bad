import type { AnyStateMachine, EventFromLogic, EventObject, InputFrom, StateSchemaFrom } from 'xstate';
import type { Playing } from './link/animator-adapter.js';

/** A frame's times, in seconds. */
export interface Timing {
  deltaTime: number;
  /** Since the state that declares the stay action or the guard was entered. */
  timeInState: number;
}

/** The names that a chart's animator knows. `NamesOf<typeof controller>` gives them. */
interface AnimationNames {
  state: string;
  layer: string;
  event: string;
  float: string;
  int: string;
  bool: string;
  trigger: string;
}

/** With no controller, an animator has a state for each clip, and little else. */
type NamesFrom<TNames> = [TNames] extends [AnimationNames]
  ? TNames
  : { state: TNames & string; layer: 'Base'; event: never; float: never; int: never; bool: never; trigger: never };

type ClipEventOf<TName extends string> = TName extends unknown
  ? { type: `clip.${TName}`; argument?: string | number | boolean; weight?: number } & Partial<Timing>
  : never;

/** The events that a frame polls, and those that clips send. Read a polled one's times with `timing(event)`. */
export type FrameEvent<TClipEvent extends string = string> =
  | ClipEventOf<TClipEvent>
  | ({ type: 'frame' } & Partial<Timing>)
  | ({ type: 'interrupt' } & Partial<Timing>)
  | ({ type: `next.${string}` } & Partial<Timing>);

/** A stay action: the name of an action from `setup()`, a name with parameters, or a function. */
export type StayAction<TContext> =
  string | { type: string; params?: unknown } | ((args: { context: TContext; event: FrameEvent }) => void);

type Play<TNames extends AnimationNames> = TNames['state'] | Playing<TNames['state'], TNames['layer']>;

type Values<TContext, TName extends string, TValue> = {
  [TKey in TName]?: TValue | ((args: { context: TContext }) => TValue);
};

type Plays<TNames extends AnimationNames> = Play<TNames> | readonly Play<TNames>[];

type Sets<TContext, TNames extends AnimationNames> = string extends TNames['float']
  ? Values<TContext, string, number | boolean>
  : Values<TContext, TNames['float'] | TNames['int'], number> &
      Values<TContext, TNames['bool'] | TNames['trigger'], boolean>;

/** A chart with no animator may have other uses for a key. The usual type stays, for completion. */
type OrYours<TValue> = TValue | NonNullable<unknown> | null;

/** What framechart reads from a state's `meta`. Other keys are yours. `TNames` is as in `frameTypes`. */
export interface FrameMeta<TContext, TNames = undefined> {
  /** Runs every frame while the state is active. */
  onStay?: StayAction<TContext> | readonly StayAction<TContext>[];
  /** Runs on every `fixedRun`. */
  onFixedStay?: StayAction<TContext> | readonly StayAction<TContext>[];
  /** What the animator starts on entry: a name, an object with the details, or a list for several layers. */
  play?: [TNames] extends [undefined] ? OrYours<Plays<AnimationNames>> : Plays<NamesFrom<TNames>>;
  /** The animator's parameters to set on entry. */
  set?: [TNames] extends [undefined] ? OrYours<Sets<TContext, AnimationNames>> : Sets<TContext, NamesFrom<TNames>>;
  /** The text that diagrams show in place of a state's key or a transition's guard. */
  label?: string;
  [key: string]: unknown;
}

/** The names after `clip.` that a chart may wait for. Any that its author has declared keep their own types. */
type ClipNames<TNames, TEvents extends EventObject> = [TNames] extends [undefined]
  ? [Extract<TEvents['type'], `clip.${string}`>] extends [never]
    ? string
    : 'clip.end' extends TEvents['type']
      ? never
      : 'end'
  : 'end' | NamesFrom<TNames>['event'];

/**
 * The `types` for `setup()`: the owner, the rest of the context, your own events, and what the animator can play.
 * Give the last as `NamesOf<typeof controller>` or, with no controller, as the clips' names: `'Idle' | 'Run'`.
 */
export function frameTypes<
  TOwner = undefined,
  TContext extends object = object,
  TEvents extends EventObject = never,
  TNames extends AnimationNames | string | undefined = undefined,
>(): {
  context: { owner: TOwner } & TContext;
  input: { owner: TOwner } & Partial<TContext> & Record<string, unknown>;
  events: FrameEvent<ClipNames<TNames, TEvents>> | TEvents;
  meta: FrameMeta<{ owner: TOwner } & TContext, TNames>;
} {
  return {} as never;
}

const NO_TIME: Readonly<Timing> = Object.freeze({ deltaTime: 0, timeInState: 0 });

/**
 * The times that a stay action or a polled guard is given. The object is reused: copy it to keep it.
 * Both are 0 for an event that no frame made.
 */
export function timing(event: EventObject): Readonly<Timing> {
  return (event as Partial<Timing>).deltaTime === undefined ? NO_TIME : (event as EventObject & Timing);
}

/** The keys of the states in a config, at every depth. */
export type KeysIn<TSchema> = 0 extends 1 & TSchema
  ? string
  : TSchema extends { states: infer TStates }
    ? string extends keyof TStates
      ? string
      : { [TKey in keyof TStates]: `${TKey & (string | number)}` | KeysIn<TStates[TKey]> }[keyof TStates]
    : never;

type NamesIn<TEvent> = TEvent extends { type: `next.${infer TName}` } ? (string extends TName ? never : TName) : never;

/** The keys of a machine's states, at every depth. Any string, for a machine made without `setup()`. */
export type StateKeyOf<TMachine extends AnyStateMachine> = [KeysIn<StateSchemaFrom<TMachine>>] extends [never]
  ? string
  : KeysIn<StateSchemaFrom<TMachine>>;

/** What `nextState` takes: a state's key, the name of a declared `next.<name>` event, or `0` or `null` for none. */
export type RequestOf<TMachine extends AnyStateMachine> =
  StateKeyOf<TMachine> | NamesIn<EventFromLogic<TMachine>> | 0 | null;

/** The type of a machine's owner. */
export type OwnerOf<TMachine extends AnyStateMachine> =
  InputFrom<TMachine> extends { owner: infer TOwner } ? TOwner : unknown;

/** A machine's input, without the owner. */
export type InputOf<TMachine extends AnyStateMachine> =
  InputFrom<TMachine> extends infer TInput extends object
    ? { [TKey in keyof TInput as Exclude<TKey, 'owner'>]: TInput[TKey] }
    : Record<string, unknown>;

/**
 * What a machine must also be, to run with no owner. It is put as a parameter that the machine must take, so that code
 * which is generic over its machine, where a conditional type would never be resolved, still compiles.
 */
export interface Ownerless<TMachine extends AnyStateMachine> {
  getInitialSnapshot: (
    scope: never,
    input: undefined extends OwnerOf<TMachine> ? never : 'This chart needs an owner. Pass the option "owner".',
  ) => unknown;
}

/** Options that give an owner, under one of `TKey` or in their `input`. `TGiven` is inferred, as the keys that they have. */
export type WithOwner<TGiven extends PropertyKey, TKey = 'owner'> = { [TName in TGiven]?: unknown } & ([
  Extract<TGiven, TKey>,
] extends [never]
  ? { owner: unknown } | { input: { owner: unknown } }
  : unknown);
