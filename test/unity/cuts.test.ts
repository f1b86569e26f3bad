import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importController } from 'framechart/unity';
import { describe, expect, test } from 'vitest';
import { sharedPath } from '../support/shared.js';
import { assetsIn, valuesOf } from './play.js';
import { asset, event, modelSettings, statesWith, textFbx, withMeta } from './unity-writer.js';

const cut = (name, internalID, firstFrame, lastFrame, fields = {}) => ({
  name,
  takeName: 'Take 001',
  internalID,
  firstFrame,
  lastFrame,
  ...fields,
});
const CUTS = [
  cut('Idle', 1, 0, 30, { loopTime: 1 }),
  cut('Chop', 2, 30, 90, { events: [event(0.25, 'Hit')] }),
  cut('All', 3, 0, 120),
];
const FOUR_SECONDS = textFbx({ 'Take 001': [0, 4] });

/** Imports states that play the clips with these ids, from one model. */
function imported(fbx, clips, options = { cuts: true }, ids = clips.map(({ internalID }) => internalID)) {
  const assets = withMeta(1, 'Art/Hero@Moves.fbx', fbx, modelSettings(clips)).filter(([, contents]) => contents);
  const text = statesWith(ids.map((id) => ({ m_Motion: asset(1, id, 3) })));
  const { controller, warnings } = importController(text, { assets, ...options });
  return { controller, warnings, states: controller.layers[0].states };
}

/** The same FBX in binary, whose records start with numbers of 32 bits or, from 7.5 on, of 64. */
function binaryFbx(version) {
  const word = version >= 7500 ? 8 : 4;
  const number = (type, size, write, value) => {
    const bytes = Buffer.alloc(1 + size, type);
    bytes[write](value, 1);
    return bytes;
  };
  const encode = (value) => {
    if (typeof value === 'bigint') return number('L', 8, 'writeBigInt64LE', value);
    if (typeof value === 'number') return number('I', 4, 'writeInt32LE', value);
    return Buffer.concat([number('S', 4, 'writeUInt32LE', value.length), Buffer.from(value)]);
  };
  const list = (records, start) => {
    let bytes = Buffer.alloc(0);
    for (const [name, values, ...children] of records) {
      const own = Buffer.concat([Buffer.from([name.length]), Buffer.from(name), ...values.map(encode)]);
      const nestedAt = start + bytes.length + 3 * word + own.length;
      const nested = children.length > 0 ? list(children, nestedAt) : Buffer.alloc(0);
      const head = Buffer.alloc(3 * word);
      for (const [at, value] of [nestedAt + nested.length, values.length, own.length - 1 - name.length].entries())
        head.writeUInt32LE(value, at * word);
      bytes = Buffer.concat([bytes, head, own, nested]);
    }
    return Buffer.concat([bytes, Buffer.alloc(3 * word + 1)]);
  };
  const settings = (name, value) => ['Properties70', [], ['P', [name, '', '', '', value]]];
  const head = Buffer.alloc(27);
  head.write('Kaydara FBX Binary  \0\x1a');
  head.writeUInt32LE(version, 23);
  const records = [
    ['GlobalSettings', [], settings('TimeMode', 6)],
    [
      'Objects',
      [],
      ['Model', [7n, 'Hips']],
      ['AnimationStack', [1n, 'Take 001\0\x01AnimStack'], settings('LocalStop', 4n * 46186158000n)],
      ['AnimationStack', [5n, 'Empty\0\x01AnimStack']],
    ],
    ['Connections', [], ['C', ['OO', 2n, 1n]], ['C', ['OO', 3n, 2n]], ['C', ['OO', 6n, 5n]]],
  ];
  return Buffer.concat([head, list(records, 27)]);
}

test.each([
  ['text', FOUR_SECONDS],
  ['text, given as bytes with CRLF', Buffer.from(FOUR_SECONDS.replaceAll('\n', '\r\n'))],
  ['binary 7.4', binaryFbx(7400)],
  ['binary 7.7', binaryFbx(7700)],
])('the cuts of an FBX in %s are ranges of one clip, named after the file', (_, fbx) => {
  expect(imported(fbx, CUTS)).toMatchObject({ warnings: [] });
  expect(imported(fbx, CUTS).states).toEqual([
    { name: 'A', clip: 'Moves', range: [0, 1], loop: true },
    { name: 'B', clip: 'Moves', range: [1, 3], loop: false, events: [{ at: 0.25, name: 'Hit' }] },
    { name: 'C', clip: 'Moves', loop: false },
  ]);
});

test.each([
  [11, -1, 24],
  [3, -1, 60],
  [9, -1, 29.97],
  [14, 12.5, 12.5],
])("the FBX's time mode %i gives the rate, whatever frameRate says", (mode, custom, rate) => {
  const { states } = imported(textFbx({ 'Take 001': [0, 10] }, mode, custom), CUTS, { frameRate: 100 });
  expect(states[1].range).toEqual([expect.closeTo(30 / rate, 4), expect.closeTo(90 / rate, 4)]);
});

test.each([
  ['was not given', ''],
  ['is a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n'],
  ['is cut short or damaged', binaryFbx(7400).subarray(0, 200)],
  ['is cut short, or is no FBX', FOUR_SECONDS.slice(0, -20)],
  ['is binary, and was read as text', binaryFbx(7400).toString()],
  ['names none', textFbx({ 'Take 001': [0, 4] }, 14)],
])('where the FBX %s, the rate is not guessed, and frameRate supplies it', (cause, fbx) => {
  const { states, warnings } = imported(fbx, [CUTS[1]]);
  expect(states[0].range).toBeUndefined();
  expect(warnings).toEqual([
    expect.stringMatching(`"Chop" should play frames 30 to 90 of "Moves".*Moves.fbx" ${cause}.*frameRate`),
  ]);
  expect(imported(fbx, [CUTS[1]], { frameRate: 60 })).toMatchObject({ states: [{ range: [0.5, 1.5] }], warnings: [] });
});

test("with cuts off, or no frame rate, clips keep Unity's names and get no range, and a part of a take is pointed out", () => {
  for (const fbx of [FOUR_SECONDS, '']) {
    const { controller, warnings } = imported(fbx, CUTS, fbx ? { cuts: false } : {});
    expect([valuesOf(controller, 'clip'), valuesOf(controller, 'range')]).toEqual([['Idle', 'Chop', 'All'], []]);
    expect(warnings).toEqual(
      [`"Idle" is frames 0 to 30 .*${fbx ? '--cuts' : 'was not given.*--frame-rate'}`, /"Chop" is frames 30 to 90/].map(
        (each) => expect.stringMatching(each),
      ),
    );
  }
});

test('by default, a model that has a part of a take plays its takes, and any other keeps the names of its clips', () => {
  expect(imported(FOUR_SECONDS, CUTS, {})).toEqual(imported(FOUR_SECONDS, CUTS));
  expect(imported(FOUR_SECONDS, [CUTS[2]], {}).states).toEqual([{ name: 'A', clip: 'All', loop: false }]);
});

test("by default, a part that the mapping names is the user's own clip", () => {
  const { states } = imported(FOUR_SECONDS, CUTS, { clips: { Chop: 'Slash', Moves: 'Rest' } });
  expect(states.map(({ clip, range }) => [clip, range])).toEqual([
    ['Rest', [0, 1]],
    ['Slash', undefined],
    ['Rest', undefined],
  ]);
});

test.each([
  [[2, 6], 90, 150, [1, 3]],
  [[2, 6], 60, 180, undefined],
  [[-1, 1], -15, 15, [0.5, 1.5]],
])('in a take of %j s, frames %i to %i are counted from its start', (take, first, last, range) => {
  const { states, warnings } = imported(textFbx({ 'Take 001': take }), [cut('X', 1, first, last)]);
  expect([states[0].range, warnings]).toEqual([range, []]);
});

test('takes with names keep them, and the mapping renames a take with all its cuts', () => {
  const fbx = textFbx({ Walk: [0, 2], 'Take 001': [0, 4] });
  const clips = [cut('Stroll', 4, 0, 60, { takeName: 'Walk' }), ...CUTS.slice(0, 2)];
  expect(valuesOf(imported(fbx, clips).controller, 'clip')).toEqual(['Walk', 'Take 001', 'Take 001']);
  const mapped = imported(fbx, clips, { cuts: true, clips: { 'Take 001': 'Rest' } });
  expect([valuesOf(mapped.controller, 'clip'), mapped.warnings]).toEqual([['Walk', 'Rest', 'Rest'], []]);
});

test('a take that the .meta does not list is found in the FBX by its id, and plays whole', () => {
  // The id is the reference xxHash's, of this name.
  const { states, warnings } = imported(textFbx({ Other: [0, 1], 走る: [2, 3] }), [], { cuts: true }, [
    '8597358409043337070',
  ]);
  expect([states, warnings]).toEqual([[{ name: 'A', clip: '走る', loop: false }], []]);
});

test.each([
  [cut('X', 1, 50, 10), undefined, /cannot be cut/],
  [cut('X', 1, 'NaN', 10), undefined, /cannot be cut/],
  [cut('X', 1, -30, 30), [0, 1], /starts at frame 0/],
  [cut('X', 1, 30, 300), [1, 4], /ends at frame 120/],
  [cut('X', 1, 200, 300), undefined, /cannot be cut/],
  [cut('X', 1, 0, 30, { takeName: 'Gone' }), [0, 1], /take "Gone", which .* does not have. Its takes: "Take 001"/],
  [
    cut('X', 1, 0, 30, { loopTime: 1, loopBlend: 1, loopBlendOrientation: 1 }),
    [0, 1],
    /"X" has Loop Pose; has its root rotation baked/,
  ],
  [cut('X', 1, 0, 30, { bodyMask: `00000000${'01000000'.repeat(12)}` }), [0, 1], /a mask of its own/],
])('a cut that cannot be played as it is gets a warning (%#)', (clip, range, pattern) => {
  const { states, warnings } = imported(FOUR_SECONDS, [clip]);
  expect([states[0].range, warnings]).toEqual([range, [expect.stringMatching(pattern)]]);
});

test('a take that a Windows-1252 FBX has garbled gets a warning with the cause', () => {
  const fbx = Buffer.from(textFbx({ Épée: [0, 4] }), 'latin1');
  const { warnings } = imported(fbx, [cut('X', 1, 0, 30, { takeName: 'Épée' })]);
  expect(warnings).toEqual([expect.stringMatching(/take "Épée".*not UTF-8.*save it as UTF-8/)]);
});

const shared = sharedPath('unity') && sharedPath('models');

describe.skipIf(!shared)('real files', () => {
  test("Mixamo's FBX files run at 30 frames a second, and have one take each", () => {
    for (const name of ['rigs/Mixamo.fbx', 'rigs/mixamo-clips/Sword And Shield Run.fbx']) {
      const { states, warnings } = imported(readFileSync(join(shared, name)), [
        cut('X', 1, 3, 15, { takeName: 'mixamo.com' }),
      ]);
      expect([states[0], warnings]).toEqual([{ name: 'A', clip: 'Moves', range: [0.1, 0.5], loop: false }, []]);
    }
  });

  test("OpenKCC's jump and landing are cut between frames, and its clips are named after their files", () => {
    const project = sharedPath('unity/controllers/nicholas-maltbie+OpenKCC');
    const text = readFileSync(join(project, 'CharacterAnimationController.controller'));
    const { controller, warnings } = importController(text, { assets: assetsIn(project), frameRate: 30 });
    expect(controller.layers[0].states.find(({ clip }) => clip === 'Jumping').range).toEqual([13.2 / 30, 25 / 30]);
    expect(valuesOf(controller, 'clip')).toContain('Running Backwards');
    expect(warnings).toContainEqual(expect.stringMatching(/"Left Strafe Run" has its root rotation baked/));
  });
});
