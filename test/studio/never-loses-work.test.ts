import fc from 'fast-check';
import { AnimationClip, Group } from 'three';
import { expect, test } from 'vitest';
import { save } from '../../src/studio/work/saving.js';
import { hasWork } from '../../src/studio/work/sheet.js';
import { memoryFolder, openBench } from './memory-studio.js';

const CONTROLLERS = ['new.controller.json', 'a.json'];
const CHARACTERS = ['new.character.json', 'a.character.json'];
const sample = () => ({ name: 'box', model: new Group(), clips: [new AnimationClip('Idle', 1, [])], notes: [] });
// Its clip is spelt otherwise than the model's, so that an export has a name to change.
const textFor = (path, name) =>
  JSON.stringify(
    CHARACTERS.includes(path)
      ? { version: 1, clipMatches: { [name]: [null] } }
      : { version: 1, layers: [{ name: 'Base', states: [{ name, clip: 'idle' }] }] },
  );

const kinds =
  'edit edit edit match match undo undo undo redo new open open save save export drop write delete load remove restart';
const action = fc.record({
  kind: fc.constantFrom(...kinds.split(' ')),
  controller: fc.constantFrom(...CONTROLLERS),
  path: fc.constantFrom(...CONTROLLERS, ...CHARACTERS),
  agrees: fc.boolean(),
  isOdd: fc.boolean(),
});

const print = (value) => JSON.stringify(value, (_, each) => (each instanceof Map ? [...each] : each));
/** Each edit leaves a mark of its own in its document. */
const marksIn = (value) => print(value ?? '').match(/mark\d+/g) ?? [];

async function play(actions) {
  const folder = memoryFolder({ 'a.json': textFor('a.json', 'First') });
  let studio = await openBench(folder, undefined, sample);
  const sheets = () => [...studio.editor.sheets.values(), ...studio.editor.characters.values()];
  const onDisk = async () =>
    Object.fromEntries(await Promise.all([...folder.files.keys()].map(async (at) => [at, await folder.text(at)])));
  const owed = new Set();

  for (const [number, { kind, controller, path, agrees, isOdd }] of actions.entries()) {
    const { bench, editor, user } = studio;
    Object.assign(user, { agrees, asked: [] });
    const [before, disk] = [sheets(), await onDisk()];
    const mark = `mark${number}`;
    /** An edit gives up the redo steps of its own document, as in any editor. */
    const edit = ({ history }, change) => {
      const kept = marksIn([history.past, history.present]);
      for (const each of marksIn(history.future)) if (!kept.includes(each)) owed.delete(each);
      change();
      owed.add(mark);
    };
    const glb = { path: 'a.glb.json', contents: new Blob([`glb ${number}`]) };
    const text = isOdd && agrees && number % 2 ? '{ "cut' : textFor(path, `Theirs${number}`);
    await {
      edit: () =>
        edit(editor.sheet, () =>
          editor.edit('Add', (old) => ({ ...old, parameters: { ...old.parameters, [mark]: { type: 'bool' } } })),
        ),
      match: () => edit(editor.characterSheet, () => editor.choose(mark, 'Idle')),
      undo: () => editor.step('undo'),
      redo: () => editor.step('redo'),
      new: () => bench.newController(),
      open: () => bench[CHARACTERS.includes(path) ? 'openCharacter' : 'openController'](isOdd && agrees ? '' : path),
      save: () => bench.run(() => save(bench, (isOdd && editor.sheet.path) || controller).then(() => [])),
      export: () => bench.run(() => save(bench, controller, { glb, matches: editor.fitting.matches }).then(() => [])),
      drop: () => studio.drop({ [path]: text }),
      // The Studio may not hear of a change until its next save.
      write: () => folder.put(path, text) && isOdd && studio.refresh(),
      delete: () => folder.files.delete(path) && isOdd && studio.refresh(),
      load: () => bench.reload(path),
      remove: () => bench.remove(path),
      restart: async () => {
        studio = await openBench(folder, studio.store, sample);
      },
    }[kind]();
    await studio.settled();

    const agreedTo = (at) => agrees && at !== '' && user.asked.some((question) => question.includes(at));
    const forfeit = marksIn([
      before.filter((sheet) => agreedTo(sheet.path)),
      Object.keys(disk).map((at) => (agreedTo(at) || (at === path && /write|delete/.test(kind))) && disk[at]),
    ]);
    const reachable = marksIn([sheets().map(({ history }) => history), await onDisk()]);
    const lost = [...owed].filter((each) => !reachable.includes(each));
    expect(
      lost.filter((each) => !forfeit.includes(each)),
      `lost by ${kind}`,
    ).toEqual([]);
    for (const each of lost) owed.delete(each);

    const isCancelled = user.asked.length > 0 && !agrees;
    if (isCancelled) expect(await onDisk()).toEqual(disk);
    // Work stays as it is, and on top, unless the user asks for something else.
    if (isCancelled || /write|delete|restart|open|new/.test(kind) || (kind === 'drop' && user.asked.length === 0)) {
      const now = sheets().map((sheet) => print([sheet.path, sheet.history]));
      for (const sheet of before.filter(hasWork)) expect(now).toContain(print([sheet.path, sheet.history]));
    }
  }

  // What a history holds can really be reached with the two buttons.
  const { editor } = studio;
  const shown = marksIn([editor.sheet.history, editor.characterSheet.history]);
  const met = marksIn([editor.draft, editor.setup]);
  for (const way of ['undo', 'redo']) {
    while (editor.nextStep(way)) {
      editor.step(way);
      met.push(...marksIn([editor.draft, editor.setup]));
    }
  }
  expect(new Set(met)).toEqual(new Set(shown));
}

test('under any mix of edits, undos, drops, saves, exports, cancels and changes on disk, no edit is lost unasked', () =>
  fc.assert(fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 50, size: 'max' }), play), {
    seed: 24,
    numRuns: Number(process.env.RUNS ?? 150),
  }));
