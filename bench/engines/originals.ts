// The two tutorials, ported line for line. With no checks, no clock and no care for errors, they are the limit.
import type { Condition, State, StateBase } from 'framechart';

/** The first tutorial's `FSM`. */
export class BareFSM {
  nextState = 0;
  private curState: number;
  private readonly states = new Map<number, StateBase>();

  constructor(id: number) {
    this.curState = id;
  }

  AddState(id: number, state: StateBase): void {
    if (!this.states.has(id)) this.states.set(id, state);
  }

  FSMRun(deltaTime: number): void {
    (this.states.get(this.curState) as StateBase).OnStay(deltaTime);
    this.SwitchState();
  }

  private SwitchState(): void {
    if (this.nextState !== 0 && this.nextState !== this.curState) {
      (this.states.get(this.curState) as StateBase).OnExit();
      this.curState = this.nextState;
      (this.states.get(this.curState) as StateBase).OnEnter();
      this.nextState = 0;
    }
  }
}

interface BareTransition {
  To: number;
  Condition: Condition;
}

interface BareNode {
  State: State;
  /** The tutorial has a `HashSet`. An array is quicker to walk, and so the harder limit. */
  Transitions: BareTransition[];
}

/** The second tutorial's nodes, and the least machine that runs them: the tutorial ends before it shows its own. */
export class BareStateMachine {
  private current = undefined as unknown as BareNode;
  private readonly any: BareTransition[] = [];
  private readonly nodes = new Map<number, BareNode>();

  AddState(key: number, state: State): void {
    this.nodes.set(key, { State: state, Transitions: [] });
  }

  AddTransition(from: number, to: number, condition: Condition): void {
    this.nodes.get(from)?.Transitions.push({ To: to, Condition: condition });
  }

  AddAnyTransition(to: number, condition: Condition): void {
    this.any.push({ To: to, Condition: condition });
  }

  SetState(key: number): void {
    this.current?.State.OnExit();
    this.current = this.nodes.get(key) as BareNode;
    this.current.State.OnEnter();
  }

  Update(deltaTime: number): void {
    const transition = firstToHold(this.any) ?? firstToHold(this.current.Transitions);
    if (transition) this.SetState(transition.To);
    this.current.State.OnUpdate(deltaTime);
  }
}

function firstToHold(transitions: BareTransition[]): BareTransition | undefined {
  for (let index = 0; index < transitions.length; index++) {
    if (transitions[index].Condition.Evaluate()) return transitions[index];
  }
  return undefined;
}
