import { type Act, type Axes, type Library, PlayerControl, PlayerState } from './player-control.js';

const HOOKS = ['OnEnter', 'OnStay', 'OnExit'] as const;
const LOG_LINES = 40;

/** A line of a call log: one hook, called `times` in a row from `frame` on. */
export interface LoggedCall {
  frame: number;
  call: string;
  times: number;
}

/** A player whose every hook call is noted. */
export class Side {
  readonly player: PlayerControl;
  /** The latest calls, oldest first. */
  readonly log: LoggedCall[] = [];
  private readonly calls: string[] = [];

  constructor({ FSM, StateBase }: Library) {
    const { calls } = this;
    class LoggingFSM extends FSM {
      override AddState(id: PlayerState, state: Act): void {
        for (const hook of HOOKS) {
          const run = state[hook].bind(state) as (...args: unknown[]) => void;
          const call = `${PlayerState[id]}.${hook}`;
          state[hook] = (...args: unknown[]): void => {
            calls.push(call);
            run(...args);
          };
        }
        super.AddState(id, state);
      }
    }
    this.player = new PlayerControl({ FSM: LoggingFSM, StateBase });
  }

  /** Runs a frame, and logs its calls. */
  update(frame: number, axes: Axes, deltaTime: number): void {
    this.calls.length = 0;
    this.player.Update(axes, deltaTime);
    for (const call of this.calls) {
      const last = this.log.at(-1);
      if (last?.call === call) last.times++;
      else if (this.log.push({ frame, call, times: 1 }) > LOG_LINES) this.log.shift();
    }
  }

  /** Whether the last frame made the same calls on both, and left them in the same state, clip and place. */
  matches(other: Side): boolean {
    const a = this.player;
    const b = other.player;
    return (
      this.calls.length === other.calls.length &&
      this.calls.every((call, index) => call === other.calls[index]) &&
      a.mPlayerFSM.curState === b.mPlayerFSM.curState &&
      a.clip === b.clip &&
      a.position.right === b.position.right &&
      a.position.forward === b.position.forward
    );
  }
}

/** The same player on two libraries, given the same input, with a count of the frames on which they disagree. */
export class Comparison {
  readonly sides: readonly [Side, Side];
  frames = 0;
  differing = 0;

  constructor(left: Library, right: Library) {
    this.sides = [new Side(left), new Side(right)];
  }

  /** Runs one frame on both. */
  update(axes: Axes, deltaTime: number): void {
    this.frames++;
    for (const side of this.sides) side.update(this.frames, axes, deltaTime);
    if (!this.sides[0].matches(this.sides[1])) this.differing++;
  }

  /** Slips the left player a request that the right one does not get, to show that a difference is noticed. */
  tamper(): void {
    const machine = this.sides[0].player.mPlayerFSM;
    machine.nextState = machine.curState === PlayerState.jump ? PlayerState.idle : PlayerState.jump;
  }
}
