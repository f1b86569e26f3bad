import { importController } from 'framechart/unity';
import { expect, test } from 'vitest';
import { asset, blendTree, clip, event, file, guid, machine, meta, oneLayer, ref, state } from './unity-writer.js';

/** Imports states A, B, C... that play these motions. */
function playing(motions, options?, ...objects) {
  const states = motions.map((m_Motion, index) => state(index + 2, 'ABCDEF'[index], [], { m_Motion }));
  const text = oneLayer(
    machine(
      1,
      'Base',
      motions.map((_, index) => index + 2),
    ),
    ...states,
    ...objects,
  );
  const { controller, warnings } = importController(text, options);
  return { states: controller.layers[0].states, clips: controller.layers[0].states.map(({ clip }) => clip), warnings };
}

const anim = (seed, name, ...rest) => [
  [`${seed}/${name}.anim`, file(clip(name, ...rest))],
  [`${seed}/${name}.anim.meta`, meta(seed)],
];
const model = (seed, name, fields) => [
  `${name}.fbx.meta`,
  meta(seed, { ModelImporter: { serializedVersion: 22, ...fields } }),
];

test('a clip that no file names is named after its first state, with a warning that gives its reference', () => {
  const { states, clips, warnings } = playing(
    [asset(1), asset(1), ref(20)],
    {},
    blendTree(20, 0, [{ m_Motion: asset(2) }]),
  );
  expect(clips).toEqual(['A', 'A', undefined]);
  expect(states[2].blend.children[0].clip).toBe('C 1');
  expect(warnings).toHaveLength(2);
  expect(warnings[0]).toMatch(new RegExp(`state "A": the clip "A" is named after its state.*${guid(1)}:7400000`));
});

test('the mapping renames clips by name, by guid, or by guid and file id, and an unused key is reported', () => {
  const clips = { A: 'Idle', [guid(2)]: 'Run', [`${guid(2)}:7400002`]: 'Walk', Chop: 'Run', Typo: 'x' };
  const made = playing([asset(1), asset(2), asset(2, 7400002), asset(3)], { clips, assets: anim(3, 'Chop', 1, true) });
  expect(made.clips).toEqual(['Idle', 'Run', 'Walk', 'Run']);
  expect(made.warnings.filter((warning) => /named after|mapping/.test(warning))).toEqual([
    expect.stringContaining('"Typo"'),
  ]);
});

test('different clips never share a name, and a name from a file outranks one from a state', () => {
  const assets = [...anim(2, 'A', 1, true), ...anim(3, 'A', 1, false)];
  expect(playing([asset(1), asset(2), asset(3)], { assets }).clips).toEqual(['A (3)', 'A', 'A (2)']);
});

test("an .anim's events are normalised, and what they cannot keep is reported", () => {
  const events = [
    event(0, 'Start'),
    event(2, 'End', { data: 'a: b', intParameter: 3 }),
    event(1, ''),
    event(5, 'Late'),
    event(1, 'Spawn', { objectReferenceParameter: asset(9) }),
  ];
  const { states, warnings } = playing([asset(1)], { assets: new Map(anim(1, 'Cast', 2, false, events)) });
  expect(states[0].events).toEqual([
    { at: 0, name: 'Start' },
    { at: 1, name: 'End', argument: 'a: b' },
    { at: 0.5, name: 'Spawn' },
  ]);
  expect(warnings.join()).toMatch(/second argument, 3.*no function.*"Late" outside.*"Spawn" an object/);
});

test('an event on a clip of no length is at its start', () => {
  expect(playing([asset(1)], { assets: anim(1, 'Pose', 0, false, [event(0, 'Now')]) }).states[0].events).toEqual([
    { at: 0, name: 'Now' },
  ]);
});

test("a model's clips are found by its name table, by their own id, or by the hash of their name or take", () => {
  // The hashes are the reference xxHash's.
  const long = 'Armature|Armature|A very long take name, over two stripes';
  const assets = [
    model(1, 'Hero', {
      internalIDToNameTable: [
        { first: { 1: -5 }, second: 'Hips' },
        { first: { 74: -7 }, second: 'Tabled' },
      ],
      animations: {
        clipAnimations: [
          { name: 'Tabled', takeName: 'a', internalID: 0, loopTime: 1, cycleOffset: 0.25 },
          { name: 'Own', takeName: 'b', internalID: 8, loopTime: 0 },
          { name: '"\\u8D70\\u308B"', takeName: 'c', internalID: 0, loopTime: 1 },
          {
            name: 'Renamed',
            takeName: long,
            internalID: 0,
            loopTime: 0,
            mirror: 1,
            curves: [{ name: 'x' }, { name: 'other' }],
          },
        ],
      },
    }),
  ];
  const { states, warnings } = playing(
    [-7, 8, '8597358409043337070', '-840622786743893806'].map((id) => asset(1, id, 3)),
    { assets },
  );
  expect(states).toEqual([
    { name: 'A', clip: 'Tabled', loop: true, cycleOffset: 0.25 },
    { name: 'B', clip: 'Own', loop: false },
    { name: 'C', clip: '走る', loop: true },
    { name: 'D', clip: 'Renamed', mirror: true, loop: false },
  ]);
  expect(warnings).toEqual([expect.stringContaining('is mirrored'), expect.stringContaining('sets the parameter "x"')]);
});

test('Mixamo clips, which share an id and a name, are named after their files', () => {
  const listed = {
    animations: { clipAnimations: [{ name: 'mixamo.com', takeName: 'mixamo.com', internalID: 0, loopTime: 1 }] },
  };
  const untouched = { internalIDToNameTable: [], animations: { clipAnimations: [] } };
  const assets = [model(1, 'Art\\Bot@Walk', listed), model(2, 'Art/Jump', untouched)];
  const { states } = playing(
    [1, 2].map((seed) => asset(seed, '-203655887218126122', 3)),
    { assets },
  );
  expect(states).toEqual([
    { name: 'A', clip: 'Walk', loop: true },
    { name: 'B', clip: 'Jump', loop: false },
  ]);
});

test('takes that a model does not list are named after their states, not all after the one file', () => {
  const untouched = { internalIDToNameTable: [], animations: { clipAnimations: [] } };
  const assets = [model(1, 'Hero', untouched), model(2, 'Hero@Wave', untouched)];
  const { states, warnings } = playing([asset(1, 11, 3), asset(1, 12, 3), asset(2, 13, 3)], { assets });
  expect(states).toEqual([
    { name: 'A', clip: 'A', loop: false },
    { name: 'B', clip: 'B', loop: false },
    { name: 'C', clip: 'Wave', loop: false },
  ]);
  expect(warnings).toEqual(['A', 'B'].map((name) => expect.stringContaining(`"${name}" is named after its state`)));
});

test('a clip inside the controller keeps its name', () => {
  const { states, warnings } = playing([ref(74)], {}, clip('Inner', 1, false, [], 74));
  expect(states[0]).toEqual({ name: 'A', clip: 'Inner', loop: false });
  expect(warnings).toEqual([]);
});

test('a bad, lone or ambiguous side file is a warning, and one that nothing refers to is not parsed', () => {
  const assets = [
    ['Run.anim', 'version https://git-lfs.github.com/spec/v1\n'],
    ['Run.anim.meta', meta(1)],
    ['Lone.anim', file(clip('Lone', 1, true))],
    ['Same.meta', meta(5)],
    ['Same.meta', meta(6)],
    ['Unused.anim', '\0\0\0'],
    ['Unused.anim.meta', meta(2)],
  ];
  const { clips, warnings } = playing([asset(1)], { assets });
  expect(clips).toEqual(['Run']);
  expect(warnings).toEqual(
    [
      /Different files are called "Same.meta"/,
      /"Lone.anim" is not used/,
      /"Run.anim" is a Git LFS pointer/,
      /is taken to loop/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  [{ assets: 'Assets' }],
  [{ assets: [['a.meta', 5]] }],
  [{ clips: { A: 5 } }],
  [{ clips: ['A'] }],
  [{ cuts: 'yes' }],
  [{ frameRate: 0 }],
  [{ frameRate: '30' }],
  [{ assets: { 'a.meta': async () => '' } }],
])('the options %j are refused', (options) => {
  expect(() => playing([], options)).toThrow(expect.objectContaining({ code: 'BAD_ARGUMENT' }));
});
