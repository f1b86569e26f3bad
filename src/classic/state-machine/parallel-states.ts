import { FramechartError } from '../../runtime/errors.js';
import { checkOptions } from '../../runtime/options.js';
import { MachineName } from '../machine-name.js';
import type { State } from '../state.js';
import type { StateId } from '../state-base.js';
import type { StateMachine } from '../state-machine.js';
import { addState } from './add-state.js';
import type { StateMachineEngine } from './engine.js';
import { LEVEL, Level, STATE_RULES, type StateOptions } from './level.js';

const { canExit, remember, hooks } = STATE_RULES;

/** States or machines that are active together, as one state of a `StateMachine`. Each is a region of its chart. */
export class ParallelStates<TOwner = unknown> {
  /** @internal */
  readonly [LEVEL]: Level = Object.assign(new Level(true, new MachineName('ParallelStates', {})), { facade: this });

  /** Adds a region, after those that it has. It returns itself, so that calls can be chained. */
  AddState<TInner extends StateId>(
    key: StateId,
    state: State<TOwner> | StateMachine<TInner, TOwner> | ParallelStates<TOwner>,
    options?: Pick<StateOptions<TOwner>, 'canExit' | 'remember' | 'hooks'>,
  ): this {
    const level = this[LEVEL];
    checkOptions(() => level.where(), options ?? {}, { canExit, remember, hooks });
    if (level.parentState?.isActive || level.parentState?.isEntering) {
      const problem =
        'a region cannot be added while the others are active, or being entered. Add it before the switch begins.';
      throw new FramechartError('STATE_IN_USE', `${level.where()}: ${problem}`);
    }
    addState(level, key, state, options ?? {});
    return this;
  }

  /** Lets the transition go that these states are holding back, unless they have a `canExit`, which then decides. */
  StateCanExit(): void {
    const level = this[LEVEL];
    for (let at = level; at.isParallel; at = at.parentState.level)
      if (!at.parentState?.isActive || at.parentState.canExit) return;
    (level.engine as StateMachineEngine).allowExit(level.nearestMachine);
  }
}
