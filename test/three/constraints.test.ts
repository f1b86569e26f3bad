import { Animator, humanoid, lookAt, plantFeet, reach } from 'framechart/three';
import { Group, Object3D, Quaternion, Vector3 } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, it } from 'vitest';
import { degrees, people, poseOf, standing, wriggle } from './characters.js';
import { addBone, person, placeOf, random } from './humanoid/rigs.js';
import { thrown } from './rig.js';

const turnOf = (node) => node.getWorldQuaternion(new Quaternion());
const lengthOf = (...bones) =>
  bones.slice(1).reduce((sum, bone, i) => sum + placeOf(bone).distanceTo(placeOf(bones[i])), 0);
const direction = (yaw, pitch) =>
  new Vector3().setFromSphericalCoords(1, ((90 - pitch) * Math.PI) / 180, (yaw * Math.PI) / 180);

function cast(model) {
  const bones = humanoid(model);
  const rest = Object.fromEntries(Object.entries(bones).map(([name, bone]) => [name, turnOf(bone).invert()]));
  /** Where what pointed along `axis` at rest points now. */
  const facing = (name, axis = new Vector3(0, 0, 1)) =>
    axis.clone().applyQuaternion(rest[name]).applyQuaternion(turnOf(bones[name]));
  const animator = new Animator(model, [standing, wriggle(model)]);
  const arm = [bones.leftUpperArm, bones.leftLowerArm, bones.leftHand];
  return { model, bones, animator, facing, arm, size: placeOf(bones.head).y };
}

describe.each(people)('%s', (_, make) => {
  it.each(['leftHand', 'rightHand', 'leftFoot'])(
    'puts its %s on any target in range, wherever the model stands',
    async (end) => {
      const { model, bones, animator } = cast(await make());
      new Group().add(model).rotateZ(0.3).scale.set(-2, 2, 2);
      model.position.set(3, 1, -2);
      model.rotateY(2);
      const limb = (end.endsWith('Foot') ? ['UpperLeg', 'LowerLeg', 'Foot'] : ['UpperArm', 'LowerArm', 'Hand']).map(
        (part) => bones[end.slice(0, -4) + part],
      );
      const hold = animator.addConstraint(reach(end, new Vector3()));
      const next = random(3);
      for (let i = 0; i < 200; i++) {
        if (i === 100) animator.play('Wriggle');
        hold.weight = 0;
        animator.update(0.013);
        const [near, far] = [lengthOf(limb[0], limb[1]), lengthOf(limb[1], limb[2])];
        hold.weight = 1;
        const distance = Math.abs(near - far) + 2 * Math.min(near, far) * (i % 10 === 0 ? 1 : next());
        hold.target.copy(placeOf(limb[0])).addScaledVector(direction(next() * 360, next() * 180 - 90), distance);
        animator.update(0);
        expect(placeOf(limb[2]).distanceTo(hold.target) / (near + far)).toBeLessThan(1e-3);
        expect(lengthOf(...limb) / (near + far)).toBeCloseTo(1, 4);
      }
    },
  );

  it('points at a target out of range, and neither elbow nor arm flips as it goes round or comes near', async () => {
    const { animator, arm } = cast(await make());
    const [shoulder, length] = [placeOf(arm[0]), lengthOf(...arm)];
    const hold = animator.addConstraint(reach('leftHand', new Vector3()));
    const paths = [
      (angle) => direction(angle, 0).multiplyScalar(3),
      (angle) => direction(0, angle).multiplyScalar(3),
      (angle) => direction(90, angle).multiplyScalar(3),
      (angle) => direction(angle, 0).multiplyScalar(0.7),
      (angle) => direction(20, 10).multiplyScalar(0.4 + angle / 360),
    ];
    for (const path of paths) {
      let last = null;
      for (let angle = 0; angle <= 360; angle++) {
        hold.target.copy(shoulder).addScaledVector(path(angle), length);
        animator.update(0);
        const turns = arm.map(turnOf);
        if (last) expect(degrees(Math.max(...turns.map((turn, i) => turn.angleTo(last[i]))))).toBeLessThan(10);
        last = turns;
        if (path(angle).length() < 1.001) continue;
        expect(degrees(placeOf(arm[2]).sub(shoulder).angleTo(path(angle)))).toBeLessThan(0.1);
        expect(placeOf(arm[2]).distanceTo(shoulder) / length).toBeCloseTo(1, 3);
      }
    }
  });

  it('bends its knee forward and its elbow back, or toward a pole', async () => {
    const { animator, arm, bones, size } = cast(await make());
    const leg = [bones.leftUpperLeg, bones.leftLowerLeg, bones.leftFoot];
    const lean = ([top, middle, end]) =>
      placeOf(middle)
        .sub(placeOf(top))
        .projectOnPlane(placeOf(end).sub(placeOf(top)))
        .normalize();
    const hold = animator.addConstraint(reach('leftHand', placeOf(arm[2]).lerp(placeOf(arm[0]), 0.3)));
    animator.addConstraint(reach('leftFoot', placeOf(leg[2]).lerp(placeOf(leg[0]), 0.3)));
    animator.update(0);
    expect(lean(arm).z).toBeLessThan(-0.8);
    expect(lean(leg).z).toBeGreaterThan(0.8);
    hold.pole = placeOf(arm[0]).add(new Vector3(0, 0, size));
    animator.update(0);
    expect(lean(arm).z).toBeGreaterThan(0.95);
    expect(placeOf(arm[2]).distanceTo(hold.target) / size).toBeLessThan(1e-4);
  });

  it('looks at a target with spine, neck and head, level, and within its limits', async () => {
    const { animator, bones, facing, size } = cast(await make());
    const gaze = animator.addConstraint(lookAt(new Vector3(), { maxYaw: Math.PI / 3, maxPitch: Math.PI / 6 }));
    const look = (yaw, pitch, distance = 1000) => {
      gaze.target.copy(placeOf(bones.head)).addScaledVector(direction(yaw, pitch), distance * size);
      animator.update(0);
      return facing('head');
    };
    expect(degrees(look(40, 20, 0.5).angleTo(gaze.target.clone().sub(placeOf(bones.head))))).toBeLessThan(0.1);
    expect(facing('head', new Vector3(1, 0, 0)).y).toBeCloseTo(0, 1);
    const spine = degrees(facing('spine').angleTo(new Vector3(0, 0, 1)));
    expect([spine > 2, spine < 12]).toEqual([true, true]);
    expect(degrees(look(-120, 0).angleTo(direction(-60, 0)))).toBeLessThan(1.5);
    expect(degrees(look(0, -70).angleTo(direction(0, -30)))).toBeLessThan(1.5);
    let last = look(0, 0);
    for (const [yaw, pitch] of [
      [1, 0],
      [0, 1],
    ]) {
      for (let angle = 1; angle <= 360; angle++) {
        const now = look(yaw * angle, pitch * angle);
        expect(degrees(now.angleTo(last))).toBeLessThan(5);
        last = now;
      }
    }
    gaze.weight = 0.5;
    expect(degrees(look(40, 0).angleTo(direction(20, 0)))).toBeLessThan(1.5);
  });

  it('stands on a slope and on a stair, and as the clip has it on the flat', async () => {
    const { model, animator, bones, facing, size } = cast(await make());
    const feet = ['leftFoot', 'rightFoot'];
    const flat = feet.map((foot) => placeOf(bones[foot]));
    const knee = placeOf(bones.leftLowerLeg);
    model.position.y = 5;
    const footing = animator.addConstraint(plantFeet(() => 5));
    animator.update(0);
    expect(placeOf(bones.leftLowerLeg).distanceTo(knee.setY(knee.y + 5)) / size).toBeLessThan(0.005);
    for (const [height, normal] of [
      [(x, z) => 5 + 0.3 * x - 0.2 * z, new Vector3(-0.3, 1, 0.2)],
      [(x) => 5 + (x > 0 ? 0.05 : -0.08) * size, new Vector3(0, 1, 0)],
    ]) {
      footing.height = height;
      animator.update(0);
      for (const [i, foot] of feet.entries()) {
        const { x, y, z } = flat[i];
        expect(placeOf(bones[foot]).distanceTo(new Vector3(x, height(x, z) + y, z)) / size).toBeLessThan(1e-4);
        expect(degrees(facing(foot, new Vector3(0, 1, 0)).angleTo(normal))).toBeLessThan(0.5);
      }
    }
  });
});

describe('constraints', () => {
  const all = (animator) =>
    [plantFeet((x) => x), lookAt(new Vector3(2, 1, 1)), reach('leftHand', new Vector3(0.3, 1.2, 0.3))].map((each) =>
      animator.addConstraint(each),
    );

  it.each(['Stand', 'Wriggle'])('leave nothing behind in the next frame of %s', (clip) => {
    const [held, free] = [cast(person()), cast(person())];
    const rest = poseOf(person());
    const constraints = all(held.animator);
    const step = (deltaTime) =>
      [held, free].map(({ animator, model }) => {
        animator.play(clip);
        animator.update(deltaTime);
        return poseOf(model);
      });
    const [first, played] = step(0.1);
    expect(first).not.toEqual(played);
    for (let i = 0; i < 5; i++) expect(step(0)[0]).toEqual(first);
    constraints[0].weight = 0;
    for (const each of constraints.slice(1)) held.animator.removeConstraint(each);
    expect(step(0)[0]).toEqual(played);
    all(held.animator);
    step(0.1);
    const copy = clone(held.model);
    held.animator.dispose();
    new Animator(copy, [standing]);
    expect([poseOf(held.model), poseOf(copy), held.bones.head.userData]).toEqual([rest, rest, { truth: 'head' }]);
  });

  it('follow an object as it moves, even one in the other hand, and go part of the way by weight', () => {
    const { animator, bones } = cast(person());
    const grip = new Object3D();
    animator.bone('rightHand').add(grip);
    grip.position.x = -0.1;
    const right = animator.addConstraint(reach('rightHand', new Vector3(0, 1.3, 0.3)));
    const left = animator.addConstraint(reach('leftHand', grip));
    const start = placeOf(bones.leftHand);
    for (const y of [1.2, 1.5]) {
      right.target.y = y;
      animator.update(0);
      expect(placeOf(bones.leftHand).distanceTo(placeOf(grip))).toBeLessThan(1e-6);
    }
    left.weight = 0.25;
    animator.update(0);
    expect(placeOf(bones.leftHand).distanceTo(start.lerp(placeOf(grip), 0.25))).toBeLessThan(1e-6);
  });

  it('may be shared by animators, and stay through restore and replace', () => {
    const hold = reach('leftHand', new Vector3(0.3, 1.2, 0.3));
    const casts = [cast(person()), cast(person('Unreal'))];
    for (const { animator } of casts) animator.addConstraint(hold);
    casts[0].animator.restore(casts[0].animator.save());
    casts[1].animator.replace(undefined);
    for (const { bones } of casts) expect(placeOf(bones.leftHand).distanceTo(hold.target)).toBeLessThan(1e-6);
  });

  it("keep a foot's lift, stop at maxStep, and leave a foot with no ground below it", () => {
    const { animator, bones } = cast(person());
    animator.addConstraint(reach('leftFoot', new Vector3(0.09, 0.39, 0)));
    const footing = animator.addConstraint(plantFeet((x) => (x > 0 ? 0.1 : undefined), { maxStep: 0.2 }));
    const heights = () => {
      animator.update(0);
      return [bones.leftFoot, bones.rightFoot].map((foot) => Number(placeOf(foot).y.toFixed(4)));
    };
    expect(heights()).toEqual([0.49, 0.09]);
    footing.height = () => -10;
    expect(heights()).toEqual([0.19, -0.11]);
  });

  function crane() {
    const model = new Group();
    const tip = [
      ['base', 0, 0],
      ['boom', 1, 0],
      ['jib', 2, 0],
      ['tip', 2, 1],
    ].reduce((parent, [name, y, z]) => addBone(parent, name, 0, y, z), model);
    return { tip, animator: new Animator(model, [standing]) };
  }

  it('work on any chain of bones, given their names', () => {
    const { tip, animator } = crane();
    const hold = animator.addConstraint(reach('tip', new Vector3(1, 1.5, 0.5)));
    animator.update(0);
    expect(placeOf(tip).distanceTo(hold.target)).toBeLessThan(1e-6);
    hold.weight = 0;
    const gaze = animator.addConstraint(lookAt(new Vector3(3, 3, 5), { bones: { tip: 2, jib: 1 } }));
    animator.update(0);
    expect(tip.getWorldDirection(new Vector3()).angleTo(gaze.target.clone().sub(placeOf(tip)))).toBeLessThan(1e-6);
  });

  it.each([
    [() => lookAt({ x: 1, y: 2, z: 3 }), 'a Vector3 in world space'],
    [() => lookAt(new Vector3(), { maxyaw: 1 }), '"maxyaw". Did you mean "maxYaw"?'],
    [() => reach('tip', new Vector3(), { weight: Number.NaN }), 'weight is NaN'],
    [() => plantFeet(0), 'a function'],
    [() => lookAt, 'what lookAt(), reach() or plantFeet() returns'],
    [() => reach('top', new Vector3()), 'Did you mean "tip"?'],
    [() => reach('boom', new Vector3()), 'Name the end of a limb'],
    [() => reach('leftHand', new Vector3()), 'is not a humanoid'],
    [() => lookAt(new Vector3()), 'lookAt needs a humanoid'],
    [() => plantFeet(() => 0), 'plantFeet needs a humanoid'],
  ])('that cannot work are refused with the cause: %#', (make, cause) => {
    const { animator } = crane();
    expect(thrown(() => animator.addConstraint(make())).message).toContain(cause);
    animator.update(0.1);
  });

  it.each([
    [() => reach('leftHand', new Vector3(Number.NaN)), 'finite position'],
    [() => Object.assign(lookAt(new Vector3()), { weight: undefined }), 'weight is undefined'],
    [() => plantFeet(() => Number.NaN), 'height is NaN'],
    [() => Object.assign(lookAt(new Vector3(1, 1, 1)), { maxYaw: undefined }), 'maxYaw is undefined'],
    [() => Object.assign(lookAt(new Vector3(1, 1, 1)), { maxPitch: Number.NaN }), 'maxPitch is NaN'],
    [
      () =>
        Object.assign(
          plantFeet((x) => x),
          { maxSlope: Number.NaN },
        ),
      'maxSlope is NaN',
    ],
    [
      () =>
        Object.assign(
          plantFeet((x) => x),
          { maxStep: Number.NaN },
        ),
      'maxStep is NaN',
    ],
  ])('that go wrong in an update throw when it is over, and bend nothing: %#', (make, cause) => {
    const [held, free] = [cast(person()), cast(person())];
    held.animator.addConstraint(make());
    for (const { animator } of [held, free]) animator.play('Wriggle');
    free.animator.update(0.3);
    expect(thrown(() => held.animator.update(0.3)).message).toContain(cause);
    expect(poseOf(held.model)).toEqual(poseOf(free.model));
  });
});
