import { Crowd, clipPast, fromCoroutine, Runner, timing } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { createActor, createMachine, emit, fromCallback, sendParent, sendTo, spawnChild, stopChild } from 'xstate';
import { bytesAFrame } from '../support/allocation.js';
import { recorder, seeded, thrown } from '../support/calls.js';
import { randomChart, Witness } from '../support/random-chart.js';

/** The ways to have a machine as a child, each as a part of its parent's config. */
const ways = {
  invoked: (src, input?) => ({ invoke: { id: 'kid', src, input } }),
  spawned: (src, input?) => ({ entry: spawnChild(src, { id: 'kid', input }) }),
  'spawned with the context': (src, input?) => ({
    context: ({ spawn }) => ({ kid: spawn(src, { id: 'kid', input }) }),
  }),
  'a grandchild': (src, input?) => ({
    invoke: { id: 'middle', src: createMachine({ invoke: { id: 'kid', src, input } }) },
  }),
};

function kidOf(parent) {
  const { kid, middle } = parent.getSnapshot().children;
  return kid ?? kidOf(middle);
}

function inRunner(chart, options?) {
  const runner = new Runner(chart, options);
  return { parent: runner, game: runner };
}

function inCrowd(chart) {
  const game = new Crowd(chart);
  return { parent: game.add({}), game };
}

const boom = () => {
  throw new Error('boom');
};

describe.each(Object.entries(ways))('a machine that is %s', (_, way) => {
  test.each([inRunner, inCrowd])('has stay actions, polled events and game time: %o', (start) => {
    const calls = [];
    const state = { isReady: false, isHurt: false };
    const note = (name) => (args) => calls.push([name, timing(args.event).deltaTime, timing(args.event).timeInState]);
    const kid = createMachine({
      initial: 'wait',
      on: { interrupt: { guard: () => state.isHurt, target: '.hurt' } },
      states: {
        wait: { after: { 750: 'aim' } },
        aim: {
          meta: { onStay: note('stay'), onFixedStay: note('fixed') },
          on: { frame: { guard: () => state.isReady, target: 'fire' } },
        },
        fire: { on: { frame: 'wait' } },
        hurt: {},
      },
    });
    const { parent, game } = start(createMachine(way(kid)));
    const frame = () => {
      game.FSMRun(0.5);
      return kidOf(parent).getSnapshot().value;
    };
    expect([frame(), frame(), frame()]).toEqual(['wait', 'aim', 'aim']);
    game.fixedRun(0.125);
    state.isReady = true;
    expect(frame()).toBe('fire');
    state.isHurt = true;
    expect([frame(), frame()]).toEqual(['hurt', 'hurt']);
    expect(calls).toEqual([
      ['stay', 0.5, 0.25],
      ['fixed', 0.125, 0.75],
      ['stay', 0.5, 0.75],
    ]);
  });

  test("plays on the animator, and hears its clip's events, its progress and its end", () => {
    const { log, take } = recorder();
    const states = [{ name: 'Chop', clip: 'Chop', events: [{ name: 'hit', at: 0.2 }] }];
    const layers = [{ name: 'Base', states: [{ name: 'Idle', clip: 'Idle' }, ...states] }];
    const clips = ['Idle', 'Chop'].map((name) => new AnimationClip(name, 1, []));
    const animator = new Animator(new Object3D(), clips, { version: 1, layers });
    const late = fromCoroutine(function* () {
      yield clipPast(0.7);
      log('late')();
    });
    const kid = createMachine({
      initial: 'chop',
      states: {
        chop: {
          meta: { play: { state: 'Chop', loop: false } },
          invoke: { src: late },
          initial: 'early',
          states: { early: { on: { frame: { guard: clipPast(0.5), target: 'half' } } }, half: { entry: log('half') } },
          on: { 'clip.hit': { actions: log('hit') }, 'clip.end': 'rest' },
        },
        rest: { entry: log('end') },
      },
    });
    const runner = new Runner(createMachine(way(kid)), { animator });
    expect(animator.current().name).toBe('Chop');
    const frames = Array.from({ length: 4 }, () => {
      runner.FSMRun(0.25);
      return take().join();
    });
    expect(frames).toEqual(['hit', 'half', 'late', 'end']);
  });

  test('allocates nothing in a quiet frame', async () => {
    let stays = 0;
    const kid = createMachine({
      meta: { onStay: () => stays++ },
      on: { frame: { guard: () => false } },
      after: { 1e9: {} },
    });
    const runner = new Runner(createMachine(way(kid)));
    expect(await bytesAFrame(() => runner.FSMRun(1 / 60))).toBeLessThan(1);
    expect(stays).toBeGreaterThan(1000);
  });
});

test('the children of a stopped Runner, or of a removed member, let its owner be collected', async () => {
  const invoking = (...all) => ({
    context: ({ input }) => input,
    invoke: all.map((src) => ({ src, input: ({ context }) => context })),
  });
  const listeners = new Set();
  const listen = fromCallback(({ input }) => {
    listeners.add(input);
    return () => listeners.delete(input);
  });
  const wait = fromCoroutine(function* () {
    for (;;) yield;
  });
  const kid = createMachine({ ...invoking(wait, listen), meta: { onStay() {} }, after: { 1e6: {} } });
  const chart = createMachine(invoking(createMachine(invoking(kid))));
  const crowd = new Crowd(chart);
  const owners = Array.from({ length: 20 }, () => {
    const owner = {};
    const [runner, member] = [new Runner(chart, { owner }), crowd.add(owner)];
    for (const each of [runner, crowd]) each.FSMRun(0.1);
    runner.stop();
    crowd.remove(member);
    return new WeakRef(owner);
  });
  crowd.FSMRun(0.1);
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect([owners.filter((each) => each.deref()).length < 3, crowd.size, listeners.size]).toEqual([true, 0, 0]);
});

test('a frame gives each part to a parent, then to each child with its own children, whenever those started', () => {
  const { log, take } = recorder();
  const noisy = (name, more?) =>
    createMachine({
      meta: { onStay: log(`stay ${name}`) },
      ...more,
      on: { frame: { guard: log(`poll ${name}`, false) } },
    });
  const a = noisy('a', { after: { 100: { actions: spawnChild(noisy('a1')) } } });
  const runner = new Runner(noisy('root', { invoke: [{ src: a }, { src: noisy('b') }] }));
  runner.FSMRun(1);
  take();
  runner.FSMRun(1);
  const order = ['root', 'a', 'a1', 'b'];
  expect(take()).toEqual([...order.map((name) => `stay ${name}`), ...order.map((name) => `poll ${name}`)]);
});

test('a child has no more frames or timers once its state is left, even by its own stay action', () => {
  const { log, take } = recorder();
  const grandchild = createMachine({ meta: { onStay: log('below') }, after: { 1500: { actions: log('late') } } });
  const kid = createMachine({
    meta: { onStay: ({ self }) => self._parent.send({ type: 'leave' }) },
    on: { frame: { actions: log('polled') } },
    invoke: { src: grandchild },
  });
  const runner = new Runner(
    createMachine({ initial: 'a', states: { a: { invoke: { src: kid }, on: { leave: 'b' } }, b: {} } }),
  );
  for (let frame = 0; frame < 3; frame++) runner.FSMRun(1);
  expect([runner.value, take()]).toEqual(['b', ['below']]);
});

test('a child that is stopped before it has started hears no clip event, and nor do its children', () => {
  const { log, take } = recorder();
  const clips = [new AnimationClip('Walk', 1, [])];
  const states = [{ name: 'Walk', clip: 'Walk', events: [{ name: 'step', at: 0.5 }] }];
  const animator = new Animator(new Object3D(), clips, { version: 1, layers: [{ name: 'Base', states }] });
  const listener = createMachine({ on: { 'clip.step': { actions: log('step') } } });
  const chart = createMachine(
    {
      context: ({ spawn }) => ({ kid: spawn('listener') }),
      initial: 'a',
      states: { a: { invoke: { src: createMachine({ invoke: { src: listener } }) }, always: 'b' }, b: {} },
    },
    { actors: { listener } },
  );
  const first = new Runner(chart, { animator });
  first.FSMRun(1);
  expect(take()).toEqual(['step']);
  new Runner(chart, { animator, saved: first.save() }).FSMRun(1);
  expect(take()).toEqual(['step']);
});

describe.each([
  ['context', { context: boom }],
  ['entry action', { entry: boom }],
  ['stay action', { meta: { onStay: boom } }],
  ['polled guard', { on: { frame: { guard: boom } } }],
  ['timed action', { after: { 100: { actions: boom } } }],
  ['own child', { invoke: { src: createMachine({ meta: { onStay: boom } }) } }],
])("an error in a child's %s", (_, config) => {
  const parent = (more?) =>
    createMachine({ initial: 'a', states: { a: { invoke: { src: createMachine(config), ...more } }, b: {} } });

  test('goes to onError', () => {
    const errors = [];
    const runner = new Runner(
      parent({ onError: { target: 'b', actions: ({ event }) => errors.push(event.error.message) } }),
    );
    runner.FSMRun(1);
    expect([runner.value, errors]).toEqual(['b', ['boom']]);
  });

  test('comes out of the call if there is none', () => {
    expect(thrown(() => new Runner(parent()).FSMRun(1)).message).toBe('boom');
  });
});

describe('beside a plain XState actor', () => {
  test('children send, emit, finish and stop alike, in the sight of an inspector', () => {
    const worker = createMachine({
      id: 'worker',
      initial: 'idle',
      output: 7,
      states: {
        idle: { entry: sendParent({ type: 'ready' }), on: { work: 'busy' } },
        busy: {
          entry: [emit({ type: 'sweat' }), sendTo(({ system }) => system.get('radio'), { type: 'work' })],
          invoke: { id: 'tool', src: fromCallback(() => {}) },
          on: { finish: 'done' },
        },
        done: { type: 'final' },
      },
    });
    const radio = createMachine({ on: { work: { actions: sendParent({ type: 'heard' }) } } });
    function play(start) {
      const seen = [];
      const note = ({ event }) => seen.push([event.type, event.output, event.snapshot?.value]);
      const chart = createMachine(
        {
          entry: spawnChild('radio', { id: 'radio', systemId: 'radio' }),
          invoke: { id: 'worker', src: 'worker', onDone: { actions: note }, onSnapshot: { actions: note } },
          on: {
            ready: { actions: note },
            heard: { actions: note },
            tell: { actions: sendTo('worker', ({ event }) => ({ type: event.what })) },
            silence: { actions: stopChild('radio') },
          },
        },
        { actors: { worker, radio } },
      );
      const nameOf = (actor) => actor && (actor._parent ? actor.id : 'root');
      const actor = start(chart, ({ type, actorRef, sourceRef, event, action, snapshot }) =>
        seen.push([type, nameOf(actorRef), nameOf(sourceRef), (event ?? action)?.type, snapshot?.value]),
      );
      const children = Object.values(actor.getSnapshot().children);
      children[1].on('sweat', () => seen.push('sweat'));
      for (const event of [{ type: 'tell', what: 'work' }, { type: 'tell', what: 'finish' }, { type: 'silence' }]) {
        actor.send(event);
        seen.push(Object.keys(actor.getSnapshot().children), Object.keys(actor.system.getAll()));
        seen.push(children.map((child) => [child.src, child.getSnapshot().status, child.getSnapshot().output]));
      }
      return seen;
    }
    const ours = play((chart, inspect) => new Runner(chart, { inspect }).actor);
    expect(ours).toEqual(play((chart, inspect) => createActor(chart, { inspect }).start()));
    expect(ours).toContainEqual(['xstate.done.actor.worker', 7, undefined]);
  });

  test('a random chart makes the same calls as a child', () => {
    // XState warns of each event that such a chart sends to an actor which it has stopped.
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    let calls = 0;
    for (let seed = 0; seed < 60; seed++) {
      const { machine } = randomChart(seed, false, true);
      const note = ({ context, event }) =>
        context.owner.calls.push(`${event.type} ${JSON.stringify(event.snapshot?.value ?? event.output)}`);
      const chart = createMachine({
        context: ({ input }) => input,
        invoke: {
          id: 'kid',
          src: machine,
          input: ({ context }) => context,
          onSnapshot: { actions: note },
          onDone: { actions: note },
        },
        on: { tell: { actions: sendTo('kid', ({ event }) => ({ type: event.what })) } },
      });
      const [ours, theirs] = [new Witness(seed), new Witness(seed)];
      const both = [new Runner(chart, { owner: ours }), createActor(chart, { input: { owner: theirs } }).start()];
      const { pick } = seeded(seed);
      for (let step = 0; step < 20 && kidOf(both[1]).getSnapshot().status === 'active'; step++) {
        const what = pick(['ping', 'frame', 'frame']);
        for (const each of both) each.send({ type: 'tell', what });
        calls += ours.calls.length;
        expect(ours.calls.splice(0)).toEqual(theirs.calls.splice(0));
      }
    }
    expect(calls).toBeGreaterThan(2000);
  });
});
