import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/** Kilobytes that these imports of an entry point add to a game, minified and gzipped, without xstate and three. */
export function gzippedKilobytes(names: string, entry = 'index.ts'): number {
  const { outputFiles } = buildSync({
    stdin: { contents: `export ${names} from './src/${entry}';`, resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    external: ['xstate', 'three'],
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1024;
}
