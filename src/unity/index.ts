export type { Controller } from '../controller/controller.js';
export { type ImportResult, importController } from './import-controller.js';
export type { FileContents, ImportOptions } from './options.js';
