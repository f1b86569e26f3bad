import { readFileSync } from 'node:fs';
import { Condition, FunctionState, StateMachine } from 'framechart';

/** Runs of UnityHFSM 2.3.0, one a line. */
export const recordings = readFileSync(new URL('../fixtures/conformance/nested.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** Builds a recording's machine. `play` applies one of its steps, and returns the calls and the active keys. */
export function recorded(definition) {
  let flags = 0;
  let calls = [];
  const isSet = (flag) => () => (flags & (1 << flag)) !== 0;
  const logs = (key, isLeaf) =>
    new FunctionState({
      onEnter: () => calls.push(`enter ${key}`),
      onLogic: () => isLeaf && calls.push(`update ${key}`),
      onExit: () => calls.push(`exit ${key}`),
    });
  const build = ({ start, states, transitions }) => {
    const machine = new StateMachine();
    for (const { key, machine: child, canExit, ...options } of states) {
      if (child) machine.AddState(key, build(child), { ...options, hooks: logs(key, false) });
      else
        machine.AddState(key, logs(key, true), {
          ...options,
          canExit: canExit === undefined ? undefined : isSet(canExit),
        });
    }
    for (const { kind, from, to, flag, ...options } of transitions) {
      const condition = flag === undefined ? null : new Condition(isSet(flag), `flag ${flag}`);
      if (kind === 'plain') machine.AddTransition(from, to, condition, options);
      if (kind === 'any') machine.AddAnyTransition(to, condition, options);
      if (kind === 'twoWay') machine.AddTwoWayTransition(from, to, condition, options);
      if (kind === 'exit') machine.AddExitTransition(from, condition, options);
    }
    machine.SetStartState(start);
    return machine;
  };
  const machine = build(definition);
  const play = (step) => {
    ({ flags } = step);
    calls = [];
    if (step.op === 'start') machine.SetState(definition.start);
    if (step.op === 'update') machine.Update(0.25);
    if (step.op === 'trigger') machine.Trigger(step.name);
    if (step.op === 'set') machine.SetState(step.key);
    return { calls, path: pathOf(machine.value) };
  };
  return { machine, play };
}

/** The keys in one of XState's values. */
export function pathOf(value) {
  return typeof value === 'string' ? [value] : Object.entries(value).flatMap(([key, inner]) => [key, ...pathOf(inner)]);
}
