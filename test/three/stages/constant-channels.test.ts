import { Animator, reach } from 'framechart/three';
import { AnimationClip, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';
import { expect, it } from 'vitest';
import { poseOf } from '../characters.js';
import { bonesOf, person, random } from '../humanoid/rigs.js';

/** As exported clips are: every bone has every track, and few of them move. None of the still ones holds the rest pose. */
function exported(name, turn) {
  const tracks = bonesOf(person()).flatMap(({ name, position }) => {
    const last = name === 'Spine' ? [Math.sin(turn), 0, 0, Math.cos(turn)] : [0, 0.28, 0, 0.96];
    const place = [...position.clone().multiplyScalar(1.1)];
    return [
      new QuaternionKeyframeTrack(`${name}.quaternion`, [0, 1], [0, 0.28, 0, 0.96, ...last]),
      new VectorKeyframeTrack(`${name}.position`, [0, 1], [...place, ...place]),
    ];
  });
  return new AnimationClip(name, 1, tracks);
}

const clips = [exported('Bow', 0.4), exported('Lean', -0.3), new AnimationClip('Empty', 1, [])];
const states = clips.map(({ name }) => ({ name, clip: name }));
const controller = {
  version: 1,
  layers: [
    { name: 'Base', states },
    { name: 'Arm', mask: ['LeftUpperArm'], states },
  ],
};

function character() {
  const model = person();
  const animator = new Animator(model, clips, controller, { onWarning() {} });
  return { model, animator, hand: animator.addConstraint(reach('leftHand', new Vector3(0.3, 1.2, 0.3))) };
}

it('poses tracks that never move as a new animator would, whatever came before', () => {
  const next = random(7);
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  const { model, animator, hand } = character();
  const changes = [
    () => animator.crossFade(pick(clips).name, 0.2, { layer: pick(['Base', 'Arm']), inertial: pick([true, false]) }),
    () => animator.setLayerWeight('Arm', pick([0, 0.5, 1])),
    () => (hand.weight = pick([0, 0.5, 1])),
  ];
  for (let frame = 0; frame < 300; frame++) {
    if (next() < 0.3) pick(changes)();
    const fresh = character();
    fresh.hand.weight = hand.weight;
    fresh.animator.restore(animator.save());
    for (const each of [animator, fresh.animator]) each.update(0.05);
    const [pose, wanted] = [poseOf(model), poseOf(fresh.model)];
    expect(Math.max(...pose.map((value, i) => Math.abs(value - wanted[i]))), `frame ${frame}`).toBeLessThan(1e-9);
  }
});
