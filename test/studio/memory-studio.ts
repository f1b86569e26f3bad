import { droppedFile } from '../../src/studio/files/dropped-files.js';
import { Workbench } from '../../src/studio/work/workbench.js';

/** A folder in memory, which keeps to the server's rules for writing. */
export function memoryFolder(contents = {}) {
  const files = new Map();
  let count = 0;
  const folder = {
    files,
    put(path, data) {
      const blob = new Blob([data]);
      files.set(path, { path, size: blob.size, version: `v${++count}`, inFolder: true, read: async () => blob });
      return `v${count}`;
    },
    text: async (path) => (await files.get(path).read()).text(),
    list: async () => ({ id: 'test', name: 'test', files: [...files.values()] }),
    write: async (writes) =>
      writes.find(({ path, version }) => files.get(path)?.version !== version)?.path ??
      writes.map(({ path, contents: blob }) => folder.put(path, blob)),
    watch() {},
  };
  for (const [path, data] of Object.entries(contents)) folder.put(path, data);
  return folder;
}

/** A browser's store, which copies what it keeps as IndexedDB does. */
export function memoryStore(initial = new Map()) {
  let kept = initial;
  return {
    read: async () => structuredClone(kept),
    keep: async (values, trim) => {
      kept = new Map([...values].map(([key, value]) => [key, trim(key, value)]));
    },
  };
}

/** The Studio's model with no browser. `user.agrees` answers its questions, which gather in `user.asked`. */
export async function openBench(folder, store = memoryStore(), sample = undefined) {
  const bench = new Workbench({ folder, store, sample });
  const user = { agrees: false, asked: [] };
  let last: unknown;
  bench.editor.subscribe(() => {
    if (!bench.question || bench.question === last) return;
    last = bench.question;
    user.asked.push(bench.question.text);
    bench.question.answer(user.agrees);
  });
  // A job may queue the loading of the character behind itself.
  const settled = async () => {
    for (const _ of [0, 1]) await bench.run(async () => [], true);
  };
  await settled();
  return {
    bench,
    editor: bench.editor,
    user,
    store,
    settled,
    refresh: () => bench.run(() => bench.refresh(), true).then(settled),
    drop: (files) =>
      bench.drop(Object.entries(files).map(([path, data]) => droppedFile(path, new Blob([data])))).then(settled),
  };
}
