import { MathUtils } from 'three';
import { type Footing, type Motion, type Pose, STANCE } from './pose.js';

const { lerp, smoothstep, euclideanModulo } = MathUtils;
const TURN = 2 * Math.PI;

/** The ground speed, in metres a second, at which each gait's feet do not slide. Multiply it by a knight's `size`. */
export const strideSpeeds = { Walk: 1.5, Run: 5 } as const;

interface Gait {
  speed: number;
  duration: number;
  /** The share of the cycle that a foot spends on the ground. */
  contact: number;
  /** How far behind the hips the middle of that contact is. */
  trail: number;
  lift: number;
  heelStrike: number;
  toeOff: number;
}

const WALK: Gait = {
  speed: strideSpeeds.Walk,
  duration: 0.8,
  contact: 0.55,
  trail: 0.04,
  lift: 0.07,
  heelStrike: -20,
  toeOff: 38,
};
const RUN: Gait = {
  speed: strideSpeeds.Run,
  duration: 0.6,
  contact: 0.25,
  trail: 0.1,
  lift: 0.3,
  heelStrike: -14,
  toeOff: 55,
};

/** One foot, `phase` of a cycle after the middle of its contact. Both gaits count from there, so they blend. */
function stride(gait: Gait, phase: number, side: 1 | -1): Footing {
  const { contact, heelStrike, toeOff } = gait;
  const step = gait.speed * gait.duration * contact;
  const sinceStrike = euclideanModulo(phase + contact / 2, 1);
  const x = side * 0.14;
  if (sinceStrike <= contact) {
    const t = sinceStrike / contact;
    const pitch = heelStrike * (1 - smoothstep(t, 0, 0.3)) + toeOff * Math.max(0, (t - 0.5) * 2) ** 2;
    return [x, 0, step * (0.5 - t) - gait.trail, pitch, 0];
  }
  const t = (sinceStrike - contact) / (1 - contact);
  // The foot leaves and meets the ground at the ground's own speed.
  const carry = ((step * (1 - contact)) / contact) * (t * (1 - t) ** 9 - (1 - t) * t ** 9);
  const z = step * (smoothstep(t, 0, 1) - 0.5) - carry - gait.trail;
  const pitch = lerp(toeOff, heelStrike, smoothstep(t, 0.2, 0.95)) + toeOff * 0.5 * Math.sin(Math.PI * t) * (1 - t);
  return [x, gait.lift * Math.sin(Math.PI * t ** 0.85), z, pitch, 0];
}

/** A loop whose pose is made of waves. `wave(cycles, delay)` is a sine that many times a loop, that share of a loop late. */
function cycle(
  duration: number,
  pose: (wave: (cycles: number, delay?: number) => number, phase: number) => Partial<Pose>,
): Motion {
  return {
    duration,
    loops: true,
    poseAt(seconds: number): Pose {
      const phase = seconds / duration;
      return { ...STANCE, ...pose((cycles, delay = 0) => Math.sin(TURN * cycles * (phase - delay)), phase) };
    },
  };
}

/** Breathing and shifting his weight. */
export const idle = cycle(2.4, (wave) => ({
  hips: [0.012 * wave(1), -0.05 + 0.013 * wave(2), 0],
  chest: [3 - 1.6 * wave(2, 0.04), 3 + 1.5 * wave(1), wave(1)],
  head: [1.5 * wave(2, 0.1), 5 * wave(1, 0.05), 0],
  handR: [-0.47, -0.03 + 0.012 * wave(2, 0.08), 0.2],
  handL: [0.42, 0.02 + 0.012 * wave(2, 0.08), 0.22],
  sword: [-42 - 2.5 * wave(2, 0.12), -30, 0],
  cape: [11 + 3 * wave(2), 3 * wave(1)],
}));

/** A march, starting with the left foot under him. */
export const walk = cycle(WALK.duration, (wave, phase) => ({
  hips: [0.018 * wave(1, -0.25), -0.042 + 0.024 * wave(2, -0.125), 0],
  pelvis: [2, 8 * wave(1), 2 * wave(1, -0.25)],
  chest: [2, -15 * wave(1), -2 * wave(1, -0.25)],
  head: [1 + 1.5 * wave(2), -2 * wave(1), 0],
  handR: [-0.47, -0.07 - 0.025 * wave(1), 0.12 - 0.14 * wave(1, 0.02)],
  handL: [0.45, 0.015 * wave(1), 0.16 + 0.09 * wave(1, 0.02)],
  sword: [-36 + 9 * wave(1, 0.08), -24, 0],
  shield: [3, 48 - 9 * wave(1, 0.05), 0],
  footL: stride(WALK, phase, 1),
  footR: stride(WALK, phase + 0.5, -1),
  cape: [20 + 4 * wave(2), 6 * wave(1)],
}));

/** A charge, in the same foot phase as the walk. */
export const run = cycle(RUN.duration, (wave, phase) => ({
  hips: [0.012 * wave(1, -0.25), -0.05 + 0.045 * wave(2, 0.135), 0.04],
  pelvis: [13, 12 * wave(1), 2 * wave(1, -0.25)],
  chest: [9 + 2 * wave(2, -0.08), -27 * wave(1), 0],
  head: [9 + 2.5 * wave(2), -3 * wave(1), 0],
  handR: [-0.53, -0.01 - 0.07 * wave(1), 0.13 - 0.19 * wave(1, 0.02)],
  handL: [0.46, 0.07 + 0.04 * wave(1), 0.16 + 0.12 * wave(1, 0.02)],
  sword: [-30 + 16 * wave(1, 0.05), -28 - 10 * wave(1), 0],
  shield: [10, 52 - 18 * wave(1, 0.04), 0],
  footL: stride(RUN, phase, 1),
  footR: stride(RUN, phase + 0.5, -1),
  cape: [62 + 9 * wave(2), 8 * wave(1)],
}));

/** Braced behind the shield, for as long as it is held. */
export const defend = cycle(1.2, (wave) => ({
  hips: [0, -0.18 + 0.008 * wave(1), -0.02],
  // The twist is mostly in the chest, so the shield still faces forward when this is layered over a walk.
  pelvis: [4, -8, 0],
  chest: [8 - wave(1, 0.08), -20, 0],
  head: [9, -4, 0],
  handL: [0.3, 0.39 + 0.006 * wave(1, 0.15), 0.47],
  handR: [-0.6, 0.22, 0.2],
  shield: [-4, -2, 0],
  sword: [-58 - 2 * wave(1, 0.2), -30, 0],
  cape: [16 + 2 * wave(1), 2 * wave(1, 0.25)],
}));
