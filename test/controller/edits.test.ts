import fc from 'fast-check';
import { Animator, parseController } from 'framechart/three';
import { Group } from 'three';
import { expect, test } from 'vitest';
import * as edits from '../../src/controller/edits/index.js';
import { graphOf } from '../../src/controller/parse-controller.js';
import { fixture } from '../three/everything.js';

const TOP = { layer: 0, path: [] };
const NAMES = ['Idle', 'Walk', 'A', 'B', '__proto__', 'a.b', 'speed'];
const TYPES = ['float', 'int', 'bool', 'trigger'];
const BLENDS = ['1d', 'simpleDirectional', 'freeformDirectional', 'freeformCartesian', 'direct', 'gait'];

function frozen(value) {
  if (Object(value) === value && !Object.isFrozen(value)) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** An edit of any kind, with its arguments picked from the controller by some numbers. */
function editOf(controller, numbers) {
  const rest = [...numbers];
  const pick = (list) => list[rest.shift() % list.length];
  const kind = rest.shift();
  const layer = pick([0, 0, ...controller.layers.keys()]);
  const top = controller.layers[edits.sourceOf(controller, layer)];
  if (!top) return () => edits.addLayer(controller, 'Base');
  const members = edits.membersOf(top);
  const machines = [[], ...members.filter(({ member }) => edits.isSubMachine(member)).map(({ path }) => path)];
  const { path, member } = pick(members) ?? {};
  const [name, into] = [pick(NAMES), pick(machines)];
  if (!member) return () => edits.addState(controller, { layer, path: [] }, { name });
  const [at, around, names] = [{ layer, path, children: [] }, { layer, path: path.slice(0, -1) }, path.slice(-1)];
  const parameter = pick(Object.keys(controller.parameters ?? {}));
  const list = pick([
    { layer, path, list: 'transitions' },
    { layer, path: into, list: 'entry' },
    { layer, path: [], list: 'anyState' },
  ]);
  const all = [
    () => edits.addState(controller, { layer, path: into }, pick([{ name }, { name, states: [] }])),
    () => edits.removeStates(controller, around, names),
    () => edits.renameState(controller, at, name),
    () => edits.moveStates(controller, around, names, into),
    () => edits.groupStates(controller, around, names, { name }),
    () => edits.duplicateStates(controller, around, names),
    () => edits.setDefault(controller, around, path),
    () => edits.placeStates(controller, around, new Map([[names[0], [kind, 2]]]), { entry: [0, kind] }),
    () =>
      edits.addTransition(
        controller,
        list,
        pick(['exit', ...members.map((each) => each.path)]),
        parameter ? { when: [edits.conditionOn(parameter, controller.parameters[parameter])] } : {},
      ),
    () => edits.redirectTransition(controller, { ...list, index: 0 }, path),
    () => edits.moveTransition(controller, { ...list, index: 0 }, 1),
    () => edits.removeTransitions(controller, [{ ...list, index: 0 }]),
    () => edits.addParameter(controller, name, { type: pick(TYPES) }),
    () => (parameter ? edits.renameParameter(controller, parameter, name) : controller),
    () => edits.setParameter(controller, parameter, { type: pick(TYPES) }),
    () => edits.removeParameter(controller, parameter),
    () => edits.moveParameter(controller, parameter, 0),
    () => edits.addLayer(controller, name),
    () => edits.removeLayer(controller, layer),
    () => edits.moveLayer(controller, layer, pick([0, 1, 9])),
    () => edits.renameLayer(controller, layer, name),
    () => edits.syncLayer(controller, layer, pick([undefined, 0, 1])),
    () =>
      edits.updateMotion(controller, at, pick([{ clip: name }, { clip: name, range: [0, 1] }, { clip: undefined }])),
    () => edits.setBlendType(controller, at, pick(BLENDS)),
    () => edits.addChild(controller, at, { clip: name }),
    () => edits.renameClips(controller, new Map([['Idle', name]])),
  ];
  return all[kind % all.length];
}

const runs = fc.array(fc.array(fc.nat(1000), { minLength: 10, maxLength: 10 }), { minLength: 5, maxLength: 40 });

test('any run of edits keeps a controller valid, gives the first document when undone, and the last when redone', () => {
  let made = 0;
  const start = fixture('controller-v1.json');
  const strafe = { type: 'gait', parameters: ['x', 'y'], children: [{ clip: 'A' }, { clip: 'B', at: [1, 0] }] };
  start.layers[0].states.push({ name: 'Strafe', rootMotion: false, blend: strafe });
  fc.assert(
    fc.property(runs, (run) => {
      const text = JSON.stringify(start);
      let history = edits.startHistory(frozen(JSON.parse(text)));
      for (const numbers of run) {
        try {
          history = edits.record(history, 'edit', frozen(editOf(history.present, numbers)()));
        } catch (error) {
          expect(error.code, error.stack).toBe('BAD_ARGUMENT');
        }
        parseController(history.present);
      }
      const last = JSON.stringify(history.present);
      made += history.past.length;
      while (history.past.length > 0) history = edits.undo(history);
      expect(JSON.stringify(history.present)).toBe(text);
      while (history.future.length > 0) history = edits.redo(history);
      expect(JSON.stringify(history.present)).toBe(last);
    }),
    { seed: 15, numRuns: 150 },
  );
  expect(made).toBeGreaterThan(1000);
});

test("renaming, moving, grouping and adding states never changes where the Animator's transitions lead", () => {
  const links = (controller) =>
    graphOf(controller)
      .layers[0].chart.links.filter(({ from, to, exit }) => from && !exit && to.kind === 'state')
      .map(({ from, to }) => `${from.tag}>${to.tag}`)
      .sort();
  let tags = 0;
  const start = edits.rewrite(fixture('controller-v1.json'), { state: (state) => ({ ...state, tag: `t${tags++}` }) });
  expect(links(start).length).toBeGreaterThan(3);
  fc.assert(
    fc.property(runs, (run) => {
      let controller = start;
      for (const [kind, ...rest] of run) {
        try {
          controller = editOf(controller, [[0, 2, 3, 4][kind % 4], ...rest])();
        } catch (error) {
          expect(error.code, error.stack).toBe('BAD_ARGUMENT');
        }
      }
      expect(links(controller)).toEqual(links(start));
    }),
    { seed: 16, numRuns: 100 },
  );
});

const small = frozen({
  version: 1,
  parameters: { go: { type: 'trigger' }, v: { type: 'float' } },
  layers: [
    {
      name: 'Base',
      anyState: [{ to: 'B', when: [['v', '>', 1], ['go']] }],
      states: [
        { name: 'A', speedParameter: 'v', transitions: [{ to: 'B', when: [['go']], exitTime: 1 }] },
        { name: 'B', blend: { type: '1d', parameter: 'v', children: [] } },
      ],
    },
    { name: 'Copy', sync: { layer: 'Base', motions: [{ state: 'B' }] } },
  ],
});

test('a new name for a state, a parameter or a layer follows through to every use', () => {
  const renamed = edits.renameLayer(
    edits.renameParameter(edits.renameState(small, { layer: 0, path: ['B'] }, 'Z'), 'v', 'w'),
    0,
    'Legs',
  );
  expect(JSON.stringify(renamed)).toBe(
    JSON.stringify(small).replaceAll('"B"', '"Z"').replaceAll('"v"', '"w"').replaceAll('"Base"', '"Legs"'),
  );
  expect(() => edits.renameState(small, { layer: 0, path: ['B'] }, 'A')).toThrow('Another state here is called "A"');
});

test('removing a state takes its transitions, and removing a parameter mutes those that had no other condition', () => {
  expect(edits.removeStates(small, TOP, ['B']).layers).toEqual([
    { name: 'Base', states: [{ name: 'A', speedParameter: 'v' }] },
    { name: 'Copy', sync: { layer: 'Base' } },
  ]);
  const [base] = edits.removeParameter(small, 'go').layers;
  expect([base.anyState, base.states[0].transitions]).toEqual([
    [{ to: 'B', when: [['v', '>', 1]] }],
    [{ to: 'B', exitTime: 1, mute: true }],
  ]);
  expect(() => edits.removeParameter(small, 'v')).toThrow('The blend tree in "B" reads "v"');
});

test('the state that a layer starts in is the same after it has been put in a sub-machine', () => {
  const grouped = edits.groupStates(small, TOP, ['A'], { name: 'G' });
  expect(new Animator(new Group(), [], grouped, { onWarning() {} }).current().path).toEqual(['G', 'A']);
});

test('a mask is the shortest that lets the ticked nodes move, and keeps the names of other models', () => {
  const maskOf = ([hips, chest, arm], from = small) => {
    const roots = [
      {
        name: 'hips',
        on: hips,
        children: [{ name: 'chest', on: chest, children: [{ name: 'arm', on: arm, children: [] }] }],
      },
    ];
    const { mask, maskExclude } = edits.setMask(from, 0, roots, (name) => name === 'tail').layers[0];
    return [mask, maskExclude];
  };
  expect(maskOf([true, true, true])).toEqual([undefined, undefined]);
  expect(maskOf([true, true, false])).toEqual([undefined, ['arm']]);
  expect(maskOf([true, false, true])).toEqual([['hips', 'arm'], ['chest']]);
  expect(maskOf([false, true, true], edits.updateLayer(small, 0, { mask: ['tail'] }))).toEqual([
    ['tail', 'chest'],
    undefined,
  ]);
});

test("a new import of a file keeps the user's edits, and gives a copied state its clip's new name", () => {
  const at = { layer: 0, path: ['A'], children: [] };
  const base = edits.updateMotion(small, at, { clip: 'A' });
  const theirs = edits.updateMotion(small, at, { clip: 'Slash', loop: false });
  const mine = edits.duplicateStates(edits.updateState(base, at, { speed: 2 }), TOP, ['A']);
  expect(edits.merged(base, theirs, mine).layers[0].states).toMatchObject([
    { name: 'A', clip: 'Slash', loop: false, speed: 2 },
    { name: 'B' },
    { name: 'A 2', clip: 'Slash' },
  ]);
});

test('a 1D tree that is made 2D keeps its children along the axis of its parameter', () => {
  const at = { layer: 0, path: ['B'], children: [] };
  const line = edits.addChild(edits.addChild(small, at, { clip: 'Idle' }), at, { clip: 'Run' });
  expect(edits.motionAt(edits.setBlendType(line, at, 'freeformCartesian'), at).blend).toMatchObject({
    parameters: ['v', 'blend'],
    children: [{ at: [0, 0] }, { at: [1, 0] }],
  });
});

const B = { layer: 0, path: ['B'], children: [] };

test('a gait tree keeps the clips and axes of the tree that it was, and leaves their places to be measured', () => {
  const line = edits.addChild(small, B, { clip: 'Walk' });
  const gait = (from) => edits.addChild(edits.setBlendType(from, B, 'gait'), B, { clip: 'Run' });
  const children = [{ clip: 'Walk' }, { clip: 'Run' }];
  expect(edits.motionAt(gait(line), B).blend).toEqual({ type: 'gait', parameter: 'v', children });
  const strafing = edits.renameParameter(gait(edits.setBlendType(line, B, 'freeformCartesian')), 'blend', 'z');
  expect(edits.motionAt(strafing, B).blend).toEqual({ type: 'gait', parameters: ['v', 'z'], children });
  expect(() => edits.removeParameter(strafing, 'z')).toThrow('The blend tree in "B" reads "z"');
});

test('no edit puts a tree inside a gait tree', () => {
  const child = { ...B, children: [0] };
  const line = edits.addChild(small, B, { clip: 'Walk' });
  const gait = edits.setBlendType(line, B, 'gait');
  for (const edit of [
    () => edits.setBlendType(gait, child, '1d'),
    () => edits.addChild(gait, B, { blend: { type: 'direct', children: [] } }),
    () => edits.setBlendType(edits.setBlendType(line, child, '1d'), B, 'gait'),
  ])
    expect(edit).toThrow('holds no trees');
});

test.each([
  [{ at: 0.2 }, 0.5, { at: 0.5 }],
  [{ at: 0.2, until: 0.4 }, 0.5, { at: 0.5, until: 0.7 }],
  [{ at: 0.2, until: 0.4 }, 0.9, { at: 0.8, until: 1 }],
  [{ at: 0.3, until: 0.3 }, 0.1234, { at: 0.123, until: 0.123 }],
  [{ at: 0.9, until: 0.1 }, 0.85, { at: 0.85, until: 0.05 }],
  [{ at: 0.9, until: 0.1 }, 0.5, { at: 0.5, until: 0.7 }],
])('the event %j, moved to %d, is %j', (event, at, moved) => {
  expect(edits.moveEvent(event, at)).toEqual(moved);
});

test.each([
  [{ at: 0.5 }, [0.5, 1.5], { at: 0.5 }],
  [{ at: 0.3, until: 0.6 }, [0.5, 1.5], { at: 0.1, until: 0.7 }],
  [{ at: 0.3, until: 0.6 }, [0, 1], { at: 0.6, until: 1 }],
  [{ at: 0.8, until: 0.2 }, [0, 1], { at: 1, until: 0.4 }],
  [{ at: 0.8, until: 0.2 }, [0, 0.3], { at: 0, until: 1 }],
])('the event %j of a clip of two seconds, cut to %j, is %j', (event, range, moved) => {
  expect(edits.recutEvent(event, [0, 2], range)).toEqual(moved);
});
