import { loadCharacter } from 'framechart/load';
import { Animator, humanoid } from 'framechart/three';
import { AnimationMixer, Group, Matrix4, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addBone,
  addClutter,
  anonymise,
  bonesOf,
  person,
  placeOf,
  relax,
  scrambleAxes,
  truthOf,
  wrap,
} from '../three/humanoid/rigs.js';
import { alteredExercise, exercise, recordClip } from '../three/retarget/exercise.js';
import { judge, watch } from '../three/retarget/judge.js';
import { bvh, fbx, file, gltf } from './writers.js';

const actor = person('Mixamo');
const motion = exercise(actor);
const hero = file('hero.gltf', gltf(scrambleAxes(person('Unreal'))));
const named = (name) => Object.assign(motion.clone(), { name });
const kinds = ({ report }) => report.map(({ kind }) => kind);

/** Checks that a clip shows the exercise on a model that stands in a T pose, in metres. */
function expectExercise(model, clip, bones = humanoid(model)) {
  const { arms, legs, turns, legTurns, rise, travel, stretch } = judge(
    watch(actor, truthOf(actor)),
    motion,
    watch(model, bones),
    clip,
    7,
  );
  expect(Math.max(arms, legs, turns / 4, legTurns / 4)).toBeLessThan(1.5);
  expect(Math.max(rise, travel, stretch)).toBeLessThan(0.04);
  expect(placeOf(bones.hips).y).toBeCloseTo(0.98, 2);
}

describe('the model is in metres, upright, and free to be placed', () => {
  const inCentimetres = (model) => wrap(model, (inner) => inner.scale.setScalar(100));
  const altered = (alter) => {
    const { model, clip } = alteredExercise(
      () => person('Mixamo'),
      alter,
      () => {},
    );
    return gltf(model, [clip]);
  };

  test.each([
    ['FBX in centimetres', () => fbx(actor, motion, { meshes: ['Body'] }), []],
    ['FBX that is a hundred times off', () => fbx(actor, motion, { unit: 100 }), ['converted']],
    ['glTF', () => gltf(actor, [motion]), []],
    ['glTF in centimetres', () => altered(inCentimetres), ['converted']],
    ['glTF with Z up', () => altered((model) => wrap(model, (inner) => inner.rotateX(Math.PI / 2))), ['converted']],
    [
      'glTF that faces backward',
      () => altered((model) => wrap(model, (inner) => inner.rotateY(Math.PI))),
      ['converted'],
    ],
    [
      'BVH in inches, with a position for every joint',
      () => bvh(truthOf(actor).hips, motion, { units: 1 / 0.0254, allPositions: true }),
      ['converted'],
    ],
  ])('from %s', async (_, write, expected) => {
    const loaded = await loadCharacter(file('hero', write()));
    expect(loaded.model.matrix).toEqual(new Matrix4());
    expectExercise(loaded.model, loaded.clips[0]);
    expect(kinds(loaded).filter((kind) => kind !== 'renamed')).toEqual(expected);
  });

  test('in the unit that the caller gives', async () => {
    const { model } = await loadCharacter(file('giant.fbx', fbx(actor)), [], { unit: 0.5 });
    expect(placeOf(humanoid(model).hips).y).toBeCloseTo(49);
  });
});

describe('an FBX model with several meshes', () => {
  const source = file(
    'hero.fbx',
    fbx(actor, motion, { meshes: ['Body', 'mixamorig1Head', 'Coat'], camera: true, texture: 'C:\\art\\skin.png' }),
  );

  test('has each bone once, every skin on it, and bones that do not shrink a prop', async () => {
    const { model, clips, clone } = await loadCharacter(source);
    expect(bonesOf(model)).toHaveLength(bonesOf(actor).length);
    for (const each of [model, clone()]) {
      new AnimationMixer(each).clipAction(clips[0]).play().getMixer().update(0.5);
      each.updateMatrixWorld(true);
      const { leftHand } = humanoid(each);
      expect(leftHand.getWorldScale(new Vector3()).x).toBeCloseTo(1);
      const meshes = each.getObjectsByProperty('isSkinnedMesh', true);
      expect(meshes).toHaveLength(3);
      for (const mesh of meshes) {
        const [first, second] = [0, 1].map((vertex) =>
          mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())),
        );
        expect(first.distanceTo(placeOf(leftHand))).toBeLessThan(1e-4);
        expect(first.distanceTo(second)).toBeCloseTo(0.5);
      }
    }
  });

  test('loses its camera, and a mesh gives up the name of a bone', async () => {
    const { model, report } = await loadCharacter(source);
    expect(model.getObjectByProperty('isCamera', true)).toBeUndefined();
    expect(model.getObjectByName('mixamorig1Head').isBone).toBe(true);
    expect(report.map(({ message }) => message)).toEqual([
      'hero.fbx: its lights and cameras are left out.',
      'hero.fbx: two nodes are called "mixamorig1Head", so one is now "mixamorig1Head_1".',
      'hero.fbx: the clip "mixamo.com" is renamed "hero", after its file.',
    ]);
    expect(globalThis).not.toHaveProperty('window');
  });
});

describe('clips from other files', () => {
  const cmu = person('CMU');
  const walk = bvh(truthOf(cmu).hips, exercise(cmu));

  test.each([
    ['FBX', () => fbx(actor, motion, { prefix: 'take2:' })],
    ['glTF', () => gltf(actor, [motion])],
    ['BVH', () => walk],
    ['BVH saved by Windows as UTF-16', () => Buffer.from(`\uFEFF${walk.replaceAll('\n', '\r\n')}`, 'utf16le')],
    [
      'BVH with braces on the same line, and names with spaces and dots',
      () => walk.replace(/\n\s*\{/g, ' {').replace(/JOINT ([lr])(?!ower)(\w+)/g, 'JOINT rig:my $2.$1'),
    ],
    ['FBX with a long comment', () => `; FBX of Kaydara, ${'a'.repeat(200)}\n${fbx(actor, motion)}`],
    [
      'FBX whose tabs have become spaces',
      () => `\uFEFF${fbx(actor, motion).replaceAll('\t', '    ').replaceAll('\n', '\r\n')}`,
    ],
  ])('are retargeted from %s', async (_, write) => {
    const loaded = await loadCharacter(hero, [file('move', write())]);
    expectExercise(loaded.model, loaded.clips[0]);
    expect(kinds(loaded)).toContain('retargeted');
  });

  test('are retargeted from a rig that has the same names and other axes', async () => {
    const model = file('hero.gltf', gltf(scrambleAxes(person('Mixamo'))));
    const loaded = await loadCharacter(model, [file('move.gltf', gltf(actor, [motion]))]);
    expectExercise(loaded.model, loaded.clips[0]);
  });

  test('stay as they are on the same rig, even from a file that rests in another pose', async () => {
    const rig = addClutter(person());
    const model = file('hero.fbx', fbx(rig));
    const clip = exercise(rig);
    const loaded = await loadCharacter(model, [file('move.gltf', gltf(relax(rig), [clip]))]);
    expect(loaded.report.map(({ message }) => message)).toEqual([expect.stringContaining('it has no mesh')]);
    expect(loaded.clips[0].tracks).toEqual(clip.tracks);
  });

  test('are told to have lost the tracks of a tail that the model lacks', async () => {
    const rig = addClutter(person());
    const { report } = await loadCharacter(hero, [file('move.gltf', gltf(rig, [exercise(rig)]))]);
    expect(report.find(({ kind }) => kind === 'unbound')).toMatchObject({
      file: 'move.gltf',
      clip: 'Exercise',
      tracks: expect.arrayContaining(['Tail3.quaternion']),
    });
  });

  test('go by bone names on a skeleton that is no humanoid, and are refused if they are for another', async () => {
    const snake = (prefix) => {
      const model = new Group();
      for (let bone = model, n = 0; n < 6; n++) bone = addBone(bone, `${prefix}Coil${n}`, 0, 0, n);
      return model;
    };
    const other = snake('');
    const coil = recordClip(other, () => other.getObjectByName('Coil2').rotateY(1));
    const model = file('snake.gltf', gltf(snake('rig:')));
    const loaded = await loadCharacter(model, [file('coil.gltf', gltf(other, [coil]))]);
    new Animator(loaded.model, loaded.clips).update(0.5);
    expect(loaded.model.getObjectByName('rigCoil2').rotation.y).toBeCloseTo(1);
    await expect(loadCharacter(model, [file('run.bvh', walk)])).rejects.toMatchObject({
      code: 'NOT_HUMANOID',
      message: expect.stringMatching(/^run.bvh: .* snake.gltf is not a humanoid: it has only/),
    });
  });

  test("each get a name of their own, from the file where the exporter's is a placeholder", async () => {
    const sources = [
      file('Hero@Run.fbx', fbx(actor, motion)),
      file('moves/Idle.FBX', fbx(actor, motion, { take: 'Take 001' })),
      file('Jump.glb', gltf(actor, [named('Armature|mixamo.com|Layer0')])),
      file('02_01.bvh', walk),
      file('one.glb', gltf(actor, [named('Swim')])),
      file('many.glb', gltf(actor, ['Run', 'Run (2)', 'mixamo.com', 'mixamo.com'].map(named))),
    ];
    const { clips, report } = await loadCharacter(hero, sources);
    expect(clips.map(({ name }) => name)).toEqual([
      'Run',
      'Idle',
      'Jump',
      '02_01',
      'Swim',
      'Run (3)',
      'Run (2)',
      'mixamo.com',
      'mixamo.com (2)',
    ]);
    expect(report.filter(({ kind }) => kind === 'renamed').map(({ clip }) => clip)).toEqual([
      'Run',
      'Idle',
      'Jump',
      '02_01',
      'Run (3)',
      'mixamo.com (2)',
    ]);
  });
});

describe('a bone map', () => {
  /** An avatar whose names all mislead, with a map that leaves out the upper chest. */
  function avatar(version) {
    const model = person();
    const bones = truthOf(model);
    delete bones.upperChest;
    anonymise(model);
    [bones.leftHand.name, bones.neck.name] = ['RightFoot', 'Head'];
    if (version === 0) wrap(model, (inner) => inner.rotateY(Math.PI));
    const text = gltf(model, [], (json, indexOf) => {
      const entries = Object.entries(bones).map(([bone, node]) => [bone, { node: indexOf(node) }]);
      const old = (bone) =>
        bone.replace('ThumbProximal', 'ThumbIntermediate').replace('ThumbMetacarpal', 'ThumbProximal');
      json.extensions = version
        ? { VRMC_vrm: { humanoid: { humanBones: Object.fromEntries(entries) } } }
        : { VRM: { humanoid: { humanBones: entries.map(([bone, entry]) => ({ bone: old(bone), ...entry })) } } };
    });
    return { source: file('avatar.vrm', text), bones };
  }
  const names = (bones) => Object.fromEntries(Object.entries(bones).map(([part, { name }]) => [part, name]));

  test.each([0, 1])('of VRM %i holds for the model and its clones', async (version) => {
    const { source, bones } = avatar(version);
    const { model, clips, clone } = await loadCharacter(source, [file('move.fbx', fbx(actor, motion))]);
    expect(names(humanoid(clone()))).toEqual(names(bones));
    expectExercise(model, clips[0]);
  });

  test("of the caller's does too, and a wrong one names the file", async () => {
    const { clone } = await loadCharacter(hero, [], { bones: { head: 'head_End' } });
    expect(humanoid(clone()).head.name).toBe('head_End');
    await expect(loadCharacter(hero, [], { bones: { head: 'Skull' } })).rejects.toThrow(/^hero.gltf: .*"Skull"/);
  });
});

test('a glTF plugin is run, and what it makes is on the model', async () => {
  const plugin = (parser) => ({
    name: 'count',
    afterRoot: async ({ userData }) => void Object.assign(userData, { parser }),
  });
  const { model, clone } = await loadCharacter(hero, [], { configureGltf: (loader) => loader.register(plugin) });
  expect(model.userData.gltf.parser.json.asset.version).toBe('2.0');
  expect([clone().userData, model.clone().userData]).toEqual([{}, {}]);
});

describe('a clone', () => {
  test('is at rest and at the origin whatever has become of the model, and moves alone', async () => {
    const { model, clips, clone } = await loadCharacter(file('hero.fbx', fbx(actor, motion, { meshes: ['Body'] })));
    const rest = placeOf(humanoid(model).leftHand);
    new AnimationMixer(model).clipAction(clips[0]).play().getMixer().update(0.7);
    model.position.x = 9;
    model.userData.self = model.userData;
    const [still, moving] = [clone(), clone()];
    const posed = placeOf(humanoid(model).leftHand);
    new Animator(moving, clips).update(0.7);
    expect(placeOf(humanoid(still).leftHand)).toEqual(rest);
    expect(placeOf(humanoid(model).leftHand)).toEqual(posed);
    expect(placeOf(humanoid(moving).leftHand).distanceTo(posed.setX(posed.x - 9))).toBeLessThan(1e-4);
  });

  test('plays clips on nodes that the file left nameless', async () => {
    const text = gltf(actor, [motion], (json) => {
      for (const node of json.nodes) node.name = undefined;
    });
    const { clips, clone } = await loadCharacter(file('hero.gltf', text));
    expectExercise(clone(), clips[0]);
  });
});
