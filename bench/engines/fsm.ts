import { StateBase } from 'framechart';
import type { FSM } from 'framechart/handrolled';
import {
  ATTACK_FRAMES,
  attack,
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

class Player extends Character {
  fsm = undefined as unknown as FSM<Player>;
}

class Entered extends StateBase<Player> {
  override OnEnter(): void {
    enter(this.owner);
  }
}

class Idle extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) rest(body);
    idle(body);
    if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 2;
    else if (body.signal === 2) body.fsm.nextState = 3;
    else if (body.signal === 3) body.fsm.nextState = 4;
  }
}

class Walk extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) rest(body);
    walk(body);
    if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 3;
    else if (body.signal === 2) body.fsm.nextState = 4;
    else if (body.signal === 3) body.fsm.nextState = 5;
  }
}

class Run extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) rest(body);
    run(body);
    if (NESTED && ++body.ticks >= RUN_FRAMES) body.fsm.nextState = 2;
    else if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 4;
    else if (body.signal === 2) body.fsm.nextState = 5;
    else if (body.signal === 3) body.fsm.nextState = 6;
  }
}

class Attack extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) tire(body);
    attack(body);
    if (NESTED && ++body.ticks >= ATTACK_FRAMES) body.fsm.nextState = 5;
    else if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 5;
    else if (body.signal === 2) body.fsm.nextState = 6;
    else if (body.signal === 3) body.fsm.nextState = 1;
  }
}

class Defend extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) tire(body);
    defend(body);
    if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 6;
    else if (body.signal === 2) body.fsm.nextState = 1;
    else if (body.signal === 3) body.fsm.nextState = 2;
  }
}

class Flee extends Entered {
  override OnStay(): void {
    const body = this.owner;
    if (NESTED) tire(body);
    flee(body);
    if (NESTED && body.health <= 0) body.fsm.nextState = 7;
    else if (body.signal === 1) body.fsm.nextState = 1;
    else if (body.signal === 2) body.fsm.nextState = 2;
    else if (body.signal === 3) body.fsm.nextState = 3;
  }
}

/** The first tutorial's API, on either `FSM` class. */
export function fsmContender(Machine: new (initial: number) => unknown): Contender {
  return {
    body: () => new Player(),
    start(bodies) {
      const machines = (bodies as Player[]).map((body) => {
        body.fsm = new Machine(1) as FSM<Player>;
        for (const [index, Class] of [Idle, Walk, Run, Attack, Defend, Flee, Entered].entries()) {
          body.fsm.AddState(index + 1, new Class(index + 1, body));
        }
        return body.fsm;
      });
      return () => {
        for (let index = 0; index < machines.length; index++) machines[index].FSMRun(STEP);
      };
    },
  };
}
