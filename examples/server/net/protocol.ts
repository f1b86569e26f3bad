import { BUTTON, type Command, FULL_TILT, type Move } from '../game/command.js';
import type { WorldSave } from '../game/world.js';

/** The name that the room is defined under. */
export const ROOM = 'arena';

/** The most players in a room. */
export const SEATS = 4;

/** The type of the one message that a client sends. It holds the three bytes of a command. */
export const COMMAND = 0;

/** The WebSocket close code for a client that broke the protocol. It is RFC 6455's "policy violation". */
export const REFUSED = 1008;

/** A move as the server played it. `played` counts the commands of that player's connection that it has used so far. */
export interface PlayedMove extends Move {
  readonly played: number;
}

/** What the server sends, by message type. */
export interface ServerMessages {
  /** First, on each connection: who you are, and the world that the next `tick` follows. */
  welcome: { player: number; save: WorldSave };
  /** On every tick: the moves that were played. */
  tick: PlayedMove[];
  /** Once a second: the world itself, which overrules whatever a client has computed. */
  save: WorldSave;
}

const ALL_BUTTONS = Object.values(BUTTON).reduce((all: number, bit) => all | bit, 0);

/** Whether a command is one that a controller could give. */
export function isLegal({ x, y, buttons }: Command): boolean {
  const within = (value: number, least: number, most: number): boolean =>
    Number.isInteger(value) && value >= least && value <= most;
  return within(x, -FULL_TILT, FULL_TILT) && within(y, -FULL_TILT, FULL_TILT) && within(buttons, 0, ALL_BUTTONS);
}

/** What `isLegal` asks for, in few enough bytes to be the reason for closing a WebSocket. */
export const LEGAL = `A command is x and y, whole numbers from -${FULL_TILT} to ${FULL_TILT}, and buttons from 0 to ${ALL_BUTTONS}.`;

/** A command as three bytes. */
export function encode({ x, y, buttons }: Command): Uint8Array {
  return Uint8Array.of(x, y, buttons);
}

/** The command in three bytes. Check it with `isLegal`. */
export function decode(bytes: Uint8Array): Command {
  const [x, y, buttons] = new Int8Array(bytes);
  return { x, y, buttons };
}
