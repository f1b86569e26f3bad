import { loadCharacter } from 'framechart/load';
import { humanoid } from 'framechart/three';
import { AnimationClip, Group, VectorKeyframeTrack } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder, realModel } from '../support/models.js';
import { addBone, bonesOf, person, placeOf, truthOf, turn, wrap } from '../three/humanoid/rigs.js';
import { alteredExercise, exercise, recordClip } from '../three/retarget/exercise.js';
import { alongBones, difference, past, poseIn, withoutSkin } from '../three/retarget/saved-poses.js';
import { bvh, fbx, file, gltf } from './writers.js';

const hero = file('hero.gltf', gltf(person('Unreal')));
const isRetargeted = ({ report }) => report.some(({ kind }) => kind === 'retargeted');
const bonesAt = ({ clone, clips }, index, share) => humanoid(poseIn(clone(), clips.at(index), share));
const stand = (model, move = (_time) => {}) =>
  recordClip(model, (time) => {
    turn(truthOf(model).leftUpperArm, [0, 0, 1], -60 * time);
    move(time);
  });

describe("a clip file for the model's own rig keeps its poses", () => {
  /** A rig whose clip slides a hip joint and stretches a shin. */
  function stretchy() {
    const { model } = alteredExercise(person, alongBones, () => {});
    const { hips, leftUpperLeg, leftFoot } = truthOf(model);
    const clip = recordClip(model, (time) => {
      turn(hips, [0, 1, 0], 170 * time);
      turn(leftUpperLeg, [1, 0, 0], -70 * time);
      leftUpperLeg.position.z += 0.05 * time;
      leftFoot.position.y += 0.05 * time;
    });
    return { model, clip };
  }

  test.each([
    ['saved in a pose', () => {}],
    ['whose only skin is the head', (json, indexOf, model) => (json.skins[0].joints = [indexOf(truthOf(model).head)])],
  ])('%s', async (_, change) => {
    const { model, clip } = stretchy();
    const own = file('hero.gltf', gltf(model));
    const posed = gltf(poseIn(model, clip, 0.9), [clip], (json, indexOf) => change(json, indexOf, model));
    const loaded = await loadCharacter(own, [file('move.gltf', posed)]);
    expect(loaded.report.map(({ message }) => message)).toEqual([expect.stringContaining('it has no mesh')]);
    expect(loaded.clips[0].tracks).toEqual(clip.tracks);
  });

  test('when both face backward, and the clip does not show it', async () => {
    const model = person();
    const clip = stand(model, () => turn(truthOf(model).hips, [1, 0, 0], 90));
    wrap(model, (inner) => inner.rotateY(Math.PI));
    const own = file('hero.gltf', gltf(model));
    const loaded = await loadCharacter(own, [file('move.gltf', gltf(poseIn(model, clip, 1), [clip]))]);
    expect(loaded.clips[0].tracks).toEqual(clip.tracks);
  });

  test('but a character with longer shins is another rig', async () => {
    const [model, other] = [person(), person()];
    for (const foot of ['leftFoot', 'rightFoot']) truthOf(other)[foot].position.y -= 0.05;
    const sources = [file('hero.gltf', gltf(model)), file('move.gltf', gltf(other, [exercise(other)]))];
    expect(isRetargeted(await loadCharacter(sources[0], [sources[1]]))).toBe(true);
  });

  test.each([
    ['a larger head', ({ head }) => head.scale.setScalar(1.5)],
    ['a shin that is longer than the clip ever stretches it', ({ leftFoot }) => leftFoot.position.multiplyScalar(1.3)],
  ])('and so is one with %s', async (_, reshape) => {
    const [{ model, clip }, other] = [stretchy(), stretchy().model];
    clip.tracks.push(new VectorKeyframeTrack(`${truthOf(model).head.name}.scale`, [0], [1, 1, 1]));
    reshape(truthOf(other));
    const sources = [file('hero.gltf', gltf(other)), file('move.gltf', gltf(model, [clip]))];
    expect(isRetargeted(await loadCharacter(sources[0], [sources[1]]))).toBe(true);
  });

  test('and so is one whose arms hang in its zero pose', async () => {
    const [model, other] = [person('Unity', { fingers: false }), person('Unity', { fingers: false })];
    for (const part of ['leftLowerArm', 'leftHand', 'rightLowerArm', 'rightHand']) {
      const { position } = truthOf(other)[part];
      position.set(0, -Math.abs(position.x), position.z);
    }
    const [own, move] = [model, other].map((rig) => file('move.bvh', bvh(truthOf(rig).hips, stand(rig))));
    expect(isRetargeted(await loadCharacter(own, [move]))).toBe(true);
  });

  test.skipIf(!modelsFolder).each([
    ['Knight.glb', ['Sit_Floor_Idle', 'Running_A', 'Death_B', 'Dodge_Left']],
    ['wild/Library.glb', ['Roll_RM', 'Crouch_Fwd_Loop']],
  ])('%s', async (name, picks) => {
    const sources = [];
    for (const pick of picks) {
      const { model, clips } = await realModel(name);
      const clip = clips.find((each) => each.name === pick);
      const tracks = clip.tracks.filter((track) => !track.name.endsWith('.scale'));
      const copy = new AnimationClip(`${pick} copy`, clip.duration, tracks);
      sources.push(file(`${pick}.gltf`, gltf(poseIn(withoutSkin(model), copy, 0.6), [copy])));
    }
    expect((await loadCharacter(modelsFolder + name, sources)).report).toEqual([]);
  });
});

describe('a BVH file', () => {
  const plain = person('Mixamo', { fingers: false });
  const withTips = () => {
    const model = person('Mixamo', { fingers: false });
    for (const [side, x] of [
      ['left', 0.82],
      ['right', -0.82],
    ])
      addBone(truthOf(model)[`${side}Hand`], `${side}Hand_End`, x, 1.43, -0.02);
    return model;
  };
  /** The exercise in a file whose zero pose is the T pose after `change`. */
  function withZeroPose(change) {
    const { model, clip } = alteredExercise(
      withTips,
      (rig) => rig,
      () => {},
    );
    const bones = bonesOf(model);
    const posed = withTips();
    for (const side of ['left', 'right']) change(truthOf(posed), side, side === 'left' ? 1 : -1);
    posed.updateMatrixWorld(true);
    const turns = new Map(bonesOf(posed).map((bone) => [bone.name, bone.getWorldQuaternion(bone.quaternion.clone())]));
    for (const bone of bones.slice(1)) {
      const [own, above] = [bone, bone.parent].map(({ name }) => turns.get(name));
      bone.position.applyQuaternion(above);
      const { values } = clip.tracks.find(({ name }) => name === `${bone.name}.quaternion`);
      for (let at = 0; at < values.length; at += 4)
        own.clone().fromArray(values, at).premultiply(above).multiply(own.clone().invert()).toArray(values, at);
    }
    return file('move.bvh', bvh(truthOf(model).hips, clip));
  }
  const collarsUp = (arms) => (bones, side, sign) => {
    turn(bones[`${side}Shoulder`], [0, 0, sign], 90);
    turn(bones[`${side}UpperArm`], [0, 0, sign], arms);
  };

  describe.each([
    ['the collarbones and arms straight up', collarsUp(0)],
    ['the collarbones straight up, and the arms level', collarsUp(-90)],
    ['the collarbones straight up, and the arms down', collarsUp(-180)],
    ['the hands hanging from level arms', (bones, side, sign) => turn(bones[`${side}Hand`], [0, 0, sign], -90)],
  ])('whose zero pose has %s', (_, change) => {
    test('gives level shoulders and straight wrists', async () => {
      const { model, clips } = await loadCharacter(hero, [withZeroPose(() => {}), withZeroPose(change)]);
      expect(past(difference(model, ...clips), { hips: 0.005, legs: 1, turns: 6 })).toEqual({});
    });

    test('takes them too', async () => {
      const move = file('other.gltf', gltf(person('Unreal'), [exercise(person('Unreal'))]));
      const { model, clips } = await loadCharacter(withZeroPose(change), [move]);
      expect(past(difference(model, ...clips), { hips: 0.02, legs: 5, turns: 6 })).toEqual({});
    });
  });

  /** A person who lies on the floor until `from`, and then gets up. `less` is taken off the root's height. */
  function getUp(from, less) {
    const { hips } = truthOf(plain);
    const clip = stand(plain, (time) => {
      const risen = Math.max(0, (time - from) / (1 - from));
      turn(hips, [1, 0, 0], -90 * (1 - risen));
      hips.position.y = 0.12 + 0.86 * Math.sin((Math.PI / 2) * risen) - less;
    });
    return file('getup.bvh', bvh(hips, clip).replace('OFFSET 0 0 0', 'OFFSET 0 98 0'));
  }

  test.each([
    ['counts its offset in', 0, 0],
    ['counts its offset in, and lies for most of its length', 0.8, 0],
    ['leaves its offset out', 0, 0.98],
  ])('that starts lying down and %s is on the floor', async (_, from, less) => {
    const loaded = await loadCharacter(hero, [getUp(from, less)]);
    expect(placeOf(bonesAt(loaded, 0, 0).hips).y).toBeCloseTo(0.12, 1);
    expect(placeOf(bonesAt(loaded, 0, 1).hips).y).toBeCloseTo(0.98, 1);
  });

  test.each([
    ['stands on the floor', 0],
    ['hangs from the origin too', 0.98],
  ])('as the model is on the floor at rest and in every clip, if its own clip %s', async (_, less) => {
    const { hips } = truthOf(plain);
    const own = stand(plain, () => (hips.position.y -= less));
    const other = person('Unreal');
    const loaded = await loadCharacter(file('stand.bvh', bvh(hips, own)), [
      file('idle.gltf', gltf(other, [stand(other)])),
    ]);
    for (const bones of [humanoid(loaded.model), bonesAt(loaded, 0, 0.5), bonesAt(loaded, 1, 0.5)])
      expect(Math.abs(placeOf(bones.leftFoot).y - 0.09)).toBeLessThan(0.01);
  });
});

describe('clip files for a rig that is no humanoid are converted as the model is', () => {
  const snake = new Group();
  for (let bone = snake, n = 0; n < 4; n++) bone = addBone(bone, `Coil${n}`, 0, 0, 0.4 * n);
  const [top] = snake.children;
  // The FBX writer keys only this bone's position.
  top.userData.truth = 'hips';
  const rise = recordClip(snake, (time) => (top.position.y = 0.5 * time));

  test.each([
    ['BVH and BVH, with "unit"', bvh(top, rise), bvh(top, rise), { unit: 0.01 }, 1],
    ['FBX and FBX, with "unit"', fbx(snake, rise), fbx(snake, rise), { unit: 0.02 }, 2],
    ['glTF and glTF, with "unit"', gltf(snake, [rise]), gltf(snake, [rise]), { unit: 3 }, 3],
    ['glTF in metres and BVH in centimetres', gltf(snake, [rise]), bvh(top, rise), {}, 1],
    ['FBX with "unit" and glTF', fbx(snake, rise), gltf(snake, [rise]), { unit: 0.02 }, 2],
  ])('%s', async (_, model, clipFile, options, size) => {
    const { clone, clips } = await loadCharacter(file('a', model), [file('b', clipFile)], options);
    const posed = poseIn(clone(), clips[1], 1);
    const tail = placeOf(posed.getObjectByName('Coil3'));
    expect([tail.y / size, tail.z / size]).toEqual([expect.closeTo(0.5, 3), expect.closeTo(1.2, 3)]);
  });
});

test.skipIf(!modelsFolder)('Woman.gltf, whose skin was bound facing +X, gives and takes a walk along +Z', async () => {
  const [woman, mannequin] = ['wild/Woman.gltf', 'rigs/mixamo-clips/Sword And Shield Walk.fbx'].map(
    (name) => modelsFolder + name,
  );
  const heading = ({ leftUpperLeg, rightUpperLeg }) => {
    const { x, z } = placeOf(leftUpperLeg).sub(placeOf(rightUpperLeg));
    return (Math.atan2(-z, x) * 180) / Math.PI;
  };
  const [taken, expected, given] = await Promise.all([
    loadCharacter(woman, [mannequin]),
    loadCharacter(mannequin),
    loadCharacter(hero, [woman]),
  ]);
  expect(Math.abs(heading(bonesAt(taken, -1, 0.3)) - heading(bonesAt(expected, 0, 0.3)))).toBeLessThan(2);
  const walking = given.clips.findIndex(({ name }) => name === 'Walking');
  for (const loaded of [taken, given]) expect(Math.abs(heading(bonesAt(loaded, walking, 0.3)))).toBeLessThan(10);
});
