/** The length of a step, in seconds. */
export const STEP = 1 / 60;

/** A stick that is pushed all the way. Axes are whole numbers, so that a recording holds them exactly. */
export const FULL_TILT = 100;

/** The bits of `Controls.buttons`. `defend` is set while it is held; the others on the step that they are pressed. */
export const BUTTON = { jump: 1, attack: 2, defend: 4, skill: 8, restart: 16 } as const;

/** All that the player gives to one step. Right is +x, and away from the camera is +y. */
export interface Controls {
  readonly x: number;
  readonly y: number;
  readonly buttons: number;
}

/** Hands off. */
export const NO_CONTROLS: Controls = { x: 0, y: 0, buttons: 0 };
