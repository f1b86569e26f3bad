import { BUTTON, type Command, held, IDLE } from '../game/command.js';
import type { World } from '../game/world.js';
import type { PlayedMove } from './protocol.js';

/** The most commands that wait for their tick. More would turn one stall into lasting lag. */
export const MOST_WAITING = 4;

/** For how many ticks a silent player is taken to hold the same keys. After that his knight stands still. */
export const PATIENCE = 8;

interface Seat {
  readonly waiting: Command[];
  last: Command;
  silentTicks: number;
  played: number;
}

/** The server's side of the game. It plays one command of each player in each tick, and never waits for anyone. */
export class Authority {
  private readonly seats = new Map<number, Seat>();
  private players = 0;

  constructor(readonly world: World) {}

  /** Seats a new player, and gives his number. */
  join(): number {
    this.reset(++this.players);
    return this.players;
  }

  /** Forgets what a player's connection has sent. His knight stays. */
  reset(player: number): void {
    this.seats.set(player, { waiting: [], last: IDLE, silentTicks: 0, played: 0 });
  }

  leave(player: number): void {
    this.seats.delete(player);
  }

  /** Queues a command. Sending them faster gains nothing: the oldest is folded into the next, which keeps its presses. */
  receive(player: number, command: Command): void {
    const seat = this.seats.get(player);
    if (!seat || seat.waiting.push(command) <= MOST_WAITING) return;
    const [oldest, next] = seat.waiting;
    seat.waiting.splice(0, 2, { ...next, buttons: next.buttons | (oldest.buttons & ~BUTTON.defend) });
    seat.played++;
  }

  /** Plays one tick, and gives the moves that it was played with. */
  step(): PlayedMove[] {
    const moves: PlayedMove[] = [];
    for (const [player, seat] of this.seats) {
      const command = seat.waiting.shift();
      if (command) seat.played++;
      seat.silentTicks = command ? 0 : seat.silentTicks + 1;
      seat.last = command ?? (seat.silentTicks > PATIENCE ? IDLE : held(seat.last));
      const { x, y, buttons } = seat.last;
      moves.push({ player, x, y, buttons, played: seat.played });
    }
    this.world.step(moves);
    return moves;
  }
}
