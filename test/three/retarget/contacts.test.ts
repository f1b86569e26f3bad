import { retarget } from 'framechart/three';
import { AnimationMixer } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder, realBones, realModel } from '../../support/models.js';
import { watchFeet } from '../feet/judge.js';
import { person, truthOf, turn } from '../humanoid/rigs.js';
import { recordClip } from './exercise.js';
import { judge, watch } from './judge.js';

/** What a clip does with a model's feet, in metres. */
function feetIn(clip, model, bones, unit = 1) {
  model.scale.setScalar(unit);
  const feet = watchFeet(bones);
  const mixer = new AnimationMixer(model);
  mixer.clipAction(clip).play();
  for (let time = 0; time < clip.duration; time += 1 / 60) {
    mixer.setTime(time);
    feet.note();
  }
  mixer.stopAllAction();
  return feet.verdict();
}

async function retargeted(sourceFile, targetFile, name) {
  const [source, target] = [await realModel(sourceFile), await realModel(targetFile)];
  const [clip] = retarget([source.clips.find((each) => !name || each.name === name)], source.model, target.model);
  return feetIn(clip, target.model, realBones(targetFile, target.model), targetFile.endsWith('.fbx') ? 0.01 : 1);
}

test('a squat keeps the feet in place on legs of other proportions', () => {
  const [source, target] = [person(), person('VRoid')];
  for (const side of ['left', 'right']) {
    truthOf(target)[`${side}LowerLeg`].position.y += 0.15;
    truthOf(target)[`${side}Foot`].position.y -= 0.15;
  }
  const bones = truthOf(source);
  const ankle = () => bones.leftFoot.getWorldPosition(source.position.clone());
  const standing = ankle();
  const squat = recordClip(source, (time) => {
    const angle = 40 * Math.sin(Math.PI * time);
    for (const side of ['left', 'right']) {
      for (const [part, times] of Object.entries({ UpperLeg: -1, LowerLeg: 2, Foot: -1 }))
        turn(bones[side + part], [1, 0, 0], times * angle);
    }
    bones.hips.position.add(standing.clone().sub(ankle()));
  });
  // With the source's angles alone, these feet would go 19 cm and back in the second.
  const { slide, sink, down } = feetIn(retarget([squat], source, target)[0], target, truthOf(target));
  expect(slide).toBeLessThan(0.01);
  expect(sink).toBeLessThan(0.005);
  expect(down).toBeGreaterThan(0.95);
});

describe.skipIf(!modelsFolder)('on real rigs', () => {
  test.each([
    ['Knight.glb', '1H_Melee_Attack_Slice_Horizontal', 'rigs/Mixamo.fbx', 0.08],
    ['rigs/Mannequin.glb', 'Spell_Simple_Enter', 'Knight.glb', 0.01],
    ['rigs/Mannequin.glb', 'Sword_Idle', 'rigs/Mixamo.glb', 0.01],
  ])('the feet stay where %s has them in %s, on %s', async (source, name, target, most) => {
    const { slide, down } = await retargeted(source, target, name);
    expect(slide).toBeLessThan(most);
    expect(down).toBeGreaterThan(0.9);
  });

  test.each([
    ['rigs/mixamo-clips/Sword And Shield Walk.fbx', undefined, 'rigs/Male.glb'],
    ['rigs/Mannequin.glb', 'Jog_Fwd_Loop', 'Knight.glb'],
    ['Knight.glb', 'Sit_Floor_Idle', 'rigs/Mixamo.fbx'],
    ['Knight.glb', 'Running_A', 'rigs/Male.glb'],
    ['Knight.glb', 'Death_B', 'rigs/Mixamo.fbx'],
  ])('no foot goes through the floor: %s, %s, on %s', async (source, name, target) => {
    expect((await retargeted(source, target, name)).sink).toBeLessThan(0.01);
  });

  test.each(['Dodge_Left', 'Dualwield_Melee_Attack_Chop', 'Lie_Idle'])(
    "the Knight's %s, which is no gait, does not throw a leg",
    async (name) => {
      const [source, target] = [await realModel('Knight.glb'), await realModel('rigs/Male.glb')];
      const clip = source.clips.find((each) => each.name === name);
      const [result] = retarget([clip], source.model, target.model);
      const [from, to] = [
        watch(source.model, realBones('Knight.glb', source.model)),
        watch(target.model, realBones('rigs/Male.glb', target.model)),
      ];
      expect(judge(from, clip, to, result).legs).toBeLessThan(40);
    },
  );
});
