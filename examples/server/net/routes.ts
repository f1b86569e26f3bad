import { readFile } from 'node:fs/promises';
import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http';
import { matchMaker } from '@colyseus/core';
import { ArenaRoom } from './arena-room.js';

/** What `/status` says of the process that answers. */
export interface Status {
  readonly rooms: number;
  readonly players: number;
  readonly ticks: number;
  /** Seconds since it started, by the clock and of CPU time on all its threads. */
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly residentBytes: number;
}

const MOST_BODY_BYTES = 1024;

function status(): Status {
  const { roomCount: rooms, ccu: players } = matchMaker.stats.local;
  const { user, system } = process.cpuUsage();
  const usage = {
    seconds: process.uptime(),
    cpuSeconds: (user + system) / 1e6,
    residentBytes: process.memoryUsage.rss(),
  };
  return { rooms, players, ticks: ArenaRoom.ticks, ...usage };
}

async function route(path: string): Promise<[code: number, type: string, body: string | Buffer]> {
  if (path === '/') return [200, 'text/html', await readFile(new URL('index.html', import.meta.url))];
  if (path === '/page.js') return [200, 'text/javascript', await readFile(new URL('page.js', import.meta.url))];
  if (path === '/status') return [200, 'application/json', JSON.stringify(status())];
  const [, roomId] = /^\/rooms\/([\w-]+)$/.exec(path) ?? [];
  if (roomId && (await matchMaker.getRoomById(roomId))) {
    return [200, 'application/json', JSON.stringify(await matchMaker.remoteRoomCall(roomId, 'save', []))];
  }
  return [404, 'text/plain', 'There is no such page or room.'];
}

/** Serves the page, `/status`, and `/rooms/<id>`, which is that room's save on whichever process it runs. */
export async function serveRoutes(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [code, type, body] = await route((request.url ?? '/').split('?')[0]).catch(
    (error: Error) => [500, 'text/plain', error.message] as const,
  );
  response.writeHead(code, { 'content-type': `${type}; charset=utf-8` }).end(body);
}

/** Colyseus reads the whole body of a request to join, however long. Call this after it has attached its routes. */
export function limitBodies(server: Server): void {
  const [colyseus] = server.listeners('request') as RequestListener[];
  server.removeAllListeners('request').on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers;
    if (!chunked && Number(length) <= MOST_BODY_BYTES) colyseus(request, response);
    else response.writeHead(413, { connection: 'close' }).end(`State a length of at most ${MOST_BODY_BYTES} bytes.`);
  });
}
