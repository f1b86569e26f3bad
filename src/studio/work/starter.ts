import type { AnimatorState, Controller, Layer, Parameter, Transition } from 'framechart/three';
import { Bone, type Object3D } from 'three';
import type { Character } from './character.js';
import { type Roles, rolesOf } from './clip-names.js';
import { meterOf } from './measures.js';

/** A model with this many clips or fewer gets a button for each one that has no usual part. */
const FEW_CLIPS = 16;
const FADE = 0.15;

/** With the speeds that are taken for clips that cannot be measured. */
const GAITS = [
  ['Idle', 0],
  ['Walk', 1.5],
  ['Run', 5],
] as const;
const ACTIONS = [
  ['Jump', 'Jump'],
  ['Attack1', 'Attack'],
  ['Skill', 'Skill'],
  ['Hit', 'Hit'],
  ['Scream', 'Emote'],
] as const;

/**
 * A controller to begin from, proposed from the names of a character's clips.
 * - An idle, a walk and a run become a gait tree on `speed`, with the clips that a Character would choose. If they
 *   cannot be measured, they get the speeds 0, 1.5 and 5.
 * - A jump, a spin or a cast, a hit, and a cheer or a wave become one-shots on `jump`, `skill`, `hit` and `emote`.
 * - An attack becomes a one-shot on `attack`, and two become a combo.
 * - A block becomes a layer on the bool `block`, masked to the chest or the spine, or with no such bone a plain state.
 * - A death gets an Any State transition on the bool `dead`.
 * - Any other clip becomes a one-shot with its own trigger, if the model has few clips or nothing else could be made.
 */
export function starterController({ model, clips }: Pick<Character, 'model' | 'clips'>): Controller {
  const roles = rolesOf(clips);
  const parameters = new Map<string, Parameter>();
  const leaving: Transition[] = [];
  const anyState: Transition[] = [];
  const upper: Layer[] = [];

  const children = gaitsOf({ model, clips }, roles);
  const spare = clips
    .filter((clip) => clip.duration > 0 && !Object.values(roles).includes(clip.name))
    .map(({ name }) => name);
  const blends = children.length > 1;
  const home = blends ? 'Move' : 'Idle';
  if (blends) parameters.set('speed', { type: 'float', damping: 0.1 });
  const clip = blends ? undefined : (children[0]?.clip ?? spare.shift() ?? clips[0]?.name);
  const motion = blends
    ? { blend: { type: 'gait', parameter: 'speed', children } as const, rootMotion: false }
    : clip === undefined
      ? {}
      : { clip };
  const states: AnimatorState[] = [{ name: home, ...motion, transitions: leaving }];
  const finish: Transition = { to: home, exitTime: 0.9, duration: FADE };

  const action = (name: string, played: string, trigger: string, first: Transition[] = []): void => {
    parameters.set(trigger, { type: 'trigger', buffer: 0.4 });
    leaving.push({ to: name, when: [[trigger]], duration: 0.1 });
    states.push({ name, clip: played, loop: false, transitions: [...first, finish] });
  };
  for (const [role, name] of ACTIONS) {
    const played = roles[role];
    if (played === undefined) continue;
    const combo = role === 'Attack1' ? roles.Attack2 : undefined;
    const second: Transition = { to: 'Combo', when: [['attack']], exitTime: 0.5, duration: 0.1 };
    action(name, played, name.toLowerCase(), combo === undefined ? [] : [second]);
    if (combo !== undefined) states.push({ name: 'Combo', clip: combo, loop: false, transitions: [finish] });
  }

  if (roles.Defend !== undefined) {
    parameters.set('block', { type: 'bool' });
    const chest = chestOf(model);
    const raise: Transition = { to: 'Block', when: [['block']], duration: FADE };
    const lower: Transition = { to: chest ? 'Free' : home, when: [['block', '==', false]], duration: FADE };
    const block = { name: 'Block', clip: roles.Defend, transitions: [lower] };
    if (chest)
      upper.push({
        name: 'Upper body',
        mask: [chest],
        initial: 'Free',
        states: [{ name: 'Free', transitions: [raise] }, block],
      });
    else {
      leaving.push(raise);
      states.push(block);
    }
  }
  if (roles.Die !== undefined) {
    parameters.set('dead', { type: 'bool' });
    anyState.push({ to: 'Die', when: [['dead']], duration: 0.1 });
    states.push({
      name: 'Die',
      clip: roles.Die,
      loop: false,
      transitions: [{ to: home, when: [['dead', '==', false]], duration: 0.3 }],
    });
  }
  if (clips.length <= FEW_CLIPS || parameters.size === 0) {
    for (const played of spare.slice(0, FEW_CLIPS)) {
      let name = played;
      while (parameters.has(name) || states.some((state) => state.name === name)) name += '+';
      action(name, played, name);
    }
  }
  const base = { name: 'Base', initial: home, ...(anyState.length > 0 && { anyState }), states };
  return { version: 1, name: 'Starter', parameters: Object.fromEntries(parameters), layers: [base, ...upper] };
}

/** A gait tree's children. They are left to be measured, unless one of them cannot be. */
function gaitsOf({ model, clips }: Pick<Character, 'model' | 'clips'>, roles: Roles): { clip: string; at?: number }[] {
  const gaits = GAITS.flatMap(([role, at]) => {
    const clip = clips.find(({ name }) => name === roles[role]);
    return clip ? { clip, at } : [];
  });
  const isMeasured = gaits.every(({ clip, at }) => Math.sign(meterOf(model).measure(clip).z) === Math.sign(at));
  return gaits.map(({ clip, at }) => (isMeasured ? { clip: clip.name } : { clip: clip.name, at }));
}

function chestOf(model: Object3D): string | undefined {
  const bones: string[] = [];
  model.traverse((node) => {
    if (node instanceof Bone) bones.push(node.name);
  });
  return bones.find((name) => /chest|torso/i.test(name)) ?? bones.find((name) => /spine/i.test(name));
}
