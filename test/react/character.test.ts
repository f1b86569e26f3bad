// biome-ignore-all lint/correctness/noComponentHookFactories: each test makes its components once.
import { readFileSync } from 'node:fs';
import { useAnimator, useCharacter, useRunner } from 'framechart/react';
import { Animator } from 'framechart/three';
import { act, createElement as h, useEffect } from 'react';
import { Object3D } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { createMachine } from 'xstate';
import { BIND, clips, makeModel, state } from '../three/rig.js';
import { canvas } from './canvas.js';

describe('useAnimator', () => {
  const controller = (...states) => ({ version: 1, layers: [{ name: 'Base', states }] });

  test('plays on every frame, survives renders that make its arguments anew, and puts the model back', async () => {
    const [{ model, hips }, { show, play }, seen] = [makeModel(), await canvas(), new Set()];
    const Figure = ({ speed }) =>
      void seen.add(useAnimator(model, [...clips], controller({ ...state('Ramp'), speed })));
    const replace = vi.spyOn(Animator.prototype, 'replace');
    await show(h(Figure, { speed: 1 }));
    seen.clear();
    await play(1);
    await show(h(Figure, { speed: 1 }));
    expect([hips.position.x, replace.mock.calls.length]).toEqual([0.25, 0]);
    await show(h(Figure, { speed: 2 }));
    await play(1);
    expect([hips.position.x, seen.size]).toEqual([0.75, 1]);
    await show();
    await play(1);
    expect([hips.position.x, hips.userData]).toEqual([BIND, {}]);
  });

  test('is advanced once by the chart that drives it, and both follow a new model', async () => {
    const [first, second, { show, play }] = [makeModel(), makeModel(), await canvas()];
    const warn = vi.spyOn(console, 'warn');
    const chart = createMachine({
      initial: 'a',
      states: { a: { meta: { play: 'Ramp' }, on: { 'clip.end': 'b' } }, b: {} },
    });
    let runner = null;
    const Figure = ({ model }) => {
      runner = useRunner(chart, { animator: useAnimator(model, clips) });
    };
    await show(h(Figure, first));
    warn.mockClear();
    await play(2);
    expect(first.hips.position.x).toBe(0.5);
    await show(h(Figure, second));
    await play(3);
    expect([first.hips.position.x, second.hips.position.x, runner.curState]).toEqual([BIND, 0.75, 'a']);
    await play(1);
    expect([runner.curState, warn.mock.calls]).toEqual(['b', []]);
  });

  test('calls the onMove of the last render, and has windows, props and constraints', async () => {
    const [{ model, arm }, { show, play }, moves, prop] = [makeModel(), await canvas(), [], new Object3D()];
    const walk = controller({ ...state('Ramp'), events: [{ at: 0.4, until: 0.6, name: 'blade' }] });
    const Figure = ({ label }) => {
      const onMove = ({ x }) => moves.push([label, x, animator.during('blade')]);
      const animator = useAnimator(model, clips, walk, { rootMotion: 'hips', onMove });
      useEffect(() => {
        const constraint = animator.addConstraint({ apply: () => moves.push('constraint') });
        animator.attach('arm', prop);
        return () => animator.removeConstraint(constraint);
      }, [animator]);
    };
    for (const label of ['first', 'second']) {
      await show(h(Figure, { label }));
      await play(1);
    }
    expect(moves).toEqual([['first', 0.25, false], 'constraint', ['second', 0.25, true], 'constraint']);
    expect(prop.parent).toBe(arm);
  });

  test('a controller that does not fit reaches the error boundary', async () => {
    const { show, errors } = await canvas();
    const { model } = makeModel();
    await show(h(() => void useAnimator(model, clips, controller(state('Rmp')))));
    expect(errors[0]).toMatchObject({ code: 'BAD_CONTROLLER' });
  });
});

describe('useCharacter', () => {
  const bytes = readFileSync('test/fixtures/studio/puppet.meshopt.glb');
  const Figure = ({ source, options }) => h('primitive', { object: useCharacter(source, [], options).model });
  const meshOf = (model) => model.getObjectByProperty('isSkinnedMesh', true);
  async function until(condition) {
    while (!condition()) await act(() => new Promise((resolve) => setTimeout(resolve, 10)));
  }
  const loaded = (scene) => until(() => !scene.getObjectByName('fallback'));

  /** Stands in for a server of the one file, which answers once it is opened. */
  function serve(status = 200) {
    let open = null;
    const gate = new Promise((resolve) => (open = resolve));
    const fetch = vi.fn(() => gate.then(() => new Response(bytes, { status })));
    vi.stubGlobal('fetch', fetch);
    return { fetch, open };
  }

  test('suspends, loads once, and gives each component a skeleton of its own', async () => {
    const [source, { fetch, open }, { show, scene }] = ['http://127.0.0.1/a.glb', serve(), await canvas()];
    const both = () => show(h(Figure, { source }), h(Figure, { source: new URL(source) }));
    await both();
    expect(scene.children.map(({ name }) => name)).toEqual(['fallback']);
    open();
    await loaded(scene);
    const [a, b] = scene.children.map(meshOf);
    expect([fetch.mock.calls.length, a.geometry === b.geometry, a.skeleton.bones[0] === b.skeleton.bones[0]]).toEqual([
      1,
      true,
      false,
    ]);
    await both();
    expect(meshOf(scene.children[0])).toBe(a);
  });

  test('preloads, and frees what is cleared once the last component has gone', async () => {
    const [source, { fetch, open }, { show, scene }] = ['http://127.0.0.1/b.glb', serve(), await canvas()];
    open();
    useCharacter.preload(source);
    await until(() => fetch.mock.calls.length);
    await show(h(Figure, { source }));
    await loaded(scene);
    const mesh = meshOf(scene);
    const freed = vi.fn();
    mesh.geometry.addEventListener('dispose', freed);
    useCharacter.clear(source);
    await show(h(Figure, { source }));
    expect([meshOf(scene) === mesh, freed.mock.calls.length, fetch.mock.calls.length]).toEqual([true, 0, 1]);
    await show();
    expect(freed).toHaveBeenCalled();
    await show(h(Figure, { source }));
    await loaded(scene);
    expect(fetch).toHaveBeenCalledTimes(2);
  });

  test('a failure reaches the error boundary, and clear allows another try', async () => {
    const [source, { show, scene, errors }] = ['http://127.0.0.1/c.glb', await canvas()];
    serve(404).open();
    await show(h(Figure, { source }));
    await until(() => errors.length);
    expect(errors[0]).toMatchObject({ code: 'BAD_MODEL_FILE', message: expect.stringContaining('404') });
    await show();
    serve().open();
    useCharacter.clear(source);
    await show(h(Figure, { source }));
    await loaded(scene);
    expect(meshOf(scene)).toBeDefined();
  });

  test('bytes are known by their identity, and other options are another character', async () => {
    const { show, scene } = await canvas();
    const geometries = [];
    for (const options of [{}, { onProgress() {} }, { unit: 0.01 }]) {
      await show(h(Figure, { source: { name: 'puppet.glb', bytes }, options }));
      await loaded(scene);
      geometries.push(meshOf(scene).geometry);
    }
    expect(geometries.map((each) => geometries.indexOf(each))).toEqual([0, 0, 2]);
  });
});
