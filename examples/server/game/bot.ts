import { BUTTON, type Command, FULL_TILT } from './command.js';

const HEADINGS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** The command of a player who walks a square, swings, and now and then jumps, defends or uses his skill. */
export function botCommand(player: number, tick: number): Command {
  const beat = tick + player * 37;
  const [x, y] = HEADINGS[Math.floor(beat / 20) % HEADINGS.length];
  const buttons =
    (beat % 31 === 0 ? BUTTON.attack : 0) |
    (beat % 97 === 0 ? BUTTON.jump : 0) |
    (beat % 113 === 0 ? BUTTON.skill : 0) |
    (beat % 150 > 135 ? BUTTON.defend : 0);
  return { x: x * FULL_TILT, y: y * FULL_TILT, buttons };
}
