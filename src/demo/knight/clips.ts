import { AnimationClip, type KeyframeTrack, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { attack1, attack2, skill, telegraph } from './attacks.js';
import { defend, idle, run, walk } from './gaits.js';
import { jump, scream } from './moves.js';
import type { Motion } from './pose.js';
import { die, hit } from './reactions.js';
import { poseBones } from './rig.js';
import { boneNames, createBones } from './skeleton.js';

const MOTIONS = {
  Idle: idle,
  Walk: walk,
  Run: run,
  Jump: jump,
  Scream: scream,
  Attack1: attack1,
  Attack2: attack2,
  Defend: defend,
  Skill: skill,
  Hit: hit,
  Die: die,
  Telegraph: telegraph,
};

const SAMPLES_A_SECOND = 60;

/** The name of one of the knight's clips. */
export type KnightClipName = keyof typeof MOTIONS;

/** Every clip, shared by all knights. Idle, Walk, Run and Defend loop; Die and Telegraph hold their last pose. */
export const knightClips: AnimationClip[] = Object.entries(MOTIONS).map(([name, motion]) => bake(name, motion));

/** Each clip's length, in seconds. */
export const clipDurations = Object.fromEntries(knightClips.map((clip) => [clip.name, clip.duration])) as Readonly<
  Record<KnightClipName, number>
>;

/** Every clip has a track for every bone, so that any two blend without the bind pose showing through. */
function bake(name: string, motion: Motion): AnimationClip {
  const bones = createBones();
  const steps = Math.round(motion.duration * SAMPLES_A_SECOND);
  const times = Array.from({ length: steps + 1 }, (_, step) => (step / steps) * motion.duration);
  const hips: number[] = [];
  const rotations = boneNames.map((): number[] => []);
  for (const time of times) {
    poseBones(bones, motion, time);
    hips.push(...bones.hips.position);
    for (const [index, bone] of boneNames.entries()) rotations[index].push(...bones[bone].quaternion);
  }
  const tracks: KeyframeTrack[] = [
    new VectorKeyframeTrack('hips.position', times, hips),
    ...boneNames.map((bone, index) => new QuaternionKeyframeTrack(`${bone}.quaternion`, times, rotations[index])),
  ];
  return new AnimationClip(name, motion.duration, tracks).optimize();
}
