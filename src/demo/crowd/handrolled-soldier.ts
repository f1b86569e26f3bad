import { FSM, StateBase } from 'framechart/handrolled';
import { Doing, type Recruit } from './recruit.js';

abstract class SoldierState extends StateBase<Recruit> {
  constructor(
    id: Doing,
    owner: Recruit,
    protected readonly fsm: FSM<Recruit>,
  ) {
    super(id, owner);
  }
}

class Idle extends SoldierState {
  override OnEnter(): void {
    this.owner.standEasy();
  }

  override OnStay(deltaTime: number): void {
    this.owner.wait(deltaTime);
    if (this.owner.waited) this.fsm.nextState = Doing.wander;
    else if (this.owner.giantInSight) this.fsm.nextState = Doing.watch;
  }
}

class Wander extends SoldierState {
  override OnEnter(): void {
    this.owner.pickSpot();
  }

  override OnStay(deltaTime: number): void {
    this.owner.stroll(deltaTime);
    if (this.owner.arrived) this.fsm.nextState = Doing.idle;
    else if (this.owner.giantInSight) this.fsm.nextState = Doing.watch;
  }
}

class Watch extends SoldierState {
  override OnEnter(): void {
    this.owner.notice();
  }

  override OnStay(deltaTime: number): void {
    this.owner.stare(deltaTime);
    if (this.owner.waited) this.fsm.nextState = Doing.taunt;
    else if (this.owner.giantClose) this.fsm.nextState = Doing.flee;
    else if (!this.owner.giantInSight) this.fsm.nextState = Doing.idle;
  }
}

class Taunt extends SoldierState {
  override OnEnter(): void {
    this.owner.jeer();
  }

  override OnStay(deltaTime: number): void {
    this.owner.stare(deltaTime);
    if (this.owner.giantClose) this.fsm.nextState = Doing.flee;
    else if (!this.owner.giantInSight) this.fsm.nextState = Doing.idle;
  }
}

class Flee extends SoldierState {
  override OnEnter(): void {
    this.owner.panic();
  }

  override OnStay(deltaTime: number): void {
    this.owner.run(deltaTime);
    if (this.owner.safe) this.fsm.nextState = Doing.rest;
  }
}

class Rest extends SoldierState {
  override OnEnter(): void {
    this.owner.collapse();
  }

  override OnStay(deltaTime: number): void {
    this.owner.wait(deltaTime);
    if (this.owner.giantClose) this.fsm.nextState = Doing.flee;
    else if (this.owner.waited) this.fsm.nextState = Doing.wander;
  }
}

/** The soldier's chart as it would be written without one: a class a state, each with its own transitions. */
export function handRolledSoldier(recruit: Recruit): FSM<Recruit> {
  const fsm = new FSM<Recruit>(Doing.idle);
  fsm.AddState(Doing.idle, new Idle(Doing.idle, recruit, fsm));
  fsm.AddState(Doing.wander, new Wander(Doing.wander, recruit, fsm));
  fsm.AddState(Doing.watch, new Watch(Doing.watch, recruit, fsm));
  fsm.AddState(Doing.taunt, new Taunt(Doing.taunt, recruit, fsm));
  fsm.AddState(Doing.flee, new Flee(Doing.flee, recruit, fsm));
  fsm.AddState(Doing.rest, new Rest(Doing.rest, recruit, fsm));
  // An FSM does not enter its first state.
  recruit.standEasy();
  return fsm;
}
