import { readdirSync, readFileSync } from 'node:fs';
import { importController } from 'framechart/unity';
import { expect, test } from 'vitest';
import * as edits from '../../src/controller/edits/index.js';
import { createKnight, knightClips } from '../../src/demo/knight/index.js';
import { droppedFile } from '../../src/studio/files/dropped-files.js';
import { loadController } from '../../src/studio/files/load-controller.js';
import { addMember, moveInto } from '../../src/studio/graph/actions.js';
import { BOX } from '../../src/studio/graph/arrange.js';
import { edgesOf, nodesOf } from '../../src/studio/graph/flow.js';
import { sceneOf } from '../../src/studio/graph/scene.js';
import { Player } from '../../src/studio/preview/player.js';
import { Editor } from '../../src/studio/work/editor.js';
import { grouped, remarksOn } from '../../src/studio/work/findings.js';
import { reopened } from '../../src/studio/work/reopening.js';
import { contentsOf } from '../../src/studio/work/saving.js';
import { sharedPath } from '../support/shared.js';
import { fixture } from '../three/everything.js';
import { layer, machine, ref, state, controller as unityController, file as unityFile } from '../unity/unity-writer.js';

const knight = () => ({ name: 'knight', model: createKnight(), clips: knightClips, notes: [] });
const dropped = (path) => droppedFile(path, new Blob([readFileSync(path)]));
const GUARD = 'test/fixtures/unity/Guard.controller';
const SIDE_FILES = readdirSync('test/fixtures/unity/Clips').map((name) => `test/fixtures/unity/Clips/${name}`);
const shared = sharedPath('unity/controllers');
const isText = (name) => name.endsWith('.controller') && readFileSync(`${shared}/${name}`, 'utf8').includes('%YAML');
const real = shared ? readdirSync(shared, { recursive: true }).filter(isText) : [];

async function open(editor, file, assets = []) {
  const reading = await loadController(file, assets, false, () => {});
  editor.show({ ...reopened(file.path, editor.sheets.get(file.path), reading), bytes: await file.read() });
}

test('opening any controller, drawing all its machines and saving it changes no byte', async () => {
  const all = [
    fixture('controller-v1.json'),
    ...[GUARD, ...real.map((name) => `${shared}/${name}`)].map(
      (path) => importController(readFileSync(path)).controller,
    ),
  ];
  for (const controller of all) {
    const text = `\uFEFF${JSON.stringify(controller, null, '\t').replaceAll('\n', '\r\n')}`;
    const editor = new Editor(knight());
    await open(editor, droppedFile('a.json', new Blob([text])));
    for (const [index, top] of controller.layers.entries()) {
      const machines = edits.membersOf(top).filter(({ member }) => edits.isSubMachine(member));
      for (const { path } of [{ path: [] }, ...machines]) {
        expect(
          sceneOf(editor.controller, { layer: index, path })
            .shapes.flatMap(({ position }) => position)
            .every(Number.isFinite),
        ).toBe(true);
      }
    }
    editor.edit('Add', (old) => edits.addLayer(old, 'More'));
    editor.step('undo');
    expect(Buffer.from(await contentsOf(editor.sheet).arrayBuffer()).equals(Buffer.from(text))).toBe(true);
    expect(editor.controller).toEqual(controller);
  }
});

test('a correction outlives .meta files that rename its clip, reopening, and another model', async () => {
  const editor = new Editor(knight());
  const playing = () =>
    editor.fitting.matches.find(
      ({ wanted }) => wanted === edits.memberAt(editor.controller.layers[0], ['Combat', 'Slash']).clip,
    );
  await open(editor, dropped(GUARD));
  editor.choose('Slash', 'Skill');
  editor.choose('倒下', null);
  await open(editor, dropped(GUARD), SIDE_FILES.map(dropped));
  expect(playing()).toMatchObject({ wanted: 'Attack1', name: 'Skill' });
  editor.show(editor.sheets.get(''));
  await open(editor, dropped(GUARD), SIDE_FILES.map(dropped));
  editor.setCharacter({ ...knight(), clips: knightClips.filter(({ name }) => name !== 'Skill') });
  editor.choose('Attack1', 'Jump');
  editor.setCharacter({ ...knight(), clips: knightClips.filter(({ name }) => name !== 'Jump') });
  expect(playing().name).toBe('Skill');
  expect(editor.fitting.matches.find(({ wanted }) => wanted === 'Die')).toMatchObject({
    name: undefined,
    chosen: true,
  });
});

test('a side file that can no longer be read is named, and the import goes on without it', async () => {
  const stale = droppedFile('Clips/Old.anim.meta', {
    size: 9,
    arrayBuffer: () => Promise.reject(new Error('NotReadable')),
  });
  const { warnings, controller } = await loadController(
    dropped(GUARD),
    [stale, ...SIDE_FILES.map(dropped)],
    false,
    () => {},
  );
  expect(warnings[0]).toBe(
    'Clips/Old.anim.meta is left out: it has changed on disk since it was dropped. Drop it again.',
  );
  expect(edits.clipsOf(controller)).toContain('Attack1');
});

test('the character plays on through a correction, "No match", renames and their undoing', () => {
  const editor = new Editor(knight());
  const player = new Player(editor);
  player.set('speed', 3, 0);
  player.set('attack', 1);
  player.frame(0.2);
  const { normalizedTime } = player.animator.current();
  const steps = [
    () => editor.choose('Walk', 'Run'),
    () => editor.choose('Run', null),
    () => editor.edit('', (old) => edits.renameState(old, { layer: 0, path: ['Attack'] }, 'Chop')),
    () => editor.edit('', (old) => edits.renameLayer(old, 0, 'Legs')),
    () => editor.edit('', (old) => edits.renameParameter(old, 'speed', 'pace')),
  ];
  for (const step of steps) step();
  expect([player.animator.current(), player.valueOf('pace')]).toMatchObject([{ name: 'Chop', normalizedTime }, 3]);
  for (const _ of steps) editor.step('undo');
  expect([player.animator.current(), player.valueOf('speed'), editor.problems]).toMatchObject([
    { name: 'Attack', normalizedTime },
    3,
    [],
  ]);
  expect(normalizedTime).toBeGreaterThan(0);
});

test("the checker's findings land on the arrow or the box that they concern, and a muted transition is drawn", () => {
  const transitions = [{ to: 'C', exitTime: 1, mute: true }, { to: 'B: "x", y' }];
  const states = [
    { name: 'A: "x", y', transitions },
    { name: 'B: "x", y' },
    { name: 'C', transitions: [{ to: 'C', exitTime: 1 }] },
  ];
  const controller = { version: 1, layers: [{ name: 'L, "1": x', anyState: [{ to: 'C' }], states }] };
  const [scene, remarks] = [sceneOf(controller, { layer: 0, path: [] }), remarksOn(controller)];
  const looks = Object.fromEntries(edgesOf(scene, remarks, undefined, []).map(({ id, data }) => [id, data.look]));
  expect(looks).toEqual({
    'entry-s0': 'default',
    'anyState-s2': 'faulty',
    's0-s1': 'faulty',
    's0-s2': 'muted silent',
    's2-s2': '',
  });
  expect(
    nodesOf(scene, { layer: 0, path: [] }, remarks, undefined, []).find(({ id }) => id === 's2').data.remark,
  ).toMatch(/transition|reach/);
});

test("Unity's positions are imported, and one that makes no sense is left out", () => {
  const fields = {
    m_ChildStates: [
      { m_State: ref(2), m_Position: '{x: 288.4, y: -24, z: 0}' },
      { m_State: ref(3), m_Position: '{x: NaN, y: no}' },
    ],
    m_EntryPosition: '{x: 50, y: 120, z: 0}',
  };
  const text = unityFile(
    unityController([], [layer('Base', 1)]),
    machine(1, 'Base', [2, 3], [], fields),
    state(2, 'A'),
    state(3, 'B'),
  );
  const [{ states, positions }] = importController(text).controller.layers;
  expect([states.map(({ position }) => position), positions]).toEqual([[[288, -24], undefined], { entry: [50, 120] }]);
});

test.skipIf(!shared)("the 676-state controller's warnings come to a few short groups", () => {
  const { warnings } = importController(readFileSync(`${shared}/suzuryg+face-emo/FaceEmo_FX.controller`));
  const titles = grouped(warnings.map((message) => ({ message }))).map(({ title }) => title);
  expect([warnings.join('').length > 50_000, titles.length, titles.join('').length < 700]).toEqual([true, 4, true]);
});

test('states that are moved into a sub-machine cover none of its boxes, and one undo brings them back', () => {
  const editor = new Editor(knight());
  addMember(editor, 'machine');
  // Each is made on the same free spot.
  for (const _ of [0, 1]) {
    addMember(editor, 'state');
    moveInto(editor, ['New State'], ['Sub-Machine']);
  }
  const before = editor.controller;
  moveInto(editor, ['Move', 'Die'], ['Sub-Machine']);
  const { shapes } = sceneOf(editor.controller, { layer: 0, path: ['Sub-Machine'] });
  expect(shapes.filter(({ kind }) => kind === 'state').map(({ name }) => name)).toEqual([
    'New State',
    'New State 2',
    'Move',
    'Die',
  ]);
  const covers = ({ position: [x, y] }, { position: [u, v] }) =>
    Math.abs(x - u) < BOX.width && Math.abs(y - v) < BOX.height;
  expect(shapes.filter((a) => shapes.some((b) => a !== b && covers(a, b)))).toEqual([]);
  editor.step('undo');
  expect(editor.controller).toBe(before);
});
