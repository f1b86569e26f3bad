import { type ChildProcess, execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { fileURLToPath } from 'node:url';

/** The example's folder. */
export const folder = fileURLToPath(new URL('../../../examples/server/', import.meta.url));

/** A process that a test started, and all that it has printed. */
export interface Started {
  child: ChildProcess;
  output: string;
  url: string;
}

const running = new Set<ChildProcess>();

/** Builds the example. It has packages of its own, which are installed first if any is missing. */
export function buildExample(): void {
  if (spawnSync('npm ls', { cwd: folder, shell: true }).status !== 0)
    execSync('npm ci --no-audit --no-fund', { cwd: folder, stdio: 'inherit' });
  execSync('node build.js', { cwd: folder, stdio: 'inherit' });
}

/** Whether Redis is installed. Its absence is said aloud, and in CI it is an error. */
export function hasRedis(): boolean {
  if (spawnSync('redis-server', ['--version']).status === 0) return true;
  if (process.env.CI) throw new Error('CI must test the server across processes, and redis-server is not installed.');
  console.warn('Skipped: the tests of the server across processes, since redis-server is not installed.');
  return false;
}

/** A loopback port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function start(command: string, args: string[], ready: RegExp): Promise<Started> {
  const child = spawn(command, args, { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const started = { child, output: '', url: '' };
  running.add(child);
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        started.output += chunk;
        started.url ||= ready.exec(started.output)?.[0] ?? '';
        if (started.url) resolve(started);
      });
    }
    child.on('close', (code) => {
      running.delete(child);
      reject(new Error(`Exit ${code}: ${started.output}`));
    });
  });
}

/** Starts the built server on a free port. It prints a line for each connection or look-up that it makes. */
export function startServer(...flags: string[]): Promise<Started> {
  const watcher = new URL('outgoing.js', import.meta.url).href;
  return start(process.execPath, ['--import', watcher, 'dist/main.js', '--port', '0', ...flags], /http:\S+(?=\/ )/);
}

/** Starts a Redis that keeps nothing on disk, on a free loopback port, and gives its URL. */
export async function startRedis(): Promise<string> {
  const port = await freePort();
  await start('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], /Ready to accept/);
  return `redis://127.0.0.1:${port}`;
}

/** Ends every process that was started here. */
export async function stopAll(): Promise<void> {
  await Promise.all([...running].map((child) => child.kill('SIGKILL') && once(child, 'close')));
}
