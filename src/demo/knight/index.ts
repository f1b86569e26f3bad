export { blowTimes } from './attacks.js';
export { clipDurations, type KnightClipName, knightClips } from './clips.js';
export { strideSpeeds } from './gaits.js';
export { createKnight, type Knight } from './knight.js';
export type { KnightLook } from './looks.js';
export { jumpTimes } from './moves.js';
export type { BoneName } from './skeleton.js';
