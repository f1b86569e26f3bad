import { type ChildProcess, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { ensureTarball } from '../../scripts/tarball.js';
import { writeExampleFiles } from '../load/writers.js';
import { sharedPath } from '../support/shared.js';
import { rationDrawing } from './rationed-drawing.js';
import { reload } from './studio-page.js';

let project: string;

base.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'framechart-game-'));
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const tarball = ensureTarball(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  execSync(
    `npm install --prefer-offline --no-audit --no-fund "${tarball}" three@${packages['node_modules/three'].version}`,
    { cwd: project, stdio: 'pipe' },
  );
});
base.afterAll(() => rmSync(project, { recursive: true, force: true }));

/** `folder` is an empty one in the project, and `start` runs the installed command on it and opens its page. */
const test = base.extend({
  folder: async ({ viewport: _ }, use) => use(mkdtempSync(join(project, 'assets-'))),
  start: async ({ page, folder }, use) => {
    const problems = [];
    let server: ChildProcess | undefined;
    await use(async () => {
      server = spawn(process.execPath, [
        join(project, 'node_modules/.bin/framechart'),
        'studio',
        folder,
        '--port',
        '0',
      ]);
      const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
      page.on('pageerror', (error) => problems.push(error.message));
      page.on(
        'console',
        (message) => message.type() === 'error' && !message.text().includes('412') && problems.push(message.text()),
      );
      page.on(
        'request',
        (request) => /^http/.test(request.url()) && !request.url().startsWith(url) && problems.push(request.url()),
      );
      await rationDrawing(page);
      await page.goto(url);
      await expect(page.getByTestId('studio-model')).toHaveText(/\.fbx$/);
      await expect(page.locator('.studio-busy')).toBeHidden();
    });
    server?.kill();
    expect(problems).toEqual([]);
  },
});

const button = (page, name) => page.getByRole('button', { name, exact: true });
const field = (page, name) => page.getByLabel(name, { exact: true });
const box = (page, name) => page.locator(`[data-state="${name}"], [data-box="${name}"]`);

async function drag(page, from, to) {
  const [a, b] = [
    await from.boundingBox(),
    to.x === undefined ? await to.boundingBox() : { ...to, width: 0, height: 0 },
  ];
  await page.mouse.move(a.x + a.width / 2, a.y + a.height / 2);
  await page.mouse.down();
  await page.mouse.move(b.x + b.width / 2, b.y + b.height / 2, { steps: 4 });
  await page.mouse.up();
}

/** Types into the field that is about to get the focus. */
async function name(page, label, text) {
  await expect(field(page, label)).toBeFocused();
  await page.keyboard.type(`${text}\n`);
}

const GAME = `
const hips = animator.bone('hips');
const run = (seconds) => { for (let i = 0; i < seconds * 30; i++) animator.update(1 / 30); return animator.current().name; };
const swing = () => { const angles = []; for (let i = 0; i < 10; i++) { run(0.1); angles.push(animator.bone('leftUpperLeg').rotation.x); } return Math.max(...angles) - Math.min(...angles); };
const idle = swing();
animator.setFloat('speed', 2);
const seen = { strides: swing() > 3 * idle, states: [run(0.1)] };
const height = () => hips.getWorldPosition(hips.position.clone()).y;
const standing = height();
animator.setTrigger('attack');
seen.states.push(run(0.3), run(4));
animator.setBool('dead', true);
seen.states.push(run(6));
console.log(JSON.stringify({ ...seen, lies: height() < standing / 2 }));
`;

test('from Mixamo files alone, mouse and keyboard make a controller that a game then runs', async ({
  page,
  folder,
  start,
}, info) => {
  const rigs = sharedPath('models/rigs');
  test.skip(!rigs);
  cpSync(`${rigs}/Mixamo.fbx`, join(folder, 'Mixamo.fbx'));
  cpSync(`${rigs}/mixamo-clips`, folder, { recursive: true });
  await start();
  const clip = (move) => page.locator(`[data-clip="Sword And Shield ${move}"]`);
  const graph = page.locator('.studio-graph');
  await button(page, 'New').click();
  for (const [type, called] of [
    ['float', 'speed'],
    ['trigger', 'attack'],
    ['bool', 'dead'],
  ]) {
    await button(page, `Add ${type}`).click();
    await name(page, 'Parameter', called);
  }
  for (const [move, called, x, y] of [
    ['Idle', 'Move', 560, 60],
    ['Slash', 'Attack', 560, 220],
    ['Death', 'Die', 540, 370],
  ]) {
    await clip(move).dragTo(graph, { targetPosition: { x, y } });
    await page.keyboard.press('F2');
    await name(page, 'Name', called);
  }
  await box(page, 'Move').click();
  await field(page, 'Motion').selectOption({ label: '(A blend tree)' });
  await clip('Walk').dragTo(box(page, 'Move'));
  await clip('Run').dragTo(page.locator('.studio-plot'));
  await drag(page, button(page, 'Blend point'), page.getByRole('button', { name: /Run, at 2/ }));
  await expect(page.getByRole('button', { name: /Run, at 2, weight (1|0\.9)/ })).toBeVisible();

  for (const [from, to, condition] of [
    ['Move', 'Attack', 'attack (trigger)'],
    ['Attack', 'Move'],
    ['anyState', 'Die', 'dead (bool)'],
  ]) {
    await drag(page, box(page, from).locator('.studio-port'), box(page, to));
    await expect(page.getByRole('heading', { name: new RegExp(`→ ${to}`) })).toBeVisible();
    if (!condition) continue;
    await expect(page.locator('.studio-arrow.faulty')).toHaveCount(from === 'anyState' ? 1 : 0);
    await field(page, 'Add a condition').selectOption({ label: condition });
  }
  await button(page, 'dead').click();
  await expect(box(page, 'Die')).toHaveAttribute('data-active');
  await page.screenshot({ path: info.outputPath('built.png') });

  await page.keyboard.press('Control+s');
  await name(page, 'File name', 'hero');
  await expect(page.getByTestId('studio-saved')).toHaveText('Saved');
  await button(page, 'Export…').click();
  await button(page, 'Save both').click();
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText(
    'hero.controller.json and hero.character.glb are saved.',
  );
  const code = await page.getByTestId('studio-code').textContent();
  writeFileSync(join(folder, 'snippet.js'), `const scene = { add() {} }, deltaTime = 0.1;\n${code}`);
  writeFileSync(join(folder, 'game.js'), code.split('scene.add')[0] + GAME);
  const run = (program) => execSync(`node --no-warnings ${program}`, { cwd: folder, encoding: 'utf8' });
  run('snippet.js');
  expect(JSON.parse(run('game.js'))).toEqual({ strides: true, states: ['Move', 'Attack', 'Move', 'Die'], lies: true });
});

test('by keyboard alone a controller is edited; the work outlives a reload, and a change on disk is followed or asked about', async ({
  page,
  folder,
  start,
}) => {
  writeExampleFiles(folder);
  // The Studio would take the avatar for the model.
  for (const file of ['hero.vrm', 'wave.vrma']) rmSync(join(folder, file));
  mkdirSync(join(folder, 'logic'));
  const path = join(folder, 'logic/hero.json');
  const textWith = (name) => `{"version":1,\r\n"layers":[{"name":"Base","states":[{"name":"${name}","clip":"Idle"}]}]}`;
  writeFileSync(path, textWith('Rest'));
  await start();
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  const saved = () => JSON.parse(readFileSync(path, 'utf8')).layers[0];
  await expect(box(page, 'Rest')).toBeVisible();
  await Promise.all([page.waitForResponse((response) => response.request().method() === 'PUT'), keys('Control+s')]);
  expect(readFileSync(path, 'utf8')).toBe(textWith('Rest'));
  writeFileSync(path, textWith('Wait'));
  await expect(box(page, 'Wait')).toBeVisible();

  await keys('Escape', 'n', 'F2');
  await name(page, 'Name', 'Go');
  await keys('Tab', 'Tab', 'Tab', 'R', 'Escape', 'Control+f');
  await page.keyboard.type('wait\n');
  await keys('t', 'ArrowDown', 'Enter');
  await expect(page.getByRole('heading', { name: 'Wait → Go' })).toBeVisible();
  await keys('ArrowDown', 'Shift+ArrowRight', 'Control+d', 'Delete', 'Control+z');
  await expect(box(page, 'Wait 2')).toBeVisible();

  await reload(page);
  await expect(box(page, 'Wait 2')).toBeVisible();
  await keys('Control+Shift+z');
  await expect(box(page, 'Wait 2')).toHaveCount(0);
  writeFileSync(path, textWith('Theirs'));
  await expect(button(page, 'Load it from disk')).toBeVisible();
  await keys('Control+s');
  await expect(page.getByRole('dialog')).toContainText('logic/hero.json has changed on disk');
  await keys('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(saved().states[0].name).toBe('Theirs');
  await keys('Control+s');
  await expect(page.getByRole('dialog')).toBeVisible();
  await keys('Tab', 'Enter');
  await expect(page.getByTestId('studio-saved')).toHaveText('Saved');
  expect(saved().states).toMatchObject([
    { name: 'Wait', transitions: [{ to: 'Go' }] },
    { name: 'Go', clip: 'Run' },
  ]);

  // Cuts, events, masks and the bone map.
  await box(page, 'Go').click();
  const track = await page.locator('.studio-track').boundingBox();
  const along = (share) => ({ x: track.x + share * track.width, y: track.y + 30 });
  await drag(page, page.getByRole('slider', { name: 'End of the cut' }), along(0.5));
  await page.mouse.click(along(0.25).x, along(0.25).y);
  await expect(page.getByTestId('studio-state')).toHaveText('Holding Run');
  await button(page, 'Add event').click();
  await button(page, 'Add a layer').click();
  await name(page, 'Layer', 'Arms');
  await button(page, 'None').click();
  await page.getByRole('checkbox', { name: /LeftArm$/ }).check();
  await expect(page.getByRole('checkbox', { name: /LeftHand$/ })).toBeChecked();
  await keys('Control+s');
  await expect(page.getByTestId('studio-saved')).toHaveText('Saved');
  expect(saved().states[1]).toMatchObject({
    range: [0, expect.closeTo(0.5, 1)],
    events: [{ at: expect.closeTo(0.5, 1) }],
  });
  expect(JSON.parse(readFileSync(path, 'utf8')).layers[1].mask).toEqual([expect.stringMatching(/LeftArm$/)]);
  await page.getByRole('tab', { name: 'Bones' }).click();
  await field(page, 'Bone for leftToes').selectOption({ label: '(None)' });
  await expect(button(page, 'Drop the corrections')).toBeVisible();
  await keys('Control+z');
  await expect(field(page, 'Bone for leftToes').locator(':checked')).toHaveText(/LeftToe/);
  await expect(page.getByTestId('studio-problem')).toBeHidden();
});
