// Every command writes all its files or none. These run the command in a process of its own, so that it can be stopped.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { serveStudio } from '../../src/cli/studio-server.js';
import { writeFiles } from '../../src/cli/write-files.js';

const scratch = fs.mkdtempSync(join(tmpdir(), 'framechart-write-'));
const main = join(scratch, 'dist/cli/main.js');
const CONTROLLER = '{"version":1,"layers":[{"name":"Base","states":[{"name":"Idle"}]}]}';
let folder: string;
const at = (name) => join(folder, name);
const read = (name) => fs.readFileSync(at(name), 'utf8');
const modeOf = (name) => fs.statSync(at(name)).mode & 0o777;
/** Every file and folder, with what it holds. */
const snapshot = () =>
  Object.fromEntries(
    fs.readdirSync(folder, { recursive: true }).map((name) => [name, fs.statSync(at(name)).isFile() && read(name)]),
  );
const framechart = (line, options = {}) =>
  spawnSync(process.execPath, [main, ...line.split(' ')], { cwd: folder, encoding: 'utf8', ...options });
const until = (check) => expect.poll(check, { timeout: 20_000, interval: 10 }).toBe(true);
const hasDraft = () => fs.readdirSync(folder, { recursive: true }).some((name) => name.endsWith('.tmp'));

beforeAll(async () => {
  const options = { bundle: true, splitting: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ entryPoints: ['src/cli/main.ts'], outdir: join(scratch, 'dist/cli'), ...options });
  fs.copyFileSync('package.json', join(scratch, 'package.json'));
  fs.symlinkSync(resolve('node_modules'), join(scratch, 'node_modules'), 'junction');
});
afterAll(() => fs.rmSync(scratch, { recursive: true }));
beforeEach(() => {
  folder = fs.mkdtempSync(join(scratch, 'work-'));
  fs.cpSync('test/fixtures/unity', at('Assets'), { recursive: true });
  for (const [name, text] of Object.entries({ 'hero.json': CONTROLLER, 'old.json': 'old', 'names.json': '{}' }))
    fs.writeFileSync(at(name), text);
});

const IMPORT = 'import Assets/Guard.controller --force';

describe.skipIf(process.platform === 'win32')('a command', () => {
  test.each([
    [`${IMPORT} --keyframes old.json --out hero.json/under.json`, /cannot write it/],
    [`${IMPORT} --out old.json --keyframes hero.json/under.json`, /cannot write it/],
    [`${IMPORT} --out new/deep/a.json --keyframes hero.json/under.json`, /cannot write it/],
    [`${IMPORT} --clips names.json --out names.json`, /the file being read/],
    [`${IMPORT} --assets Assets --keyframes Assets/Guard.controller.meta`, /the file being read/],
    [`${IMPORT} --out linked/a.json --keyframes Assets/a.json`, /a file of its own/],
    ['graph hero.json -f svg --force --out link.json', /the file being read/],
    ['graph hero.json -f svg --force --out locked.json', /locked.json: cannot write it: it is read-only/],
  ])('changes nothing when it fails: %s', (line, message) => {
    fs.writeFileSync(at('Assets/Guard.controller.meta'), 'guid: 1');
    fs.writeFileSync(at('locked.json'), 'locked', { mode: 0o444 });
    fs.symlinkSync('hero.json', at('link.json'));
    fs.symlinkSync('Assets', at('linked'));
    const before = snapshot();
    expect(framechart(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(snapshot()).toEqual(before);
  });

  test('writes through a link to a file that is not there yet', () => {
    fs.symlinkSync('later.mmd', at('link.mmd'));
    expect(framechart('graph hero.json --out link.mmd').status).toBe(0);
    expect([read('later.mmd'), fs.readlinkSync(at('link.mmd'))]).toEqual([
      expect.stringMatching(/^stateD/),
      'later.mmd',
    ]);
  });

  test('does not replace the file that is its standard input', () => {
    const input = fs.openSync(at('hero.json'), 'r');
    const { status } = framechart('graph - -f mermaid --force --out hero.json', { stdio: [input] });
    fs.closeSync(input);
    expect([status, read('hero.json')]).toEqual([2, CONTROLLER]);
  });

  test('leaves no part of a new file when the disk is full', () => {
    const before = snapshot();
    const args = [process.execPath, main, ...`${IMPORT} --out new/hero.json`.split(' ')];
    const { status, stderr } = spawnSync('sh', ['-c', 'trap "" XFSZ; ulimit -f 1; exec "$@"', 'sh', ...args], {
      cwd: folder,
    });
    expect([status, String(stderr), snapshot()]).toEqual([2, expect.stringContaining('file too large'), before]);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('leaves nothing behind when %s stops it', async (signal) => {
    const before = snapshot();
    // Nothing reads the pipe, so the command waits there with its draft written.
    const pipe = join(scratch, signal);
    execFileSync('mkfifo', [pipe]);
    const args = `${IMPORT} --keyframes new/keys.json --out ${pipe}`.split(' ');
    const child = spawn(process.execPath, [main, ...args], { cwd: folder, stdio: 'ignore' });
    await until(hasDraft).finally(() => child.kill(signal));
    expect([(await once(child, 'exit'))[1], snapshot()]).toEqual([signal, before]);
  });

  test("keeps a file's mode and owner, and a link to it", () => {
    fs.chmodSync(at('old.json'), 0o666);
    if (process.getuid() === 0) fs.chownSync(at('old.json'), 1234, 4321);
    const { uid, gid, mode } = fs.statSync(at('old.json'));
    fs.symlinkSync('old.json', at('link.mmd'));
    expect(framechart('graph hero.json --force --out link.mmd').status).toBe(0);
    expect([read('old.json'), fs.readlinkSync(at('link.mmd'))]).toEqual([expect.stringMatching(/^stateD/), 'old.json']);
    expect(fs.statSync(at('old.json'))).toMatchObject({ uid, gid, mode });
  });

  test.each([
    ['process.exit(0);', /script.mjs: running it failed: it calls process.exit/, 'No faults in 1 chart.\n'],
    ['setTimeout(process.exit, 0, 0); await new Promise(() => {});', /ended before it was done/, ''],
  ])('fails when a module that it checks does this: %s', (script, message, stdout) => {
    fs.writeFileSync(at('script.mjs'), script);
    const result = framechart('check script.mjs hero.json');
    expect(result).toMatchObject({ status: 2, stdout, stderr: expect.stringMatching(message) });
  });
});

test('files that are already in place are taken back if a later one cannot be', async () => {
  const before = snapshot();
  const writing = writeFiles(async (drafts) => {
    for (const name of ['old.json', 'new/a.json', 'last']) await drafts.add(at(name), 'new');
    fs.mkdirSync(at('last'));
    drafts.commit();
  });
  await expect(writing).rejects.toThrow(/rename/);
  expect(snapshot()).toEqual({ ...before, last: false });
});

describe.skipIf(process.platform === 'win32')('the Studio', () => {
  async function withServer(use) {
    const server = await serveStudio(folder, at('Assets'), 0);
    const address = `${server.url}files/hero.json`;
    const headers = { 'If-Match': (await fetch(address)).headers.get('etag') };
    await use(address, headers).finally(server.close);
  }

  test.each([
    [0o666, 200, expect.stringMatching(/^\["[^"]+"\]$/), 'edited'],
    [0o444, 403, 'hero.json: it is read-only. Check it out, or make it writable.', CONTROLLER],
  ])("keeps a file's mode, and refuses one that is read-only: %#", async (mode, ...expected) => {
    fs.chmodSync(at('hero.json'), mode);
    await withServer(async (address, headers) => {
      const response = await fetch(address, { method: 'PUT', body: 'edited', headers });
      expect([response.status, await response.text(), read('hero.json')]).toEqual(expected);
    });
    expect(modeOf('hero.json')).toBe(mode);
  });

  test('leaves nothing of a save that is broken off', () =>
    withServer(async (address, headers) => {
      const before = snapshot();
      const save = request(address, { method: 'PUT', headers: { ...headers, 'Content-Length': 100 } });
      save.on('error', () => {}).write('half');
      await until(hasDraft);
      save.destroy();
      await until(() => !hasDraft());
      expect(snapshot()).toEqual(before);
    }));
});
