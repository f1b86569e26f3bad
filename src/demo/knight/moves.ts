import { keyed, type Pose, STANCE } from './pose.js';

const { footL, footR } = STANCE;

/** When the feet leave the ground and meet it again, as shares of `Jump`. The clip stays on the spot: the game lifts him. */
export const jumpTimes = { takeOff: 0.125, landing: 0.8 } as const;

/** A crouch, a spring, a tuck and a landing. */
export const jump = keyed([
  [0, STANCE],
  [
    0.05,
    {
      hips: [0, -0.17, 0],
      chest: [14, 3, 0],
      head: [8, 0, 0],
      handR: [-0.5, -0.08, 0.06],
      handL: [0.47, -0.02, 0.12],
      footL,
      footR,
    },
  ],
  [0.1, { hips: [0, 0.03, 0], footL: [0.19, 0, 0.1, 30, 10], footR: [-0.19, 0, -0.11, 36, -24] }],
  [
    0.18,
    {
      chest: [-8, 3, 0],
      head: [-10, 0, 0],
      handR: [-0.62, 0.3, 0.2],
      sword: [-66, -36, 0],
      handL: [0.58, 0.26, 0.18],
      shield: [-12, 55, 0],
      cape: [4, 0],
    },
  ],
  [
    0.36,
    {
      hips: [0, 0.02, 0],
      chest: [8, 6, 0],
      footL: [0.17, 0.3, 0.2, 12, 8],
      footR: [-0.17, 0.16, -0.24, 55, -12],
      cape: [40, 0],
    },
  ],
  [
    0.52,
    {
      head: [10, 0, 0],
      handR: [-0.7, 0.4, 0.12],
      sword: [-56, -50, 0],
      handL: [0.66, 0.34, 0.12],
      shield: [-18, 68, 0],
      cape: [88, 0],
    },
  ],
  [0.64, { hips: [0, -0.035, 0], chest: [4, 3, 0], footL, footR }],
  [
    0.7,
    {
      hips: [0, -0.2, 0],
      chest: [15, 3, 0],
      head: [12, 0, 0],
      handR: [-0.54, 0, 0.22],
      sword: [-28, -28, 0],
      handL: [0.5, 0.04, 0.22],
      cape: [26, 0],
    },
  ],
  [0.8, STANCE],
]);

const ROAR: Partial<Pose> = {
  hips: [0, -0.06, 0.04],
  pelvis: [-3, -4, 0],
  chest: [-17, 2, 0],
  handR: [-0.62, 0.7, 0.1],
  sword: [-80, -60, 0],
  handL: [0.74, 0.36, 0.1],
  shield: [-18, 70, 0],
};

/** A battle cry: he draws breath, then throws back his head and shakes his sword at the sky. */
export const scream = keyed([
  [0, STANCE],
  [
    0.22,
    {
      hips: [0, -0.19, -0.04],
      pelvis: [6, -8, 0],
      chest: [20, 3, 0],
      head: [26, 0, 0],
      handR: [-0.44, 0.06, 0.34],
      sword: [-20, -14, 0],
      handL: [0.34, 0.1, 0.32],
      shield: [14, 14, 0],
      cape: [22, 0],
    },
  ],
  [0.3, { handR: [-0.62, 0.36, 0.36] }],
  [0.38, { ...ROAR, chest: [-22, 2, 0], head: [-34, 0, 0], cape: [30, 0] }],
  [0.5, { ...ROAR, head: [-27, 10, 3], handR: [-0.63, 0.62, 0.12], cape: [52, 8] }],
  [0.62, { ...ROAR, head: [-31, -10, -3], cape: [36, -8] }],
  [0.74, { ...ROAR, head: [-27, 8, 3], handR: [-0.63, 0.62, 0.12], cape: [52, 8] }],
  [0.88, { ...ROAR, head: [-28, -3, 0], cape: [34, -4] }],
  [1.08, { hips: [0, -0.09, 0], chest: [8, 3, 0], head: [6, 0, 0], handR: [-0.52, 0.04, 0.26] }],
  [1.2, STANCE],
]);
