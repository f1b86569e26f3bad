import { element } from '../../demo/element.js';
import type { Button, Buttons } from './buttons.js';
import { type Stick, setStick } from './gamepad.js';
import './touch.css';

/** Builds an on-screen stick and buttons. The style sheet shows them on touch screens only. */
export function createTouchControls(buttons: Buttons, stick: Stick, shown: readonly Button[]): HTMLElement {
  const knob = element('div', { class: 'touch-knob' });
  const pad = element('div', { class: 'touch-stick', 'data-testid': 'touch-stick' }, knob);
  followFinger(pad, (event, down) => {
    const { left, top, width } = pad.getBoundingClientRect();
    const reach = width * 0.4;
    const x = down ? (event.clientX - left - width / 2) / reach : 0;
    const y = down ? (top + width / 2 - event.clientY) / reach : 0;
    setStick(stick, x, y);
    knob.style.translate = `${stick.x * reach}px ${-stick.y * reach}px`;
  });

  const keys = shown.map((button) => {
    const key = element('div', { class: 'touch-button', role: 'button', 'data-button': button }, button);
    followFinger(key, (_, down) => {
      buttons.set(`touch ${button}`, button, down, performance.now());
      key.classList.toggle('down', down);
    });
    return key;
  });
  const controls = element('div', { class: 'touch-controls' }, pad, element('div', { class: 'touch-keys' }, ...keys));
  controls.addEventListener('contextmenu', (event) => event.preventDefault());
  return controls;
}

/** Reports the first finger on `target` until it lifts, wherever it slides. */
function followFinger(target: HTMLElement, report: (event: PointerEvent, down: boolean) => void): void {
  let finger: number | undefined;
  target.addEventListener('pointerdown', (event) => {
    if (finger !== undefined) return;
    finger = event.pointerId;
    if (event.isTrusted) target.setPointerCapture(finger);
    report(event, true);
  });
  target.addEventListener('pointermove', (event) => {
    if (event.pointerId === finger) report(event, true);
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    target.addEventListener(type, (event) => {
      if (event.pointerId !== finger) return;
      finger = undefined;
      report(event, false);
    });
  }
}
