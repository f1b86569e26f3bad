// What a new game's folder holds: the example, and the files that make a project of it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installedAs } from './installed-as.js';
import type { NewHero } from './new-hero.js';

const EXAMPLE = fileURLToPath(new URL('../../examples/game', import.meta.url));
const MANIFEST = fileURLToPath(new URL('../../package.json', import.meta.url));

const TSCONFIG = {
  compilerOptions: {
    target: 'ES2022',
    module: 'ESNext',
    moduleResolution: 'Bundler',
    types: ['vite/client'],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ['src'],
};

const VITE_CONFIG = `import { defineConfig } from 'vite';

export default defineConfig({
  // The built game runs from any folder of a site.
  base: './',
  // A framechart that is linked from a folder would bring second copies of these.
  resolve: { dedupe: ['three', 'xstate'] },
});
`;

const jsonOf = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The nearest name that npm accepts. */
function packageName(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join('-').slice(0, 214) ?? 'game';
}

/** It asks for the versions that framechart is tested with. */
function manifestOf(title: string): object {
  const { version, devDependencies } = JSON.parse(readFileSync(MANIFEST, 'utf8'));
  const tested = (...names: string[]): object => Object.fromEntries(names.map((name) => [name, devDependencies[name]]));
  return {
    name: packageName(title),
    private: true,
    type: 'module',
    scripts: { start: 'vite', build: 'tsc && vite build' },
    dependencies: {
      ...tested('@dimforge/rapier3d-compat'),
      framechart: installedAs(dirname(MANIFEST), version),
      ...tested('three', 'xstate'),
    },
    devDependencies: tested('@types/three', 'typescript', 'vite'),
  };
}

/** The contents of every file, by its path in the project. */
export function projectFiles(title: string, { glb, moves }: NewHero): Record<string, string | Buffer> {
  const sources = readdirSync(join(EXAMPLE, 'src')).map((name) => [
    `src/${name}`,
    readFileSync(join(EXAMPLE, 'src', name)),
  ]);
  const escaped = title.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return {
    ...Object.fromEntries(sources),
    'src/moves.json': jsonOf(moves),
    'public/hero.glb': glb,
    'index.html': readFileSync(join(EXAMPLE, 'index.html'), 'utf8').replace(/(?<=<title>)[^<]*/, () => escaped),
    'package.json': jsonOf(manifestOf(title)),
    'tsconfig.json': jsonOf(TSCONFIG),
    'vite.config.ts': VITE_CONFIG,
    '.gitignore': 'node_modules/\ndist/\n',
  };
}
