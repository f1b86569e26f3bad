import { Input } from 'framechart/character';

const MOVES = {
  attack: { keys: ['KeyJ'], gamepad: [2, 5, 7] },
  defend: { keys: ['KeyK'], gamepad: [1, 4, 6] },
  skill: { keys: ['KeyL'], gamepad: [3] },
};
const R = { keys: ['KeyR'], gamepad: [9] };

/** A button that both the Arena and Compare add to the standard ones. */
export type FightButton = keyof typeof MOVES;

/** The input of the Arena, where R restarts. */
export function createFightInput(): Input<FightButton | 'restart'> {
  return new Input({ buttons: { ...MOVES, restart: R } });
}

/** The input of Compare, where R kills. A touch screen shows a button's name. */
export function createCompareInput(): Input<FightButton | 'die'> {
  return new Input({ buttons: { ...MOVES, die: R } });
}
