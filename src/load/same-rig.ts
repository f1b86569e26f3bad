import { type AnimationClip, type Object3D, Quaternion, Vector3 } from 'three';
import { aimOf } from '../three/retarget/aim.js';

const isNear = (a: Vector3, b: Vector3): boolean => a.distanceTo(b) <= 0.02 * b.length() + 1e-4;

/**
 * Whether clips of `source` play on `model` just as they are. Like names do not show that: each of Mixamo's characters
 * has the same names, and its own lengths and axes. Both models are at rest, with their world matrices up to date.
 */
export function isSameRig(clips: readonly AnimationClip[], source: Object3D, model: Object3D): boolean {
  const moved = new Map<Object3D, Set<string>>();
  const names = new Map(clips.flatMap(({ tracks }) => tracks).map((track) => [track.name, track]));
  for (const track of names.values()) {
    const { node, property, isTransform } = aimOf(track, source);
    if (node && isTransform) moved.set(node, (moved.get(node) ?? new Set()).add(property));
  }
  const twinOf = (node: Object3D | null): Object3D | undefined =>
    node?.name ? model.getObjectByName(node.name) : undefined;
  const shared = [...moved.keys()].filter(twinOf);
  if (shared.length < 0.5 * moved.size || !shared.length) return false;

  const carries = (node: Object3D): number =>
    shared.filter((each) => each !== node && node.getObjectById(each.id)).length;
  const fits = (node: Object3D, twin: Object3D): boolean => {
    const parent = node.parent as Object3D;
    // A file with no skin may rest in any frame, so what the clips set anyway need not agree, save for the bones' lengths.
    const travels = moved.get(node)?.has('position') && carries(node) >= shared.length / 2;
    const turns =
      moved.get(node)?.has('quaternion') ||
      node.quaternion.clone().normalize().angleTo(twin.quaternion.clone().normalize()) < 0.02;
    if (!turns || !isNear(node.scale, twin.scale) || !(travels || isNear(node.position, twin.position))) return false;
    if (moved.has(parent)) return twinOf(parent) === twin.parent;
    if ('isBone' in parent) return twinOf(parent) === twin.parent && fits(parent, twin.parent as Object3D);
    const [from, to] = [parent, twin.parent as Object3D].map(({ matrixWorld }) => {
      const parts = [new Vector3(), new Quaternion(), new Vector3()] as const;
      matrixWorld.decompose(...parts);
      return parts;
    });
    return (
      from[0].distanceTo(to[0]) < 0.01 &&
      from[1].normalize().angleTo(to[1].normalize()) < 0.02 &&
      isNear(from[2], to[2])
    );
  };
  return shared.every((node) => fits(node, twinOf(node) as Object3D));
}
