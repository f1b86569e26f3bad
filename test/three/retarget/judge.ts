// Judges a retargeted clip by playing it with three.js's own mixer. It uses nothing of framechart, and is told the bones.
import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from 'three';

const LIMBS = [
  ['UpperArm', 'LowerArm'],
  ['LowerArm', 'Hand'],
  ['UpperLeg', 'LowerLeg'],
  ['LowerLeg', 'Foot'],
];
const SIDES = ['left', 'right'];
const degrees = (radians) => (radians * 180) / Math.PI;

/**
 * A character whose bones are watched from now on, while it stands in a T pose. What is seen is given in the axes of
 * `frame`, an object that stands and faces as the character does, so the character may be altered afterwards.
 */
export function watch(model, bones, frame = model) {
  const look = () => {
    frame.updateWorldMatrix(true, false);
    model.updateWorldMatrix(true, true);
    const inverse = frame.matrixWorld.clone().invert();
    const pose = {};
    for (const [part, bone] of Object.entries(bones)) {
      const matrix = inverse.clone().multiply(bone.matrixWorld);
      pose[part] = { at: new Vector3().setFromMatrixPosition(matrix), turn: new Quaternion(), bone };
      matrix.decompose(new Vector3(), pose[part].turn, new Vector3());
    }
    return pose;
  };
  return { model, look, standing: look() };
}

/** What a character shows at evenly spaced times, which are not those of its keys. */
export function film({ model, look }, clip, count = 24) {
  const mixer = new AnimationMixer(model);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  const frames = [];
  for (let frame = 0; frame < count; frame++) {
    action.reset().play();
    mixer.setTime((clip.duration * frame) / (count - 1));
    frames.push(look());
  }
  mixer.stopAllAction();
  return frames;
}

/**
 * The worst of each error over a clip: angles in degrees, and lengths as parts of the hips' standing height. The legs are
 * judged apart, and by their mean too, since they give way to keep the feet planted.
 */
export function judge(source, clip, target, result, count = 24) {
  const worst = {
    arms: 0,
    legs: 0,
    meanLegs: 0,
    head: 0,
    turns: 0,
    legTurns: 0,
    fingers: 0,
    stretch: 0,
    rise: 0,
    bob: 0,
    travel: 0,
    feet: 0,
  };
  const note = (name, value) => {
    worst[name] = Math.max(worst[name], value);
  };
  const films = [film(source, clip, count), film(target, result, count)];
  const actors = [source, target];
  for (let frame = 0; frame < count; frame++) {
    const both = (measure) => actors.map(({ standing }, index) => measure(films[index][frame], standing));
    const angle = (from, to) => {
      const [a, b] = both((pose) => pose[to].at.clone().sub(pose[from].at));
      return degrees(a.angleTo(b));
    };
    const has = (part) => part in source.standing && part in target.standing;
    const apart = (measure) => {
      const [a, b] = both((pose, standing) => measure(pose, standing) / standing.hips.at.y);
      return Math.abs(a - b);
    };

    note('head', angle('hips', 'head'));
    for (const side of SIDES) {
      for (const [from, to] of LIMBS) {
        note(from.endsWith('Leg') ? 'legs' : 'arms', angle(side + from, side + to));
        if (from.endsWith('Leg')) worst.meanLegs += angle(side + from, side + to) / (4 * count);
        const length = (pose) => pose[side + from].at.distanceTo(pose[side + to].at);
        note('stretch', Math.abs(length(films[1][frame]) / length(target.standing) - 1));
      }
      for (const finger of [
        ['IndexProximal', 'IndexIntermediate'],
        ['ThumbProximal', 'ThumbDistal'],
      ]) {
        if (finger.every((joint) => has(side + joint))) note('fingers', angle(side + finger[0], side + finger[1]));
      }
    }
    // A direction says nothing of a bone's roll, but its whole turn from the T pose does.
    for (const part of [
      'hips',
      'head',
      ...SIDES.flatMap((side) => [...LIMBS.map(([bone]) => side + bone), `${side}Hand`, `${side}Foot`]),
    ]) {
      const [a, b] = both((pose, standing) =>
        pose[part].turn.clone().multiply(standing[part].turn.clone().invert()).normalize(),
      );
      note(part.endsWith('Leg') ? 'legTurns' : 'turns', degrees(a.angleTo(b)));
    }
    note(
      'rise',
      apart((pose) => pose.hips.at.y),
    );
    note(
      'bob',
      apart((pose, standing) => pose.hips.at.y - films[standing === source.standing ? 0 : 1][0].hips.at.y),
    );
    for (const axis of ['x', 'z'])
      note(
        'travel',
        apart((pose, standing) => pose.hips.at[axis] - standing.hips.at[axis]),
      );

    const points = ['leftFoot', 'rightFoot', 'leftToes', 'rightToes'];
    const [lift, own] = both(
      (pose, standing) =>
        Math.min(...points.filter((part) => pose[part]).map((part) => pose[part].at.y - standing[part].at.y)) /
        standing.hips.at.y,
    );
    if (lift < 0.02 && films[0][frame].hips.at.y > 0.5 * source.standing.hips.at.y) note('feet', Math.abs(lift - own));
  }
  return worst;
}
