/** Which knight to build: the player's, a common foe, or a big one. */
export type KnightLook = 'hero' | 'enemy' | 'brute';

/** A look's size, build and colours. */
export interface Livery {
  size: number;
  /** How much wider than the hero his body and shoulders are. */
  bulk: number;
  steel: number;
  mail: number;
  cloth: number;
  cape: number;
  trim: number;
  leather: number;
  eyes: number;
}

/** The hero is bright, blue and gold; foes are dark and hot-coloured, so they differ in shade as well as in hue. */
export const LIVERIES: Record<KnightLook, Livery> = {
  hero: {
    size: 1,
    bulk: 1,
    steel: 0xc3d2ea,
    mail: 0x505a70,
    cloth: 0x2a66e0,
    cape: 0x2456c8,
    trim: 0xf7bd3a,
    leather: 0x74472a,
    eyes: 0xa8e6ff,
  },
  enemy: {
    size: 0.95,
    bulk: 0.95,
    steel: 0x626174,
    mail: 0x28252f,
    cloth: 0xc4262e,
    cape: 0x9c1c28,
    trim: 0xe6d8b8,
    leather: 0x3d2a25,
    eyes: 0xff3a14,
  },
  brute: {
    size: 1.35,
    bulk: 1.15,
    steel: 0x4e465e,
    mail: 0x211d29,
    cloth: 0x7d2aa6,
    cape: 0x571d78,
    trim: 0xd9812b,
    leather: 0x33241f,
    eyes: 0xff8a10,
  },
};
