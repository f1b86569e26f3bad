import { humanoid } from 'framechart/three';
import { AnimationMixer, Bone, Group, Mesh } from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import { createKnight } from '../../../src/demo/knight/index.js';
import { modelsFolder, REAL_RIGS, realBones, realModel } from '../../support/models.js';
import {
  addBone,
  addClutter,
  addTwists,
  anonymise,
  person,
  placeOf,
  relax,
  removeBone,
  SCHEMES,
  scrambleAxes,
  skin,
  truthOf,
  turn,
  wrap,
} from './rigs.js';

const ids = (bones) =>
  Object.fromEntries(Object.entries(bones).map(([part, bone]) => [part, `${bone.name} ${bone.id}`]));
const expectTruth = (model) => expect(ids(humanoid(model))).toEqual(ids(truthOf(model)));

const ALTERED = {
  'as it is': (model) => model,
  'with random bone axes': scrambleAxes,
  'in an A pose with bent elbows and knees': (model) => relax(model, { elbows: 35, knees: 25, legs: 8 }),
  'with its arms hanging': (model) => relax(model, { arms: 85 }),
  'with twist bones in its limbs': addTwists,
  'with hair, wings, a skirt, a tail, a sword and handles': addClutter,
  'in centimetres with Z up': (model) => wrap(model, (inner) => inner.rotateX(Math.PI / 2).scale.setScalar(100)),
  'facing backward': (model) => wrap(model, (inner) => inner.rotateY(Math.PI)),
  'placed, turned and scaled in a scene': (model) => {
    new Group().add(model).rotateZ(1).translateX(40);
    model.rotateY(2).scale.set(3, 2, 3);
    return model;
  },
  'with no neck and no shoulders': (model) => {
    for (const part of ['neck', 'leftShoulder', 'rightShoulder']) removeBone(truthOf(model)[part]);
    return model;
  },
  'with legs on a pelvis of their own': (model) => {
    const { hips, leftUpperLeg, rightUpperLeg } = truthOf(model);
    addBone(hips, 'pelvis2', 0, 0.96, 0).attach(leftUpperLeg).attach(rightUpperLeg);
    return model;
  },
  'with legs that hang from the root': (model) => {
    const { hips, leftUpperLeg, rightUpperLeg } = truthOf(model);
    hips.parent.attach(leftUpperLeg).attach(rightUpperLeg);
    return model;
  },
  'with hip joints of no length, as in a BVH file': (model) => {
    const { hips, leftUpperLeg, rightUpperLeg } = truthOf(model);
    addBone(hips, 'LHipJoint', 0, 0.98, 0).attach(leftUpperLeg);
    addBone(hips, 'RHipJoint', 0, 0.98, 0).attach(rightUpperLeg);
    return model;
  },
};

describe('every bone is found', () => {
  describe.each(Object.entries(ALTERED))('%s', (_, alter) => {
    test.each(Object.keys(SCHEMES))('with the names of %s', (scheme) => expectTruth(alter(person(scheme))));
    test('with meaningless names', () => expectTruth(anonymise(alter(person()))));
    test('with meaningless names and no fingers', () =>
      expectTruth(anonymise(alter(person('Unity', { fingers: false })))));
  });

  test("in the demo's knight, who has one spine bone and no toes", () => {
    const bones = humanoid(createKnight('hero'));
    expect([bones.spine.name, bones.head.name, bones.leftHand.name, bones.rightFoot.name]).toEqual([
      'chest',
      'head',
      'handL',
      'footR',
    ]);
    expect(Object.keys(bones)).toHaveLength(15);
  });

  test('in a Biped, whose legs hang from the spine and whose collarbones hang from the neck', () => {
    const model = person('3ds Max');
    const bones = truthOf(model);
    bones.spine.attach(bones.leftUpperLeg).attach(bones.rightUpperLeg);
    bones.neck.attach(bones.leftShoulder).attach(bones.rightShoulder);
    // Turning the spine must not swing the legs, so it starts one bone higher.
    const { upperChest, ...rest } = bones;
    expect(ids(humanoid(model))).toEqual(ids({ ...rest, spine: bones.chest, chest: upperChest }));
  });

  test('where the feet hang from the root', () => {
    const model = person('Rigify');
    const { hips, leftFoot, rightFoot } = truthOf(model);
    hips.parent.attach(leftFoot).attach(rightFoot);
    expectTruth(model);
  });

  test("among Rigify's controls and mechanism, whose names are much the same", () => {
    const model = person('Rigify');
    for (const prefix of ['ORG-', 'MCH-', '']) {
      const copy = person('Rigify');
      copy.traverse((node) => Object.assign(node, { name: node.name.replace('DEF-', prefix), userData: {} }));
      model.children[0].children.unshift(Object.assign(copy.children[0].children[0], { parent: model.children[0] }));
    }
    expectTruth(model);
  });

  test('where the forearms end in a bone with no telling name', () => {
    const model = person('Mixamo', { fingers: false });
    for (const hand of ['leftHand', 'rightHand']) truthOf(model)[hand].name = `${hand[0]}Tip`;
    expectTruth(model);
  });

  test('with no names, under a thousand bones of hair', () => {
    const model = person();
    for (let strand = 0; strand < 100; strand++) {
      const [x, z] = [Math.sin(strand), Math.cos(strand)].map((value) => 0.12 * value);
      for (let bone = truthOf(model).head, n = 0; n < 10; n++)
        bone = addBone(bone, `Hair${strand}_${n}`, x, 1.7 - 0.07 * n, z);
    }
    expectTruth(anonymise(model));
  });

  test('past the bones within a palm', () => {
    const model = person('Unreal');
    const bones = truthOf(model);
    for (const finger of ['Index', 'Middle', 'Ring', 'Little']) {
      const knuckle = bones[`left${finger}Proximal`];
      const at = placeOf(bones.leftHand).lerp(placeOf(knuckle), 0.35);
      addBone(bones.leftHand, knuckle.name.replace('01', 'metacarpal'), ...at.toArray()).attach(knuckle);
    }
    expectTruth(model);
    expectTruth(anonymise(model));
  });

  test('in a skeleton given by its top bone, and in one of plain nodes', () => {
    const bones = truthOf(person('Mixamo'));
    expect(ids(humanoid(bones.hips))).toEqual(ids(bones));
    const plain = (bone) => new Group().copy(bone, false).add(...bone.children.map(plain), new Mesh());
    expect(humanoid(plain(bones.hips.parent)).rightLowerLeg.name).toBe('mixamorig1RightLeg');
  });

  test('in a model that was saved on all fours', () => {
    const model = skin(anonymise(person()));
    const bones = truthOf(relax(model, { arms: 90 }));
    for (const part of ['leftUpperArm', 'rightUpperArm', 'leftUpperLeg', 'rightUpperLeg'])
      turn(bones[part], [1, 0, 0], -90);
    turn(bones.hips, [1, 0, 0], 90);
    expectTruth(model);
  });
});

describe('corrections', () => {
  test('name a bone, by node or by the name in the modelling tool, or say that there is none', () => {
    const model = person('Mixamo');
    const { neck, chest } = truthOf(model);
    const found = humanoid(model, { bones: { head: neck, spine: 'mixamorig1:Spine1', leftToes: null } });
    expect([found.head, found.spine, found.leftToes, found.neck]).toEqual([neck, chest, undefined, undefined]);
    expect(new Set(Object.values(found)).size).toBe(Object.keys(found).length);
    expectTruth(model);
  });

  test('stay with the model and its clones when kept', () => {
    const model = person();
    humanoid(model, { bones: { head: 'Head_End', neck: null }, keep: true });
    for (const each of [model, new Group().add(clone(model))]) {
      expect(humanoid(each).head).toBe(each.getObjectByName('Head_End'));
      expect(humanoid(each).neck).toBeUndefined();
    }
    expect(humanoid(model, { bones: { head: 'Head' } }).head.name).toBe('Head');
  });

  test.each([
    [{ leftArm: 'LeftHand' }, /"leftArm" is not a humanoid bone/],
    [{ lefthand: 'LeftHand' }, /Did you mean "leftHand"/],
    [{ head: 'Noggin' }, /"head" is "Noggin", which is not a bone of this model/],
    [{ head: new Bone() }, /not a bone of this model/],
    [{ hips: null }, /cannot be null/],
    [{ neck: 'Head', head: 'Head' }, /"head" is the same bone as its "neck"/],
  ])('that make no sense are refused, and not kept: %#', (bones, message) => {
    const model = person();
    expect(() => humanoid(model, { bones, keep: true })).toThrow(message);
    expectTruth(model);
  });
});

describe('what is no humanoid is refused, with the reason', () => {
  const refusal = (message) =>
    expect.objectContaining({ code: 'NOT_HUMANOID', message: expect.stringMatching(message) });

  test('a mesh', () => expect(() => humanoid(new Mesh())).toThrow(refusal(/no skeleton/)));

  test('a body with no hands', () => {
    const model = person();
    for (const hand of ['leftHand', 'rightHand']) truthOf(model)[hand].removeFromParent();
    expect(() => humanoid(model)).toThrow(refusal(/no hands/));
  });

  test('a snake', () => {
    const model = new Group();
    for (let bone = model, n = 0; n < 30; n++) bone = addBone(bone, `Spine${n}`, 0, 0, n);
    expect(() => humanoid(model)).toThrow(refusal(/no pair of arms and of legs/));
  });

  test("a dog with a person's bone names", () => {
    const model = relax(person('3ds Max'), { arms: 90 });
    const bones = truthOf(model);
    for (const part of ['leftUpperArm', 'rightUpperArm', 'leftUpperLeg', 'rightUpperLeg'])
      turn(bones[part], [1, 0, 0], -90);
    turn(bones.hips, [1, 0, 0], 90);
    expect(() => humanoid(model)).toThrow(refusal(/four legs/));
  });

  test.skipIf(!modelsFolder)('the fox, whatever its names', async () => {
    const { model } = await realModel('rigs/Fox.glb');
    expect(() => humanoid(model)).toThrow(refusal(/four legs/));
    expect(() => humanoid(anonymise(model))).toThrow(refusal(/four legs/));
  });
});

describe.skipIf(!modelsFolder).each(Object.keys(REAL_RIGS))('%s', (file) => {
  test('has its bones found by name', async () => {
    const { model } = await realModel(file);
    expect(ids(humanoid(model))).toMatchObject(ids(realBones(file, model)));
  });

  test('has the same bones found with no names and random axes', async () => {
    const { model } = await realModel(file);
    const bones = humanoid(model);
    expect(Object.keys(bones).length).toBeGreaterThan(17);
    scrambleAxes(anonymise(model));
    expect(ids(humanoid(model))).toEqual(ids(bones));
  });

  test('has the same bones in the middle of a clip', async () => {
    const { model, clips } = await realModel(file);
    const bones = humanoid(model);
    const mixer = new AnimationMixer(model);
    for (const clip of clips.filter((_, index) => index % 4 === 0)) {
      mixer.stopAllAction().clipAction(clip).play();
      mixer.update(clip.duration * 0.6);
      expect(ids(humanoid(model)), clip.name).toEqual(ids(bones));
    }
  });
});
