import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/** Kilobytes that these imports of the core entry point add to a game, minified and gzipped, without xstate. */
export function gzippedKilobytes(names: string): number {
  const { outputFiles } = buildSync({
    stdin: { contents: `export ${names} from './src/index.ts';`, resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    external: ['xstate'],
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1024;
}
