// A VRM animation keeps each expression's weight in a node's X position, and the gaze in a node's rotation.
import {
  type AnimationClip,
  Euler,
  InterpolateDiscrete,
  type KeyframeTrack,
  MathUtils,
  NumberKeyframeTrack,
  type Object3D,
  Quaternion,
  QuaternionKeyframeTrack,
} from 'three';
import { interpolantOf } from '../animation/clips/interpolant.js';
import { quote } from '../runtime/errors.js';
import { findHumanoid } from '../three/humanoid/humanoid.js';
import { damaged } from './file-error.js';
import { type Fitted, fitClips, type LoadedRig } from './fit-clips.js';
import type { GltfFile } from './gltf-file.js';
import type { AddToReport } from './report.js';
import { avatarOf, GAZE_NODE } from './vrm-avatar.js';
import { type Expression, type Face, faceOf } from './vrm-face.js';

type GltfRig = LoadedRig & { gltf?: GltfFile };

interface Vrma {
  expressions?: Partial<Record<'preset' | 'custom', Record<string, { node: number }>>>;
  lookAt?: { node: number };
}

/** A clip's face at a list of times. Angles are in degrees: the yaw to the left, and the pitch downwards. */
interface FaceKeys {
  times: number[];
  weights: Map<string, number[]>;
  gaze?: { yaw: number[]; pitch: number[] };
}

/** The tracks for a clip's face. What the model cannot show is unbound, by its expression's name or as "lookAt". */
type FaceTracks = { tracks: KeyframeTrack[]; unbound: string[] };

/** The face is sampled this often, since limits, overrides and the gaze bend it between its keys. */
const RATE = 60;
const MAX_SAMPLES = 36_000;
/** How long the jump of a stepped track takes. */
const JUMP = 1e-4;

/** Which expressions each kind of override holds back. */
const OVERRIDDEN = [
  ['overrideBlink', /^blink(Left|Right)?$/],
  ['overrideLookAt', /^look(Up|Down|Left|Right)$/],
  ['overrideMouth', /^(aa|ih|ou|ee|oh)$/],
] as const;

function sampled<Value>(track: KeyframeTrack, times: number[], read: (values: ArrayLike<number>) => Value): Value[] {
  const curve = interpolantOf(track);
  return times.map((time) => read(curve.evaluate(time)));
}

/** Takes the tracks of the face out of a clip. */
function takeFace(clip: AnimationClip, { json, indices }: GltfFile): FaceKeys {
  const { expressions, lookAt } = (json.extensions?.VRMC_vrm_animation ?? {}) as Vrma;
  const trackOf = (node: number | undefined, property: string): KeyframeTrack | undefined => {
    const name = `${[...indices].find(([, index]) => index === node)?.[0].name}.${property}`;
    return clip.tracks.find((track) => track.name === name);
  };
  const named = Object.entries({ ...expressions?.custom, ...expressions?.preset }).flatMap(([name, { node }]) => {
    const track = trackOf(node, 'position');
    return track ? [{ name, track }] : [];
  });
  const look = trackOf(lookAt?.node, 'quaternion');
  const tracks = [...named.map(({ track }) => track), ...(look ? [look] : [])];
  clip.tracks = clip.tracks.filter((track) => !tracks.includes(track));

  const steps = Math.min(Math.ceil(clip.duration * RATE), MAX_SAMPLES);
  const all = tracks.flatMap((track) =>
    [...track.times].flatMap((time) => (track.getInterpolation() === InterpolateDiscrete ? [time - JUMP, time] : time)),
  );
  for (let step = 0; step < steps; step++) all.push((clip.duration * step) / steps);
  const times = [...new Set(all.map((time) => Math.fround(Math.max(time, 0))))].sort((a, b) => a - b);
  const weights = new Map(
    named.map(({ name, track }) => [name, sampled(track, times, (place) => MathUtils.clamp(place[0], 0, 1))]),
  );
  const angles =
    look && sampled(look, times, (turn) => new Euler().setFromQuaternion(new Quaternion().fromArray(turn), 'YXZ'));
  const degrees = (axis: 'x' | 'y'): number[] => angles?.map((each) => MathUtils.radToDeg(each[axis])) ?? [];
  return { times, weights, gaze: angles && { yaw: degrees('y'), pitch: degrees('x') } };
}

const numberTrack = (name: string, times: number[], values: number[]): KeyframeTrack =>
  new NumberKeyframeTrack(name, times, values).optimize();

/** The weights with which expressions show, once those that are all or nothing, and those that override, have acted. */
function shownWeights(weights: FaceKeys['weights'], { expressions }: Face): [Expression, number[]][] {
  const given = [...weights].flatMap(([name, values]) => {
    const expression = expressions.get(name);
    return expression ? { name, expression, values: expression.isBinary ? values.map((v) => +(v > 0.5)) : values } : [];
  });
  return given.map(({ name, expression, values }) => {
    const [kind] = OVERRIDDEN.find(([, names]) => names.test(name)) ?? [];
    const shown = values.map((value, key) => {
      let left = 1;
      for (const other of given) {
        const override = kind && other.expression[kind];
        if (override === 'blend') left -= other.values[key];
        if (override === 'block' && other.values[key] > 0) left = 0;
      }
      return expression.isBinary && left < 1 ? 0 : value * Math.max(left, 0);
    });
    return [expression, shown];
  });
}

function morphTracks(times: number[], weights: FaceKeys['weights'], face: Face): KeyframeTrack[] {
  const sums = new Map<string, number[]>();
  for (const [{ morphs }, values] of shownWeights(weights, face)) {
    for (const { mesh, index, weight } of morphs) {
      const name = `${mesh.name}.morphTargetInfluences[${index}]`;
      const before = sums.get(name);
      const sum = values.map((value, key) => value * weight + (before?.[key] ?? 0));
      sums.set(name, sum);
    }
  }
  return [...sums].map(([name, values]) => numberTrack(name, times, values));
}

function eyesOf(model: Object3D): (Object3D | undefined)[] {
  const bones = findHumanoid(model);
  return typeof bones === 'string' ? [] : [bones.leftEye, bones.rightEye];
}

/** The model is at rest and faces +Z. */
function eyeTracks({ times, gaze }: Required<FaceKeys>, ranges: Face['gaze'], model: Object3D): KeyframeTrack[] {
  return eyesOf(model).flatMap((eye, isRight) => {
    if (!eye?.parent) return [];
    const [left, right] = isRight ? [ranges.inner, ranges.outer] : [ranges.outer, ranges.inner];
    const toParent = eye.parent.getWorldQuaternion(new Quaternion()).invert();
    const rest = eye.getWorldQuaternion(new Quaternion());
    const values = gaze.yaw.flatMap((yaw, key) => {
      const pitch = gaze.pitch[key];
      const [x, y] = [ranges.down(pitch) - ranges.up(-pitch), left(yaw) - right(-yaw)].map(MathUtils.degToRad);
      return new Quaternion()
        .setFromEuler(new Euler(x, y, 0, 'YXZ'))
        .premultiply(toParent)
        .multiply(rest)
        .toArray();
    });
    return new QuaternionKeyframeTrack(`${eye.name}.quaternion`, times, values).optimize();
  });
}

/** Tracks for a model's own morph targets and eyes. */
function bakedFace(keys: FaceKeys, face: Face, model: Object3D): FaceTracks {
  const { times, gaze } = keys;
  const weights = new Map(keys.weights);
  const unbound = [...weights.keys()].filter((name) => !face.expressions.get(name)?.morphs.length);
  const eyes = gaze && !face.gaze.byExpression ? eyeTracks({ ...keys, gaze }, face.gaze, model) : [];
  if (gaze && face.gaze.byExpression) {
    const { outer, down, up } = face.gaze;
    const [right, raised] = [gaze.yaw, gaze.pitch].map((angles) => angles.map((angle) => -angle));
    weights.set('lookLeft', gaze.yaw.map(outer)).set('lookRight', right.map(outer));
    weights.set('lookDown', gaze.pitch.map(down)).set('lookUp', raised.map(up));
    for (const [name, values] of weights)
      weights.set(
        name,
        values.map((value) => Math.min(value, 1)),
      );
  } else if (gaze && !eyes.length) unbound.push('lookAt');
  return { tracks: [...morphTracks(times, weights, face), ...eyes], unbound };
}

/** Tracks for three-vrm's expressions and gaze, which `vrm.update()` shows. Nothing, if the model has no avatar. */
function avatarFace({ times, weights, gaze }: FaceKeys, model: Object3D): FaceTracks | undefined {
  const avatar = avatarOf(model);
  if (!avatar) return;
  const made: FaceTracks = { tracks: [], unbound: [] };
  for (const [name, values] of weights) {
    const node = avatar.expressionManager?.getExpression(name);
    if (node) made.tracks.push(numberTrack(`${node.name}.weight`, times, values));
    else made.unbound.push(name);
  }
  if (gaze && !avatar.lookAt) made.unbound.push('lookAt');
  else
    for (const [angle, values] of Object.entries(gaze ?? {}))
      made.tracks.push(numberTrack(`${GAZE_NODE}.${angle}`, times, values));
  return made;
}

/** Nothing has yet checked a file's VRM extension, so a failure to read it is the file's. */
function readAs<Result>({ name }: LoadedRig, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw damaged(name, 'VRM', error);
  }
}

/**
 * Fits a VRM animation's clips to a model: the body as any other's, and the expressions and the gaze to its face.
 * - On an avatar of three-vrm's plugin, they set its expressions, and the `yaw` and `pitch` of `vrm.lookAt`.
 * - On a VRM without the plugin, expressions become tracks for the morph targets that the file binds, and changes of
 *   material are left out. The gaze turns the eyes, or sets the look expressions, within the file's ranges.
 * - On any other model, expressions go to morph targets of the same names, and the eye bones turn 1° for every 9°.
 */
export function fitVrma(from: GltfRig, to: GltfRig, note: AddToReport): Fitted[] {
  const faces = readAs(from, () => from.clips.map((clip) => takeFace(clip, from.gltf as GltfFile)));
  const face = readAs(to, () => faceOf(to.model, to.gltf));
  const eyes = eyesOf(to.model).map((eye) => `${eye?.name}.quaternion`);
  return fitClips(from, to).map((fitted, index) => {
    const keys = faces[index];
    const own = avatarFace(keys, to.model);
    const { tracks, unbound } = own ?? bakedFace(keys, face, to.model);
    for (const name of own ? [] : keys.weights.keys()) {
      if (face.expressions.get(name)?.changesMaterials)
        note('skipped', `the expression ${quote(name)} changes materials, which only three-vrm's plugin shows.`);
    }
    const { clip } = fitted;
    clip.tracks = [...clip.tracks.filter(({ name }) => !keys.gaze || !eyes.includes(name)), ...tracks];
    return { ...fitted, unbound: [...fitted.unbound, ...unbound] };
  });
}
