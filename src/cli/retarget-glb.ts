import type { AnimationClip } from 'three';
import { writeGlb } from '../glb/write-glb.js';
import { load } from '../load/load-character.js';
import type { ReportEntry } from '../load/report.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { BoneMap } from '../three/humanoid/corrections.js';

/** The clips that have these names, in which `*` stands for any text. */
function choose(clips: AnimationClip[], names: readonly string[]): AnimationClip[] {
  const chosen = names.flatMap((name) => {
    const pattern = new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 's');
    const found = clips.filter((clip) => pattern.test(clip.name));
    if (found.length > 0) return found;
    const all = clips.map((clip) => quote(clip.name)).join(', ') || 'none';
    throw new FramechartError('BAD_ARGUMENT', `--clip ${quote(name)} names no clip. The files' clips: ${all}.`);
  });
  return clips.filter((clip) => chosen.includes(clip));
}

/**
 * Loads a model and clip files, and gives them back as one GLB, with all the clips or only those with these `names`.
 * It also gives what the user should be told: all, or only these `kinds`.
 */
export async function characterAsGlb(
  [main, ...others]: string[],
  bones?: BoneMap,
  kinds?: readonly ReportEntry['kind'][],
  names?: readonly string[],
): Promise<{ glb: Buffer; messages: string[] }> {
  const { model, clips, report, gltf, sideFile } = await load(main, others, { bones }, true);
  // The file's own list also has the animations that three.js cannot play.
  const written = names ? choose(clips, names) : [...new Set([...(gltf?.clips ?? []), ...clips])];
  const messages = report
    // A glTF file keeps its own units and axes.
    .filter(({ kind }) => kinds?.includes(kind) ?? (!gltf || kind !== 'converted'))
    .filter(({ clip }) => !names || clip === undefined || written.some(({ name }) => name === clip))
    .map(({ message }) => message);
  const glb = await writeGlb({ name: main, model, gltf, sideFile }, written, (text) =>
    messages.push(`${main}: ${text}`),
  );
  return { glb: Buffer.from(glb.buffer), messages };
}
