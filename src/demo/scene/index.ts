export { createStage, type Stage, type StageOptions } from '../../studio/preview/stage.js';
export { ARENA_RADIUS, createScenery } from './scenery.js';
