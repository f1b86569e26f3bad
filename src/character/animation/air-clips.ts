// The body does the jumping. A clip that also rises or travels would carry the model off its capsule.
import { AnimationClip, type KeyframeTrack, type Vector3, VectorKeyframeTrack } from 'three';
import type { ModelNodes } from '../../three/model-nodes.js';
import { BodyPath } from './body-path.js';

/** A clip that stays on the spot, and the times at which it leaves the ground and, if it does, comes down again. */
export interface AirClip {
  readonly clip: AnimationClip;
  readonly takeOff: number;
  readonly touchDown: number | undefined;
}

const SAMPLES_A_SECOND = 60;
/** Characters share what is prepared from a clip only if they are given the same one. */
const made = new WeakMap<AnimationClip, Map<string, AirClip>>();

/** The trunk rises fastest as the feet leave the ground, and sinks fastest as they meet it. */
function flightOf(times: number[], heights: number[]): Pick<AirClip, 'takeOff' | 'touchDown'> {
  const rises = heights.slice(1).map((height, i) => height - heights[i]);
  const fastest = Math.max(...rises);
  const start = rises.findIndex((rise) => rise > 0.9 * fastest);
  if (!(fastest > 0) || times[start] > 0.8 * times[times.length - 1]) return { takeOff: 0, touchDown: undefined };
  const sinking = Math.min(...rises.slice(start));
  const end = rises.findLastIndex((rise) => rise < 0.9 * sinking);
  return { takeOff: times[start], touchDown: sinking < -0.25 * fastest ? times[end] : undefined };
}

function prepare(source: AnimationClip, path: BodyPath, up: Vector3): AirClip {
  const count = Math.min(Math.max(1, Math.ceil(source.duration * SAMPLES_A_SECOND)), 3600);
  const times = Array.from({ length: count + 1 }, (_, i) => (source.duration * i) / count);
  const offsets = times.map((time) => path.offsetAt(time));
  const heights = offsets.map((offset) => offset.dot(up));
  const travel = offsets[count].clone().sub(offsets[0]).projectOnPlane(up);
  const shifts = heights.map((height, i) =>
    travel
      .clone()
      .multiplyScalar(i / count)
      .addScaledVector(up, Math.max(0, height)),
  );
  const onTheSpot = (track: KeyframeTrack): KeyframeTrack => {
    const moved = path.topmost.find((each) => each.track === track);
    if (!moved) return track;
    const toParent = moved.toModel.clone().invert();
    const values = times.flatMap((time, i) => moved.at(time).sub(shifts[i].clone().applyMatrix3(toParent)).toArray());
    return new VectorKeyframeTrack(track.name, times, values);
  };
  const clip = new AnimationClip(`${source.name} (on the spot)`, source.duration, source.tracks.map(onTheSpot));
  return { clip, ...flightOf(times, heights) };
}

/** A jump or a fall with its travel taken out, and its trunk never higher than at rest. `up` is in the model's space. */
export function airClipOf(source: AnimationClip, nodes: ModelNodes, up: Vector3): AirClip {
  const path = new BodyPath(source, nodes);
  const key = JSON.stringify([
    source.name,
    source.duration,
    up,
    path.trunk.map(({ rest, toModel }) => [rest, toModel]),
  ]);
  const known = made.get(source) ?? new Map<string, AirClip>();
  const prepared = known.get(key) ?? prepare(source, path, up);
  made.set(source, known.set(key, prepared));
  return prepared;
}
