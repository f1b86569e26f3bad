import type { Buttons } from './buttons.js';

const STEERING = ['left', 'right', 'up', 'down'];

const TAKES_TEXT =
  'textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=button], [type=file])';
const TAKES_SPACE = 'button, input, select, summary, [role=button]';
const TAKES_ARROWS = 'input, select, [tabindex]';

/**
 * Feeds the keyboard to `buttons` until `signal` aborts. A control that was clicked does not keep Space and the arrows
 * from the game; one that was reached with Tab does.
 */
export function listenToKeyboard(keys: ReadonlyMap<string, string>, buttons: Buttons, signal: AbortSignal): void {
  const options = { signal, capture: true };
  let tabbing = true;

  function belongsToControl(event: KeyboardEvent): boolean {
    const target = event.composedPath()[0];
    if (!(target instanceof Element)) return false;
    if (target.matches(TAKES_TEXT)) return true;
    if (!tabbing) return false;
    if (/^(Space|(Numpad)?Enter)$/.test(event.code)) return target.matches(TAKES_SPACE);
    return event.code.startsWith('Arrow') && target.matches(TAKES_ARROWS);
  }

  /** A modifier that the game uses as a button makes no shortcuts. */
  function isShortcut({ ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
    const isFree = (modifier: string): boolean => !keys.has(`${modifier}Left`) && !keys.has(`${modifier}Right`);
    return metaKey || (ctrlKey && isFree('Control')) || (altKey && isFree('Alt'));
  }

  function onKey(event: KeyboardEvent): void {
    const down = event.type === 'keydown';
    if (event.key === 'Tab') tabbing = true;
    // macOS sends no keyup for a key that is let go while Command is down.
    if (event.key === 'Meta') buttons.releaseAll();
    const button = keys.get(event.code);
    if (button === undefined) return;
    const forGame = !(isShortcut(event) || belongsToControl(event));
    // After a long frame, steering counts from when it happened. A move starts now, or it could be over unseen.
    const time = STEERING.includes(button) ? event.timeStamp : performance.now();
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
