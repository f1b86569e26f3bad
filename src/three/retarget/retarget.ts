import { AdditiveAnimationBlendMode, AnimationClip, AnimationUtils, type KeyframeTrack, type Object3D } from 'three';
import { Playback } from '../../animation/retarget/clip-player.js';
import { Figure } from '../../animation/retarget/figure.js';
import { takeStage } from '../../animation/retarget/footing.js';
import { record } from '../../animation/retarget/keys.js';
import { bearingWith, floorOf, probesOf, takeStageToPerform } from '../../animation/retarget/neutral-pose.js';
import { Puppet } from '../../animation/retarget/pose-transfer.js';
import { stringsOf } from '../../animation/retarget/rotations.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { BoneMap } from '../humanoid/corrections.js';
import { readBody } from '../humanoid/humanoid.js';
import { aimOf } from './aim.js';
import { counterparts, trackName } from './other-tracks.js';

/** Options of `retarget`. */
export interface RetargetOptions {
  /** Corrections to the source's bone map, as `humanoid` takes them. */
  sourceBones?: BoneMap;
  /** The same for the target. */
  targetBones?: BoneMap;
  /** Is told of each track that has no counterpart on the target, such as a tail's, and so is left out. */
  onUnbound?: (track: KeyframeTrack, clip: AnimationClip) => void;
}

function checkClips(clips: readonly AnimationClip[], source: Object3D): void {
  const refusal = (problem: string): FramechartError => new FramechartError('BAD_ARGUMENT', `retarget: ${problem}.`);
  if (!Array.isArray(clips) || !clips.every((clip) => Array.isArray(clip?.tracks))) {
    throw refusal(
      'the first argument is not an array of AnimationClips. Call retarget(clips, sourceModel, targetModel)',
    );
  }
  for (const { name, tracks, duration } of clips as AnimationClip[]) {
    const broken = tracks.find(
      ({ times, values }) =>
        !times.every(Number.isFinite) || (ArrayBuffer.isView(values) && !values.every(Number.isFinite)),
    );
    if (broken)
      throw refusal(
        `the track ${quote(broken.name)} of ${quote(name)} holds a value that is not a number. Export it again`,
      );
    if (!Number.isFinite(duration)) throw refusal(`the duration of ${quote(name)} is ${duration}. Give it in seconds`);
    if (tracks.length && !tracks.some((track) => aimOf(track, source).node)) {
      throw refusal(
        `${quote(name)} moves nothing in the source model, which has no node for ${quote(tracks[0].name)}. Pass the model that the clip came with first, and then the one that is to play it`,
      );
    }
  }
}

/**
 * Makes clips of one humanoid into new clips for another, which an Animator or an AnimationMixer plays on the target
 * or its clones. The rigs may differ in names, axes, units, rest pose and number of bones. Nothing passed is changed.
 * Throws `NOT_HUMANOID` if either model is none.
 */
export function retarget(
  clips: readonly AnimationClip[],
  sourceModel: Object3D,
  targetModel: Object3D,
  options: RetargetOptions = {},
): AnimationClip[] {
  if (sourceModel?.isObject3D) checkClips(clips, sourceModel);
  const source = new Figure(
    readBody(sourceModel, { bones: options.sourceBones }, 'retarget: the source model', 'sourceBones'),
  );
  const target = new Figure(
    readBody(targetModel, { bones: options.targetBones }, 'retarget: the target model', 'targetBones'),
  );
  const footing = takeStageToPerform(source, clips);
  const standing = { figure: target, footing: takeStage(target, bearingWith(target, targetModel.animations)) };
  const puppet = new Puppet({ figure: source, footing }, standing, stringsOf(source, target));
  const nodes = puppet.channels.map(({ link }) => target.nodes.get(link) as Object3D);
  const names = puppet.channels.map(({ property }, at) => trackName(targetModel, nodes[at], property));
  const [heard, spoken] = [source, target].map(carriersOf);
  for (const node of nodes) spoken.add(node);

  const carry = (clip: AnimationClip): KeyframeTrack[] => {
    const playback = new Playback(source, clip);
    const floor = floorOf(clip, playback, footing);
    const lift = clip.blendMode === AdditiveAnimationBlendMode ? 0 : puppet.liftFor(playback, probesOf(clip), floor);
    const pose = (time: number): void => {
      playback.seek(time);
      puppet.follow(floor, lift);
    };
    return record(puppet.channels, names, pose, playback.tracks, Math.max(clip.duration, 0));
  };

  return clips.map((clip) => {
    const isBody = (track: KeyframeTrack, figure: Figure, body: Set<Object3D | undefined>): boolean => {
      const { node, isTransform } = figure.aimOf(track);
      return isTransform && body.has(node);
    };
    const others = clip.tracks.filter((track) => !isBody(track, source, heard));
    const result = new AnimationClip(clip.name, clip.duration, others.length < clip.tracks.length ? carry(clip) : []);
    if (clip.blendMode === AdditiveAnimationBlendMode) {
      const reference = new AnimationClip('', 0, carry(new AnimationClip('', 0, [], clip.blendMode)));
      AnimationUtils.makeClipAdditive(result, 0, reference);
    }
    for (const track of others) {
      const found = counterparts(track, sourceModel, targetModel).filter((each) => !isBody(each, target, spoken));
      result.tracks.push(...found);
      if (!found.length) options.onUnbound?.(track, clip);
    }
    // Older releases of three.js give a clip no userData.
    return Object.assign(result, { userData: { ...clip.userData } });
  });
}

/** The nodes that a figure's humanoid bones are, or hang from. */
function carriersOf(figure: Figure): Set<Object3D | undefined> {
  const bones = Object.values(figure.bones).filter((link) => !!link);
  return new Set(
    figure.links.filter((link) => bones.some((bone) => bone.isUnder(link))).map((link) => figure.nodes.get(link)),
  );
}
