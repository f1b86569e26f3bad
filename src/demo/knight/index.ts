export { blowTimes, jumpTimes } from './actions.js';
export { clipDurations, type KnightClipName, knightClips } from './clips.js';
export { strideSpeeds } from './gaits.js';
export { createKnight, type Knight } from './knight.js';
export type { KnightLook } from './looks.js';
export type { BoneName } from './skeleton.js';
