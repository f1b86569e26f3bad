import { VRM, VRMLoaderPlugin } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import { build } from 'esbuild';
import { loadCharacter } from 'framechart/load';
import { Animator } from 'framechart/three';
import { AnimationMixer, Box3, MathUtils, Object3D, Quaternion, Vector3 } from 'three';
import { clone as cloneWithSkeleton } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import { modelsFolder } from '../support/models.js';
import { figure, RAISED_ARM, vrm0, vrm1, vrma } from './avatars.js';

const plugin = { configureGltf: (loader) => loader.register((parser) => new VRMLoaderPlugin(parser)) };
const wave = () => figure().animate('Wave', RAISED_ARM).file('wave.gltf');
const vrmOf = (model) => model.userData.gltf?.vrm;
const placeOf = (model, name) => model.getObjectByName(name).getWorldPosition(new Vector3());
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const morphsOf = (model) =>
  model.getObjectsByProperty('isMesh', true).flatMap((mesh) => mesh.morphTargetInfluences ?? []);

/** Plays the last clip to its middle, and updates the avatar if there is one. */
function play(model, clips, time = 0.5) {
  new Animator(model, clips.slice(-1)).update(time);
  vrmOf(model)?.update(1 / 60);
  return model;
}

/** The degrees to the figure's left, and downwards, that an eye has turned by. */
function gazeOf(model, rest, eye) {
  const [now, before] = [model, rest].map((each) => each.getObjectByName(eye).getWorldQuaternion(new Quaternion()));
  const { x, y, z } = new Vector3(0, 0, 1).applyQuaternion(now.multiply(before.invert()));
  return [Math.atan2(x, z), -Math.asin(y)].map(MathUtils.radToDeg);
}

describe("with three-vrm's plugin", () => {
  test.each([vrm1, vrm0])('update keeps the pose of a %o avatar and its copies', async (make) => {
    const { model, clips, clone } = await loadCharacter(make().file('hero.vrm'), [wave()], plugin);
    for (const each of [model, clone()]) {
      expect(vrmOf(each)).toBeInstanceOf(VRM);
      expect(placeOf(play(each, clips), 'leftHand').toArray()).toEqual(near([0.2, 2, 0]));
    }
    expect(placeOf(clone(), 'leftHand').toArray()).toEqual(near([0.75, 1.45, 0]));
  });

  test("a bone that the game poses in three-vrm's normalized rig is posed, and the others play on", async () => {
    const { model, clips } = await loadCharacter(vrm1().file('hero.vrm'), [wave()], plugin);
    const arm = vrmOf(model).humanoid.getNormalizedBoneNode('rightUpperArm');
    arm.rotation.z = Math.PI / 2;
    play(model, clips);
    expect(['leftHand', 'rightHand'].map((name) => placeOf(model, name).y)).toEqual(near([2, 0.9]));
    arm.rotation.z = 0;
    vrmOf(model).update(1 / 60);
    expect(placeOf(model, 'rightHand').y).toBeCloseTo(1.45);
  });

  test("a clip's own morph targets outlast update, and a stronger expression shows over them", async () => {
    const hero = vrm1().animate('Squint', ['Face.weights', [0, 1], [0, 0.4, 0, 0, 0, 0.4, 0, 0]]);
    const { model, clips } = await loadCharacter(hero.file('hero.vrm'), [], plugin);
    const mixer = new AnimationMixer(model);
    mixer.clipAction(clips[0]).play();
    const shut = [0, 0, 1, 0].map((blink) => {
      vrmOf(model).expressionManager.setValue('blink', blink);
      mixer.update(0.1);
      vrmOf(model).update(0.1);
      return morphsOf(model)[1];
    });
    expect(shut).toEqual(near([0.4, 0.4, 1, 0.4]));
  });

  test('each copy has its own face, colours, gaze and constraints', async () => {
    const { model, clone } = await loadCharacter(vrm1().file('hero.vrm'), [], plugin);
    const change = (each) => {
      vrmOf(each).expressionManager.setValue('happy', 1);
      vrmOf(each).lookAt.target = new Object3D().translateX(100).translateY(1.66);
      each.getObjectByName('head').rotation.x = 0.01;
      vrmOf(each).update(1 / 60);
    };
    const stateOf = (each) => [
      morphsOf(each)[0],
      each.getObjectByName('Face').material.color.g,
      MathUtils.radToDeg(each.getObjectByName('leftEye').rotation.y),
      each.getObjectByName('badge').rotation.x,
    ];
    change(model);
    const [first, second] = [clone(), clone()];
    change(first);
    vrmOf(second).update(1 / 60);
    expect([model, first].map(stateOf)).toEqual([0, 1].map(() => near([0.8, 0, 20, 0.01])));
    expect(stateOf(second)).toEqual(near([0, 1, 0, 0]));
  });

  test.each([false, true])(
    "a copy's hair swings as the model's does, and alone (about a centre: %s)",
    async (centred) => {
      const hero = vrm1();
      if (centred) hero.json.extensions.VRMC_springBone.springs[0].center = hero.at('hips');
      const { model, clone } = await loadCharacter(hero.file('hero.vrm'), [], plugin);
      const [copy, still] = [clone(), clone()];
      const swing = (each) => each.getObjectByName('hair').quaternion.angleTo(new Quaternion());
      for (const each of [model, copy, still]) each.position.x = 30;
      for (let frame = 0; frame < 6; frame++) {
        for (const each of [model, copy]) each.position.x += 0.02;
        for (const each of [model, copy]) each.getObjectByName('spine').rotation.z = frame / 20;
        for (const each of [model, copy, still]) vrmOf(each).update(1 / 60);
      }
      expect(swing(model)).toBeGreaterThan(0.1);
      expect([swing(copy), swing(still)]).toEqual(near([swing(model), 0], 5));
    },
  );

  test("copies, and three.js's own copies of them, can be measured", async () => {
    const { model, clone } = await loadCharacter(vrm1().file('hero.vrm'), [], plugin);
    for (const each of [clone(), cloneWithSkeleton(model), cloneWithSkeleton(clone()).clone()])
      expect(new Box3().setFromObject(each)).toEqual(new Box3().setFromObject(model));
  });

  test("the game's expression shows beside a VRM animation's", async () => {
    const { model, clips } = await loadCharacter(vrm1().file('hero.vrm'), [vrma({ blink: 1 })], plugin);
    vrmOf(model).expressionManager.setValue('happy', 0.5);
    expect(morphsOf(play(model, clips))).toEqual(near([0.4, 0.25, 0, 0]));
  });
});

describe.each([
  ['with', plugin],
  ['without', {}],
])('a VRM animation, %s the plugin,', (_, options) => {
  const act = async (hero, ...acting) => {
    const { clips, clone, report } = await loadCharacter(hero.file('hero.vrm'), [vrma(...acting)], options);
    const unbound = report.flatMap(({ tracks = [] }) => tracks);
    return { model: play(clone(), clips), rest: clone(), unbound };
  };

  test('shows expressions, with their weights, limits and overrides', async () => {
    const { model, unbound } = await act(vrm1(), { happy: 1, blink: 4, 'wink v1.2': 1.2, sad: 1 });
    expect(morphsOf(model)).toEqual(near([0.4, 0.5, 0, 1]));
    expect([unbound, placeOf(model, 'leftHand').y]).toEqual([['sad'], expect.closeTo(2)]);
  });

  test("shows them under VRM 0's names, and needs no body", async () => {
    expect(morphsOf((await act(vrm0(), { happy: 1, blink: 0.5 }, undefined, [])).model)).toEqual(
      near([0.4, 0.25, 0, 0]),
    );
  });

  test.each([vrm1, vrm0])('turns the eyes of %o within their ranges', async (make) => {
    const { model, rest, unbound } = await act(make(), {}, { yaw: 30, pitch: 15 });
    expect(['leftEye', 'rightEye'].map((eye) => gazeOf(model, rest, eye))).toEqual([near([10, 3]), near([5, 3])]);
    expect(unbound).toEqual([]);
  });

  test('shows the gaze by expressions, where the avatar does', async () => {
    const { model } = await act(vrm1({ gaze: 'expression' }), {}, { yaw: -15, pitch: 0 });
    expect(morphsOf(model)).toEqual(near([0, 0, 0, 0.25]));
  });

  test.skipIf(!modelsFolder)("gives Godette the face that three-vrm's own player does", async () => {
    const [hero, acting] = ['Godette.vrm', 'test.vrma'].map((name) => `${modelsFolder}wild/${name}`);
    const { clips, clone } = await loadCharacter(hero, [acting], options);
    const { model: reference } = await loadCharacter(hero, [], plugin);
    const configureGltf = (loader) => loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
    const [animation] = (await loadCharacter(acting, [], { configureGltf })).model.userData.gltf.vrmAnimations;
    const vrm = vrmOf(reference);
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'proxy' }));
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(animation, vrm)).play();
    const shown = new Set();
    for (let time = 0.25; time < animation.duration; time += 0.25) {
      mixer.setTime(time);
      vrm.update(1 / 60);
      expect(morphsOf(play(clone(), clips, time))).toEqual(near(morphsOf(reference)));
      morphsOf(reference).forEach((weight, index) => void (weight > 0.1 && shown.add(index)));
    }
    expect(shown.size).toBeGreaterThan(2);
  });
});

test('without the plugin, an expression that changes materials is reported', async () => {
  const { report } = await loadCharacter(vrm1().file('hero.vrm'), [vrma({ happy: 1 })]);
  expect(report.map(({ message }) => message).join()).toMatch(/"happy" changes materials/);
});

test("a model that is no VRM shows a VRM animation's expressions on the morph targets of their names", async () => {
  const hero = figure({ morphs: ['other', 'blink'] }).file('hero.gltf');
  const { model, clips } = await loadCharacter(hero, [vrma({ blink: 1 })]);
  expect(morphsOf(play(model, clips))).toEqual(near([0, 0.5]));
});

test('an avatar whose expressions are malformed is refused by name', async () => {
  const hero = vrm1();
  hero.json.extensions.VRMC_vrm.expressions.preset.blink = null;
  await expect(loadCharacter(hero.file('hero.vrm'), [vrma({ blink: 1 })])).rejects.toThrow(/^hero.vrm: it is damaged/);
});

test('a game that loads no avatar needs no three-vrm, and downloads none of the code for it', async () => {
  const { metafile } = await build({
    entryPoints: ['src/load/index.ts'],
    ...{ bundle: true, splitting: true, format: 'esm', outdir: 'out', write: false, metafile: true },
    external: ['three'],
  });
  const { outputs } = metafile;
  const first = new Set(Object.keys(outputs).filter((name) => outputs[name].entryPoint === 'src/load/index.ts'));
  for (const name of first)
    for (const { path, kind, external } of outputs[name].imports)
      if (kind === 'import-statement' && !external) first.add(path);
  const sources = [...first].flatMap((name) => Object.keys(outputs[name].inputs));
  expect(sources).toContain('src/load/load-character.ts');
  expect(sources.filter((name) => /vrm|clone-avatar/.test(name))).toEqual([]);
  expect(Object.keys(metafile.inputs).join()).not.toContain('@pixiv');
});
