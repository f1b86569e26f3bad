// What every engine must do. Six states, each with a stay action and three guards; entering one clears the signal.
// The nested chart puts them under two parents with stay actions of their own, and adds an interrupt and two timers.

/** The chart of this process. A constant, so that the flat chart pays nothing for the nested one. */
export const NESTED: boolean = process.env.BENCH_CHART === 'nested';

/** Seconds in a frame. */
export const STEP = 0.02;

/** Frames until `run` tires to `walk`, and until `attack` ends in `defend`, in the nested chart. */
export const RUN_FRAMES = 50;
export const ATTACK_FRAMES = 25;

/** The states in order. Signal `n` leads `n` places on. */
export const NAMES = ['idle', 'walk', 'run', 'attack', 'defend', 'flee'] as const;

/** What the machines drive. */
export interface Body {
  x: number;
  y: number;
  stamina: number;
  health: number;
  signal: number;
  /** Frames in the state, for engines that have no timers. */
  ticks: number;
}

/** A plain character. */
export class Character implements Body {
  x = 0;
  y = 0;
  stamina = 0;
  health = 100;
  signal = 0;
  ticks = 0;
}

/** One way to run the workload. */
export interface Contender {
  /** Makes a character with no machine. */
  body(): Body;
  /** Gives each character a machine, and returns what runs one frame of them all. */
  start(bodies: Body[]): () => void;
  /** It switches before it stays, so it must get each signal a frame later to do the same work. */
  switchesFirst?: boolean;
}

export function enter(body: Body): void {
  body.signal = 0;
  body.ticks = 0;
}

export function idle(body: Body): void {
  body.y += 1;
}

export function walk(body: Body): void {
  body.x += 2;
}

export function run(body: Body): void {
  body.x += 5;
}

export function attack(body: Body): void {
  body.y += 7;
}

export function defend(body: Body): void {
  body.y -= 3;
}

export function flee(body: Body): void {
  body.x -= 11;
}

/** The stay action of the first three states' parent. */
export function rest(body: Body): void {
  body.stamina += 1;
}

/** The stay action of the last three states' parent. */
export function tire(body: Body): void {
  body.stamina -= 2;
}
