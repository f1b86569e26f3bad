import { Animator, retarget } from 'framechart/three';
import {
  AnimationClip,
  AnimationMixer,
  AnimationUtils,
  BufferAttribute,
  Group,
  InterpolateDiscrete,
  Mesh,
  NumberKeyframeTrack,
  Quaternion,
  QuaternionKeyframeTrack,
  Vector3,
  VectorKeyframeTrack,
} from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import { createKnight, knightClips } from '../../../src/demo/knight/index.js';
import {
  addBone,
  addClutter,
  addTwists,
  anonymise,
  bonesOf,
  person,
  placeOf,
  relax,
  removeBone,
  scrambleAxes,
  skin,
  truthOf,
  turn,
  wrap,
} from '../humanoid/rigs.js';
import { alteredExercise, exercise, recordClip } from './exercise.js';
import { film, judge, watch } from './judge.js';

const same = (model) => model;
const frameOf = (model) => (model.children[0].isBone ? model : model.children[0]);
const CLOSE = {
  arms: 0.5,
  legs: 0.5,
  meanLegs: 0.5,
  legTurns: 5,
  head: 3,
  turns: 5,
  fingers: 1,
  stretch: 1e-4,
  rise: 0.03,
  bob: 0.02,
  travel: 0.03,
  feet: 0.02,
};

const FROM_ALTERED = { arms: 1.5, legs: 1.5, meanLegs: 1.5, fingers: 2 };

function expectWithin(errors, limits = CLOSE) {
  const over = Object.entries(errors).filter(([name, value]) => !(value <= limits[name]));
  expect(Object.fromEntries(over)).toEqual({});
}

const moveTo =
  (parent, ...parts) =>
  (model) => {
    const bones = truthOf(model);
    for (const part of parts) (bones[parent] ?? bones.hips.parent).attach(bones[part]);
    return model;
  };

/** Gives the right arm and leg a negative scale, as a rig mirrored in a modelling tool has. */
function mirrorRightSide(model) {
  for (const top of [truthOf(model).rightShoulder, truthOf(model).rightUpperLeg]) {
    top.scale.x = -1;
    for (const bone of bonesOf(top).slice(1)) bone.position.x *= -1;
  }
  return model;
}

function slouch(model) {
  const bones = truthOf(relax(model, { arms: 70, elbows: 80, knees: 40 }));
  for (const [part, axis, angle] of [
    ['head', [0, 1, 0], 50],
    ['spine', [1, 0, 0], 40],
    ['leftHand', [1, 0, 0], 80],
    ['hips', [0.3, 1, 0.2], 70],
  ])
    turn(bones[part], axis, angle);
  bones.hips.position.add(new Vector3(1, -0.4, 2));
  return model;
}

// The first function changes how the rig is built, and the second how it rests. Last come any limits of its own.
const RIGS = {
  'random bone axes': [scrambleAxes],
  'meaningless names and random axes': [(model) => scrambleAxes(anonymise(model), 5)],
  'an A pose': [scrambleAxes, relax],
  'hanging arms': [same, (model) => relax(model, { arms: 90 })],
  'bent elbows and knees, and legs apart': [
    scrambleAxes,
    (model) => relax(model, { elbows: 50, knees: 45, legs: 20 }),
    { legs: 6, legTurns: 6 },
  ],
  'palms that face forward, and curled fingers': [
    same,
    (model) => {
      const bones = truthOf(model);
      for (const part of ['leftIndexProximal', 'leftIndexIntermediate']) turn(bones[part], [0, 0, 1], -40);
      for (const part of ['leftHand', 'rightHand']) turn(bones[part], [1, 0, 0], -90);
    },
  ],
  'centimetres and Z up': [(model) => wrap(model, (inner) => inner.rotateX(Math.PI / 2).scale.setScalar(100))],
  'its back to the camera': [(model) => wrap(model, (inner) => inner.rotateY(Math.PI))],
  'an armature at an angle': [(model) => wrap(model, (inner) => inner.rotateY(0.6))],
  'a place, a turn and a scale in a scene': [
    (model) => {
      new Group().add(model).rotateX(1).translateY(9);
      model.rotateY(2).translateX(5).scale.setScalar(3);
      return model;
    },
  ],
  'twist bones': [(model) => scrambleAxes(addTwists(model))],
  'hair, wings, a skirt, a tail and a sword': [addClutter],
  'a mirrored right side': [mirrorRightSide],
  'legs on the root': [moveTo('root', 'leftUpperLeg', 'rightUpperLeg')],
  'feet on the root': [moveTo('root', 'leftFoot', 'rightFoot')],
  'shoulders and legs on the root': [
    moveTo('root', 'leftShoulder', 'rightShoulder', 'leftUpperArm', 'leftUpperLeg', 'rightUpperLeg'),
  ],
  'a skin, saved in the middle of a clip': [(model) => skin(scrambleAxes(model)), slouch],
  'a skin, and hips at the top, saved in the middle of a clip': [
    (model) => {
      removeBone(model.children[0]);
      return skin(scrambleAxes(model));
    },
    slouch,
  ],
};

describe.each(Object.entries(RIGS))('a rig with %s', (_, [build, rest = same, legs = {}]) => {
  test('takes a clip', () => {
    const [source, target] = [person('Mixamo'), build(person('Unreal'))];
    const watched = watch(target, truthOf(target), frameOf(target));
    rest(target);
    const clip = exercise(source);
    const [result] = retarget([clip], source, target);
    expectWithin(judge(watch(source, truthOf(source)), clip, watched, result), { ...CLOSE, stretch: 0.01, ...legs });
  });

  test('gives a clip', () => {
    const { model, clip } = alteredExercise(() => person('Unreal'), build, rest);
    const [plain, target] = [person('Unreal'), person('Mixamo')];
    const [result] = retarget([clip], model, target);
    expectWithin(judge(watch(plain, truthOf(plain)), exercise(plain), watch(target, truthOf(target)), result), {
      ...CLOSE,
      ...FROM_ALTERED,
      ...legs,
    });
  });
});

describe('rigs of other proportions', () => {
  const without = (...parts) => {
    const model = person('Unreal', { fingers: false });
    for (const part of parts) removeBone(truthOf(model)[part]);
    return model;
  };
  const stubby = () => {
    const model = person('VRoid');
    for (const side of ['left', 'right'])
      for (const part of ['LowerLeg', 'Foot']) truthOf(model)[side + part].position.y += 0.2;
    truthOf(model).hips.position.y -= 0.4;
    return model;
  };
  const longBack = () => {
    const model = person('Daz');
    for (const part of ['chest', 'upperChest', 'head']) {
      const bone = truthOf(model)[part];
      addBone(bone.parent, `${bone.parent.name}2`, ...placeOf(bone).lerp(placeOf(bone.parent), 0.5)).attach(bone);
    }
    return model;
  };
  const biped = () =>
    moveTo(
      'neck',
      'leftShoulder',
      'rightShoulder',
    )(moveTo('spine', 'leftUpperLeg', 'rightUpperLeg')(person('3ds Max')));

  // The exercise starts on straight legs, where a centimetre at the foot is many degrees at the knee.
  const OTHER_LEGS = { legs: 45, legTurns: 45, meanLegs: 8 };

  test.each([
    [
      'no neck, shoulders, toes or fingers',
      () => without('neck', 'leftShoulder', 'rightShoulder', 'leftToes', 'rightToes'),
      OTHER_LEGS,
    ],
    ['one bone in the back', () => without('chest', 'upperChest')],
    ['five bones in the back and two in the neck', longBack],
    ['short legs', stubby, OTHER_LEGS],
    ["3ds Max's hierarchy", biped, OTHER_LEGS],
  ])('with %s give and take clips', (_, make, legs = {}) => {
    for (const [source, target] of [
      [make(), person()],
      [person(), make()],
    ]) {
      const clip = exercise(source);
      const [result] = retarget([clip], source, target);
      const errors = judge(watch(source, truthOf(source)), clip, watch(target, truthOf(target)), result);
      expectWithin(errors, { ...CLOSE, head: 12, rise: 0.051, ...legs });
    }
  });

  test("the demo's knight, whose arms hang, gives his clips to a person", () => {
    const [knight, target] = [createKnight(), person()];
    const bones = { hips: 'hips', head: 'head' };
    for (const side of ['left', 'right']) {
      const names = {
        UpperArm: 'upperArm',
        LowerArm: 'forearm',
        Hand: 'hand',
        UpperLeg: 'thigh',
        LowerLeg: 'shin',
        Foot: 'foot',
      };
      for (const [part, name] of Object.entries(names)) bones[side + part] = name + side[0].toUpperCase();
    }
    const watched = watch(
      knight,
      Object.fromEntries(Object.entries(bones).map(([part, name]) => [part, knight.getObjectByName(name)])),
    );
    retarget(knightClips, knight, target).forEach((result, index) => {
      const { arms, meanLegs, head } = judge(watched, knightClips[index], watch(target, truthOf(target)), result, 8);
      expectWithin({ arms, meanLegs, head }, { arms: 1.5, meanLegs: 5, head: 10 });
    });
  });
});

describe('a source with no skin whose rest pose is no use', () => {
  const check = (model, clip, limits) => {
    const [plain, target] = [person(), person('Mixamo')];
    const [result] = retarget([clip], model, target);
    expectWithin(judge(watch(plain, truthOf(plain)), exercise(plain), watch(target, truthOf(target)), result), {
      ...CLOSE,
      ...FROM_ALTERED,
      ...limits,
    });
  };

  test('hangs from its origin, as a BVH skeleton does', () => {
    const model = person();
    const clip = exercise(model);
    truthOf(model).hips.position.set(0, 0, 0);
    check(model, clip);
  });

  test('lies along Z, while its clips stand along Y', () => {
    const model = person();
    const clip = exercise(model);
    truthOf(model)
      .hips.rotateX(Math.PI / 2)
      .position.set(0, 0, 0.98);
    check(model, clip);
  });

  test('is a heap of bones', () => {
    const { model, clip } = alteredExercise(person, scrambleAxes, (rig) => {
      for (const bone of bonesOf(rig)) if (bone.userData.truth) bone.quaternion.identity();
      truthOf(rig).hips.position.set(0, 0, 0).sub(rig.children[0].position);
    });
    // The head's own neutral turn cannot be known, and is taken from the straightest frame.
    check(model, clip, { turns: 35, head: 8, legs: 10, legTurns: 35 });
  });
});

describe('what a clip holds', () => {
  const played = (model, clip, time) => {
    new AnimationMixer(model).clipAction(clip).play().getMixer().update(time);
    return truthOf(model);
  };
  const quarter = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), Math.PI / 2).toArray();
  const armOf = ({ leftUpperArm, leftLowerArm }) => placeOf(leftLowerArm).sub(placeOf(leftUpperArm)).normalize();

  test.each(['Ground', ''])('travel on %j above the hips moves the target', (node) => {
    const clip = new AnimationClip('Go', 2, [new VectorKeyframeTrack(`${node}.position`, [0, 2], [0, 0, 0, 0, 0, 6])]);
    const target = wrap(person('Unreal'), (inner) => inner.scale.setScalar(0.5));
    const { hips } = played(target, retarget([clip], person(), target)[0], 1);
    expect(placeOf(hips).distanceTo(new Vector3(0, 0.49, 1.5))).toBeLessThan(1e-3);
  });

  test.each([
    ['Euler angles', new NumberKeyframeTrack('LeftUpperArm.rotation[z]', [0, 1], [0, Math.PI]), 0.5],
    ["a skeleton's bones", new QuaternionKeyframeTrack('.bones[LeftUpperArm].quaternion', [0], quarter), 0.5],
    [
      'steps, just after one',
      new QuaternionKeyframeTrack('LeftUpperArm.quaternion', [0, 0.5], [0, 0, 0, 1, ...quarter], InterpolateDiscrete),
      0.501,
    ],
    [
      'steps, just before one',
      new QuaternionKeyframeTrack('LeftUpperArm.quaternion', [0, 0.5], [...quarter, 0, 0, 0, 1], InterpolateDiscrete),
      0.499,
    ],
  ])('a track of %s is followed', (_, track, time) => {
    const target = scrambleAxes(person('Unreal'));
    const [result] = retarget([new AnimationClip('Raise', 1, [track])], person(), target);
    expect(armOf(played(target, result, time)).y).toBeGreaterThan(0.999);
  });

  test('an additive clip stays additive', () => {
    const track = new QuaternionKeyframeTrack('LeftUpperArm.quaternion', [0, 1], [0, 0, 0, 1, ...quarter]);
    const clip = AnimationUtils.makeClipAdditive(new AnimationClip('Raise', 1, [track]));
    const target = scrambleAxes(person('Unreal'));
    const [result] = retarget([clip], person(), target);
    expect(result.blendMode).toBe(clip.blendMode);
    expect(armOf(played(target, result, 0.5)).y).toBeCloseTo(Math.SQRT1_2, 2);
  });

  test("a mitten closes all of the target's fingers", () => {
    const [source, target] = [person('Mixamo'), person()];
    for (const finger of ['Middle', 'Ring', 'Little']) truthOf(source)[`left${finger}Proximal`].removeFromParent();
    const clip = recordClip(source, () => turn(truthOf(source).leftIndexProximal, [0, 0, 1], -90));
    const bones = played(target, retarget([clip], source, target)[0], 0.5);
    expect(placeOf(bones.leftLittleIntermediate).sub(placeOf(bones.leftLittleProximal)).normalize().y).toBeCloseTo(-1);
  });

  test("a twist bone beside the forearm takes its share of the hand's roll", () => {
    const [source, target] = [person(), person('Unreal')];
    const twist = addBone(truthOf(target).leftLowerArm, 'lowerarm_twist_01_l', 0.59, 1.43, -0.025);
    const clip = recordClip(source, () => turn(truthOf(source).leftHand, [1, 0, 0], 80));
    played(target, retarget([clip], source, target)[0], 0.5);
    expect((twist.rotation.x * 180) / Math.PI).toBeCloseTo(40, 0);
  });

  test("in Rigify's export of deforming bones alone, what hangs from the root goes with the body", () => {
    const [source, target] = [person(), person('Rigify')];
    const bones = truthOf(moveTo('root', 'leftShoulder', 'leftUpperArm', 'leftUpperLeg', 'rightUpperLeg')(target));
    const nose = addBone(bones.hips.parent, 'DEF-nose', 0, 1.64, 0.1);
    const offsets = () => [
      bones.head.worldToLocal(placeOf(nose)),
      bones.leftShoulder.worldToLocal(placeOf(bones.leftUpperArm)),
    ];
    const before = offsets();
    played(target, retarget([exercise(source)], source, target)[0], 0.8);
    expect(placeOf(nose).z).toBeGreaterThan(1);
    for (const [index, offset] of offsets().entries()) expect(offset.distanceTo(before[index])).toBeLessThan(1e-4);
  });

  test('morph targets go by name, a like tail turns, and a track with no counterpart is reported', () => {
    const [source, target] = [addClutter(person()), addClutter(person('Unity'))];
    const face = (name, ...morphs) => {
      const mesh = Object.assign(new Mesh(), { name });
      mesh.geometry.morphAttributes.position = morphs.map((morph) =>
        Object.assign(new BufferAttribute(new Float32Array(0), 3), { name: morph }),
      );
      mesh.updateMorphTargets();
      return mesh;
    };
    source.add(face('Face', 'smile', 'blink'));
    target.add(face('Skin', 'frown', 'blink', 'smile'));
    target.getObjectByName('Wing_L0').removeFromParent();
    const tracks = [
      new NumberKeyframeTrack('Face.morphTargetInfluences', [0], [0.25, 0.75]),
      ...['Tail2', 'Wing_L0'].map((name) => new QuaternionKeyframeTrack(`${name}.quaternion`, [0], quarter)),
    ];
    const unbound = [];
    const [result] = retarget([new AnimationClip('Grin', 1, tracks)], source, target, {
      onUnbound: ({ name }) => unbound.push(name),
    });
    played(target, result, 0.5);
    expect(target.getObjectByName('Skin').morphTargetInfluences).toEqual([0, 0.75, 0.25]);
    expect(target.getObjectByName('Tail2').rotation.z).toBeCloseTo(Math.PI / 2);
    expect(unbound).toEqual(['Wing_L0.quaternion']);
  });
});

describe('the call', () => {
  test('changes neither model nor the clips, and the result plays on a clone', () => {
    const [source, target] = [person(), relax(person('Mixamo'))];
    const clip = exercise(source);
    const state = () =>
      JSON.stringify([
        clip,
        ...[source, target].flatMap(bonesOf).map((bone) => [bone.position, bone.quaternion, bone.userData]),
      ]);
    const before = state();
    const [result] = retarget([clip], source, target);
    expect(state()).toBe(before);
    expect([result.name, result.duration, result.validate()]).toEqual(['Exercise', 1, true]);
    const [own, copied] = [target, clone(target)].map(
      (model) => film(watch(model, truthOf(model)), result, 3)[1].leftHand.at,
    );
    expect(copied).toEqual(own);
    expect(own.z).toBeGreaterThan(0.2);
  });

  test('gives the same clips while Animators pose both models', () => {
    const [source, target] = [person(), person('Mixamo')];
    const clips = [exercise(source)];
    const before = retarget(clips, source, target);
    const controller = { version: 1, layers: [{ name: 'Base', states: [{ name: 'A', clip: 'Exercise' }] }] };
    new Animator(source, clips, controller).update(0.6);
    new Animator(target, before, controller).update(0.3);
    expect(placeOf(truthOf(target).hips).z).toBeGreaterThan(0.5);
    expect(retarget(clips, source, target)[0].tracks).toEqual(before[0].tracks);
  });

  test('takes corrections to either bone map', () => {
    const [source, target] = [person(), person('Mixamo')];
    const [result] = retarget([exercise(source)], source, target, {
      sourceBones: { rightToes: null },
      targetBones: { leftToes: null },
    });
    expect(result.tracks.filter(({ name }) => /Toe/.test(name))).toEqual([]);
  });

  test('says what is wrong with its arguments', () => {
    const [source, target] = [person(), person('Mixamo')];
    const clip = exercise(source);
    target.children[0].name = 'Armature';
    expect(() => retarget(clip, source, target)).toThrow(/not an array of AnimationClips/);
    expect(() => retarget([clip], target, source)).toThrow(/"Exercise" moves nothing in the source model/);
    expect(() => retarget([clip], source, { scene: target })).toThrow(/the target model is .* such as gltf.scene/);
    expect(() => retarget([clip], source, new Mesh())).toThrow(
      /target model is not a humanoid: it has no skeleton.*"targetBones"/,
    );
    clip.tracks[3].values[5] = Number.NaN;
    expect(() => retarget([clip], source, target)).toThrow(
      /"Hips.quaternion" of "Exercise" holds a value that is not a number/,
    );
  });
});
