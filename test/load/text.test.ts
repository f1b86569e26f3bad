import { loadCharacter } from 'framechart/load';
import { Group } from 'three';
import { describe, expect, test } from 'vitest';
import { addBone } from '../three/humanoid/rigs.js';
import { recordClip } from '../three/retarget/exercise.js';
import { bvh, fbx, file, glb, gltf } from './writers.js';

function arm(tip = 'Hand', name = 'Swing') {
  const model = new Group();
  const top = addBone(model, 'Arm', 0, 1, 0);
  addBone(top, tip, 0, 2, 0);
  return {
    model,
    top,
    clip: Object.assign(
      recordClip(model, () => top.rotateY(1)),
      { name },
    ),
  };
}

const WRITERS = {
  gltf: ({ model, clip }, change) => gltf(model, [clip], change),
  bvh: ({ top, clip }) => bvh(top, clip),
  fbx: ({ model, clip }) => fbx(model, clip, { take: clip.name }),
};
const ansi = (text) => Buffer.from(text, 'latin1');
const load = (contents) => loadCharacter(file('arm', contents));
const notesOf = ({ report }) => report.filter(({ kind }) => kind === 'skipped').map(({ message }) => message);

describe.each(Object.entries(WRITERS))('a .%s file', (_, write) => {
  test.each([
    ['UTF-8', 'Épée', (text) => text],
    ['UTF-16', 'Épée', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-8 that holds the replacement character itself', 'a\uFFFD', (text) => text],
  ])('keeps its names in %s', async (_, name, encode) => {
    const loaded = await load(encode(write(arm(name))));
    expect([loaded.model.getObjectByName(name)?.isBone, notesOf(loaded)]).toEqual([true, []]);
  });

  test('is refused if Windows-1252 garbles the name of a node', async () => {
    await expect(load(ansi(write(arm('Épée'))))).rejects.toMatchObject({
      code: 'BAD_MODEL_FILE',
      message: expect.stringMatching(/^arm: the name "\uFFFDp\uFFFDe" .* not UTF-8.*Windows-1252.*save it as UTF-8/),
    });
  });
});

describe('bytes that are not UTF-8', () => {
  test.each(['gltf', 'fbx'])("are refused in the name of a .%s file's clip", async (format) => {
    await expect(load(ansi(WRITERS[format](arm('Hand', 'Frappé'))))).rejects.toThrow('the name "Frapp\uFFFD"');
  });

  test.each([
    ['a comment', () => `; FBX by Ren\xe9\n${WRITERS.fbx(arm())}`],
    ['a copyright', () => WRITERS.gltf(arm(), ({ asset }) => Object.assign(asset, { copyright: 'Ren\xe9' }))],
    ['a path', () => WRITERS.gltf(arm(), (json) => Object.assign(json, { images: [{ uri: 'Ren\xe9.png' }] }))],
  ])('cost only a note in %s', async (_, write) => {
    const loaded = await load(ansi(write()));
    expect(loaded.clips.map(({ name }) => name)).toEqual(['Swing']);
    expect(notesOf(loaded)).toEqual([expect.stringMatching(/not UTF-8 .*Ren\uFFFD.*save it as UTF-8/)]);
  });

  test('cost a note in the names of a binary file, which no editor could mend', async () => {
    const loaded = await load(glb(ansi(WRITERS.gltf(arm('Épée')))));
    expect(notesOf(loaded)).toEqual([expect.stringMatching(/"\uFFFDp\uFFFDe" .* not UTF-8. Export it again/)]);
  });

  test('are named as the cause when a buffer is not found', async () => {
    const text = WRITERS.gltf(arm(), ({ buffers }) => Object.assign(buffers[0], { uri: 'épée.bin' }));
    await expect(load(ansi(text))).rejects.toThrow(/it needs .* not UTF-8.*save it as UTF-8/);
  });
});

describe("a glTF file's JSON", () => {
  const withExtras = (extras) => WRITERS.gltf(arm()).replace('{', () => `{"extras":${extras},`);

  test.each([
    ['3,000,000 lists and objects', () => withExtras(`[${'{},'.repeat(3e6)}0]`)],
    ['3,000,000 lists and objects', () => glb(withExtras(`[${'[],'.repeat(3e6)}0]`))],
    ['12,000,000 values', () => withExtras(`[${'0,'.repeat(12e6)}0]`)],
    ['1,000 levels of nesting', () => withExtras('['.repeat(1000) + ']'.repeat(1000))],
  ])('is refused past %s (%#)', async (limit, write) => {
    await expect(load(write())).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: `arm: its JSON has more than ${limit}, which is the limit.`,
    });
  });

  test('may have strings of any length, whose brackets do not count', async () => {
    const { clips } = await load(withExtras(JSON.stringify(['\\', `"${'['.repeat(4e6)}`])));
    expect(clips.map(({ name }) => name)).toEqual(['Swing']);
  });
});
