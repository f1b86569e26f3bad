import { Protocol } from '@colyseus/core';
import { WebSocket } from 'ws';
import { TICK_RATE } from '../game/command.js';
import { COMMAND, REFUSED } from './protocol.js';

/** Room for the backlog that arrives all at once after a stall. */
const MOST_A_SECOND = 10 * TICK_RATE;

/** The close code that a browser sends for a page that is closed or reloaded. */
const GOING_AWAY = 1001;
/** The server cannot tell which, so it waits as long as a reload may take. */
const RELOAD_SECONDS = 5;

function isExpected(bytes: Buffer): boolean {
  if (bytes.length === 1) return bytes[0] === Protocol.JOIN_ROOM || bytes[0] === Protocol.LEAVE_ROOM;
  return bytes.length === 5 && bytes[0] === Protocol.ROOM_DATA_BYTES && bytes[1] === COMMAND;
}

/**
 * A socket that passes on only the three messages of this game: joined, leaving, and a command. The check must come
 * before Colyseus 0.16 reads a message, because an unknown type with a long name makes it throw, and end the process.
 */
export class StrictSocket extends WebSocket {
  /** The most seconds for which its seat is worth keeping. A refused client gets none. */
  returnsWithin = Number.POSITIVE_INFINITY;
  private since = 0;
  private count = 0;

  /** Closes it with a reason of at most 123 bytes. */
  refuse(reason: string): void {
    this.returnsWithin = 0;
    this.close(REFUSED, reason);
  }

  override emit(event: string | symbol, ...values: unknown[]): boolean {
    if (event === 'close' && values[0] === GOING_AWAY)
      this.returnsWithin = Math.min(this.returnsWithin, RELOAD_SECONDS);
    if (event !== 'message') return super.emit(event, ...values);
    if (this.readyState !== WebSocket.OPEN) return false;
    const now = performance.now();
    if (now - this.since > 1000) {
      this.since = now;
      this.count = 0;
    }
    if (++this.count > MOST_A_SECOND) this.refuse(`Send at most ${MOST_A_SECOND} messages a second.`);
    else if (!isExpected(values[0] as Buffer)) this.refuse(`Send only commands: three bytes, of type ${COMMAND}.`);
    else return super.emit(event, ...values);
    return false;
  }
}
