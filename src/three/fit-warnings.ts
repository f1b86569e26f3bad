// The ordinary mistakes in handing over a model, its copies and its clips. Each leaves a character still or bent.
import {
  AdditiveAnimationBlendMode,
  type AnimationClip,
  type KeyframeTrack,
  type Object3D,
  Quaternion,
  type SkinnedMesh,
  Vector3,
} from 'three';
import type { ModelNodes } from './model-nodes.js';
import { restOf } from './rest-pose.js';
import { isTransform, type TrackBinder } from './track-binder.js';
import { listed, type Warn } from './warnings.js';

/** A bone that a clip keeps this many times further out than it rests, or nearer in, is in other units. */
const OTHER_UNITS = 25;
/** A bone this much shorter than it rests has been put at its parent's origin, in any units. */
const NO_LENGTH = 2e-4;
const DOUBLED = 0.75 * Math.PI;
/** The humanoid bones that a body can hold turned that far: in kneeling, in reaching up, or in facing away. */
const FAR_TURNING_BONES = /^hips$|LowerLeg|Arm$/;

function isInside(node: Object3D | null, ancestor: Object3D): boolean {
  return node !== null && (node === ancestor || isInside(node.parent, ancestor));
}

/** A root or a prop can be anywhere, and says nothing about a clip's rig. */
const isJoint = (node: Object3D): boolean => node.type === 'Bone' && node.children.length > 0;

/** Where a track's first, middle and last values lie. In a glTF cubic spline each has a tangent before it. */
function keysOf(track: KeyframeTrack, size: number): number[] {
  const { length } = track.times;
  const stride = track.getValueSize();
  return [0, length >> 1, length - 1].map((key) => key * stride + (stride - size) / 2);
}

/** The longest bone that hangs from a node, in that node's parent's units. */
function longestBelow(node: Object3D): number {
  const { scale } = restOf(node);
  const lengths = node.children.map((child) => Math.max(restOf(child).position.length(), longestBelow(child)));
  return Math.max(0, ...lengths) * Math.abs(scale.x);
}

/** The places that a clip gives to joints, at its first, middle and last keys. */
function placesIn(
  { tracks }: AnimationClip,
  binder: TrackBinder,
): { node: Object3D; rest: Vector3; keys: Vector3[] }[] {
  return tracks.flatMap((track) => {
    const binding = binder.bindingOf(track.name);
    if (binding?.property !== 'position' || !isJoint(binding.node)) return [];
    const rest = restOf(binding.node).position;
    const keys = keysOf(track, 3).map((at) => new Vector3().fromArray(track.values, at));
    return rest.length() > 1e-4 ? [{ node: binding.node, rest, keys }] : [];
  });
}

/** Hips may travel any distance and rest anywhere, so a place counts only if it is wrong throughout, for the body's size. */
function inOtherUnits(clip: AnimationClip, binder: TrackBinder): boolean {
  let votes = 0;
  for (const { node, rest, keys } of placesIn(clip, binder)) {
    const length = rest.length();
    // How far it reaches along the way that its bone lies at rest.
    const least = Math.min(...keys.map((key) => Math.abs(key.dot(rest)))) / length;
    const most = Math.max(...keys.map((key) => key.length()));
    if (least > OTHER_UNITS * length) votes += Number(least > OTHER_UNITS * longestBelow(node));
    else if (most > length / OTHER_UNITS) votes--;
    else if (most > length * NO_LENGTH) votes += Number(most < (4 * longestBelow(node)) / OTHER_UNITS);
    if (Math.abs(votes) > 3) break;
  }
  return votes > 0;
}

/** Whether a clip holds two joints or more bent double throughout, as it seems to if its rig's bones have other axes. */
function hasOtherAxes(clip: AnimationClip, binder: TrackBinder, nodes: ModelNodes): boolean {
  const key = new Quaternion();
  const doubled = clip.tracks.flatMap((track) => {
    const binding = binder.bindingOf(track.name);
    if (binding?.property !== 'quaternion' || !isJoint(binding.node)) return [];
    const rest = restOf(binding.node).quaternion;
    const isDoubled = keysOf(track, 4).every((at) => key.fromArray(track.values, at).angleTo(rest) > DOUBLED);
    return isDoubled ? [binding.node] : [];
  });
  if (doubled.length < 2 || clip.blendMode === AdditiveAnimationBlendMode) return false;
  // Other axes would give the bones other offsets. With the same ones, it is only the rest pose that is odd.
  const places = placesIn(clip, binder);
  const moved = places.filter(({ rest, keys }) => keys[0].distanceTo(rest) > 0.02 * rest.length());
  if (places.length > 4 && moved.length < 2) return false;
  const { humanoid } = nodes;
  if (typeof humanoid === 'string') return true;
  return (
    Object.entries(humanoid).filter(([bone, node]) => !FAR_TURNING_BONES.test(bone) && doubled.includes(node)).length >
    1
  );
}

function warnOfModel(nodes: ModelNodes, driven: ReadonlySet<Object3D>, warn: Warn): void {
  const own = new Set(nodes.all.slice(0, nodes.owned));
  const copied = (bone: Object3D): boolean => !own.has(bone) && own.has(nodes.byName.get(bone?.name)?.[0] as Object3D);
  const astray = [...own].filter((node) => (node as SkinnedMesh).skeleton?.bones.some(copied));
  if (astray.length > 0) {
    warn(
      `the meshes ${listed(astray.map(({ name }) => name))} follow another model's bones, as they do after model.clone(). Copy with SkeletonUtils.clone, or with the clone() that loadCharacter gives.`,
    );
  }
  // Some FBX files load with each bone inside a namesake, and turning the outer one moves both.
  const twice = [...driven].filter((node) =>
    nodes.byName
      .get(node.name)
      ?.some((other) => own.has(other) && !isInside(other, node) && (other.type === 'Bone' || node.type !== 'Bone')),
  );
  if (twice.length > 0 && astray.length === 0) {
    warn(
      `the model has more than one node called ${listed(twice.map(({ name }) => name))}, and only the first is moved. Give each character its own Animator, and each node its own name.`,
    );
  }
  const still = [...driven].filter((node) => !node.matrixAutoUpdate);
  if (still.length > 0) {
    warn(
      `matrixAutoUpdate is off for ${listed(still.map(({ name }) => name))}, so they move only if you call updateMatrix(). Turn it on.`,
    );
  }
}

/** Names whatever will keep these clips from showing on this model as they should. */
export function warnOfFit(nodes: ModelNodes, clips: readonly AnimationClip[], binder: TrackBinder, warn: Warn): void {
  const driven = new Set<Object3D>();
  const lost = new Set<string>();
  const astray = new Set<string>();
  for (const clip of clips) {
    for (const { name } of clip.tracks) {
      const binding = binder.bindingOf(name);
      if (binding && isTransform(binding.property)) driven.add(binding.node);
      if (binding) continue;
      lost.add(name);
      astray.add(clip.name);
    }
  }
  const fit = 'Clips from another rig need retarget() or loadCharacter().';
  if (lost.size > 0) {
    const [first] = lost;
    let fix = `${fit} Otherwise pass the whole model, such as gltf.scene.`;
    if (/^[\da-f-]{36}$/i.test(binder.nodeNameOf(first)))
      fix = 'They go by uuid, which a copy does not keep. Name the nodes, and use those names in the tracks.';
    warn(`the tracks ${listed(lost)} find no node in the model, so they do not play in ${listed(astray)}. ${fix}`);
  }
  const blame = (isFaulty: typeof hasOtherAxes, fault: string): void => {
    const faulty = clips.filter((clip) => isFaulty(clip, binder, nodes)).map(({ name }) => name);
    if (faulty.length > 0) warn(`the clips ${listed(faulty)} ${fault}. ${fit}`);
  };
  blame(inOtherUnits, 'are in other units than the model, such as centimetres for metres');
  blame(hasOtherAxes, "fold the model's joints double, as clips do whose bones have the same names and other axes");
  if (binder.mirror?.key === '') {
    const why = typeof nodes.humanoid === 'string' ? ` (${nodes.humanoid})` : '';
    warn(
      `"mirror" does nothing: the model is not a humanoid${why}, and no two of its bones are named as left and right, such as "arm.L" and "arm.R".`,
    );
  }
  warnOfModel(nodes, driven, warn);
}
