import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadCharacter } from 'framechart/load';
import { AnimationClip, VectorKeyframeTrack } from 'three';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { installedAs } from '../../src/cli/installed-as.js';
import { run } from '../../src/cli/run.js';
import { fbx, gltf, PICTURE } from '../load/writers.js';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';

const disk = vi.hoisted(() => ({ fullAt: undefined }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const renameSync = (draft, path) => {
    if (disk.fullAt && path.endsWith(disk.fullAt)) throw new Error('no space left on device');
    fs.renameSync(draft, path);
  };
  return { ...fs, renameSync };
});

const home = mkdtempSync(join(tmpdir(), 'framechart-new-'));
afterAll(() => rmSync(home, { recursive: true }));
function write(name, contents) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), contents);
  return join(home, name);
}

let count = 0;
async function create(files = [], folder = join(home, `game${count++}`)) {
  const said = [];
  const logs = ['log', 'error'].map((name) => vi.spyOn(console, name).mockImplementation((text) => said.push(text)));
  const status = await run(['new', folder, ...files]);
  for (const log of logs) log.mockRestore();
  const read = (name) => readFileSync(join(folder, name), name.endsWith('.glb') ? undefined : 'utf8');
  return { status, said: said.join('\n'), folder, read };
}

const rig = person('Mixamo');
const body = (options = {}) => fbx(rig, undefined, { meshes: ['Body'], ...options });
const model = write('hero.fbx', body());
const clipFile = (name) => write(`${name}.fbx`, fbx(rig, exercise(rig)));
const idle = clipFile('Idle');

describe('a new game', () => {
  test('with no files it is the example, with our knight, on the folder that the command ran from', async () => {
    const { status, folder, read } = await create();
    expect(status).toBe(0);
    for (const name of ['main.ts', 'game.ts', 'level.ts'])
      expect(read(`src/${name}`)).toBe(readFileSync(`examples/game/src/${name}`, 'utf8'));
    expect(JSON.parse(read('src/moves.json'))).toEqual(
      JSON.parse(readFileSync('examples/game/src/moves.json', 'utf8')),
    );
    expect(JSON.parse(read('package.json')).dependencies.framechart).toBe(`file:${process.cwd()}`);
    const { clips } = await loadCharacter(join(folder, 'public/hero.glb'));
    expect(clips.map(({ name }) => name)).toEqual(expect.arrayContaining(['Idle', 'Walk', 'Run', 'Jump', 'Attack1']));
  });

  test('the names of the folder and the files stay text', async () => {
    const slash = `Slash #2 "100%" l'épée $&`;
    const folder = join(home, "Zoë's <title> $& 勇者");
    const { said, read } = await create([write('my #1 %20 hero.fbx', body()), idle, clipFile(slash)], folder);
    expect(JSON.parse(read('src/moves.json'))).toEqual({ attack: slash });
    expect(JSON.parse(read('package.json')).name).toBe('zoe-s-title');
    expect(read('index.html')).toContain("<title>Zoë's &#60;title&#62; $&#38; 勇者</title>");
    expect(said).toContain(`cd '${home}/Zoë'\\''s <title> $& 勇者'`);
  });

  test('with only an idle it has no moves, and says that it will glide', async () => {
    const { status, said, read } = await create([model, idle]);
    expect([status, JSON.parse(read('src/moves.json'))]).toEqual([0, {}]);
    expect(said).toContain('no clip is called Walk or Run');
  });

  test('its roll is the one that travels', async () => {
    const { name, position } = truthOf(rig).hips;
    const going = (title, z) =>
      new AnimationClip(title, 1, [
        new VectorKeyframeTrack(`${name}.position`, [0, 1], [...position, position.x, position.y, position.z + z]),
      ]);
    const library = write('rolls.gltf', gltf(rig, [going('Troll', 3), going('Roll', 0.1), going('Roll_RM', 3)]));
    expect(JSON.parse((await create([model, idle, library])).read('src/moves.json'))).toEqual({ roll: 'Roll_RM' });
  });

  test.each([
    ['baseColorTexture', () => ['test/fixtures/studio/puppet.gltf']],
    ['baseColorTexture', () => [write('colour.fbx', body({ texture: 'C:\\art\\skin #1.png' })), idle]],
    ['normalTexture', () => [write('normal.fbx', body({ texture: 'skin #1.png', slot: 'NormalMap' })), idle]],
  ])('a %s beside the model comes along (%#)', async (slot, files) => {
    write('textures/skin #1.png', PICTURE);
    const glb = (await create(files())).read('public/hero.glb');
    expect([glb.includes(PICTURE), glb.includes(slot), glb.includes('"uri"')]).toEqual([true, true, false]);
  });

  test('a texture that an FBX lacks is warned of', async () => {
    const { status, said } = await create([write('bare.fbx', body({ texture: 'lost.png' })), idle]);
    expect([status, said]).toEqual([0, expect.stringMatching(/warning: .*bare\.fbx: the texture .* was not found/)]);
  });

  test('an empty folder may be used', async () => {
    const { status, read } = await create([model, idle], mkdtempSync(join(home, 'empty')));
    expect([status, read('.gitignore')]).toEqual([0, expect.stringContaining('node_modules')]);
  });
});

describe('a wrong turn writes nothing', () => {
  const puppet = readFileSync('test/fixtures/studio/puppet.gltf');

  test.each([
    ['a missing file', () => [join(home, 'nobody.glb')], /nobody\.glb: there is no file at/],
    ['a file that is no model', () => [write('notes.glb', 'Hello')], /notes\.glb: it is/],
    ['a bad clip file', () => [model, idle, write('Run.fbx', '')], /Run\.fbx: it is empty/],
    ['a glTF without its data', () => [write('alone/puppet.gltf', puppet)], /it needs "puppet\.bin"/],
    ['no clips', () => [model], /it has no idle\. It has no clips\. After the model, name a file/],
    ['no idle', () => [model, clipFile('Dance')], /it has no idle\. Its clips are "Dance"/],
    ['clips without their model', () => [idle, clipFile('Walk')], /no mesh to draw\. Name the model first/],
    ['an option', () => ['--force'], /new does not take --force/],
    ['standard input', () => ['-'], /does not use standard input/],
  ])('%s', async (_, files, message) => {
    const { status, said, folder } = await create(files());
    expect([status, said, existsSync(folder)]).toEqual([2, expect.stringMatching(message), false]);
  });

  test.each([
    ['no name', () => '', /new needs a folder/],
    ['the model in its place', () => model, /it is a file\. Name a new folder first/],
    ['one that holds a hidden file', () => dirname(write('used/.keep', '')), /already holds files, such as "\.keep"/],
    ['one that Vite cannot run in', () => join(home, 'C#', 'game'), /Vite cannot run in a folder with "#"/],
    ['one under a file', () => join(model, 'game'), /cannot write it: not a directory/],
  ])('for the folder, %s', async (_, folderOf, message) => {
    const folder = folderOf();
    const before = readdirSync(home, { recursive: true });
    const { status, said } = await create([model, idle], folder);
    expect([status, said]).toEqual([2, expect.stringMatching(message)]);
    expect(readdirSync(home, { recursive: true })).toEqual(before);
  });

  test('a disk that fills up', async () => {
    const empty = mkdtempSync(join(home, 'empty'));
    disk.fullAt = 'package.json';
    const results = [await create([model, idle], empty), await create([model, idle], join(empty, 'games/first'))];
    disk.fullAt = undefined;
    for (const { said } of results) expect(said).toContain('cannot write it: no space left');
    expect(readdirSync(empty)).toEqual([]);
  });
});

test.each([
  ['^0.1.0', 'https://registry.example/framechart-0.1.2.tgz', '^0.1.2'],
  ['latest', undefined, '^0.1.2'],
  ['file:../../my packs/framechart.tgz', undefined, `file:${home}/my packs/framechart.tgz`],
  ['../../framechart.tgz', undefined, `file:${home}/framechart.tgz`],
  [
    'github:someone/framechart#next',
    'git+ssh://git@github.com/someone/framechart.git#abc',
    'github:someone/framechart#next',
  ],
  ['someone/framechart', undefined, 'someone/framechart'],
  ['https://example.com/framechart.tgz', undefined, 'https://example.com/framechart.tgz'],
  [undefined, 'file:../../framechart.tgz', `file:${home}/framechart.tgz`],
  [undefined, 'git+https://example.com/framechart.git#abc', 'git+https://example.com/framechart.git#abc'],
])(
  'framechart that was asked for as %s and came from %s is depended on in the same way',
  (framechart, resolved, spec) => {
    write('_npx/1f/package.json', JSON.stringify({ dependencies: { framechart } }));
    const packages = { 'node_modules/framechart': { resolved } };
    write('_npx/1f/node_modules/.package-lock.json', JSON.stringify({ packages }));
    expect(installedAs(join(home, '_npx/1f/node_modules/framechart'), '0.1.2')).toBe(spec);
  },
);
