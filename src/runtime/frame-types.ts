import type { AnyStateMachine, EventFromLogic, EventObject, InputFrom, StateSchemaFrom } from 'xstate';

/** A frame's times, in seconds. */
export interface Timing {
  deltaTime: number;
  /** Since the state that declares the stay action or the guard was entered. */
  timeInState: number;
}

/** The events that a frame polls. Read their times with `timing(event)`. */
export type FrameEvent =
  | ({ type: 'frame' } & Partial<Timing>)
  | ({ type: 'interrupt' } & Partial<Timing>)
  | ({ type: `next.${string}` } & Partial<Timing>);

/** A stay action: the name of an action from `setup()`, a name with parameters, or a function. */
export type StayAction<TContext> =
  string | { type: string; params?: unknown } | ((args: { context: TContext; event: FrameEvent }) => void);

/** What framechart reads from a state's `meta`. Other keys are yours. */
export interface FrameMeta<TContext> {
  /** Runs every frame while the state is active. */
  onStay?: StayAction<TContext> | readonly StayAction<TContext>[];
  /** Runs on every `fixedRun`. */
  onFixedStay?: StayAction<TContext> | readonly StayAction<TContext>[];
  /** The text that diagrams show in place of a state's key or a transition's guard. */
  label?: string;
  [key: string]: unknown;
}

/** The `types` for XState's `setup()`: the owner, the rest of the context, and your own events. */
export function frameTypes<
  TOwner = undefined,
  TContext extends object = object,
  TEvents extends EventObject = never,
>(): {
  context: { owner: TOwner } & TContext;
  input: { owner: TOwner } & Partial<TContext> & Record<string, unknown>;
  events: FrameEvent | TEvents;
  meta: FrameMeta<{ owner: TOwner } & TContext>;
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

type KeysIn<TSchema> = 0 extends 1 & TSchema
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
