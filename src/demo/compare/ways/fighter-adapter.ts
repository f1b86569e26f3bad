import {
  Condition,
  State,
  StateMachine,
} from 'framechart';
import type { Body, Fact } from '../body.js';

class Idle extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Idle');
  }
}
class Move extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Walk');
  }
  override OnUpdate(deltaTime: number): void {
    this.Owner.walk(deltaTime);
  }
}
class Attack extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Attack');
  }
}
class Defend extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Defend');
  }
}
class Skill extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Skill');
  }
}
class Die extends State<Body> {
  override OnEnter(): void {
    this.Owner.play('Die');
  }
  override OnExit(): void {
    this.Owner.revive();
  }
}

/** It polls its own transitions. */
export function create(
  me: Body,
): StateMachine<string, Body> {
  const m = new StateMachine<string, Body>();
  const when = (fact: Fact): Condition =>
    new Condition(() => me[fact], fact);

  const idle = m.AddState('idle', new Idle(me));
  idle.AddTransition('attack', when('attacking'));
  idle.AddTransition('defend', when('defending'));
  idle.AddTransition('skill', when('casting'));
  idle.AddTransition('move', when('moving'));
  const move = m.AddState('move', new Move(me));
  move.AddTransition('attack', when('attacking'));
  move.AddTransition('idle', when('still'));
  const attack = m.AddState('attack', new Attack(me));
  attack.AddTransition('idle', when('finished'));
  const defend = m.AddState('defend', new Defend(me));
  defend.AddTransition('idle', when('unguarded'));
  const skill = m.AddState('skill', new Skill(me));
  skill.AddTransition('idle', when('finished'));
  const die = m.AddState('die', new Die(me));
  die.AddTransition('idle', when('finished'));
  m.AddAnyTransition('die', when('dead'));
  m.SetState('idle');
  return m;
}
