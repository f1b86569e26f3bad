import type { Button, Buttons } from './buttons.js';

/** A direction and a strength, of length 1 at most. Up is +y. */
export interface Stick {
  x: number;
  y: number;
}

/** Indexes of the standard layout. */
const LAYOUT = (
  [
    [0, 'jump'],
    [1, 'defend'],
    [2, 'attack'],
    [3, 'skill'],
    [4, 'defend'],
    [5, 'attack'],
    [6, 'defend'],
    [7, 'attack'],
    [9, 'restart'],
    [12, 'up'],
    [13, 'down'],
    [14, 'left'],
    [15, 'right'],
  ] as const
).map(([index, button]: readonly [number, Button]) => ({ index, button, source: `pad${index}` }));

const DEAD_ZONE = 0.2;

/** Sets `stick` from a raw position: nothing inside the dead zone, then rising smoothly to 1. */
export function setStick(stick: Stick, x: number, y: number): void {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  stick.x = scale && x * scale;
  stick.y = scale && y * scale;
}

/** Polls the connected gamepads, which all steer the same character. */
export class Gamepads {
  readonly stick: Stick = { x: 0, y: 0 };
  private down = 0;

  /** Queues what has changed since the last poll. */
  poll(buttons: Buttons): void {
    let down = 0;
    let x = 0;
    let y = 0;
    // The API is absent on pages served over plain HTTP.
    for (const pad of navigator.getGamepads?.() ?? []) {
      if (!pad) continue;
      for (const { index } of LAYOUT) if (pad.buttons[index]?.pressed) down |= 1 << index;
      x += pad.axes[0] ?? 0;
      y -= pad.axes[1] ?? 0;
    }
    setStick(this.stick, x, y);
    const changed = down ^ this.down;
    this.down = down;
    if (changed === 0) return;
    for (const { index, button, source } of LAYOUT) {
      if (changed & (1 << index)) buttons.set(source, button, (down & (1 << index)) !== 0, Number.NEGATIVE_INFINITY);
    }
  }
}
