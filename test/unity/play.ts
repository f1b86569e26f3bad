import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Animator } from 'framechart/three';
import { AnimationClip, NumberKeyframeTrack, Object3D } from 'three';

export const fixtures = fileURLToPath(new URL('../fixtures/unity', import.meta.url));

/** Every file under a folder, as assets. */
export function assetsIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.(meta|anim|mask)$/.test(name))
    .map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
}

/** The values of every key of this name, at any depth. */
export function valuesOf(json, wanted) {
  const found = [];
  JSON.stringify(json, (key, value) => {
    if (key === wanted) found.push(value);
    return value;
  });
  return found;
}

/** An Animator for the controller, on a probe node whose clips last `lengths[name]` seconds, or one. */
export function play(controller, lengths = {}) {
  const model = new Object3D();
  const probe = Object.assign(new Object3D(), { name: 'probe' });
  model.add(probe);
  const masked = controller.layers.flatMap((layer) => [...(layer.mask ?? []), ...(layer.maskExclude ?? [])]);
  for (const name of new Set(masked)) model.add(Object.assign(new Object3D(), { name }));
  const clips = [...new Set(valuesOf(controller.layers, 'clip'))].map((name, index) => {
    const length = Object.hasOwn(lengths, name) ? lengths[name] : 1;
    return new AnimationClip(name, length, [new NumberKeyframeTrack('probe.position[x]', [0], [index + 1])]);
  });
  // The probe lies outside every mask, which the Animator would point out each time.
  return { animator: new Animator(model, clips, controller, { onWarning: () => {} }), probe };
}

/** Numbers from 0 to 1, the same for a seed. */
export function seeded(seed) {
  let value = seed;
  return () => {
    value = (Math.imul(value, 1664525) + 1013904223) >>> 0;
    return value / 2 ** 32;
  };
}

/** Updates with random parameters, often just at or beside a threshold. Returns the states seen in each layer. */
export function shake(controller, updates, seed = 1) {
  const { animator, probe } = play(controller);
  const random = seeded(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const parameters = Object.entries(controller.parameters);
  const thresholds = new Map(parameters.map(([name]) => [name, [0, 1]]));
  for (const [name, , value] of valuesOf(controller.layers, 'when').flat()) {
    if (typeof value === 'number' && Math.abs(value) < 1e9) thresholds.get(name).push(value);
  }
  const seen = controller.layers.map(() => new Set());
  for (let update = 0; update < updates; update++) {
    if (parameters.length > 0) {
      const [name, { type }] = pick(parameters);
      const near = pick(thresholds.get(name));
      if (type === 'float') animator.setFloat(name, near + pick([0, random() * 2 - 1]));
      else if (type === 'int') animator.setInteger(name, Math.round(near) + pick([-1, 0, 0, 1]));
      else if (type === 'bool') animator.setBool(name, random() < 0.5);
      else animator.setTrigger(name);
    }
    animator.update(random() < 0.05 ? pick([0, 1.5]) : random() / 15);
    if (!Number.isFinite(probe.position.x)) throw new Error(`The pose is ${probe.position.x} after update ${update}`);
    for (const [layer, states] of seen.entries()) states.add(animator.current(layer)?.name);
  }
  animator.dispose();
  return seen;
}
