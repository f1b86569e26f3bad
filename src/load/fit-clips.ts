import { AnimationClip, type KeyframeTrack, type Object3D } from 'three';
import { FramechartError } from '../runtime/errors.js';
import { findHumanoid } from '../three/humanoid/humanoid.js';
import { counterparts, renamed } from '../three/retarget/other-tracks.js';
import { retarget } from '../three/retarget/retarget.js';
import { destinationOf } from '../three/retarget/track-destination.js';
import { isSameRig, lengthRatio, type NodeMatcher } from './same-rig.js';

/** A file's model and clips. */
export interface LoadedRig {
  name: string;
  model: Object3D;
  clips: AnimationClip[];
}

/** A clip for the model, with how it was made. */
export interface Fitted {
  clip: AnimationClip;
  isRetargeted: boolean;
  unbound: string[];
}

/** A bone's name less its namespace, which differs from one export to the next. */
function bareName(node: Object3D): string {
  return String(node.userData.originalName ?? node.userData.name ?? node.name)
    .replace(/^.*[:|]/, '')
    .normalize('NFKC')
    .replace(/[^\p{L}\p{M}\p{N}\p{S}_]/gu, '')
    .toLowerCase();
}

/** The clips with each track on the model's node of its name, and their lengths in the model's unit. */
function bindByName(from: LoadedRig, model: Object3D): Fitted[] {
  const byBareName = new Map<string, Object3D>();
  model.traverse((node) => byBareName.has(bareName(node)) || byBareName.set(bareName(node), node));
  const matchNode: NodeMatcher = (node) =>
    node.name ? (model.getObjectByName(node.name) ?? byBareName.get(bareName(node))) : undefined;
  const ratio = lengthRatio(from.model, matchNode);
  const bind = (track: KeyframeTrack): KeyframeTrack[] => {
    const { node, property, isTransform } = destinationOf(track, from.model);
    if (!isTransform) return counterparts(track, from.model, model);
    const twin = node && matchNode(node);
    if (!node || !twin?.name) return [];
    const copy = renamed(track, twin.name + track.name.slice(node.name.length));
    if (property === 'position') copy.values = copy.values.map((value) => value * ratio);
    return [copy];
  };
  return from.clips.map(({ name, duration, tracks, userData }) => {
    const bound = tracks.map(bind);
    const unbound = tracks.filter((_, index) => !bound[index].length).map((track) => track.name);
    return {
      clip: Object.assign(new AnimationClip(name, duration, bound.flat()), { userData }),
      isRetargeted: false,
      unbound,
    };
  });
}

/**
 * Makes one file's clips play on another's model: as they are on the same rig, retargeted on another, or else by names.
 * A file whose bone map `isCorrected` is never taken for the same rig.
 */
export function fitClips(from: LoadedRig, to: LoadedRig, isCorrected = false): Fitted[] {
  const movesBones = from.clips.some(({ tracks }) =>
    tracks.some((track) => destinationOf(track, from.model).isTransform),
  );
  if (!movesBones) return bindByName(from, to.model);
  const target = findHumanoid(to.model);
  if (!isCorrected && typeof target !== 'string' && isSameRig(from.clips, from.model, to.model, target))
    return bindByName(from, to.model);
  const source = findHumanoid(from.model);
  if (typeof source !== 'string' && typeof target !== 'string') {
    const unbound = new Map(from.clips.map((clip) => [clip, [] as string[]]));
    const clips = retarget(from.clips, from.model, to.model, {
      onUnbound: (track, clip) => unbound.get(clip)?.push(track.name),
    });
    return clips.map((clip, index) => ({ clip, isRetargeted: true, unbound: unbound.get(from.clips[index]) ?? [] }));
  }

  const fitted = bindByName(from, to.model);
  const total = from.clips.reduce((sum, { tracks }) => sum + tracks.length, 0);
  if (fitted.reduce((sum, { unbound }) => sum + unbound.length, 0) <= total / 2) return fitted;
  const [name, reason] = typeof target === 'string' ? [to.name, target] : [from.name, source];
  throw new FramechartError(
    'NOT_HUMANOID',
    `${from.name}: its clips are for another skeleton than that of ${to.name}, and cannot be retargeted, since ${name} is not a humanoid: ${reason}. Use clips made for this skeleton${typeof target === 'string' ? ', or name its bones in the option "bones"' : ''}.`,
  );
}
