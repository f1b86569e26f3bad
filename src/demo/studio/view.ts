import { mountStudio } from '../../studio/mount.js';
import { Workbench } from '../../studio/work/workbench.js';
import { setHeroModel } from '../arena/hero-model.js';
import { createKnight, knightClips } from '../knight/index.js';

/** It takes whatever is dropped. */
export const opensFiles = true;

/** Kept between visits, so that a trip to the Arena loses nothing. */
let bench: Workbench | undefined;

/** The Studio, with the demo's knight to begin on and the Arena and the Course to play in. */
export function mount(root: HTMLElement): () => void {
  bench ??= new Workbench({
    sample: () => ({
      name: 'Built-in knight',
      model: createKnight(),
      double: createKnight(),
      clips: knightClips,
      notes: [],
      builtIn: true,
    }),
    play({ model, clips, name, builtIn }, roles, view) {
      const isAsItCame = builtIn && Object.entries(roles).every(([role, clip]) => role === clip);
      setHeroModel(isAsItCame ? undefined : { model, clips, roles, name: name.replace(/\.[^.]*$/, '') });
      location.hash = `#${view}`;
    },
  });
  return mountStudio(root, bench, 'dark');
}
