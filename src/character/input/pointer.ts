/** Reports the first finger or mouse button on `target` until it lifts, wherever it slides. */
export function followPointer(
  target: HTMLElement,
  signal: AbortSignal,
  report: (event: PointerEvent, down: boolean) => void,
): void {
  let pointer: number | undefined;
  const press = (event: PointerEvent): void => {
    // The release of a press that opened a menu is never heard.
    if (pointer !== undefined && pointer !== event.pointerId) return;
    pointer = event.pointerId;
    if (event.isTrusted) target.setPointerCapture(pointer);
    report(event, true);
  };
  const slide = (event: PointerEvent): void => {
    if (event.pointerId === pointer) report(event, true);
  };
  const lift = (event: PointerEvent): void => {
    if (event.pointerId !== pointer) return;
    pointer = undefined;
    report(event, false);
  };
  target.addEventListener('pointerdown', press, { signal });
  target.addEventListener('pointermove', slide, { signal });
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const)
    target.addEventListener(type, lift, { signal });
}

/** Adds the pixels that are dragged on `target` to `dragged`, with +y up. */
export function listenToDrags(target: HTMLElement, dragged: { x: number; y: number }, signal: AbortSignal): void {
  let last: PointerEvent | undefined;
  followPointer(target, signal, (event) => {
    if (last && event.type === 'pointermove') {
      dragged.x += event.clientX - last.clientX;
      dragged.y -= event.clientY - last.clientY;
    }
    last = event;
  });
  target.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  if (target.style.touchAction) return;
  // Or the browser would take a finger's drag for scrolling.
  target.style.touchAction = 'none';
  signal.addEventListener('abort', () => target.style.removeProperty('touch-action'));
}
