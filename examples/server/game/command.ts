/** Ticks in a second, on the server and on every client. */
export const TICK_RATE = 30;

/** Seconds in a tick. */
export const TICK: number = 1 / TICK_RATE;

/** A stick that is pushed all the way. */
export const FULL_TILT = 100;

/** The bits of `Command.buttons`. `defend` is set while it is held, and the others on the tick that they are pressed. */
export const BUTTON = { jump: 1, attack: 2, defend: 4, skill: 8 } as const;

/** All that a player gives to one tick. The axes are whole numbers, with +x to the right and +y down the screen. */
export interface Command {
  readonly x: number;
  readonly y: number;
  readonly buttons: number;
}

/** A command and whose it is. */
export interface Move extends Command {
  readonly player: number;
}

/** Hands off. */
export const IDLE: Command = { x: 0, y: 0, buttons: 0 };

/** The best guess at the command after this one: what is held stays held, and nothing new is pressed. */
export function held({ x, y, buttons }: Command): Command {
  return { x, y, buttons: buttons & BUTTON.defend };
}
