import { type GameEntity, State, StateMachine } from 'yuka';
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
  tire,
  walk,
} from '../workload.js';

// Yuka's machine takes any owner. A whole GameEntity, with its vectors and matrices, would only slow it down.
class Entity extends Character {
  machine = undefined as unknown as StateMachine<GameEntity>;
}

class Entered extends State<GameEntity> {
  override enter(owner: unknown): void {
    enter(owner as Body);
  }
}

class Idle extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) rest(body);
    idle(body);
    if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('walk');
    else if (body.signal === 2) body.machine.changeTo('run');
    else if (body.signal === 3) body.machine.changeTo('attack');
  }
}

class Walk extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) rest(body);
    walk(body);
    if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('run');
    else if (body.signal === 2) body.machine.changeTo('attack');
    else if (body.signal === 3) body.machine.changeTo('defend');
  }
}

class Run extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) rest(body);
    run(body);
    if (NESTED && ++body.ticks >= RUN_FRAMES) body.machine.changeTo('walk');
    else if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('attack');
    else if (body.signal === 2) body.machine.changeTo('defend');
    else if (body.signal === 3) body.machine.changeTo('flee');
  }
}

class Attack extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) tire(body);
    attack(body);
    if (NESTED && ++body.ticks >= ATTACK_FRAMES) body.machine.changeTo('defend');
    else if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('defend');
    else if (body.signal === 2) body.machine.changeTo('flee');
    else if (body.signal === 3) body.machine.changeTo('idle');
  }
}

class Defend extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) tire(body);
    defend(body);
    if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('flee');
    else if (body.signal === 2) body.machine.changeTo('idle');
    else if (body.signal === 3) body.machine.changeTo('walk');
  }
}

class Flee extends Entered {
  override execute(owner: unknown): void {
    const body = owner as Entity;
    if (NESTED) tire(body);
    flee(body);
    if (NESTED && body.health <= 0) body.machine.changeTo('dead');
    else if (body.signal === 1) body.machine.changeTo('idle');
    else if (body.signal === 2) body.machine.changeTo('walk');
    else if (body.signal === 3) body.machine.changeTo('run');
  }
}

const states = {
  idle: new Idle(),
  walk: new Walk(),
  run: new Run(),
  attack: new Attack(),
  defend: new Defend(),
  flee: new Flee(),
  dead: new Entered(),
};

/** Yuka as its users write it: shared state objects, and conditions inline in `execute`. */
export const yuka: Contender = {
  body: () => new Entity(),
  start(bodies) {
    const machines = bodies.map((body) => {
      const machine = new StateMachine(body as unknown as GameEntity);
      (body as Entity).machine = machine;
      for (const [name, state] of Object.entries(states)) machine.add(name, state);
      return machine.changeTo('idle');
    });
    return () => {
      for (let index = 0; index < machines.length; index++) machines[index].update();
    };
  },
};
