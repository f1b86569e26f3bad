import { type Client, ErrorCode, Room } from 'colyseus.js';
import { type Command, TICK_RATE } from '../game/command.js';
import { Prediction } from './prediction.js';
import { COMMAND, encode, isLegal, LEGAL, REFUSED, ROOM, type ServerMessages } from './protocol.js';

/** Prediction waits here. Further ahead, each rollback would take longer, and a slow device would never catch up. */
const MOST_AHEAD = 20;
/** After this many ticks with no word from the server, the line counts as dead, even if nothing has closed it. */
const MOST_SILENT_TICKS = 3 * TICK_RATE;
const RETRY_MILLISECONDS = 250;
const GIVE_UP_MILLISECONDS = 30_000;
/** How long one try at joining may go unanswered. */
const ANSWER_MILLISECONDS = 5000;
/** Colyseus's close code when a player leaves or the server shuts down. */
const CONSENTED = 4000;

function hangUp(room: Room): void {
  room.removeAllListeners();
  room.connection.close();
}

/** A player's line to a room, in a browser or in Node. It predicts, and it reconnects when the line drops. */
export class Connection {
  status: 'playing' | 'reconnecting' | 'closed' = 'reconnecting';
  /** Why it is closed, in words for the player. */
  reason = '';
  room!: Room;
  /** A reconnection starts a new one. */
  prediction!: Prediction;
  /** Called after each tick that the server confirms. */
  onTick: (() => void) | undefined;
  private silentTicks = 0;

  /** The room of the latest try, from the moment that its socket starts to open. */
  private dialled: Room | undefined;

  private constructor(private readonly client: Client) {
    // colyseus.js hands over a room only once it has answered, which is too late to hang up on one that never does.
    const inside = client as unknown as { createRoom(name: string): Room };
    inside.createRoom = (name) => {
      this.dialled = new Room(name);
      return this.dialled;
    };
  }

  /** Joins the room with that id, or else any room with a free seat, or else a new one. */
  static open(client: Client, roomId?: string): Promise<Connection> {
    return new Connection(client).start(roomId ? client.joinById(roomId) : client.joinOrCreate(ROOM));
  }

  /** Takes back the seat of an earlier connection, by its room's `reconnectionToken`. */
  static resume(client: Client, token: string): Promise<Connection> {
    return new Connection(client).start(client.reconnect(token));
  }

  /** Call it once a tick. It plays the command here at once, and sends it. While the line is down it does nothing. */
  play(command: Command): void {
    if (!isLegal(command)) throw new RangeError(LEGAL);
    if (this.status !== 'playing') return;
    if (++this.silentTicks > MOST_SILENT_TICKS) {
      hangUp(this.room);
      void this.reconnect();
      return;
    }
    if (this.prediction.ahead >= MOST_AHEAD) return;
    this.prediction.play(command);
    this.room.sendBytes(COMMAND, encode(command));
  }

  /** Gives up the seat. */
  async leave(): Promise<void> {
    const connected = this.status === 'playing';
    this.close('You left the room.');
    if (connected) await this.room.leave();
  }

  private async start(joining: Promise<Room>): Promise<Connection> {
    await this.attempt(joining).catch((error) => {
      this.close('No room was joined.');
      throw error;
    });
    return this;
  }

  /** Enters a room, or fails if it stays silent. A browser opens no other socket to a host while one is still opening. */
  private attempt(joining: Promise<Room>): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        if (this.dialled && this.status !== 'playing') hangUp(this.dialled);
        reject(new Error('The server did not answer.'));
      }, ANSWER_MILLISECONDS);
      joining
        .then((room) => this.enter(room))
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  private enter(room: Room): Promise<void> {
    this.room = room;
    this.silentTicks = 0;
    return new Promise((resolve, reject) => {
      room.onMessage('welcome', ({ player, save }: ServerMessages['welcome']) => {
        this.prediction = new Prediction(player, save);
        if (this.status === 'closed') void room.leave();
        else this.status = 'playing';
        resolve();
      });
      room.onMessage('tick', (moves: ServerMessages['tick']) => {
        this.silentTicks = 0;
        this.prediction.confirm(moves);
        this.onTick?.();
      });
      room.onMessage('save', (save: ServerMessages['save']) => this.prediction.overrule(save));
      room.onLeave((code, reason) => {
        if (this.status !== 'playing') reject(new Error('The connection closed before the server had answered.'));
        else if (code === REFUSED) this.close(`The server refused a message. ${reason}`);
        else if (code === CONSENTED) this.close('The server closed the room.');
        else void this.reconnect();
      });
    });
  }

  private async reconnect(): Promise<void> {
    this.status = 'reconnecting';
    // The server turns a token down until it has noticed the drop itself, which can take it three pings.
    for (const end = Date.now() + GIVE_UP_MILLISECONDS; Date.now() < end; ) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      if (this.status !== 'reconnecting') return;
      try {
        return await this.attempt(this.client.reconnect(this.room.reconnectionToken));
      } catch (error) {
        if ((error as { code?: unknown }).code === ErrorCode.MATCHMAKE_INVALID_ROOM_ID) break;
      }
    }
    if (this.status === 'reconnecting') this.close('The connection was lost, and the seat is gone.');
  }

  private close(reason: string): void {
    this.status = 'closed';
    this.reason = reason;
  }
}
