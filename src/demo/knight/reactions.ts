import { keyed, type Pose, STANCE } from './pose.js';

const { footL, footR } = STANCE;

/** A flinch from a blow to the front. */
export const hit = keyed([
  [0, STANCE],
  [
    0.07,
    {
      hips: [0, -0.07, -0.11],
      pelvis: [-7, -14, 0],
      chest: [-17, -8, 4],
      head: [-12, -6, 4],
      handR: [-0.6, 0.14, 0.24],
      sword: [-58, -42, 0],
      handL: [0.54, 0.18, 0.26],
      shield: [-20, 44, 0],
      footL: [0.19, 0, 0.1, -22, 10],
      cape: [4, 0],
    },
  ],
  [0.13, { head: [-26, -10, 7], cape: [6, 0] }],
  [0.25, { hips: [0, -0.12, -0.04], pelvis: [2, -10, 0], chest: [11, 4, 0], head: [9, 2, 0], footL, cape: [28, 0] }],
  [0.4, STANCE],
]);

const KNEELING: Partial<Pose> = { footL: [0.19, 0, -0.42, 72, 6], footR: [-0.19, 0, -0.42, 72, -8] };
const FALLEN: Partial<Pose> = {
  hips: [0, -0.49, 0.43],
  pelvis: [84, 0, 0],
  chest: [2, 0, 0],
  head: [80, 0, 0],
  handR: [-0.72, 0.5, 0.12],
  sword: [-4, -40, -90],
  handL: [0.82, 0.36, 0.13],
  shield: [-70, 100, 0],
  cape: [66, 0],
};

/** He reels, drops to his knees, and falls on his face. */
export const die = keyed([
  [0, STANCE],
  [
    0.1,
    {
      hips: [0, -0.06, -0.13],
      pelvis: [-8, -12, 0],
      chest: [-22, -6, 5],
      head: [-32, -8, 6],
      handR: [-0.68, 0.32, 0.2],
      sword: [-62, -55, 0],
      handL: [0.64, 0.3, 0.2],
      shield: [-22, 60, 0],
      footL,
      footR,
      cape: [4, 0],
    },
  ],
  [0.2, { footR: [-0.19, 0.07, -0.26, 20, -16] }],
  [0.3, { hips: [0, -0.08, -0.17], chest: [-12, 4, -4], head: [-22, 8, -6], footL, footR: [-0.19, 0, -0.42, 20, -8] }],
  [0.42, { footL: [0.19, 0.07, -0.2, 40, 8] }],
  [
    0.56,
    {
      ...KNEELING,
      hips: [0, -0.33, -0.08],
      pelvis: [2, 0, 0],
      chest: [12, 0, 0],
      head: [18, 0, 0],
      handR: [-0.52, -0.04, 0.16],
      sword: [4, -36, -30],
      handL: [0.52, 0.06, 0.12],
      shield: [-8, 85, 0],
      cape: [50, 0],
    },
  ],
  [
    0.76,
    {
      ...KNEELING,
      hips: [0, -0.32, -0.05],
      pelvis: [8, 0, 0],
      chest: [14, 0, 3],
      head: [34, 0, 6],
      handR: [-0.54, -0.02, 0.16],
      handL: [0.6, 0.08, 0.12],
      shield: [-10, 95, 0],
      cape: [40, 0],
    },
  ],
  [
    0.92,
    {
      hips: [0, -0.35, 0.24],
      pelvis: [42, 0, 0],
      head: [44, 0, 0],
      handR: [-0.7, 0.3, 0.18],
      handL: [0.82, 0.3, 0.08],
      shield: [-45, 98, 0],
    },
  ],
  [1.04, { ...FALLEN, cape: [104, 0], footL: [0.2, 0, -0.5, 92, 6], footR: [-0.2, 0, -0.5, 92, -8] }],
  [
    1.13,
    {
      hips: [0, -0.45, 0.44],
      chest: [-4, 0, 0],
      head: [70, 0, 0],
      footL: [0.2, 0.14, -0.48, 120, 6],
      footR: [-0.2, 0.08, -0.5, 110, -8],
    },
  ],
  [1.26, { ...FALLEN, footL: [0.2, 0.01, -0.5, 96, 6], footR: [-0.2, 0.01, -0.5, 96, -8] }],
  [1.4, FALLEN],
]);
