import { JUMP_AXIS, MOVE_AXIS, stepAxis } from './axis.js';
import { type Button, Buttons } from './buttons.js';
import { Gamepads, type Stick } from './gamepad.js';
import { listenToKeyboard } from './keyboard.js';
import { createTouchControls } from './touch.js';

export type { Button };

/** Keyboard, gamepad and touch, read as Unity's `Input` is. Call `update` once a frame, and `dispose` at the end. */
export class Input {
  private readonly buttons = new Buttons();
  private readonly gamepads = new Gamepads();
  private readonly touch: Stick = { x: 0, y: 0 };
  private readonly keys = { Horizontal: 0, Vertical: 0, Jump: 0 };
  private readonly listeners = new AbortController();

  constructor() {
    const { signal } = this.listeners;
    listenToKeyboard(this.buttons, signal);
    const release = (): void => {
      this.buttons.releaseAll();
      this.touch.x = this.touch.y = 0;
    };
    addEventListener('blur', release, { signal });
    document.addEventListener('visibilitychange', release, { signal });
  }

  /**
   * Starts a frame. A loop that catches up with several steps passes the moment that each stands for as `until`, on
   * the clock of `performance.now()`, so that a key is held for as many steps as it really was.
   */
  update(deltaTime: number, until: number = Number.POSITIVE_INFINITY): void {
    const { buttons, keys } = this;
    this.gamepads.poll(buttons);
    buttons.update(until);
    keys.Horizontal = stepAxis(keys.Horizontal, this.direction('right', 'left'), deltaTime, MOVE_AXIS);
    keys.Vertical = stepAxis(keys.Vertical, this.direction('up', 'down'), deltaTime, MOVE_AXIS);
    keys.Jump = stepAxis(keys.Jump, Number(buttons.isHeld('jump')), deltaTime, JUMP_AXIS);
  }

  /** From -1 to 1. Keys are smoothed and sticks are not; the one pushed furthest counts. */
  getAxis(name: 'Horizontal' | 'Vertical' | 'Jump'): number {
    if (name === 'Jump') return this.keys.Jump;
    const along = name === 'Horizontal' ? 'x' : 'y';
    return furthest(this.keys[name], furthest(this.gamepads.stick[along], this.touch[along]));
  }

  /** Whether it is held in this frame. */
  getButton(button: Button): boolean {
    return this.buttons.isHeld(button);
  }

  /** Whether it went down in this frame. */
  getButtonDown(button: Button): boolean {
    return this.buttons.wasPressed(button);
  }

  /** A stick and these buttons, to append to a positioned element. They show on touch screens only. */
  touchControls(buttons: readonly Button[]): HTMLElement {
    return createTouchControls(this.buttons, this.touch, buttons);
  }

  /** Removes every listener. */
  dispose(): void {
    this.listeners.abort();
  }

  private direction(positive: Button, negative: Button): number {
    return Number(this.buttons.isHeld(positive)) - Number(this.buttons.isHeld(negative));
  }
}

function furthest(a: number, b: number): number {
  return Math.abs(b) > Math.abs(a) ? b : a;
}
