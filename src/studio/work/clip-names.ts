import type { AnimationClip } from 'three';

/** The usual moves of a character. They are also what the Arena's hero does, and the names of the knight's clips. */
export const ROLES = [
  'Idle',
  'Walk',
  'Run',
  'Jump',
  'Attack1',
  'Attack2',
  'Defend',
  'Skill',
  'Hit',
  'Die',
  'Scream',
] as const;

/** One of `ROLES`. */
export type Role = (typeof ROLES)[number];

/** The clip that plays each part, where one was recognised. */
export type Roles = Partial<Record<Role, string>>;

/** For each part: the words that name it, best first, and those that rule a clip out. */
const ROLE_WORDS: [role: Role, words: string, unless?: string][] = [
  ['Idle', 'idle stand standing breathing survey 待机 待機', 'jump fall falling sit lie crouch up'],
  ['Walk', 'walk walking 走 歩'],
  ['Run', 'run running jog jogging sprint sprinting 跑', 'jump'],
  ['Jump', 'jump jumping leap 跳', 'idle land end'],
  ['Die', 'die death dying dead defeat 死'],
  ['Defend', 'defend blocking block guard shield parry 防御', 'hit attack'],
  ['Hit', 'hit hurt damage impact flinch 受击', 'block'],
  ['Skill', 'skill spin special spell spellcast cast 技能'],
  ['Attack1', 'attack slash slice chop swing punch stab thrust kick 攻击 攻撃', 'block'],
  ['Attack2', 'attack slash slice chop swing punch stab thrust kick 攻击 攻撃', 'block'],
  ['Scream', 'scream cheer taunt roar victory wave dance'],
];

/** Words that mark a variant of a move, which is taken only when there is no plain one. */
const VARIANTS = new Set(
  'back backward backwards left right strafe crouch start stop long unarmed 2h dualwield'.split(' '),
);

/** A name's words, without the rig's name that exporters put in front. */
function wordsOf(name: string): string[] {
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
function misfit(name: string, [, named, unless = '']: (typeof ROLE_WORDS)[number]): number {
  const words = wordsOf(name);
  const rank = named.split(' ').findIndex((word) => has(words, word));
  if (rank === -1 || unless.split(' ').some((word) => words.includes(word))) return Infinity;
  return 10 * words.filter((word) => VARIANTS.has(word)).length + words.length + rank / 20;
}

function best<T>(items: readonly T[], cost: (item: T) => number): T | undefined {
  const costs = items.map(cost);
  const least = costs.reduce((a, b) => Math.min(a, b), Infinity);
  return least === Infinity ? undefined : items[costs.indexOf(least)];
}

/** Recognises the usual moves among a model's clips. No clip gets two parts, and a still pose gets none. */
export function rolesOf(clips: readonly Pick<AnimationClip, 'name' | 'duration'>[]): Roles {
  let free = clips.filter((clip) => clip.duration > 0).map((clip) => clip.name);
  const roles: Roles = {};
  for (const entry of ROLE_WORDS) {
    const name = best(free, (candidate) => misfit(candidate, entry));
    if (name === undefined) continue;
    roles[entry[0]] = name;
    free = free.filter((other) => other !== name);
  }
  return roles;
}

/** A model's clip for a name in a controller. It is a `guess` unless the names differ only in spelling. */
export function matchClip(
  wanted: string,
  names: readonly string[],
  roles: Roles,
): { name: string; guess: boolean } | undefined {
  if (names.includes(wanted)) return { name: wanted, guess: false };
  const words = wordsOf(wanted.replace(/ \(\d+\)$/, ''));
  if (words.length === 0) return undefined;
  const respelt = names.find((name) => wordsOf(name).join('') === words.join(''));
  if (respelt !== undefined) return { name: respelt, guess: false };

  const stem = (word: string): string => word.replace(/(?<=...)(?:ing|s)$/, '').replace(/(.)\1$/, '$1');
  const longer = best(names, (name) => {
    const stems = wordsOf(name).map(stem);
    return words.every((word) => stems.includes(stem(word))) ? stems.length : Infinity;
  });
  const found = best(ROLE_WORDS, (entry) => misfit(wanted, entry))?.[0];
  const role = found === 'Attack1' && words.includes('2') && roles.Attack2 ? 'Attack2' : found;
  const played = role && roles[role];
  // A bare "Jump" is the model's jump, whereas "Jump Land" is better found by both its words.
  const name = words.filter((word) => !/^\d+$/.test(word)).length === 1 ? (played ?? longer) : (longer ?? played);
  return name === undefined ? undefined : { name, guess: true };
}
