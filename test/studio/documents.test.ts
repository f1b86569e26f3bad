import { readdirSync, readFileSync } from 'node:fs';
import { AnimationClip, Group } from 'three';
import { describe, expect, test } from 'vitest';
import * as edits from '../../src/controller/edits/index.js';
import { Player } from '../../src/studio/preview/player.js';
import { namedMeshes } from '../../src/studio/work/character.js';
import { prepareExport } from '../../src/studio/work/exporting.js';
import { save, saveStatus } from '../../src/studio/work/saving.js';
import { jsonOf } from '../glb/validate.js';
import { fbx, PICTURE } from '../load/writers.js';
import { person } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { memoryFolder, memoryStore, openBench } from './memory-studio.js';

const HERO = fbx(person('Mixamo'), undefined, { meshes: ['Body', 'Cape'] });
const actor = person('Unity');
const clipFile = (take) => fbx(actor, exercise(actor), { take });
const [IDLE, JUMP] = ['Idle', 'Jump_Start'].map(clipFile);
const controllerWith = (name, clip = 'Idle') => ({ version: 1, layers: [{ name: 'Base', states: [{ name, clip }] }] });
const textWith = (...given) => JSON.stringify(controllerWith(...given));
const heroFolder = (more = {}) => memoryFolder({ 'hero.fbx': HERO, 'Idle.fbx': IDLE, ...more });

const addLayer = (editor, name) => editor.edit('Add', (old) => edits.addLayer(old, name));
const layersOf = (editor) => editor.controller.layers.map(({ name }) => name);
const clipsOf = (editor) => editor.character.clips.map(({ name }) => name);
const shownOf = (editor) =>
  [...namedMeshes(editor.character.model)].flatMap(([name, { visible }]) => (visible ? name : []));
const hide = (editor, name) => editor.editSetup('Hide', () => ({ hiddenMeshes: new Map([['hero.fbx', [name]]]) }));
const correct = (editor, path) => editor.editSetup('Bone', () => ({ bones: new Map([[path, { leftToes: null }]]) }));
const exportTo = async (bench, path) =>
  save(bench, path, await prepareExport(bench, 'out.character.glb', [], () => {}));

describe('a character', () => {
  test('is one file, which another browser opens whole', async () => {
    const folder = heroFolder({
      'a.fbx': JUMP,
      'b.fbx': JUMP,
      'spare.fbx': clipFile('Spare'),
      'h.json': textWith('A', 'Hop'),
    });
    const { bench, editor, settled } = await openBench(folder);
    await bench.recast('Order', () => ({ clipFiles: ['b.fbx', 'Idle.fbx', 'a.fbx'] }));
    hide(editor, 'Cape');
    correct(editor, 'a.fbx');
    editor.choose('Hop', 'Jump_Start (2)');
    await settled();
    expect(saveStatus(bench)).toBe('Unsaved changes');
    expect(await save(bench, 'h.json')).toEqual(['h.json', 'hero.character.json']);
    expect([saveStatus(bench), await folder.text('h.json')]).toEqual(['Saved', textWith('A', 'Hop')]);
    expect(JSON.parse(await folder.text('hero.character.json'))).toEqual({
      version: 1,
      model: 'hero.fbx',
      clipFiles: ['b.fbx', 'Idle.fbx', 'a.fbx'],
      bones: { 'a.fbx': { leftToes: null } },
      clipMatches: { Hop: ['Jump_Start (2)'] },
      hiddenMeshes: { 'hero.fbx': ['Cape'] },
    });

    // The other Studio is started one folder further up.
    const above = memoryFolder();
    for (const [path, file] of folder.files) above.put(`art/${path}`, await file.read());
    const other = await openBench(above);
    expect([clipsOf(other.editor), shownOf(other.editor), other.editor.fitting.matches[0].name]).toEqual([
      ['Jump_Start', 'Idle', 'Jump_Start (2)'],
      ['Body'],
      'Jump_Start (2)',
    ]);
    expect([saveStatus(other.bench), other.editor.problems]).toEqual(['Saved', []]);
  });

  test('shares Undo with the controller, in the order of the edits', async () => {
    const { editor } = await openBench(heroFolder({ 'h.json': textWith('A') }));
    const state = () => `${layersOf(editor)} ${shownOf(editor)}`;
    const states = [state()];
    for (const edit of [() => addLayer(editor, 'B'), () => hide(editor, 'Cape'), () => addLayer(editor, 'C')]) {
      edit();
      states.push(state());
    }
    const walk = (way) => [0, 1, 2].map(() => editor.step(way) ?? state());
    expect([new Set(states).size, walk('undo'), walk('redo')]).toEqual([
      4,
      states.slice(0, 3).reverse(),
      states.slice(1),
    ]);
  });

  test("keeps its clips' names and its hidden meshes through a bone correction and a drop", async () => {
    const short = exercise(actor);
    for (const track of short.tracks) track.scale(0.5);
    const first = fbx(actor, short.resetDuration(), { take: 'Jump_Start' });
    const { bench, editor, settled, drop } = await openBench(heroFolder({ 'a.fbx': first, 'b.fbx': JUMP }));
    const clips = () => editor.character.clips.map(({ name, duration }) => [name, duration.toFixed(2)]);
    const [before, character] = [clips(), editor.character];
    expect(before[1][1]).not.toBe(before[2][1]);
    hide(editor, 'Cape');
    correct(editor, 'a.fbx');
    await settled();
    expect(editor.character).not.toBe(character);
    await drop({ 'skin.png': PICTURE });
    expect([clips(), shownOf(editor)]).toEqual([before, ['Body']]);
    const { glb } = await prepareExport(bench, 'out.glb', [], () => {});
    const { nodes } = jsonOf(Buffer.from(await glb.contents.arrayBuffer()));
    expect(nodes.filter(({ mesh }) => mesh !== undefined).map(({ name }) => name)).toEqual(['Body']);
  });

  test('is proposed from a good model, though a damaged one comes first', async () => {
    expect((await openBench(heroFolder({ 'a.glb': '' }))).editor.character.name).toBe('hero.fbx');
  });

  const CAPELESS = JSON.stringify({ version: 1, model: 'hero.fbx', hiddenMeshes: { 'hero.fbx': ['Cape'] } });

  test("is opened from the model's own file, before others and when it arrives later", async () => {
    const others = { 'Goblin.character.json': '{ "hp": 3 }', 'hero 2.character.json': '{ "version": 1 }' };
    const first = await openBench(heroFolder({ ...others, 'hero.character.json': CAPELESS }));
    const folder = heroFolder();
    const later = await openBench(folder);
    folder.put('hero.character.json', CAPELESS);
    await later.refresh();
    for (const { editor } of [first, later])
      expect([editor.characterSheet.path, shownOf(editor)]).toEqual(['hero.character.json', ['Body']]);
  });

  test('is looked for past a controller and other JSON, and each is named for what it is', async () => {
    const files = { 'a.character.json': textWith('A'), 'b.character.json': '{ "version": 3, "hp": 3 }' };
    const { editor } = await openBench(heroFolder({ ...files, 'c.character.json': CAPELESS }));
    expect([editor.characterSheet.path, ...editor.problems]).toEqual([
      'c.character.json',
      expect.stringMatching(/^a.character.json .* it is a controller.* Rename it/),
      expect.stringMatching(/^b.character.json .* not one of the Studio's characters/),
    ]);
  });

  test('takes no export for a clip file, though it has no mesh', async () => {
    const folder = heroFolder({ 'h.json': textWith('A') });
    const { bench, editor, settled } = await openBench(folder);
    editor.editSetup('Hide', () => ({ hiddenMeshes: new Map([['hero.fbx', ['Body', 'Cape']]]) }));
    expect(await exportTo(bench, 'h.json')).toContain('out.character.glb');
    await settled();
    for (const each of [
      editor,
      (await openBench(heroFolder({ 'out.character.glb': await folder.files.get('out.character.glb').read() }))).editor,
    ])
      expect(each.setup.clipFiles).toEqual(['Idle.fbx']);
  });

  test('names the field that is wrong in its file, and opens once that is mended', async () => {
    const folder = heroFolder({ 'x.character.json': '{ "version": 1, "model": "hero.fbx", "clipFiles": "Idle.fbx" }' });
    const { editor, refresh } = await openBench(folder);
    expect(editor.problems).toEqual(['x.character.json was not opened: its "clipFiles" must be a list of paths.']);
    folder.put('x.character.json', '{ "version": 1, "model": "hero.fbx" }');
    await refresh();
    expect([editor.problems, editor.characterSheet.path, clipsOf(editor)]).toEqual([[], 'x.character.json', []]);
  });
});

describe('saving', () => {
  test('takes the documents that were on show when it was asked for', async () => {
    const folder = heroFolder({
      'h.json': textWith('A', 'idle'),
      'x.character.json': '{ "version": 1, "model": "hero.fbx", "clipFiles": ["Idle.fbx"] }',
    });
    const { bench, editor, user } = await openBench(folder);
    const written = async () => JSON.parse(await folder.text('h.json')).layers;
    addLayer(editor, 'Mine');
    hide(editor, 'Cape');
    const saving = bench.runOnShown((shown) => save(bench, 'h.json', undefined, shown).then(() => []));
    bench.reset();
    await saving;
    expect([(await written()).length, editor.shown]).toEqual([2, { controller: '', character: '' }]);
    expect(await folder.text('x.character.json')).toContain('Cape');

    await bench.openCharacter('x.character.json');
    await bench.openController('h.json');
    const exporting = bench.runOnShown(async (shown) => {
      await save(bench, 'h.json', await prepareExport(bench, 'out.character.glb', [], () => {}, shown), shown);
      return [];
    });
    bench.newController();
    await exporting;
    expect([(await written())[0].states[0].clip, layersOf(editor), user.asked]).toEqual(['Idle', ['Base'], []]);
    await bench.openController('h.json');
    expect(saveStatus(bench)).toBe('Saved');
  });

  test('asks before it replaces the only copy of a controller, deleted on disk or dropped', async () => {
    const folder = memoryFolder({ 'gone.json': textWith('A') });
    const { bench, user, refresh, drop } = await openBench(folder);
    folder.files.delete('gone.json');
    await refresh();
    await drop({ 'a.json': textWith('B'), 'b.json': textWith('C') });
    await bench.openController('');
    for (const path of ['gone.json', 'a.json', 'b.json']) expect(await save(bench, path)).toEqual([]);
    expect(user.asked).toEqual(
      ['only copy', 'you dropped', 'you dropped'].map((words) => expect.stringContaining(words)),
    );
  });

  test('refuses an export that cannot play, which the preview says until it is mended', async () => {
    const blend = { type: 'gait', parameter: 'speed', children: [{ clip: 'Idle' }, { clip: 'Walk' }] };
    const layers = [{ name: 'Base', states: [{ name: 'Move', blend }] }];
    const text = JSON.stringify({ version: 1, parameters: { speed: { type: 'float' } }, layers });
    const clips = ['Idle', 'Walk'].map((name) => new AnimationClip(name, 1, []));
    const folder = memoryFolder({ 'h.json': text });
    const { bench, editor } = await openBench(folder, undefined, () => ({
      name: 'box',
      model: new Group(),
      clips,
      notes: [],
    }));
    const player = new Player(editor);
    addLayer(editor, 'Mine');
    await bench.run(async () => []);
    expect(player.failure).toMatch(/cannot play.*cannot measure/);
    await expect(exportTo(bench, 'h.json')).rejects.toThrow(/Nothing was exported.*cannot measure/);
    expect(await folder.text('h.json')).toBe(text);
    editor.edit('Mend', () => controllerWith('A'));
    expect(player.failure).toBeUndefined();

    const empty = await openBench(folder);
    expect([new Player(empty.editor).failure, empty.editor.problems]).toEqual([undefined, []]);
  });

  test('asks before it replaces an open controller that is not on show', async () => {
    const { bench, editor, user } = await openBench(heroFolder());
    bench.newController();
    addLayer(editor, 'Mine');
    await bench.openController('');
    expect(bench.freePath('.controller.json')).toBe('hero 2.controller.json');
    expect(await save(bench, 'hero.controller.json')).toEqual([]);
    await bench.openController('hero.controller.json');
    expect([user.asked, layersOf(editor)]).toEqual([[expect.stringContaining('is open too')], ['Base', 'Mine']]);
  });

  test('writes and changes nothing if an export is cancelled, and asks once for all', async () => {
    const folder = heroFolder({ 'h.json': textWith('A', 'idle'), 'out.character.glb': 'old' });
    const { bench, editor, user } = await openBench(folder);
    addLayer(editor, 'Mine');
    folder.put('h.json', textWith('Theirs'));
    const [files, { sheet }] = [[...folder.files.values()], editor];
    await exportTo(bench, 'h.json');
    expect([...folder.files.values()]).toEqual(files);
    expect(editor.sheet).toBe(sheet);
    expect(user.asked).toEqual([
      expect.stringMatching(/h.json has changed on disk.*\nout.character.glb is in the folder/),
    ]);
    user.agrees = true;
    await exportTo(bench, 'h.json');
    expect(JSON.parse(await folder.text('h.json')).layers[0].states[0].clip).toBe('Idle');
    expect(saveStatus(bench)).toBe('Saved');
  });
});

describe('a change on disk', () => {
  test('waits for the user if there are steps to redo, and those outlive the reload', async () => {
    const folder = memoryFolder({ 'h.json': textWith('A') });
    const { bench, editor, refresh } = await openBench(folder);
    for (const name of ['B', 'C']) addLayer(editor, name);
    for (const _ of [0, 1]) editor.step('undo');
    folder.put('h.json', textWith('Theirs'));
    await refresh();
    expect([bench.documents.behind, editor.controller]).toEqual([['h.json'], controllerWith('A')]);
    await bench.reload('h.json');
    expect([bench.documents.behind, editor.controller]).toEqual([[], controllerWith('Theirs')]);
    for (const _ of [0, 1]) editor.step('redo');
    expect(layersOf(editor)).toEqual(['Base', 'B', 'C']);
    expect([editor.controller.layers[0], editor.problems]).toEqual([controllerWith('Theirs').layers[0], []]);
  });

  test('is named when Redo replaces some of it', async () => {
    const folder = memoryFolder({ 'h.json': textWith('A') });
    const { bench, editor, refresh } = await openBench(folder);
    editor.edit('Set clip', () => controllerWith('A', 'Mine'));
    editor.step('undo');
    folder.put('h.json', textWith('A', 'Theirs'));
    await refresh();
    await bench.reload('h.json');
    editor.step('redo');
    expect([editor.controller, editor.problems]).toEqual([
      controllerWith('A', 'Mine'),
      [expect.stringContaining('clashes')],
    ]);
  });

  test("stays in the character through Redo, be it a new clip file or the character's own", async () => {
    const fileWith = (more) => JSON.stringify({ version: 1, model: 'hero.fbx', clipFiles: ['Idle.fbx'], ...more });
    const folder = heroFolder({ 'hero.character.json': fileWith({}) });
    const { bench, editor, refresh, settled } = await openBench(folder);
    hide(editor, 'Cape');
    editor.step('undo');
    folder.put(
      'hero.character.json',
      fileWith({ clipMatches: { Hop: ['Idle'] }, hiddenMeshes: { 'hero.fbx': ['Body'] } }),
    );
    await refresh();
    await bench.reload('hero.character.json');
    folder.put('Jump.fbx', JUMP);
    await refresh();
    editor.step('redo');
    await settled();
    expect([clipsOf(editor), shownOf(editor), editor.setup.choices.get('Hop')]).toEqual([
      ['Idle', 'Jump_Start'],
      [],
      ['Idle'],
    ]);
  });

  test('is followed by the toolbar and the messages', async () => {
    const folder = heroFolder({ 'h.json': textWith('A') });
    const { bench, editor, refresh } = await openBench(folder);
    const statusWith = async (path, contents) => {
      if (contents === undefined) folder.files.delete(path);
      else folder.put(path, contents);
      await refresh();
      return [saveStatus(bench), ...editor.problems].join(' | ');
    };
    expect(await statusWith('h.json')).toBe('Deleted on disk');
    expect(await statusWith('h.json', '{')).toMatch(/^Changed on disk \| h.json was not opened: it is not valid JSON/);
    expect(await statusWith('h.json', textWith('B'))).toBe('Saved');
    expect(await statusWith('Idle.fbx')).toContain('Idle.fbx gives no clips: it is missing');
    expect([await statusWith('Idle.fbx', IDLE), clipsOf(editor)]).toEqual(['Saved', ['Idle']]);
    expect(await statusWith('Idle.fbx', '')).toContain('Idle.fbx gives no clips');
    expect(await statusWith('Idle.fbx', IDLE)).toBe('Saved');
    expect(await statusWith('hero.fbx', '')).toContain('hero.fbx was not opened');
    expect(await statusWith('hero.fbx')).toMatch(/^Saved \| hero.fbx was not opened: it is missing[^|]*$/);
    expect(await statusWith('hero.fbx', HERO)).toBe('Saved');
  });
});

describe('a drop', () => {
  test.each([
    ['empty', ''],
    ['cut short', IDLE.slice(0, IDLE.length / 2)],
    ['without clips', HERO],
    [
      'for a rig that is no humanoid',
      'HIERARCHY\nROOT tail\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n90\n',
    ],
  ])('that is %s leaves the good clip file of its name, after a reload too', async (_, contents) => {
    const folder = heroFolder();
    const { editor, drop, store } = await openBench(folder);
    await drop({ 'Jump.fbx': JUMP });
    await drop({ 'Idle.fbx': contents, 'Jump.fbx': contents });
    expect(editor.problems).toEqual([
      expect.stringMatching(/^Idle.fbx was not/),
      expect.stringMatching(/^Jump.fbx was not/),
    ]);
    for (const each of [editor, (await openBench(folder, store)).editor])
      expect(clipsOf(each)).toEqual(['Idle', 'Jump_Start']);
  });

  test("hides the folder's file until that changes, or until it is removed", async () => {
    const folder = heroFolder();
    const { bench, editor, drop, store } = await openBench(folder);
    await drop({ 'Idle.fbx': clipFile('Dropped') });
    await bench.remove('Idle.fbx');
    expect(clipsOf(editor)).toEqual(['Idle']);
    await drop({ 'Idle.fbx': clipFile('Dropped') });
    expect(clipsOf(editor)).toEqual(['Dropped']);
    folder.put('Idle.fbx', clipFile('Newer'));
    const next = (await openBench(folder, store)).editor;
    expect([clipsOf(next), next.problems]).toEqual([
      ['Newer'],
      [expect.stringContaining('in place of the one that you dropped')],
    ]);
  });

  test('names each file that is of no use', async () => {
    const { editor, drop } = await openBench(heroFolder());
    await drop({
      'a.glb': '',
      'b.fbx': HERO.slice(0, 900),
      'c.png': PICTURE,
      'package.json': '{ "version": "1.0.0" }',
    });
    expect(editor.problems).toEqual([
      expect.stringMatching(/^a.glb was not opened: it is empty/),
      expect.stringMatching(/^b.fbx was not \w+: it is (cut short|damaged)/),
      expect.stringMatching(/^package.json was not opened: it is not a controller/),
      'c.png was not used: hero.fbx asks for no file of that name.',
    ]);
    expect(editor.character.name).toBe('hero.fbx');
  });

  test('of a Unity file that is cut short leaves the whole one of its name', async () => {
    const clips = 'test/fixtures/unity/Clips';
    const { bench, editor, drop } = await openBench(undefined);
    const whole = Object.fromEntries(
      readdirSync(clips).map((name) => [name, readFileSync(`${clips}/${name}`, 'utf8')]),
    );
    await drop({ ...whole, 'Guard.controller': readFileSync(`${clips}/../Guard.controller`) });
    const [files, { controller }] = [bench.library.files, editor];
    for (const part of [0.2, 0.5, 0.9]) {
      await drop(
        Object.fromEntries(
          Object.entries(whole).map(([name, text]) => [name, text.slice(0, text.length * part).trimEnd()]),
        ),
      );
      expect(editor.problems).toEqual(
        Object.keys(whole).map((name) => expect.stringContaining(`${name} was not used: it is cut short`)),
      );
    }
    expect([bench.library.files, editor.controller]).toEqual([files, controller]);
    await drop({ 'Attack1.anim': whole['Attack1.anim'].replace('functionName: Hit', 'functionName: Strike') });
    expect(JSON.stringify(editor.controller)).toContain('Strike');
  });

  const slash = { layer: 0, path: ['Combat', 'Slash'] };
  test.each([
    ['the state', (old) => edits.renameState(old, slash, 'Chop'), ['Combat', 'Chop']],
    ['its sub-machine', (old) => edits.renameState(old, { layer: 0, path: ['Combat'] }, 'War'), ['War', 'Slash']],
    ['its place', (old) => edits.moveStates(old, { layer: 0, path: ['Combat'] }, ['Slash'], []), ['Slash']],
    ['its layer', (old) => edits.renameLayer(old, 0, 'Legs'), slash.path],
  ])('of .meta files reaches an imported state after a change to %s', async (_, rename, path) => {
    const unity = 'test/fixtures/unity';
    const { editor, drop } = await openBench(undefined);
    await drop({ 'Guard.controller': readFileSync(`${unity}/Guard.controller`) });
    editor.edit('Rename', rename);
    const state = () => edits.memberAt(editor.controller.layers[0], path);
    expect(state().loop).not.toBe(false);
    await drop(
      Object.fromEntries(readdirSync(`${unity}/Clips`).map((name) => [name, readFileSync(`${unity}/Clips/${name}`)])),
    );
    expect(state()).toMatchObject({ clip: 'Attack1', loop: false });
  });
});

test('the store of version 0.1.0 opens whole, with its undo and redo steps', async () => {
  const saved = controllerWith('A', 'Hop');
  const start = { controller: saved, choices: new Map(), parts: new Map([['Die', 'Idle']]), bones: new Map() };
  const matched = { ...start, choices: new Map([['Hop', ['Jump_Start']]]) };
  const edited = { ...matched, controller: edits.addLayer(saved, 'Mine') };
  const corrected = { ...edited, bones: new Map([['hero.fbx', { leftToes: null }]]) };
  const undone = { ...corrected, controller: edits.addLayer(edited.controller, 'Undone') };
  const steps = (...drafts) => drafts.map((document) => ({ label: 'Edit', document }));
  const sheet = (path, history) => [`sheet:${path}`, { path, history, saved, clips: [], warnings: [] }];
  const choices = new Map([
    ['Hop', ['Idle']],
    ['Rest', [null]],
  ]);
  const store = memoryStore(
    new Map([
      ['open', 'mine.json'],
      ['cast', { model: 'hero.fbx', clipFiles: ['Jump.fbx', 'Idle.fbx'], seen: ['hero.fbx', 'Idle.fbx', 'out.fbx'] }],
      ['file:Jump.fbx', new Blob([JUMP])],
      sheet('', { past: [], present: start, future: [] }),
      sheet('mine.json', { past: steps(start, matched, edited), present: corrected, future: steps(undone) }),
      sheet('other.json', { past: steps(start), present: { ...start, choices }, future: [] }),
    ]),
  );
  const folder = heroFolder({ 'out.fbx': clipFile('Out') });
  await openBench(folder, store);
  // The second visit reads what the first has written.
  const { bench, editor } = await openBench(folder, store);
  expect([clipsOf(editor), editor.problems, editor.draft.parts]).toEqual([['Jump_Start', 'Idle'], [], start.parts]);
  expect(editor.setup.choices.get('Rest')).toEqual([null]);
  const state = () => `${layersOf(editor)} ${editor.setup.choices.get('Hop')} ${[...editor.setup.bones.keys()]}`;
  expect(['redo', 'undo', 'undo', 'undo', 'undo'].map((way) => editor.step(way) ?? state())).toEqual([
    'Base,Mine,Undone Jump_Start hero.fbx',
    'Base,Mine Jump_Start hero.fbx',
    'Base,Mine Jump_Start ',
    'Base Jump_Start ',
    'Base undefined ',
  ]);
  await bench.openController('other.json');
  expect(editor.fitting.matches[0].name).toBe('Idle');
});

test.each(['a', 'b', 'c', 'd'])('each controller of a 0.1.0 store plays what it did, with %s on show', async (open) => {
  const matches = { a: [['Idle', ['Jump_Start']]], b: [], c: [['Idle', [null]]], d: [['Jump_Start', ['Idle']]] };
  const sheets = Object.entries(matches).map(([path, choices]) => {
    const controller = controllerWith('A', path === 'd' ? 'Jump_Start' : 'Idle');
    const present = { controller, choices: new Map(choices), parts: new Map(), bones: new Map() };
    return [
      `sheet:${path}`,
      { path, history: { past: [], present, future: [] }, saved: controller, clips: [], warnings: [] },
    ];
  });
  const clips = ['Idle', 'Jump_Start'].map((name) => new AnimationClip(name, 1, []));
  const store = memoryStore(new Map([['open', open], ['cast', { clipFiles: [], seen: [] }], ...sheets]));
  const { bench, editor } = await openBench(undefined, store, () => ({
    name: 'box',
    model: new Group(),
    clips,
    notes: [],
  }));
  const played = [];
  for (const path of Object.keys(matches)) {
    await bench.openController(path);
    played.push(editor.fitting.matches[0].name);
  }
  expect(played).toEqual(['Jump_Start', 'Idle', undefined, 'Idle']);
});
