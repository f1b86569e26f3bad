import { Animator } from 'framechart/three';
import { AnimationClip, Object3D, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { expect } from 'vitest';

/** Every node rests here, far from anything a clip holds, so the smallest share of bind pose shows. */
export const BIND = -1000;

export function makeModel() {
  const [model, hips, chest, arm, leg] = ['model', 'hips', 'chest', 'arm', 'leg'].map((name) => {
    const node = new Object3D();
    node.name = name;
    node.position.x = name === 'model' ? 0 : BIND;
    return node;
  });
  model.add(hips.add(chest.add(arm), leg));
  return { model, hips, chest, arm, leg };
}

/** A clip that moves each node's x in a straight line. */
export function ramp(name, from, to = from, seconds = 1, nodes = ['hips', 'chest', 'arm', 'leg']) {
  const tracks = nodes.map((node) => new VectorKeyframeTrack(`${node}.position`, [0, seconds], [from, 0, 0, to, 0, 0]));
  return new AnimationClip(name, seconds, tracks);
}

/** A clip that turns a node about Y, in radians. */
export function turn(name, from, to = from, node = 'hips') {
  const values = [from, to].flatMap((angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]);
  return new AnimationClip(name, 1, [new QuaternionKeyframeTrack(`${node}.quaternion`, [0, 1], values)]);
}

/** A to D hold 10 to 40. Ramp goes from 0 to 1 in a second, and Slow in two. */
export const clips = [
  ramp('A', 10),
  ramp('B', 20),
  ramp('C', 30),
  ramp('D', 40),
  ramp('Ramp', 0, 1),
  ramp('Slow', 0, 1, 2),
  ramp('ArmOnly', 50, 50, 1, ['arm']),
  new AnimationClip('Still', 0, [new VectorKeyframeTrack('hips.position', [0], [7, 0, 0])]),
];

export const parameters = {
  x: { type: 'float' },
  y: { type: 'float' },
  n: { type: 'int' },
  on: { type: 'bool' },
  go: { type: 'trigger' },
  b: { type: 'trigger' },
  c: { type: 'trigger' },
  d: { type: 'trigger' },
};

/** A state that plays the clip of its own name. */
export const state = (name, ...transitions) => ({ name, clip: name, transitions });

/** An animator on a new model. It takes a controller, or just the fields of its one layer. */
export function animate(definition, { extraClips = [], ...options } = {}) {
  const nodes = makeModel();
  const layers = definition.layers ?? [{ name: 'Base', ...definition }];
  const controller = { version: 1, parameters: definition.parameters ?? parameters, layers };
  const animator = new Animator(nodes.model, [...extraClips, ...clips], controller, options);
  const events = [];
  const calls = [];
  animator.addEventListener('event', (event) => events.push(event.name));
  for (const type of ['event', 'enter', 'exit']) {
    animator.addEventListener(type, (event) => calls.push(`${type} ${event.name}`));
  }
  const run = (steps, deltaTime = 1 / 60) => {
    for (let i = 0; i < steps; i++) animator.update(deltaTime);
  };
  const fire = (trigger, deltaTime = 0) => {
    animator.setTrigger(trigger);
    animator.update(deltaTime);
    return animator.current().name;
  };
  return {
    ...nodes,
    animator,
    events,
    calls,
    run,
    fire,
    x: () => nodes.hips.position.x,
    at: () => animator.current().name,
  };
}

export function thrown(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

/** A quaternion's angle about the vertical. */
export const yaw = ({ y, w }) => 2 * Math.atan2(y, w);

/** Matches these numbers to six places. */
export const near = (values) => values.map((value) => expect.closeTo(value, 6));
