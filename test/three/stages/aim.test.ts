import { Runner } from 'framechart';
import { Animator, aim, humanoid, lookAt, reach, retarget } from 'framechart/three';
import { Group, Object3D, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { REAL_RIGS, realModel } from '../../support/models.js';
import { sharedPath } from '../../support/shared.js';
import { degrees, people, poseOf, standing, wriggle } from '../characters.js';
import { addBone, person, placeOf, wrap } from '../humanoid/rigs.js';
import { near, thrown } from '../rig.js';

/** The degrees by which a node's axis misses a point. */
function miss(node, target, axis = new Vector3(0, 0, 1)) {
  const way = target.clone().sub(placeOf(node));
  return degrees(axis.clone().transformDirection(node.matrixWorld).angleTo(way));
}

const around = (yaw, pitch, distance) =>
  new Vector3().setFromSphericalCoords(distance, ((90 - pitch) * Math.PI) / 180, (yaw * Math.PI) / 180);

/** A person with a gun whose muzzle is well off the hand. */
function armed(model = person(), clips = [standing], controller = undefined) {
  const animator = new Animator(model, clips, controller, { onWarning() {} });
  const size = placeOf(animator.bone('head')).y;
  const muzzle = new Object3D();
  muzzle.position.set(0, 0.05, 0.2).multiplyScalar(size);
  const gun = animator.attach('rightHand', new Group().add(muzzle));
  return { model, animator, gun, muzzle, size };
}

describe('aim', () => {
  it.each(people)('points a muzzle at any target on %s, wherever the model stands', async (_, make) => {
    const model = await make();
    const { animator, muzzle, size } = armed(model, [wriggle(model)]);
    model.rotateY(2).position.set(3, 1, -2);
    const { target } = animator.addConstraint(aim(muzzle, new Vector3()));
    for (let yaw = -180; yaw < 180; yaw += 30) {
      for (const pitch of [-60, 0, 89]) {
        target.copy(around(yaw, pitch, 3 * size)).add(model.position);
        animator.update(0.05);
        expect(miss(muzzle, target)).toBeLessThan(0.01);
      }
    }
  });

  describe.skipIf(!sharedPath('models'))('over a jog', () => {
    it.each(Object.keys(REAL_RIGS).slice(0, 6))(
      'holds a barrel within 2° on %s, and does not jerk it',
      async (file) => {
        const [source, { model }] = await Promise.all([realModel('rigs/Mannequin.glb'), realModel(file)]);
        const jog = retarget([source.clips.find(({ name }) => name === 'Jog_Fwd_Loop')], source.model, model);
        const { animator, muzzle, size } = armed(model, jog);
        const { target } = animator.addConstraint(aim(muzzle, around(30, 15, 20 * size)));
        let last = null;
        for (let frame = 0; frame < 60; frame++) {
          model.position.z += size / 20;
          animator.update(1 / 60);
          const turn = muzzle.getWorldQuaternion(new Quaternion()).normalize();
          expect(miss(muzzle, target)).toBeLessThan(2);
          expect(degrees(turn.angleTo(last ?? turn))).toBeLessThan(8);
          last = turn;
        }
      },
    );
  });

  it('turns the chest as far as it may go and the arm the rest, and leaves the hips and the legs', () => {
    const { animator, muzzle } = armed();
    const { target } = animator.addConstraint(aim(muzzle, new Vector3()));
    const facing = (bone) => degrees(Math.asin(animator.bone(bone).getWorldDirection(new Vector3()).x));
    for (const [yaw, chest] of [
      [40, 40],
      [-100, -60],
    ]) {
      target.copy(around(yaw, 0, 1000));
      animator.update(0);
      expect(['upperChest', 'hips', 'leftFoot'].map(facing)).toEqual([expect.closeTo(chest, 1), 0, 0]);
    }
  });

  describe('with both hands on the gun', () => {
    /** Both arms are held out ahead, from a chest that stands at an angle. */
    function marksman() {
      const { model, animator, gun, muzzle } = armed();
      animator.bone('spine').rotation.y = -0.5;
      animator.addConstraint(reach('rightHand', new Vector3(-0.1, 1.4, 0.35)));
      const support = animator.addConstraint(reach('leftHand', new Vector3(-0.02, 1.4, 0.4)));
      animator.update(0);
      const along = (yaw, pitch) => muzzle.localToWorld(new Vector3(0, 0, 5)).add(around(yaw, pitch, 3));
      return {
        model,
        animator,
        muzzle,
        support,
        along,
        grip: () => gun.worldToLocal(placeOf(animator.bone('leftHand'))),
      };
    }

    it('leaves a pose that is on target as it is', () => {
      const { model, animator, muzzle } = marksman();
      const before = poseOf(model);
      animator.addConstraint(aim(muzzle, muzzle.localToWorld(new Vector3(0, 0, 5))));
      animator.update(0);
      expect(poseOf(model)).toEqual(near(before));
    });

    it('turns from the spine at any weight, so that the other hand stays on it', () => {
      const { animator, muzzle, along, grip } = marksman();
      const [held, targets] = [grip(), [along(90, 0), along(-90, 30), along(0, -80)]];
      const aiming = animator.addConstraint(aim(muzzle, new Vector3()));
      for (const target of targets) {
        for (const weight of [0.5, 1]) {
          Object.assign(aiming, { target, weight });
          animator.update(0);
          expect(grip().distanceTo(held)).toBeLessThan(1e-6);
        }
        expect(miss(muzzle, target)).toBeLessThan(0.01);
      }
    });

    it('does not jerk the chest when that hand lets go, and goes on alike from a save made then', () => {
      const [played, restored] = [marksman(), marksman()];
      const target = played.along(90, 0);
      for (const { animator, muzzle, support } of [played, restored]) {
        animator.addConstraint(aim(muzzle, target));
        animator.update(0);
        support.weight = 0;
      }
      const chest = () => played.animator.bone('upperChest').getWorldQuaternion(new Quaternion());
      const first = chest();
      for (let frame = 0; frame < 30; frame++) {
        const last = chest();
        if (frame === 5) restored.animator.restore(JSON.parse(JSON.stringify(played.animator.save())));
        played.animator.update(1 / 60);
        if (frame >= 5) restored.animator.update(1 / 60);
        expect(degrees(chest().angleTo(last))).toBeLessThan(8);
        expect(miss(played.muzzle, target)).toBeLessThan(0.01);
        if (frame >= 5) expect(poseOf(restored.model)).toEqual(poseOf(played.model));
      }
      expect(degrees(chest().angleTo(first))).toBeGreaterThan(20);
    });

    it("lets the arm make up what is beyond the spine's range", () => {
      const { animator, muzzle } = marksman();
      const chest = () => animator.bone('upperChest').getWorldQuaternion(new Quaternion());
      const played = chest();
      const { target } = animator.addConstraint(aim(muzzle, new Vector3()));
      for (let yaw = 0; yaw < 360; yaw += 15) {
        target.copy(around(yaw, 10, 20));
        animator.update(0);
        expect(miss(muzzle, target)).toBeLessThan(0.01);
        expect(degrees(chest().angleTo(played))).toBeLessThan(65);
      }
    });
  });

  it('takes another axis, an object as its target, and a gun that changes hands', () => {
    const { animator, gun } = armed();
    const [axis, enemy] = [new Vector3(0, 2, 0), new Object3D()];
    new Group().add(enemy).position.set(1, 2, 4);
    animator.addConstraint(aim(gun, enemy, { axis }));
    for (const bone of ['rightHand', 'leftHand', 'head', 'chest']) {
      animator.attach(bone, gun);
      animator.update(0);
      expect(miss(gun, placeOf(enemy), axis)).toBeLessThan(0.01);
    }
  });

  it('does nothing while the gun is holstered or put down, even through replace, and aims again once it is drawn', () => {
    const { model, animator, gun, muzzle } = armed();
    const { target } = animator.addConstraint(aim(muzzle, new Vector3(2, 1, 5)));
    animator.update(0);
    animator.attach('hips', gun);
    animator.update(0);
    gun.removeFromParent();
    expect(poseOf(model)).toEqual(poseOf(person()));
    animator.replace(undefined);
    expect(poseOf(model)).toEqual(poseOf(person()));
    animator.attach('leftHand', gun);
    animator.update(0);
    expect(miss(muzzle, target)).toBeLessThan(0.01);
  });

  it('shares the turn among the bones that are named, and makes the part of it that its weight asks for', () => {
    const model = new Group();
    const base = addBone(model, 'base', 0, 1, 0);
    const barrel = addBone(base, 'barrel', 0, 1, 0);
    const animator = new Animator(model, [standing]);
    const turret = animator.addConstraint(aim(barrel, around(80, 0, 5).setY(1), { bones: { base: 1, barrel: 3 } }));
    for (const weight of [1, 0.5]) {
      turret.weight = weight;
      animator.update(0);
      const turns = [base, barrel].map((bone) => degrees(bone.rotation.y) / weight);
      expect(turns).toEqual([expect.closeTo(20, 4), expect.closeTo(60, 4)]);
    }
  });

  it('keeps the pose finite for a target inside the hand or the shoulder', () => {
    const { model, animator, muzzle } = armed();
    const { target } = animator.addConstraint(aim(muzzle, new Vector3()));
    for (const node of [muzzle, animator.bone('rightUpperArm'), animator.bone('upperChest')]) {
      target.copy(placeOf(node));
      animator.update(0);
      expect(poseOf(model).every(Number.isFinite)).toBe(true);
    }
  });

  it.each([
    [() => aim('gun', new Vector3()), 'the Object3D that is to point'],
    [({ gun }) => aim(gun, [0, 0, 1]), 'a Vector3 in world space'],
    [({ gun }) => aim(gun, new Vector3(), { axis: 'z' }), 'a Vector3 with a length'],
    [({ gun }) => aim(gun, new Vector3(), { bones: { spine: 1, leftFoot: 1 } }), 'must hang from one another'],
    [() => aim(new Object3D(), new Vector3()), 'animator.attach()'],
  ])('that cannot work is refused with the cause: %#', (make, cause) => {
    const rig = armed();
    expect(thrown(() => rig.animator.addConstraint(make(rig))).message).toContain(cause);
  });
});

describe.each([
  ['a mirrored armature', (model) => wrap(model, (armature) => armature.scale.setX(-1))],
  ['an armature that is mirrored in depth', (model) => wrap(model, (armature) => armature.scale.setZ(-1))],
  ['a squat armature', (model) => wrap(model, (armature) => armature.scale.set(1.4, 0.7, 1))],
  ['a broad chest', (model) => humanoid(model).chest.scale.set(1.5, 1, 0.8)],
  ['a long arm', (model) => model.getObjectByName('LeftUpperArm').scale.set(1.3, 1, 1)],
  ['a mirrored arm', (model) => model.getObjectByName('LeftUpperArm').scale.setY(-1)],
])('with %s', (_, change) => {
  it('reach, lookAt and aim are on target', () => {
    const model = person();
    const clip = wriggle(model);
    change(model);
    const { animator, muzzle } = armed(model, [clip]);
    const [head, shoulder, hand] = ['Head', 'LeftUpperArm', 'LeftHand'].map((name) => animator.bone(name));
    animator.update(0.5);
    const face = head.localToWorld(new Vector3(1, 1, 4));
    const handle = placeOf(shoulder).lerp(placeOf(hand), 0.6).lerp(face, 0.03);
    for (const [constraint, error, most] of [
      [reach('LeftHand', handle), () => placeOf(hand).distanceTo(handle), 1e-3],
      [lookAt(face), () => miss(head, face), 1],
      [aim(muzzle, face), () => miss(muzzle, face), 1],
    ]) {
      animator.addConstraint(constraint);
      animator.update(0);
      expect(error()).toBeLessThan(most);
      animator.removeConstraint(constraint);
    }
  });
});

describe('a weight that names a parameter', () => {
  const parameters = { holding: { type: 'float', damping: 0.1 }, on: { type: 'bool' } };
  const controller = { version: 1, parameters, layers: [{ name: 'Base', states: [{ name: 'Stand', clip: 'Stand' }] }] };
  function holder() {
    const { animator } = armed(person(), [standing], controller);
    const hand = animator.bone('leftHand');
    const [start, handle] = [placeOf(hand), new Vector3(0.3, 1.3, 0.3)];
    animator.addConstraint(reach('leftHand', handle, { weight: 'holding' }));
    return { animator, share: () => placeOf(hand).distanceTo(start) / handle.distanceTo(start) };
  }

  it('follows it, between 0 and 1', () => {
    const { animator, share } = holder();
    const shares = [0.25, 3, -1].map((value) => {
      animator.setFloat('holding', value, 0);
      animator.update(0);
      return share();
    });
    expect(shares).toEqual([0.25, 1, 0].map((value) => expect.closeTo(value, 5)));
  });

  it("is faded in and out by a chart's meta.set", () => {
    const { animator, share } = holder();
    const states = { hold: { meta: { set: { holding: 1 } } }, drop: { meta: { set: { holding: 0 } } } };
    const runner = new Runner(createMachine({ initial: 'hold', on: { drop: '.drop' }, states }), { animator });
    runner.FSMRun(0.1);
    expect(share()).toBeCloseTo(1 - 1 / Math.E, 5);
    runner.FSMRun(5);
    runner.send({ type: 'drop' });
    runner.FSMRun(0.1);
    expect(share()).toBeCloseTo(1 / Math.E, 5);
  });

  it('must name a float, when it is added and after replace', () => {
    const { animator, share } = holder();
    const add = (weight) => thrown(() => animator.addConstraint(lookAt(new Vector3(), { weight }))).message;
    expect(add('holdin')).toContain('Did you mean "holding"?');
    expect(add('on')).toContain('has type bool, not float');
    expect(thrown(() => animator.replace(undefined)).message).toContain('there is no parameter "holding"');
    animator.setFloat('holding', 1, 0);
    animator.update(0);
    expect(share()).toBeCloseTo(1, 5);
  });
});
