/**
 * What may be set on three.js's GLTFLoader. Its own type is not used, since that needs WebGPU's types in every
 * project that checks its libraries.
 */
export interface GltfLoaderSettings {
  setKTX2Loader(loader: object): unknown;
  setDRACOLoader(loader: object): unknown;
  /** `parser` is a GLTFParser, to hand on to the plugin. */
  register(makePlugin: (parser: never) => { name: string }): unknown;
}
