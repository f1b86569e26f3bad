import type { Actor, AnyEventObject, AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import { ENGINE } from '../runtime/engine/call.js';
import { RunningChart } from '../runtime/running-chart.js';
import { restoreEngine } from '../runtime/saves/load.js';
import { saveEngine } from '../runtime/saves/save.js';
import type { Saved } from '../runtime/saves/saved.js';
import { type ClassicEngine, STATE_SLOT } from './classic-engine.js';

/** The members that `FSM` and `StateMachine` have in common: a Runner's, with ids where it has keys. */
export class ClassicChart<TCurrent, TRequest> extends RunningChart<
  AnyStateMachine,
  AnyMachineSnapshot,
  AnyEventObject,
  TCurrent,
  TRequest
> {
  /** @internal */
  declare readonly [ENGINE]: ClassicEngine;

  /** @internal */
  constructor(engine: ClassicEngine) {
    super(engine);
    engine.context = { owner: this };
  }

  /** The current state's id. It changes after `OnExit` and before `OnEnter`. */
  override get curState(): TCurrent {
    return this[ENGINE].id as TCurrent;
  }

  override get timeInState(): number {
    return this[ENGINE].timeIn(STATE_SLOT);
  }

  override get machine(): AnyStateMachine {
    return this[ENGINE].name.copyOf(super.machine);
  }

  /** The XState actor, which is made when it is first asked for. A restore replaces it. */
  get actor(): Actor<AnyStateMachine> {
    return this[ENGINE].needActor().actor as unknown as Actor<AnyStateMachine>;
  }

  override save(): Saved {
    return saveEngine(this[ENGINE], this[ENGINE].saveExtra());
  }

  override restore(saved: Saved): void {
    const engine = this[ENGINE];
    restoreEngine(engine, saved, (copy, refuse) => engine.adaptSave(copy, refuse));
  }
}
