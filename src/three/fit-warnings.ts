// The ordinary mistakes in handing over a model, its copies and its clips. Each leaves a character still or bent.
import { type AnimationClip, type KeyframeTrack, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import { quote } from '../runtime/errors.js';
import type { ModelNodes } from './model-nodes.js';
import { restOf } from './rest-pose.js';
import { isTransform, type TrackBinder } from './track-binder.js';
import { listed, type Warn } from './warnings.js';

/** A bone that a clip keeps this many times further out than it rests, or nearer in, is in other units. */
const OTHER_UNITS = 25;

function isInside(node: Object3D | null, ancestor: Object3D): boolean {
  return node !== null && (node === ancestor || isInside(node.parent, ancestor));
}

/** How far a position track reaches along the way that its bone lies at rest, in rest lengths. */
function stretchOf(track: KeyframeTrack, bone: Object3D): number {
  const rest = restOf(bone).position;
  const key = new Vector3();
  const size = track.getValueSize();
  const { length } = track.times;
  // The first, middle and last keys. In a glTF cubic spline each has a tangent before it.
  const reaches = [0, length >> 1, length - 1].map((i) =>
    key.fromArray(track.values, i * size + (size - 3) / 2).dot(rest),
  );
  return rest.length() > 1e-4 ? Math.max(...reaches.map(Math.abs)) / rest.lengthSq() : Number.NaN;
}

function inOtherUnits({ tracks }: AnimationClip, binder: TrackBinder): boolean {
  let votes = 0;
  for (const track of tracks) {
    const binding = binder.bindingOf(track.name);
    if (binding?.property !== 'position' || binding.node.type !== 'Bone') continue;
    // Many files have a lone track, for the hips. A root or a prop can be anywhere, and says nothing.
    if (binding.node.children.length === 0) continue;
    const stretch = stretchOf(track, binding.node);
    if (stretch > 0) votes += Math.abs(Math.log(stretch)) > Math.log(OTHER_UNITS) ? 1 : -1;
    if (Math.abs(votes) > 3) break;
  }
  return votes > 0;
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
  const scaled = clips.filter((clip) => inOtherUnits(clip, binder));
  if (scaled.length > 0) {
    warn(
      `the clips ${listed(scaled.map(({ name }) => name))} are in other units than the model, such as centimetres for metres. ${fit}`,
    );
  }
  if (binder.mirror?.key === '') {
    const why = typeof nodes.humanoid === 'string' ? ` (${nodes.humanoid})` : '';
    warn(
      `"mirror" does nothing: the model is not a humanoid${why}, and no two of its bones are named as left and right, such as ${quote('arm.L')} and ${quote('arm.R')}.`,
    );
  }
  warnOfModel(nodes, driven, warn);
}
