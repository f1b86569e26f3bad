import { seeded } from './calls.js';

const IDS = [1, 2, 3, 0, -1, 'a.b', '__proto__', '1', '#x', ''];

/**
 * Runs a seeded program against one implementation of a classic machine: hooks that throw, make requests, change
 * the states and re-enter, bad deltas and bad ids. `see` hears every call, error and state.
 */
function program(seed: number, see: (text: string) => void) {
  const random = seeded(seed);
  const id = () => random.pick(random.chance(0.7) ? IDS.slice(0, 4) : IDS);
  const attempt = (work) => {
    try {
      work();
    } catch (error) {
      see(`threw ${error.code ?? ''} ${error.message}`);
    }
  };
  const deltaTime = () => (random.chance(0.03) ? random.pick([-1, Number.NaN, 601]) : random.pick([0, 1 / 60, 0.25]));
  const hooked = (state, name, hooks, meddle, describe) => {
    for (const hook of hooks) {
      state[hook] = (...args) => {
        see(`${hook} ${name} (${args}) ${describe()}`);
        if (random.chance(0.15)) meddle();
        if (random.chance(0.03)) throw new Error(`${name}.${hook}`);
      };
    }
    return state;
  };
  return { random, id, attempt, deltaTime, hooked };
}

const describing = (machine) => () => JSON.stringify([machine.curState, machine.nextState, machine.timeInState]);

/** A random program for an `FSM`. Returns the machine, and the function that plays one frame. */
export function fsmProgram({ FSM, StateBase }, seed: number, see: (text: string) => void, options = {}) {
  const { random, id, attempt, deltaTime, hooked } = program(seed, see);
  const fsm = new FSM(1, { enterInitial: random.chance(0.5), ...options });
  let serial = 0;
  const add = (key) =>
    fsm.AddState(
      key,
      hooked(new StateBase(key, null), `s${serial++}`, ['OnEnter', 'OnStay', 'OnExit'], meddle, describing(fsm)),
    );
  const moves = [
    () => {
      fsm.nextState = id();
    },
    () => {
      fsm.nextState = id();
    },
    () => fsm.request(id(), 'arg', random.below(9)),
    () => add(id()),
    () => {
      const key = id();
      add(key);
      fsm.nextState = key;
    },
    () => fsm.RemoveState(id()),
    () => fsm.FSMRun(0.5),
  ];
  const meddle = () => random.pick(moves)();
  for (const key of [1, 2, 3]) add(key);
  const frame = () => {
    if (random.chance(0.4)) attempt(meddle);
    attempt(() => fsm.FSMRun(deltaTime()));
    see(describing(fsm)());
  };
  return { machine: fsm, frame };
}

/** The same for a `StateMachine`, which stops gaining transitions of a kind at `most`. */
export function stateMachineProgram(
  { StateMachine, State, Condition },
  seed: number,
  see: (text: string) => void,
  most = Infinity,
) {
  const { random, id, attempt, deltaTime, hooked } = program(seed, see);
  const machine = new StateMachine();
  const nodes = [];
  let serial = 0;
  const condition = (odds) => {
    const name = `c${serial++}`;
    return new Condition(() => {
      see(`${name}?`);
      if (random.chance(0.02)) meddle();
      if (random.chance(0.01)) throw new Error(name);
      return random.chance(odds);
    });
  };
  let anyCount = 0;
  const hasRoom = () => nodes.reduce((sum, node) => sum + node.Transitions.size, 0) < most;
  const hooks = ['OnEnter', 'OnUpdate', 'OnFixedUpdate', 'OnExit'];
  const add = (key) =>
    nodes.push(machine.AddState(key, hooked(new State(null), `s${serial++}`, hooks, meddle, describing(machine))));
  const moves = [
    () => {
      machine.nextState = id();
    },
    () => machine.SetState(id()),
    () => add(id()),
    () => hasRoom() && machine.AddTransition(id(), id(), condition(0.15)),
    () => hasRoom() && random.pick(nodes).AddTransition(id(), condition(0.15)),
    () => {
      const { Transitions } = random.pick(nodes);
      Transitions.delete(random.pick([...Transitions]));
    },
    () =>
      random.chance(0.2) &&
      anyCount++ < most / 4 &&
      machine.AddAnyTransition(id(), condition(0.05), { reenter: random.chance(0.5) }),
    () => machine.FixedUpdate(0.02),
    () => machine.Update(0.5),
  ];
  const meddle = () => random.pick(moves)();
  for (const key of [0, 1, 2]) add(key);
  for (let count = 0; count < 8; count++) attempt(moves[3]);
  if (random.chance(0.9)) attempt(() => machine.SetState(0));
  const frame = () => {
    if (random.chance(0.3)) attempt(meddle);
    attempt(() => machine.Update(deltaTime()));
    see(describing(machine)());
  };
  return { machine, frame };
}
