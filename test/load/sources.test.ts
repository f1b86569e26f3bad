import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadCharacter } from 'framechart/load';
import { Box3, Group } from 'three';
import { afterAll, describe, expect, test } from 'vitest';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { bvh, fbx, file, gltf } from './writers.js';

const OWN = 'test/fixtures/studio';
const own = (name) => readFileSync(`${OWN}/${name}`);
const puppet = own('puppet.gltf').toString();
const folder = mkdtempSync(join(tmpdir(), 'framechart-load-'));
const servers = [];
afterAll(() => {
  rmSync(folder, { recursive: true });
  for (const server of servers) server.close().closeAllConnections();
});

/** Serves these files on the loopback address, and lists what is asked for. `null` is a file that never ends. */
async function serve(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const body = files[decodeURIComponent(url.split('?')[0])];
    if (body === null) response.write('glTF');
    else
      response.writeHead(body === undefined ? 404 : 200, { 'content-length': Buffer.byteLength(body ?? '') }).end(body);
  });
  servers.push(server);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { origin: `http://127.0.0.1:${server.address().port}`, asked };
}

const sizeOf = ({ model }) =>
  new Box3()
    .setFromObject(model, true)
    .max.toArray()
    .map((value) => value.toFixed(2));

describe('a source', () => {
  test('is a path, a URL, a File or bytes, with its side files beside it or among the others', async () => {
    const { origin } = await serve({ '/my models/puppet.gltf': puppet, '/my models/puppet.bin': own('puppet.bin') });
    const padded = Buffer.concat([Buffer.alloc(3), own('puppet.meshopt.glb'), Buffer.alloc(9)]);
    const ways = [
      [`${OWN}/puppet.gltf`],
      [pathToFileURL(`${OWN}/puppet.gltf`)],
      [`${origin}/my%20models/puppet.gltf?v=2`],
      [new File([puppet], 'puppet.gltf'), [new File([own('puppet.bin')], 'PUPPET.bin')]],
      [{ name: 'puppet', bytes: padded.subarray(3, -9) }],
      [{ name: 'puppet.glb', bytes: new Uint8Array(own('puppet.draco.glb')).buffer }],
    ];
    const [first, ...rest] = await Promise.all(ways.map((way) => loadCharacter(...way)));
    expect(first.clips.length).toBeGreaterThan(0);
    expect(Number(sizeOf(first)[1])).toBeGreaterThan(0.5);
    for (const each of rest) expect([sizeOf(each), each.clips.length]).toEqual([sizeOf(first), first.clips.length]);
  });

  test('reports progress that only grows, and ends at 1', async () => {
    const model = person();
    const { origin } = await serve({ '/hero.fbx': fbx(model), '/run.fbx': fbx(model, exercise(model)) });
    const heard = [];
    await loadCharacter(`${origin}/hero.fbx`, [`${origin}/run.fbx`], { onProgress: (...call) => heard.push(call) });
    const fractions = heard.map(([fraction]) => fraction);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(new Set(fractions).size).toBeGreaterThan(5);
    expect(heard.at(-1)).toEqual([1, 'run.fbx']);
  });

  test('stops when its signal says so', async () => {
    const { origin, asked } = await serve({ '/slow.glb': null });
    const controller = new AbortController();
    const loading = loadCharacter(`${origin}/slow.glb`, [], { signal: controller.signal });
    await expect.poll(() => asked).toHaveLength(1);
    controller.abort(new Error('left the level'));
    await expect(loading).rejects.toThrow('left the level');
  });
});

describe('nothing is fetched but the sources and their side files', () => {
  test.each([
    'ELSEWHERE/puppet.bin',
    'SCHEMELESS/puppet.bin',
    ' ELSEWHERE/puppet.bin',
    '\\\\HOST\\puppet.bin',
    '/admin/secret',
    '../../admin/secret',
    '%2e%2e/%2e%2e/admin/secret',
  ])('not a buffer at %j', async (pattern) => {
    const other = await serve({ '/puppet.bin': own('puppet.bin') });
    const uri = pattern
      .replace('ELSEWHERE', other.origin)
      .replace('SCHEMELESS', other.origin.slice(5))
      .replace('HOST', other.origin.slice(7));
    const text = puppet.replace('"puppet.bin"', JSON.stringify(uri));
    const home = await serve({ '/art/hero/puppet.gltf': text, '/admin/secret': own('puppet.bin') });
    for (const source of [`${home.origin}/art/hero/puppet.gltf`, file('puppet.gltf', text)]) {
      await expect(loadCharacter(source)).rejects.toThrow(
        /^puppet.gltf: it needs .* nothing is downloaded from elsewhere/,
      );
    }
    expect(other.asked).toEqual([]);
    expect(home.asked.filter((url) => !url.startsWith('/art/hero/'))).toEqual([]);
  });
});

describe('a file that cannot be used is named, with the cause', () => {
  const actor = person();
  const motion = exercise(actor);
  const [glb, text, capture] = [own('puppet.meshopt.glb'), fbx(actor, motion), bvh(truthOf(actor).hips, motion)];
  const binaryFbx = (version, ...rest) =>
    Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\0'), Buffer.from(Uint32Array.of(version, ...rest).buffer)]);

  test.each([
    ['empty.glb', '', /it is empty/],
    ['header.glb', glb.subarray(0, 3), /cut short/],
    ['cut.glb', glb.subarray(0, glb.length - 40), /cut short/],
    ['cut.gltf', puppet.slice(0, 900), /cut short/],
    ['cut.fbx', text.slice(0, -400), /cut short/],
    ['cut-binary.fbx', binaryFbx(7400, 9000, 0, 0, 0), /cut short/],
    ['cut.bvh', capture.slice(0, -400), /cut short/],
    ['cut-early.bvh', capture.slice(0, 400), /cut short/],
    ['commas.bvh', capture.replaceAll('.', ','), /where a number should be/],
    ['scaled.bvh', capture.replace('Zrotation', 'Zscale'), /a channel "Zscale"/],
    ['old.fbx', binaryFbx(6100, 0, 0, 0, 0), /FBX 6.1.*2011 or later/],
    ['old.gltf', '{ "asset": { "version": "1.0" } }', /glTF 1/],
    ['package.gltf', '{ "name": "game" }', /JSON, but not glTF/],
    ['broken.gltf', gltf(actor, [motion], (json) => json.accessors.splice(3)), /damaged/],
    ['pointer.fbx', 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['page.glb', '<!DOCTYPE html><title>Game</title>', /a web page/],
    ['download.fbx', 'PK\x03\x04', /ZIP archive/],
    ['picture.glb', own('puppet skin.png'), /not a GLB, glTF, VRM, FBX or BVH/],
    ['rock.gltf', gltf(new Group().add(new Group())), /no skeleton/],
  ])('%s', async (name, contents, cause) => {
    for (const sources of [[file(name, contents)], [file('hero.fbx', fbx(actor)), [file(name, contents)]]]) {
      const error = await loadCharacter(...sources).catch((thrown) => thrown);
      expect(error.code).toBe('BAD_MODEL_FILE');
      expect(error.message.startsWith(`${name}: `)).toBe(true);
      expect(error.message).toMatch(cause);
    }
  });

  test('a clip file with no clips, and a buffer that is cut short', async () => {
    await expect(loadCharacter(file('hero.fbx', text), [file('pose.fbx', fbx(actor))])).rejects.toThrow(
      /^pose.fbx: it holds no clips/,
    );
    await expect(
      loadCharacter(file('puppet.gltf', puppet), [file('puppet.bin', own('puppet.bin').subarray(0, 99))]),
    ).rejects.toThrow(/"puppet.bin": it is cut short/);
  });

  test('one that is not there, or too large', async () => {
    const { origin } = await serve({});
    await expect(loadCharacter(`${origin}/hero.glb?key=secret`)).rejects.toThrow(
      /^hero.glb: it could not be fetched from [^?]*: the server answered 404/,
    );
    await expect(loadCharacter(join(folder, 'hero.glb'))).rejects.toThrow(/^hero.glb: there is no file at /);
    await expect(loadCharacter(folder)).rejects.toThrow(/it is a folder/);
    writeFileSync(join(folder, 'huge.glb'), '');
    truncateSync(join(folder, 'huge.glb'), 513 * 2 ** 20);
    await expect(loadCharacter(join(folder, 'huge.glb'))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  test('arguments of the wrong kind', async () => {
    await expect(loadCharacter(glb)).rejects.toThrow(/Pass a URL, a File, or \{ name, bytes \}/);
    await expect(loadCharacter('hero.glb', 'run.glb')).rejects.toThrow(/Pass an array of clip files/);
    await expect(loadCharacter('hero.glb', [], { unit: 0 })).rejects.toThrow(/unit is 0/);
  });
});
