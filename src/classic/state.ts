/** A state of a `StateMachine`. Override the hooks that you need. */
export class State<TOwner = unknown> {
  readonly Owner: TOwner;

  constructor(owner: TOwner) {
    this.Owner = owner;
  }

  /** Runs when this state becomes current. */
  OnEnter(): void {}

  /** Runs on every `Update` while this state is current, after any switch. */
  OnUpdate(_deltaTime: number): void {}

  /** Runs on every `FixedUpdate` while this state is current. */
  OnFixedUpdate(_deltaTime: number): void {}

  /** Runs when this state stops being current. */
  OnExit(): void {}
}
