import { Bone, Group, Object3D, PerspectiveCamera } from 'three';
import { expect, test } from 'vitest';
import { BoneMarks } from '../../src/studio/preview/bone-marks.js';

/** What a click picks in a picture of 200 by 200 pixels, whose camera looks along -z from the origin. */
function picker(Joint, places) {
  const model = new Group();
  for (const [name, place] of Object.entries(places)) {
    const joint = Object.assign(new Joint(), { name });
    joint.position.fromArray(place);
    model.add(joint);
  }
  const marks = new BoneMarks();
  marks.update(model, { picking: {} });
  return (at, chosen?) => marks.nearest(new PerspectiveCamera(90), at, { clientWidth: 200, clientHeight: 200 }, chosen);
}

test.each([
  ['bones', Bone],
  ['rigid parts', Object3D],
])('in a model of %s, a click picks the nearest joint in sight, and nothing far from any', (_, Joint) => {
  const pick = picker(Joint, { behind: [0, 0, 1], hips: [0, -0.05, -1], head: [0, 0.5, -1] });
  expect([pick([100, 100]), pick([105, 55]), pick([150, 100])]).toEqual(['hips', 'head', undefined]);
});

test('clicks on joints that share a spot take them in turn', () => {
  const pick = picker(Bone, { wrist: [0, 0, -1], handIK: [0, 0, -1], finger: [0.1, 0, -1] });
  expect(['finger', 'wrist', 'handIK'].map((chosen) => pick([100, 100], chosen))).toEqual(['wrist', 'handIK', 'wrist']);
});
