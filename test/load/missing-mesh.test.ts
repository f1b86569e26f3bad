import { loadCharacter } from 'framechart/load';
import { expect, test, vi } from 'vitest';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { bvh, fbx, file, gltf } from './writers.js';

const rig = person('Mixamo');
const motion = exercise(rig);

test.each([
  ['hero.fbx', 1, () => fbx(rig, motion)],
  ['hero.gltf', 1, () => gltf(rig)],
  ['skinned.fbx', 0, () => fbx(rig, undefined, { meshes: ['Body'] })],
  ['hero.bvh', 0, () => bvh(truthOf(rig).hips, motion)],
])('%s is reported %d times to have no mesh, and Node gets no warning', async (name, count, write) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { report } = await loadCharacter(file(name, write()), [file('Idle.fbx', fbx(rig, motion))]);
  const entry = { kind: 'skipped', file: name, message: expect.stringContaining('"With Skin"') };
  expect(report.filter(({ message }) => message.includes('no mesh'))).toEqual(Array(count).fill(entry));
  expect(warn.mock.calls.join()).not.toContain('no mesh');
  warn.mockRestore();
});
