import { Condition, FunctionState, StateMachine } from 'framechart';
import { recorder } from '../../support/calls.js';

/** A condition that asks a function. */
export const when = (test) => new Condition(test);

/** `machine('a b', { a: options })` has states that log their hooks, and starts in the first. */
export function kit() {
  const { push, take, log } = recorder();
  const state = (key, extra = {}) => {
    const hook = (name, sign) => (deltaTime) => {
      push(sign + key);
      extra[name]?.(deltaTime);
    };
    const own = { onEnter: hook('onEnter', '+'), onLogic: hook('onLogic', '='), onExit: hook('onExit', '-') };
    return new FunctionState({ ...extra, ...own });
  };
  const machine = (keys, all = {}, machineOptions = {}) => {
    const made = new StateMachine(machineOptions);
    for (const key of keys.split(' ')) {
      const { child, does, ...options } = all[key] ?? {};
      if (child) made.AddState(key, child, { hooks: state(key, does), ...options });
      else made.AddState(key, state(key, does), options);
    }
    made.SetStartState(keys.split(' ')[0]);
    return made;
  };
  return { state, machine, log, calls: () => take().join(' ') };
}
