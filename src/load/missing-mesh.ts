import type { Object3D } from 'three';
import type { ReportEntry } from './report.js';

/**
 * The report's entry for a model that is given clip files and has no mesh. In a page it is a warning too. A file on its
 * own may be loaded just for its clips, and a BVH file is known to be only a skeleton.
 */
export function reportMissingMesh(model: Object3D, [file, ...clipFiles]: string[]): ReportEntry[] {
  if (clipFiles.length === 0 || model.getObjectByProperty('isMesh', true) || /\.bvh$/i.test(file)) return [];
  const message =
    `${file}: it has no mesh, so nothing will be drawn. ` +
    'Pass the file of the character first, and not a clip\'s. From Mixamo, download the character "With Skin".';
  // A test's stand-in for a page has a document, and no pictures.
  const isPage = typeof document === 'object' && typeof createImageBitmap === 'function';
  if (isPage) console.warn(`loadCharacter: ${message}`);
  return [{ kind: 'skipped', file, message }];
}
