import { afterEach, expect, test, vi } from 'vitest';
import { bindingsOf } from '../../src/character/input/bindings.js';
import { Buttons } from '../../src/character/input/buttons.js';
import { Gamepads } from '../../src/character/input/gamepad.js';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

function reader(getGamepads) {
  vi.stubGlobal('navigator', { getGamepads });
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const [gamepads, buttons] = [new Gamepads(bindingsOf({ restart: { gamepad: [9] } }).gamepad), new Buttons()];
  const poll = () => {
    gamepads.poll(buttons);
    buttons.update(Number.POSITIVE_INFINITY);
    return { ...gamepads.stick, held: ['jump', 'restart', 'up'].filter((button) => buttons.isHeld(button)) };
  };
  return { poll, warn };
}

const padOf = (mapping, axes) => ({ id: 'Wheel', mapping, axes, buttons: Array(17).fill({ pressed: true }) });

test('where the page may not use gamepads, polling goes on and says so once', () => {
  const { poll, warn } = reader(() => {
    throw new DOMException('Disallowed by permissions policy.', 'SecurityError');
  });
  expect([poll(), poll()]).toEqual(Array(2).fill({ x: 0, y: 0, held: [] }));
  expect(warn.mock.calls).toEqual([[expect.stringContaining('allow="gamepad"')]]);
});

test('a standard pad is read in full, at once', () => {
  const { poll, warn } = reader(() => [padOf('standard', [0, -1])]);
  expect(poll()).toEqual({ x: 0, y: 1, held: ['jump', 'restart', 'up'] });
  expect(warn).not.toHaveBeenCalled();
});

test('a pad of unknown layout cannot restart the fight, and steers only with axes that have been at rest', () => {
  const pad = padOf('', [0, -1]);
  const { poll, warn } = reader(() => [pad]);
  expect(poll()).toEqual({ x: 0, y: 0, held: ['jump'] });
  pad.axes = [0.05, 0];
  poll();
  pad.axes = [1, 0];
  expect(poll()).toEqual({ x: 1, y: 0, held: ['jump'] });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('"Wheel" is unknown')]]);
});
