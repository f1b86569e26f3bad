import { readFileSync } from 'node:fs';
import { fbx, PICTURE } from '../load/writers.js';
import { person } from '../three/humanoid/rigs.js';
import { expect, test } from './fixtures.js';

const own = (name) => readFileSync(`test/fixtures/studio/${name}`);
const WIDTH = PICTURE.readUInt32BE(16);
const textured = (texture, embed = false) => fbx(person(), undefined, { meshes: ['Body'], texture, embed });

test('models load from URLs with their own textures and decoders, and nothing is asked of another host', async ({
  page,
  baseURL,
}) => {
  // This same server under another name is another origin.
  const elsewhere = baseURL.replace('127.0.0.1', 'localhost');
  const files = {
    'puppet.gltf': own('puppet.gltf'),
    'far.gltf': own('puppet.gltf').toString().replace('puppet skin.png', `${elsewhere}/art/puppet skin.png`),
    'puppet.bin': own('puppet.bin'),
    'puppet skin.png': PICTURE,
    'puppet.draco.glb': own('puppet.draco.glb'),
    'inside.fbx': textured('lost.png', true),
    'beside.fbx': textured('C:\\Users\\art\\skin.png'),
    'textures/skin.png': PICTURE,
    'far.fbx': textured(`${elsewhere}/art/lost.png`),
  };
  const origins = new Set();
  page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin));
  // As a development server does, this answers an unknown path with a page.
  await page.route('**/art/**', (route) =>
    route.fulfill({ body: files[decodeURI(route.request().url().split('/art/')[1])] ?? '<!doctype html>' }),
  );
  await page.goto('/test/browser/pages/load.html');
  await page.waitForFunction('window.load');
  const load = (name) => page.evaluate((url) => window.load(url), `/art/${name}`);

  for (const name of ['puppet.gltf', 'inside.fbx', 'beside.fbx']) {
    expect(await load(name), name).toEqual({ maps: expect.arrayContaining([WIDTH]), skipped: [] });
  }
  expect((await load('puppet.draco.glb')).maps).not.toEqual([]);
  expect((await load('far.gltf')).skipped).toEqual([expect.stringMatching(/^far.gltf: the texture .* was not found/)]);
  expect(await load('far.fbx')).toEqual({
    maps: [null],
    skipped: [expect.stringContaining('lost.png" was not found')],
  });
  expect([...origins]).toEqual([new URL(baseURL).origin]);
});
