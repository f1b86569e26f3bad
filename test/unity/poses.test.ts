// From Unity's files to the bones of a humanoid on an Animator.
import { readFileSync } from 'node:fs';
import { Animator, humanoid } from 'framechart/three';
import { importClip, importController } from 'framechart/unity';
import { AnimationClip, Euler, Quaternion, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder, realModel } from '../support/models.js';
import { sharedPath } from '../support/shared.js';
import { person } from '../three/humanoid/rigs.js';
import {
  anim,
  asset,
  blendTree,
  controller,
  curve,
  event,
  file,
  key,
  layer,
  machine,
  mask,
  meta,
  modelSettings,
  parameter,
  ref,
  state,
  statesWith,
  textFbx,
  withMeta,
} from './unity-writer.js';

const turn = (bone, z) =>
  new QuaternionKeyframeTrack(
    `${bone.name}.quaternion`,
    [0],
    new Quaternion().setFromEuler(new Euler(0, 0, z)).toArray(),
  );
const place = (node) => node.getWorldPosition(new Vector3());

/** Imports a controller, and starts it on a person with the clips that `clipsFor` makes for its bones. */
function start(text, options, clipsFor, rig?) {
  const model = person('Mixamo', rig);
  const bones = humanoid(model);
  const { controller, warnings } = importController(text, options);
  const animator = new Animator(model, clipsFor(bones), controller, { onWarning: (warning) => warnings.push(warning) });
  animator.update(0);
  return { animator, bones, warnings, controller };
}

describe('Mirror', () => {
  const [PLAIN, MIRRORED] = [asset(1, 1, 3), asset(1, 2, 3)];
  const clips = [0, 1].map((mirror) => ({
    name: `W${mirror}`,
    takeName: 'Wave',
    internalID: mirror + 1,
    firstFrame: 0,
    lastFrame: 15,
    mirror,
  }));
  const options = {
    assets: withMeta(1, 'Hero.fbx', textFbx({ Wave: [0, 1] }), modelSettings(clips)),
    cuts: true,
    clips: { Wave: 'Mine' },
  };
  const waveLeft = (bones) => [new AnimationClip('Mine', 1, [turn(bones.leftUpperArm, 1)])];
  const raised = (bones) => ['left', 'right'].filter((side) => place(bones[`${side}Hand`]).y > 1.7).join();
  const byParameter = { m_Mirror: 1, m_MirrorParameterActive: 1, m_MirrorParameter: 'on' };

  test.each([
    ['nothing', { m_Motion: PLAIN }, 'left'],
    ['a state', { m_Motion: PLAIN, m_Mirror: 1 }, 'right'],
    ['a clip', { m_Motion: MIRRORED }, 'right'],
    ['a state and its clip', { m_Motion: MIRRORED, m_Mirror: 1 }, 'left'],
    ['a blend child', { m_Motion: ref(10) }, 'right'],
    ['a blend child and its state', { m_Motion: ref(10), m_Mirror: 1 }, 'left'],
    ['a blend child, its clip and its state', { m_Motion: ref(11), m_Mirror: 1 }, 'right'],
  ])('on %s decides which hand waves', (_, fields, side) => {
    const trees = [PLAIN, MIRRORED].map((m_Motion, index) => blendTree(10 + index, 0, [{ m_Motion, m_Mirror: 1 }]));
    const { bones, warnings } = start(statesWith([fields], ...trees), options, waveLeft);
    expect([raised(bones), warnings]).toEqual([side, []]);
  });

  test.each([
    ['a plain clip', PLAIN, ['left', 'right']],
    ['a mirrored clip', MIRRORED, ['right', 'left']],
  ])("by a parameter takes the place of the state's, for %s in its own layer or a synced one", (_, m_Motion, sides) => {
    const synced = layer('Synced', 0, {
      m_SyncedLayerIndex: 0,
      m_DefaultWeight: 1,
      m_Motions: [{ m_State: ref(2), m_Motion }],
    });
    const texts = [
      statesWith([{ m_Motion, ...byParameter }]),
      file(
        controller([parameter('on', 'bool')], [layer('Base', 1), synced]),
        machine(1, 'Base', [2]),
        state(2, 'A', [], byParameter),
      ),
    ];
    for (const text of texts) {
      const { animator, bones } = start(text, options, waveLeft);
      const before = raised(bones);
      animator.setBool('on', true);
      animator.update(0.1);
      expect([before, raised(bones)]).toEqual(sides);
    }
  });

  test.each([
    ['a state', { m_Motion: PLAIN, m_Mirror: 1 }],
    ['a clip', { m_Motion: MIRRORED }],
    ['a parameter', { m_Motion: PLAIN, ...byParameter }],
    ['a blend child', { m_Motion: ref(10) }],
    ['the state of a blend tree', { m_Motion: ref(11), m_Mirror: 1 }],
  ])('on %s does nothing to a Generic clip, as in Unity', (_, fields) => {
    const assets = withMeta(1, 'Hero.fbx', textFbx({ Wave: [0, 1] }), modelSettings(clips, 2));
    const trees = [1, 0].map((m_Mirror, index) => blendTree(10 + index, 0, [{ m_Motion: PLAIN, m_Mirror }]));
    const { animator, bones, warnings } = start(statesWith([fields], ...trees), { ...options, assets }, waveLeft);
    animator.setBool('on', true);
    animator.update(0.1);
    expect([raised(bones), warnings]).toEqual(['left', [expect.stringMatching(/state "A": Mirror is left out/)]]);
  });
});

describe('a humanoid mask', () => {
  /** In the order of Unity's AvatarMaskBodyPart, with some bones of each. */
  const PARTS = {
    root: ['hips'],
    body: ['spine', 'chest', 'upperChest'],
    head: ['neck', 'head'],
    leftLeg: ['leftUpperLeg', 'leftFoot', 'leftToes'],
    rightLeg: ['rightUpperLeg', 'rightLowerLeg'],
    leftArm: ['leftShoulder', 'leftUpperArm', 'leftHand'],
    rightArm: ['rightShoulder', 'rightLowerArm', 'rightHand'],
    leftFingers: ['leftThumbMetacarpal', 'leftIndexProximal', 'leftLittleDistal'],
    rightFingers: ['rightThumbDistal', 'rightMiddleProximal', 'rightRingIntermediate'],
  };
  const names = Object.keys(PARTS);
  const words = (on) =>
    names.map((part) => (on.includes(part) ? '01000000' : '00000000')).join('') + '00000000'.repeat(4);
  const text = file(
    controller([], [layer('Base', 0), layer('Top', 1, { m_Mask: asset(2, 31900000), m_DefaultWeight: 1 })]),
    machine(1, 'Top', [2]),
    state(2, 'All', [], { m_Motion: asset(1, 1, 3) }),
  );
  const optionsFor = (on, transforms = {}, animationType = 3) => ({
    assets: [
      ['Hero.fbx.meta', meta(1, modelSettings([{ name: 'All', internalID: 1 }], animationType))],
      ...withMeta(2, 'Upper.mask', file(mask(transforms, words(on)))),
    ],
  });
  const turnAll = (bones) => [
    new AnimationClip(
      'All',
      1,
      Object.values(bones).map((bone) => turn(bone, 0.5)),
    ),
  ];
  const moved = (bones) =>
    Object.values(PARTS)
      .flat()
      .filter((name) => bones[name]?.quaternion.z > 0.1);

  test('moves just the parts that are on', () => {
    const choices = [
      [],
      ...names.flatMap((part) => [[part], names.filter((other) => other !== part)]),
      ['body', 'head', 'leftArm', 'rightArm', 'leftFingers', 'rightFingers'],
      ['root', 'head', 'rightFingers'],
    ];
    for (const on of choices) {
      const { bones, warnings } = start(text, optionsFor(on), turnAll);
      expect([moved(bones), warnings]).toEqual([on.flatMap((part) => PARTS[part]), []]);
    }
  });

  test('suits a model that has no fingers', () => {
    const { bones } = start(text, optionsFor(['leftArm', 'rightFingers']), turnAll, { fingers: false });
    expect(moved(bones)).toEqual(PARTS.leftArm);
  });

  test.each([
    ['Humanoid clips, its body parts', { tail: 0 }, 3, ['leftUpperLeg'], /^$/],
    ['Generic clips, its transforms', { tail: 0, ear: 1 }, 2, ['ear'], /^$/],
    ['Generic clips and no transforms, nothing', {}, 2, undefined, /\(left leg\) is left out: as in Unity/],
  ])('gives, for %s', (_, transforms, animationType, list, pattern) => {
    const { controller, warnings } = importController(text, optionsFor(['leftLeg'], transforms, animationType));
    expect(controller.layers[1].mask).toEqual(list);
    expect(warnings.join()).toMatch(pattern);
  });
});

test('a cut plays its own frames of the take, with its events, and holds its last', () => {
  const chop = {
    name: 'Chop',
    takeName: 'Take 001',
    internalID: 1,
    firstFrame: 24,
    lastFrame: 72,
    events: [event(0.25, 'Hit')],
  };
  const assets = withMeta(1, 'Hero@Moves.fbx', textFbx({ 'Take 001': [0, 4] }, 11), modelSettings([chop]));
  // The hips' Z is the time in the take.
  const take = ({ hips }) => [
    new AnimationClip('Moves', 4, [new VectorKeyframeTrack(`${hips.name}.position`, [0, 4], [0, 1, 0, 0, 1, 4])]),
  ];
  const { animator, bones } = start(statesWith([{ m_Motion: asset(1, 1, 3) }]), { assets, cuts: true }, take);
  let hits = 0;
  animator.addEventListener('event', () => hits++);
  const seen = [0, 0.375, 0.25, 5].map((seconds) => {
    animator.update(seconds);
    return [bones.hips.position.z, hits];
  });
  expect(seen).toEqual([
    [1, 0],
    [1.375, 0],
    [1.625, 1],
    [3, 1],
  ]);
});

const walking = sharedPath('unity/controllers/nicholas-maltbie+OpenKCC/clips/Walking.fbx.meta');

test.skipIf(!walking || !modelsFolder)(
  "a Mixamo rig's T pose, as Unity itself wrote it down, is a T pose on Mixamo's model",
  async () => {
    const bone = /- name: (mixamorig:\w+)\s+parentName: .*\s+position: (\{.*\})\s+rotation: (\{.*\})/g;
    const rows = [...readFileSync(walking, 'utf8').matchAll(bone)];
    const curves = (column) => rows.map((row) => curve(row[1], [{ ...key(0, [0, 0, 0, 0]), value: row[column] }]));
    const { clip } = importClip(file(anim('T', 1, { m_PositionCurves: curves(2), m_RotationCurves: curves(3) })));
    const { model } = await realModel('rigs/Mixamo.glb');
    const at = (name) => place(model.getObjectByName(`mixamorig${name}`));
    const limbs = [
      'LeftArm LeftHand',
      'RightArm RightHand',
      'LeftUpLeg LeftFoot',
      'RightUpLeg LeftUpLeg',
      'Hips Head',
      'LeftFoot LeftToeBase',
    ];
    // Measured from the hips' parent, which this file has turned.
    const top = model.getObjectByName('mixamorigHips').parent;
    new Animator(model, [AnimationClip.parse(clip)], undefined, { onWarning: () => {} }).update(0);
    const directions = limbs.map((limb) => {
      const [from, to] = limb.split(' ').map((name) => top.worldToLocal(at(name)));
      return to.sub(from).normalize();
    });
    const wanted = [
      [1, 0, 0],
      [-1, 0, 0],
      [0, -1, 0],
      [1, 0, 0],
      [0, 1, 0],
    ];
    for (const [index, axis] of wanted.entries())
      expect(directions[index].dot(new Vector3(...axis))).toBeGreaterThan(0.97);
    expect(directions[5].z).toBeGreaterThan(0.5);
  },
);
