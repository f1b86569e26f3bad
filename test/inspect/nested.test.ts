import { createInspector } from '@statelyai/inspect';
import { Condition, CoState, ParallelStates, State, StateMachine } from 'framechart';
import { check, connectStately, toMermaid, toStatelyConfig, toSvg } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { whyNot } from '../../src/inspect/panel/why-not.js';
import { probesOf } from '../../src/inspect/probe.js';
import { recorded, recordings } from '../classic/recorded-machine.js';

function machineOf(keys, all = {}) {
  const machine = new StateMachine();
  for (const key of keys.split(' ')) {
    const { child, ...options } = all[key] ?? {};
    machine.AddState(key, child ?? new State(null), options);
  }
  machine.SetStartState(keys.split(' ')[0]);
  return machine;
}

function enemy() {
  const flags = { isFar: false, hasLanded: false };
  const hasLanded = () => flags.hasLanded;
  const fight = machineOf('swing recover', { swing: { canExit: hasLanded } });
  const root = machineOf('fight patrol', { fight: { child: fight, needsExitTime: true, remember: true } });
  root.AddTransition('fight', 'patrol', new Condition(() => flags.isFar, 'far'));
  root.AddTransition('patrol', 'fight', null, { trigger: 'alarm', force: true });
  fight.AddTransition('swing', 'recover', null, { after: 0.5 });
  fight.AddExitTransition('recover');
  root.Init();
  return { root, fight, flags };
}

test('the panel says which transition is waiting at each level, and on what', () => {
  const { root, flags } = enemy();
  const [probe] = probesOf(root);
  probe.watch(() => {});
  const lines = () =>
    whyNot(probe, [], '')
      .slice(0, 2)
      .map(({ left, right }) => `${left}: ${right}`);
  root.Update(0.5);
  expect(lines()).toEqual([
    'swing → recover: held back, waiting for canExit [hasLanded] in swing',
    'fight → patrol: guard [far] failed',
  ]);
  flags.isFar = true;
  root.Update(0);
  expect(lines()[1]).toBe('fight → patrol: held back, waiting for an exit transition in fight');
});

test("a click on a child's state asks that child or, if it is not active, its parent", () => {
  const { root, flags } = enemy();
  const [probe] = probesOf(root);
  const click = () => {
    probe.request(probe.machine.states.fight.states.recover);
    root.Update();
    return root.value;
  };
  flags.hasLanded = true;
  expect(click()).toEqual({ fight: 'recover' });
  root.SetState('patrol');
  expect(click()).toEqual({ fight: 'recover' });
});

test('being watched changes no call of any recording', () => {
  for (const { machine: definition, steps } of recordings.slice(40)) {
    const { machine, play } = recorded(definition);
    const [probe] = probesOf(machine);
    let shown = {};
    probe.watch((note) => {
      shown = note.snapshot?.value ?? shown;
    });
    for (const step of steps) {
      expect(play(step).calls).toEqual(step.calls);
      expect([shown, whyNot(probe, [], '').length > 0]).toEqual([machine.value, true]);
    }
  }
});

test('the drawing and the exports hold the levels, and XState runs the exported config', async () => {
  const { root } = enemy();
  const both = new ParallelStates().AddState('hum', new CoState(function* () {})).AddState('legs', machineOf('walk'));
  root.AddState('both', both, { ghost: true });
  const drawn = (await toSvg(root)).replace(/<.*?>|\s/g, '');
  for (const text of ['holds/untilanexittransition', 'alarm(force)', '[after0.5s]', '[parentwaits]/exit', 'ghost/']) {
    expect(drawn).toContain(text);
  }
  expect(toMermaid(root)).toMatch(/state .*fight.*\{[\s\S]*swing/);
  const config = /createMachine\((.*)\);/s.exec(toStatelyConfig(root))[1];
  const actor = createActor(createMachine(JSON.parse(config))).start();
  for (const type of ['next.recover', 'next.patrol', 'alarm']) actor.send({ type });
  expect(actor.getSnapshot().value).toEqual({ fight: 'recover' });
});

test("Stately's inspector is given the nested chart, its triggers and its values", () => {
  const { root } = enemy();
  const messages = [];
  root.SetState('patrol');
  connectStately(root, createInspector({ send: (message) => messages.push(message) }));
  root.Trigger('alarm');
  expect(Object.keys(JSON.parse(messages[0].definition).states.fight.states)).toEqual(['swing', 'recover', 'history']);
  expect(messages.slice(-2)).toMatchObject([{ event: { type: 'alarm' } }, { snapshot: { value: { fight: 'swing' } } }]);
});

const found = (machine) => check(machine).map(({ code, path }) => `${code} ${path.join('/')}`);

test('the checker knows that each level has a turn of its own', () => {
  const child = machineOf('x y');
  const root = machineOf('a b', { a: { child } });
  child.AddAnyTransition('y', null, { trigger: 'go' });
  child.AddAnyTransition('x', null, { trigger: 'go' });
  root.AddTransition('a', 'b', null, { trigger: 'go' });
  root.AddTransition('a', 'b', null, { after: 1 });
  child.AddTransition('x', 'y', null);
  child.AddTransition('y', 'x', null);
  expect([found(enemy().root), found(root)]).toEqual([[], []]);
  child.AddTransition('x', 'x', null, { after: 1 });
  child.AddTransition('y', 'y', null, { trigger: 'go' });
  expect(found(root)).toEqual(['HIDDEN_TRANSITION a/x', 'HIDDEN_TRANSITION a/y']);
});

test('the checker finds a cycle of ghosts, a child with no exit, an exit with no wait, and a missing target', () => {
  const [stuck, free] = [machineOf('x'), machineOf('y')];
  const ghost = { ghost: true };
  const root = machineOf('a b p q', {
    a: { child: stuck, needsExitTime: true },
    b: { child: free },
    p: ghost,
    q: ghost,
  });
  free.AddExitTransition('y');
  stuck.AddTransition('x', 'nowhere', null);
  root.AddTransition('p', 'q', null);
  root.AddTransition('q', 'p', null);
  expect(found(root).sort()).toEqual([
    'ALWAYS_CYCLE p',
    'IMPOSSIBLE_TRANSITION a',
    'IMPOSSIBLE_TRANSITION a/x',
    'IMPOSSIBLE_TRANSITION b/y',
  ]);
});

function reasonsOf(root) {
  const [probe] = probesOf(root);
  probe.watch(() => {});
  return () => whyNot(probe, probe.refusals, '').map(({ left, right }) => `${left}: ${right}`);
}

test("the panel blames the user's conditions, and never the chart's own checks", () => {
  const child = machineOf('x');
  const root = machineOf('a ghost b', { a: { child }, ghost: { ghost: true } });
  root.AddTransition('a', 'b', new Condition(() => true, 'armed'), { trigger: 'fire' });
  root.AddTransition('ghost', 'b', new Condition(() => false, 'ready'));
  root.Init();
  const reasons = reasonsOf(root);
  child.Trigger('fire');
  expect(reasons()).toContain('a → b: waiting for fire [armed]');
  root.SetState('ghost');
  expect(reasons()).toContain('ghost → b: guard [ready] failed');
  root.nextState = 'nowhere';
  expect(() => root.Update(0)).toThrow('nowhere');
  expect(reasons()[0]).toMatch(/^nextState nowhere refused: there is no such state/);
});

test("a child's transition to itself does not hide its parent's", () => {
  const child = machineOf('x');
  child.AddTransition('x', 'x', null, { onTransition() {} });
  const root = machineOf('a b', { a: { child } });
  root.AddTransition('a', 'b', new Condition(() => true, 'go'));
  expect(check(root).map(({ code }) => code)).not.toContain('HIDDEN_TRANSITION');
});
