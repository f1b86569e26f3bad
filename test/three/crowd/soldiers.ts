import { BoxGeometry, Mesh, MeshBasicMaterial } from 'three';
import { DRIVER } from '../../../src/three/crowd/crowd-base.js';

/** Hangs a small box on every node of a model. */
export function withMeshes(model) {
  const nodes = [];
  const material = new MeshBasicMaterial();
  model.traverse((node) => nodes.push(node));
  for (const node of nodes.slice(1)) node.add(new Mesh(new BoxGeometry(0.2, 0.2, 0.2), material));
  return model;
}

/** The list that an animator's events of every type are added to. */
export function listen(animator) {
  const heard = [];
  for (const type of ['event', 'enter', 'exit', 'fadeEnd'])
    animator.addEventListener(type, (event) => heard.push(event));
  return heard;
}

/** Deep equality, but for what adding the same seconds in other pieces rounds away. */
export function expectClose(actual, expected, within = 1e-7, path = '') {
  if (typeof actual === 'number' && Math.abs(actual - expected) <= within * Math.max(1, Math.abs(expected))) return;
  if (actual === expected) return;
  if (Object(actual) !== actual || Object(expected) !== expected) {
    throw new Error(`At ${path}, ${JSON.stringify(actual)} is not ${JSON.stringify(expected)}.`);
  }
  for (const key in { ...actual, ...expected }) expectClose(actual[key], expected[key], within, `${path}.${key}`);
}

/** What the GPU is told that the nth drawn member plays: for each clip, its place among the baked poses, and its weights. */
export function playsOf(crowd, nth) {
  const { records, plays, poseSize } = crowd[DRIVER].list;
  const [first, count] = [3, 11].map((offset) => records.data[nth * 16 + offset]);
  return Array.from({ length: count }, (_, i) => {
    const [at, fraction, weight, cover] = plays.data.subarray((first + i) * 4);
    const frozen = at < 0 ? [...plays.data.subarray(-at * 4, (poseSize - at) * 4)] : undefined;
    // As a point on a circle, so that the tolerance does not grow with the place.
    const place = at / poseSize + fraction;
    return { pose: frozen ?? [Math.sin(place), Math.cos(place)], weight, cover };
  });
}

/** How many members each of a crowd's meshes draws. */
export const drawn = (crowd) => crowd.object.children.map((mesh) => (mesh.visible ? mesh.geometry.instanceCount : 0));
