import { BufferAttribute, BufferGeometry } from 'three';

const ARRAYS = { Float32Array, Int8Array, Int16Array, Int32Array, Uint8Array, Uint16Array, Uint32Array };
type ArrayName = keyof typeof ARRAYS;

// biome-ignore lint/suspicious/noExplicitAny: the decoder is compiled C++, and comes with no types.
type Draco = any;

let loading: Promise<Draco> | undefined;

/** The decoder that three.js ships. It is a script for a worker, which neither `import` nor `require` can load. */
function loadDraco(): Promise<Draco> {
  const { readFileSync } = process.getBuiltinModule('node:fs');
  const resolver = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  const read = (file: string): Buffer => readFileSync(resolver.resolve(`three/examples/jsm/libs/draco/gltf/${file}`));
  const start = process
    .getBuiltinModule('node:vm')
    .compileFunction(`${read('draco_wasm_wrapper.js')}\nreturn DracoDecoderModule;`, ['process'])();
  return start({ wasmBinary: read('draco_decoder.wasm') });
}

function decode(
  draco: Draco,
  buffer: ArrayBuffer,
  ids: Record<string, number>,
  types: Record<string, ArrayName>,
): BufferGeometry {
  const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
  const copyOut = (type: ArrayName, count: number, fill: (size: number, pointer: number) => void) => {
    const size = count * ARRAYS[type].BYTES_PER_ELEMENT;
    const pointer = draco._malloc(size);
    fill(size, pointer);
    const array = new ARRAYS[type](draco.HEAPU8.buffer.slice(pointer, pointer + size) as ArrayBuffer);
    draco._free(pointer);
    return array;
  };
  try {
    const status = decoder.DecodeArrayToMesh(new Int8Array(buffer), buffer.byteLength, mesh);
    if (!status.ok()) throw new Error(`Draco: ${status.error_msg()}`);
    const geometry = new BufferGeometry();
    for (const [name, id] of Object.entries(ids)) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      const kind = draco[`DT_${types[name].replace('Array', '').toUpperCase()}`];
      const array = copyOut(types[name], mesh.num_points() * attribute.num_components(), (size, pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, kind, size, pointer),
      );
      geometry.setAttribute(name, new BufferAttribute(array, attribute.num_components()));
    }
    const index = copyOut('Uint32Array', mesh.num_faces() * 3, (size, pointer) =>
      decoder.GetTrianglesUInt32Array(mesh, size, pointer),
    );
    return geometry.setIndex(new BufferAttribute(index, 1));
  } finally {
    draco.destroy(mesh);
    draco.destroy(decoder);
  }
}

/** As much of DRACOLoader as GLTFLoader calls, without the web workers that Node lacks. */
export const dracoInNode = {
  get decoderPending(): Promise<Draco> {
    loading ??= loadDraco();
    return loading;
  },
  preload(): void {},
  dispose(): void {},
  decodeDracoFile(
    buffer: ArrayBuffer,
    done: (geometry: BufferGeometry) => void,
    ids: Record<string, number>,
    types: Record<string, ArrayName>,
    _colours: string,
    fail: (error: unknown) => void,
  ): void {
    this.decoderPending.then((draco) => done(decode(draco, buffer, ids, types))).catch(fail);
  },
};
