export type { Controller } from '../controller/controller.js';
export { importClip } from './import-clip.js';
export { type ImportResult, importController } from './import-controller.js';
export type { ImportedClip } from './keyframes.js';
export type { FileContents, ImportOptions } from './options.js';
