import {
  AnimationClip,
  AnimationMixer,
  Bone,
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  InterpolateDiscrete,
  MeshPhongMaterial,
  NumberKeyframeTrack,
  QuaternionKeyframeTrack,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  VectorKeyframeTrack,
} from 'three';
import { describe, expect, test } from 'vitest';
import { writeGlb } from '../../src/glb/write-glb.js';
import { load } from '../../src/load/load-character.js';
import { Animator, humanoid } from '../../src/three/index.js';
import { fbx, file, gltf } from '../load/writers.js';
import { parseModel } from '../support/models.js';
import { person } from '../three/humanoid/rigs.js';
import { errorsIn, jsonOf } from './validate.js';

/** A model as untidy as FBXLoader's can be: its first joint is no root and comes twice, and its weights do not add up. */
function untidy() {
  const [root, arm] = ['Root', 'Arm'].map((name) => Object.assign(new Bone(), { name }));
  const meshes = ['Face', 'Hat'].map((name) => {
    const geometry = new BufferGeometry();
    const floats = (size, values) => new Float32BufferAttribute(values, size);
    geometry.attributes = {
      position: floats(3, [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1]),
      normal: floats(3, Array(18).fill(0)),
      uv: floats(2, Array(12).fill(0.25)),
      skinIndex: new Uint16BufferAttribute(Array(6).fill([0, 1, 2, 0]).flat(), 4),
      skinWeight: floats(4, Array(6).fill([0.2, 0.4, 0.2, 0]).flat()),
    };
    geometry.morphAttributes.position = ['blink', 'smile'].map((shape) =>
      Object.assign(floats(3, Array(18).fill(0.1)), { name: shape }),
    );
    for (const group of [0, 1]) geometry.addGroup(3 * group, 3, group);
    const materials = ['skin', 'eyes'].map((each) => new MeshPhongMaterial({ name: each }));
    materials[0].color.setRGB(2, 0, 0);
    const mesh = Object.assign(new SkinnedMesh(geometry, materials), { name });
    mesh.bind(new Skeleton([arm, root, arm]));
    return mesh;
  });
  return new Group().add(root.add(arm), ...meshes);
}

const blink = new AnimationClip('Blink', 1, [
  new NumberKeyframeTrack('Face.morphTargetInfluences[0]', [0, 1], [0, 1]),
  new NumberKeyframeTrack('Face.morphTargetInfluences[smile]', [0, 0.6], [0, 1], InterpolateDiscrete),
]);
const lift = (name, duration, times = [0, 1]) =>
  new AnimationClip(name, duration, [
    new VectorKeyframeTrack(
      'Arm.position',
      times,
      times.flatMap((time) => [0, time, 0]),
    ),
  ]);

async function written(source, clips) {
  const said = [];
  const glb = await writeGlb({ name: 'hero', ...source }, clips, (text) => said.push(text));
  expect(await errorsIn(glb)).toEqual([]);
  return { glb, said, json: jsonOf(glb), ...(await parseModel(glb)) };
}

function poseAt({ model, clips }, time) {
  new AnimationMixer(model).clipAction(clips[0]).play().getMixer().update(time);
  return (name) => model.getObjectByName(name);
}

describe('a model from no glTF file', () => {
  test('is written as valid glTF, and is not changed', async () => {
    const model = untidy();
    const before = JSON.stringify(model);
    const { model: after } = await written({ model }, []);
    const { geometry, skeleton } = after.getObjectByProperty('isSkinnedMesh', true);
    expect([...geometry.attributes.skinWeight.clone().array.slice(0, 4)]).toEqual([0.5, 0.5, 0, 0]);
    expect([skeleton.bones.map(({ name }) => name), geometry.attributes.uv.getY(0)]).toEqual([['Arm', 'Root'], 0.75]);
    expect(JSON.stringify(model)).toBe(before);
  });

  test.each([
    [0.5, [0.5, 0]],
    [0.75, [0.75, 1]],
  ])('has its blend shapes, by number or by name, smooth or stepped, at %d s', async (time, weights) => {
    const { children } = poseAt(await written({ model: untidy() }, [blink]), time)('Face');
    const close = weights.map((weight) => expect.closeTo(weight, 5));
    expect(children.map((part) => part.morphTargetInfluences)).toEqual([close, close]);
  });

  test('has a mesh of two materials as a group, on all of which a track that names it plays and is written', async () => {
    const { model } = await written({ model: untidy() }, []);
    const weightsIn = (face) => face.children.map((part) => part.morphTargetInfluences);
    const both = (...weights) => Array(2).fill(weights.map((weight) => expect.closeTo(weight, 5)));
    const warnings = [];
    const animator = new Animator(model, [blink], undefined, { onWarning: (warning) => warnings.push(warning) });
    animator.update(0.75);
    expect([weightsIn(model.getObjectByName('Face')), warnings]).toEqual([both(0.75, 1), []]);
    animator.dispose();
    expect(weightsIn(model.getObjectByName('Face'))).toEqual(both(0, 0));
    expect(weightsIn(poseAt(await written({ model }, [blink]), 0.75)('Face'))).toEqual(both(0.75, 1));
  });

  test.each([
    [2, [0, 1]],
    [0.75, [0, 1]],
    [1, [-1, 0.5, 0.5, 1]],
  ])('has a clip of %d s with keys at %j at that length', async (duration, times) => {
    const result = await written({ model: untidy() }, [lift('Lift', duration, times)]);
    expect([result.clips[0].duration, poseAt(result, 0.25)('Arm').position.y]).toEqual([
      duration,
      expect.closeTo(0.25),
    ]);
  });

  test('is written without the tracks that glTF has no place for, which are named', async () => {
    const tracks = [
      new QuaternionKeyframeTrack('Arm.quaternion', [0], [0, 0, 0, 2]),
      new NumberKeyframeTrack('Face.material.opacity', [0], [1]),
    ];
    const { clips, said } = await written({ model: untidy() }, [new AnimationClip('Fade', 1, tracks)]);
    expect([clips[0].tracks.length, said]).toEqual([1, [expect.stringContaining('without "Face.material.opacity"')]]);
  });
});

test("an FBX's texture is laid on as it was", async () => {
  const text = fbx(person('Unreal'), undefined, { meshes: ['Body'], texture: 'a.png', embed: true });
  const tiling =
    'Properties70:  {\nP: "Scaling", "Vector3D", "", "A",2,4,1\nP: "Translation", "Vector3D", "", "A",0.5,0.25,0\n}';
  const { json } = await written(
    await load(file('hero.fbx', text.replace('FileName: "a.png"', `$&\n${tiling}`)), [], {}),
    [],
  );
  const { extensions } = json.materials[0].pbrMetallicRoughness.baseColorTexture;
  expect(extensions).toEqual({ KHR_texture_transform: { offset: [0.5, -3.25], scale: [2, 4] } });
});

describe('a model from a glTF file', () => {
  /** The untidy model as a VRM, loaded as the Studio loads it. */
  async function avatar(change = (_json, _face) => {}) {
    const long = lift(
      'Long',
      999,
      Array.from({ length: 1000 }, (_, time) => time),
    );
    const { glb, json } = await written({ model: untidy() }, [blink, long, lift('Short', 1)]);
    const [face, hat] = ['Face', 'Hat'].map((name) => json.nodes.findIndex((node) => node.name === name));
    const morphTargetBinds = [face, hat].map((node) => ({ node, index: 0, weight: 1 }));
    json.extensionsUsed = ['VRMC_vrm'];
    json.extensions = {
      VRMC_vrm: { meta: { name: 'Mine' }, expressions: { preset: { blink: { morphTargetBinds } } } },
    };
    json.buffers[0].uri = 'hero.bin';
    const data = Buffer.from(glb.slice(-json.buffers[0].byteLength));
    change(json, data);
    const loaded = await load(file('hero.vrm', JSON.stringify(json)), [file('hero.bin', data)], {}, true);
    return { ...loaded, model: loaded.clone(), before: json, hat };
  }

  test('keeps its extensions, and only the data of the clips that are written, under any name', async () => {
    const source = await avatar();
    const [, , short] = source.clips;
    const few = await written(source, [short, new AnimationClip('Again', 1, short.tracks)]);
    const all = await written(source, source.clips);
    expect([few.json.extensions, few.clips.map(({ name }) => name)]).toEqual([
      source.before.extensions,
      ['Short', 'Again'],
    ]);
    expect(poseAt(few, 0.5)('Arm').position.y).toBe(0.5);
    expect(all.glb.length - few.glb.length).toBeGreaterThan(16_000);
  });

  test('keeps all its data if it has an extension that may refer to it', async () => {
    const source = await avatar((json) => json.extensionsUsed.push('ACME_outline'));
    const { json, said, clips } = await written(source, []);
    expect([json.accessors, clips, said]).toEqual([
      source.before.accessors,
      [],
      [expect.stringContaining('ACME_outline')],
    ]);
  });

  test('loses its hidden meshes, with what drove them', async () => {
    const source = await avatar();
    source.model.getObjectByName('Face').visible = false;
    source.model.getObjectByName('Hat').children[0].visible = false;
    const { json, model, clips } = await written(source, source.clips);
    expect(model.getObjectsByProperty('isMesh', true).map(({ name, material }) => [name, material.name])).toEqual([
      ['Hat', 'eyes'],
    ]);
    expect([json.meshes.length, clips.map(({ name }) => name)]).toEqual([1, ['Long', 'Short']]);
    expect(json.extensions.VRMC_vrm.expressions.preset.blink.morphTargetBinds).toMatchObject([{ node: source.hat }]);
  });

  test('has its weights made to add up', async () => {
    const source = await avatar((json, data) => {
      const weights = json.accessors[json.meshes[0].primitives[0].attributes.WEIGHTS_0];
      data.writeFloatLE(0.25, json.bufferViews[weights.bufferView].byteOffset);
    });
    const { model } = await written(source, []);
    expect(model.getObjectByName('Face').children[0].geometry.attributes.skinWeight.getX(0)).toBeCloseTo(1 / 3);
  });

  test('carries the corrections to its bone map', async () => {
    const source = await load(
      file('hero.gltf', gltf(person('Unreal')).replaceAll(/,"children":\[\]/g, '')),
      [],
      { bones: { head: 'head_End', leftToes: null } },
      true,
    );
    const { head, leftToes, rightToes } = humanoid((await written(source, [])).model);
    expect([head.name, leftToes, rightToes.name]).toEqual(['head_End', undefined, 'ball_r']);
  });
});
