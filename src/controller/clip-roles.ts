// Guesses at what clips are for, from their names. A Character, the Studio and the command all go by these words.
import { best } from '../runtime/best.js';

/** The words that name a part, best first, and those that rule a clip out. */
export type RoleWords = readonly [words: string, unless?: string];

/** The parts of getting about. */
export const LOCOMOTION_WORDS = {
  idle: ['idle stand standing breathing survey 待机 待機', 'jump fall falling sit lie crouch up'],
  walk: ['walk walking 走 歩', 'jump'],
  run: ['run running jog jogging sprint sprinting 跑', 'jump'],
  jump: ['jump jumping leap 跳', 'idle land end'],
} as const satisfies Record<string, RoleWords>;

/** A blow of any kind. */
export const ATTACK_WORDS: RoleWords = [
  'attack slash slice chop swing punch stab thrust kick bite bash 攻击 攻撃',
  'block',
];

/** A death. */
export const DEATH_WORDS: RoleWords = ['die death dying dead defeat 死'];

/** Words that mark a variant of a move, which is taken only when there is no plain one. */
const VARIANTS = new Set(
  'back backward backwards left right strafe crouch start stop long unarmed 2h dualwield'.split(' '),
);
/** Words that say nothing of which move a clip is. */
const FILLERS = new Set(['loop', 'fwd', 'forward']);

/** A name's words, without the rig's name that exporters put in front. */
export function wordsOf(name: string): string[] {
  const own =
    name.split(/[|@]/).findLast((part) => !/^(?:mixamo\.com|layer0|base ?layer|take 0*1)?$/i.test(part)) ?? name;
  const spaced = own.replace(/(\p{Ll})(\p{Lu}|\d)/gu, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function has(words: string[], word: string): boolean {
  // Chinese and Japanese put no gaps between words.
  return word.charCodeAt(0) > 0x2fff ? words.some((part) => part.includes(word)) : words.includes(word);
}

/** How well a name fits a part: lower is better, and Infinity is not at all. */
export function misfit(name: string, [named, unless = '']: RoleWords): number {
  const words = wordsOf(name);
  const rank = named.split(' ').findIndex((word) => has(words, word));
  if (rank === -1 || unless.split(' ').some((word) => words.includes(word))) return Infinity;
  return words.reduce((sum, word) => sum + (VARIANTS.has(word) ? 11 : FILLERS.has(word) ? 0.01 : 1), rank / 20);
}

/** The first item of the least cost, unless that is Infinity. */
export function cheapest<T>(items: readonly T[], cost: (item: T) => number): T | undefined {
  return best(items, (item) => -cost(item));
}

/** As much of an AnimationClip as shows whether it moves. */
interface KeyedClip {
  readonly name: string;
  readonly tracks: readonly { readonly name: string; readonly values: Float32Array; getValueSize(): number }[];
}

/** Some packs hold single poses under names such as "Walk". */
function isPose({ tracks }: Partial<KeyedClip>): boolean {
  return !!tracks?.every((track) => {
    const size = track.getValueSize();
    return track.values.every((value, i) => !(Math.abs(value - track.values[i % size]) > 1e-3));
  });
}

/** The clip whose name fits best. One that only holds a pose is the last choice. */
export function bestClip<Clip extends Partial<KeyedClip> & { readonly name: string }>(
  clips: readonly Clip[],
  cost: (name: string) => number,
): Clip | undefined {
  const fitting = clips.filter(({ name }) => cost(name) < Infinity);
  return cheapest(fitting, (clip) => cost(clip.name) + (isPose(clip) ? 100 : 0));
}

/** How badly a name fits a gait. "Standing Melee Attack" and "Run To Death" are the last choices. */
export function gaitMisfit(name: string, gait: 'idle' | 'walk' | 'run'): number {
  const isAction = [ATTACK_WORDS, DEATH_WORDS].some((words) => misfit(name, words) < Infinity);
  return misfit(name, LOCOMOTION_WORDS[gait]) + (isAction ? 50 : 0);
}

/** Whether a bone ends further from where it began than a quarter of the longest bone, which is about the hips' height. */
function travels({ tracks }: KeyedClip): boolean {
  const paths = tracks.filter(({ name }) => name.endsWith('.position')).map(({ values }) => values);
  const longest = Math.max(...paths.map(([x, y, z]) => Math.hypot(x, y, z)));
  return paths.some((path) => Math.hypot(...path.slice(-3).map((end, axis) => end - path[axis])) > longest / 4);
}

/** The name of the best roll or dodge that carries the character away. One that stays on the spot is no use as a move. */
export function rollOf(clips: readonly KeyedClip[]): string | undefined {
  const cost = (clip: KeyedClip): number => misfit(clip.name, ['roll dodge dive 翻滚', 'death fall falling']);
  return cheapest(clips, (clip) => (cost(clip) < Infinity && travels(clip) ? cost(clip) : Infinity))?.name;
}
