import { Condition, FSM, State, StateBase, StateMachine } from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { same } from './same.js';

class Logged extends StateBase<string[]> {
  override OnEnter(): void {
    this.owner.push(`enter ${this.stateID}`);
  }
  override OnExit(): void {
    this.owner.push(`exit ${this.stateID}`);
  }
}

for (const fsm of [new FSM<string[]>(1), new handrolled.FSM<string[]>(1)]) {
  const calls: string[] = [];
  for (const id of [1, 2]) fsm.AddState(id, new Logged(id, calls));
  fsm.nextState = 2;
  fsm.FSMRun();
  same([fsm.curState, calls], [2, ['exit 1', 'enter 2']]);
}

class Counted extends State<{ entries: number }> {
  override OnEnter(): void {
    this.Owner.entries++;
  }
}

type Key = 'idle' | 'move';
for (const machine of [new StateMachine<Key>(), new handrolled.StateMachine<Key>()]) {
  const owner = { entries: 0 };
  machine.AddState('idle', new Counted(owner)).AddTransition('move', new Condition(() => true));
  machine.AddState('move', new Counted(owner));
  machine.SetState('idle');
  machine.Update(1 / 60);
  same([machine.curState, owner.entries], ['move', 2]);
}

/** The published classes can be extended, though their abstract bases have lost their internal members. */
export class PlayerFSM extends FSM<string[]> {
  constructor() {
    super(1, { enterInitial: true });
  }
}
const player = new PlayerFSM();
player.AddState(1, new Logged(1, []));
player.FSMRun();
same(player.actor.getSnapshot().value, '1');
