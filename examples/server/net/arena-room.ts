import { randomInt } from 'node:crypto';
import { type Client, matchMaker, Room } from '@colyseus/core';
import { FrameLoop } from 'framechart';
import { TICK, TICK_RATE } from '../game/command.js';
import { World, type WorldSave } from '../game/world.js';
import { Authority } from './authority.js';
import { COMMAND, decode, isLegal, LEGAL, SEATS, type ServerMessages } from './protocol.js';
import type { StrictSocket } from './strict-socket.js';

/** What the server gives each room. Colyseus lays these over a client's options, so a client cannot change them. */
export interface RoomSettings {
  readonly guards: number;
  readonly maxRooms: number;
  /** Seconds for which a dropped player's knight waits for him. */
  readonly grace: number;
}

/** One fight. The charts are its state, so it sends moves and saves, and has no Colyseus schema to patch. */
export class ArenaRoom extends Room<object, unknown, number> {
  /** The ticks that all rooms of this process have played. */
  static ticks = 0;
  override maxClients = SEATS;
  override patchRate = 0;
  private authority!: Authority;
  private grace = 0;

  override onCreate({ guards, maxRooms, grace }: RoomSettings): void {
    if (matchMaker.stats.local.roomCount >= maxRooms) {
      throw new Error(`This server is full, with ${maxRooms} rooms. Raise --max-rooms, or add a process.`);
    }
    this.grace = grace;
    this.authority = new Authority(new World(guards, randomInt(1, 2_147_483_647)));
    this.onMessage(COMMAND, (client, bytes: Uint8Array) => {
      const command = decode(bytes);
      if (isLegal(command)) this.authority.receive(client.userData as number, command);
      else (client.ref as StrictSocket).refuse(LEGAL);
    });
    // A timer is never exact. The loop turns the time that really passed into whole ticks.
    const loop = new FrameLoop({ fixedStep: TICK, fixedUpdate: () => this.tick() });
    this.setSimulationInterval((milliseconds) => loop.advance(Math.max(0, milliseconds) / 1000), TICK * 1000);
  }

  override onJoin(client: Client<number>): void {
    client.userData = this.authority.join();
    this.welcome(client, client.userData);
  }

  override async onLeave(client: Client<number>, consented: boolean): Promise<void> {
    const player = client.userData as number;
    this.authority.reset(player);
    const seconds = consented ? 0 : Math.min(this.grace, (client.ref as StrictSocket).returnsWithin);
    const returned = seconds > 0 && (await this.allowReconnection(client, seconds).catch(() => undefined));
    if (returned) this.welcome(returned, player);
    else this.authority.leave(player);
  }

  /** Without this, Colyseus lets an error in one room's tick end the process and all its rooms. */
  override onUncaughtException(error: Error, method: string): void {
    console.error(`Room ${this.roomId}, in ${method}: ${error.message}`);
    if (method === 'setSimulationInterval') void this.disconnect();
  }

  /** The world now. Another process can ask for it through the presence. */
  save(): WorldSave {
    return this.authority.world.save();
  }

  private welcome(client: Client, player: number): void {
    client.send('welcome', { player, save: this.save() } satisfies ServerMessages['welcome']);
  }

  private tick(): void {
    ArenaRoom.ticks++;
    this.broadcast('tick', this.authority.step() satisfies ServerMessages['tick']);
    if (this.authority.world.tick % TICK_RATE === 0) this.broadcast('save', this.save());
  }
}
