import { describe, expect, test } from 'vitest';
import { JUMP_AXIS, MOVE_AXIS, stepAxis } from '../../src/character/input/axis.js';
import { Buttons } from '../../src/character/input/buttons.js';
import { setStick } from '../../src/character/input/gamepad.js';

describe('an axis', () => {
  const held = (value, target, steps) =>
    Array.from({ length: steps }).reduce((now) => stepAxis(now, target, 1 / 60, MOVE_AXIS), value);

  test('takes a third of a second to reach full tilt, and as long to come back to exactly 0', () => {
    expect(held(0, 1, 10)).toBeCloseTo(0.5);
    expect(held(0, 1, 20)).toBe(1);
    expect(held(-1, 0, 19)).toBeCloseTo(-0.05);
    expect(held(-1, 0, 20)).toBe(0);
  });

  test('starts again from 0 when it is reversed', () => {
    expect(held(1, -1, 1)).toBeCloseTo(-0.05);
  });

  test('for jumping answers within a frame', () => {
    expect(stepAxis(0, 1, 1 / 240, JUMP_AXIS)).toBe(1);
    expect(stepAxis(1, 0, 1 / 240, JUMP_AXIS)).toBe(0);
  });
});

describe('buttons', () => {
  const frames = (buttons, untils) =>
    untils.map((until) => {
      buttons.update(until);
      return buttons.wasPressed('attack') ? 'pressed' : buttons.isHeld('attack') ? 'held' : 'up';
    });
  const tap = (buttons, from, to) => {
    buttons.set('KeyJ', 'attack', true, from);
    buttons.set('KeyJ', 'attack', false, to);
  };

  test('keep a tap that is shorter than a frame, and both of a double tap', () => {
    const buttons = new Buttons();
    tap(buttons, 1, 2);
    expect(frames(buttons, [9, 9])).toEqual(['pressed', 'up']);
    tap(buttons, 1, 2);
    tap(buttons, 3, 4);
    expect(frames(buttons, [9, 9, 9])).toEqual(['pressed', 'pressed', 'up']);
  });

  test('are held for the steps that they really spanned, when a long frame is caught up', () => {
    const buttons = new Buttons();
    tap(buttons, 20, 60);
    expect(frames(buttons, [16, 32, 48, 64])).toEqual(['up', 'pressed', 'held', 'up']);
  });

  test('do not play on for long after mashing', () => {
    const buttons = new Buttons();
    for (let time = 0; time < 50; time++) tap(buttons, time, time);
    expect(frames(buttons, [99, 99, 99])).toEqual(['pressed', 'pressed', 'up']);
  });

  test('ignore key repeat, and stay held until every key for them is up', () => {
    const buttons = new Buttons();
    buttons.set('one', 'attack', true, 0);
    buttons.set('two', 'attack', true, 0);
    buttons.update(0);
    buttons.set('one', 'attack', true, 1);
    buttons.set('two', 'attack', false, 1);
    buttons.set('one', 'attack', false, 2);
    expect(frames(buttons, [1, 2])).toEqual(['held', 'up']);
  });
});

test('a stick ignores drift, and is never longer than 1', () => {
  const stick = { x: 9, y: 9 };
  setStick(stick, -0.1, 0.1);
  expect(stick).toEqual({ x: 0, y: 0 });
  setStick(stick, 0.6, 0);
  expect(stick.x).toBeCloseTo(0.5);
  setStick(stick, 1, 1);
  expect(Math.hypot(stick.x, stick.y)).toBeCloseTo(1);
});
