import { AdditiveAnimationBlendMode, AnimationClip, AnimationUtils, type KeyframeTrack, type Object3D } from 'three';
import { ClipPlayer } from '../../animation/retarget/clip-player.js';
import { probesOf } from '../../animation/retarget/clip-poses.js';
import { Contacts } from '../../animation/retarget/contacts.js';
import { record } from '../../animation/retarget/keys.js';
import { floorOf, ownFloorOf, standardizeWithClips } from '../../animation/retarget/neutral-pose.js';
import { PoseTransfer } from '../../animation/retarget/pose-transfer.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { BoneMap } from '../humanoid/corrections.js';
import { readBody } from '../humanoid/humanoid.js';
import { counterparts, trackName } from './other-tracks.js';
import { type ModelFigure, readFigure } from './read-figure.js';
import { destinationOf } from './track-destination.js';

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
    if (tracks.length && !tracks.some((track) => destinationOf(track, source).node)) {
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
 *
 * Arms, legs and fingers point as the source's do, and a mitten's one finger closes all four. The other parts:
 * - A planted foot stays planted, and above the floor unless the source has both feet well under it, as on a stair. No
 *   foot is moved by more than 35% of a leg for that.
 * - The bend of the back and the neck is spread over as many bones as the target has.
 * - The hips move as the source's do, scaled by their height, and take a root bone's travel and turning. A whole clip
 *   is raised or lowered by up to 5% of their height, so that planted feet are nearest to the ground.
 * - Twist bones along a forearm take their share of the hand's roll.
 * - Feet or limbs that hang from the root, as in Rigify's exports, are moved with the body.
 * - A tail or a prop turns if the target has one of that name that rests alike.
 *
 * A model's neutral pose is the first of these that it has. The target's own clips are those in its `animations`.
 * 1. The pose that its skin was bound in, if the skin covers its limbs.
 * 2. The pose that it was saved in, if that is upright and symmetric, and is not just a frame of one of its clips.
 * 3. The pose with no bone turned, if that is upright and symmetric.
 * 4. A T pose among the frames of its clips.
 * 5. An estimate from its bones' offsets and axes, its symmetry, and the way that its clips bend the joints. A foot
 *    that no clip stands on may be over 10° off, and a missing hand or a foot that hangs from the root far more.
 *
 * With neither skin nor clips, a model is taken to be at rest. One that was saved in a pose is taken to face +Z, unless
 * its clips start square to another axis. In a BVH file's zero pose, collarbones that point straight up are levelled,
 * and hands that hang are straightened.
 */
export function retarget(
  clips: readonly AnimationClip[],
  sourceModel: Object3D,
  targetModel: Object3D,
  options: RetargetOptions = {},
): AnimationClip[] {
  checkOptions('retarget', options, { sourceBones: ANY, targetBones: ANY, onUnbound: ANY });
  if (sourceModel?.isObject3D) checkClips(clips, sourceModel);
  const source = readFigure(
    readBody(sourceModel, { bones: options.sourceBones }, 'retarget: the source model', 'sourceBones'),
  );
  const target = readFigure(
    readBody(targetModel, { bones: options.targetBones }, 'retarget: the target model', 'targetBones'),
  );
  const footing = standardizeWithClips(target.figure, targetModel.animations);
  footing.home.y = ownFloorOf(footing, targetModel.animations);
  const transfer = new PoseTransfer(standardizeWithClips(source.figure, clips), footing);
  const contacts = new Contacts(transfer);
  const nodes = transfer.parts.map(({ bone }) => target.nodes[bone]);
  const names = transfer.parts.map(({ property }, at) => trackName(targetModel, nodes[at], property));
  const [sourceBody, targetBody] = [source, target].map(carriersOf);
  for (const node of nodes) targetBody.add(node);

  const carry = (clip: AnimationClip): KeyframeTrack[] => {
    const player = new ClipPlayer(source.figure, clip);
    const duration = Math.max(clip.duration, 0);
    const floor = floorOf(clip, player, transfer.from);
    const isAdditive = clip.blendMode === AdditiveAnimationBlendMode;
    const lift = isAdditive ? 0 : transfer.liftFor(player, probesOf(clip), floor);
    const follow = (time: number): void => {
      player.seek(time);
      transfer.follow(floor, lift);
    };
    const pose = isAdditive ? follow : contacts.plan(player, duration, floor, lift);
    const numbersAt = (time: number): Float64Array => {
      pose(time);
      return target.figure.pose.local;
    };
    return record(transfer.parts, names, numbersAt, player.tracks, duration);
  };

  return clips.map((clip) => {
    const isBody = (track: KeyframeTrack, { destinationOf }: ModelFigure, body: Set<Object3D | undefined>): boolean => {
      const { node, isTransform } = destinationOf(track);
      return isTransform && body.has(node);
    };
    const others = clip.tracks.filter((track) => !isBody(track, source, sourceBody));
    const result = new AnimationClip(clip.name, clip.duration, others.length < clip.tracks.length ? carry(clip) : []);
    if (clip.blendMode === AdditiveAnimationBlendMode) {
      const reference = new AnimationClip('', 0, carry(new AnimationClip('', 0, [], clip.blendMode)));
      AnimationUtils.makeClipAdditive(result, 0, reference);
    }
    for (const track of others) {
      const found = counterparts(track, sourceModel, targetModel).filter((each) => !isBody(each, target, targetBody));
      result.tracks.push(...found);
      if (!found.length) options.onUnbound?.(track, clip);
    }
    // Older releases of three.js give a clip no userData.
    return Object.assign(result, { userData: { ...clip.userData } });
  });
}

/** The nodes that a figure's humanoid bones are, or hang from. */
function carriersOf({ figure: { skeleton, bones }, nodes }: ModelFigure): Set<Object3D | undefined> {
  return new Set(
    nodes.filter((_, node) => Object.values(bones).some((bone) => bone && skeleton.hangsFrom(bone, node))),
  );
}
