import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Redis } from 'ioredis';
import { ArenaRoom } from './net/arena-room.js';
import { ROOM } from './net/protocol.js';
import { limitBodies, serveRoutes } from './net/routes.js';
import { StrictSocket } from './net/strict-socket.js';
import { addressOf, readSettings, type Settings } from './settings.js';

/** The presence would go on trying for ever, so a wrong address is caught first. */
async function checkRedis(url: string): Promise<void> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null, commandTimeout: 5000 });
  let cause: Error | undefined;
  redis.on('error', (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    throw new Error(`Redis did not answer (${(cause ?? (error as Error)).message}). Start it, or leave out --redis.`);
  } finally {
    redis.disconnect();
  }
}

async function start({ host, port, redis, publicAddress, lag, ...room }: Settings): Promise<void> {
  if (redis) await checkRedis(redis);
  const http = createServer(serveRoutes);
  const server = new Server({
    transport: new WebSocketTransport({ server: http, WebSocket: StrictSocket }),
    // This is all that several processes need. The presence carries their calls, and the driver lists their rooms.
    ...(redis && { presence: new RedisPresence(redis), driver: new RedisDriver(redis) }),
    publicAddress,
    greet: false,
  });
  limitBodies(http);
  // The transport would print a stack trace for a port that is taken. `listen` reports that too.
  http.removeAllListeners('error');
  server.define(ROOM, ArenaRoom, room);
  if (lag > 0) server.simulateLatency(lag);
  await server.listen(port, host).catch(async (error: Error) => {
    // It has already told the other processes that it takes rooms.
    await server.gracefullyShutdown(false);
    throw new Error(`The server cannot listen (${error.message}). Choose another --port or --host.`);
  });
  const bound = http.address() as AddressInfo;
  console.log(`Open http://${addressOf(bound.address, bound.port)}/ in two windows.`);
}

try {
  await start(readSettings(process.argv.slice(2)));
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
