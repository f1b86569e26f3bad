import { type Material, type Mesh, type MeshPhongMaterial, MeshStandardMaterial, type Object3D } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { decode } from '../controller/text/decode.js';
import { chunksOf } from '../load/gltf-file.js';
import { Document } from './document.js';
import { conformGeometry } from './geometry.js';
import { addTextures } from './textures.js';

/** As much of a browser's FileReader as the exporter uses. */
class BlobReader {
  result?: ArrayBuffer;
  onloadend?: () => void;

  async readAsArrayBuffer(blob: Blob): Promise<void> {
    this.result = await blob.arrayBuffer();
    this.onloadend?.();
  }
}

/** Gives each mesh geometry and materials of glTF's kind. Returns each material's original. */
function convertMeshes(model: Object3D): Map<Material, Material> {
  const converted = new Map<Material, Material>();
  const convert = (material: Material): Material => {
    const { name, color, emissive, opacity, transparent, side } = material as MeshPhongMaterial;
    const { roughness = 0.8, metalness = 0 } = material as Partial<MeshStandardMaterial>;
    if (!converted.has(material)) {
      const made = new MeshStandardMaterial({ name, transparent, side, roughness, metalness });
      const within = (value: number): number => Math.min(Math.max(value, 0), 1);
      made.color.fromArray([...color].map(within));
      made.emissive.fromArray([...(emissive ?? made.emissive)].map(within));
      made.opacity = within(opacity);
      converted.set(material, made);
    }
    return converted.get(material) as Material;
  };
  model.traverse((node) => {
    const mesh = node as Mesh;
    if (!mesh.isMesh) return;
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(convert) : convert(mesh.material);
    conformGeometry(mesh);
  });
  return new Map([...converted].map(([original, material]) => [material, original]));
}

/** A model that came from no glTF file, as one, without clips. It also gives the index of each of the model's nodes. */
export async function exportModel(
  model: Object3D,
  warn: (text: string) => void,
): Promise<{ document: Document; indices: Map<Object3D, number> }> {
  const copy = clone(model);
  const originals = convertMeshes(copy);
  const materials: Material[] = [];
  let written = new Map<Object3D, number>();
  const exporter = new GLTFExporter().register((writer) => ({
    writeMaterialAsync: async (material) => void materials.push(originals.get(material) ?? material),
    afterParse() {
      written = (writer as unknown as { nodeMap: typeof written }).nodeMap;
    },
  }));
  Object.assign(globalThis, { FileReader: globalThis.FileReader ?? BlobReader });
  const bytes = new Uint8Array(
    (await exporter.parseAsync(copy, { binary: true, trs: true, onlyVisible: false })) as ArrayBuffer,
  );
  const [text, binary] = chunksOf({ name: 'the exported model', bytes });
  const document = new Document(JSON.parse(decode(text)), [binary]);
  for (const node of document.list('nodes')) if (node.mesh === undefined) delete node.skin;
  await addTextures(document, materials, warn);

  const [nodes, copies] = [model, copy].map((root) => root.getObjectsByProperty('isObject3D', true));
  return { document, indices: new Map(nodes.map((node, at) => [node, written.get(copies[at]) as number])) };
}
