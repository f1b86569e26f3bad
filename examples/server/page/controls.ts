import { BUTTON, type Command, FULL_TILT } from '../game/command.js';

const KEYS: Record<string, string> = {
  KeyA: 'left',
  ArrowLeft: 'left',
  KeyD: 'right',
  ArrowRight: 'right',
  KeyW: 'up',
  ArrowUp: 'up',
  KeyS: 'down',
  ArrowDown: 'down',
  KeyJ: 'attack',
  KeyK: 'defend',
  KeyL: 'skill',
  Space: 'jump',
};

/** The keys that press a button that has the focus. */
const BUTTON_KEYS = ['Space', 'Enter', 'NumpadEnter'];

/** Pixels of drag that push the stick all the way. */
const DRAG = 40;

function nameOf({ code, target }: KeyboardEvent): string {
  return target instanceof HTMLButtonElement && BUTTON_KEYS.includes(code) ? target.value : KEYS[code];
}

/** Listens to the keys, the page's buttons and drags on the field. The result gives the command for the next tick. */
export function listenToControls(field: HTMLElement): () => Command {
  const down = new Set<string>();
  let pressed = 0;
  let drag: { from: PointerEvent; to: PointerEvent } | undefined;
  const press = (name: string): void => {
    if (!down.has(name)) pressed |= BUTTON[name as keyof typeof BUTTON] ?? 0;
    down.add(name);
  };

  addEventListener('keydown', (event) => {
    const name = nameOf(event);
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(name);
  });
  addEventListener('keyup', (event) => down.delete(nameOf(event)));
  addEventListener('blur', () => down.clear());
  for (const button of document.querySelectorAll<HTMLButtonElement>('button[value]')) {
    button.onpointerdown = () => press(button.value);
    button.onpointerup = button.onpointerleave = button.onblur = () => down.delete(button.value);
    // A click must not take the focus, or Space would stop jumping.
    button.onmousedown = (event) => event.preventDefault();
    // A screen reader sends a click with no pointer and no key.
    button.onclick = ({ detail }) => {
      if (detail === 0) pressed |= BUTTON[button.value as keyof typeof BUTTON];
    };
  }
  field.onpointerdown = (event) => {
    field.setPointerCapture(event.pointerId);
    drag = { from: event, to: event };
  };
  field.onpointermove = (event) => {
    if (drag) drag.to = event;
  };
  field.onlostpointercapture = () => {
    drag = undefined;
  };

  const axis = (less: string, more: string, along: 'x' | 'y'): number => {
    const tilt = drag ? (drag.to[along] - drag.from[along]) / DRAG : Number(down.has(more)) - Number(down.has(less));
    return Math.round(Math.max(-1, Math.min(1, tilt)) * FULL_TILT);
  };
  return () => {
    const buttons = pressed | (down.has('defend') ? BUTTON.defend : 0);
    pressed = 0;
    return { x: axis('left', 'right', 'x'), y: axis('up', 'down', 'y'), buttons };
  };
}
