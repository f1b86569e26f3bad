import { Animator, humanoid } from 'framechart/three';
import { Group, Object3D, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { degrees, people, standing, wriggle } from '../characters.js';
import { addBone, person, placeOf, relax, scrambleAxes, skin, wrap } from '../humanoid/rigs.js';
import { near, thrown } from '../rig.js';

const turnOf = (node) => node.getWorldQuaternion(new Quaternion());
const sizeOf = (node) => [...node.getWorldScale(new Vector3())];
const axisOf = (node, ...axis) => {
  node.updateWorldMatrix(true, false);
  return new Vector3(...axis).transformDirection(node.matrixWorld);
};

describe.each(people)('on %s', (_, make) => {
  it.each(['left', 'right'])(
    'a prop lies in the %s palm, with +Y past the thumb and +Z along the fingers',
    async (side) => {
      const model = await make();
      const bones = humanoid(model);
      const prop = new Animator(model, [standing]).attach(`${side}Hand`, new Object3D());
      prop.updateWorldMatrix(true, false);
      const seen = (part) => bones[side + part] && prop.worldToLocal(placeOf(bones[side + part]));
      const [elbow, wrist, knuckle, thumb] = ['LowerArm', 'Hand', 'MiddleProximal', 'ThumbDistal'].map(seen);
      const forearm = wrist.clone().sub(elbow);
      expect(degrees(forearm.angleTo(new Vector3(0, 0, 1)))).toBeLessThan(12);
      expect(wrist.z).toBeLessThan(0);
      expect(wrist.length()).toBeLessThan(0.5 * forearm.length());
      // A hand with no fingers, as the Knight has, rests with its thumb side ahead.
      if (!knuckle) return expect(axisOf(prop, 0, 1, 0).z).toBeGreaterThan(0.98);
      expect(knuckle.z).toBeGreaterThan(0);
      expect(thumb.y).toBeGreaterThan(Math.abs(thumb.x));
      // The thumb curls to the palm's side, which is where the prop is.
      expect(Math.sign(thumb.x - knuckle.x)).toBe(-Math.sign(knuckle.x));
    },
  );

  it('a prop keeps its size, and gets the same grip in the middle of a clip as at rest', async () => {
    const model = await make();
    model.scale.multiplyScalar(0.37);
    const animator = new Animator(model, [standing, wriggle(model)]);
    const [early, late] = [0, 1].map(() => new Object3D());
    for (const prop of [early, late]) prop.scale.set(1, 2, 3);
    animator.attach('rightHand', early);
    animator.play('Wriggle');
    animator.update(0.7);
    model.rotateY(1).position.set(1, 2, 3);
    animator.attach('leftHand', late);
    animator.attach('rightHand', late);
    expect(sizeOf(late)).toEqual([1, 2, 3].map((size) => expect.closeTo(size, 3)));
    expect(placeOf(late).distanceTo(placeOf(early))).toBeLessThan(1e-5);
    expect(turnOf(late).normalize().angleTo(turnOf(early).normalize())).toBeLessThan(1e-3);
  });
});

describe('attach', () => {
  it("gives a prop on any other bone the model's axes in the T pose, whatever the rest pose", () => {
    const model = scrambleAxes(relax(person(), { arms: 45 }));
    const animator = new Animator(model, [standing]);
    const [hat, shield] = ['head', 'leftLowerArm'].map((bone) => animator.attach(bone, new Object3D()));
    expect([...placeOf(hat), turnOf(hat).angleTo(new Quaternion())]).toEqual(near([0, 1.58, 0, 0]));
    expect(degrees(axisOf(shield, 1, 0, 0).angleTo(new Vector3(1, -1, 0)))).toBeLessThan(3);
  });

  it('does so on a model that is no humanoid, and on a prop that was attached before', () => {
    const model = new Group();
    addBone(model, 'back', 0, 1, 0).rotateX(1).scale.setScalar(100);
    const animator = new Animator(model, [standing]);
    animator.attach('back', Object.assign(new Object3D(), { name: 'saddle' }));
    const flag = animator.attach('saddle', new Object3D());
    expect([...placeOf(flag), ...turnOf(flag), ...sizeOf(flag)]).toEqual(near([0, 1, 0, 0, 0, 0, 1, 1, 1, 1]));
  });

  it.each([
    ['the model', (model) => model.scale.setX(-1)],
    ['its armature', (model) => wrap(model, (armature) => armature.scale.setX(-1))],
  ])('does not turn a prop inside out when %s is mirrored', (_, mirror) => {
    const model = person();
    mirror(model);
    const animator = new Animator(model, [standing]);
    const prop = new Object3D();
    for (let i = 0; i < 2; i++) {
      animator.attach('RightHand', prop);
      expect([...sizeOf(prop), axisOf(prop, 0, 1, 0).z, axisOf(prop, 0, 0, 1).x]).toEqual(
        [1, 1, 1, 1, 1].map((value) => expect.closeTo(value, 1)),
      );
    }
  });

  it('keeps the size of a prop that changes hands while the model is scaled to nothing', () => {
    const model = person();
    const animator = new Animator(model, [standing]);
    const prop = new Object3D();
    prop.scale.setScalar(2);
    model.scale.setScalar(0);
    animator.attach('leftHand', animator.attach('rightHand', prop));
    model.scale.setScalar(1);
    expect(sizeOf(prop)).toEqual(near([2, 2, 2]));
  });

  it('works when the model is the skinned mesh, beside its bones under a scaled parent', () => {
    const [whole, part] = [0, 1].map((i) => {
      const holder = skin(person());
      holder.rotateY(1).scale.setScalar(3);
      const prop = new Animator(i ? holder.children.at(-1) : holder, [standing]).attach('Head', new Object3D());
      return [...placeOf(prop), ...turnOf(prop), ...sizeOf(prop)];
    });
    expect(part).toEqual(near(whole));
  });

  it('refuses an unknown bone, a prop that is none, and one that holds the bone', () => {
    const model = person();
    const animator = new Animator(model, [standing]);
    expect(thrown(() => animator.attach('rigthHand', new Object3D())).message).toContain('Did you mean');
    expect(thrown(() => animator.attach('rightHand', { scene: {} })).message).toContain('Pass an Object3D');
    expect(thrown(() => animator.attach('rightHand', model)).message).toContain('does not hold that bone');
  });
});

it('keeps the size of a prop that is taken off and put on again', () => {
  const model = wrap(person(), (armature) => armature.scale.setScalar(0.01));
  model.scale.setScalar(3);
  const [animator, prop] = [new Animator(model, [standing]), new Object3D()];
  prop.scale.setScalar(2);
  const sizes = ['rightHand', 'leftHand', 'head'].map((bone) => {
    const size = animator.attach(bone, prop).getWorldScale(new Vector3());
    prop.removeFromParent();
    return size.y;
  });
  expect(sizes).toEqual([2, 2, 2].map((size) => expect.closeTo(size, 6)));
});
