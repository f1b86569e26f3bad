import { createBrowserInspector, createInspector, createWebSocketInspector } from '@statelyai/inspect';
import { Crowd, FSM, Runner, StateBase } from 'framechart';
import { connectStately } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { Group, Object3D, Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { createMachine } from 'xstate';
import { chart, guardMachine, HOSTILE, hostileController } from './export-charts.js';

function connected(target, options) {
  const messages = [];
  const inspector = createInspector({ send: (message) => messages.push(message) }, options);
  const connection = connectStately(target, inspector);
  const of = (kind) => messages.filter(({ type }) => type === `@xstate.${kind}`);
  return { messages, inspector, connection, of, last: () => of('snapshot').at(-1).snapshot };
}

const toggle = (runner, times) => {
  for (let step = 0; step < times; step++) runner.send({ type: step % 2 ? 'halt' : 'go' });
};

test('a machine that is already running is announced whole, with named guards, in the state that it has reached', () => {
  const runner = new Runner(guardMachine);
  runner.send({ type: 'go' });
  const [actor] = connected(runner).messages;
  expect(actor).toMatchObject({ type: '@xstate.actor', name: 'guard' });
  expect(actor.snapshot.value).toEqual({ alive: { legs: 'move', arms: 'rest' } });
  const machine = createMachine(JSON.parse(actor.definition));
  expect(machine.getStateNodeById('guard.alive.legs.move').on.frame[0].guard).toBe('not moving');
  expect(machine.getStateNodeById('guard.alive.arms.attack.strike.deep').after[0].target[0].key).toBe('over');
});

test('quiet frames send nothing, even when a targetless frame transition is taken', () => {
  const runner = new Runner(chart({ a: { on: { frame: { actions: () => {} } }, after: { 2000: 'b' } }, b: {} }));
  const { messages } = connected(runner);
  messages.length = 0;
  for (let frame = 0; frame < 119; frame++) runner.FSMRun(1 / 60);
  expect(messages).toEqual([]);
  runner.FSMRun(1 / 60);
  expect(messages).toMatchObject([{ event: { type: 'xstate.after.2000.m.a' } }, { snapshot: { value: 'b' } }]);
});

test('the owner and other scene nodes stay out, wherever they are, and no getter runs', () => {
  const owner = new Object3D();
  const runner = new Runner(guardMachine, { owner });
  const { of, last } = connected(runner);
  const getter = vi.fn();
  const loop = Object.defineProperty({}, 'lazy', { get: getter, enumerable: true });
  loop.self = loop;
  const fields = { allies: [{ node: owner }, new Group().add(owner)], at: new Vector3(1, 2, 3), loop, big: 1n };
  runner.send({ type: 'set', fields });
  const seen = {
    allies: [{ node: '[owner]' }, '[Group]'],
    at: { x: 1, y: 2, z: 3 },
    loop: { lazy: '[getter]', self: '[circular]' },
    big: '1',
  };
  expect(of('event')[0].event).toEqual({ type: 'set', fields: seen });
  expect(last().context).toEqual({ moving: false, dead: false, ...seen });
  expect(getter).not.toHaveBeenCalled();
});

test("the inspector's own filter and sanitizers apply", () => {
  const runner = new Runner(guardMachine);
  const { messages } = connected(runner, {
    filter: ({ type }) => type !== '@xstate.event',
    sanitizeContext: () => 'private',
  });
  runner.send({ type: 'go' });
  expect(messages.map(({ snapshot }) => snapshot.context)).toEqual(['private', 'private', 'private']);
});

test('a restore shows in the same session', () => {
  const runner = new Runner(guardMachine);
  const saved = runner.save();
  const { of, last } = connected(runner);
  runner.send({ type: 'pause' });
  runner.restore(saved);
  expect(last().value).toEqual({ alive: { legs: 'idle', arms: 'rest' } });
  runner.send({ type: 'go' });
  expect(last().value.alive.legs).toBe('move');
  expect(of('actor')).toHaveLength(1);
});

test("a change to an FSM's states ends its session and opens one with the new chart", () => {
  const fsm = new FSM(1);
  fsm.AddState(1, new StateBase(1));
  const { of, last } = connected(fsm);
  fsm.AddState(2, new StateBase(2));
  fsm.nextState = 2;
  fsm.FSMRun();
  const [before, after] = of('actor');
  expect(of('actor').map(({ definition }) => Object.keys(JSON.parse(definition).states))).toEqual([['1'], ['1', '2']]);
  expect(of('snapshot').findLast(({ sessionId }) => sessionId === before.sessionId).snapshot.status).toBe('stopped');
  expect([of('snapshot').at(-1).sessionId, last().value]).toEqual([after.sessionId, '2']);
});

test("an animator's layer shows its parameters, and values that its definition resolves", () => {
  const animator = new Animator(new Object3D(), [], hostileController);
  const { of, last } = connected(animator);
  const { definition } = of('actor')[0];
  const machine = createMachine(JSON.parse(definition));
  expect(definition).not.toContain('play.');
  for (const [index, name] of HOSTILE.slice(0, -1).entries()) {
    animator.setTrigger(name);
    animator.update(0.01);
    const node = machine.states[last().value];
    expect(node.meta?.label ?? node.key).toBe(HOSTILE[index + 1]);
  }
  expect(Object.keys(last().context)).toEqual(HOSTILE);
});

test('a crowd member is shown', () => {
  const member = new Crowd(chart({ a: { on: { go: 'b' } }, b: {} })).add({});
  const { last } = connected(member);
  member.send({ type: 'go' });
  expect(last().value).toBe('b');
});

test.each([
  ['stop', ({ runner }) => runner.stop()],
  ['disconnect', ({ connection }) => connection.disconnect()],
])('after %s the viewer is told once, and hears no more', (_, end) => {
  const runner = new Runner(guardMachine);
  const { of, messages, connection } = connected(runner);
  end({ runner, connection });
  connection.disconnect();
  toggle(runner, 4);
  expect(of('snapshot').map(({ snapshot }) => snapshot.status)).toEqual(['active', 'stopped']);
  expect(messages).toHaveLength(3);
});

test("any 200 messages in a row hold the definition, for a server's buffer", () => {
  const runner = new Runner(guardMachine);
  const { messages } = connected(runner);
  toggle(runner, 500);
  for (let end = 200; end <= messages.length; end++) {
    expect(messages.slice(end - 200, end).some(({ definition }) => definition)).toBe(true);
  }
});

test("a browser inspector's buffer keeps a quiet chart while another floods it, and is left as it was", () => {
  const inspector = createBrowserInspector({
    window: {},
    url: 'http://127.0.0.1/',
    autoStart: false,
    maxDeferredEvents: 20,
  });
  const [quiet, busy] = [new Runner(chart({ a: {} })), new Runner(guardMachine)];
  const connections = [quiet, busy].map((runner) => connectStately(runner, inspector));
  toggle(busy, 100);
  const buffer = inspector.adapter.deferredEvents;
  expect(buffer).toHaveLength(20);
  expect(buffer.slice(0, 3)).toMatchObject([{ name: 'm' }, { snapshot: { value: 'a' } }, { name: 'guard' }]);
  for (const connection of connections) connection.disconnect();
  expect([Object.hasOwn(buffer, 'shift'), Object.hasOwn(inspector.adapter, 'send')]).toEqual([false, false]);
});

test('a WebSocket inspector that has yet to connect keeps the definition', () => {
  const inspector = createWebSocketInspector({ url: 'ws://127.0.0.1:1', autoStart: false, maxDeferredEvents: 10 });
  const runner = new Runner(guardMachine);
  connectStately(runner, inspector);
  toggle(runner, 30);
  expect(inspector.adapter.deferredEvents[0].definition).toContain('"windUp"');
});

test('something that is not an inspector is refused', () => {
  const { inspector } = connected(new Runner(guardMachine));
  expect(() => connectStately(new Runner(guardMachine), inspector.inspect)).toThrow(/Pass the whole inspector/);
});
