import { type AnimationClip, Mesh, type Object3D, SkinnedMesh, Texture } from 'three';
import { createKnight, knightClips } from '../../demo/knight/index.js';

/** A model with its clips, whose names all differ. */
export interface Character {
  name: string;
  model: Object3D;
  clips: readonly AnimationClip[];
  /** What the user should know about how it was loaded. */
  notes: string[];
  /** Whether it is the demo's own knight, whose geometry the other views share. */
  builtIn?: boolean;
}

/** The character that the Studio opens with. */
export function builtInKnight(): Character {
  return { name: 'Built-in knight', model: createKnight(), clips: knightClips, notes: [], builtIn: true };
}

/** A model's meshes, hidden ones too. */
export function meshesOf(model: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  model.traverse((node) => {
    if (node instanceof Mesh) meshes.push(node);
  });
  return meshes;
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
