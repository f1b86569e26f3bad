import type { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { fileError } from './file-error.js';
import { hasDisk } from './input.js';

/** What a DRACOLoader holds once it has been told to preload. Its types leave these out. */
interface Preloading {
  decoderPending?: Promise<unknown>;
  decoderConfig?: { wasmBinary?: ArrayBuffer };
  workerSourceURL?: string;
}

/** A loader for the decoder that lies in three.js, which a bundler serves with the game. */
export async function dracoDecoder(): Promise<DRACOLoader> {
  if (hasDisk()) return (await import('./draco-in-node.js')).dracoInNode as unknown as DRACOLoader;
  const { DRACOLoader, DRACO_GLTF_CONFIG } = await import('three/addons/loaders/DRACOLoader.js');
  return new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG);
}

/** A development server answers every unknown path with its page, and a worker that is given one never replies. */
async function isPage({ decoderConfig, workerSourceURL }: Preloading): Promise<boolean> {
  const wasm = decoderConfig?.wasmBinary;
  if (wasm && new Uint8Array(wasm)[0] !== 0) return true;
  // A page's security policy may let a worker run the script, and not let it be fetched.
  const script = workerSourceURL ? await fetch(workerSourceURL).catch(() => undefined) : undefined;
  return /^\s*<(!doctype|html)/im.test((await script?.text())?.slice(0, 200) ?? '');
}

/** Waits for a loader's decoder, so that its absence is not blamed on the file called `name`. */
export async function awaitDecoder(name: string, loader: DRACOLoader): Promise<void> {
  try {
    loader.preload();
    await (loader as Preloading).decoderPending;
    if (await isPage(loader as Preloading)) throw new Error('the server sent a web page in its place');
  } catch (error) {
    throw fileError(
      name,
      `it needs the Draco decoder, which could not be loaded (${(error as Error).message}). Serve three.js's draco_wasm_wrapper.js and draco_decoder.wasm with the game, or give the loader a DRACOLoader that finds them, in the option "configureGltf".`,
      error,
    );
  }
}
