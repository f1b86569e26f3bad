import { controllerOf } from '../inspect/charts.js';
import type { CheckOptions } from '../inspect/check/index.js';
import type { Options } from './arguments.js';
import { fileError, printable } from './files.js';
import { needsThree } from './needs-three.js';
import { loadSources } from './sources.js';

async function readController(file: string, options: Options): Promise<CheckOptions['controller']> {
  // --export chooses among the charts that are checked.
  const loaded = await loadSources(file, { ...options, export: undefined });
  const controllers = new Set(loaded.flatMap(({ source }) => controllerOf(source) ?? []));
  if (controllers.size === 1) return [...controllers][0];
  throw fileError(file, `--controller takes a file with one controller, and this has ${controllers.size || 'none'}.`);
}

async function readClips([model, ...others]: string[]): Promise<CheckOptions['clips']> {
  const { loadCharacter } = await import('../load/load-character.js').catch(needsThree('--model'));
  const { clips, report } = await loadCharacter(model, others);
  // Without this, a clip whose name is garbled would only seem to be missing.
  for (const { message } of report) if (message.includes('not UTF-8')) console.error(printable(`warning: ${message}`));
  return clips;
}

/** What `--controller` and `--model` give the checker. */
export async function checkOptionsOf(options: Options): Promise<CheckOptions> {
  const { controller, model } = options;
  return {
    controller: controller === undefined ? undefined : await readController(controller, options),
    clips: model && (await readClips(model)),
  };
}
