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

/** Pixels of drag that push the stick all the way. */
const DRAG = 40;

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
    if (!KEYS[event.code] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(KEYS[event.code]);
  });
  addEventListener('keyup', ({ code }) => down.delete(KEYS[code]));
  addEventListener('blur', () => down.clear());
  for (const button of document.querySelectorAll<HTMLButtonElement>('button[value]')) {
    button.onpointerdown = () => press(button.value);
    button.onpointerup = button.onpointerleave = () => down.delete(button.value);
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
