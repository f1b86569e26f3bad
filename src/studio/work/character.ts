import { type AnimationClip, Mesh, type Object3D, SkinnedMesh, Texture } from 'three';
import type { GlbSource } from '../../glb/write-glb.js';

/** A model with its clips, whose names all differ. */
export interface Character {
  name: string;
  /** Of the model's file. */
  path?: string;
  /** The paths of the buffers and pictures that it has read. */
  sideFiles?: ReadonlySet<string>;
  model: Object3D;
  clips: readonly AnimationClip[];
  /** What the user should know about how it was loaded. */
  notes: string[];
  /** A second copy, on which one clip can be looked at while the first plays on. */
  double?: Object3D;
  /** The model's own file, from which an export is made. */
  file?: Pick<GlbSource, 'gltf' | 'sideFile'>;
  /** Whether it came with the page and not from the user. */
  builtIn?: boolean;
}

/** A model's meshes, hidden ones too. */
export function meshesOf(model: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  model.traverse((node) => {
    if (node instanceof Mesh) meshes.push(node);
  });
  return meshes;
}

const ownMeshes = new WeakMap<Object3D, Map<string, Mesh>>();

/** The meshes that a model came with, each under a name of its own that is the same whenever its file is loaded. */
export function namedMeshes(model: Object3D): ReadonlyMap<string, Mesh> {
  const named = ownMeshes.get(model) ?? new Map<string, Mesh>();
  if (ownMeshes.has(model)) return named;
  for (const [index, mesh] of meshesOf(model).entries()) {
    const wanted = mesh.name || `Mesh ${index + 1}`;
    let name = wanted;
    for (let number = 2; named.has(name); number++) name = `${wanted} (${number})`;
    named.set(name, mesh);
  }
  ownMeshes.set(model, named);
  return named;
}

/** Shows all of a character's meshes but these. */
export function hideMeshes({ model, double = model }: Character, hidden: readonly string[]): void {
  for (const copy of [model, double])
    for (const [name, mesh] of namedMeshes(copy)) mesh.visible = !hidden.includes(name);
}

/** The nodes that can be a humanoid's bones: a model's own bones or, if it is made of rigid parts, all that have a name. */
export function jointNodes(model: Object3D): Object3D[] {
  const bones = model.getObjectsByProperty('isBone', true);
  return (bones.length > 0 ? bones : model.getObjectsByProperty('isObject3D', true)).filter(({ name }) => name);
}

/** Frees what a character holds on the graphics card. It can still be drawn again. */
export function release({ model }: Character): void {
  for (const mesh of meshesOf(model)) {
    mesh.geometry.dispose();
    if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    for (const material of [mesh.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  }
}
