import type { AnimationClip } from 'three';
import { ATTACK_WORDS, best, LOCOMOTION_WORDS, misfit, type RoleWords, wordsOf } from '../../controller/clip-roles.js';

export { rollOf } from '../../controller/clip-roles.js';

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

const ROLE_WORDS: [role: Role, ...words: RoleWords][] = [
  ['Idle', ...LOCOMOTION_WORDS.idle],
  ['Walk', ...LOCOMOTION_WORDS.walk],
  ['Run', ...LOCOMOTION_WORDS.run],
  ['Jump', ...LOCOMOTION_WORDS.jump],
  ['Die', 'die death dying dead defeat 死'],
  ['Defend', 'defend blocking block guard shield parry 防御', `hit ${ATTACK_WORDS[0]}`],
  ['Hit', 'hit hurt damage impact flinch 受击', 'block'],
  ['Skill', 'skill spin special spell spellcast cast 技能'],
  ['Attack1', ...ATTACK_WORDS],
  ['Attack2', ...ATTACK_WORDS],
  ['Scream', 'scream cheer taunt roar victory wave dance'],
];

/** Recognises the usual moves among a model's clips. No clip gets two parts, and a still pose gets none. */
export function rolesOf(clips: readonly Pick<AnimationClip, 'name' | 'duration'>[]): Roles {
  let free = clips.filter((clip) => clip.duration > 0).map((clip) => clip.name);
  const roles: Roles = {};
  for (const [role, ...words] of ROLE_WORDS) {
    const name = best(free, (candidate) => misfit(candidate, words));
    if (name === undefined) continue;
    roles[role] = name;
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
  const found = best(ROLE_WORDS, ([, ...named]) => misfit(wanted, named))?.[0];
  const role = found === 'Attack1' && words.includes('2') && roles.Attack2 ? 'Attack2' : found;
  const played = role && roles[role];
  // A bare "Jump" is the model's jump, whereas "Jump Land" is better found by both its words.
  const name = words.filter((word) => !/^\d+$/.test(word)).length === 1 ? (played ?? longer) : (longer ?? played);
  return name === undefined ? undefined : { name, guess: true };
}
