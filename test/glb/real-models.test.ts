import { readdirSync, readFileSync } from 'node:fs';
import { Box3 } from 'three';
import { describe, expect, test } from 'vitest';
import { characterAsGlb } from '../../src/cli/retarget-glb.js';
import { writeGlb } from '../../src/glb/write-glb.js';
import { load } from '../../src/load/load-character.js';
import { bvh, file } from '../load/writers.js';
import { modelsFolder, parseModel, realModel } from '../support/models.js';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { errorsIn, jsonOf } from './validate.js';

const models = modelsFolder
  ? readdirSync(modelsFolder, { recursive: true }).filter((name) => /\.(glb|gltf|vrma?|fbx|bvh)$/.test(name))
  : [];
const actor = person('CMU');
const CLIP = file('Stretch.bvh', bvh(truthOf(actor).hips, exercise(actor)));
const keysOf = ({ name, tracks }) => [name, tracks.map((track) => [track.name, [...track.times], [...track.values]])];

describe.skipIf(!modelsFolder)('real models', () => {
  test.each(models)("the Khronos validator passes %s, written with another rig's clip", async (name) => {
    const loaded = await load(modelsFolder + name, name.includes('Fox') ? [] : [CLIP], {}, true);
    const glb = await writeGlb({ ...loaded, name }, loaded.clips, () => {});
    expect(await errorsIn(glb)).toEqual([]);
    expect(jsonOf(glb).animations.map((each) => each.name)).toEqual(loaded.clips.map((each) => each.name));
  });

  test.each([
    ['Knight.glb', 0.25],
    ['rigs/Mannequin.glb', 0.5],
    ['Barbarian.meshopt.glb', 1],
  ])('%s with only its walks has their keys, its shape, and less than %d of its size', async (name, share) => {
    const { glb } = await characterAsGlb([modelsFolder + name], undefined, undefined, ['Walk*']);
    const [before, after] = await Promise.all([realModel(name), parseModel(glb)]);
    expect(after.clips.map(keysOf)).toEqual(before.clips.filter((clip) => /^Walk/.test(clip.name)).map(keysOf));
    expect(new Box3().setFromObject(after.model, true)).toEqual(new Box3().setFromObject(before.model, true));
    expect(glb.length / readFileSync(modelsFolder + name).length).toBeLessThan(share);
    expect(await errorsIn(glb)).toEqual([]);
  });

  test('a VRM keeps its own data, and its nodes their numbers, when a mesh is hidden', async () => {
    const path = `${modelsFolder}wild/Godette.vrm`;
    const { clone, clips, gltf, sideFile } = await load(path, [CLIP], {}, true);
    const model = clone();
    model.getObjectsByProperty('isMesh', true).at(-1).visible = false;
    const glb = await writeGlb({ name: 'Godette.vrm', model, gltf, sideFile }, clips, () => {});
    const [before, after] = [readFileSync(path), glb].map(jsonOf);
    expect(after.extensions).toEqual(before.extensions);
    expect(after.materials).toEqual(before.materials);
    expect(after.nodes.map(({ name }) => name)).toEqual(before.nodes.map(({ name }) => name));
    const drawn = ({ nodes, meshes }) => nodes.flatMap(({ mesh }) => meshes[mesh]?.primitives ?? []).length;
    expect([drawn(after), await errorsIn(glb)]).toEqual([drawn(before) - 1, []]);
  });
});
