import type * as HandRolled from 'framechart/handrolled';

/** The player's states. 0 is what `nextState` holds when nothing is asked for. */
export enum PlayerState {
  none,
  idle,
  move,
  jump,
}

/** One frame's reading of the three axes. */
export interface Axes {
  horizontal: number;
  vertical: number;
  jump: number;
}

/** A place or a direction on the ground, along the character's own axes. */
export interface Offset {
  right: number;
  forward: number;
}

/** One of the player's states. */
export type Act = HandRolled.StateBase<PlayerControl>;

/** The part of an `FSM` that the player uses. */
export interface PlayerMachine {
  readonly curState: unknown;
  nextState: unknown;
  AddState(id: PlayerState, state: Act): void;
  FSMRun(deltaTime: number): void;
}

/** Either library: `framechart` and `framechart/handrolled` both fit. */
export interface Library {
  FSM: new (initial: PlayerState) => PlayerMachine;
  StateBase: typeof HandRolled.StateBase;
}

const DEAD_ZONE = 0.1;

/** Chooses a state from the axes, and points `moveDir` where they lead. */
export function steer({ horizontal, vertical, jump }: Axes, moveDir: Offset): PlayerState {
  if (horizontal !== 0 || vertical !== 0) {
    // Only signs count, and nothing is normalised: a diagonal is 1.41 times as fast.
    moveDir.right = Math.sign(horizontal);
    moveDir.forward = Math.sign(vertical);
  }
  if (jump !== 0) return PlayerState.jump;
  return Math.abs(horizontal) < DEAD_ZONE && Math.abs(vertical) < DEAD_ZONE ? PlayerState.idle : PlayerState.move;
}

/** The classic Unity controller, oddities included, on whichever library it is given. */
export class PlayerControl {
  readonly mPlayerFSM: PlayerMachine;
  readonly mSpeed = 10;
  readonly moveDir: Offset = { right: 0, forward: 0 };
  readonly position: Offset = { right: 0, forward: 0 };
  mState = PlayerState.idle;
  /** The clip last played. */
  clip = '';

  constructor({ FSM, StateBase }: Library) {
    class ActIdle extends StateBase<PlayerControl> {
      override OnStay(): void {
        this.owner.clip = 'Idle';
      }
    }

    class ActMove extends StateBase<PlayerControl> {
      override OnStay(deltaTime: number): void {
        const { position, moveDir, mSpeed } = this.owner;
        this.owner.clip = 'Walk';
        position.right += moveDir.right * deltaTime * mSpeed;
        position.forward += moveDir.forward * deltaTime * mSpeed;
      }
    }

    class ActScream extends StateBase<PlayerControl> {
      override OnStay(): void {
        this.owner.clip = 'Scream';
      }
    }

    this.mPlayerFSM = new FSM(PlayerState.idle);
    this.mPlayerFSM.AddState(PlayerState.idle, new ActIdle(PlayerState.idle, this));
    this.mPlayerFSM.AddState(PlayerState.move, new ActMove(PlayerState.move, this));
    this.mPlayerFSM.AddState(PlayerState.jump, new ActScream(PlayerState.jump, this));
  }

  /** The machine runs before the input is read, so a key takes two frames to move him. */
  Update(axes: Axes, deltaTime: number): void {
    this.mPlayerFSM.FSMRun(deltaTime);
    this.mState = steer(axes, this.moveDir);
    this.mPlayerFSM.nextState = this.mState;
  }
}
