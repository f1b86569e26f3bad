import type { Buttons } from './buttons.js';
import { type Stick, setStick } from './gamepad.js';
import { followPointer } from './pointer.js';

/** `:where` has no specificity, so any rule of the game's own wins. */
const STYLE = `
:where(.framechart-touch) {
  position: absolute; inset: auto 14px 14px; display: none; align-items: end; justify-content: space-between;
  color: white; font: 700 12px system-ui, sans-serif; pointer-events: none; -webkit-user-select: none; user-select: none;
}
@media (any-pointer: coarse) { :where(.framechart-touch) { display: flex; } }
:where(.framechart-stick, .framechart-button) {
  display: grid; place-items: center; box-sizing: border-box; border: 2px solid rgb(255 255 255 / 35%);
  border-radius: 50%; background: rgb(14 18 25 / 45%); pointer-events: auto; touch-action: none;
}
:where(.framechart-stick) { width: 120px; height: 120px; }
:where(.framechart-knob) { width: 50px; height: 50px; border-radius: 50%; background: rgb(255 255 255 / 55%); }
:where(.framechart-buttons) { display: flex; flex-flow: row-reverse wrap-reverse; gap: 8px; width: 132px; }
:where(.framechart-button) { width: 62px; height: 62px; text-transform: capitalize; }
:where(.framechart-button[aria-pressed="true"]) { background: #f5b942; color: #231a05; }`;

function part(name: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement('div');
  made.className = `framechart-${name}`;
  made.append(...children);
  return made;
}

/** Builds an on-screen stick and buttons, which show on touch screens only. They are removed when `signal` aborts. */
export function createTouchControls(
  buttons: Buttons,
  stick: Stick,
  shown: readonly string[],
  signal: AbortSignal,
): HTMLElement {
  const knob = part('knob');
  const pad = part('stick', knob);
  followPointer(pad, signal, (event, down) => {
    const { left, top, width } = pad.getBoundingClientRect();
    const reach = width * 0.4;
    const x = down ? (event.clientX - left - width / 2) / reach : 0;
    const y = down ? (top + width / 2 - event.clientY) / reach : 0;
    setStick(stick, x, y);
    knob.style.translate = `${stick.x * reach}px ${-stick.y * reach}px`;
  });

  const keys = shown.map((button) => {
    const key = Object.assign(part('button', button), { role: 'button' });
    key.dataset.button = button;
    followPointer(key, signal, (_, down) => {
      buttons.set(`touch ${button}`, button, down, performance.now());
      key.ariaPressed = String(down);
    });
    return key;
  });
  const style = Object.assign(document.createElement('style'), { textContent: STYLE });
  const controls = part('touch', style, pad, part('buttons', ...keys));
  controls.addEventListener('contextmenu', (event) => event.preventDefault());
  // They may lie inside the element whose drags turn the camera.
  controls.addEventListener('pointerdown', (event) => event.stopPropagation());
  signal.addEventListener('abort', () => controls.remove());
  return controls;
}
