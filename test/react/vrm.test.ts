// biome-ignore-all lint/correctness/noComponentHookFactories: each test makes its components once.
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { useFrame } from '@react-three/fiber';
import { useAnimator, useCharacter } from 'framechart/react';
import { createElement as h } from 'react';
import { Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { vrm1, vrma } from '../load/avatars.js';
import { canvas } from './canvas.js';

test('each component has an avatar of its own, even after a load without the plugin, and frees only its own', async () => {
  const [{ show, play, errors }, hero, others, models] = [
    await canvas(),
    vrm1().file('hero.vrm'),
    [vrma({ blink: 1 })],
    {},
  ];
  const Avatar = ({ name, happy }) => {
    const { model, clips } = useCharacter(hero, others, {
      configureGltf: (loader) => loader.register((parser) => new VRMLoaderPlugin(parser)),
    });
    useAnimator(model, clips);
    useFrame((_, deltaTime) => {
      model.userData.gltf.vrm.expressionManager.setValue('happy', happy);
      model.userData.gltf.vrm.update(deltaTime);
    });
    models[name] = model;
    return h('primitive', { object: model });
  };
  const [glad, calm] = [1, 0].map((happy) => h(Avatar, { key: happy, name: happy ? 'glad' : 'calm', happy }));
  useCharacter.preload(hero, others);
  await show(glad, calm);
  await vi.waitFor(async () => {
    await show(glad, calm);
    expect(Object.keys(models)).toHaveLength(2);
  }, 30_000);
  await play(2);
  const faces = [models.glad, models.calm].map((model) => model.getObjectByName('Face'));
  const hands = [models.glad, models.calm].map(
    (model) => model.getObjectByName('leftHand').getWorldPosition(new Vector3()).y,
  );
  expect([errors, hands]).toEqual([[], [expect.closeTo(2), expect.closeTo(2)]]);
  expect(faces.map(({ morphTargetInfluences: [smile, shut], material }) => [smile, shut, material.color.g])).toEqual([
    [0.8, 0, 0],
    [0, expect.closeTo(0.5), 1],
  ]);

  const freed = [faces[0].material, faces[1].material, faces[0].geometry].map((each) => vi.spyOn(each, 'dispose'));
  await show(calm);
  await vi.waitFor(() => expect(freed.map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]));
});
