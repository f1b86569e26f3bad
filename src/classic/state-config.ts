import type { EventObject } from 'xstate';
import { engines } from '../runtime/actor-engine.js';
import type { Roster } from '../runtime/crowd/roster.js';
import { calls } from '../runtime/engine/call.js';
import { timing } from '../runtime/frame-types.js';
import type { State } from './state.js';
import type { StateBase } from './state-base.js';

/** An action that needs no more than the owner and the event. */
export type OwnerAction<TOwner> = (args: { context: { owner: TOwner }; event: EventObject; self?: unknown }) => void;

/** A state's config that runs a class's hooks. Spread it, to add transitions. */
export interface StateConfig<TOwner> {
  entry: OwnerAction<TOwner>;
  exit: OwnerAction<TOwner>;
  meta: { onStay: OwnerAction<TOwner>; onFixedStay: OwnerAction<TOwner> };
}

/** The Runner, plain actor or crowd member whose action is running. */
function machineOf(self: unknown): object {
  if (self) return engines.get(self as object) ?? (self as object);
  const { subject, index } = calls.top;
  return (subject as Partial<Roster>).runningAt?.(index) ?? (subject as object);
}

/**
 * Lets a `StateBase` or a `State` be a state of any chart. Each running machine gets its own instance, made
 * from its `context.owner` when first needed.
 */
export function stateConfig<TOwner>(make: (owner: TOwner) => StateBase<unknown> | State<unknown>): StateConfig<TOwner> {
  const instances = new WeakMap<object, StateBase & State>();
  const instance = ({ context, self }: Parameters<OwnerAction<TOwner>>[0]): StateBase & State => {
    const machine = machineOf(self);
    let state = instances.get(machine);
    if (!state) {
      state = make(context.owner) as StateBase & State;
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
  return { entry: OnEnter, exit: OnExit, meta: { onStay: OnStay, onFixedStay: OnFixedUpdate } };
}
