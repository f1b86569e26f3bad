import { loadCharacter } from 'framechart/load';

/** Loads a character, and gives its report and the size of each colour texture. */
Object.assign(window, {
  async load(...sources) {
    const { model, report } = await loadCharacter(...sources);
    const maps = model.getObjectsByProperty('isMesh', true).map(({ material }) => material.map?.image.width ?? null);
    return { maps, skipped: report.filter(({ kind }) => kind === 'skipped').map(({ message }) => message) };
  },
});
