import { Animator } from 'framechart/three';
import { AnimationClip, Object3D, VectorKeyframeTrack } from 'three';
import { expect, test } from 'vitest';

function heap() {
  gc();
  gc();
  return process.memoryUsage().heapUsed;
}

test('an Animator that visits each of 1,000 states by Any State keeps under 30 MB', () => {
  const each = (make) => Array.from({ length: 1000 }, (_, index) => make(index));
  const clip = new AnimationClip('step', 1, [new VectorKeyframeTrack('.position', [0, 1], [0, 0, 0, 1, 0, 0])]);
  const anyState = each((index) => ({ to: `s${index}`, when: [['pose', '==', index]], duration: 0 }));
  const layers = [{ name: 'Base', anyState, states: each((index) => ({ name: `s${index}`, clip: 'step' })) }];
  const before = heap();
  const animator = new Animator(new Object3D(), [clip], { version: 1, parameters: { pose: { type: 'int' } }, layers });
  each((index) => {
    animator.setInteger('pose', index);
    animator.update(0.1);
  });
  expect(heap() - before).toBeLessThan(30e6);
  expect(animator.current().name).toBe('s999');
});
