/** The id of a state of an `FSM`. `0` cannot be requested, since it means "no request". */
export type StateId = number | string;

/** A state of an `FSM`. Override the hooks that you need. */
export class StateBase<TOwner = unknown> {
  stateID: StateId;
  owner: TOwner;

  constructor(id: StateId, owner: TOwner) {
    this.stateID = id;
    this.owner = owner;
  }

  /** Runs when the machine switches to this state, with the arguments of `request`. */
  OnEnter(..._args: unknown[]): void {}

  /** Runs on every `FSMRun` while this state is current, before any switch. */
  OnStay(_deltaTime: number): void {}

  /** Runs when the machine switches away, with the arguments of `request`. */
  OnExit(..._args: unknown[]): void {}
}
