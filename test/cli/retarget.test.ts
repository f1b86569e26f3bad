import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AnimationMixer, Box3 } from 'three';
import { afterAll, expect, test, vi } from 'vitest';
import { run } from '../../src/cli/run.js';
import { bvh, fbx, gltf, PICTURE } from '../load/writers.js';
import { modelsFolder, parseModel, realBones, realModel } from '../support/models.js';
import { person, scrambleAxes, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { judge, watch } from '../three/retarget/judge.js';

const folder = mkdtempSync(join(tmpdir(), 'framechart-retarget-'));
afterAll(() => rmSync(folder, { recursive: true }));
const write = (name, contents) => {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
};

let count = 0;
/** Runs the command, and opens what it wrote with three.js's own loader. */
async function retarget(...args) {
  const said = [];
  const log = vi.spyOn(console, 'error').mockImplementation((text) => said.push(text));
  const out = join(folder, `out${count++}.glb`);
  const status = await run(['retarget', '--out', out, ...args]);
  log.mockRestore();
  if (!existsSync(out)) return { status, said: said.join('\n') };
  const bytes = readFileSync(out);
  const json = JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
  return { status, said: said.join('\n'), bytes, json, ...(await parseModel(bytes)) };
}

const actor = person('CMU');
const motion = exercise(actor);
const walk = write('Walk.bvh', bvh(truthOf(actor).hips, motion));
const hero = scrambleAxes(person('Unreal'));

test.each([
  ['hero.gltf', gltf(hero)],
  ['hero.fbx', fbx(hero, undefined, { meshes: ['Body', 'Coat'] })],
])('%s is written as a GLB that plays the clip of another rig', async (name, contents) => {
  const { status, said, model, clips } = await retarget(write(name, contents), walk);
  expect([status, clips.map((clip) => clip.name)]).toEqual([0, ['Walk']]);
  expect(said).toContain('Walk.bvh: the clip "Walk" is retargeted');
  const bones = Object.fromEntries(
    Object.entries(truthOf(hero)).map(([part, bone]) => [part, model.getObjectByName(bone.name)]),
  );
  const watched = watch(model, bones);
  const { arms, legs, turns, legTurns, rise } = judge(watch(actor, truthOf(actor)), motion, watched, clips[0]);
  expect(Math.max(arms, legs, turns / 4, legTurns / 4, rise * 30)).toBeLessThan(1.5);
  expect(watched.standing.hips.at.y).toBeCloseTo(0.98);
});

test.each([
  ['a glTF file with side files', () => 'test/fixtures/studio/puppet.gltf'],
  [
    'an FBX file, from inside it',
    () => write('inside.fbx', fbx(hero, undefined, { meshes: ['Body'], texture: 'a.png', embed: true })),
  ],
  [
    'an FBX file, from beside it',
    () =>
      write('skin.png', PICTURE) &&
      write('beside.fbx', fbx(hero, undefined, { meshes: ['Body'], texture: 'D:\\art\\skin.png' })),
  ],
])('the texture of %s goes into the GLB untouched', async (_, source) => {
  const { json, bytes, model } = await retarget(source());
  expect(json.images).toEqual([expect.objectContaining({ mimeType: 'image/png' })]);
  expect(JSON.stringify(json)).not.toContain('"uri"');
  expect(json.materials.some((material) => material.pbrMetallicRoughness.baseColorTexture)).toBe(true);
  expect(bytes.includes(PICTURE)).toBe(true);
  expect(new Box3().setFromObject(model, true).max.y).toBeGreaterThan(0.5);
});

test("a face's curves are written for the morph targets of the same names", async () => {
  const withFace = (model, clips, targetNames) =>
    gltf(model, clips, (json) => {
      const points =
        json.accessors.push({ componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [0, 0, 0] }) - 1;
      json.meshes = [
        {
          primitives: [{ attributes: { POSITION: points }, targets: targetNames.map(() => ({ POSITION: points })) }],
          extras: { targetNames },
        },
      ];
      const node = json.nodes.push({ name: targetNames.join(''), mesh: 0 }) - 1;
      json.nodes[0].children.push(node);
      // The first accessor holds the times, from 0 to 1, and serves for the weights too.
      for (const { channels, samplers } of json.animations)
        channels.push({ sampler: samplers.push({ input: 0, output: 0 }) - 1, target: { node, path: 'weights' } });
    });
  const { model, clips } = await retarget(
    write('face.gltf', withFace(hero, [], ['blink', 'smile'])),
    write('grin.gltf', withFace(actor, [motion], ['smile'])),
  );
  new AnimationMixer(model).clipAction(clips[0]).play().getMixer().update(0.5);
  expect(model.getObjectByName('blinksmile').morphTargetInfluences).toEqual([0, 0.5]);
});

test('--bone corrects the map', async () => {
  const { clips } = await retarget(
    write('hero.gltf', gltf(hero)),
    walk,
    '--bone',
    'head=head_End',
    '--bone',
    'leftToes=',
  );
  const names = clips[0].tracks.map(({ name }) => name);
  expect([names.includes('head_End.quaternion'), names.includes('ball_l.quaternion')]).toEqual([true, false]);
});

test('--clip chooses clips, and nothing is said of the others', async () => {
  const files = ['Jog.1', 'Jog.2', 'Jogs', 'Rest'].map((name) => write(`${name}.bvh`, readFileSync(walk)));
  const { clips, said } = await retarget(write('hero.gltf', gltf(hero)), ...files, '--clip', 'Rest', '--clip', 'Jog.*');
  expect(clips.map(({ name }) => name)).toEqual(['Jog.1', 'Jog.2', 'Rest']);
  expect([said.includes('"Rest"'), said.includes('"Jogs"')]).toEqual([true, false]);
});

test.each([
  [() => [walk, '--clip', 'Wal'], /--clip "Wal" names no clip. The files' clips: "Walk"/],
  [() => [walk, write('empty.fbx', '')], /empty.fbx: it is empty/],
  [() => [walk, '--bone', 'head'], /Write it as head=Skull/],
  [() => [walk, '--out', join(folder, 'hero.fbx')], /should end in .glb/],
  [
    () => [walk, write('taken.glb', 'mine'), '--out', join(folder, 'taken.glb'), '--force'],
    /it is the file being read/,
  ],
])('a mistake is explained, and nothing is written: %#', async (args, message) => {
  expect(await retarget(...args())).toEqual({ status: 2, said: expect.stringMatching(message) });
});

test.skipIf(!modelsFolder).each(['Barbarian.meshopt.glb', 'rigs/Mixamo.fbx'])(
  '%s keeps its shape and clips, and gains another',
  async (name) => {
    const clipFile = 'rigs/mixamo-clips/Sword And Shield Slash.fbx';
    const [before, source] = await Promise.all([name, clipFile].map(realModel));
    const { model, clips } = await retarget(modelsFolder + name, modelsFolder + clipFile);
    const [was, is] = [before.model, model].map((each) => new Box3().setFromObject(each, true).max.y);
    expect(is).toBeCloseTo(name.endsWith('fbx') ? was / 100 : was, 3);
    expect(clips).toHaveLength(before.clips.length + 1);
    const errors = judge(
      watch(source.model, realBones(clipFile, source.model)),
      source.clips[0],
      watch(model, realBones(name, model)),
      clips.at(-1),
    );
    expect(errors.arms).toBeLessThan(2);
    expect(errors.meanLegs).toBeLessThan(10);
  },
);
