import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { expect, test } from 'vitest';
import { thrown } from '../support/calls.js';

/** What an Animator with these clips says when it is asked for another. */
function refusal(wanted, names) {
  const clips = names.map((name) => new AnimationClip(name, 1, []));
  return thrown(() => new Animator(new Object3D(), clips, undefined, { onWarning() {} }).play(wanted)).message;
}

test.each([
  ['Slash', ['land', 'Splash', 'Sword And Shield Slash'], 'Sword And Shield Slash'],
  ['run', ['Rub', 'Armature|Run_Fwd_Loop', 'Armature|Run_Loop'], 'Armature|Run_Loop'],
  ['Slash', ['land', 'heavySlash02'], 'heavySlash02'],
  ['sword slash', ['Sword Idle', 'Sword And Shield Slash'], 'Sword And Shield Slash'],
  ['Бег', ['Шаг', 'Быстрый бег'], 'Быстрый бег'],
  ['idle', ['Idle Long', 'Idles', 'Idle'], 'Idle'],
  ['Jump', ['Jump Land', 'Jumps'], 'Jumps'],
  ['jumpland', ['Jump', 'Jump_Land'], 'Jump_Land'],
  ['Rnu', ['Idle', 'Run'], 'Run'],
  ['Sword Slsah', ['Sword', 'Sword Slash'], 'Sword Slash'],
  ['Sword And Shield Slash', ['Idle', 'Slash'], 'Slash'],
])('for %j among %j, it suggests %j', (wanted, names, meant) => {
  expect(refusal(wanted, names)).toContain(`"${wanted}". Did you mean "${meant}"? Valid names: `);
});

test.each([
  ['Death', ['Idle', 'Slash']],
  ['Sword And Shield Hit', ['Sword And Shield Die', 'Sword And Shield Run']],
  ['Run', ['Drunk Walk', 'Jump']],
  ['A', ['B', '?']],
  ['?', ['Idle']],
])('for %j among %j, it only lists the names', (wanted, names) => {
  expect(refusal(wanted, names)).toContain(`"${wanted}". Valid names: "${names.join('", "')}".`);
});
