import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureTarball } from '../../scripts/tarball.js';
import { sharedPath } from '../support/shared.js';
import { expect, test } from './fixtures.js';
import { rationDrawing } from './rationed-drawing.js';

const port = Number(process.env.TEST_PORT ?? 5199) + 150;
const NAME = `it's 100% <é> & "mine"`;
test.use({ baseURL: `http://127.0.0.1:${port}` });

function mixamoFiles() {
  const rigs = sharedPath('models/rigs/');
  const clips = rigs && readdirSync(`${rigs}mixamo-clips`).map((name) => `${rigs}mixamo-clips/${name}`);
  return rigs ? [`${rigs}Mixamo.fbx`, ...clips] : [];
}

test('the packed command writes a game that installs, type-checks, starts and is played by keyboard', async ({
  page,
}) => {
  test.slow();
  const home = mkdtempSync(join(tmpdir(), 'framechart-new-'));
  const game = join(home, NAME);
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const install = (cwd, ...names) =>
    run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...names);
  let server: ChildProcess | undefined;
  try {
    // This is what npx makes in its cache: a project that has framechart, and no three.js.
    writeFileSync(join(home, 'package.json'), '{}');
    install(home, ensureTarball(home));
    const framechart = (...args) => run(home, 'npx', '--no', '--', 'framechart', 'new', ...args);
    expect(framechart(NAME, ...mixamoFiles())).toMatch(/attack +(Sword And Shield Slash|Attack1)/);
    expect(framechart('draco', join(process.cwd(), 'test/fixtures/studio/puppet.draco.glb'))).toContain('Walking');
    rmSync(join(home, 'node_modules'), { recursive: true });

    install(game);
    run(game, 'npx', '--no', '--', 'tsc');
    const options = ['--host', '127.0.0.1', '--port', `${port}`, '--strictPort'];
    server = spawn('npm', ['start', '--', ...options], { cwd: game, detached: true });
    let log = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
    await expect.poll(() => log).toContain('ready in');
    await rationDrawing(page);
    await page.goto('/');
    await expect(page).toHaveTitle(NAME);
    await expect(page.getByRole('status')).toContainText('J attack', { timeout: 60_000 });

    const active = (state) => page.locator(`[data-state$="${state}"][data-active]`);
    const height = () => page.evaluate(() => game.hero.model.position.y);
    await page.keyboard.press('p');
    await expect(active('idle')).toBeVisible();
    // From here the test plays the time, so that a slow machine misses nothing.
    await page.evaluate(() => game.loop.stop());
    const play = (tenths) =>
      page.evaluate((tenths) => {
        for (let i = 0; i < tenths; i++) game.loop.advance(0.1);
      }, tenths);
    await page.keyboard.down('w');
    await play(28);
    await expect(active('move')).toBeVisible();
    await page.keyboard.up('w');
    await play(5);
    expect(await height()).toBeCloseTo(1.8, 1);
    await page.keyboard.press('Space');
    await play(3);
    expect(await height()).toBeCloseTo(3, 0);
    await play(10);
    await page.keyboard.press('j');
    await play(2);
    await expect(active('attack')).toBeVisible();
    await play(30);
    await expect(active('idle')).toBeVisible();
    await page.keyboard.press('p');
    await expect(active('idle')).toHaveCount(0);
    expect(log).not.toMatch(/error|new dependenc|dependencies changed/i);
  } finally {
    // npm and the Vite that it started are one process group.
    if (server?.exitCode === null) process.kill(-server.pid);
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
});
