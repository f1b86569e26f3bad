// biome-ignore-all lint/correctness/noComponentHookFactories: each test makes its components once.
import { setTimeout } from 'node:timers/promises';
import { CuboidCollider, Physics, RigidBody, useRapier } from '@react-three/rapier';
import { useSelector } from 'framechart/react';
import { useRapierCharacter } from 'framechart/react-rapier';
import { act, createElement as h } from 'react';
import { AnimationClip, Object3D } from 'three';
import { expect, test, vi } from 'vitest';
import { canvas } from './canvas.js';

const clips = ['Idle', 'Walk'].map((name) => new AnimationClip(name, 1, []));

/** A canvas in strict mode with the real `<Physics>`, a floor and a wall. `seen` has what the last render had. */
async function stage(physics = {}) {
  const view = await canvas();
  const seen = { enter: vi.fn() };
  const Hero = ({ model, options }) => {
    seen.hero = useRapierCharacter(model, [...clips], options);
    seen.state = useSelector(seen.hero, (snapshot) => snapshot?.value.ground);
    return h('primitive', { object: model, position: [1, 0, 0] });
  };
  const Level = () => {
    Object.assign(seen, useRapier());
    return h(
      RigidBody,
      { type: 'fixed' },
      h(CuboidCollider, { args: [20, 1, 20], position: [0, -1, 0] }),
      h(CuboidCollider, { args: [20, 5, 1], position: [0, 0, 9] }),
      h(CuboidCollider, {
        args: [9, 5, 0.1],
        position: [0, 0, 4],
        sensor: true,
        onIntersectionEnter: seen.enter,
      }),
    );
  };
  const show = async (hero, more = {}) => {
    await view.show(h(Physics, { ...physics, ...more }, hero && h(Hero, hero), h(Level)));
    // Rapier's WebAssembly comes through Suspense.
    while (!seen.world && view.errors.length === 0) await act(() => setTimeout(10));
  };
  return { ...view, show, seen };
}

test.each([
  ['its usual step', {}, 1 / 60],
  ['a longer step', { timeStep: 1 / 30 }, 1 / 144],
  ['a varying step', { timeStep: 'vary' }, 1 / 90],
])(
  'in strict mode, on %s, one character walks at its speed, through a sensor and into a wall',
  async (_, props, frame) => {
    const { show, play, seen, errors } = await stage(props);
    const model = new Object3D();
    await show({ model });
    await play(Math.round(0.2 / frame), frame);
    expect([seen.rapier.version(), seen.world.bodies.len(), seen.state]).toEqual([
      expect.stringMatching(/^0\.19/),
      2,
      'idle',
    ]);
    seen.hero.move(0, 3);
    await play(Math.round(1 / frame), frame);
    const { z } = model.position;
    await play(Math.round(1 / frame), frame);
    expect(model.position.z - z).toBeCloseTo(3, 0.6);
    expect([seen.state, seen.enter.mock.calls.length]).toEqual(['move', 1]);
    await play(Math.round(1.5 / frame), frame);
    expect(model.position.toArray()).toEqual([1, 0, 7.7].map((each) => expect.closeTo(each, 1)));
    expect(errors).toEqual([]);
  },
);

test('it stands still while it or <Physics> is paused, and is the same character afterwards', async () => {
  const { show, play, seen } = await stage();
  const model = new Object3D();
  await show({ model });
  const { hero } = seen;
  hero.move(0, 3);
  for (const [options, props] of [[{ paused: true }], [{}, { paused: true }]]) {
    await show({ model, options }, props);
    await play(2);
  }
  expect(model.position.z).toBe(0);
  await show({ model });
  await play(2);
  expect([seen.hero === hero, model.position.z > 1]).toEqual([true, true]);
});

test('another model gets another character, and an unmount takes the body out of the world', async () => {
  const { show, play, seen, errors } = await stage();
  await show({ model: new Object3D() });
  const model = new Object3D();
  await show({ model });
  await play(1);
  expect([seen.hero.model === model, seen.world.bodies.len()]).toEqual([true, 2]);
  await show(null);
  await play(1);
  expect([seen.world.bodies.len(), errors]).toEqual([1, []]);
});

test.each([
  [{ jumpHight: 1 }, 'Did you mean "jumpHeight"?'],
  [{ world: {} }, 'from <Physics>. Leave them out.'],
])('the options %j reach the error boundary with their fix', async (options, message) => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const { show, errors } = await stage();
  await show({ model: new Object3D(), options });
  expect(errors[0].message).toContain(message);
});
