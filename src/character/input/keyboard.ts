import type { Button, Buttons } from './buttons.js';

/** By `KeyboardEvent.code`, so WASD keeps its place on any layout. */
const KEYS = new Map<string, Button>([
  ['KeyA', 'left'],
  ['ArrowLeft', 'left'],
  ['KeyD', 'right'],
  ['ArrowRight', 'right'],
  ['KeyW', 'up'],
  ['ArrowUp', 'up'],
  ['KeyS', 'down'],
  ['ArrowDown', 'down'],
  ['Space', 'jump'],
  ['KeyJ', 'attack'],
  ['KeyK', 'defend'],
  ['KeyL', 'skill'],
  ['KeyR', 'restart'],
]);

const STEERING = new Set<Button>(['left', 'right', 'up', 'down']);

const TAKES_TEXT =
  'textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=button], [type=file])';
const TAKES_SPACE = 'button, input, select, summary, [role=button]';
const TAKES_ARROWS = 'input, select, [tabindex]';

/**
 * Feeds the keyboard to `buttons` until `signal` aborts. A control that was clicked does not keep Space and the arrows
 * from the game; one that was reached with Tab does.
 */
export function listenToKeyboard(buttons: Buttons, signal: AbortSignal): void {
  const options = { signal, capture: true };
  let tabbing = true;

  function belongsToControl(event: KeyboardEvent): boolean {
    const target = event.composedPath()[0];
    if (!(target instanceof Element)) return false;
    if (target.matches(TAKES_TEXT)) return true;
    if (!tabbing || event.code.startsWith('Key')) return false;
    return target.matches(event.code === 'Space' ? TAKES_SPACE : TAKES_ARROWS);
  }

  function onKey(event: KeyboardEvent): void {
    const down = event.type === 'keydown';
    if (event.key === 'Tab') tabbing = true;
    // macOS sends no keyup for a key that is let go while Command is down.
    if (event.key === 'Meta') buttons.releaseAll();
    const button = KEYS.get(event.code);
    if (!button) return;
    const forGame = !(event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event));
    // After a long frame, steering counts from when it happened. A move starts now, or it could be over unseen.
    const time = STEERING.has(button) ? event.timeStamp : performance.now();
    if (forGame || !down) buttons.set(event.code, button, down, time);
    if (!forGame) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener('keydown', onKey, options);
  addEventListener('keyup', onKey, options);
  addEventListener(
    'pointerdown',
    () => {
      tabbing = false;
    },
    options,
  );
}
