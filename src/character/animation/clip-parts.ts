import type { AnimationClip } from 'three';
import { bestClip, cheapest, gaitMisfit, LOCOMOTION_WORDS, misfit, wordsOf } from '../../controller/clip-roles.js';
import { quote } from '../../runtime/errors.js';
import { ANY, checkOptions, type Rule } from '../../runtime/options.js';
import { suggest } from '../../runtime/suggestion.js';
import { refusal } from '../physics.js';

/** The names of a Character's clips. One that is left out is guessed, and `null` does without. */
export interface CharacterClips {
  idle?: string;
  walk?: string | null;
  run?: string | null;
  /** More gaits: sideways, backward or at other speeds. Each one's direction and speed are measured. */
  gaits?: readonly string[] | null;
  /** A take-off, or a whole jump. */
  jump?: string | null;
  fall?: string | null;
  land?: string | null;
}

/** The clip that plays each part. */
export interface ClipParts {
  readonly idle: AnimationClip;
  readonly walk: AnimationClip | undefined;
  readonly run: AnimationClip | undefined;
  readonly gaits: readonly AnimationClip[];
  readonly jump: AnimationClip | undefined;
  readonly fall: AnimationClip | undefined;
  readonly land: AnimationClip | undefined;
}

const { walk, run, jump } = LOCOMOTION_WORDS;
const NOT_GAITS = 'jump turn crouch crouched start stop attack shoot swim';
const SIDES = ['left', 'right', 'back backward backwards'];

const says = (name: string, words: string): boolean => misfit(name, [words]) < Infinity;

/** For each part, how badly a name fits it. */
const COSTS = {
  idle: (name: string): number => gaitMisfit(name, 'idle'),
  walk: (name: string): number => gaitMisfit(name, 'walk'),
  run: (name: string): number => gaitMisfit(name, 'run'),
  land: (name: string): number =>
    Math.min(misfit(name, ['land landing 着地 落地']), says(name, 'jump') ? misfit(name, ['end']) : Infinity),
  fall: (name: string): number =>
    Math.min(
      misfit(name, ['fall falling airborne midair 落下 下落', 'death die dead dying flat over down back to roll']),
      says(name, 'jump') ? misfit(name, ['loop idle air']) : Infinity,
    ),
  // Of a jump in three pieces, it is the first. One from a run is the last choice.
  jump: (name: string): number =>
    misfit(name, [jump[0], `${jump[1]} attack`]) -
    (wordsOf(name).includes('start') ? 12 : 0) +
    (says(name, run[0]) ? 5 : 0),
};

const RULES: Record<keyof CharacterClips, Rule> = {
  idle: ANY,
  walk: ANY,
  run: ANY,
  gaits: ANY,
  jump: ANY,
  fall: ANY,
  land: ANY,
};

/** Walks and runs that go sideways or backward: the best of each. */
function guessGaits(clips: readonly AnimationClip[]): AnimationClip[] {
  const found = SIDES.flatMap((side) => {
    const going = clips.filter(({ name }) => says(name, side));
    return [walk[0], run[0], 'strafe strafing'].flatMap(
      (words) => cheapest(going, ({ name }) => misfit(name, [words, NOT_GAITS])) ?? [],
    );
  });
  return [...new Set(found)];
}

/** Finds the clip of each part: as `given` names it, or else by its name's words. */
export function clipPartsOf(clips: readonly AnimationClip[], given: CharacterClips = {}): ClipParts {
  const names = clips.map(({ name }) => name);
  checkOptions('Character, in the clips option', given, RULES);
  const named = (part: string, name: unknown): AnimationClip => {
    const clip = clips.find((each) => each.name === name);
    if (!clip) throw refusal(`there is no clip ${quote(name)} for its ${part}. ${suggest(name, names)}`);
    return clip;
  };
  let free = clips.filter(({ name }) => !Object.values(given).flat().includes(name));
  const choose = (part: keyof typeof COSTS): AnimationClip | undefined => {
    if (given[part] !== undefined) return given[part] === null ? undefined : named(part, given[part]);
    const clip = bestClip(
      free.filter(({ duration }) => duration > 0 || part === 'idle'),
      COSTS[part],
    );
    free = free.filter((other) => other !== clip);
    return clip;
  };
  const [idle, walk, run, land, fall, jump] = (['idle', 'walk', 'run', 'land', 'fall', 'jump'] as const).map(choose);
  if (!idle) {
    const listed = names.length > 0 ? suggest('Idle', names) : 'It was given no clips.';
    throw refusal(`no clip's name says that it is an idle. Name one in the option clips: { idle }. ${listed}`);
  }
  const gaits =
    given.gaits === undefined ? guessGaits(free) : [given.gaits ?? []].flat().map((name) => named('gaits', name));
  return { idle, walk, run, gaits, jump, fall, land };
}
