import { spawn } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { AnimationClip } from 'three';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ogreProject } from '../unity/ogre-project.js';

const project = fileURLToPath(new URL('../../', import.meta.url));
const manifest = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'framechart-cli-'));
const read = (name) => readFileSync(join(folder, name), 'utf8');
const write = (name, contents) => writeFileSync(join(folder, name), contents);

const controller = (states, parameters = { go: { type: 'trigger' } }) =>
  JSON.stringify({ version: 1, parameters, layers: [{ name: 'Base', states }] });
const ring = (count) =>
  Array.from({ length: count }, (_, i) => ({
    name: `S${i}`,
    transitions: [{ to: `S${(i + 1) % count}`, when: [['go']] }],
  }));

function node(args, { input = '', onData } = {}) {
  const child = spawn(process.execPath, args, { cwd: folder });
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      result[name] += text;
      onData?.(child);
    });
  }
  child.stdin.end(input);
  return new Promise((resolve) => child.on('close', (status) => resolve({ ...result, status })));
}

const framechart = (line, options) => node([manifest.bin.framechart, ...line.split(' ').filter(Boolean)], options);

// The package as a user without three.js or either inspector has it: built, with only its dependencies and xstate.
beforeAll(async () => {
  await build({
    entryPoints: ['cli/main', 'inspect/index'].map((name) => join(project, `src/${name}.ts`)),
    outdir: join(folder, 'dist'),
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  write('package.json', JSON.stringify(manifest));
  mkdirSync(join(folder, 'node_modules'));
  for (const name of ['xstate', ...Object.keys(manifest.dependencies)]) {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(join(project, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  cpSync(join(project, 'test/fixtures/unity'), join(folder, 'Assets'), { recursive: true });
  mkdirSync(join(folder, 'Ogre'));
  for (const [name, contents] of ogreProject('hips')) write(`Ogre/${name}`, contents);
  write('sound.json', controller(ring(2)));
  write('faulty.json', controller([...ring(2), { name: 'Lost\u001b' }]));
  write('broken.json', '{\n  "version": 1,\n}');
  write('cut.json', controller(ring(2)).slice(0, -20));
  write('ansi.json', Buffer.from(controller([{ name: 'Épée' }]), 'latin1'));
  write(
    'ansi.controller',
    Buffer.from(read('Assets/Guard.controller').replace('m_Name: Move', 'm_Name: Épée'), 'latin1'),
  );
  write('cut.controller', read('Assets/Guard.controller').split(/(?<=m_Threshold: 1\.)/)[0]);
  write('typo.json', controller([{ name: 'Idle', transitions: [{ to: 'Idel', exitTime: 1 }] }]));
  write('large.json', controller(ring(2000)));
  write('throws.mjs', 'throw new Error("no window here");');
  write(
    'charts.mjs',
    `import { createMachine } from 'xstate';
     console.log('loading');
     setInterval(() => {}, 1000);
     export const door = createMachine({ id: 'door', initial: 'shut', states: { shut: { on: { push: 'open' } }, open: { type: 'final' } } });
     export const trap = createMachine({ id: 'trap', entry: 'creak' });
     export default door;`,
  );
});

afterAll(() => rmSync(folder, { recursive: true }));

describe.concurrent('the framechart command', () => {
  test('is a Node script that gives its version and its help', async () => {
    expect(read(manifest.bin.framechart)).toMatch(/^#!\/usr\/bin\/env node\n/);
    expect(await framechart('--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
    expect(await framechart('graph --help')).toMatchObject({ status: 0, stdout: expect.stringContaining('Usage:') });
  });

  test('imports to standard output with warnings on standard error, taking clips from assets and a mapping', async () => {
    const clipsOf = ({ stdout }) => [...stdout.matchAll(/"clip": "(.*)"/g)].map(([, name]) => name);
    const bare = await framechart('import Assets/Guard.controller');
    expect(JSON.parse(bare.stdout).layers[0].name).toBe('Base Layer');
    expect(bare.stderr).toMatch(/^Assets\/Guard.controller: warning: /);
    const whole = await framechart('import Assets/Guard.controller --assets Assets');
    expect(whole.stderr.length).toBeLessThan(bare.stderr.length);
    const [first, second] = new Set(clipsOf(whole));
    write('clips.json', JSON.stringify({ [first]: 'one' }));
    const mapped = await framechart(
      `import Assets/Guard.controller --assets . --clips clips.json --clip ${second}=two`,
    );
    expect(clipsOf(mapped)).toEqual(clipsOf(whole).map((name) => ({ [first]: 'one', [second]: 'two' })[name] ?? name));
  });

  test("imports an override controller, with an FBX's cuts and the keyframes of its .anim clips", async () => {
    const line = 'import Ogre/Ogre.overrideController --assets Ogre';
    const whole = await framechart(`${line} --cuts --keyframes made/clips.json`);
    expect([whole.status, whole.stderr]).toEqual([0, '']);
    expect(JSON.parse(whole.stdout).layers[0].states).toMatchObject([
      { clip: 'Hover' },
      { clip: 'Run', range: [0.25, 0.5] },
    ]);
    const [hover] = JSON.parse(read('made/clips.json'));
    expect([...AnimationClip.parse(hover).tracks[0].values]).toEqual([-0.25, 1.5, 0]);
    expect(JSON.parse((await framechart('import Ogre/Hover.anim')).stdout)).toEqual(hover);

    expect((await framechart(line)).stdout).toBe(whole.stdout);
    const plain = await framechart(`${line} --no-cuts`);
    expect(JSON.parse(plain.stdout).layers[0].states[1]).toEqual({ name: 'B', clip: 'Stride', loop: false });
    expect(plain.stderr).toMatch(/"Stride" is frames 6 to 12.*--cuts.*Add --keyframes/s);
  });

  test('replaces a file only when asked, never its input, and not after a failure', async () => {
    write('kept.mmd', 'mine');
    expect(await framechart('graph sound.json -o kept.mmd')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect((await framechart('graph typo.json -o kept.mmd --force')).status).toBe(2);
    expect((await framechart('graph sound.json -o sound.json -f svg --force')).stderr).toContain('the file being read');
    expect(read('kept.mmd')).toBe('mine');
    expect(await framechart('graph sound.json -o kept.mmd --force')).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(read('kept.mmd')).toMatch(/^stateDiagram-v2/);
    expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });

  test('check exits with 0 for sound files, 1 for faults, and 2 if one cannot be read', async () => {
    const sound = await framechart('check sound.json Assets/Guard.controller');
    expect(sound).toMatchObject({ status: 0, stdout: 'No faults in 2 charts.\n' });
    const faulty = await framechart('check faulty.json');
    expect(faulty.status).toBe(1);
    expect(faulty.stdout).toContain('faulty.json: warning UNREACHABLE_STATE: Layer "Base", state "Lost\\u001b"');
    expect(await framechart('check nowhere.json faulty.json')).toMatchObject({ status: 2, stdout: faulty.stdout });
  });

  test("checks each of a module's machines once, whatever it prints or leaves running", async () => {
    const { status, stdout, stderr } = await framechart('check charts.mjs --json');
    expect([status, stderr]).toEqual([1, 'loading\n']);
    expect(JSON.parse(stdout)).toMatchObject([{ file: 'charts.mjs', export: 'trap', code: 'MISSING_IMPLEMENTATION' }]);
  });

  test('draws SVG by default, and writes a config that Node can run', async () => {
    expect((await framechart('graph charts.mjs --export door')).stdout).toMatch(/^<svg .*>shut<.*<\/svg>\n$/s);
    await framechart('graph Assets/Guard.controller -o made/guard.mjs');
    expect(await node(['made/guard.mjs'])).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test("reads standard input, in the UTF-16 that Windows PowerShell's pipes write", async () => {
    const input = Buffer.from(`\uFEFF${controller([{ name: '待机' }])}`, 'utf16le');
    expect((await framechart('graph - -f mermaid', { input })).stdout).toContain('state "待机"');
  });

  test('gives a pipe the whole of a large result, and is silent if the reader leaves', async () => {
    const { stdout } = await framechart('graph large.json -f stately');
    expect(stdout.length).toBeGreaterThan(200_000);
    expect(stdout).toMatch(/"S1999".*\}\);\n$/s);
    const cut = await framechart('graph large.json -f stately', { onData: (child) => child.stdout.destroy() });
    expect(cut).toMatchObject({ status: 0, stderr: '' });
  });

  test.each([
    ['', 'No command given'],
    ['check sound.json --frce', "Unknown option '--frce'"],
    ['check sound.json --out x', 'check does not take --out'],
    ['graph sound.json -o x.png', 'Give --format svg, mermaid or stately'],
    ['graph charts.mjs', 'Give --export one of'],
    ['check Assets', 'Assets: cannot read it: it is a folder'],
    ['check broken.json', 'line 3, column 1'],
    ['check cut.json', 'cut.json: it is not valid JSON: it is cut short'],
    ['check ansi.json', 'ansi.json: it is not UTF-8 text'],
    ['import Assets/Guard.controller --clips ansi.json', 'ansi.json: it is not UTF-8 text'],
    ['import ansi.controller -o never.json', 'line 181: this is not UTF-8 text'],
    ['import cut.controller -o never.json', 'is cut short'],
    ['import Ogre/Ogre.overrideController', 'Give --assets a folder that holds it'],
    ['import Assets/Guard.controller --frame-rate 29,97', '--frame-rate got "29,97"'],
    ['import Assets/Guard.controller -o never.json --keyframes sound.json', 'sound.json: it exists already'],
    ['import Assets/Guard.controller -o never.json --keyframes ./never.json', 'needs a file of its own'],
    ['import Ogre/Hover.anim --cuts', '--cuts is for controllers'],
    ['retarget hero.fbx Run.fbx -o never.glb', 'retarget needs three.js. Run "npm install three"'],
    ['retarget hero.fbx Run.fbx', 'Name it with --out'],
    ['check typo.json', 'Did you mean "Idle"?'],
    ['check throws.mjs', 'running it failed: no window here'],
    ['import sound.json -o never.json', 'it is JSON'],
    ['import Assets/Guard.controller --assets nowhere', '--assets cannot read this folder'],
  ])('refuses "%s" with the cause, and no stack trace', async (line, cause) => {
    const { status, stdout, stderr } = await framechart(line);
    expect([status, stdout, existsSync(join(folder, 'never.json'))]).toEqual([2, '', false]);
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  const long = 'x'.repeat(1e7);
  const misspelt = () =>
    ring(2000).map(({ name }) => ({ name, transitions: Array(125).fill({ to: 'S0', duraton: 1 }) }));
  const state = (id, field) => `--- !u!1102 &${id}\nAnimatorState:\n  ${field}\n`;
  test.each([
    ['30 MB of {},', () => `{"version":1,"layers":[${'{},'.repeat(1e7)}{}]}`, 'more than 2,000,000 values'],
    ['6 MB with a wrong field in every transition', () => controller(misspelt()), 'Did you mean "duration"?'],
    ['a name of ten million characters', () => controller([{ name: long }]), 'more than 10,000 characters'],
    ["a parameter's name as long", () => controller([], { [long]: { type: 'int' } }), 'more than 10,000 characters'],
    ['15 MB of {}, in YAML', () => state(1, `m_Position: [${'{},'.repeat(5e6)}]`), 'limit of 4,000,000 values'],
    [
      'a Unity name of ten million characters',
      () => read('Assets/Guard.controller').replace('m_Name: Move', `m_Name: ${long}`),
      'm_Name has more than 10,000 characters',
    ],
  ])('check refuses %s in a few words, with a 512 MB heap', { timeout: 60_000 }, async (_, make, cause) => {
    const command = ['--max-old-space-size=512', manifest.bin.framechart, 'check', '-'];
    const { status, stderr } = await node(command, { input: make() });
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr.length).toBeLessThan(500);
  });

  test('framechart/inspect loads there too', async () => {
    const script = "console.log(Object.keys(await import('framechart/inspect')).join())";
    expect((await node(['--input-type=module', '-e', script])).stdout).toBe(
      'check,connectStately,connectXStateInspect,mountPanel,toMermaid,toStatelyConfig,toSvg\n',
    );
  });
});
