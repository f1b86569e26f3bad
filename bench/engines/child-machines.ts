import { Condition, State, StateMachine } from 'framechart';
import {
  ATTACK_FRAMES,
  attack,
  type Body,
  Character,
  type Contender,
  defend,
  enter,
  flee,
  idle,
  NESTED,
  RUN_FRAMES,
  rest,
  run,
  STEP,
  tire,
  walk,
} from '../workload.js';

/** The hooks of a child machine. */
class Doing extends State<Body> {
  constructor(
    body: Body,
    private readonly act: (body: Body) => void,
  ) {
    super(body);
  }

  override OnUpdate(): void {
    this.act(this.Owner);
  }
}

class Leaf extends Doing {
  override OnEnter(): void {
    enter(this.Owner);
  }
}

const ACTS = [idle, walk, run, attack, defend, flee];
const CHOOSE = 6;
const DEAD = 2;

/** By state: the one that its timer leads to, and after how many seconds. */
const TIMERS = new Map(
  NESTED
    ? [
        [2, [1, RUN_FRAMES * STEP]],
        [3, [4, ATTACK_FRAMES * STEP]],
      ]
    : [],
);

const groupOf = (key: number): number => Math.floor(key / 3);

/** Two child machines of three states each. A switch between them passes through a ghost, which picks the state. */
function wire(body: Body): StateMachine<number, Body> {
  const root = new StateMachine<number, Body>();
  let target = 0;
  const signals = [1, 2, 3].map((signal) => new Condition(() => body.signal === signal));
  for (const [group, act] of [rest, tire].entries()) {
    const child = new StateMachine<number, Body>();
    child.AddState(CHOOSE, new State(body), { ghost: true });
    child.SetStartState(CHOOSE);
    for (let key = group * 3; key < group * 3 + 3; key++) {
      child.AddState(key, new Leaf(body, ACTS[key]));
      child.AddTransition(CHOOSE, key, new Condition(() => target === key));
      const timer = TIMERS.get(key);
      if (timer) child.AddTransition(key, timer[0], null, { after: timer[1] });
      for (let to = key + 1; groupOf(to) === group; to++) child.AddTransition(key, to, signals[to - key - 1]);
    }
    const leaves = (): boolean => {
      if (body.signal === 0) return false;
      const key = child.curState as number;
      target = (key + body.signal) % 6;
      // A timer that is due comes before a signal.
      return groupOf(target) !== group && child.timeInState < (TIMERS.get(key)?.[1] ?? Infinity) - STEP / 2;
    };
    root.AddState(group, child, { hooks: NESTED ? new Doing(body, act) : undefined });
    root.AddTransition(group, 1 - group, new Condition(leaves));
  }
  root.AddState(DEAD, new State(body));
  if (NESTED) root.AddAnyTransition(DEAD, new Condition(() => body.health <= 0));
  root.SetState(0);
  return root;
}

/** A `StateMachine` with machines as states, as a user of UnityHFSM would write the workload. */
export const childMachines: Contender = {
  switchesFirst: true,
  body: () => new Character(),
  start(bodies) {
    const machines = bodies.map(wire);
    return () => {
      for (let index = 0; index < machines.length; index++) machines[index].Update(STEP);
    };
  },
};
