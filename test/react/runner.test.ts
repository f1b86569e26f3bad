// biome-ignore-all lint/correctness/noComponentHookFactories: each test makes its components once.
import { context } from '@react-three/fiber';
import { FrameLoop, Runner, timing } from 'framechart';
import { useRunner, useSelector } from 'framechart/react';
import { Activity, act, createElement as h, useLayoutEffect, useRef } from 'react';
import { renderToString } from 'react-dom/server';
import { Object3D } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { assign, createMachine, fromCallback } from 'xstate';
import { canvas } from './canvas.js';

/** A door that opens after a second. It writes what it does in `calls`. */
function door(calls, { open = {}, ...rest } = {}) {
  const note = (text) => () => void calls.push(text);
  return createMachine({
    context: ({ input }) => ({ owner: input.owner, knocks: 0 }),
    initial: 'shut',
    entry: note('start'),
    exit: note('stop'),
    invoke: { src: fromCallback(() => calls.push('listen') && note('unlisten')) },
    on: { knock: { actions: assign({ knocks: ({ context }) => context.knocks + 1 }) } },
    states: { shut: { after: { 1000: 'open' } }, open },
    ...rest,
  });
}

/** A component that calls useRunner with its props, and notes what each render saw. */
function probe() {
  const seen = { runners: new Set(), states: [] };
  const Probe = ({ chart, draw, ...options }) => {
    const runner = useRunner(chart, options);
    seen.states.push(useSelector(runner, () => runner.curState));
    useLayoutEffect(() => {
      seen.runner = runner;
      seen.runners.add(runner);
    });
    return draw?.(runner) ?? null;
  };
  return Object.assign(seen, { of: (props) => h(Probe, props) });
}

const never = new Promise(() => {});
const Waiting = () => {
  throw never;
};

describe('useRunner', () => {
  test('starts once and stops once, though strict mode mounts twice, and is one Runner throughout', async () => {
    const [calls, seen, { show, play }] = [[], probe(), await canvas()];
    const chart = door(calls);
    await show(seen.of({ chart, owner: { inline: true } }));
    await show(seen.of({ chart, owner: { inline: true } }));
    expect([calls, seen.states[0], seen.runners.size]).toEqual([['listen', 'start'], 'shut', 1]);
    expect(seen.runner).toBeInstanceOf(Runner);
    await play(5);
    expect([seen.states.at(-1), seen.runner.timeInState]).toEqual(['open', 0.25]);
    await show();
    await play(1);
    expect([calls.slice(2).sort(), seen.runner.timeInState]).toEqual([['stop', 'unlisten'], 0.25]);
  });

  test('starts nothing in a render that is thrown away, nor on a server', async () => {
    const [calls, seen, { show }] = [[], probe(), await canvas()];
    await show(seen.of({ chart: door(calls) }), h(Waiting));
    await show();
    const draw = ({ value, context, nextState }) => `${value} ${context.knocks} ${nextState}`;
    expect(renderToString(seen.of({ chart: door(calls), draw }))).toBe('shut 0 0');
    expect(calls).toEqual([]);
  });

  test.each([
    ['Suspense', (element, isHidden) => [element, isHidden ? h(Waiting, { key: 1 }) : null]],
    ['Activity', (element, isHidden) => [h(Activity, { mode: isHidden ? 'hidden' : 'visible' }, element)]],
  ])('waits while %s hides it, goes on when shown, and stops if removed while hidden', async (_, wrap) => {
    const [calls, seen, { show, play }] = [[], probe(), await canvas()];
    const element = seen.of({ chart: door(calls) });
    for (const isHidden of [false, true, false, true]) {
      await show(...wrap(element, isHidden));
      await play(1);
    }
    expect([calls, seen.runner.timeInState]).toEqual([['listen', 'start'], 0.5]);
    await show();
    expect(calls.slice(2).sort()).toEqual(['stop', 'unlisten']);
  });

  test("can be used by a child's layout effect, which runs before its own", async () => {
    const [calls, seen, { show }] = [[], probe(), await canvas()];
    const Child = ({ runner }) => void useLayoutEffect(() => runner.send({ type: 'knock' }), [runner]);
    await show(seen.of({ chart: door(calls), draw: (runner) => h(Child, { runner }) }));
    expect([calls, seen.runner.context.knocks]).toEqual([['listen', 'start'], 2]);
  });

  test('goes on from where it is under another chart', async () => {
    const [calls, seen, { show, play }] = [[], probe(), await canvas()];
    await show(seen.of({ chart: door(calls) }));
    await play(5);
    await show(seen.of({ chart: door(calls, { open: { on: { slam: 'shut' } } }) }));
    expect([seen.runner.curState, seen.runner.timeInState, seen.runners.size]).toEqual(['open', 0.25, 1]);
    await act(async () => seen.runner.send({ type: 'slam' }));
    expect([seen.states.at(-1), calls.filter((call) => call === 'start')]).toEqual(['shut', ['start']]);
  });

  test('calls the latest functions of a chart that is provided in the render, and restarts no actor', async () => {
    const [calls, { show, play }] = [[], await canvas()];
    const open = { invoke: { src: 'greet' }, entry: 'count' };
    const chart = door(calls, { meta: { onStay: 'hum' }, open, on: { frame: { guard: 'isLate', target: '.open' } } });
    let runner = null;
    const Door = ({ n }) => {
      runner = useRunner(
        chart.provide({
          actions: { hum: () => calls.push(`hum ${n}`), count: assign({ knocks: () => n }) },
          guards: { isLate: () => n === 3 },
          actors: { greet: fromCallback(() => void calls.push(`greet ${n}`)) },
        }),
      );
    };
    for (const n of [1, 2, 3]) {
      await show(h(Door, { n }));
      await play(1);
    }
    expect([calls, runner.context.knocks]).toEqual([['listen', 'start', 'hum 1', 'hum 2', 'hum 3', 'greet 3'], 3]);
  });

  test('shows a save in its first render, and runs no entry action', async () => {
    const [calls, seen, { show }] = [[], probe(), await canvas()];
    const earlier = new Runner(door([]));
    earlier.FSMRun(1.5);
    await show(seen.of({ chart: door(calls), saved: earlier.save() }));
    expect([new Set(seen.states), seen.runner.timeInState, calls]).toEqual([new Set(['open']), 0.5, ['listen']]);
  });

  test('starts afresh for another Object3D, after stopping for the last', async () => {
    const [calls, seen, { show }] = [[], probe(), await canvas()];
    const [chart, first, second] = [door(calls, { invoke: [] }), new Object3D(), new Object3D()];
    for (const owner of [first, first, second]) await show(seen.of({ chart, owner }));
    expect(calls).toEqual(['start', 'stop', 'start']);
    expect(seen.runner.context.owner).toBe(second);
  });

  test('takes its owner from a ref, and follows the ref to another element', async () => {
    const { show, play, scene } = await canvas();
    const slide = ({ context, event }) => context.owner.translateX(timing(event).deltaTime);
    const chart = door([], { meta: { onStay: slide } });
    const Turret = ({ kind }) => {
      const ownerRef = useRef(null);
      useSelector(useRunner(chart, { ownerRef }), ({ value }) => value);
      return h(kind, { ref: ownerRef });
    };
    for (const kind of ['mesh', 'group']) {
      await show(h(Turret, { kind }));
      await play(2);
      expect(scene.children.map(({ position }) => position.x)).toEqual([0.5]);
    }
  });

  test('runs fixed steps, cuts a long frame short, pauses, and takes a loop of your own', async () => {
    const [seen, { show, play }] = [probe(), await canvas()];
    let steps = 0;
    const chart = door([], { meta: { onFixedStay: () => steps++ } });
    await show(seen.of({ chart }));
    await play(1, 3600);
    expect([seen.runner.timeInState, steps]).toEqual([0.25, 15]);
    const loop = new FrameLoop();
    for (const options of [{ paused: true }, { loop }]) {
      await show(seen.of({ chart, ...options }));
      await play(1);
    }
    loop.timeScale = 0.5;
    loop.advance(0.25);
    expect(seen.runner.timeInState).toBe(0.375);
  });

  test("outside a Canvas, it runs on the browser's frames, and leaves none waiting", async () => {
    const [seen, { show }, waiting] = [probe(), await canvas(), new Set()];
    vi.stubGlobal('requestAnimationFrame', (tick) => waiting.add(tick) && tick);
    vi.stubGlobal('cancelAnimationFrame', (tick) => waiting.delete(tick));
    await show(h(context.Provider, { value: null }, seen.of({ chart: door([]) })));
    for (const now of [1000, 1125]) for (const tick of [...waiting]) waiting.delete(tick) && tick(now);
    expect(seen.runner.timeInState).toBe(0.125);
    await show();
    expect(waiting.size).toBe(0);
  });

  const readsOwner = door([], { context: ({ input }) => ({ x: input.owner.x }) });
  test.each([
    ['the chart is undefined', { chart: undefined }],
    ['ownerRef is empty as the Runner starts', { chart: door([]), ownerRef: { current: null } }],
    ['both an owner and an ownerRef', { chart: door([]), ownerRef: { current: {} }, owner: {} }],
    ['depends on the owner', { chart: readsOwner, ownerRef: { current: null } }],
    ['the action "creak" is not provided', { chart: door([], { entry: 'creak' }) }],
  ])('a mistake reaches the error boundary: %s', async (text, props) => {
    const { show, errors } = await canvas();
    await show(probe().of(props));
    expect(errors[0].message).toContain(text);
  });
});

describe('useSelector', () => {
  test('renders only when its part changes, as its comparison sees it', async () => {
    const { show } = await canvas();
    const owner = { health: 1 };
    const hurt = { actions: () => owner.health-- };
    const runner = new Runner(door([], { states: { shut: { on: { hurt } } } }), { owner });
    const commits = [];
    const Hud = ({ source }) => {
      const sameItems = (a, b) => a.join() === b.join();
      const part = useSelector(
        source,
        (it) => [it?.context.knocks > 1, it?.context.owner.health, it?.status],
        sameItems,
      );
      useLayoutEffect(() => void commits.push(part));
    };
    const send = (type) => act(async () => runner.send({ type }));
    await show(h(Hud, { source: null }));
    expect(commits.at(-1)).toEqual([false, undefined, undefined]);
    await show(h(Hud, { source: runner }));
    const [first] = commits.splice(0).slice(-1);
    await show(h(Hud, { source: runner }));
    expect(commits.pop()).toBe(first);

    await act(async () => runner.FSMRun(1));
    await send('knock');
    expect(commits).toEqual([]);
    await send('knock');
    await send('hurt');
    await act(async () => runner.stop());
    expect(commits).toEqual([
      [true, 1, 'active'],
      [true, 0, 'active'],
      [true, 0, 'stopped'],
    ]);
  });

  test('unsubscribes as often as it subscribes', async () => {
    const { show } = await canvas();
    let open = 0;
    const source = { getSnapshot: () => 1, subscribe: () => ++open && { unsubscribe: () => open-- } };
    await show(h(() => void useSelector(source, (one) => ({ one }))));
    expect(open).toBe(1);
    await show();
    expect(open).toBe(0);
  });
});
