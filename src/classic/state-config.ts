import type { EventObject } from 'xstate';
import { type CallTarget, calls, ENGINE } from '../runtime/engine/call.js';
import { timing } from '../runtime/frame-types.js';
import { checkStay } from './rules.js';
import type { State } from './state.js';
import type { StateBase } from './state-base.js';

/** An action that needs no more than the owner and the event. */
export type OwnerAction<TOwner> = (args: { context: { owner: TOwner }; event: EventObject; self?: unknown }) => void;

/** A state's config that runs a class's hooks.  */
export interface StateConfig<TOwner> {
  entry: OwnerAction<TOwner>;
  exit: OwnerAction<TOwner>;
  meta: { onStay: OwnerAction<TOwner>; onFixedStay: OwnerAction<TOwner> };
}

type Maker<TOwner> = (owner: TOwner) => StateBase<unknown> | State<unknown>;

/** One action or several: by name, with parameters, or as a function. */
type Actions<TOwner> = Action<TOwner> | readonly Action<TOwner>[];
type Action<TOwner> = string | { type: string; params?: unknown } | OwnerAction<TOwner>;

/** A state's config, as far as `stateConfig` reads it. */
interface OwnConfig<TOwner> {
  entry?: Actions<TOwner>;
  exit?: Actions<TOwner>;
  meta?: { onStay?: Actions<TOwner>; onFixedStay?: Actions<TOwner>; [key: string]: unknown };
  [key: string]: unknown;
}

/** The engine, or else the plain actor, whose action is running. It reads `self` last, since that can make an actor. */
function machineOf(args: { self?: unknown }): object {
  type Keyed = { [ENGINE]?: CallTarget } | undefined;
  const target = (args as Keyed)?.[ENGINE] ?? (args.self as Keyed)?.[ENGINE];
  return target?.current() ?? args.self ?? (calls.stack[calls.depth].current() as object);
}

/**
 * Lets a `StateBase` or a `State` be a state of any chart. Each running machine gets its own instance, made
 * from its `context.owner` when first needed.
 */
export function stateConfig<TOwner>(make: Maker<TOwner>): StateConfig<TOwner>;
/** The same, joined with your own config. On entry and in a frame the class's hook runs first, and on exit last. */
export function stateConfig<TOwner, const TConfig extends object = OwnConfig<TOwner>>(
  make: Maker<TOwner>,
  config: TConfig,
): TConfig;
export function stateConfig<TOwner>(make: Maker<TOwner>, config?: OwnConfig<TOwner>): StateConfig<TOwner> {
  const instances = new WeakMap<object, StateBase & State>();
  const instance = (args: Parameters<OwnerAction<TOwner>>[0]): StateBase & State => {
    const machine = machineOf(args);
    let state = instances.get(machine);
    if (!state) {
      state = make(args.context.owner) as StateBase & State;
      checkStay(
        () => `stateConfig: the OnStay or OnUpdate of ${state?.constructor.name}`,
        state.OnStay ?? state.OnUpdate,
      );
      instances.set(machine, state);
    }
    return state;
  };
  // Diagrams show the functions' names.
  const {
    OnEnter,
    OnExit,
    OnStay,
    OnFixedUpdate,
  }: Record<string, OwnerAction<TOwner>> = {
    OnEnter: (args) => instance(args).OnEnter(),
    OnExit: (args) => instance(args).OnExit(),
    OnStay(args) {
      const state = instance(args);
      (state.OnStay ?? state.OnUpdate).call(state, timing(args.event).deltaTime);
    },
    OnFixedUpdate: (args) => instance(args).OnFixedUpdate?.(timing(args.event).deltaTime),
  };
  const { entry, exit, meta } = config ?? {};
  const both = (first: unknown, second: unknown): never =>
    (first && second ? [first, second].flat() : (first ?? second)) as never;
  return {
    ...config,
    entry: both(OnEnter, entry),
    exit: both(exit, OnExit),
    meta: { ...meta, onStay: both(OnStay, meta?.onStay), onFixedStay: both(OnFixedUpdate, meta?.onFixedStay) },
  };
}
