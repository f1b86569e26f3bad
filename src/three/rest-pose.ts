import { type Object3D, Quaternion, Vector3 } from 'three';
import { accessorOf } from './property-accessor.js';

/**
 * While Animators pose a node, what it held before lies under this key of its `userData`. three.js copies `userData`
 * with the node, so a clone taken in the middle of a clip knows its rest pose too.
 */
const KEY = 'framechartRest';

/** By property, as a track names it (`quaternion`, `morphTargetInfluences[smile]`), the values at rest. */
type RestValues = Record<string, unknown[]>;

/** How many Animators pose each node. */
const holders = new WeakMap<Object3D, number>();

/** A node's local transform from before any Animator posed it, or the model that it was cloned from. */
export function restOf(node: Object3D): { position: Vector3; quaternion: Quaternion; scale: Vector3 } {
  const { position, quaternion, scale } = (node.userData[KEY] ?? {}) as Partial<Record<string, number[]>>;
  return {
    position: position ? new Vector3().fromArray(position) : node.position.clone(),
    quaternion: quaternion ? new Quaternion().fromArray(quaternion) : node.quaternion.clone(),
    scale: scale ? new Vector3().fromArray(scale) : node.scale.clone(),
  };
}

/** The rest values of a node's property, which are `present` unless it is posed already. Pair it with `releaseRest`. */
export function holdRest(node: Object3D, property: string, present: unknown[]): unknown[] {
  holders.set(node, (holders.get(node) ?? 0) + 1);
  node.userData[KEY] ??= {};
  const values: RestValues = node.userData[KEY];
  if (!Object.hasOwn(values, property) || values[property].length !== present.length) values[property] = present;
  return values[property];
}

/** Ends one `holdRest`. After the last, the node's `userData` is as it was found. */
export function releaseRest(node: Object3D): void {
  const left = (holders.get(node) ?? 1) - 1;
  holders.set(node, left);
  if (left === 0) delete node.userData[KEY];
}

/** Puts all that Animators have posed in a model, or in the one that it was copied from, back at rest. */
export function returnToRest(model: Object3D): void {
  model.traverse((node) => {
    const values: RestValues | undefined = node.userData[KEY];
    if (!values) return;
    for (const [property, value] of Object.entries(values)) accessorOf(node, property)?.setValue(value, 0);
    if (!holders.get(node)) delete node.userData[KEY];
  });
}
