import { type Camera, Vector2, Vector3 } from 'three';
import { badDeltaTime, isDeltaTime, quote } from '../../runtime/errors.js';
import { badArgument, checkOptions, numberRule, type Rule } from '../../runtime/options.js';
import { suggest } from '../../runtime/suggestion.js';
import { JUMP_AXIS, MOVE_AXIS, stepAxis } from './axis.js';
import { type Bindings, type ButtonBinding, bindingsOf, type StandardButton } from './bindings.js';
import { Buttons } from './buttons.js';
import { Gamepads, type Stick } from './gamepad.js';
import { listenToKeyboard } from './keyboard.js';
import { listenToDrags } from './pointer.js';
import { createTouchControls } from './touch.js';

/** Options of an `Input`. */
export interface InputOptions<Name extends string = never> {
  /** The game's own buttons, by name. One with a standard button's name takes its place. */
  buttons?: Readonly<Record<Name, ButtonBinding>>;
  /** A drag on it, by mouse or finger, turns the view. It is usually the canvas. */
  element?: HTMLElement;
  /** Multiplies how fast the view turns. Default 1. */
  lookSpeed?: number;
  /** Whether pushing up looks down. Default false. */
  invertY?: boolean;
}

const RULES: Record<keyof InputOptions, Rule> = {
  buttons: [
    (value) => Object(value) === value && !Array.isArray(value),
    "an object such as { roll: { keys: ['KeyK'] } }",
  ],
  element: [(value) => Boolean(Object(value).style), 'an element of the page, such as renderer.domElement'],
  lookSpeed: /* @__PURE__ */ numberRule(0, 1000, 'a factor, 0 or more'),
  invertY: [(value) => typeof value === 'boolean', 'true or false'],
};

/** How fast the view turns: for a key or a stick at full tilt, and for a drag. */
const RADIANS_A_SECOND = 2.5;
const RADIANS_A_PIXEL = 0.006;

/** Keyboard, gamepad and touch, read as Unity's `Input` is. Call `update` once a frame, and `dispose` at the end. */
export class Input<Name extends string = never> {
  private readonly bindings: Bindings;
  private readonly buttons = new Buttons();
  private readonly gamepads: Gamepads;
  private readonly touch: Stick = { x: 0, y: 0 };
  private readonly keys = { Horizontal: 0, Vertical: 0, Jump: 0 };
  private readonly dragged = new Vector2();
  private readonly lookScale: Vector2;
  private readonly look = new Vector2();
  private readonly move = new Vector3();
  private readonly listeners = new AbortController();

  /** Starts to listen. The page no longer hears the keys that it reads, unless they are typed into a field. */
  constructor(options: InputOptions<Name> = {}) {
    checkOptions('Input', options, RULES);
    const { buttons, element, lookSpeed = 1, invertY } = options;
    this.bindings = bindingsOf(buttons);
    if (typeof document === 'undefined')
      throw badArgument('Input', "there is no page to listen to. On a server, call the character's move() yourself.");
    this.gamepads = new Gamepads(this.bindings.gamepad);
    this.lookScale = new Vector2(lookSpeed, invertY ? -lookSpeed : lookSpeed);
    const { signal } = this.listeners;
    listenToKeyboard(this.bindings.keys, this.buttons, signal);
    if (element) listenToDrags(element, this.dragged, signal);
    const release = (): void => {
      this.buttons.releaseAll();
      this.touch.x = this.touch.y = 0;
    };
    addEventListener('blur', release, { signal });
    document.addEventListener('visibilitychange', release, { signal });
    signal.addEventListener('abort', release);
  }

  /**
   * Starts a frame. A loop that catches up with several steps passes the moment that each stands for as `until`, on
   * the clock of `performance.now()`, so that a key is held for as many steps as it really was.
   */
  update(deltaTime: number, until: number = Number.POSITIVE_INFINITY): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime('Input', deltaTime);
    const { buttons, keys } = this;
    this.gamepads.poll(buttons);
    buttons.update(until);
    keys.Horizontal = stepAxis(keys.Horizontal, this.direction('right', 'left'), deltaTime, MOVE_AXIS);
    keys.Vertical = stepAxis(keys.Vertical, this.direction('up', 'down'), deltaTime, MOVE_AXIS);
    keys.Jump = stepAxis(keys.Jump, Number(buttons.isHeld('jump')), deltaTime, JUMP_AXIS);
  }

  /**
   * The level way in the world that the player pushes, where up is away from the camera. Its length is 1 at most.
   * Keys are not smoothed, since a Character has an acceleration of its own. The vector is reused.
   */
  getMove(camera: Camera): Readonly<Vector3> {
    if (!camera?.isObject3D) throw badArgument('Input', `getMove() got ${quote(camera)}. Pass a three.js camera.`);
    const { gamepads, touch, move } = this;
    const x = furthest(this.direction('right', 'left'), furthest(gamepads.stick.x, touch.x));
    const y = furthest(this.direction('up', 'down'), furthest(gamepads.stick.y, touch.y));
    if (x === 0 && y === 0) return move.set(0, 0, 0);
    camera.updateWorldMatrix(true, false);
    // Its right is level even when it looks straight down, and its forward is not.
    const right = move.setFromMatrixColumn(camera.matrixWorld, 0).setY(0).normalize();
    return move.set(right.x * x + right.z * y, 0, right.z * x - right.x * y).clampLength(0, 1);
  }

  /**
   * The radians by which the player has turned the view, to the right and up: by dragging since the last call, and by
   * stick or keys over `deltaTime`. A `FollowCamera` that is given the input calls this itself. The vector is reused.
   */
  readLook(deltaTime: number): Readonly<Vector2> {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime('Input', deltaTime);
    const { look, dragged, lookScale } = this;
    const { x, y } = this.gamepads.rightStick;
    const turned = RADIANS_A_SECOND * deltaTime;
    look.x =
      (furthest(this.direction('lookRight', 'lookLeft'), x) * turned + dragged.x * RADIANS_A_PIXEL) * lookScale.x;
    look.y = (y * turned + dragged.y * RADIANS_A_PIXEL) * lookScale.y;
    dragged.set(0, 0);
    return look;
  }

  /** From -1 to 1. Keys are smoothed as in Unity, and sticks are not. The one pushed furthest counts. */
  getAxis(name: 'Horizontal' | 'Vertical' | 'Jump'): number {
    if (name === 'Jump') return this.keys.Jump;
    if (name !== 'Horizontal' && name !== 'Vertical')
      throw badArgument('Input', `there is no axis ${quote(name)}. ${suggest(name, Object.keys(this.keys))}`);
    const along = name === 'Horizontal' ? 'x' : 'y';
    return furthest(this.keys[name], furthest(this.gamepads.stick[along], this.touch[along]));
  }

  /** Whether it is held in this frame. */
  getButton(button: Name | StandardButton): boolean {
    return this.buttons.isHeld(this.known(button));
  }

  /** Whether it went down in this frame. */
  getButtonDown(button: Name | StandardButton): boolean {
    return this.buttons.wasPressed(this.known(button));
  }

  /** A stick and these buttons, to append to the body or to a positioned element. They show on touch screens only. */
  touchControls(buttons: readonly (Name | StandardButton)[] = ['jump']): HTMLElement {
    if (!Array.isArray(buttons))
      throw badArgument('Input', `touchControls() got ${quote(buttons)}. Pass an array, such as ['jump'].`);
    const shown = buttons.map((button) => this.known(button));
    return createTouchControls(this.buttons, this.touch, shown, this.listeners.signal);
  }

  /** Lets go of every button, and removes the listeners and the touch controls. */
  dispose(): void {
    this.listeners.abort();
  }

  private known(button: string): string {
    const { names } = this.bindings;
    if (names.has(button)) return button;
    throw badArgument('Input', `there is no button ${quote(button)} in "buttons". ${suggest(button, names)}`);
  }

  private direction(positive: StandardButton, negative: StandardButton): number {
    return Number(this.buttons.isHeld(positive)) - Number(this.buttons.isHeld(negative));
  }
}

function furthest(a: number, b: number): number {
  return Math.abs(b) > Math.abs(a) ? b : a;
}
