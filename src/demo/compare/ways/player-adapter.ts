import { FSM, StateBase } from 'framechart';
import type { Body } from '../body.js';

class Idle extends StateBase<Body> {
  override OnStay(): void {
    this.owner.play('Idle');
  }
}
class Move extends StateBase<Body> {
  override OnStay(deltaTime: number): void {
    this.owner.play('Walk');
    this.owner.walk(deltaTime);
  }
}
class Jump extends StateBase<Body> {
  override OnStay(): void {
    this.owner.play('Scream');
  }
}

/** The controller sets its `nextState`. */
export function create(owner: Body): FSM<Body> {
  const fsm = new FSM<Body>('idle');
  fsm.AddState('idle', new Idle('idle', owner));
  fsm.AddState('move', new Move('move', owner));
  fsm.AddState('jump', new Jump('jump', owner));
  return fsm;
}
