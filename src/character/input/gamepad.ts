import type { Buttons } from './buttons.js';

/** A direction and a strength, of length 1 at most. Up is +y. */
export interface Stick {
  x: number;
  y: number;
}

/** On a pad of unknown layout, a later index may be anything: Start's is often a stick's click. */
const FACE_BUTTONS = 4;

const DEAD_ZONE = 0.2;
const NONE: readonly Gamepad[] = [];

/** Sets `stick` from a raw position: nothing inside the dead zone, then rising smoothly to 1. */
export function setStick(stick: Stick, x: number, y: number): void {
  const length = Math.sqrt(x * x + y * y);
  const scale = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  stick.x = scale && x * scale;
  stick.y = scale && y * scale;
}

/** Polls the connected gamepads, which all steer the same character. */
export class Gamepads {
  readonly stick: Stick = { x: 0, y: 0 };
  readonly rightStick: Stick = { x: 0, y: 0 };
  private readonly layout: readonly { index: number; button: string; source: string }[];
  private down = 0;
  private isForbidden = false;
  /** By id, the pads of unknown layout, and whether each one's first two axes have been seen at rest. */
  private readonly rested = new Map<string, boolean>();

  constructor(bindings: ReadonlyMap<number, string>) {
    this.layout = [...bindings].map(([index, button]) => ({ index, button, source: `pad${index}` }));
  }

  /** Queues what has changed since the last poll. */
  poll(buttons: Buttons): void {
    let down = 0;
    let x = 0;
    let y = 0;
    let rightX = 0;
    let rightY = 0;
    for (const pad of this.connected()) {
      if (!pad) continue;
      const isStandard = pad.mapping === 'standard';
      for (const { index } of this.layout) {
        if (pad.buttons[index]?.pressed && (isStandard || index < FACE_BUTTONS)) down |= 1 << index;
      }
      if (!isStandard && !this.hasStick(pad)) continue;
      x += pad.axes[0] ?? 0;
      y -= pad.axes[1] ?? 0;
      if (!isStandard) continue;
      rightX += pad.axes[2] ?? 0;
      rightY -= pad.axes[3] ?? 0;
    }
    setStick(this.stick, x, y);
    setStick(this.rightStick, rightX, rightY);
    const changed = down ^ this.down;
    this.down = down;
    if (changed === 0) return;
    for (const { index, button, source } of this.layout) {
      if (changed & (1 << index)) buttons.set(source, button, (down & (1 << index)) !== 0, Number.NEGATIVE_INFINITY);
    }
  }

  private connected(): readonly (Gamepad | null)[] {
    try {
      // The API is absent on pages served over plain HTTP.
      return this.isForbidden ? NONE : (navigator.getGamepads?.() ?? NONE);
    } catch (error) {
      if ((error as Error).name !== 'SecurityError') throw error;
      this.isForbidden = true;
      console.warn('This page may not use gamepads, so they are ignored. In an iframe, add allow="gamepad".');
      return NONE;
    }
  }

  /** A pedal or a throttle rests at one end, and would steer for ever if it were taken for a stick. */
  private hasStick({ id, axes }: Gamepad): boolean {
    if (!this.rested.has(id)) {
      console.warn(`The layout of the gamepad "${id}" is unknown, so only its first stick and four buttons are read.`);
    }
    const rested = this.rested.get(id) || Math.hypot(axes[0] ?? 0, axes[1] ?? 0) <= DEAD_ZONE;
    this.rested.set(id, rested);
    return rested;
  }
}
