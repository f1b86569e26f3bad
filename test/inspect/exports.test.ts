import { Condition, FSM, Runner, State, StateBase, StateMachine } from 'framechart';
import { toMermaid, toStatelyConfig } from 'framechart/inspect';
import { describe, expect, test, vi } from 'vitest';
import { createActor, createMachine, fromPromise } from 'xstate';
import { enemyMachine } from '../../machines/enemy.js';
import { heroMachine } from '../../machines/hero.js';
import { heroController } from '../../machines/hero-animator.js';
import { stateLabel } from '../../src/inspect/labels.js';
import { transitionsOf, treeOf } from '../../src/runtime/chart/tree.js';
import { chart, guardMachine, HOSTILE, hostileController } from './export-charts.js';

/** Runs exported source, and returns the machines that XState made of it. */
function machinesIn(source) {
  const machines = [];
  const body = source.replace(/^import .*/, '').replace(/^export /gm, '');
  new Function('createMachine', body)((config) => machines.push(createMachine(config)));
  return machines;
}

const outline = (machine) =>
  treeOf(machine.root).map((node) => ({
    id: node.id,
    type: node.type,
    history: node.history,
    initial: node.initial.target.map(({ id }) => id),
    transitions: transitionsOf(node)
      .map((each) =>
        [each.eventType, !!each.guard, each.reenter, each.actions.length, each.target?.map(({ id }) => id)].join(),
      )
      .sort(),
  }));

describe('toStatelyConfig', () => {
  test.each([guardMachine, heroMachine, enemyMachine])(
    'XState makes the same chart of the export of $id',
    (machine) => {
      expect(outline(machinesIn(toStatelyConfig(machine))[0])).toEqual(outline(machine));
    },
  );

  test('the export runs once its names are provided', () => {
    const [machine] = machinesIn(toStatelyConfig(guardMachine));
    const actor = createActor(machine.provide({ actors: { load: fromPromise(() => new Promise(() => {})) } })).start();
    for (const type of ['go', 'pause', 'resume']) actor.send({ type });
    expect(actor.getSnapshot().value).toEqual({ alive: { legs: 'move', arms: 'rest' } });
  });

  test('every inline guard gets a name, and different ones get different names', () => {
    const opaque = () => () => {
      return true;
    };
    const go = [opaque(), opaque(), ({ event }) => event.far].map((guard) => ({ guard, target: 'b' }));
    const [machine] = machinesIn(toStatelyConfig(chart({ a: { on: { go } }, b: {} })));
    expect(machine.states.a.on.go.map(({ guard }) => guard)).toEqual(['inline guard 1', 'inline guard 2', 'event.far']);
  });

  test('hostile names stay text, and the ring that they form is kept', () => {
    const [machine] = machinesIn(toStatelyConfig(hostileController));
    const names = [];
    for (let [node] = machine.root.initial.target; names.length < HOSTILE.length; [node] = node.on.frame[0].target) {
      names.push([stateLabel(node), node.on.frame[0].guard]);
    }
    expect(names).toEqual(HOSTILE.map((name) => [name, name]));
  });

  test('an event called __proto__ stays an event', () => {
    const on = Object.fromEntries([['__proto__', 'b']]);
    const [machine] = machinesIn(toStatelyConfig(chart({ a: { on }, b: {} })));
    expect([...machine.states.a.transitions.keys()]).toEqual(['__proto__']);
  });

  test('a controller gives a machine for each layer', () => {
    expect(machinesIn(toStatelyConfig(heroController)).map(({ id }) => id)).toEqual(
      heroController.layers.map(({ name }) => name),
    );
  });

  test("an FSM's states have the names of its enum", () => {
    const fsm = new FSM(1, { names: { 1: 'Idle', 2: 'Move', Idle: 1, Move: 2 } });
    for (const id of [1, 2]) fsm.AddState(id, new StateBase(id));
    expect(Object.keys(machinesIn(toStatelyConfig(fsm))[0].states)).toEqual(['Idle', 'Move']);
  });
});

describe('toMermaid', () => {
  test('states, actions, guards, delays and endings are written', () => {
    const machine = chart({
      idle: { entry: 'rest', on: { frame: { guard: 'moving', target: 'move', actions: 'turn' } } },
      move: { initial: 'walk', states: { walk: { after: { 1500: '#m.end' } } }, on: { trip: '.walk' } },
      end: { type: 'final' },
    });
    expect(toMermaid(machine).split('\n')).toEqual([
      'stateDiagram-v2',
      '  state "idle" as s1',
      '  s1 : entry / rest',
      '  state "move" as s2 {',
      '    state "walk" as s3',
      '    [*] --> s3',
      '    state "any in move" as s2_any',
      '    s2_any --> s3 : trip',
      '  }',
      '  state "end" as s4',
      '  [*] --> s1',
      '  s1 --> s2 : frame [moving] / turn',
      '  s4 --> [*]',
      '  s3 --> s4 : after 1.5 s',
      '',
    ]);
  });

  test('hostile names are written in character codes that decode to them', () => {
    const text = toMermaid(hostileController);
    const written = [...text.matchAll(/^ *state "(.*)" as s\d+$/gm)].map(([, name]) => name);
    const decode = (name) => name.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
    expect(written.map(decode)).toEqual(HOSTILE.map((name) => name.replace('\n', ' ')));
    expect(written.join().replace(/#\d+;/g, '')).not.toMatch(/["<>{}%&#;:*`\\_]|\[\[|direction LR/);
  });

  test("a StateMachine's conditions appear by their labels", () => {
    const machine = new StateMachine();
    for (const key of ['patrol', 'chase']) machine.AddState(key, new State());
    machine.AddTransition('patrol', 'chase', new Condition(() => true, 'sees hero'));
    expect(toMermaid(machine)).toContain('s1 --> s2 : frame [sees hero]\n');
  });

  test('a running machine gives the same text as its chart', () => {
    expect(toMermaid(new Runner(guardMachine))).toBe(toMermaid(guardMachine));
  });
});

test.each([undefined, 'idle', { initial: 'a', states: { a: {} } }])(
  '%j is refused, with what to pass instead',
  (source) => {
    expect(() => toMermaid(source)).toThrow(/Pass a machine from XState 5's createMachine\(\)/);
  },
);

describe('a route', () => {
  const castle = createMachine(
    {
      id: 'castle',
      initial: 'yard',
      states: {
        yard: {},
        hall: { id: 'hall', route: {} },
        keep: {
          initial: 'vault',
          states: { vault: { id: 'the*vault', route: { guard: 'hasKey', actions: 'creak' } } },
        },
        moat: { route: {} },
      },
    },
    { guards: { hasKey: () => true }, actions: { creak() {} } },
  );

  test.each([
    ['a machine', () => castle],
    ['a Runner', () => new Runner(castle)],
  ])("of %s is exported as a route, which XState follows with only its author's guard", (_name, source) => {
    const [machine] = machinesIn(toStatelyConfig(source()));
    expect(machine.config.on).toBeUndefined();
    expect(machine.config.states.hall).toEqual({ id: 'hall', route: {} });
    const visits = (hasKey) => {
      const creak = vi.fn();
      const actor = createActor(machine.provide({ guards: { hasKey: () => hasKey }, actions: { creak } })).start();
      for (const to of ['#hall', '#the_vault']) actor.send({ type: 'xstate.route', to });
      return [actor.getSnapshot().value, creak.mock.calls.length];
    };
    expect([visits(false), visits(true)]).toEqual([
      ['hall', 0],
      [{ keep: 'vault' }, 1],
    ]);
  });

  test("is drawn with only its author's guard", () => {
    expect(toMermaid(castle).match(/xstate\.route.*/g)).toEqual(['xstate.route', 'xstate.route [hasKey] / creak']);
  });
});

test('a Mermaid text past the 50,000 characters that Mermaid takes is given whole, with a warning', () => {
  const named = (length) => createMachine({ initial: 'a', states: { a: { meta: { label: 'x'.repeat(length) } } } });
  const longest = 50_000 - (toMermaid(named(1)).length - 1);
  const [onWarning, warn] = [vi.fn(), vi.spyOn(console, 'warn').mockImplementation(() => {})];
  expect(toMermaid(named(longest), { onWarning })).toHaveLength(50_000);
  expect(onWarning).not.toHaveBeenCalled();
  expect(toMermaid(named(longest + 1), { onWarning })).toHaveLength(50_001);
  toMermaid(named(longest + 1));
  for (const { mock } of [onWarning, warn]) expect(mock.calls).toEqual([[expect.stringMatching(/50001.*maxTextSize/)]]);
  warn.mockRestore();
});
