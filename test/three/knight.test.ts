import { readFileSync } from 'node:fs';
import { Animator } from 'framechart/three';
import { AnimationMixer, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { expect, it } from 'vitest';
import { sharedPath } from '../support/shared.js';

const path = sharedPath('models/Knight.glb');

function largestGap(ours, theirs) {
  let gap = 0;
  ours.traverse((node) => {
    const twin = theirs.getObjectByName(node.name);
    const turned = 1 - Math.abs(node.quaternion.clone().normalize().dot(twin.quaternion.clone().normalize()));
    gap = Math.max(gap, node.position.distanceTo(twin.position), node.scale.distanceTo(twin.scale), turned);
  });
  return gap;
}

it.skipIf(!path)('poses a real character as a mixer does, in each of its clips, the zero-length ones too', async () => {
  const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  const [ours, theirs] = [clone(scene), clone(scene)];
  const states = animations.map(({ name }) => ({ name, clip: name }));
  const animator = new Animator(ours, animations, { version: 1, layers: [{ name: 'Base', states }] });
  const mixer = new AnimationMixer(theirs);
  expect(animations.some((clip) => clip.duration === 0)).toBe(true);
  for (const clip of animations) {
    animator.play(clip.name, { time: 0 });
    mixer.stopAllAction().clipAction(clip).play();
    for (let i = 0; i < 3; i++) {
      animator.update(0.413);
      // A mixer divides by the length of a looping clip.
      mixer.update(clip.duration > 0 ? 0.413 : 0);
      expect(largestGap(ours, theirs), clip.name).toBeLessThan(1e-5);
    }
  }
});
