// Clips in which a `person()` really walks, for tests that may have no real model.
import { AnimationClip, Quaternion, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';

const X = new Vector3(1, 0, 0);
const [THIGH, SHIN, ANKLE] = [0.42, 0.42, 0.09];
const KEYS = 60;

/**
 * A stride at `speed` m/s that lasts `seconds`, with each foot down for `duty` of it and the left landing at `phase`.
 * With `travels`, the hips go along with it.
 */
export function stride(name, { speed, seconds, duty = 0.6, phase = 0, travels = false }) {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (key / KEYS) * seconds);
  const half = (speed * seconds * duty) / 2;
  const height = Math.sqrt(0.82 ** 2 - half ** 2);
  const legs = ['Left', 'Right'].flatMap((side, index) => {
    const angles = times.map((time) => {
      const cycle = (time / seconds - phase + index / 2 + 1) % 1;
      const swing = Math.max(0, (cycle - duty) / (1 - duty));
      const ahead = swing > 0 ? -half * Math.cos(Math.PI * swing) : half * (1 - (2 * cycle) / duty);
      const drop = height - (speed > 0 ? 0.15 * Math.sin(Math.PI * swing) : 0);
      const [lean, bend] = [Math.atan2(ahead, drop), Math.acos(Math.hypot(ahead, drop) / (THIGH + SHIN))];
      return [-lean - bend, 2 * bend, lean - bend];
    });
    return ['UpperLeg', 'LowerLeg', 'Foot'].map((bone, joint) => {
      const values = angles.flatMap((each) => [...new Quaternion().setFromAxisAngle(X, each[joint])]);
      return new QuaternionKeyframeTrack(`${side}${bone}.quaternion`, times, values);
    });
  });
  const hips = [0, travels ? speed * seconds : 0].flatMap((z) => [0, height + ANKLE + 0.05, z]);
  return new AnimationClip(name, seconds, [...legs, new VectorKeyframeTrack('Hips.position', [0, seconds], hips)]);
}

/** An idle, a walk at 1 m/s that stays in place, and a run at 3 m/s that travels and starts on the other foot. */
export const gaitClips = [
  stride('Idle', { speed: 0, seconds: 2 }),
  stride('Walk', { speed: 1, seconds: 1 }),
  stride('Run', { speed: 3, seconds: 0.6, duty: 0.4, phase: 0.5, travels: true }),
];
