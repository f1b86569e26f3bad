import { quote } from '../runtime/errors.js';
import { bakeTrack } from './bake-track.js';
import { xxHash64 } from './clip-id.js';
import { type Curve, readCurves } from './curve.js';
import { type CurveEntry, curveEntries } from './curve-lists.js';
import { count, MAX_KEYS, tooLarge } from './limits.js';
import { BLEND_SHAPE, eulerValues, POSITION, QUATERNION, SCALE, type TrackValues } from './track-values.js';
import type { UnityObject } from './unity-file.js';
import { some } from './warnings.js';

/** A clip as plain JSON, which three.js's `AnimationClip.parse` reads. */
export interface ImportedClip {
  name: string;
  /** Seconds. */
  duration: number;
  tracks: { name: string; type: 'number' | 'vector' | 'quaternion'; times: number[]; values: number[] }[];
  /** An `AnimationMixer` tells clips apart by it. The same clip always gets the same. */
  uuid: string;
  /** three.js's `NormalAnimationBlendMode`. */
  blendMode: 2500;
}

/** What the curves of an AnimationClip object come to. */
export interface Keyframes extends Pick<ImportedClip, 'duration' | 'tracks'> {
  /** Whether it has muscle curves, which only Unity can turn into a pose. */
  humanoid: boolean;
  /** The names of its curves on the Animator, each of which sets the parameter of that name. */
  parameters: string[];
  /** What is left out. Each continues a sentence that starts with the clip. */
  notes: string[];
}

const ANIMATOR = '95';
const MUSCLE =
  /(?: (?:Front-Back|Left-Right|Down-Up|Up-Down|In-Out|Stretch|Stretched|Close)|[ .]Spread|(?:(?:Hand|Foot)[TQ]|TDOF)\.[xyzw])$/;
const ROOT_MOTION = /^(?:Root|Motion)[TQ]\.[xyzw]$/;

const TRANSFORM_LISTS = [
  ['m_PositionCurves', 'position', POSITION],
  ['m_RotationCurves', 'quaternion', QUATERNION],
  ['m_EulerCurves', 'quaternion', undefined],
  ['m_ScaleCurves', 'scale', SCALE],
] as const;

/** A path's last name, as three.js's loaders spell it. The empty path is the model itself, there as in Unity. */
function nodeName(path: string): string {
  return path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/\s/g, '_')
    .replace(/[[\].:]/g, '');
}

/** Converts the curves of clips, up to a limit on the keys made for all of them. */
export class KeyframeReader {
  #keys = 0;

  read(clip: UnityObject): Keyframes {
    const found = new Map<string, { curves: Curve[]; kind: TrackValues }>();
    const paths = new Map<string, string>();
    const left = { damaged: [] as string[], unnamed: [] as string[], other: [] as string[] };
    const label = (path: string, what: string): string => quote(path ? `${path}: ${what}` : what);

    const take = (entry: CurveEntry, property: string, given: TrackValues | undefined): void => {
      const path = entry.target.text('path');
      const node = nodeName(path);
      if ((paths.get(node) ?? path) !== path || (path !== '' && node === '')) {
        left.unnamed.push(quote(path));
        return;
      }
      const fields = entry.curve();
      const kind = given ?? eulerValues(fields.number('m_RotationOrder', 4));
      const curves = kind && readCurves(fields, kind.axes);
      if (!curves) left.damaged.push(label(path, property));
      else if (curves[0].length > 0) {
        paths.set(node, path);
        found.set(`${node}.${property}`, { curves, kind });
      }
    };
    for (const [list, property, kind] of TRANSFORM_LISTS) {
      for (const entry of curveEntries(clip, list)) take(entry, property, kind);
    }

    const onAnimator: string[] = [];
    for (const entry of curveEntries(clip, 'm_FloatCurves')) {
      const attribute = entry.target.text('attribute');
      const shape = /^blendShape\.(.+)$/.exec(attribute)?.[1];
      if (shape !== undefined) take(entry, `morphTargetInfluences[${shape}]`, BLEND_SHAPE);
      else if (entry.target.text('classID') === ANIMATOR) onAnimator.push(attribute);
      else if (attribute !== '') left.other.push(label(entry.target.text('path'), attribute));
    }
    for (const { target } of curveEntries(clip, 'm_PPtrCurves')) {
      left.other.push(label(target.text('path'), target.text('attribute')));
    }

    const muscles = onAnimator.filter((name) => MUSCLE.test(name));
    const root = onAnimator.filter((name) => ROOT_MOTION.test(name));
    const isCompressed = !curveEntries(clip, 'm_CompressedRotationCurves').next().done;
    const notes = [
      muscles.length > 0 &&
        `has humanoid muscle curves (${some(muscles.map(quote))}), which are not carried over. ` +
          "Supply it from the FBX that it came from, or export it with Unity's FBX Exporter.",
      root.length > 0 &&
        muscles.length === 0 &&
        `has root motion curves (${some(root.map(quote))}), which are not carried over. Use the Animator's rootMotion.`,
      left.other.length > 0 &&
        `animates ${some(left.other)}, which is not carried over: only transforms and blend shapes are.`,
      isCompressed && "has compressed rotations, which are not carried over. Turn off its model's Anim. Compression.",
      left.damaged.length > 0 &&
        `has NaN, infinity or an unknown rotation order in ${some(left.damaged)}, which is left out.`,
      left.unnamed.length > 0 &&
        `moves ${some(left.unnamed)}, which is left out: three.js finds a node by its name alone, and that name is ` +
          "another node's too, or only punctuation. Rename it.",
    ].filter((note) => note !== false);

    const settings = clip.fields.child('m_AnimationClipSettings');
    let last = 0;
    for (const { curves } of found.values()) last = Math.max(last, curves[0][curves[0].length - 1].time);
    const start = settings.number('m_StartTime');
    const stop = settings.number('m_StopTime', last || 1);
    const isSound = start <= stop && Math.max(-start, stop) < 1e9;
    if (!isSound) notes.push(`runs from ${start} to ${stop} seconds, so it is played from 0 to its last key instead.`);
    const span = isSound ? ([start, stop] as const) : ([0, last] as const);
    return {
      duration: span[1] - span[0],
      tracks: [...found].map(([name, { curves, kind }]) => ({
        name,
        type: kind.type,
        ...bakeTrack(curves, kind, span, () => this.#spend()),
      })),
      humanoid: muscles.length > 0,
      parameters: onAnimator.filter((name) => !MUSCLE.test(name) && !ROOT_MOTION.test(name)),
      notes,
    };
  }

  #spend(): void {
    if (++this.#keys > MAX_KEYS) throw tooLarge(`The clips pass the limit of ${count(MAX_KEYS)} keys in all.`);
  }
}

/** Keyframes under their final name. */
export function importedClip(name: string, { duration, tracks }: Keyframes): ImportedClip {
  const sum = (numbers: number[]): number => numbers.reduce((total, number, index) => total + number * (index + 1), 0);
  const summary = JSON.stringify([
    name,
    duration,
    tracks.map((track) => [track.name, sum(track.times), sum(track.values)]),
  ]);
  const hash = xxHash64(new TextEncoder().encode(summary)).toString(16).padStart(16, '0');
  const uuid = `${hash.slice(0, 8)}-${hash.slice(8, 12)}-8000-8000-00000000${hash.slice(12)}`;
  return { name, duration, tracks, uuid, blendMode: 2500 };
}
