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

class Switched extends Character {
  state = 0;
}

function go(body: Switched, state: number): void {
  body.state = state;
  enter(body);
}

function update(body: Switched): void {
  switch (body.state) {
    case 0:
      if (NESTED) rest(body);
      idle(body);
      if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 1);
      else if (body.signal === 2) go(body, 2);
      else if (body.signal === 3) go(body, 3);
      break;
    case 1:
      if (NESTED) rest(body);
      walk(body);
      if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 2);
      else if (body.signal === 2) go(body, 3);
      else if (body.signal === 3) go(body, 4);
      break;
    case 2:
      if (NESTED) rest(body);
      run(body);
      if (NESTED && ++body.ticks >= RUN_FRAMES) go(body, 1);
      else if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 3);
      else if (body.signal === 2) go(body, 4);
      else if (body.signal === 3) go(body, 5);
      break;
    case 3:
      if (NESTED) tire(body);
      attack(body);
      if (NESTED && ++body.ticks >= ATTACK_FRAMES) go(body, 4);
      else if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 4);
      else if (body.signal === 2) go(body, 5);
      else if (body.signal === 3) go(body, 0);
      break;
    case 4:
      if (NESTED) tire(body);
      defend(body);
      if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 5);
      else if (body.signal === 2) go(body, 0);
      else if (body.signal === 3) go(body, 1);
      break;
    case 5:
      if (NESTED) tire(body);
      flee(body);
      if (NESTED && body.health <= 0) go(body, 6);
      else if (body.signal === 1) go(body, 0);
      else if (body.signal === 2) go(body, 1);
      else if (body.signal === 3) go(body, 2);
      break;
  }
}

/** No library at all: the floor. */
export const bareSwitch: Contender = {
  body: () => new Switched(),
  start: (bodies: Body[]) => () => {
    for (let index = 0; index < bodies.length; index++) update(bodies[index] as Switched);
  },
};
