import { type AnimationClip, Box3, type KeyframeTrack, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Humanoid } from '../three/humanoid/humanoid.js';
import { destinationsIn } from '../three/retarget/track-destination.js';

/** Finds the model's node for one of a clip file's. */
export type NodeMatcher = (node: Object3D) => Object3D | undefined;

/** By node and property, the tracks that move a file's own model. */
type Moves = Map<Object3D, Map<string, KeyframeTrack[]>>;

const isNear = (a: Vector3, b: Vector3): boolean => a.distanceTo(b) <= 0.02 * b.length() + 1e-4;
const isAligned = (a: Quaternion, b: Quaternion): boolean =>
  a.clone().normalize().angleTo(b.clone().normalize()) < 0.02;

function movesOf(clips: readonly AnimationClip[], source: Object3D): Moves {
  const destinationOf = destinationsIn(source);
  const moves: Moves = new Map();
  for (const track of clips.flatMap(({ tracks }) => tracks)) {
    const { node, property, isTransform } = destinationOf(track);
    if (!node || !isTransform) continue;
    const byProperty = moves.get(node) ?? new Map<string, KeyframeTrack[]>();
    if (!byProperty.get(property)?.push(track)) byProperty.set(property, [track]);
    moves.set(node, byProperty);
  }
  return moves;
}

/** Whether clips give a node a position or a scale like this one, or lie to both sides of it. */
function reaches(node: Object3D, property: 'position' | 'scale', value: Vector3, moves: Moves): boolean {
  const tracks = moves.get(node)?.get(property) ?? [];
  // A cubic spline has a tangent on each side of its values.
  const keys = tracks.flatMap((track) => {
    const size = track.getValueSize();
    return Array.from(track.times, (_, key) => new Vector3().fromArray(track.values, key * size + (size - 3) / 2));
  });
  return keys.length > 0 && new Box3().setFromPoints(keys).distanceToPoint(value) <= 0.05 * value.length();
}

/** How long the model's bones are, for each unit of their twins' in a clip file. It is 1 unless their units differ. */
export function lengthRatio(source: Object3D, matchNode: NodeMatcher): number {
  const ratios: number[] = [];
  source.traverse((node) => {
    const ratio = (matchNode(node)?.position.length() ?? 0) / node.position.length();
    if (ratio > 0 && ratio < Infinity) ratios.push(ratio);
  });
  // Most bones keep their length in any pose.
  const median = ratios.sort((a, b) => a - b)[ratios.length >> 1] ?? 1;
  const agreeing = ratios.filter((ratio) => Math.abs(ratio / median - 1) < 0.02);
  return Math.abs(median - 1) < 0.02 || agreeing.length < Math.max(2, ratios.length / 2) ? 1 : median;
}

/** A node's place in its model, with and without the turn by which the loader has stood that up. */
function placesOf(node: Object3D, model: Object3D): [Vector3, Quaternion, Vector3][] {
  const unturn = new Matrix4().makeRotationFromQuaternion(model.children[0].quaternion).invert();
  return [node.matrixWorld, unturn.multiply(node.matrixWorld)].map((matrix) => {
    const parts: [Vector3, Quaternion, Vector3] = [new Vector3(), new Quaternion(), new Vector3()];
    matrix.decompose(...parts);
    return parts;
  });
}

/**
 * Whether clips of `source` play on `model`, whose `bones` these are, as they are, but for their unit. Like names do not show that: each of
 * Mixamo's characters has the same names, and its own lengths and axes. Either file may have been saved in any frame,
 * so only what no pose changes must agree. Their world matrices are up to date.
 */
export function isSameRig(
  clips: readonly AnimationClip[],
  source: Object3D,
  model: Object3D,
  bones: Humanoid,
): boolean {
  const moves = movesOf(clips, source);
  const matchNode = (node: Object3D | null): Object3D | undefined =>
    node?.name ? model.getObjectByName(node.name) : undefined;
  const shared = [...moves.keys()].filter(matchNode);
  if (shared.length < 0.5 * moves.size || !shared.length) return false;

  const ratio = lengthRatio(source, matchNode);
  const isPlaced = (node: Object3D, twin: Object3D): boolean =>
    isNear(node.position.clone().multiplyScalar(ratio), twin.position);
  const isSet = (node: Object3D, property: string): boolean => moves.get(node)?.has(property) ?? false;
  const ownMoves = movesOf(model.animations, model);
  /** Whether a bone differs from its twin only as one of the files' clips would have it. */
  const isPose = (node: Object3D, twin: Object3D, property: 'position' | 'scale'): boolean => {
    const unit = property === 'position' ? ratio : 1;
    return (
      reaches(node, property, twin[property].clone().divideScalar(unit), moves) ||
      (reaches(twin, property, twin[property], ownMoves) &&
        reaches(twin, property, node[property].clone().multiplyScalar(unit), ownMoves))
    );
  };
  const fits = (node: Object3D, twin: Object3D): boolean => {
    const parent = node.parent as Object3D;
    if (!isSet(node, 'quaternion') && !isAligned(node.quaternion, twin.quaternion)) return false;
    if (!isSet(node, 'position') && !isPlaced(node, twin)) return false;
    if (!isNear(node.scale, twin.scale) && (twin.getObjectById(bones.hips.id) || !isPose(node, twin, 'scale')))
      return false;
    if (moves.has(parent)) return matchNode(parent) === twin.parent;
    if ('isBone' in parent) return matchNode(parent) === twin.parent && fits(parent, twin.parent as Object3D);
    const [from, to] = [placesOf(parent, source), placesOf(twin.parent as Object3D, model)];
    return from.some(([position, turn, scale], at) => {
      const size = (ratio * to[at][2].length()) / scale.length();
      return position.multiplyScalar(size).distanceTo(to[at][0]) < 0.01 && isAligned(turn, to[at][1]);
    });
  };
  if (!shared.every((node) => fits(node, matchNode(node) as Object3D))) return false;

  // Some rigs let clips slide a few bones, such as feet, hips and shoulders. Any other that is elsewhere is another's.
  const body = new Set<Object3D | undefined>(Object.values(bones).filter((bone) => bone !== bones.hips));
  const parts = shared.filter((node) => body.has(matchNode(node)));
  const strays = parts.filter((node) => !isPlaced(node, matchNode(node) as Object3D));
  return (
    strays.length <= parts.length / 2 && strays.every((node) => isPose(node, matchNode(node) as Object3D, 'position'))
  );
}
