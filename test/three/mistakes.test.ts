// The ordinary mistakes in handing a model, its copies and its clips to an Animator. Each works, or is named.
import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { describe, expect, it, vi } from 'vitest';
import { realModel } from '../support/models.js';
import { sharedPath } from '../support/shared.js';
import { poseOf, standing, wriggle } from './characters.js';
import { addBone, bonesOf, person, scrambleAxes, skin } from './humanoid/rigs.js';
import { BIND, clips, makeModel, ramp, state, thrown } from './rig.js';

function warningsOf(model, given, controller = undefined, options = {}) {
  const warnings = [];
  const animator = new Animator(model, given, controller, { ...options, onWarning: (text) => warnings.push(text) });
  animator.update(0.5);
  return warnings;
}

const saying = (...parts) => [expect.toSatisfy((text) => parts.every((part) => text.includes(part)))];
const layer = (fields) => ({ version: 1, layers: [{ name: 'L', ...fields }] });
const oneTrack = (track) => [new THREE.AnimationClip('Clip', 1, [track])];

function renamed(clip, rename) {
  const copy = clip.clone();
  for (const track of copy.tracks) track.name = rename(track.name);
  return copy;
}

describe('tracks that spell the bones another way', () => {
  it.each([
    ["without Mixamo's prefix", (name) => name.replace('mixamorig1', '')],
    ['with another of its prefixes', (name) => name.replace('mixamorig1', 'mixamorig')],
    ['with a namespace', (name) => name.replace('mixamorig1', 'Armature|')],
    ['in small letters', (name) => name.toLowerCase()],
    ['for a skinned mesh', (name) => name.replace(/^\w+/, '.bones[$&]')],
    [
      'by humanoid name',
      (name) => name.replace(/^mixamorig1Hips/, 'hips').replace(/^mixamorig1LeftArm/, 'leftUpperArm'),
    ],
  ])('play, %s', (_, rename) => {
    const [model, twin] = [person('Mixamo'), person('Mixamo')];
    const clip = wriggle(model);
    expect([warningsOf(model, [renamed(clip, rename)]), warningsOf(twin, [clip])]).toEqual([[], []]);
    expect(poseOf(model)).toEqual(poseOf(twin));
    expect(poseOf(model)).not.toEqual(poseOf(person('Mixamo')));
  });

  it('play alone, and mix with those that spell them rightly', () => {
    const model = new THREE.Group();
    const hips = addBone(model, 'mixamorigHips', 15, 0, 0);
    const animator = new Animator(model, [ramp('A', 10, 10, 1, ['Hips']), ramp('B', 20, 20, 1, ['mixamorigHips'])]);
    expect(hips.position.x).toBe(10);
    animator.crossFade('B', 1);
    animator.update(0.25);
    expect(hips.position.x).toBe(12.5);
  });

  it("are named, and bend nothing, when they are another rig's", () => {
    const model = person('Mixamo');
    const clip = wriggle(person('Unreal'));
    clip.tracks.shift();
    expect(warningsOf(model, [clip])).toEqual(saying('"pelvis.quaternion"', '"Wriggle"', 'retarget()'));
    expect(poseOf(model)).toEqual(poseOf(person('Mixamo')));
  });
});

describe('a warning names', () => {
  const morphing = () => {
    const geometry = new THREE.BufferGeometry();
    geometry.morphAttributes.position = [Object.assign(new THREE.Float32BufferAttribute([], 3), { name: 'smile' })];
    return new THREE.Mesh(geometry);
  };
  const number = (name, ...values) => oneTrack(new THREE.NumberKeyframeTrack(name, [0], values));
  const inCentimetres = () => {
    const clip = wriggle(person());
    const hips = clip.tracks.at(-1);
    hips.values = hips.values.map((value) => value * 100);
    return [clip];
  };
  const still = () => {
    const { model, arm } = makeModel();
    arm.matrixAutoUpdate = false;
    return model;
  };
  const plain = () => makeModel().model;

  it.each([
    [
      'two clips of one name',
      () => [plain(), [ramp('mixamo.com', 1), ramp('mixamo.com', 2)]],
      '2 clips are called "mixamo.com"',
    ],
    [
      'the same under a controller',
      () => [plain(), [ramp('A', 1), ramp('A', 2)], layer({ states: [state('A')] })],
      '2 clips are called "A"',
    ],
    ['an empty clip', () => [plain(), [new THREE.AnimationClip('Take 001', -1, [])]], '"Take 001" is empty'],
    ['a clip with no duration', () => [plain(), [Object.assign(ramp('A', 1), { duration: 0 })]], 'resetDuration()'],
    [
      'keys that are not numbers',
      () => [plain(), [ramp('A', Number.NaN, 1, 1, ['arm'])]],
      'not numbers in "arm.position"',
    ],
    [
      'keys out of order',
      () => [plain(), oneTrack(new THREE.NumberKeyframeTrack('arm.position[x]', [1, 0], [1, 2]))],
      'out of order',
    ],
    [
      'an additive clip played whole',
      () => [plain(), [THREE.AnimationUtils.makeClipAdditive(ramp('A', 1))]],
      '"blending": "additive"',
    ],
    ['a clip for bones with other axes', () => [person(), [wriggle(scrambleAxes(person()))]], 'other axes'],
    ['a clip in centimetres', () => [person(), inCentimetres()], '"Wriggle" are in other units'],
    [
      'a range in frames',
      () => [plain(), clips, layer({ states: [{ ...state('Ramp'), range: [0, 30] }] })],
      'seconds, not frames',
    ],
    ['a part of the model', () => [makeModel().chest, [clips[0]]], 'pass the whole model'],
    ['a track name that cannot be read', () => [plain(), number('arm', 1)], 'the tracks "arm" find no node'],
    ['a track by uuid on a copy', () => [plain(), number(`${plain().uuid}.position[x]`, 1)], 'uuid'],
    ['a morph target that is not there', () => [morphing(), number('.morphTargetInfluences[smirk]', 1)], 'smirk'],
    ['morph targets on a group', () => [plain(), number('arm.morphTargetInfluences', 1)], 'their nodes lack'],
    ['the wrong number of morph targets', () => [morphing(), number('.morphTargetInfluences', 1, 1)], 'another size'],
    ['a copy made with clone()', () => [skin(person()).clone(), [wriggle(person())]], 'SkeletonUtils.clone'],
    [
      'two characters under one animator',
      () => [new THREE.Scene().add(person(), person()), [wriggle(person())]],
      'its own Animator',
    ],
    ['a node whose matrix is frozen', () => [still(), [clips[0]]], 'matrixAutoUpdate is off for "arm"'],
    [
      'a mask that lets nothing through',
      () => [plain(), clips, layer({ mask: ['leg'], states: [state('ArmOnly')] })],
      'the mask of the layer "L"',
    ],
  ])('%s', (_, make, cause) => expect(warningsOf(...make())).toEqual(saying(cause)));

  it('two animators that drive one node, or one material, but not two that share a model between them', () => {
    const material = new THREE.MeshBasicMaterial();
    const fading = number('.material.opacity', 0.5);
    const meshes = [1, 2].map(() => new THREE.Mesh(undefined, material));
    const [shared, split] = [plain(), plain()];
    const outcomes = [
      [
        [shared, [clips[0]]],
        [shared, [clips[1]]],
      ],
      [
        [meshes[0], fading],
        [meshes[1], fading],
      ],
      [
        [split, [ramp('A', 1, 1, 1, ['arm'])]],
        [split, [ramp('B', 1, 1, 1, ['leg'])]],
      ],
    ].map((pair) => {
      const warnings = [];
      const both = pair.map(
        ([model, given]) => new Animator(model, given, undefined, { onWarning: (text) => warnings.push(text) }),
      );
      for (const animator of [...both, ...both]) animator.update(0.1);
      return warnings;
    });
    expect(outcomes).toEqual([saying('another Animator also drives'), saying('.material.opacity'), []]);
  });

  it('one mistake once on the console, however many characters share it', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const given = [ramp('A', 1, 1, 1, ['hips', 'tail'])];
    for (let i = 0; i < 3; i++) new Animator(plain(), given).update(0.1);
    expect(warn.mock.calls).toEqual([saying('Animator: the tracks "tail.position" find no node')]);
    warn.mockRestore();
  });

  it.skipIf(!sharedPath('models')).each(['Knight.glb', 'rigs/Mannequin.glb', 'rigs/Fox.glb'])(
    'nothing in %s with its own clips',
    async (file) => {
      const { model, clips: own } = await realModel(file);
      expect(warningsOf(model, own)).toEqual([]);
    },
  );

  it.skipIf(!sharedPath('models'))(
    "the clash and the other rig in Mixamo's files, as FBXLoader gives them",
    async () => {
      const files = ['Mixamo', 'mixamo-clips/Sword And Shield Idle', 'mixamo-clips/Sword And Shield Run'];
      const [{ model }, ...others] = await Promise.all(files.map((file) => realModel(`rigs/${file}.fbx`)));
      const copy = model;
      const warnings = warningsOf(
        copy,
        others.flatMap((each) => each.clips),
      );
      expect(warnings).toEqual([
        ...saying('2 clips are called "mixamo.com"'),
        ...saying('other axes', 'loadCharacter()'),
      ]);
    },
  );
});

describe('an error names', () => {
  it.each([
    ['no clips and no controller', [[]], 'nothing can play'],
    ['lists of clips in a list', [[clips]], 'Spread it'],
    ['a clip that was not found', [[clips[0], undefined]], 'item 1 is undefined'],
    ['a clip that is still JSON', [[THREE.AnimationClip.toJSON(clips[0])]], 'AnimationClip.parse'],
    ['options in place of the controller', [clips, { rootMotion: 'hips' }], 'undefined, options'],
    [
      'a clash, when a clip is missing',
      [[ramp('x', 1), ramp('x', 2)], layer({ states: [state('Run')] })],
      '2 clips are called "x"',
    ],
  ])('%s', (_, rest, cause) => expect(thrown(() => new Animator(makeModel().model, ...rest)).message).toContain(cause));
});

describe('the rest pose', () => {
  const gap = layer({ states: [{ name: 'Empty' }, state('A')] });

  it.each([
    ['the same model', (model) => model],
    ['a copy of it', (model) => model.clone()],
    [
      'a copy that has been through JSON',
      (model) => new THREE.ObjectLoader().parse(model.updateMatrixWorld() ?? model.toJSON()),
    ],
  ])('is the true one for a second animator on %s', (_, pass) => {
    const { model, leg } = makeModel();
    const blink = new THREE.BooleanKeyframeTrack('leg.visible', [0], [false]);
    new Animator(model, [new THREE.AnimationClip('B', 1, [...clips[1].tracks, blink])]).update(0.1);
    expect([leg.position.x, leg.visible]).toEqual([20, false]);
    const second = pass(model);
    const animator = new Animator(second, clips, gap);
    const node = second.getObjectByName('leg');
    expect([node.position.x, node.visible]).toEqual([BIND, true]);
    animator.crossFade('A', 1);
    animator.update(0.5);
    expect(node.position.x).toBe((BIND + 10) / 2);
    animator.dispose();
    expect(node.position.x).toBe(BIND);
  });

  it('is what the game sets between two animators, and leaves no trace', () => {
    const model = person();
    const before = JSON.stringify(bonesOf(model).map(({ userData }) => userData));
    new Animator(model, [wriggle(model)]).dispose();
    expect(JSON.stringify(bonesOf(model).map(({ userData }) => userData))).toBe(before);
    const head = model.getObjectByName('Head').rotateY(1);
    new Animator(model, [standing, wriggle(person())]).update(0.1);
    expect(head.rotation.y).toBeCloseTo(1);
  });
});
