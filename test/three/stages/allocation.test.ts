import { Animator, aim, lookAt, plantFeet, reach } from 'framechart/three';
import { Object3D, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { bytesAFrame } from '../../support/allocation.js';
import { person } from '../humanoid/rigs.js';
import { gaitClips } from './walker.js';

it('allocates nothing in a steady frame with every stage on', async () => {
  const model = person();
  const blend = { type: 'gait', parameter: 'speed', children: gaitClips.map(({ name }) => ({ clip: name })) };
  const controller = {
    version: 1,
    parameters: { speed: { type: 'float', default: 3.5 }, aiming: { type: 'float', default: 0.8 } },
    layers: [{ name: 'Base', states: [{ name: 'Move', blend }] }],
  };
  const onMove = (position) => {
    model.position.add(position);
  };
  const animator = new Animator(model, gaitClips, controller, { rootMotion: 'hips', onMove });
  const [enemy, grip] = [new Vector3(2, 3, 1e6), new Object3D()];
  const gun = animator.attach('rightHand', new Object3D().add(grip.translateZ(0.1)));
  // Whole numbers, since the engine boxes a fraction that a function returns.
  const ground = (x) => (x > 0 ? 1 : 0);
  for (const constraint of [
    plantFeet(ground),
    aim(gun, enemy, { weight: 'aiming' }),
    lookAt(enemy),
    reach('leftHand', grip),
  ])
    animator.addConstraint(constraint);
  expect(await bytesAFrame(() => animator.update(1 / 64))).toBeLessThan(1);
  expect(model.position.z).toBeGreaterThan(100);
});
