// Serves the built editor and one folder, to this machine's browser alone.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from './files.js';
import { Refusal, StudioFolder, versionOf } from './studio-folder.js';
import { uploadsOf } from './studio-uploads.js';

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
  // The page asks for this, and lists the folder again when it differs.
  let revision = randomUUID();
  let timer: NodeJS.Timeout | undefined;
  const folder = new StudioFolder(path, () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      revision = randomUUID();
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
    const [address, query] = (request.url ?? '/').split('?');
    const route = decodeURIComponent(address);
    const file = route.startsWith('/files/') ? route.slice('/files/'.length) : undefined;
    if (method === 'PUT' && (file !== undefined || route === '/files')) {
      if (!(Number(headers['content-length']) <= MAX_UPLOAD_BYTES))
        throw new Refusal(413, 'a save may be up to 512 MiB.');
      const versions = await folder.write(
        file === undefined
          ? uploadsOf(request, new URLSearchParams(query).get('parts'))
          : [{ path: file, contents: request, version: headers['if-match']?.replaceAll('"', '') }],
      );
      if (file !== undefined) response.setHeader('ETag', `"${versions[0]}"`);
      return response.setHeader('Content-Type', 'application/json').end(JSON.stringify(versions));
    }
    if (method !== 'GET') throw new Refusal(405, `The Studio takes no ${method} here.`);
    if (file !== undefined) return send(file, response);
    if (route === '/folder') {
      const listing = { id, name: basename(folder.root), files: await folder.list() };
      return response.setHeader('Content-Type', 'application/json').end(JSON.stringify(listing));
    }
    if (route === '/changes') return response.setHeader('Content-Type', 'text/plain').end(revision);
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
