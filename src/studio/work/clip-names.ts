import type { AnimationClip } from 'three';
import {
  ATTACK_WORDS,
  bestClip,
  cheapest,
  DEATH_WORDS,
  gaitMisfit,
  LOCOMOTION_WORDS,
  misfit,
  type RoleWords,
  wordsOf,
} from '../../controller/clip-roles.js';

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

const by =
  (...words: RoleWords) =>
  (name: string): number =>
    misfit(name, words);

/** A shield or a guard is a block only as the name's last word. Elsewhere it says who moves, or what they carry. */
const HELD_UP = /(?<!and )\b(?:guard|shield)(?: (?:up|raise|hold|stance|idle|loop|\w|\d+))*$/;

function blockMisfit(name: string): number {
  const weak = HELD_UP.test(wordsOf(name).join(' ')) ? ' guard shield' : '';
  return misfit(name, [`defend blocking block${weak} parry 防御`, `hit ${ATTACK_WORDS[0]}`]);
}

/** How badly a name fits each role, in the order in which they choose. The gaits are guessed as a Character guesses them. */
const COSTS = Object.entries({
  Idle: (name) => gaitMisfit(name, 'idle'),
  Walk: (name) => gaitMisfit(name, 'walk'),
  Run: (name) => gaitMisfit(name, 'run'),
  Jump: by(...LOCOMOTION_WORDS.jump),
  Die: by(...DEATH_WORDS),
  Defend: blockMisfit,
  Hit: by('hit hurt damage impact flinch 受击', 'block'),
  Skill: by('skill spin special spell spellcast cast casting 技能'),
  Attack1: by(...ATTACK_WORDS),
  Attack2: by(...ATTACK_WORDS),
  Scream: by('scream cheer taunt roar victory wave dance'),
} satisfies Record<Role, (name: string) => number>) as [Role, (name: string) => number][];

const roleOf = (name: string): Role | undefined => cheapest(COSTS, ([, cost]) => cost(name))?.[0];

/** Recognises the usual moves among a model's clips. No clip gets two parts, and one of no length gets none. */
export function rolesOf(clips: readonly (Pick<AnimationClip, 'name' | 'duration'> & Partial<AnimationClip>)[]): Roles {
  let free = clips.filter((clip) => clip.duration > 0);
  const roles: Roles = {};
  for (const [role, cost] of COSTS) {
    const name = bestClip(free, cost)?.name;
    if (name === undefined) continue;
    roles[role] = name;
    free = free.filter((other) => other.name !== name);
  }
  return roles;
}

/** Whether a clip's name says that it is played once, as a slash or a death is. */
export function isOneShot(name: string): boolean {
  if (wordsOf(name).some((word) => word === 'idle' || word === 'loop')) return false;
  const role = roleOf(name);
  return role !== undefined && !['Idle', 'Walk', 'Run', 'Defend'].includes(role);
}

/**
 * A model's clip for a name in a controller. It is a `guess` unless the names differ only in spelling. Case,
 * punctuation and a prefix such as `Armature|` are spelling. A guess goes by the words, so `Run` finds `Running_A`.
 */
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
  const longer = cheapest(names, (name) => {
    const stems = wordsOf(name).map(stem);
    return words.every((word) => stems.includes(stem(word))) ? stems.length : Infinity;
  });
  const found = roleOf(wanted);
  const role = found === 'Attack1' && words.includes('2') && roles.Attack2 ? 'Attack2' : found;
  const played = role && roles[role];
  // A bare "Jump" is the model's jump, whereas "Jump Land" is better found by both its words.
  const name = words.filter((word) => !/^\d+$/.test(word)).length === 1 ? (played ?? longer) : (longer ?? played);
  return name === undefined ? undefined : { name, guess: true };
}
