import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runStudio } from '../../src/cli/studio.js';
import { type StudioServer, serveStudio } from '../../src/cli/studio-server.js';

const scratch = mkdtempSync(join(tmpdir(), 'framechart-studio-'));
const at = (path) => join(scratch, path);
const CONTROLLER = '{ "version": 1, "layers": [] }';
let server: StudioServer;

/** A request to the test's own server, with its path as written: `fetch` would tidy it. */
function ask(path, { method = 'GET', headers = {}, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port: new URL(server.url).port, path, method, headers }, async (response) => {
      resolve({
        status: response.statusCode,
        version: response.headers.etag,
        text: (await response.toArray()).join(''),
      });
    })
      .on('error', reject)
      .end(body);
  });
}

beforeAll(async () => {
  for (const folder of ['editor', 'game/clips', 'game/node_modules', 'game-beside'])
    mkdirSync(at(folder), { recursive: true });
  const files = [
    'editor/index.html',
    'game/hero.json',
    'game/clips/Run 100%.fbx',
    'game/.hidden.json',
    'game/node_modules/a.glb',
    'game/notes.txt',
    'game-beside/other.json',
  ];
  for (const file of files) writeFileSync(at(file), CONTROLLER);
  writeFileSync(at('game/package.json'), '{ "version": "1.0.0" }');
  symlinkSync(at('game-beside'), at('game/link'));
  symlinkSync(at('game-beside/other.json'), at('game/link.json'));
  server = await serveStudio(at('game'), at('editor'), 0);
});

afterAll(() => {
  server.close();
  rmSync(scratch, { recursive: true });
});

test("it lists and serves the folder's models, clips and controllers, on the loopback address", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(JSON.parse((await ask('/folder')).text).files.map(({ path }) => path)).toEqual([
    'clips/Run 100%.fbx',
    'hero.json',
  ]);
  for (const path of ['/', '/files/clips/Run%20100%25.fbx'])
    expect(await ask(path)).toMatchObject({ status: 200, text: CONTROLLER });
});

test('another Host or Origin is refused', async () => {
  const { port } = new URL(server.url);
  for (const headers of [
    { host: `game.invalid:${port}` },
    { host: '127.0.0.1' },
    { origin: 'http://game.invalid' },
    { origin: 'null' },
  ]) {
    expect((await ask('/files/hero.json', { headers })).status).toBe(403);
    expect((await ask('/files/made.json', { method: 'PUT', body: '1', headers })).status).toBe(403);
  }
  expect((await ask('/', { headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } })).status).toBe(
    200,
  );
  expect(readdirSync(at('game'))).not.toContain('made.json');
});

test('nothing outside the folder is read or written, by a path or by a link', async () => {
  const paths = [
    '../game-beside/other.json',
    '%2e%2e%2fgame-beside%2fother.json',
    '..%5cgame-beside%5cother.json',
    at('game-beside/other.json'),
    'link/other.json',
    'link.json',
    '.hidden.json',
    'notes.txt',
  ];
  for (const path of paths) {
    for (const init of [{}, { method: 'PUT', body: '1' }])
      expect((await ask(`/files/${path}`, init)).status, path).toBe(403);
  }
  expect((await ask('/files/link/made.json', { method: 'PUT', body: '1' })).status).toBe(403);
  expect((await ask('/../game-beside/other.json')).status).toBe(404);
  expect([readdirSync(at('game-beside')), readFileSync(at('game-beside/other.json'), 'utf8')]).toEqual([
    ['other.json'],
    CONTROLLER,
  ]);
});

test('a file is replaced only at the version that the page has seen, and a write that is cut off leaves it whole', async () => {
  const put = (body, version) =>
    ask('/files/clips/a.json', { method: 'PUT', body, headers: version && { 'if-match': version } });
  const { version } = await put('first');
  expect((await put('blind')).status).toBe(412);
  const both = await Promise.all([put('second', version), put('second', version)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 412]);

  const headers = { 'content-length': 100, 'if-match': both.find((each) => each.version).version };
  const cut = request(`${server.url}files/clips/a.json`, { method: 'PUT', headers }).on('error', () => {});
  cut.write('half');
  await expect.poll(() => readdirSync(at('game/clips')).length).toBe(3);
  cut.destroy();
  await expect.poll(() => readdirSync(at('game/clips')).length).toBe(2);
  expect(readFileSync(at('game/clips/a.json'), 'utf8')).toBe('second');
});

test('the page is told of a change on disk', async () => {
  await ask('/folder');
  const revision = async () => (await ask('/changes')).text;
  // The writes of the tests before this one settle first.
  await new Promise((resolve) => setTimeout(resolve, 300));
  const before = await revision();
  expect(await revision()).toBe(before);
  writeFileSync(at('game/clips/Walk.fbx'), '');
  await expect.poll(revision).not.toBe(before);
});

test('several files are written together, or none of them is', async () => {
  const put = (files) => {
    const parts = files.map(([path, text, version]) => ({ path, size: text.length, version }));
    const body = files.map(([, text]) => text).join('');
    return ask(`/files?parts=${encodeURIComponent(JSON.stringify(parts))}`, { method: 'PUT', body });
  };
  const read = () => ['one.json', 'two.glb'].map((name) => readFileSync(at(`game/${name}`), 'utf8'));
  const large = 'ab'.repeat(200_000);
  const [one, two] = JSON.parse(
    (
      await put([
        ['one.json', large],
        ['two.glb', '2'],
      ])
    ).text,
  );
  expect(read()).toEqual([large, '2']);
  expect(
    await put([
      ['one.json', 'x', one],
      ['two.glb', 'y', 'stale'],
    ]),
  ).toMatchObject({ status: 412, text: 'two.glb' });
  expect(
    (
      await put([
        ['one.json', 'x', one],
        ['../game-beside/new.json', 'y'],
      ])
    ).status,
  ).toBe(403);
  expect(
    (
      await put([
        ['one.json', 'x', one],
        ['nowhere/new.json', 'y'],
      ])
    ).text,
  ).toContain('no folder "nowhere"');
  expect((await ask('/files?parts=[]', { method: 'PUT', body: 'x' })).status).toBe(400);
  chmodSync(at('game/two.glb'), 0o444);
  expect(
    (
      await put([
        ['one.json', 'x', one],
        ['two.glb', 'y', two],
      ])
    ).text,
  ).toContain('two.glb: it is read-only');
  expect(read()).toEqual([large, '2']);
});

test('a wrong folder or port is explained', async () => {
  await expect(runStudio([at('nowhere')], {})).rejects.toThrow('there is no such folder');
  await expect(runStudio([at('game/hero.json')], {})).rejects.toThrow('it is a file');
  await expect(runStudio([at('game')], { port: 'x' })).rejects.toThrow('--port is "x"');
});
