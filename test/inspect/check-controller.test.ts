import { check } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { Object3D } from 'three';
import { expect, test } from 'vitest';

const parameters = { speed: { type: 'float' }, n: { type: 'int' }, go: { type: 'trigger' }, dead: { type: 'bool' } };
const controller = (states, layer) => ({ version: 1, parameters, layers: [{ name: 'Base', states, ...layer }] });
const found = (states, layer) =>
  check(controller(states, layer))
    .filter(({ code }) => code !== 'UNUSED_PARAMETER')
    .map(({ severity, code, path }) => `${severity} ${code} ${path.join('.')}`.trim());
const state = (name, ...transitions) => ({ name, transitions });
const to = (name, ...when) => ({ to: name, when });
const home = { to: 'A', exitTime: 1 };
const go = ['go'];
const dead = ['dead'];

test("the design's controller passes", () => {
  const children = [
    { clip: 'Idle', at: 0 },
    { clip: 'Run', at: 4 },
  ];
  const states = [
    { name: 'Move', blend: { type: '1d', parameter: 'speed', children }, transitions: [to('Attack', go)] },
    { name: 'Attack', clip: 'Chop', loop: false, transitions: [{ to: 'Move', exitTime: 1, duration: 0.2 }] },
    { name: 'Die', clip: 'Death', loop: false },
  ];
  const { n: _, ...used } = parameters;
  expect(check({ ...controller(states, { anyState: [to('Die', ['dead', '==', true])] }), parameters: used })).toEqual(
    [],
  );
});

// biome-ignore format: one case a line
test.each([
  ['a state joined to nothing', [state('A', to('B', go)), state('B', home), state('C')], {}, ['warning UNREACHABLE_STATE C']],
  ['a state that only play reaches, as no fault', [state('A'), state('Hit', { to: 'Up', exitTime: 1 }), state('Up', home)], {}, ['info UNREACHABLE_STATE Hit']],
  ['the states of a layer that never leaves its start, as no fault', [state('A'), state('B', to('C', go)), state('C')], {}, ['info UNREACHABLE_STATE B', 'info UNREACHABLE_STATE C']],
  ['a dead end', [state('A', to('B', go)), state('B')], {}, ['warning DEAD_END B']],
  ['a dead end in a sub-machine', [state('A', to('M', go)), { name: 'M', states: [state('B')] }], {}, ['warning DEAD_END M.B']],
  ['a narrower condition after a wider', [state('A', to('B', ['speed', '>', 1]), to('C', ['speed', '>=', 3], go)), state('B', home), state('C', home)], {}, ['warning HIDDEN_TRANSITION A', 'warning UNREACHABLE_STATE C']],
  ['a later exit time after an earlier', [state('A', to('B', go)), state('B', { to: 'A', exitTime: 0.5 }, { ...home, when: [go] })], {}, ['warning HIDDEN_TRANSITION B']],
  ['a transition that Any State always takes first', [state('A', to('B', dead)), state('B', home)], { anyState: [to('B', dead)] }, ['warning HIDDEN_TRANSITION A']],
  ['an Entry route after one with no condition', [state('A', to('M', go)), { name: 'M', entry: [to('B'), to('B', dead)], states: [state('B', home)] }], {}, ['warning HIDDEN_TRANSITION M']],
  ['no condition and no exit time', [state('A', to('B', go)), state('B', to('A'), home)], {}, ['warning IMPOSSIBLE_TRANSITION B']],
  ['conditions that no int meets', [state('A', to('B', go)), state('B', to('A', ['n', '>', 1], ['n', '<', 2]), home)], {}, ['warning IMPOSSIBLE_TRANSITION B']],
  ['nothing in a layer with no transitions', [state('A'), state('B')], {}, []],
  ['nothing in tagged states', [state('A', to('B', go)), { name: 'B', tag: 'terminal' }, { name: 'C', tag: 'play' }], {}, []],
  ['nothing in an opening sequence', [state('A', { to: 'B', exitTime: 1 }), state('B')], {}, []],
  ['nothing in a narrower condition before a wider', [state('A', to('B', ['speed', '>', 3]), to('B', ['speed', '>', 1], ['speed', '<', 2])), state('B', home, to('A', go))], {}, []],
  ['nothing in Entry and Exit routes', [state('A', to('M', go)), { name: 'M', entry: [to('C', dead)], transitions: [to('D', dead)], states: [state('B', { exit: true, exitTime: 1 }), state('C', home)] }, state('D', home)], {}, []],
  ['nothing in a muted transition', [state('A', { ...to('B', go), mute: true }, to('B', go)), state('B', home)], {}, []],
])('it finds %s', (_, states, layer, expected) => {
  expect(found(states, layer)).toEqual(expected);
});

test('a parameter is unused only if no condition, tree or state of any layer reads it', () => {
  const names = ['x', 'y', 'rate', 'muted', 'synced', 'spare'];
  const blend = { type: 'freeformCartesian', parameters: ['x', 'y'], children: [] };
  const transitions = [{ to: 'A', when: [['muted', '>', 0]], mute: true }];
  const motions = [{ state: 'A', blend: { type: 'direct', children: [{ parameter: 'synced' }] } }];
  const layers = [
    { name: 'Base', states: [{ name: 'A', blend, speedParameter: 'rate', mirrorParameter: 'left', transitions }] },
    { name: 'Limp', sync: { layer: 0, motions } },
  ];
  const floats = Object.fromEntries(names.map((name) => [name, { type: 'float' }]));
  expect(check({ version: 1, parameters: { ...floats, left: { type: 'bool' } }, layers })).toMatchObject([
    { code: 'UNUSED_PARAMETER', path: ['spare'] },
  ]);
});

test("an unread float is only worth a note, since a constraint's weight may name it", () => {
  const parameters = { aiming: { type: 'float' }, dead: { type: 'bool' } };
  expect(check({ ...controller([state('A')]), parameters })).toMatchObject([
    { code: 'UNUSED_PARAMETER', path: ['dead'], severity: 'warning' },
    { code: 'UNUSED_PARAMETER', path: ['aiming'], severity: 'info', message: expect.stringContaining('weight') },
  ]);
});

test('a running Animator gives the findings of its controller', () => {
  const faulty = controller([state('A', to('B', go)), state('B')]);
  expect(check(new Animator(new Object3D(), [], faulty))).toEqual(check(faulty));
  expect(check(faulty)).toHaveLength(4);
});

test('a controller that names a missing state is refused, as an Animator would refuse it', () => {
  expect(() => check(controller([state('A', to('Z', go))]))).toThrow(/there is no state "Z"/);
});

test('a controller with gait trees, windows, inertial fades and root motion by state has only its real faults', () => {
  const float = { type: 'float' };
  const children = [{ clip: 'Walk', events: [{ at: 0.9, until: 0.1, name: 'step' }] }];
  const fade = { exitTime: 1, duration: 0.2, inertial: true };
  const states = [
    { name: 'A', blend: { type: 'gait', parameter: 'speed', children }, transitions: [{ to: 'B', ...fade }] },
    {
      name: 'B',
      rootMotion: false,
      blend: { type: 'gait', parameters: ['x', 'z'], children },
      transitions: [{ to: 'A', ...fade }],
    },
  ];
  const findings = check({ ...controller(states), parameters: { speed: float, x: float, z: float, spare: float } });
  expect(findings.map(({ code, path }) => [code, ...path])).toEqual([['UNUSED_PARAMETER', 'spare']]);
});
