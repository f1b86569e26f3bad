/** Metres: to his left, up, forward. */
export type Point = readonly [x: number, y: number, z: number];

/** Degrees: tipped forward and down, turned to his left, rolled to his right. */
export type Angles = readonly [pitch: number, yaw: number, roll: number];

/** Where a boot is on the ground and how far above it. A positive pitch rolls it onto its toe, a negative onto its heel. */
export type Footing = readonly [x: number, lift: number, z: number, pitch: number, yaw: number];

/** A pose as an animator would set it: where hands and feet go. Elbows and knees follow. */
export interface Pose {
  /** The whole body's turn, in degrees. Everything else turns with it. */
  turn: readonly [yaw: number];
  /** The hips' offset from standing upright. */
  hips: Point;
  pelvis: Angles;
  /** Relative to the pelvis. */
  chest: Angles;
  /** Like `sword`, `shield` and `cape`, this is not relative to the body: it holds its aim as the body moves. */
  head: Angles;
  /** The fists, in the chest's space. The shoulders are at (±0.33, 0.31, 0), and an arm is 0.52 long. */
  handR: Point;
  handL: Point;
  sword: Angles;
  shield: Angles;
  footL: Footing;
  footR: Footing;
  /** Degrees back from hanging straight down, and out to his left. */
  cape: readonly [lift: number, sway: number];
}

/** A pose for every moment of a clip. */
export interface Motion {
  duration: number;
  loops: boolean;
  poseAt(seconds: number): Pose;
}

/** The ready stance, which every action starts from and returns to. */
export const STANCE: Pose = {
  turn: [0],
  hips: [0, -0.05, 0],
  pelvis: [0, -10, 0],
  chest: [3, 3, 0],
  head: [0, 0, 0],
  handR: [-0.47, -0.03, 0.2],
  handL: [0.42, 0.02, 0.22],
  sword: [-42, -30, 0],
  shield: [4, 32, 0],
  footL: [0.19, 0, 0.1, 0, 10],
  footR: [-0.19, 0, -0.11, 0, -24],
  cape: [10, 0],
};

/** A moment, in seconds, and the parts of the pose that are set at it. */
export type Key = readonly [seconds: number, pose: Partial<Pose>];

/**
 * A motion through `keys`, which lasts until the last of them. Each part follows only the keys that name it,
 * starts from {@link STANCE} unless it is set at 0, and stays where its last key left it.
 */
export function keyed(keys: readonly Key[], loops = false): Motion {
  const curves = (Object.keys(STANCE) as (keyof Pose)[]).map((part) => {
    const own = keys.filter(([, pose]) => pose[part]);
    if (own[0]?.[0] !== 0) own.unshift([0, STANCE]);
    const times = own.map(([seconds]) => seconds);
    const axes = STANCE[part].map((_, axis) => own.map(([, pose]) => (pose as Pose)[part][axis]));
    return { part, times, axes };
  });
  return {
    duration: keys[keys.length - 1][0],
    loops,
    poseAt: (seconds) =>
      Object.fromEntries(
        curves.map(({ part, times, axes }) => [part, axes.map((values) => monotoneCubic(times, values, seconds))]),
      ) as unknown as Pose,
  };
}

/** A smooth curve that never overshoots, so a foot keyed twice in one place stays exactly there. */
function monotoneCubic(times: number[], values: number[], time: number): number {
  const next = times.findIndex((keyTime) => keyTime > time);
  if (next <= 0) return values[next === 0 ? 0 : values.length - 1];
  const slope = (from: number): number => (values[from + 1] - values[from]) / (times[from + 1] - times[from]);
  const tangent = (key: number): number => {
    const product = key === 0 || key === times.length - 1 ? 0 : slope(key - 1) * slope(key);
    return product > 0 ? (2 * product) / (slope(key - 1) + slope(key)) : 0;
  };
  const span = times[next] - times[next - 1];
  const t = (time - times[next - 1]) / span;
  const eased = values[next - 1] + (values[next] - values[next - 1]) * t * t * (3 - 2 * t);
  return eased + span * t * (1 - t) * ((1 - t) * tangent(next - 1) - t * tangent(next));
}
