// Judges feet from world positions alone. It uses nothing of framechart, and is told the bones.
import { Vector3 } from 'three';

const SIDES = ['left', 'right'];
const placeOf = (node) => node.getWorldPosition(new Vector3());
const along = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);
const rootMeanSquare = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

/** Watches a character that now stands at rest on the floor y = 0. Call `note` after each frame. */
export function watchFeet(bones, step = 1 / 60) {
  const joints = SIDES.flatMap((side) => [bones[`${side}Foot`], bones[`${side}Toes`]]).filter(Boolean);
  const heights = joints.map((joint) => placeOf(joint).y);
  // A model may rest with one foot in the air.
  const standing = heights.map((height, i) => Math.min(height, heights[(i + joints.length / 2) % joints.length]));
  const band = 0.025 * placeOf(bones.hips).y + 0.005;
  const frames = [];
  const kneeOf = (side) => {
    const [hip, knee, ankle] = ['UpperLeg', 'LowerLeg', 'Foot'].map((part) => placeOf(bones[side + part]));
    return knee.clone().sub(hip).angleTo(ankle.sub(knee));
  };
  return {
    frames,
    note: () => frames.push({ places: joints.map(placeOf), knees: SIDES.map(kneeOf) }),
    /** Sliding in m/s, sinking in m, the share of frames with a joint down, and the knees' jerk and mean bend in radians. */
    verdict(from = 0, to = frames.length) {
      const speeds = [];
      let sink = 0;
      for (let frame = Math.max(1, from); frame < to; frame++) {
        const { places } = frames[frame];
        const down = places.flatMap((place, i) => {
          sink = Math.max(sink, standing[i] - place.y);
          return place.y - standing[i] <= band ? [along(place, frames[frame - 1].places[i]) / step] : [];
        });
        if (down.length > 0) speeds.push(Math.min(...down));
      }
      const knees = SIDES.map((_, side) => frames.slice(from, to).map((frame) => frame.knees[side]));
      const change = (values) => values.slice(1).map((value, i) => value - values[i]);
      return {
        slide: speeds.reduce((sum, speed) => sum + speed, 0) / speeds.length,
        sink,
        down: speeds.length / (to - from),
        jerk: rootMeanSquare(knees.flatMap((angles) => change(change(change(angles))))),
        bend: knees.flat().reduce((sum, angle) => sum + angle, 0) / knees.flat().length,
      };
    },
  };
}

/** A way to go, as [seconds, speed, radians a second], with a start, turns, a stop, and speeds between and beyond two. */
export function courseFor(walk, run) {
  return [
    [1, 0, 0],
    [3, walk, 0],
    [3, walk / 2, 0],
    [2, walk, 1.5],
    [3, 0.75 * walk + 0.25 * run, 0],
    [3, (walk + run) / 2, -1],
    [3, run, 0],
    [3, 1.25 * run, 0.5],
    [2, 0, 0],
    [2, 0, 2],
    [2, run, 0],
    [2, walk, 0],
    [1, 0, 0],
  ];
}

/** Moves a model along a course, reaching each speed in about a quarter of a second, and calls `frame` with the speed. */
export function drive(model, course, frame, step = 1 / 60) {
  let speed = 0;
  for (const [seconds, wanted, turning] of course) {
    for (let i = 0; i < Math.round(seconds / step); i++) {
      speed += (wanted - speed) * (1 - Math.exp(-8 * step));
      model.rotateY(turning * step).translateZ(speed * step);
      frame(speed);
    }
  }
}
