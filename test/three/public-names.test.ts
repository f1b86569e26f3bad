import { FrameLoop, Runner } from 'framechart';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { AnimatorCrowd as WebGpuCrowd } from 'framechart/webgpu';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { namesOf } from '../support/names.js';
import { withMeshes } from './crowd/soldiers.js';
import { makeModel, ramp } from './rig.js';

const make = (Class) => new Class(withMeshes(makeModel().model), [ramp('Walk', 0, 1)]);
const driven = (animator) => new Runner(createMachine({ meta: { play: 'Walk' } }), { animator });

const CONTROLS = [
  'addEventListener crossFade current deltaPosition deltaRotation during fade getBool getFloat getInteger getLayerWeight',
  'getTrigger play removeEventListener resetTrigger restore save setBool setFloat setInteger setLayerWeight setTrigger',
  'speed addConstraint update',
].join(' ');
const OF_ANIMATOR = 'attach bone controller dispose poseInterval removeConstraint replace';
const OF_MEMBER = 'boneMatrix color position quaternion scale attach showProp visible';
const OF_CROWD = 'add capacity controller dispose object raycast remove size update';

test.each([
  ['an Animator', () => make(Animator), `${CONTROLS} ${OF_ANIMATOR}`],
  ['an AnimatorCrowd', () => make(AnimatorCrowd), OF_CROWD],
  ['an AnimatorCrowd for WebGPU', () => make(WebGpuCrowd), OF_CROWD],
  ['a member', () => make(AnimatorCrowd).add(), `${CONTROLS} ${OF_MEMBER}`],
])('%s has only its documented members', (_, build, names) => {
  const object = build();
  if (object.play) driven(object).FSMRun(0.25);
  expect(namesOf(object)).toEqual(names.split(' ').sort());
});

test('a subclass of Animator may have its own performer and puppet', () => {
  class Hero extends Animator {
    performer = 'Ada';
    puppet = { driver: 'Ada' };
    makePuppet = 1;
  }
  const hero = make(Hero);
  const loop = new FrameLoop({ fixedStep: 0.25 });
  loop.add(hero);
  loop.step();
  expect(hero.current().normalizedTime).toBe(0.25);
  driven(hero).FSMRun(0.5);
  expect([hero.performer, hero.puppet]).toEqual(['Ada', { driver: 'Ada' }]);
});

test('a subclass of AnimatorCrowd may have its own roster, list and status', () => {
  class Army extends AnimatorCrowd {
    roster = [];
    list = [];
    status = 'disposed';
  }
  const army = make(Army);
  const member = army.add();
  army.update(0.25);
  expect([member.current().normalizedTime, army.status]).toEqual([0.25, 'disposed']);
});

test('all three work behind a Proxy', () => {
  const [animator, crowd] = [Animator, AnimatorCrowd].map((Class) => new Proxy(make(Class), {}));
  const [member, other] = [new Proxy(crowd.add(), {}), crowd.add()];
  member.color.set('red');
  for (const each of [animator, crowd]) each.update(0.25);
  expect([animator, member].map((each) => each.current().normalizedTime)).toEqual([0.25, 0.25]);
  crowd.remove(member);
  expect([crowd.size, member.color.getHex(), other.color.getHex()]).toEqual([1, 0xff0000, 0xffffff]);
});
