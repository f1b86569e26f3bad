import { type Command, Sentry, type Snapshot } from './sentry.js';

/** How many ticks late a command may arrive. */
export const WINDOW = 30;

/** A server that never waits: it guesses a missing command, and rolls back when the real one arrives. */
export class RollbackServer {
  readonly sentry = new Sentry();
  /** The number of ticks played. */
  now = 0;
  private readonly commands = new Map<number, Command>();
  /** The state before each recent tick, and the move that was played in the tick before it. */
  private readonly history = new Map<number, { snapshot: Snapshot; move: Command['move'] }>();
  private move: Command['move'] = 0;

  /** Plays one tick. With no command, it guesses that the player keeps walking. */
  tick(): void {
    this.history.set(this.now, { snapshot: this.sentry.save(), move: this.move });
    const command = this.commands.get(this.now) ?? { move: this.move, attack: false };
    this.sentry.tick(command);
    this.move = command.move;
    this.history.delete(this.now - WINDOW);
    this.commands.delete(this.now - WINDOW);
    this.now++;
  }

  /** Takes the command for a tick, and plays again from there if it has passed. Returns false if it is too late. */
  receive(tick: number, command: Command): boolean {
    const past = this.history.get(tick);
    if (tick < this.now && !past) return false;
    this.commands.set(tick, command);
    if (!past) return true;
    const present = this.now;
    this.sentry.restore(past.snapshot);
    this.move = past.move;
    this.now = tick;
    while (this.now < present) this.tick();
    return true;
  }
}
