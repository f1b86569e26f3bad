import { Condition, State } from 'framechart';
import type { StateMachine } from 'framechart/handrolled';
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

class Entered extends State<Body> {
  override OnEnter(): void {
    enter(this.Owner);
  }
}

class Idle extends Entered {
  override OnUpdate(): void {
    if (NESTED) rest(this.Owner);
    idle(this.Owner);
  }
}

class Walk extends Entered {
  override OnUpdate(): void {
    if (NESTED) rest(this.Owner);
    walk(this.Owner);
  }
}

class Run extends Entered {
  override OnUpdate(): void {
    if (NESTED) rest(this.Owner);
    run(this.Owner);
    if (NESTED) this.Owner.ticks++;
  }
}

class Attack extends Entered {
  override OnUpdate(): void {
    if (NESTED) tire(this.Owner);
    attack(this.Owner);
    if (NESTED) this.Owner.ticks++;
  }
}

class Defend extends Entered {
  override OnUpdate(): void {
    if (NESTED) tire(this.Owner);
    defend(this.Owner);
  }
}

class Flee extends Entered {
  override OnUpdate(): void {
    if (NESTED) tire(this.Owner);
    flee(this.Owner);
  }
}

function wire(machine: StateMachine<number, Body>, body: Body): StateMachine<number, Body> {
  for (const [key, Class] of [Idle, Walk, Run, Attack, Defend, Flee, Entered].entries())
    machine.AddState(key, new Class(body));
  if (NESTED) {
    machine.AddAnyTransition(6, new Condition(() => body.health <= 0));
    machine.AddTransition(2, 1, new Condition(() => body.ticks >= RUN_FRAMES));
    machine.AddTransition(3, 4, new Condition(() => body.ticks >= ATTACK_FRAMES));
  }
  const conditions = [
    new Condition(() => body.signal === 1),
    new Condition(() => body.signal === 2),
    new Condition(() => body.signal === 3),
  ];
  for (let key = 0; key < 6; key++) {
    for (const [index, condition] of conditions.entries()) machine.AddTransition(key, (key + index + 1) % 6, condition);
  }
  machine.SetState(0);
  return machine;
}

/** The second tutorial's API, on either `StateMachine` class. */
export function stateMachineContender(Machine: new () => unknown): Contender {
  return {
    switchesFirst: true,
    body: () => new Character(),
    start(bodies) {
      const machines = bodies.map((body) => wire(new Machine() as StateMachine<number, Body>, body));
      return () => {
        for (let index = 0; index < machines.length; index++) machines[index].Update(STEP);
      };
    },
  };
}
