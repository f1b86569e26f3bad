// What an imported Avatar Mask lets a layer move.
import { Animator } from 'framechart/three';
import { importController } from 'framechart/unity';
import { AnimationClip, Bone, Mesh, NumberKeyframeTrack, VectorKeyframeTrack } from 'three';
import { expect, test } from 'vitest';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { asset, controller, file, layer, machine, mask, modelSettings, state, withMeta } from './unity-writer.js';

const [GENERIC, HUMANOID] = [2, 3];
const parts = (...off) =>
  Array.from({ length: 13 }, (_, part) => (off.includes(part) ? '00000000' : '01000000')).join('');

/** Which of the hips, the spine, a cape, a tail and a blend shape move under a mask. */
function moved(animationType, [hipsOn, spineOn, capeOn, tailOn], bodyParts) {
  const model = person('Unity');
  const { hips, spine } = truthOf(model);
  const [cape, tail] = ['Cape', 'Tail'].map((name) => Object.assign(new Bone(), { name }));
  const face = Object.assign(new Mesh(), {
    name: 'Face',
    morphTargetInfluences: [0],
    morphTargetDictionary: { smile: 0 },
  });
  face.geometry.morphAttributes.position = [];
  spine.add(cape);
  hips.add(tail);
  model.add(face);
  const path = `${hips.name}/${spine.name}`;
  const transforms = {
    [hips.name]: hipsOn,
    [path]: spineOn,
    [`${path}/Cape`]: capeOn,
    [`${hips.name}/Tail`]: tailOn,
    Face: 0,
  };
  const text = file(
    controller([], [layer('Base', 1, { m_Mask: asset(2, 31900000) })]),
    machine(1, 'Base', [2]),
    state(2, 'Grow', [], { m_Motion: asset(1, 1, 3) }),
  );
  const assets = [
    ...withMeta(1, 'Hero.fbx', '', modelSettings([{ name: 'Grow', internalID: 1 }], animationType)),
    ...withMeta(2, 'Upper.mask', file(mask(transforms, bodyParts))),
  ];
  const nodes = { hips, spine, cape, tail };
  const clip = new AnimationClip('Grow', 1, [
    ...Object.values(nodes).map(({ name }) => new VectorKeyframeTrack(`${name}.scale`, [0], [2, 2, 2])),
    new NumberKeyframeTrack('Face.morphTargetInfluences[0]', [0, 1], [0, 1]),
  ]);
  new Animator(model, [clip], importController(text, { assets }).controller).update(0.5);
  const names = Object.keys(nodes).filter((name) => nodes[name].scale.x === 2);
  return [names.join(' '), face.morphTargetInfluences[0]];
}

test.each([
  ['a generic clip goes by the transforms', GENERIC, [0, 1, 0, 1], parts(1), 'spine tail'],
  ["a Humanoid's own bones ignore the transforms", HUMANOID, [0, 0, 1, 0], parts(), 'hips spine cape'],
  ["a Humanoid's other bones ignore the body parts", HUMANOID, [1, 0, 0, 1], parts(0), 'spine tail'],
  ['a cape that is on moves on a body that is off', HUMANOID, [1, 1, 1, 1], parts(1), 'hips cape tail'],
])('%s, and a blend shape passes', (_, animationType, transforms, bodyParts, expected) => {
  expect(moved(animationType, transforms, bodyParts)).toEqual([expected, 0.5]);
});
