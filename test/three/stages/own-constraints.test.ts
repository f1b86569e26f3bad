import { Animator, lookAt } from 'framechart/three';
import { Group, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { people, poseOf, standing, wriggle } from '../characters.js';
import { person, placeOf } from '../humanoid/rigs.js';
import { near, thrown } from '../rig.js';

const Y = new Vector3(0, 1, 0);

/** Turns the head ever further, and so has a past. */
class Spin {
  angle = 0;
  apply(pose, deltaTime) {
    this.angle += deltaTime;
    const head = pose.bone('head');
    const turn = new Quaternion().setFromAxisAngle(Y, this.angle);
    pose.setWorldQuaternion(head, turn.multiply(pose.getWorldQuaternion(head, new Quaternion())));
  }
  save() {
    return { angle: this.angle };
  }
  restore({ angle }) {
    this.angle = angle;
  }
  reset() {
    this.angle = 0;
  }
}

function cast(...constraints) {
  const model = person();
  const animator = new Animator(model, [standing, wriggle(model)]);
  for (const constraint of constraints) animator.addConstraint(constraint);
  return { model, animator, angle: () => animator.bone('head').rotation.y };
}

it.each(people)('a constraint reads and sets the bones of %s in world space', async (_, make) => {
  const model = await make();
  const animator = new Animator(model, [wriggle(model)]);
  new Group().add(model).rotateZ(0.3).scale.setScalar(2);
  model.rotateY(2).position.set(3, 1, -2);
  animator.update(0.4);
  const [hand, elbow] = ['leftHand', 'leftLowerArm'].map((name) => animator.bone(name));
  const turnOf = (node) => node.getWorldQuaternion(new Quaternion()).normalize();
  const [place, turn] = [placeOf(hand), turnOf(hand)];
  const [goal, twist] = [placeOf(elbow).addScalar(0.1), new Quaternion(1, 2, 3, 4).normalize()];
  const read = [];
  animator.addConstraint({
    apply(pose) {
      const [hand, elbow] = ['leftHand', 'leftLowerArm'].map((name) => pose.bone(name));
      read.push(pose.getWorldPosition(hand, new Vector3()), pose.getWorldQuaternion(hand, new Quaternion()));
      pose.setWorldPosition(elbow, goal);
      pose.setWorldQuaternion(elbow, twist);
      read.push(pose.getWorldPosition(hand, new Vector3()));
    },
  });
  animator.update(0);
  const distances = [read[0].distanceTo(place), placeOf(elbow).distanceTo(goal), read[2].distanceTo(placeOf(hand))];
  expect(Math.max(...distances, read[1].angleTo(turn), turnOf(elbow).angleTo(twist))).toBeLessThan(1e-3);
});

describe("a constraint of one's own", () => {
  it('is given the seconds since the last pose, and its work does not pile up', () => {
    const { animator, angle } = cast(new Spin());
    animator.speed = 3;
    for (const seconds of [0.1, 0, 0.2]) animator.update(seconds);
    expect(angle()).toBeCloseTo(0.3, 6);
    animator.poseInterval = Infinity;
    for (const seconds of [0.1, 0.2, 0]) animator.update(seconds);
    expect(angle()).toBeCloseTo(0.6, 6);
  });

  it('sees what the game has set by hand, and what the constraints before it did', () => {
    const seen = [];
    const apply = (pose) => seen.push(2 * Math.asin(pose.getWorldQuaternion(pose.bone('head'), new Quaternion()).y));
    const { animator } = cast({ apply }, new Spin(), { apply });
    animator.bone('head').rotation.y = 0.5;
    for (let i = 0; i < 2; i++) animator.update(0.1);
    expect(seen).toEqual(near([0.5, 0.6, 0.5, 0.7]));
  });

  it('is in the save, beside those that keep nothing, and outlasts replace', () => {
    const [first, second] = [0, 1].map(() => cast(lookAt(new Vector3(), { weight: 0 }), new Spin(), new Spin()));
    first.animator.update(0.2);
    const saved = first.animator.save();
    first.animator.update(0.1);
    expect(saved.constraints).toEqual([{ angle: 0.2 }, { angle: 0.2 }]);
    second.animator.restore(JSON.parse(JSON.stringify(saved)));
    expect(second.angle()).toBeCloseTo(0.4, 6);
    second.animator.replace(undefined);
    second.animator.update(0.1);
    expect(poseOf(second.model)).toEqual(poseOf(first.model));
  });

  it('is reset when it is added, and by a save that holds nothing of it', () => {
    const spin = Object.assign(new Spin(), { angle: 1 });
    const { animator, angle } = cast();
    const saved = animator.save();
    animator.addConstraint(spin);
    animator.update(0.1);
    expect(angle()).toBeCloseTo(0.1, 6);
    animator.restore(saved);
    expect([spin.angle, angle()]).toEqual(near([0, 0]));
  });

  it('cannot change a save that it has given or been given', () => {
    const log = {
      times: [],
      apply: (_, deltaTime) => log.times.push(deltaTime),
      save: () => log.times,
      restore: (times) => Object.assign(log, { times }),
    };
    const { animator } = cast(log);
    animator.update(0.1);
    const saved = animator.save();
    animator.restore(saved);
    animator.update(0.2);
    expect([saved.constraints, log.times]).toEqual([[[0.1]], [0.1, 0.2]]);
  });

  it('makes save fail, with the cause, if its state is not JSON', () => {
    const { animator } = cast({ apply() {}, save: () => ({ speed: Number.NaN }) });
    expect(thrown(() => animator.save())).toMatchObject({
      code: 'UNSAVABLE',
      message: expect.stringContaining('speed'),
    });
  });

  it.each([
    [(pose) => pose.bone('haed'), 'Did you mean'],
    [(pose) => pose.getWorldPosition('head', new Vector3()), 'Pass what pose.bone(name) gives'],
    [(pose) => pose.setWorldQuaternion(-1, new Quaternion()), 'Pass what pose.bone(name) gives'],
    [(pose) => pose.setWorldPosition(pose.bone('hips'), new Vector3(Number.NaN)), 'Pass finite numbers'],
    [(pose) => pose.setWorldQuaternion(pose.bone('hips'), new Quaternion(Number.NaN)), 'Pass finite numbers'],
    [(pose) => pose.setWorldPosition(0, new Vector3()), 'is the model, which the game moves'],
    [(_, animator) => animator.update(0.1), 'update'],
  ])('that fails is taken back, the others still act, and the error comes out of update: %#', (fail, cause) => {
    const apply = (pose) => {
      pose.setWorldPosition(pose.bone('hips'), new Vector3(5, 5, 5));
      fail(pose, held.animator);
    };
    const [held, free] = [cast({ apply }, new Spin()), cast(new Spin())];
    free.animator.update(0.1);
    expect(thrown(() => held.animator.update(0.1)).message).toContain(cause);
    expect(poseOf(held.model)).toEqual(poseOf(free.model));
  });

  it('whose restore throws does not stop the rest of the restore', () => {
    const broken = { apply() {}, save: () => 1, restore: () => JSON.parse('{') };
    const { animator, angle } = cast(broken, new Spin());
    animator.update(0.1);
    const saved = animator.save();
    animator.update(0.5);
    expect(thrown(() => animator.restore(saved))).toBeInstanceOf(SyntaxError);
    animator.update(0.1);
    expect(angle()).toBeCloseTo(0.2, 6);
  });

  it('may remove itself, or dispose of the animator, as it runs', () => {
    const once = { apply: () => animator.removeConstraint(once) };
    const { model, animator, angle } = cast(once, new Spin());
    animator.update(0.1);
    expect(angle()).toBeCloseTo(0.1, 6);
    animator.addConstraint({ apply: () => animator.dispose() });
    animator.update(0.1);
    expect(poseOf(model)).toEqual(poseOf(person()));
  });

  it.each([
    [{ update() {} }, 'an object with apply(pose, deltaTime)'],
    [{ apply() {}, save: { angle: 1 } }, "the constraint's save is"],
  ])('that is no constraint is refused: %#', (constraint, cause) => {
    expect(thrown(() => cast(constraint)).message).toContain(cause);
  });
});
