import { type Mesh, type Object3D, PropertyBinding } from 'three';

/** Reads and writes one property of a node. These are the members of PropertyBinding that its types leave out. */
export interface Accessor {
  getValue(buffer: unknown[], offset: number): void;
  setValue(buffer: unknown[], offset: number): void;
  readonly targetObject: object;
}

/** The meshes that have a node's morph targets. GLTFLoader makes a mesh of several materials into a group of them. */
export function morphedMeshes(node: Object3D): Mesh[] {
  return (('geometry' in node ? [node] : node.children) as Mesh[]).filter((mesh) => mesh.morphTargetInfluences);
}

/** Undefined for a morph target that the node lacks. three.js would log that for every model, or crash on it. */
export function accessorOf(node: Object3D, property: string): Accessor | undefined {
  const [morph, name] = /^morphTargetInfluences(?:\[(.*)\])?$/.exec(property) ?? [];
  const hasMorph = ({ morphTargetInfluences: weights, morphTargetDictionary: names = {} }: Mesh): boolean =>
    weights?.[name === undefined ? 0 : (names[name] ?? name)] !== undefined;
  const holders = morph === undefined ? [node] : morphedMeshes(node).filter(hasMorph);
  const all = holders.map((holder) => new PropertyBinding(holder, `.${property}`) as unknown as Accessor);
  if (all.length < 2) return all[0];
  return {
    getValue: (buffer, offset) => all[0].getValue(buffer, offset),
    setValue(buffer, offset) {
      for (const accessor of all) accessor.setValue(buffer, offset);
    },
    targetObject: node,
  };
}
