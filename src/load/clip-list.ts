import type { AnimationClip } from 'three';
import { quote } from '../runtime/errors.js';
import { isPlaceholderName, nameFromFile } from './clip-names.js';
import type { Fitted } from './fit-clips.js';
import type { AddToReport } from './report.js';

/** Gathers the clips of several files, each under a name of its own. */
export class ClipList {
  readonly clips: AnimationClip[] = [];
  readonly #taken = new Set<string>();

  /** Adds one file's clips, and notes what became of each. */
  add(file: string, fitted: Fitted[], note: AddToReport): void {
    const own = new Set(fitted.map(({ clip }) => clip.name));
    for (const { clip, isRetargeted, unbound } of fitted) {
      const before = clip.name;
      const isNameless = !before || (fitted.length === 1 && isPlaceholderName(before));
      const wanted = isNameless ? nameFromFile(file) : before;
      clip.name = wanted;
      for (let number = 2; this.#taken.has(clip.name) || (clip.name !== wanted && own.has(clip.name)); number++) {
        clip.name = `${wanted} (${number})`;
      }
      this.#taken.add(clip.name);
      this.clips.push(clip);

      const about = { clip: clip.name };
      const label = `the clip ${quote(clip.name)}`;
      if (clip.name !== before) {
        const reason = clip.name === wanted ? 'after its file' : `since another is called ${quote(wanted)}`;
        note('renamed', `the clip ${quote(before)} is renamed ${quote(clip.name)}, ${reason}.`, about);
      }
      if (isRetargeted) note('retargeted', `${label} is retargeted from another rig.`, about);
      if (unbound.length) {
        const some =
          unbound.slice(0, 3).map(quote).join(', ') + (unbound.length > 3 ? ` and ${unbound.length - 3} more` : '');
        note('unbound', `${label} is without ${some}, which the model has nothing for.`, { ...about, tracks: unbound });
      }
    }
  }
}
