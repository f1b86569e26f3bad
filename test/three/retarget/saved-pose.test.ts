import fc from 'fast-check';
import { humanoid, retarget } from 'framechart/three';
import { BufferGeometry, Group, Skeleton, SkinnedMesh } from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import { modelsFolder, realModel } from '../../support/models.js';
import { person, placeOf, removeBone, scrambleAxes, skin, truthOf, turn, wrap } from '../humanoid/rigs.js';
import { alteredExercise, exercise, recordClip } from './exercise.js';
import { alongBones, difference, past, poseIn, withoutSkin } from './saved-poses.js';

const frames = fc.noShrink(
  fc.oneof(
    fc.constantFrom(0, 1),
    fc.integer({ min: 0, max: 100 }).map((n) => n / 100),
  ),
);
const runs = (count) => ({ seed: 22, numRuns: process.env.SOAK ? 20 * count : count });

describe('a clip file that was saved in any frame of any of its clips retargets as it does from rest', () => {
  const target = person('Unreal');

  test.each([
    ["with the world's axes", (model) => model, { hips: 0.01, legs: 1, turns: 0.1 }],
    ['with axes along its bones', alongBones, { hips: 0.02, legs: 10, turns: 10 }],
    // Only the mean of the clips shows how such a head or collarbone is turned.
    ['with random axes', scrambleAxes, { hips: 0.03, legs: 15, turns: 20 }],
  ])('%s', (_, build, limits) => {
    const { model, clip } = alteredExercise(person, build, () => {});
    const [expected] = retarget([clip], model, target);
    fc.assert(
      fc.property(frames, (share) => {
        const [result] = retarget([clip], poseIn(clone(model), clip, share), target);
        expect(past(difference(target, expected, result), limits)).toEqual({});
      }),
      runs(4),
    );
  });

  test.skipIf(!modelsFolder).each([
    ['wild/Library.glb', { hips: 0.03, legs: 10, turns: 10 }],
    ['Knight.glb', { hips: 0.1, legs: 20, turns: 15 }],
    ['rigs/mixamo-clips/Sword And Shield Death.fbx', { hips: 0.02, legs: 5, turns: 5 }],
  ])('%s, with from one to three of its clips', async (file, limits) => {
    const [source, male] = await Promise.all([file, 'rigs/Male.glb'].map(realModel));
    const bare = withoutSkin(clone(source.model));
    // The knight's toes curl as he lies down, and such a clip alone does not show how steep his feet are.
    const all = source.clips.filter(({ name }) => !/^Lie_|^Death_B/.test(name));
    const picks = fc.noShrink(fc.uniqueArray(fc.nat(all.length - 1), { minLength: 1, maxLength: 3 }));
    fc.assert(
      fc.property(picks, frames, (indexes, share) => {
        const clips = indexes.map((index) => all[index]);
        const [expected] = retarget(clips.slice(-1), source.model, male.model);
        const result = retarget(clips, poseIn(clone(bare), clips[0], share), male.model).at(-1);
        expect(past(difference(male.model, expected, result), limits), result.name).toEqual({});
      }),
      runs(all.length > 1 ? 6 : 2),
    );
  });

  test.each([
    ['its back to the camera', (inner) => inner.rotateY(Math.PI)],
    ['Z up', (inner) => inner.rotateX(Math.PI / 2)],
  ])('with %s', (_, change) => {
    const model = person();
    const { leftUpperLeg, leftLowerLeg, leftUpperArm, rightUpperArm } = truthOf(model);
    const clip = recordClip(model, (time) => {
      turn(leftLowerLeg, [1, 0, 0], 80 * time);
      turn(leftUpperLeg, [1, 0, 0], -50 * time);
      turn(leftUpperArm, [0, 0, 1], -70);
      turn(rightUpperArm, [0, 0, 1], 70);
      turn(leftUpperArm, [1, 0, 0], -60 * time);
    });
    wrap(model, change);
    const [expected] = retarget([clip], model, target);
    const [result] = retarget([clip], poseIn(model, clip, 0.8), target);
    expect(past(difference(target, expected, result), { hips: 0.01, legs: 1, turns: 0.1 })).toEqual({});
  });

  test('and a rest pose that is a little uneven is used as it is', () => {
    const { model, clip } = alteredExercise(person, alongBones, () => {});
    const [expected] = retarget([clip], model, target);
    turn(truthOf(model).leftUpperArm, [0, 0, 1], -5);
    const [result] = retarget([clip], model, target);
    expect(past(difference(target, expected, result), { hips: 0.001, legs: 0.1, turns: 0.5 })).toEqual({});
  });

  test('with a skin on its head alone', () => {
    const model = person();
    const clip = exercise(model);
    const [expected] = retarget([clip], model, target);
    const { hips, spine, chest, upperChest, neck, head } = truthOf(model);
    model.updateMatrixWorld(true);
    const face = new SkinnedMesh(new BufferGeometry());
    model.add(face);
    face.bind(new Skeleton([hips, spine, chest, upperChest, neck, head]));
    const [result] = retarget([clip], poseIn(model, clip, 0.7), target);
    expect(past(difference(target, expected, result), { hips: 0.01, legs: 1, turns: 0.1 })).toEqual({});
  });
});

describe('a skinned target that a bare mixer has posed takes the same clip as at rest', () => {
  const SAME = { hips: 0.002, legs: 1, turns: 1 };

  test.each([
    ['a root bone', () => {}],
    ['hips at the top', (model) => removeBone(model.children[0])],
  ])('with %s', (_, change) => {
    const [source, target] = [person(), person('Mixamo')];
    // High heels, and hips that are not over the origin.
    truthOf(target).hips.position.y += 0.08;
    truthOf(target).hips.position.z += 0.06;
    change(target);
    skin(target);
    const clip = exercise(source);
    const [expected] = retarget([clip], source, target);
    for (const share of [0.02, 0.5, 1]) {
      const [result] = retarget([clip], source, poseIn(clone(target), expected, share));
      expect(past(difference(target, expected, result), SAME)).toEqual({});
    }
  });

  test.skipIf(!modelsFolder).each(['rigs/Mixamo.glb', 'rigs/Mixamo.fbx', 'wild/Library.glb'])('%s', async (file) => {
    const [source, { model }] = await Promise.all(['rigs/Mannequin.glb', file].map(realModel));
    const clips = ['Walk_Loop', 'Death01'].map((name) => source.clips.find((clip) => clip.name === name));
    const [expected, death] = retarget(clips, source.model, model);
    for (const pose of [expected, death]) {
      const [result] = retarget(clips.slice(0, 1), source.model, poseIn(clone(model), pose, 0.9));
      expect(past(difference(model, expected, result), SAME)).toEqual({});
    }
  });
});

test.each([0, 0.5, 1])(
  'a model that was bound facing +X faces +Z as its clips do, when saved %f through one',
  (share) => {
    const [source, target] = [person(), person('Mixamo')];
    removeBone(target.children[0]);
    const own = exercise(target);
    const turned = new Group().add(target).rotateY(Math.PI / 2);
    turned.updateMatrixWorld(true);
    skin(target).removeFromParent();
    const { leftUpperLeg, leftLowerLeg } = truthOf(source);
    const step = recordClip(source, () => {
      turn(leftLowerLeg, [1, 0, 0], 40);
      turn(leftUpperLeg, [1, 0, 0], -40);
    });
    target.animations = [own];
    const [result] = retarget([step], source, poseIn(target, own, share));
    const bones = humanoid(poseIn(target, result, 0.5));
    expect(placeOf(bones.leftUpperLeg).sub(placeOf(bones.rightUpperLeg)).normalize().x).toBeGreaterThan(0.999);
  },
);
