import { type Command, held, type Move } from '../game/command.js';
import { World, type WorldSave } from '../game/world.js';
import type { PlayedMove } from './protocol.js';

/** A tick that was played here, and that the server has not confirmed yet. */
interface Guess {
  readonly command: Command;
  moves: Move[];
}

function sameMoves(guessed: readonly Move[], played: readonly Move[]): boolean {
  const same = (a: Move, b: Move): boolean =>
    a.player === b.player && a.x === b.x && a.y === b.y && a.buttons === b.buttons;
  return guessed.length === played.length && guessed.every((move, index) => same(move, played[index]));
}

/** A client's side of the game: the world as the server has confirmed it, and the same world a few ticks ahead. */
export class Prediction {
  /** The world after the latest tick that the server has told of. */
  readonly confirmed: World;
  /** How often a guess was wrong, so that ticks were played again. */
  rollbacks = 0;
  /** How often the server's save differed from `confirmed`. It stays 0 while both run the same code. */
  corrections = 0;
  private readonly predicted: World;
  private readonly guesses: Guess[] = [];
  private latest: readonly Move[] = [];
  private played = 0;
  private mistaken = false;

  constructor(
    readonly player: number,
    save: WorldSave,
  ) {
    this.confirmed = World.from(save);
    this.predicted = World.from(save);
  }

  /** How many commands the server has yet to confirm. */
  get ahead(): number {
    return this.guesses.length;
  }

  /** The world to show. The rollback is put off until now, so a burst of late ticks costs only one. */
  get world(): World {
    if (this.mistaken) {
      this.mistaken = false;
      this.rollbacks++;
      this.predicted.restore(this.confirmed.save());
      for (const guess of this.guesses) {
        guess.moves = this.movesWith(guess.command);
        this.predicted.step(guess.moves);
      }
    }
    return this.predicted;
  }

  /** Plays the player's command at once, with a guess at everybody else's. */
  play(command: Command): void {
    const moves = this.movesWith(command);
    this.world.step(moves);
    this.guesses.push({ command, moves });
  }

  /** Takes in a tick that the server has played. */
  confirm(moves: readonly PlayedMove[]): void {
    this.confirmed.step(moves);
    this.latest = moves;
    const played = moves.find(({ player }) => player === this.player)?.played ?? this.played;
    const settled = this.guesses.splice(0, played - this.played);
    this.played = played;
    if (settled.length === 0 && this.guesses.length === 0 && !this.mistaken) this.predicted.step(moves);
    else if (settled.length !== 1 || !sameMoves(settled[0].moves, moves)) this.mistaken = true;
  }

  /** Takes in the server's own save of the latest tick, which has the last word. */
  overrule(save: WorldSave): void {
    if (JSON.stringify(save) === JSON.stringify(this.confirmed.save())) return;
    this.corrections++;
    this.confirmed.restore(save);
    this.mistaken = true;
  }

  private movesWith(command: Command): Move[] {
    const others = this.latest.filter(({ player }) => player !== this.player);
    const guessed = others.map((move) => ({ player: move.player, ...held(move) }));
    // The server lists players in the order that they joined, which is the order of their numbers.
    return [...guessed, { player: this.player, ...command }].sort((a, b) => a.player - b.player);
  }
}
