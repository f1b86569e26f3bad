import { setMaxListeners } from 'node:events';
import { Input } from 'framechart/character';
import { PerspectiveCamera } from 'three';
import { afterEach, expect, test, vi } from 'vitest';
import { bytesAFrame } from '../support/allocation.js';

// Node warns of a signal with more than ten listeners, and a browser does not.
setMaxListeners(20);
afterEach(() => vi.unstubAllGlobals());

/** As much of a page as keys, drags and gamepads need. The browser's tests have a real one. */
function page(options = {}) {
  const [window, pads] = [new EventTarget(), []];
  const element = Object.assign(new EventTarget(), { style: { removeProperty() {} } });
  vi.stubGlobal('addEventListener', window.addEventListener.bind(window));
  vi.stubGlobal('document', new EventTarget());
  vi.stubGlobal('Element', class {});
  vi.stubGlobal('navigator', { getGamepads: () => pads });
  const input = new Input({ element, ...options });
  const send = (target, type, fields) => {
    target.dispatchEvent(Object.assign(new Event(type), fields));
    input.update(1 / 60);
  };
  return {
    input,
    pads,
    press: (code, fields) => send(window, 'keydown', { code, ...fields }),
    point: (type, clientX, clientY) => send(element, type, { pointerId: 1, clientX, clientY }),
  };
}

const near = (...values) => values.map((value) => expect.closeTo(value, 3));
const cameraAt = (...position) => {
  const camera = new PerspectiveCamera();
  camera.position.set(...position);
  camera.lookAt(0, 0, 0);
  return camera;
};

test.each([
  ['south', [0, 3, 5], [0, 0, -1], [1, 0, -1]],
  ['east', [5, 3, 0], [-1, 0, 0], [-1, 0, -1]],
  ['straight above', [0, 5, 0], [0, 0, -1], [1, 0, -1]],
])('seen from the %s, up goes away from the camera at once, and a diagonal is no faster', (_, at, up, diagonal) => {
  const { input, press } = page();
  press('KeyW');
  expect(input.getMove(cameraAt(...at)).toArray()).toEqual(near(...up));
  press('ArrowRight');
  expect(input.getMove(cameraAt(...at)).toArray()).toEqual(near(...diagonal.map((each) => each * Math.SQRT1_2)));
});

test("a gamepad's left stick moves as far as it is pushed, and its right stick looks", () => {
  const { input, pads } = page({ invertY: true, lookSpeed: 2, buttons: { roll: { gamepad: [1] } } });
  pads.push({ mapping: 'standard', axes: [0.6, 0, 0, -1], buttons: [{ pressed: false }, { pressed: true }] });
  input.update(0.1);
  expect(input.getMove(cameraAt(0, 3, 5)).toArray()).toEqual(near(0.5, 0, 0));
  expect(input.readLook(0.1).toArray()).toEqual(near(0, -0.5));
  expect([input.getButtonDown('roll'), input.getButton('jump')]).toEqual([true, false]);
});

test('a drag is read once, and a pointer that only passes over is not', () => {
  const { input, point } = page();
  point('pointermove', 0, 0);
  point('pointerdown', 100, 100);
  point('pointermove', 200, 50);
  point('pointerup', 200, 50);
  point('pointermove', 900, 900);
  expect(input.readLook(1).toArray()).toEqual(near(0.6, 0.3));
  expect(input.readLook(1).length()).toBe(0);
});

test("a game's button takes a key from a standard one, or replaces that one whole", () => {
  const { input, press } = page({ buttons: { use: { keys: ['KeyE'] }, jump: { keys: ['KeyZ'] } } });
  const held = () => ['use', 'lookRight', 'jump'].filter((button) => input.getButton(button));
  press('KeyE');
  press('Space');
  expect(held()).toEqual(['use']);
  press('KeyZ');
  expect(held()).toEqual(['use', 'jump']);
  input.dispose();
  press('KeyZ');
  expect(held()).toEqual([]);
});

test("Control makes a key the browser's, unless the game uses Control", () => {
  const moves = (buttons) => {
    const { input, press } = page({ buttons });
    press('KeyD', { ctrlKey: true });
    return input.getButton('right');
  };
  expect([moves({}), moves({ crouch: { keys: ['ControlLeft'] } })]).toEqual([false, true]);
});

test.each([
  [() => page({ button: {} }), 'Did you mean "buttons"?'],
  [() => page({ buttons: { roll: { keys: ['k'] } } }), 'button "roll": keys is'],
  [() => page({ buttons: { run: { keys: ['Shift'] } } }), "'ShiftLeft'"],
  [() => page({ buttons: { roll: ['KeyK'] } }), 'Pass an object with any of keys, gamepad'],
  [() => page().input.getButton('Jump'), 'Did you mean "jump"?'],
  [() => page().input.getAxis('horizontal'), 'Did you mean "Horizontal"?'],
  [() => page().input.getMove(), 'Pass a three.js camera'],
  [() => page().input.update(), 'deltaTime is undefined'],
  [() => new Input(), 'there is no page'],
])('mistake %# gets its fix', (mistake, message) => {
  expect(mistake).toThrow(message);
});

test('a frame with no input allocates nothing', async () => {
  const [{ input }, camera] = [page(), cameraAt(0, 3, 5)];
  const frame = () => {
    input.update(1 / 60);
    input.getMove(camera);
    input.readLook(1 / 60);
    input.getButtonDown('jump');
  };
  expect(await bytesAFrame(frame)).toBeLessThan(1);
});
