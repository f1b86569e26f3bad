import { readFileSync } from 'node:fs';
import { importController } from 'framechart/unity';
import { describe, expect, test } from 'vitest';
import { assetsIn, fixtures, play, shake } from './play.js';
import {
  asset,
  blendTree,
  clip,
  controller,
  file,
  layer,
  machine,
  mask,
  meta,
  object,
  oneLayer,
  parameter,
  ref,
  route,
  state,
  transition,
} from './unity-writer.js';

const guard = () => importController(readFileSync(`${fixtures}/Guard.controller`), { assets: assetsIn(fixtures) });

/** Imports, proves that the result runs, and gives its first layer's states. */
function convert(text, options?) {
  const { controller, warnings } = importController(text, options);
  shake(controller, 30);
  return { controller, warnings, layer: controller.layers[0], states: controller.layers[0].states };
}

const withTransition = (when, fields?) =>
  convert(oneLayer(machine(1, 'Base', [2, 3]), state(2, 'A', [4]), state(3, 'B'), transition(4, 3, when, fields)));
const withTree = (...trees) =>
  convert(oneLayer(machine(1, 'Base', [2]), state(2, 'A', [], { m_Motion: ref(10) }), ...trees));

describe('a whole controller', () => {
  test('is carried over with its names, nesting, timing, clips and mask', () => {
    const step = { clip: 'Walk', loop: true, events: [{ at: 0.25, name: 'Step', argument: 0.5 }] };
    const children = [
      { at: 0, clip: 'Idle', loop: true },
      { at: 1.5, ...step },
      { at: 4, clip: 'Run', loop: true, timeScale: 1.25, cycleOffset: 0.5 },
    ];
    const slash = {
      name: 'Slash',
      tag: 'attack',
      clip: 'Attack1',
      loop: false,
      speed: 1.5,
      events: [
        { at: 0.25, name: 'Whoosh', argument: 'steel' },
        { at: 0.5, name: 'Hit', argument: 12 },
      ],
      transitions: [
        {
          to: 'Thrust',
          when: [['Attack']],
          exitTime: 0.5,
          duration: 0.1,
          offset: 0.2,
          interruption: 'destination',
          orderedInterruption: false,
        },
        { exit: true, exitTime: 1, duration: 0.25, normalizedDuration: true },
      ],
    };
    const thrust = {
      name: 'Thrust',
      clip: 'Attack2',
      loop: false,
      speedParameter: 'Haste',
      transitions: [{ exit: true, exitTime: 0.9, duration: 0.2 }],
    };
    expect(guard().controller).toStrictEqual({
      version: 1,
      name: 'Guard',
      parameters: {
        Speed: { type: 'float' },
        Haste: { type: 'float', default: 1 },
        Weapon: { type: 'int' },
        Attack: { type: 'trigger' },
        Blocking: { type: 'bool' },
        Dead: { type: 'bool' },
      },
      layers: [
        {
          name: 'Base Layer',
          initial: 'Move',
          anyState: [{ to: '倒下', when: [['Dead', '==', true]], duration: 0.1 }],
          states: [
            {
              name: 'Move',
              blend: { type: '1d', name: 'Gait', events: 'all', parameter: 'Speed', children },
              transitions: [{ to: 'Combat', when: [['Attack']], duration: 0.1 }],
            },
            {
              name: '倒下',
              clip: 'Die',
              loop: false,
              transitions: [{ to: [], when: [['Dead', '==', false]], duration: 0 }],
            },
            {
              name: 'Combat',
              initial: 'Slash',
              entry: [{ to: 'Thrust', when: [['Weapon', '==', 1]] }],
              states: [slash, thrust],
              transitions: [{ to: 'Move' }],
            },
          ],
        },
        {
          name: 'Arms',
          weight: 1,
          mask: ['chest'],
          maskExclude: ['head'],
          maskTransformsOnly: true,
          initial: 'Free',
          states: [
            { name: 'Free', transitions: [{ to: 'Block', when: [['Blocking', '==', true]], duration: 0.1 }] },
            {
              name: 'Block',
              clip: 'Defend',
              loop: true,
              transitions: [{ to: 'Free', when: [['Blocking', '==', false]], duration: 0.1 }],
            },
          ],
        },
        {
          name: 'Wounded',
          weight: 0,
          states: [],
          sync: { layer: 0, timing: true, motions: [{ state: 'Move', ...step }] },
        },
      ],
    });
    expect(guard().warnings).toEqual([expect.stringMatching(/^Layer "Base Layer", state "Combat\/Slash": a script/)]);
  });

  test('plays: through a sub-machine with its events, out by its Exit, and back up to the layer', () => {
    const { animator } = play(guard().controller, { Attack1: 1.5 });
    const events = [];
    animator.addEventListener('event', (event) => events.push([event.name, event.argument]));
    const stateAfter = (steps) => {
      for (let step = 0; step < steps; step++) animator.update(0.05);
      return animator.current(0).name;
    };
    animator.setTrigger('Attack');
    expect([stateAfter(19), stateAfter(3), stateAfter(10)]).toEqual(['Slash', 'Move', 'Move']);
    expect(events).toEqual([
      ['Whoosh', 'steel'],
      ['Hit', 12],
    ]);
    animator.setInteger('Weapon', 1);
    animator.setTrigger('Attack');
    expect(stateAfter(1)).toBe('Thrust');
    animator.setBool('Dead', true);
    expect(stateAfter(5)).toBe('倒下');
    animator.setBool('Dead', false);
    expect(stateAfter(1)).toBe('Move');
  });

  test('runs 10,000 updates with random parameters, and reaches every state', () => {
    expect(shake(guard().controller, 10_000).map((states) => states.size)).toEqual([4, 2, 4]);
  });

  test('has parameters and states even when the file has none', () => {
    const { controller: made, warnings } = convert(file(controller([], [layer('Base', 0)])));
    expect(made).toStrictEqual({ version: 1, name: 'Test', parameters: {}, layers: [{ name: 'Base', states: [] }] });
    expect(warnings).toEqual([]);
    expect(convert(file(controller([], []))).warnings).toEqual([expect.stringContaining('no layers')]);
  });
});

describe('transitions', () => {
  test.each([
    [{ m_Solo: 1 }, { solo: true }],
    [{ m_Mute: 1 }, { mute: true }],
    [{ m_InterruptionSource: 1 }, { interruption: 'source' }],
    [{ m_InterruptionSource: 3 }, { interruption: 'sourceThenDestination' }],
    [{ m_InterruptionSource: 4 }, { interruption: 'destinationThenSource' }],
    [{ m_HasExitTime: 1, m_ExitTime: '.25' }, { exitTime: 0.25 }],
    [{ m_HasExitTime: 1, m_ExitTime: '2.5E-10' }, { exitTime: 2.5e-10 }],
  ])('%j becomes %j', (fields, made) => {
    const { states, warnings } = withTransition([['go', 'if']], fields);
    expect(states[0].transitions).toStrictEqual([{ to: 'B', when: [['go']], duration: 0, ...made }]);
    expect(warnings).toEqual([]);
  });

  test.each([
    [{ m_TransitionDuration: 'NaN' }, { duration: 0 }],
    [{ m_TransitionDuration: -1 }, { duration: 0 }],
    [{ m_TransitionOffset: '-Infinity' }, { duration: 0 }],
    [{ m_HasExitTime: 1, m_ExitTime: 'Infinity' }, { mute: true }],
    [{ m_InterruptionSource: 9 }, { duration: 0 }],
  ])('%j becomes %j, with a warning', (fields, made) => {
    const { states, warnings } = withTransition([['go', 'if']], fields);
    expect(states[0].transitions[0]).toMatchObject(made);
    expect(warnings).toEqual([expect.stringContaining('state "A"')]);
  });

  test.each([
    [
      ['x', 'if'],
      ['x', '!=', 0],
    ],
    [
      ['n', 'ifNot'],
      ['n', '==', 0],
    ],
    [
      ['x', '==', 2],
      ['x', '==', 2],
    ],
    [
      ['on', '>', 0.5],
      ['on', '==', true],
    ],
    [
      ['on', '!=', 1],
      ['on', '==', false],
    ],
    [['go', '>', 0], ['go']],
  ])('the condition %j on a retyped parameter is read as %j, with a warning', (when, condition) => {
    const { states, warnings } = withTransition([when]);
    expect(states[0].transitions).toStrictEqual([{ to: 'B', when: [condition], duration: 0 }]);
    expect(warnings).toEqual([expect.stringContaining('does not offer')]);
  });

  test.each([[['gone', 'if']], [['go', 'ifNot']], [['on', '>', 5]], [['x', '>', 'NaN']]])(
    'one with the condition %j is kept muted, so that its other conditions cannot take it alone',
    (when) => {
      const { states, warnings } = withTransition([when, ['n', '==', 0]]);
      expect(states[0].transitions).toStrictEqual([{ to: 'B', when: [['n', '==', 0]], mute: true, duration: 0 }]);
      expect(warnings).toEqual([expect.stringMatching(/state "A": the transition to "B" .*muted/)]);
    },
  );

  test('odd thresholds survive JSON and the Animator', () => {
    const { states } = withTransition([
      ['x', '<', 'Infinity'],
      ['n', '>', 0.5],
      ['x', '>', '-0'],
    ]);
    expect(states[0].transitions[0].when).toEqual([
      ['x', '<', 3.4028235e38],
      ['n', '>', 0.5],
      ['x', '>', 0],
    ]);
  });

  test('those to deleted states or other layers, and those that are missing or stripped, are left out aloud', () => {
    const stripped = '--- !u!1101 &6 stripped\nAnimatorStateTransition:\n  m_PrefabInstance: {fileID: 0}\n';
    const { states, warnings } = convert(
      oneLayer(
        machine(1, 'Base', [2, 77]),
        state(2, 'A', [4, 5, 6, 7]),
        state(3, 'Orphan'),
        transition(4, 0),
        transition(7, 3),
        stripped,
      ),
    );
    expect(states).toEqual([{ name: 'A' }]);
    expect(warnings.map((warning) => /file id \d+|deleted/.exec(warning)[0])).toEqual([
      'file id 77',
      'deleted',
      'file id 5',
      'file id 6',
    ]);
  });

  test("a sub-machine's Any State transitions join the layer's, and may re-enter", () => {
    const { layer } = convert(
      oneLayer(
        machine(1, 'Base', [2], [3], { m_AnyStateTransitions: [ref(5)] }),
        machine(3, 'Sub', [4], [], { m_AnyStateTransitions: [ref(6)] }),
        ...[state(2, 'A'), state(4, 'B'), transition(5, 2, [['go', 'if']]), transition(6, 4, [['on', 'if']])],
      ),
    );
    expect(layer.anyState).toMatchObject([
      { to: 'A', reenter: true },
      { to: 'B', reenter: true },
    ]);
  });

  test('Any State and Entry may lead to Exit, a default state may lie outside, and routes may go round', () => {
    const { controller } = convert(
      oneLayer(
        machine(1, 'Base', [2], [3, 8], { m_AnyStateTransitions: [ref(5)], m_EntryTransitions: [ref(10)] }),
        machine(3, 'Sub', [4], [], { m_DefaultState: ref(2), m_EntryTransitions: [ref(6)] }),
        machine(8, 'Empty', []),
        ...[
          state(2, 'A', [7, 9]),
          state(4, 'B'),
          transition(5, 'exit', [['go', 'if']]),
          route(6, 'exit', [['on', 'if']]),
        ],
        ...[transition(7, { machine: 3 }, [['x', '>', 0]]), transition(9, { machine: 8 }, [['n', '==', 1]])],
        route(10, { machine: 3 }),
      ),
    );
    expect([...shake(controller, 500)[0]]).toEqual(['A']);
  });
});

describe('names', () => {
  test('names that repeat in other machines are told apart by path, and dots and slashes are never split', () => {
    const { controller, states } = convert(
      oneLayer(
        machine(1, 'Base', [2, 5], [3]),
        machine(3, 'a/b.c', [4]),
        state(2, 'Idle', [6]),
        state(4, 'Idle', [7]),
        state(5, 'x.y/z'),
        transition(6, 4, [['go', 'if']]),
        transition(7, 5, [['go', 'if']]),
      ),
    );
    expect(states[0].transitions[0].to).toEqual(['a/b.c', 'Idle']);
    expect([...shake(controller, 100)[0]]).toEqual(['Idle', 'x.y/z']);
  });

  test('siblings of one name are numbered, without taking a third one’s name', () => {
    const { states, warnings } = convert(
      oneLayer(
        machine(1, 'Base', [2, 3, 4], [5]),
        state(2, 'A', [6]),
        state(3, 'A'),
        state(4, 'A (2)'),
        machine(5, 'A', []),
        transition(6, 3, [['go', 'if']]),
      ),
    );
    expect(states.map(({ name }) => name)).toEqual(['A', 'A (3)', 'A (2)', 'A (4)']);
    expect(states[0].transitions[0].to).toBe('A (3)');
    expect(warnings).toHaveLength(2);
  });

  test('a repeated parameter keeps its first type, and layers may share a name and a machine', () => {
    const parameters = [
      parameter('a', 'int', { m_DefaultInt: -3 }),
      parameter('a', 'bool'),
      parameter('b', 'bool', { m_DefaultBool: 1 }),
    ];
    const layers = [layer('L', 1), layer('L', 1, { m_BlendingMode: 1, m_DefaultWeight: 0.5 })];
    const { controller: made, warnings } = convert(
      file(controller(parameters, layers), machine(1, 'L', [2]), state(2, 'A')),
    );
    expect(made.parameters).toEqual({ a: { type: 'int', default: -3 }, b: { type: 'bool', default: true } });
    expect(made.layers[1]).toEqual({
      name: 'L',
      weight: 0.5,
      blending: 'additive',
      initial: 'A',
      states: [{ name: 'A' }],
    });
    expect(warnings).toEqual([expect.stringContaining('"a" is declared more than once')]);
  });

  test('a machine that holds itself is cut there', () => {
    const { states, warnings } = convert(
      oneLayer(machine(1, 'Base', [2], [3]), machine(3, 'Sub', [], [1, 3]), state(2, 'A')),
    );
    expect(states[1]).toEqual({ name: 'Sub', states: [] });
    expect(warnings).toHaveLength(2);
  });
});

describe('blend trees', () => {
  test.each([
    [1, 'simpleDirectional'],
    [2, 'freeformDirectional'],
    [3, 'freeformCartesian'],
  ])('type %i is %s', (number, type) => {
    const { states } = withTree(blendTree(10, number, [{ m_Position: '{x: -1, y: .5}', m_TimeScale: -1 }]));
    expect(states[0].blend).toEqual({
      type,
      name: 'Tree',
      events: 'all',
      parameters: ['x', 'y'],
      children: [{ at: [-1, 0.5], timeScale: -1 }],
    });
  });

  test('a tree shared by two children appears in both, and one that holds itself is cut there', () => {
    const { states, warnings } = withTree(
      blendTree(10, 4, [{ m_Motion: ref(11) }, { m_Motion: ref(11), m_DirectBlendParameter: 'y' }], {
        m_NormalizedBlendValues: 1,
      }),
      blendTree(11, 0, [{ m_Motion: ref(10), m_Threshold: 2 }]),
    );
    const blend = { type: '1d', name: 'Tree', events: 'all', parameter: 'x', children: [{ at: 2 }] };
    expect(states[0].blend).toEqual({
      type: 'direct',
      name: 'Tree',
      events: 'all',
      normalize: true,
      children: [
        { parameter: 'x', blend },
        { parameter: 'y', blend },
      ],
    });
    expect(warnings).toEqual([expect.stringContaining('holds itself')]);
  });

  test('a deleted or retyped blend parameter is replaced by a new float', () => {
    const { controller, states, warnings } = withTree(
      blendTree(10, 3, [], { m_BlendParameter: 'gone', m_BlendParameterY: 'on' }),
    );
    expect(states[0].blend.parameters).toEqual(['gone', 'on (2)']);
    expect(controller.parameters).toMatchObject({
      gone: { type: 'float' },
      on: { type: 'bool' },
      'on (2)': { type: 'float' },
    });
    expect(warnings).toHaveLength(2);
  });

  test('a tree in another file is read from the assets, with its own file ids, and a clip stands in without them', () => {
    const text = oneLayer(machine(1, 'Base', [2]), state(2, 'A', [], { m_Motion: asset('b1', 20600000) }));
    const assets = {
      'Gait.asset': file(blendTree(20600000, 0, [{ m_Motion: ref(2) }]), clip('Inner', 1, false, [], 2)),
      'Gait.asset.meta': meta('b1'),
    };
    expect(convert(text, { assets }).states[0].blend.children).toEqual([{ at: 0, clip: 'Inner', loop: false }]);
    expect(convert(text).states).toEqual([{ name: 'A', clip: 'A' }]);
    expect(convert(text).warnings).toEqual([expect.stringMatching(/state "A": .* stands in for a blend tree/)]);
  });
});

describe('what cannot be carried over', () => {
  test.each([
    [{ m_IKOnFeet: 1 }, /Foot IK/],
    [{ m_MirrorParameterActive: 1, m_MirrorParameter: 'x' }, /mirror parameter "x" is a float/],
    [{ m_WriteDefaultValues: 0 }, /Write Defaults/],
    [{ m_Speed: 'NaN' }, /m_Speed is NaN/],
    [{ m_Motion: ref(99) }, /motion \(file id 99\) is missing/],
    [{ m_TimeParameterActive: 1, m_TimeParameter: 'on' }, /time parameter "on" is a bool/],
    [{ m_SpeedParameterActive: 1, m_SpeedParameter: 'gone' }, /speed parameter "gone" does not exist/],
    [{ m_StateMachineBehaviours: [ref(9)] }, /the script "Footsteps"/],
  ])('%j gets one warning that names every state that has it', (fields, pattern) => {
    // A script's own fields need not even be YAML.
    const script = object(114, 9, 'MonoBehaviour', { m_Script: asset('d1', 11500000, 3), text: '[: {' });
    const text = oneLayer(machine(1, 'Base', [2, 3]), state(2, 'A', [], fields), state(3, 'B', [], fields), script);
    const { warnings } = convert(text, { assets: [['Code/Footsteps.cs.meta', meta('d1')]] });
    expect(warnings).toEqual([expect.stringMatching(/^Layer "Base", states "A", "B": /)]);
    expect(warnings[0]).toMatch(pattern);
  });

  test('time and cycle offset parameters are carried over, and only while active', () => {
    const fields = {
      m_TimeParameterActive: 1,
      m_TimeParameter: 'x',
      m_SpeedParameter: 'y',
      m_CycleOffsetParameterActive: 1,
      m_CycleOffsetParameter: 'y',
    };
    const { states } = convert(
      oneLayer(
        machine(1, 'Base', [2, 3]),
        state(2, 'A', [], fields),
        state(3, 'B', [], { m_CycleOffset: 0.5, m_Speed: -1 }),
      ),
    );
    expect(states).toEqual([
      { name: 'A', timeParameter: 'x', cycleOffsetParameter: 'y' },
      { name: 'B', cycleOffset: 0.5, speed: -1 },
    ]);
  });

  test.each([
    [{ m_IKPass: 1 }, /IK Pass/],
    [{ m_Mask: asset('c9', 31900000) }, /Avatar Mask .* was not found/],
    [
      { m_Mask: asset('c1', 31900000) },
      /humanoid part of the mask "Upper" \(body, head\) is left out for its transforms/,
    ],
    [{ m_SyncedLayerIndex: 7 }, /layer 7, which does not exist/],
    [{ m_SyncedLayerIndex: 1 }, /is synced too/],
    [{ m_SyncedLayerIndex: 0, m_Motions: [{ m_State: ref(99), m_Motion: asset(1) }] }, /state that is deleted/],
    [
      { m_SyncedLayerIndex: 0, m_Behaviours: [{ m_State: ref(2), m_StateMachineBehaviours: [ref(9)] }] },
      /state "A": a script/,
    ],
    [{ m_DefaultWeight: 3 }, /so 1 is used/],
  ])('a layer with %j gets a warning that names it', (fields, pattern) => {
    const text = file(
      controller([], [layer('Base', 1), layer('Top', 0, fields)]),
      machine(1, 'Base', [2]),
      state(2, 'A'),
    );
    const humanoid = `00000000${'01000000'.repeat(2)}${'00000000'.repeat(10)}`;
    const { warnings } = convert(text, {
      assets: { 'U.mask': file(mask({ tail: 0 }, humanoid)), 'U.mask.meta': meta('c1') },
    });
    expect(warnings).toEqual([expect.stringMatching(/^Layer "Top"/)]);
    expect(warnings[0]).toMatch(pattern);
  });
});
