import { keyed, type Pose, STANCE } from './pose.js';

const { footL, footR } = STANCE;

/** When each blow lands, as a share of its clip: ready to use as an Animator event's `at`. */
export const blowTimes = { Attack1: 0.4, Attack2: 0.45, Skill: 0.5 } as const;

/** A flat cut from his right to his left, stepping into it. */
export const attack1 = keyed([
  [0, STANCE],
  [0.07, { footL }],
  [
    0.14,
    {
      hips: [-0.04, -0.08, -0.06],
      pelvis: [0, -28, 0],
      chest: [-4, -32, 0],
      head: [0, -12, 0],
      handR: [-0.68, 0.32, 0.08],
      sword: [-28, -140, -70],
      handL: [0.36, 0.14, 0.32],
      shield: [0, -12, 0],
      footL: [0.19, 0.08, 0.18, -10, 10],
      cape: [12, 12],
    },
  ],
  [0.19, { handR: [-0.64, 0.26, 0.3], sword: [-12, -95, -85], footR }],
  [
    0.24,
    {
      hips: [0.02, -0.14, 0.12],
      pelvis: [5, 2, 0],
      chest: [7, 12, 0],
      handR: [-0.32, 0.22, 0.5],
      sword: [0, -2, -90],
      handL: [0.56, 0.02, 0.02],
      shield: [4, 90, 0],
      footL: [0.19, 0, 0.34, 0, 10],
    },
  ],
  [
    0.31,
    {
      hips: [0.04, -0.16, 0.15],
      pelvis: [6, 16, 0],
      chest: [9, 34, 0],
      head: [6, 14, 0],
      handR: [-0.22, 0.2, 0.49],
      sword: [10, 72, -95],
      handL: [0.54, 0.02, -0.08],
      shield: [6, 135, 0],
      footR: [-0.19, 0, -0.11, 24, -24],
      cape: [40, -22],
    },
  ],
  [
    0.39,
    {
      hips: [0.03, -0.14, 0.13],
      chest: [7, 29, 0],
      handR: [-0.24, 0.15, 0.47],
      sword: [6, 66, -85],
      shield: [6, 120, 0],
      footL: [0.19, 0, 0.34, 0, 10],
    },
  ],
  [0.48, { footL: [0.19, 0.06, 0.22, 6, 10], cape: [16, 4] }],
  [0.56, { footL, footR }],
  [0.6, STANCE],
]);

/** An overhead chop, slower and heavier than the cut. */
export const attack2 = keyed([
  [0, STANCE],
  [0.08, { hips: [0, -0.09, -0.03], handR: [-0.6, 0.25, 0.24], footL }],
  [
    0.22,
    {
      hips: [-0.02, -0.035, -0.07],
      pelvis: [-4, -22, 0],
      chest: [-14, -16, -8],
      head: [-10, -4, -4],
      handR: [-0.52, 0.76, 0.04],
      sword: [-150, 6, 0],
      handL: [0.42, 0.2, 0.34],
      shield: [-10, 12, 0],
      footL: [0.19, 0.16, 0.2, -8, 10],
      cape: [6, 4],
    },
  ],
  [0.3, { handR: [-0.46, 0.66, 0.32], sword: [-90, 4, 0], footR }],
  [
    0.36,
    {
      hips: [0, -0.18, 0.16],
      pelvis: [8, 6, 0],
      chest: [14, 18, 0],
      handR: [-0.33, 0.3, 0.5],
      sword: [2, 4, 0],
      handL: [0.56, 0.06, -0.04],
      shield: [14, 105, 0],
      footL: [0.19, 0, 0.4, 0, 10],
    },
  ],
  [
    0.42,
    {
      hips: [0, -0.23, 0.19],
      pelvis: [11, 8, 0],
      chest: [20, 21, 0],
      head: [16, 4, 0],
      handR: [-0.32, 0.16, 0.48],
      sword: [21, 5, 0],
      footR: [-0.19, 0, -0.11, 32, -24],
      cape: [68, -6],
    },
  ],
  [
    0.54,
    {
      hips: [0, -0.19, 0.17],
      pelvis: [9, 6, 0],
      chest: [16, 18, 0],
      handR: [-0.33, 0.13, 0.46],
      sword: [17, 4, 0],
      handL: [0.55, 0.04, 0],
      shield: [12, 98, 0],
      footL: [0.19, 0, 0.4, 0, 10],
    },
  ],
  [0.65, { footL: [0.19, 0.07, 0.25, 6, 10], cape: [14, 0] }],
  [0.75, { footL, footR }],
  [0.8, STANCE],
]);

const WHIRL: Partial<Pose> = {
  pelvis: [0, 6, 0],
  chest: [-3, 8, -5],
  head: [0, 22, -3],
  handR: [-0.8, 0.26, 0.16],
  sword: [4, -72, -90],
  handL: [0.7, 0.22, 0.02],
  shield: [-8, 100, 0],
  cape: [74, 24],
};

/** A whirlwind: he coils, leaps, and spins twice with the blade out, striking all round. */
export const skill = keyed([
  [0, STANCE],
  [
    0.24,
    {
      turn: [0],
      hips: [0, -0.24, -0.02],
      pelvis: [8, -32, 0],
      chest: [12, -36, 0],
      head: [10, -22, 0],
      handR: [-0.7, 0.14, 0],
      sword: [-6, -165, -80],
      handL: [0.3, 0.16, 0.36],
      shield: [8, -35, 0],
      cape: [20, 14],
    },
  ],
  [0.34, { turn: [0], hips: [0, -0.05, 0], footL, footR }],
  [0.44, { ...WHIRL, turn: [130], footL: [0.15, 0.32, 0.06, 25, 10], footR: [-0.15, 0.26, -0.12, 40, -15] }],
  [0.6, { turn: [385], hips: [0, 0.36, 0], footL: [0.15, 0.55, 0.06, 25, 10], footR: [-0.15, 0.46, -0.14, 45, -15] }],
  [0.76, { ...WHIRL, turn: [630], footL: [0.17, 0.24, 0.08, 12, 10], footR: [-0.17, 0.22, -0.12, 20, -20] }],
  [0.85, { turn: [720], hips: [0, -0.07, 0], footL, footR }],
  [
    0.94,
    {
      hips: [0, -0.25, 0.02],
      pelvis: [8, 10, 0],
      chest: [14, 22, 0],
      head: [12, 8, 0],
      handR: [-0.42, 0.14, 0.45],
      sword: [6, 24, -90],
      handL: [0.58, 0.1, -0.02],
      shield: [10, 115, 0],
      cape: [48, -20],
    },
  ],
  [1.08, { cape: [12, 4] }],
  [1.2, { ...STANCE, turn: [720] }],
]);

const POISED: Partial<Pose> = {
  hips: [-0.03, -0.14, -0.08],
  pelvis: [-2, -28, 0],
  chest: [-10, -22, -7],
  head: [6, -6, -4],
  handR: [-0.58, 0.72, 0.04],
  sword: [-125, 10, 0],
  handL: [0.46, 0.2, 0.34],
  shield: [-6, 5, 0],
  cape: [12, 6],
};

/** An enemy's warning: the weapon goes up and trembles there. It ends poised, to be faded into an attack. */
export const telegraph = keyed([
  [0, STANCE],
  [0.08, { hips: [0, -0.1, 0.02], chest: [10, 8, 0], handR: [-0.52, 0, 0.28], sword: [-28, -20, 0] }],
  [0.17, { handR: [-0.62, 0.42, 0.3] }],
  [0.3, { ...POISED, hips: [-0.02, -0.06, -0.06] }],
  [0.38, { sword: [-116, 14, 0] }],
  [0.45, { sword: [-129, 7, 0] }],
  [0.52, { sword: [-120, 14, 0] }],
  [0.6, { ...POISED, sword: [-138, 10, 0] }],
]);
