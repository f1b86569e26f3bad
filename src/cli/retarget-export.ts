import {
  type BufferGeometry,
  type Material,
  type Mesh,
  type MeshPhongMaterial,
  MeshStandardMaterial,
  type Object3D,
} from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { decode } from '../controller/text/decode.js';
import { materialPictures } from '../load/fbx-textures.js';
import { chunksOf, type GltfFile } from '../load/gltf-file.js';
import { quote } from '../runtime/errors.js';

/** glTF's names for the textures that it shares with FBX. */
const TEXTURE_SLOTS: Record<string, string | undefined> = {
  map: 'baseColorTexture',
  normalMap: 'normalTexture',
  emissiveMap: 'emissiveTexture',
};

/** As much of a browser's FileReader as the exporter uses. */
class BlobReader {
  result?: ArrayBuffer;
  onloadend?: () => void;

  async readAsArrayBuffer(blob: Blob): Promise<void> {
    this.result = await blob.arrayBuffer();
    this.onloadend?.();
  }
}

/** Gives each mesh glTF's kind of material, and its texture coordinates glTF's way up. Returns each one's original. */
function convertLooks(model: Object3D): Map<Material, Material> {
  const converted = new Map<Material, Material>();
  const geometries = new Set<BufferGeometry>();
  const convert = (material: Material): Material => {
    const { name, color, emissive, opacity, transparent, side } = material as MeshPhongMaterial;
    if (!converted.has(material))
      converted.set(
        material,
        new MeshStandardMaterial({ name, color, emissive, opacity, transparent, side, roughness: 0.8 }),
      );
    return converted.get(material) as Material;
  };
  model.traverse((node) => {
    const mesh = node as Mesh;
    if (!mesh.isMesh) return;
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(convert) : convert(mesh.material);
    geometries.add(mesh.geometry);
  });
  for (const {
    attributes: { uv },
  } of geometries)
    for (let at = 0; uv && at < uv.count; at++) uv.setY(at, 1 - uv.getY(at));
  return new Map([...converted].map(([original, material]) => [material, original]));
}

/** A model from an FBX or BVH file as glTF, without its clips. The model is changed on the way. */
export async function exportModel(model: Object3D, warn: (text: string) => void): Promise<Omit<GltfFile, 'clips'>> {
  const originals = convertLooks(model);
  const indices = new Map<Object3D, number>();
  const materials: Material[] = [];
  const exporter = new GLTFExporter().register((writer) => ({
    writeMaterialAsync: async (material) => void materials.push(material),
    afterParse() {
      for (const [node, index] of (writer as unknown as { nodeMap: typeof indices }).nodeMap) indices.set(node, index);
    },
  }));
  Object.assign(globalThis, { FileReader: globalThis.FileReader ?? BlobReader });
  const bytes = new Uint8Array(
    (await exporter.parseAsync(model, { binary: true, trs: true, onlyVisible: false })) as ArrayBuffer,
  );
  const [text, binary] = chunksOf({ name: 'the exported model', bytes });
  const json = JSON.parse(decode(text));

  const uris: string[] = [];
  const textures: object[] = [];
  for (const [index, material] of materials.entries()) {
    const pictures = materialPictures.get(originals.get(material) as Material) ?? {};
    for (const [key, read] of Object.entries(pictures)) {
      const picture = await read();
      const slot = TEXTURE_SLOTS[key];
      if (slot && (picture?.[0] === 0x89 || picture?.[0] === 0xff)) {
        const uri = `data:;base64,${Buffer.from(picture).toString('base64')}`;
        if (!uris.includes(uri)) textures.push({ source: uris.push(uri) - 1 });
        const owner = key === 'map' ? json.materials[index].pbrMetallicRoughness : json.materials[index];
        owner[slot] = { index: uris.indexOf(uri) };
      } else {
        const problem = !slot ? 'has no place in glTF' : picture ? 'is not a PNG or JPEG picture' : 'was not found';
        warn(
          `the ${key === 'map' ? 'texture' : key} of the material ${quote(material.name)} ${problem}, so it is left out.`,
        );
      }
    }
  }
  const images = uris.map((uri) => ({ uri }));
  return { json: { ...json, images, textures }, buffers: [binary], indices };
}
