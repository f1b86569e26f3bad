import { quote } from '../../runtime/errors.js';
import { checkOptions, type Rule } from '../../runtime/options.js';

/** What presses a button. */
export interface ButtonBinding {
  /** By `KeyboardEvent.code`, such as `KeyJ` or `ShiftLeft`, so that a key keeps its place on any layout. */
  readonly keys?: readonly string[];
  /** By index in the standard layout: 0 to 3 are A, B, X and Y, 4 and 5 the bumpers, and 6 and 7 the triggers. */
  readonly gamepad?: readonly number[];
}

/** The buttons that every `Input` has. */
export type StandardButton = 'left' | 'right' | 'up' | 'down' | 'jump' | 'lookLeft' | 'lookRight';

const STANDARD: Record<StandardButton, ButtonBinding> = {
  left: { keys: ['KeyA', 'ArrowLeft'], gamepad: [14] },
  right: { keys: ['KeyD', 'ArrowRight'], gamepad: [15] },
  up: { keys: ['KeyW', 'ArrowUp'], gamepad: [12] },
  down: { keys: ['KeyS', 'ArrowDown'], gamepad: [13] },
  jump: { keys: ['Space'], gamepad: [0] },
  lookLeft: { keys: ['KeyQ'] },
  lookRight: { keys: ['KeyE'] },
};

/** The button of each key, and of each of a gamepad's buttons. */
export interface Bindings {
  readonly names: ReadonlySet<string>;
  readonly keys: ReadonlyMap<string, string>;
  readonly gamepad: ReadonlyMap<number, string>;
}

const listOf = (fits: (item: never) => boolean, wanted: string): Rule => [
  (value) => Array.isArray(value) && value.every((item) => fits(item as never)),
  wanted,
];

const RULES = {
  // The usual mistake is a key's letter, or a modifier with no side.
  keys: /* @__PURE__ */ listOf(
    (code: string) => typeof code === 'string' && /^(?!(Shift|Control|Alt|Meta)$)[A-Z]\w+$/.test(code),
    "an array of KeyboardEvent codes, such as ['KeyJ', 'Digit1', 'ShiftLeft']",
  ),
  gamepad: /* @__PURE__ */ listOf(
    (index: number) => Number.isInteger(index) && index >= 0 && index <= 30,
    'an array of indexes from 0 to 30, such as [2]',
  ),
};

/** A game's buttons over the standard ones. Of two buttons that name one key, the later has it. */
export function bindingsOf(own: Readonly<Record<string, ButtonBinding | undefined>> = {}): Bindings {
  const unchanged = Object.entries(STANDARD).filter(([name]) => own[name] === undefined);
  const [names, keys, gamepad] = [new Set<string>(), new Map<string, string>(), new Map<number, string>()];
  for (const [name, binding = {}] of [...unchanged, ...Object.entries(own)]) {
    checkOptions(`Input, button ${quote(name)}`, binding, RULES);
    names.add(name);
    for (const code of binding.keys ?? []) keys.set(code, name);
    for (const index of binding.gamepad ?? []) gamepad.set(index, name);
  }
  return { names, keys, gamepad };
}
