import { Input } from 'framechart/character';

const BUTTONS = {
  attack: { keys: ['KeyJ'], gamepad: [2, 5, 7] },
  defend: { keys: ['KeyK'], gamepad: [1, 4, 6] },
  skill: { keys: ['KeyL'], gamepad: [3] },
  restart: { keys: ['KeyR'], gamepad: [9] },
};

/** A button that the Arena and Compare add to the standard ones. */
export type FightButton = keyof typeof BUTTONS;

/** The input of the Arena and of Compare. */
export function createFightInput(): Input<FightButton> {
  return new Input({ buttons: BUTTONS });
}
