import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';

/** The files of the camera and the input that leave any code in a game with these imports. */
function downloaded(names) {
  const { metafile } = buildSync({
    stdin: { contents: `export { ${names} } from './src/character/index.ts';`, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    external: ['xstate', 'three'],
    metafile: true,
    write: false,
  });
  const files = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, file]) => file.bytesInOutput > 0);
  return ['follow-camera', 'input/', 'runtime/runner'].filter((part) => files.some(([path]) => path.includes(part)));
}

test.each([
  ['Character', ['runtime/runner']],
  ['Character, FollowCamera', ['follow-camera', 'runtime/runner']],
  ['Input', ['input/']],
])('a game that imports %s downloads no more than that', (names, parts) => {
  expect(downloaded(names)).toEqual(parts);
});
