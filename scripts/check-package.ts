// Packs the library, installs it in new projects outside the checkout, and uses it as its users will.
// With --release, they compile in TypeScript 5, and one more installs from a git URL beside the oldest three.js and React.
// The programs that those projects run are in scripts/consumer.
import assert from 'node:assert/strict';
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { ensureTarball } from './tarball.js';

const { values } = parseArgs({ options: { release: { type: 'boolean', default: false } } });
const checkout = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const lock = JSON.parse(readFileSync(join(checkout, 'package-lock.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'framechart-package-'));

/** A project's own TypeScript 5 takes several times as long as the checkout's compiler. */
const compiler = values.release
  ? { name: 'TypeScript 5', command: 'npx --no -- tsc' }
  : { name: "the checkout's TypeScript", command: `node "${join(checkout, 'node_modules/typescript/bin/tsc')}"` };

/** Text that the editor's bundle holds, and no game's may. */
const EDITOR_MARK = 'studio-inspector';

// A git hook's variables would point the scratch repository's commands at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name)),
);

/** Runs a command, and gives its standard output. A failure holds all that it printed. */
function run(cwd: string, command: string): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env, timeout: 300_000, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      if (error) reject(new Error(`In ${cwd}, this failed: ${command}\n${stdout}${stderr}`));
      else resolve(stdout);
    });
  });
}

function passed(what: string): void {
  console.log(`ok (${Math.round(performance.now() / 1000)} s) ${what}`);
}

function install(project: string, ...packages: string[]): Promise<string> {
  const quoted = packages.map((name) => `"${name}"`).join(' ');
  return run(project, `npm install --save-exact --prefer-offline --no-audit --no-fund ${quoted}`);
}

const locked = (name: string): string => `${name}@${lock.packages[`node_modules/${name}`].version}`;
const oldestPeer = (name: string): string => `${name}@${manifest.peerDependencies[name].replace(/^\D+/, '')}`;

async function newProject(name: string, ...packages: string[]): Promise<string> {
  const project = join(scratch, name);
  cpSync(join(checkout, 'scripts/consumer'), project, { recursive: true });
  cpSync(join(checkout, 'test/fixtures/unity'), join(project, 'Assets'), { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name, private: true, type: 'module' }));
  await install(project, 'typescript@5', ...packages);
  return project;
}

/** Everything but `framechart/three`: the types first, and then the programs that they compile to. */
async function tryWithoutThree(project: string, origin: string): Promise<void> {
  for (const name of ['three', '@types/three', 'react', '@react-three/fiber']) {
    assert(!existsSync(join(project, 'node_modules', name)), `${name} was installed, though it is optional.`);
  }
  await run(project, `${compiler.command} -p tsconfig.server.json`);
  await run(project, `${compiler.command} -p tsconfig.inspect.json`);
  passed(`${origin}: the types hold in ${compiler.name}, without three.js`);

  for (const program of ['runner', 'classic', 'unity', 'inspect']) await run(project, `node out/${program}.js`);
  const framechart = (args: string): Promise<string> => run(project, `npx --no -- framechart ${args}`);
  assert.equal((await framechart('--version')).trim(), manifest.version);
  await framechart('import Assets/Guard.controller --assets Assets --out guard.json');
  assert.match(await framechart('graph guard.json'), /<svg/);
  await framechart('check out/hero.js');
  passed(`${origin}: the entry points and the command run in plain Node`);
  await tryStudio(project, origin);
}

/** The editor comes ready built: the command serves its page, all that the page names, and the folder. */
async function tryStudio(project: string, origin: string): Promise<void> {
  const command = [join('node_modules', manifest.name, manifest.bin.framechart), 'studio', 'Assets', '--port', '0'];
  const server = spawn(process.execPath, command, { cwd: project, env, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    const url = /http:\S+/.exec(String(printed))?.[0];
    assert(url, 'framechart studio printed no address.');
    const parts = [...(await (await fetch(url)).text()).matchAll(/"\.\/([^"]+)"/g)];
    const texts = await Promise.all(parts.map(async ([, part]) => (await fetch(url + part)).text()));
    assert(
      texts.some((text) => text.includes(EDITOR_MARK)),
      'The page does not hold the editor.',
    );
    assert.match(await (await fetch(`${url}folder`)).text(), /Guard\.controller/);
  } finally {
    server.kill();
  }
  assert(!existsSync(join(project, 'node_modules/@xyflow')), "The editor's libraries were installed.");
  passed(`${origin}: the command serves the Studio`);
}

async function tryWithThree(project: string, three: string, types: string): Promise<void> {
  await install(project, three, types, locked('vite'));
  await run(project, `${compiler.command} -p tsconfig.app.json`);
  await run(project, 'node out/animator.js');
  // The tests are not type-checked, so this one is imported by its address.
  const { writeExampleFiles } = await import(pathToFileURL(join(checkout, 'test/load/writers.ts')).href);
  writeExampleFiles(join(project, 'characters'));
  cpSync(join(checkout, 'test/fixtures/studio'), join(project, 'characters'), { recursive: true });
  await run(project, 'node out/load.js');
  await run(project, 'npx --no -- framechart retarget characters/hero.fbx characters/library.glb --out hero.glb');
  passed(`framechart/three, framechart/load and the retarget command compile and run with ${three}`);
}

async function tryWithReact(project: string, react: string, fiber: string): Promise<void> {
  await install(project, react, react.replace('react', 'react-dom'), fiber);
  await run(project, 'node mount.mjs');
  passed(`framechart/react runs with ${react} and ${fiber}`);
}

async function checkTarball(): Promise<void> {
  const tarball = ensureTarball(scratch);
  await run(checkout, `npx --no -- publint run "${tarball}" --strict`);
  await run(checkout, `npx --no -- attw "${tarball}" --profile esm-only`);
  passed('publint and attw accept the tarball');

  const project = await newProject('from-tarball', tarball, oldestPeer('xstate'));
  await tryWithoutThree(project, 'tarball');
  await tryWithThree(project, locked('three'), locked('@types/three'));
  await tryWithReact(project, locked('react'), locked('@react-three/fiber'));
  await run(project, 'node declarations.mjs');
  passed('the public declarations hold no `any`');

  await run(project, 'npx --no -- vite build --manifest');
  const chunks: { file: string; isEntry?: boolean }[] = Object.values(
    JSON.parse(readFileSync(join(project, 'dist/.vite/manifest.json'), 'utf8')),
  );
  const withLayout = chunks.filter(({ file }) =>
    readFileSync(join(project, 'dist', file), 'utf8').includes('org.eclipse.elk.layered'),
  );
  assert(withLayout.length > 0 && !withLayout.some(({ isEntry }) => isEntry), 'elkjs must be a chunk of its own.');
  const withEditor = chunks.filter(({ file }) =>
    readFileSync(join(project, 'dist', file), 'utf8').includes(EDITOR_MARK),
  );
  assert.deepEqual(withEditor, [], 'A game must bundle none of the editor.');
  passed('a new Vite app with the Animator and the panel builds, and loads elkjs lazily');
}

/** A repository of the files as they are now, so that changes are checked before they are committed. */
async function snapshotRepository(): Promise<string> {
  const repository = join(scratch, 'repository');
  mkdirSync(repository);
  for (const file of (await run(checkout, 'git ls-files -z --cached --others --exclude-standard')).split('\0')) {
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(repository, file));
  }
  const identity = '-c user.name=check -c user.email=check@example.invalid -c commit.gpgsign=false';
  await run(repository, `git init -q && git add -A && git ${identity} commit -q --no-verify -m Snapshot`);
  return repository;
}

async function checkGitUrl(): Promise<void> {
  const project = await newProject('from-git', `git+${pathToFileURL(await snapshotRepository()).href}`);
  assert(readdirSync(join(project, 'node_modules')).includes('xstate'), 'The peer xstate was not installed.');
  await tryWithoutThree(project, 'git URL');
  await tryWithThree(project, oldestPeer('three'), oldestPeer('@types/three'));
  // The oldest that the hooks support. The peers' ranges are wider, or npm would refuse framechart beside an older React.
  await tryWithReact(project, 'react@18', '@react-three/fiber@8');
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

for (const result of await Promise.allSettled([checkTarball(), values.release && checkGitUrl()])) {
  if (result.status === 'fulfilled') continue;
  console.error(result.reason.message);
  process.exitCode = 1;
}
