// Serves the built editor and one folder, to this machine's browser alone.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from './files.js';
import { Refusal, StudioFolder, versionOf } from './studio-folder.js';

const MAX_UPLOAD_BYTES = 512 * 2 ** 20;
/** Milliseconds for which changes are gathered, since one save in another program makes several. */
const SETTLING = 120;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
};

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy':
    "default-src 'self' blob: data:; script-src 'self' blob: 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
  'Content-Type': 'application/octet-stream',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

/** A running Studio. */
export interface StudioServer {
  url: string;
  close(): void;
}

/** Another site can point a name of its own at this address, or send a request from its page. Neither is answered. */
function checkCaller({ headers: { host, origin }, socket }: IncomingMessage): void {
  const isOwn = ['127.0.0.1', 'localhost'].some((name) => new URL(`http://${name}:${socket.localPort}`).host === host);
  if (!isOwn) throw new Refusal(403, `The Studio answers only at http://127.0.0.1:${socket.localPort}/.`);
  if (origin !== undefined && origin !== `http://${host}`)
    throw new Refusal(403, 'The Studio answers only its own page.');
}

/** Starts the Studio for a folder. `editor` is the folder of the built page. Port 0 is any free one. */
export async function serveStudio(path: string, editor: string, port: number): Promise<StudioServer> {
  const pages = new Set(readdirSync(editor));
  const listeners = new Set<ServerResponse>();
  let timer: NodeJS.Timeout | undefined;
  const folder = new StudioFolder(path, () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      for (const listener of listeners) listener.write('data: changed\n\n');
    }, SETTLING);
  });
  // The browser keeps unsaved work by this, so that two folders served on one port in turn do not share it.
  const id = createHash('sha256').update(folder.root).digest('hex').slice(0, 16);

  async function send(file: string, response: ServerResponse): Promise<void> {
    const handle = await open(await folder.locate(file));
    try {
      const stats = await handle.stat({ bigint: true });
      if (!stats.isFile()) throw new Refusal(404, `${file} is not a file.`);
      response.setHeader('ETag', `"${versionOf(stats)}"`);
      await pipeline(handle.createReadStream({ autoClose: false }), response);
    } finally {
      await handle.close();
    }
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    checkCaller(request);
    const { method, headers } = request;
    const route = decodeURIComponent((request.url ?? '/').split('?')[0]);
    const file = route.startsWith('/files/') ? route.slice('/files/'.length) : undefined;
    if (method === 'PUT' && file !== undefined) {
      if (!(Number(headers['content-length']) <= MAX_UPLOAD_BYTES))
        throw new Refusal(413, 'A file may be up to 512 MiB.');
      const version = await folder.write(file, request, headers['if-match']?.replaceAll('"', ''));
      return response.setHeader('ETag', `"${version}"`).end();
    }
    if (method !== 'GET') throw new Refusal(405, `The Studio takes no ${method} here.`);
    if (file !== undefined) return send(file, response);
    if (route === '/folder') {
      const listing = { id, name: basename(folder.root), files: await folder.list() };
      return response.setHeader('Content-Type', 'application/json').end(JSON.stringify(listing));
    }
    if (route === '/changes') {
      listeners.add(response.on('close', () => listeners.delete(response)));
      return response.setHeader('Content-Type', 'text/event-stream').write('retry: 1000\ndata: ready\n\n');
    }
    const page = route.slice(1) || 'index.html';
    if (!pages.has(page)) throw new Refusal(404, 'There is no such page.');
    return response
      .setHeader('Content-Type', TYPES[extname(page)] ?? 'text/plain')
      .end(readFileSync(join(editor, page)));
  }

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    answer(request, response).catch((error) => {
      if (response.headersSent) return void response.destroy();
      const status =
        error instanceof Refusal ? error.status : error instanceof URIError ? 400 : error.code === 'ENOENT' ? 404 : 500;
      response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(reasonOf(error));
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close(): void {
      clearTimeout(timer);
      folder.close();
      server.close().closeAllConnections();
    },
  };
}
