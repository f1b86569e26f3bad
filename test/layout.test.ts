import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { published } from './published-names.js';

const read = (path) => readFileSync(path, 'utf8');
const manifest = JSON.parse(read('package.json'));
const sorted = (names) => [...new Set(names)].sort();

const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((path) => /\.tsx?$/.test(path) && !path.includes('/node_modules/'));

const sourceOf = (path) => path.replace(/\.js$/, existsSync(path.replace(/\.js$/, '.tsx')) ? '.tsx' : '.ts');

/** What a file imports: packages by name, and files by path. Those that it wants only types from are marked. */
function importsOf(file) {
  const statements =
    /^(?:import|export)( type)? [^;'=]*?from '(.+?)'|^import '(.+?)'|\b(?:import|new URL)\(\s*'([^']+)'(?:\)|, import)/gm;
  return [...read(file).matchAll(statements)].map(([, type, ...names]) => {
    const name = names.find(Boolean);
    const isFile = name.startsWith('.');
    const target = isFile ? sourceOf(posix.join(posix.dirname(file), name)) : name;
    return { file, target, isFile, isType: Boolean(type) };
  });
}

/** The packages that a file needs, through any number of other files. */
function packagesOf(entry, { types = true, except = [] } = {}) {
  const files = new Set([entry]);
  const packages = [];
  for (const file of files) {
    for (const { target, isFile, isType } of importsOf(file)) {
      if (isType && !types) continue;
      if (!isFile) packages.push(/^(@[^/]+\/)?[^/]+/.exec(target)[0]);
      else if (target.endsWith('.ts') && !except.includes(target)) files.add(target);
    }
  }
  return sorted(packages);
}

const isBuiltIn = (name) => builtinModules.includes(name.replace('node:', ''));
const show = ({ file, target }) => `${file} imports ${target}`;

describe('imports', () => {
  test('the core needs only XState', () => {
    expect(packagesOf('src/index.ts')).toEqual(['xstate']);
  });

  test('the hand-rolled port needs nothing, not even for its types', () => {
    expect(packagesOf('src/handrolled/index.ts')).toEqual([]);
  });

  test.each(['src/inspect/index.ts', 'src/unity/index.ts', 'src/cli/main.ts'])('%s needs no three.js', (entry) => {
    expect(packagesOf(entry)).toContain('valibot');
    // The command imports these files only when it is given a model.
    const except = ['src/cli/retarget-glb.ts', 'src/cli/new-hero.ts', 'src/load/load-character.ts'];
    expect(packagesOf(entry, { except })).not.toContain('three');
  });

  test.each(['three', 'load', 'character', 'react', 'inspect', 'unity'])(
    'framechart/%s needs nothing of Node',
    (name) => {
      expect(packagesOf(`src/${name}/index.ts`).filter(isBuiltIn)).toEqual([]);
    },
  );

  test('framechart/character takes only types from Rapier', () => {
    expect(packagesOf('src/character/index.ts')).toContain('@dimforge/rapier3d-compat');
    expect(packagesOf('src/character/index.ts', { types: false })).not.toContain('@dimforge/rapier3d-compat');
  });

  test('framechart/react needs nothing of Rapier, not even for its types', () => {
    const ofRapier = (entry) => packagesOf(`src/${entry}/index.ts`).filter((name) => name.includes('rapier'));
    expect([ofRapier('react'), ofRapier('react-rapier').length]).toEqual([[], 2]);
  });

  test('only framechart/webgpu needs the WebGPU build of three.js', () => {
    const users = sourcesIn('src')
      .flatMap(importsOf)
      .filter(({ target }) => /^three\/(webgpu|tsl)/.test(target));
    expect(sorted(users.map(({ file }) => posix.dirname(file)))).toEqual(['src/webgpu']);
  });

  test.each([
    ['runtime', []],
    ['classic', ['runtime']],
    ['handrolled', ['runtime', 'classic']],
    ['controller', ['runtime']],
    ['animation', ['runtime', 'controller']],
    ['three', ['runtime', 'controller', 'animation']],
    ['load', ['runtime', 'controller', 'animation', 'three']],
    ['character', ['runtime', 'controller', 'animation', 'three']],
    ['webgpu', ['runtime', 'controller', 'three']],
    ['react', ['runtime', 'controller', 'three', 'load']],
    ['react-rapier', ['runtime', 'three', 'character', 'react']],
    ['unity', ['runtime', 'controller', 'load']],
    ['inspect', ['runtime', 'classic', 'controller', 'animation']],
    ['glb', ['runtime', 'controller', 'three', 'load']],
    ['cli', ['runtime', 'controller', 'three', 'load', 'glb', 'character', 'unity', 'inspect']],
  ])('src/%s reaches into no folder but %j', (folder, below) => {
    const allowed = [folder, ...below].map((name) => `src/${name}/`);
    const strays = sourcesIn(`src/${folder}`)
      .flatMap(importsOf)
      .filter(({ target, isFile }) =>
        isFile
          ? !['package.json', 'dist/studio', 'dist/cli/knight.glb', 'examples/game'].includes(target) &&
            !allowed.some((prefix) => target.startsWith(prefix))
          : target.startsWith('framechart'),
      );
    expect(strays.map(show)).toEqual([]);
  });

  test('no file of src imports itself through others, not even for a type', () => {
    const finished = new Set();
    const cycles = [];
    const visit = (trail) => {
      for (const { target, isFile } of importsOf(trail.at(-1))) {
        if (!isFile || !/\.tsx?$/.test(target) || finished.has(target)) continue;
        if (trail.includes(target)) cycles.push([...trail.slice(trail.indexOf(target)), target].join(' > '));
        else visit([...trail, target]);
      }
      finished.add(trail.at(-1));
    };
    for (const file of sourcesIn('src')) if (!finished.has(file)) visit([file]);
    expect([cycles, finished.size > 100]).toEqual([[], true]);
  });

  test('every folder of src is a layer, and imports only from those before it', () => {
    const layers =
      'runtime classic handrolled controller animation three webgpu load glb character react react-rapier inspect unity studio cli demo';
    const layerOf = (path) => layers.split(' ').indexOf(path.split('/')[1]);
    const files = sourcesIn('src').filter((file) => file !== 'src/index.ts');
    const upward = files.flatMap(importsOf).filter(({ file, target }) => layerOf(target) > layerOf(file));
    expect([files.filter((file) => layerOf(file) < 0), upward.map(show)]).toEqual([[], []]);
  });

  test('the Studio uses the public entry points, and only the few inner files that are made for it', () => {
    const strays = sourcesIn('src/studio')
      .flatMap(importsOf)
      .filter(({ target }) =>
        /^src\/(?!studio\/|glb\/write-glb|three\/measure-clip|unity\/whole-file|load\/load-character|controller\/(?:edits\/index|text\/|clip-roles))|^framechart\/.*\//.test(
          target,
        ),
      );
    expect(strays.map(show)).toEqual([]);
  });

  test.each(['src/demo', 'machines', 'examples'])('%s uses the public entry points only', (folder) => {
    const entries = Object.keys(manifest.exports).map((path) => posix.join('framechart', path));
    const imports = sourcesIn(folder).flatMap(importsOf);
    const strays = imports.filter(({ target }) =>
      target.startsWith('framechart')
        ? !entries.includes(target)
        : /^src\/(?!demo\/|studio\/)(?!.*\?raw$)/.test(target),
    );
    expect(imports.map(({ target }) => target)).toContain('framechart');
    expect(strays.map(show)).toEqual([]);
  });
});

describe('the package', () => {
  test('its dependencies and peers are just what it imports', () => {
    const entries = ['index', 'three/index', 'load/index', 'react/index', 'inspect/index', 'unity/index', 'cli/main'];
    const imported = entries.flatMap((entry) => packagesOf(`src/${entry}.ts`, { types: false }));
    imported.push(...packagesOf('src/character/index.ts'), ...packagesOf('src/react-rapier/index.ts'));
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    expect(sorted(imported).filter((name) => !isBuiltIn(name))).toEqual(
      sorted(declared).filter((name) => !name.startsWith('@types/')),
    );
  });

  test.each(['.', 'examples/server'])(
    'the lock file in %s names no registry, so that it installs from any',
    (folder) => {
      const { packages } = JSON.parse(read(`${folder}/package-lock.json`));
      expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
    },
  );
});

describe('exports', () => {
  test('the package has these entry points', () => {
    expect(Object.keys(manifest.exports)).toEqual([
      ...Object.keys(published),
      './controller.schema.json',
      './package.json',
    ]);
  });

  test.each(Object.entries(published))('%s exports exactly its published names', async (entry, { values, types }) => {
    const file = posix.join('src', entry, 'index.ts');
    expect(sorted(Object.keys(await import(/* @vite-ignore */ `../${file}`)))).toEqual(sorted(values.split(/\s+/)));

    // Types leave nothing to import, so they are read from the lists that are all that an entry point may hold.
    const source = read(file).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '');
    const list = /export (?:type )?\{([^}]*)\} from '.+';/g;
    const names = [...source.matchAll(list)].flatMap(([, inside]) => inside.match(/\w+(?=\s*(,|$))/g));
    expect(source.replace(list, '').trim()).toBe('');
    expect(sorted(names)).toEqual(sorted(`${values} ${types}`.trim().split(/\s+/)));
  });
});
