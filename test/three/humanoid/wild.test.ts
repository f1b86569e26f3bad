import { loadCharacter } from 'framechart/load';
import { Animator, humanoid, retarget } from 'framechart/three';
import { AnimationClip, AnimationMixer, Object3D, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';
import { describe, expect, test } from 'vitest';
import { bvh, file } from '../../load/writers.js';
import { modelsFolder, realModel } from '../../support/models.js';
import { addBone, anonymise, bonesOf, person, placeOf, relax, skin, truthOf, turn, wrap } from './rigs.js';
import { cmu, MAKEHUMAN, makeHuman, mmd } from './wild-rigs.js';

const ids = (bones, only = /./) =>
  Object.fromEntries(
    Object.entries(bones).flatMap(([part, bone]) => (only.test(part) ? [[part, `${bone.name} ${bone.id}`]] : [])),
  );
const expectTruth = (model, only) => expect(ids(humanoid(model), only)).toEqual(ids(truthOf(model), only));
const refusal = (message) => expect.objectContaining({ code: 'NOT_HUMANOID', message: expect.stringMatching(message) });
const degrees = (a, b) => (a.angleTo(b) * 180) / Math.PI;
const way = (from, to) => placeOf(to).sub(placeOf(from));

/** Bends a person forward at each joint by these degrees, alike on both sides. */
function pose(model, { hips = 0, spine = 0, neck = 0, thighs = 0, knees = 0, ankles = 0, arms = 0 }) {
  const bones = truthOf(relax(model, { arms: 85, elbows: 15 }));
  for (const side of ['left', 'right'])
    for (const [part, angle] of Object.entries({ Foot: ankles, LowerLeg: knees, UpperLeg: -thighs, UpperArm: -arms }))
      turn(bones[side + part], [1, 0, 0], angle);
  for (const [part, angle] of Object.entries({ neck, spine, hips })) turn(bones[part], [1, 0, 0], angle);
  return model;
}

/** A clip that holds the model as it stands, with a place for the bones that `moves` picks. */
function held(model, moves = () => false) {
  const twice = (value) => [...value, ...value];
  const tracks = bonesOf(model).flatMap((bone) => [
    new QuaternionKeyframeTrack(`${bone.name}.quaternion`, [0, 1], twice(bone.quaternion)),
    ...(moves(bone) ? [new VectorKeyframeTrack(`${bone.name}.position`, [0, 1], twice(bone.position))] : []),
  ]);
  return new AnimationClip('Held', 1, tracks);
}

function play(model, clip, time = 0) {
  const mixer = new AnimationMixer(model);
  mixer.clipAction(clip).play();
  mixer.update(time);
  return mixer;
}

function unskinned(model) {
  model.traverse((node) => Object.assign(node, { skeleton: undefined }));
  return model;
}

const POSES = {
  crouching: { hips: 35, spine: 25, thighs: 120, knees: 120, ankles: -35, arms: 70 },
  crawling: { hips: 85, neck: -40, thighs: 85, knees: 90, ankles: 50, arms: 85 },
  'picking something up': { hips: 80, thighs: 95, knees: 25, arms: 80 },
  'sitting with arms held out': { thighs: 90, arms: 90 },
  'lying on its back with limbs in the air': { hips: -90, thighs: 80, knees: 30, arms: 90 },
  'lying face down with pointed toes': { hips: 90, knees: 10, ankles: 65 },
  bowing: { spine: 40, neck: 45 },
};

describe('a skeleton with no skin has its bones found', () => {
  describe.each(Object.entries(POSES))('%s', (_, angles) => {
    test('by name', () => expectTruth(pose(person('Mixamo'), angles)));
    test('by shape', () => expectTruth(anonymise(pose(person(), angles))));
  });

  test.skipIf(!modelsFolder).each(['rigs/Mannequin.glb', 'Knight.glb', 'rigs/mixamo-clips/Sword And Shield Death.fbx'])(
    'in frames of every clip of %s',
    async (name) => {
      const { model, clips } = await realModel(name);
      const bones = ids(humanoid(model));
      unskinned(model);
      for (const clip of clips) {
        for (const share of [0.3, 0.95]) {
          const mixer = play(model, clip, share * clip.duration);
          expect(ids(humanoid(model)), clip.name).toEqual(bones);
          mixer.stopAllAction();
        }
      }
    },
  );

  test('where only the head is a bone, as in a glTF file with no other skin', () => {
    const model = person('Mixamo');
    const plain = (bone) => {
      const node = bone.userData.truth === 'head' ? bone.clone(false) : new Object3D().copy(bone, false);
      for (const child of bone.children) node.add(plain(child));
      return node;
    };
    const names = (bones) => Object.entries(bones).map(([part, { name }]) => `${part} ${name}`);
    expect(names(humanoid(skin(plain(model)))).sort()).toEqual(names(truthOf(model)).sort());
  });
});

test.skipIf(!modelsFolder)('the fox is refused in frames of all its clips, with no skin or names', async () => {
  const { model, clips } = await realModel('rigs/Fox.glb');
  for (const clip of clips) {
    const mixer = play(model, clip, 0.5 * clip.duration);
    for (const each of [model.clone(), anonymise(model.clone())])
      expect(() => humanoid(unskinned(each)), clip.name).toThrow(refusal(/four legs/));
    mixer.stopAllAction();
  }
});

describe('an MMD skeleton with long pigtails', () => {
  describe.each([3, 4, 6, 12])('of %i bones', (links) => {
    test.each([{}, { suffix: true }, { extended: false }, { fingers: false }])('has the right map: %o', (options) =>
      expectTruth(mmd({ links, ...options })),
    );
    test.each([true, false])('has its arms and head found with no names (fingers: %s)', (fingers) =>
      expectTruth(anonymise(mmd({ links, fingers, extended: false })), /^(hips|spine|head)$|(Arm|Hand|Leg|Foot)$/),
    );
  });

  test('moves the legs that its skin follows', () => {
    const [source, target] = [person(), skin(mmd())];
    const clip = held(pose(person(), { thighs: 60, knees: 60 }));
    play(target, retarget([clip], source, target)[0]);
    play(source, clip);
    const [from, to] = [source, target].map(truthOf);
    expect(to.leftUpperLeg.name).toBe('左足D');
    expect(degrees(way(from.leftUpperLeg, from.leftLowerLeg), way(to.leftUpperLeg, to.leftLowerLeg))).toBeLessThan(3);
  });
});

describe.each(Object.keys(MAKEHUMAN))("MakeHuman's %s skeleton, with joints in the body's middle,", (version) => {
  test('has the right map', () => expectTruth(makeHuman(version)));
  test('has its limbs found with no names', () => expectTruth(anonymise(makeHuman(version)), /(Arm|Hand|Leg|Foot)$/));

  test('raises the left leg of another rig, from a file with Z up', () => {
    const zUp = (model) => wrap(model, (inner) => inner.rotateX(Math.PI / 2));
    const [kicking, target] = [makeHuman(version), person()];
    turn(truthOf(kicking).leftUpperLeg, [1, 0, 0], -80);
    play(target, retarget([held(kicking)], zUp(makeHuman(version)), target)[0]);
    const [from, to] = [kicking, target].map(truthOf);
    expect(degrees(way(from.leftUpperLeg, from.leftFoot), way(to.leftUpperLeg, to.leftFoot))).toBeLessThan(3);
  });

  test('faces +Z with its left at +X, from a BVH file', async () => {
    const rig = makeHuman(version);
    const text = bvh(
      truthOf(rig).hips,
      held(rig, () => true),
      { units: 10 },
    );
    const { model } = await loadCharacter(file('walk.bvh', text));
    const bones = humanoid(model);
    expect(bones.leftUpperLeg.name).toBe(truthOf(rig).leftUpperLeg.name);
    expect(degrees(way(bones.rightHand, bones.leftHand), new Vector3(1, 0, 0))).toBeLessThan(1);
    expect(way(bones.leftFoot, bones.leftToes).z).toBeGreaterThan(0.1);
  });
});

describe("CMU's wrists", () => {
  const bendOf = ({ leftLowerArm, leftHand }, tip) => degrees(way(leftLowerArm, leftHand), way(leftHand, tip));

  test("bend in the fingers' base", () => {
    const [source, bent, target] = [cmu(), cmu(), person()];
    turn(bent.getObjectByName('LeftFingerBase'), [0, 0, 1], -40);
    play(target, retarget([held(bent)], source, target)[0]);
    const bones = truthOf(target);
    expect(Math.abs(bendOf(bones, bones.leftMiddleProximal) - 40)).toBeLessThan(4);
  });

  test('stay above the thumb in a skinned model', () =>
    expect(humanoid(skin(cmu())).leftHand.name).toBe('mixamorig1LeftHand'));

  test.skipIf(!modelsFolder)('bend as far on another rig as in the file', async () => {
    const path = `${modelsFolder}wild/cmu-01_01.bvh`;
    const [source, target] = [await loadCharacter(path), await loadCharacter(`${modelsFolder}rigs/Male.glb`, [path])];
    const [from, to] = [source, target].map(({ model }) => humanoid(model));
    const bends = [0.2, 0.4, 0.6, 0.8].map((share) => {
      for (const { model, clips } of [source, target]) play(model, clips[0], share * clips[0].duration);
      return [bendOf(from, source.model.getObjectByName('LFingers')), bendOf(to, to.leftMiddleProximal)];
    });
    expect(Math.max(...bends.map(([wanted]) => wanted))).toBeGreaterThan(35);
    for (const [wanted, got] of bends) expect(Math.abs(got - wanted)).toBeLessThan(1);
  });
});

describe('a map that is no body is refused, with the bones at fault', () => {
  const swap = (bones, ...parts) => {
    for (const part of parts) {
      const [a, b] = [bones[`left${part}`], bones[`right${part}`]];
      [a.name, b.name] = [b.name, a.name];
    }
  };
  const ARMS = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand'];
  const LEGS = ['UpperLeg', 'LowerLeg', 'Foot', 'Toes'];

  test.each([[(bones) => swap(bones, ...ARMS), /left arm is on the side of its right leg/]])('%#', (spoil, message) => {
    const model = person('Unity', { fingers: false });
    spoil(truthOf(model));
    expect(() => humanoid(model)).toThrow(refusal(message));
  });

  const oddBuilds = [
    [(bones) => bones.head.attach(bones.leftShoulder), /leftUpperArm hangs from its head/],
    [(bones) => bones.leftLowerLeg.position.multiplyScalar(0.3), /legs differ in length/],
    [(bones) => bones.rightHand.position.multiplyScalar(0.1), /right arm does not bend near its middle/],
  ];

  test.each(oddBuilds)('where a bone with no telling name gives an odd build: %#', (spoil, message) => {
    const model = person('Unity', { fingers: false });
    const bones = truthOf(model);
    spoil(bones);
    const unnamed = { head: bones.head, leftLowerLeg: bones.leftLowerLeg, rightHand: bones.rightHand };
    for (const [i, bone] of Object.values(unnamed).entries()) bone.name = `Bone${i}`;
    const given = { ...unnamed, leftUpperLeg: bones.leftUpperLeg, leftFoot: bones.leftFoot };
    expect(() => humanoid(model, { bones: given })).toThrow(refusal(message));
  });

  test.each([
    ...oddBuilds,
    [(bones) => [bones.leftUpperLeg, bones.rightUpperLeg].map(({ position }) => position.setX(0))],
  ])('but not a cartoon whose names vouch for it: %#', (spoil) => {
    const model = person('Unity', { fingers: false });
    spoil(truthOf(model));
    expectTruth(model);
  });

  test('nor a rig whose left and right are named the wrong way round', () => {
    const model = person('Unity', { fingers: false });
    swap(truthOf(model), ...ARMS, ...LEGS);
    expect(humanoid(model).leftHand.name).toBe('LeftHand');
  });

  test('where shape alone finds only stumps for arms', () => {
    const model = person('Unity', { fingers: false });
    for (const side of ['left', 'right']) truthOf(model)[`${side}Shoulder`].scale.setScalar(0.2);
    expect(() => humanoid(anonymise(model))).toThrow(refusal(/arm is too short for its back/));
  });

  test('unless the user has named those bones', () => {
    const model = person();
    const bones = truthOf(model);
    bones.head.attach(bones.leftShoulder);
    bones.head.name = 'Bone0';
    const given = { head: bones.head, leftUpperArm: bones.leftUpperArm };
    expect(humanoid(model, { bones: given })).toMatchObject(given);
  });

  test('but not one that a negative scale has mirrored', () =>
    expectTruth(wrap(person(), (inner) => inner.scale.setX(-1))));
});

test.each([
  ['腰', '足', '尾1', '耳1'],
  ['Таз', 'Нога', 'Хвост1', 'Ухо1'],
  ['골반', '다리', '꼬리', '귀'],
])('in a rig with %s and %s, %s is not driven by %s', async (root, leg, tail, ear) => {
  const animal = (name, last) => {
    const top = addBone(new Object3D(), root, 0, 1, 0);
    for (const each of [leg, last]) addBone(addBone(top, each, 0, 1, 1), `${each}_End`, 0, 1, 2);
    return file(
      name,
      bvh(
        top,
        held(top, () => true),
      ),
    );
  };
  const { clips, report } = await loadCharacter(animal('cat.bvh', tail), [animal('ears.bvh', ear)]);
  const moved = new Set(clips[1].tracks.map(({ name }) => name.split('.')[0]));
  expect([...moved]).toEqual([root, leg]);
  expect(report.find(({ kind }) => kind === 'unbound').tracks).toContain(`${ear}.quaternion`);
});

describe('an Animator', () => {
  function warningsOf(model, ...clips) {
    const warnings = [];
    new Animator(model, clips, undefined, { onWarning: (text) => warnings.push(text) });
    return warnings;
  }
  const hipsAt = (...places) =>
    new AnimationClip('Walk', 2, [new VectorKeyframeTrack('Hips.position', [0, 1, 2], places.flat())]);
  const restingAt = (...place) => {
    const model = person();
    truthOf(model).hips.position.set(...place);
    return model;
  };

  test.each([
    ['a ten-minute walk', restingAt(0, 0.95, 0.05), hipsAt([0, 0.95, 0], [0, 0.95, 420], [0, 0.95, 840])],
    ['a long fall', person(), hipsAt([0, 0.98, 0], [0, -40, 0], [0, -160, 0])],
    ['hips that rest at the origin', restingAt(0, 0.01, 0), hipsAt([0, 1, 0], [0, 1, 1], [0, 1, 2])],
    ['hips that were saved far away', restingAt(0, 1, 60), hipsAt([0, 1, 0], [0, 1, 0.1], [0, 1, 0])],
    ['a clip that kneels throughout', person(), held(pose(person(), { thighs: 70, knees: 155 }))],
    ['a clip that stands, in a file saved kneeling', pose(person(), { knees: 155 }), held(person())],
    ['a zero pose with the legs straight up', pose(person(), { thighs: 180 }), held(person(), () => true)],
  ])('does not warn of %s', (_, model, clip) => expect(warningsOf(model, clip)).toEqual([]));

  test.each([100, 0.01])('warns of a clip whose only places, those of the hips, are %f times off', (factor) => {
    const place = [0, 0.98 * factor, 0];
    expect(warningsOf(person(), hipsAt(place, place, place)).join()).toContain('other units');
  });

  test
    .skipIf(!modelsFolder)
    .each(['rigs/Fox.glb', 'wild/RobotExpressive.glb', 'wild/Woman.gltf', 'wild/cmu-01_01.bvh'])(
    "does not warn of %s's own clips",
    async (name) => {
      const { model, clips } = await loadCharacter(modelsFolder + name);
      expect(warningsOf(model, ...clips)).toEqual([]);
    },
  );
});
