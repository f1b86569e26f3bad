import { Animator, humanoid } from 'framechart/three';
import { AnimationUtils, Bone, Group, Vector3 } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, it } from 'vitest';
import { realModel } from '../support/models.js';
import { sharedPath } from '../support/shared.js';
import { people, poseOf, wriggle } from './characters.js';
import { addBone, addClutter, bonesOf, person, placeOf, scrambleAxes, truthOf, turn, wrap } from './humanoid/rigs.js';
import { ramp } from './rig.js';

const one = (motion, parameters = {}) => ({
  version: 1,
  parameters,
  layers: [{ name: 'L', states: [{ name: 'S', clip: 'Wriggle', ...motion }] }],
});
const opposite = (name) => name.replace(/^left|^right/, (side) => (side === 'left' ? 'right' : 'left'));

/** Plays a clip as it is on a copy, and mirrored on the model. */
function playBoth(model, clip, time = 0.6, options = {}) {
  const copy = clone(model);
  const animators = [copy, model].map(
    (each, i) => new Animator(each, [clip], one({ clip: clip.name, mirror: i === 1 }), options),
  );
  for (const animator of animators) animator.update(time);
  return { copy, animators };
}

/** How far the joints are from their opposites' reflections, at the most. */
function largestGap(plain, mirrored, flip = new Vector3(-1, 1, 1)) {
  return Math.max(
    ...Object.keys(plain).map((name) =>
      placeOf(plain[name])
        .multiply(flip)
        .distanceTo(placeOf(mirrored[opposite(name)])),
    ),
  );
}

describe('a mirrored clip', () => {
  it.each(people)('puts every joint of %s where its opposite would be in a looking glass', async (_, make) => {
    const model = await make();
    const bones = humanoid(model);
    const size = placeOf(bones.head).y;
    const atRest = largestGap(bones, bones);
    const { copy } = playBoth(model, wriggle(model));
    expect(largestGap(humanoid(copy), bones) / size).toBeLessThan(0.002 + (3 * atRest) / size);
    expect(largestGap(bones, bones) / size).toBeGreaterThan(0.1);
  });

  it('does so for a model that faces along X, and for one whose rest pose is lopsided', () => {
    const sideways = wrap(scrambleAxes(person()), (inner) => inner.rotateY(Math.PI / 2));
    const lopsided = person();
    turn(truthOf(lopsided).leftUpperArm, [0, 0, -1], 60);
    turn(truthOf(lopsided).rightLowerLeg, [1, 0, 0], 40);
    for (const [model, flip] of [[sideways, new Vector3(1, 1, -1)], [scrambleAxes(lopsided)]]) {
      const { copy } = playBoth(model, wriggle(model));
      expect(largestGap(truthOf(copy), truthOf(model), flip)).toBeLessThan(1e-5);
    }
  });

  it.each([
    ['names that pair its bones', ['LeftWrist', 'RightWrist']],
    ['a wrist on one side only', ['RightWrist']],
  ])('does so when the map takes a wrist for one hand, with %s', (_, wrists) => {
    const model = person();
    const truth = truthOf(model);
    const clip = wriggle(model);
    for (const name of wrists) {
      const hand = truth[name === 'LeftWrist' ? 'leftHand' : 'rightHand'];
      const wrist = Object.assign(new Bone(), { name });
      hand.parent.add(wrist);
      wrist.position.copy(hand.position).multiplyScalar(0.9);
      wrist.rotation.set(0.3, 0.5, 0);
      wrist.attach(hand);
    }
    humanoid(model, {
      bones: { leftHand: truth.leftHand, rightHand: wrists.length > 1 ? 'RightWrist' : truth.rightHand },
    });
    const { copy } = playBoth(model, clip);
    expect(largestGap(truthOf(copy), truthOf(model))).toBeLessThan(1e-5);
  });

  it.skipIf(!sharedPath('models'))(
    'plays on the Knight, whose right hand is set to its wrist, as it does without that',
    async () => {
      const poses = [];
      for (const bones of [{}, { rightHand: 'wristr' }]) {
        const { model, clips } = await realModel('Knight.glb');
        humanoid(model, { bones });
        playBoth(
          model,
          clips.find(({ name }) => name === '1H_Melee_Attack_Chop'),
        );
        poses.push(['handslotl', 'handslotr'].map((name) => placeOf(model.getObjectByName(name))));
      }
      for (const side of [0, 1]) expect(poses[1][side].distanceTo(poses[0][side])).toBeLessThan(1e-3);
    },
  );

  it('swaps hair and wings by their names, reflects a tail, and leaves alone what only one side has', () => {
    const model = addClutter(person());
    const { copy } = playBoth(model, wriggle(model));
    const named = (root, name) => root.getObjectByName(name);
    for (const [ours, theirs] of [
      ['Hair_L7', 'Hair_R7'],
      ['Wing_R3', 'Wing_L3'],
      ['Tail6', 'Tail6'],
    ]) {
      expect(
        placeOf(named(model, ours)).distanceTo(placeOf(named(copy, theirs)).multiply(new Vector3(-1, 1, 1))),
      ).toBeLessThan(1e-5);
    }
    expect([...named(model, 'Sword0').quaternion]).toEqual([...named(copy, 'Sword0').quaternion]);
  });

  it('travels the other way under root motion', () => {
    const model = person();
    const { animators } = playBoth(model, wriggle(model), 0.5, { rootMotion: 'hips' });
    const [plain, mirrored] = animators.map(({ deltaPosition }) => deltaPosition);
    expect(plain.x).toBeGreaterThan(0.1);
    expect(mirrored.distanceTo(plain.clone().setX(-plain.x))).toBeLessThan(1e-6);
  });

  it('may be additive', () => {
    const model = scrambleAxes(person());
    const copy = clone(model);
    const clip = AnimationUtils.makeClipAdditive(wriggle(model));
    for (const each of [model, copy]) {
      const [layer] = one({ mirror: each === model }).layers;
      new Animator(each, [clip], { version: 1, layers: [{ ...layer, blending: 'additive' }] }).update(0.6);
    }
    expect(largestGap(truthOf(copy), truthOf(model))).toBeLessThan(1e-5);
  });

  it('follows a parameter, and is itself again inside a mirrored tree', () => {
    const clip = wriggle(person());
    const posed = (motion, on = false) => {
      const model = person();
      const animator = new Animator(model, [clip], one(motion, { on: { type: 'bool' }, x: { type: 'float' } }));
      animator.setBool('on', on);
      animator.update(0.3);
      return poseOf(model);
    };
    const tree = (mirror) => ({
      clip: undefined,
      mirror: true,
      blend: { type: '1d', parameter: 'x', children: [{ clip: 'Wriggle', at: 0, mirror }] },
    });
    const [plain, mirrored] = [posed({}), posed({ mirror: true })];
    expect(plain).not.toEqual(mirrored);
    expect([posed({ mirror: true, mirrorParameter: 'on' }), posed(tree(true))]).toEqual([plain, plain]);
    expect([posed({ mirrorParameter: 'on' }, true), posed(tree(false))]).toEqual([mirrored, mirrored]);
  });

  it('warns, and plays as it is, on a model with no left and right', () => {
    const model = new Group();
    const hips = addBone(model, 'hips', 0, 1, 0);
    const warnings = [];
    new Animator(model, [ramp('Wriggle', 3, 3, 1, ['hips'])], one({ mirror: true }), {
      onWarning: (text) => warnings.push(text),
    });
    expect([hips.position.x, warnings]).toEqual([3, [expect.stringContaining('"mirror" does nothing')]]);
  });

  it.skipIf(!sharedPath('models')).each([
    ['Knight.glb', '1H_Melee_Attack_Chop', 'handslotl', 'handslotr'],
    ['rigs/Fox.glb', 'Run', /(?<=[._])L$/, 'R'],
  ])('reflects a real clip of %s', async (file, name, left, right) => {
    const { model, clips } = await realModel(file);
    const { copy } = playBoth(
      model,
      clips.find((clip) => clip.name === name),
      0.3,
    );
    const sided = bonesOf(model).filter((bone) => bone.name.search(left) >= 0);
    expect(sided).not.toEqual([]);
    for (const bone of sided) {
      const twin = copy.getObjectByName(bone.name.replace(left, right));
      expect(placeOf(bone).distanceTo(placeOf(twin).multiply(new Vector3(-1, 1, 1))), bone.name).toBeLessThan(0.01);
    }
  });
});
