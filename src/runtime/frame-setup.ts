// XState's `setup` cannot tell `meta` which actions there are, and lets any key into `on`. This is the same function,
// with a `createMachine` whose type looks at both. All else that it checks or infers is still XState's own.
import {
  type AnyEventObject,
  type DoNotInfer,
  type EventDescriptor,
  type EventObject,
  type MachineContext,
  type MetaObject,
  type NonReducibleUnknown,
  type ParameterizedObject,
  type SetupReturn,
  setup,
  type UnknownActorLogic,
} from 'xstate';
import type { KeysIn } from './frame-types.js';
import type { Playing } from './link/animator-adapter.js';

type Params = Record<string, ParameterizedObject['params'] | undefined>;

/** The events that are declared. `frameTypes` lets any `next.<name>` through, as it cannot see the states. */
type Declared<TEvent extends EventObject> = TEvent extends unknown
  ? string extends TEvent['type']
    ? string
    : `next.${string}` extends TEvent['type']
      ? 'next.*'
      : EventDescriptor<TEvent>
  : never;

/** Nothing, if there are no strays. Otherwise a type that no value has, and whose name in the error says why. */
type Refuse<TStrays, TWhy extends string> = [TStrays] extends [never] ? unknown : Record<TWhy, TStrays>;

type ItemOf<TValue> = TValue extends readonly (infer TItem)[] ? TItem : TValue;

/** The name of an action, if it is known. A function has none. */
type NameOf<TAction> = TAction extends string
  ? string extends TAction
    ? never
    : TAction
  : TAction extends (...args: never[]) => unknown
    ? never
    : TAction extends { type: infer TName }
      ? NameOf<TName>
      : never;

type KeysOf<TValue> = TValue extends object ? keyof TValue : never;

type ParametersIn<TMeta> = TMeta extends { set?: infer TSet } ? (unknown extends TSet ? string : KeysOf<TSet>) : string;

/** What the value under a key of `meta` must also be. */
type KnownMeta<TKey, TValue, TAction, TParameter> = TKey extends 'onStay' | 'onFixedStay'
  ? Refuse<Exclude<NameOf<ItemOf<TValue>>, TAction>, 'There is no action called'>
  : TKey extends 'set'
    ? Refuse<Exclude<KeysOf<TValue>, TParameter>, 'There is no parameter called'>
    : TKey extends 'play'
      ? Refuse<Exclude<KeysOf<ItemOf<TValue>>, keyof Playing>, 'meta.play has no field called'> &
          Refuse<Exclude<ItemOf<TValue>, string | Playing | undefined>, 'meta.play cannot be'>
      : unknown;

/** What a state's config must also be. */
interface KnownNames<TState, TAction, TEvent, TParameter> {
  on?: TState extends { on: infer TOn }
    ? { [TKey in keyof TOn]: Refuse<Exclude<TKey, TEvent>, 'There is no event called'> }
    : unknown;
  meta?: TState extends { meta: infer TMeta }
    ? { [TKey in keyof TMeta]: KnownMeta<TKey, TMeta[TKey], TAction, TParameter> }
    : unknown;
  states?: TState extends { states: infer TStates }
    ? { [TKey in keyof TStates]: KnownNames<TStates[TKey], TAction, TEvent, TParameter> }
    : unknown;
}

/**
 * The `createMachine` that `frameSetup` gives. It is a type and no more: only a value's generic method can be given type
 * arguments, so it is declared as a class that holds one.
 */
export declare class StrictSetup<
  TContext extends MachineContext,
  TEvent extends AnyEventObject,
  TActors extends Record<string, UnknownActorLogic>,
  TChildren extends Record<string, string>,
  TActions extends Params,
  TGuards extends Params,
  TDelay extends string,
  TTag extends string,
  TInput,
  TOutput extends NonReducibleUnknown,
  TEmitted extends EventObject,
  TMeta extends MetaObject,
  TTransitionMeta extends MetaObject,
> {
  plain: SetupReturn<
    TContext,
    TEvent,
    TActors,
    TChildren,
    TActions,
    TGuards,
    TDelay,
    TTag,
    TInput,
    TOutput,
    TEmitted,
    TMeta,
    TTransitionMeta
  >;
  createMachine<
    const TConfig extends Parameters<
      SetupReturn<
        TContext,
        TEvent,
        TActors,
        TChildren,
        TActions,
        TGuards,
        TDelay,
        TTag,
        TInput,
        TOutput,
        TEmitted,
        TMeta,
        TTransitionMeta
      >['createMachine']
    >[0],
  >(
    config: TConfig &
      DoNotInfer<
        KnownNames<
          TConfig,
          keyof TActions,
          Declared<TEvent> | `next.${KeysIn<TConfig>}` | `xstate.${string}`,
          ParametersIn<TMeta>
        >
      >,
  ): ReturnType<typeof this.plain.createMachine<TConfig>>;
}

/** XState's `setup`, with stricter types. A stay action or an event that the chart does not declare is a type error. */
export const frameSetup = setup as unknown as <
  TContext extends MachineContext,
  TEvent extends AnyEventObject,
  TActors extends Record<string, UnknownActorLogic> = Record<never, never>,
  TChildren extends Record<string, string> = Record<never, never>,
  TActions extends Params = Record<never, never>,
  TGuards extends Params = Record<never, never>,
  TDelay extends string = never,
  TTag extends string = string,
  TInput = NonReducibleUnknown,
  TOutput extends NonReducibleUnknown = NonReducibleUnknown,
  TEmitted extends EventObject = EventObject,
  TMeta extends MetaObject = MetaObject,
  TTransitionMeta extends MetaObject = TMeta,
>(
  implementations: Parameters<
    typeof setup<
      TContext,
      TEvent,
      TActors,
      TChildren,
      TActions,
      TGuards,
      TDelay,
      TTag,
      TInput,
      TOutput,
      TEmitted,
      TMeta,
      TTransitionMeta
    >
  >[0],
) => Omit<
  SetupReturn<
    TContext,
    TEvent,
    TActors,
    TChildren,
    TActions,
    TGuards,
    TDelay,
    TTag,
    TInput,
    TOutput,
    TEmitted,
    TMeta,
    TTransitionMeta
  >,
  'createMachine'
> &
  Pick<
    StrictSetup<
      TContext,
      TEvent,
      TActors,
      TChildren,
      TActions,
      TGuards,
      TDelay,
      TTag,
      TInput,
      TOutput,
      TEmitted,
      TMeta,
      TTransitionMeta
    >,
    'createMachine'
  >;
