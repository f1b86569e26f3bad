import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { AnimationClip, BooleanKeyframeTrack } from 'three';
import { animate, ramp, turn } from './rig.js';

export const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/three/${name}`, import.meta.url), 'utf8'));

const blink = new BooleanKeyframeTrack('arm.visible', [0, 0.1], [true, false]);
export const extraClips = [turn('Twist', 0, 2), new AnimationClip('Blink', 1, [...ramp('', 5, 9).tracks, blink])];

/** An animator on the controller that uses the whole format. `seen()` is all that a game can observe of it. */
export function everything(controller = fixture('controller-v1.json')) {
  const made = animate(controller, { extraClips, rootMotion: 'hips' });
  const { animator, hips, chest, arm, leg, calls } = made;
  const pose = () =>
    [hips, chest, arm, leg]
      .flatMap((node) => [...node.position, ...node.quaternion, Number(node.visible)])
      .map((value) => value + 0);
  const states = () =>
    ['Base', 'Upper', 'Limp', 'Breath'].map((layer) => [animator.current(layer), animator.fade(layer)]);
  const seen = () => ({ calls: calls.splice(0), states: states(), pose: pose(), travel: [...animator.deltaPosition] });
  return { ...made, pose, seen };
}

/** Seeded fractions. */
export function randomFrom(seed) {
  let last = seed * 7919 + 1;
  return () => {
    last = (Math.imul(last, 1664525) + 1013904223) >>> 0;
    return last / 2 ** 32;
  };
}

/** What a game might do between two updates. */
export function meddle(animator, random) {
  const pick = (...items) => items[Math.floor(random() * items.length)];
  if (random() > 0.3) return;
  pick(
    () => animator.setFloat(pick('x', 'y'), random() * 3 - 1),
    () => animator.setInteger('n', pick(0, 1, 3)),
    () => animator.setBool('on', random() < 0.5),
    () => animator.setTrigger(pick('go', 'go', 'b', 'c')),
    () => animator.setTrigger('go'),
    () => animator.setLayerWeight(pick('Upper', 'Limp'), random()),
    () => animator.crossFade(pick('Move', 'Combat', 'Block'), pick(0, 0.5), pick(undefined, { time: 0.3 })),
  )();
}

const junk = fc.oneof(
  fc.constantFrom(
    null,
    true,
    -1,
    0,
    0.5,
    2,
    1e9,
    -1e9,
    1e17,
    1e308,
    1e-320,
    '',
    'Move',
    'Combat',
    'x',
    'go',
    '__proto__',
    [],
    {},
  ),
  fc.constant(
    JSON.parse('{ "__proto__": { "polluted": true }, "constructor": { "prototype": { "polluted": true } } }'),
  ),
  fc.jsonValue({ maxDepth: 1 }),
);

/** Copies of `json` with a value or two replaced, removed, renamed or swapped for another of its own. */
export function mutationsOf(json) {
  const edit = fc.tuple(
    fc.noBias(fc.nat()),
    fc.constantFrom('set', 'set', 'drop', 'rename', 'copy'),
    junk,
    fc.noBias(fc.nat()),
  );
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const copy = structuredClone(json);
    for (const [where, kind, value, other] of edits) {
      const slotsIn = (holder) =>
        Object.keys(holder).flatMap((key) => [
          [holder, key],
          ...(Object(holder[key]) === holder[key] ? slotsIn(holder[key]) : []),
        ]);
      const slots = slotsIn(copy);
      const [holder, key] = slots[where % slots.length];
      const [otherHolder, otherKey] = slots[other % slots.length];
      const old = holder[key];
      if (kind === 'set' || kind === 'copy')
        holder[key] = structuredClone(kind === 'set' ? value : otherHolder[otherKey]);
      else if (Array.isArray(holder)) holder.splice(Number(key), 1);
      else delete holder[key];
      if (kind === 'rename')
        Object.defineProperty(holder, '__proto__', {
          value: old,
          enumerable: true,
          configurable: true,
          writable: true,
        });
    }
    return JSON.parse(JSON.stringify(copy));
  });
}
