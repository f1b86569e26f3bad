import type { AnimatorState, Motion } from 'framechart/three';
import { defaultOf, isSubMachine, memberAt, membersOf } from '../../controller/edits/index.js';
import { type Role, type Roles, rolesOf } from './clip-names.js';
import type { Fitting } from './fitting.js';

const clipsIn = ({ clip, blend }: Motion): string[] =>
  clip === undefined ? (blend?.children.flatMap(clipsIn) ?? []) : [clip];

/** A motion's clips from the slowest to the fastest, or only its first if it is no blend by speed. */
function gaitsOf(motion: Motion): string[] {
  const { blend } = motion;
  if (blend?.type === '1d') return blend.children.toSorted((a, b) => a.at - b.at).flatMap(clipsIn);
  return blend?.type === 'gait' && blend.parameter !== undefined ? clipsIn(motion) : clipsIn(motion).slice(0, 1);
}

/**
 * Which of the model's clips plays each usual move, for a game with charts of its own. The controller says most:
 * a state called Attack plays the attack, whatever its clip is called. The user's `chosen` parts come before all.
 */
export function partsOf({ controller, matches, clips }: Fitting, chosen: ReadonlyMap<Role, string>): Roles {
  const playing = new Map(matches.map(({ wanted, name }) => [wanted, name]));
  /** The roles among some names, each of which stands for one of the controller's clips. */
  const by = (pairs: (readonly [name: string, wanted: string | undefined])[]): [string, string | undefined][] => {
    const wanted = new Map(pairs.toReversed());
    const found = rolesOf(pairs.map(([name]) => ({ name, duration: 1 })));
    return Object.entries(found).map(([role, name]) => [role, playing.get(wanted.get(name) as string)]);
  };
  const states = controller.layers
    .flatMap((layer) => membersOf(layer))
    .flatMap(({ member }) => (isSubMachine(member) || member.clip === undefined ? [] : [member]));

  const [base] = controller.layers;
  const home = base && (memberAt(base, defaultOf(base, []) ?? []) as AnimatorState | undefined);
  const gaits = gaitsOf(home ?? {});
  const [idle, walk, run] = gaits.length === 2 ? [gaits[0], undefined, gaits[1]] : gaits;
  const byPlace = Object.entries({ Idle: idle, Walk: walk, Run: run }).map(([role, wanted]) => [
    role,
    playing.get(wanted as string),
  ]);

  // From the weakest evidence to the strongest.
  const all = [
    ...byPlace,
    ...Object.entries(rolesOf(clips)),
    ...by(matches.map(({ wanted }) => [wanted, wanted])),
    ...by(states.map(({ name, clip }) => [name, clip])),
    ...[...chosen].filter(([, name]) => clips.some((clip) => clip.name === name)),
  ];
  return Object.fromEntries(all.filter(([, name]) => name !== undefined));
}
