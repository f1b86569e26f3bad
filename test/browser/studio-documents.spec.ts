import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { build } from 'vite';
import { serveStudio } from '../../src/cli/studio-server.js';
import { fbx } from '../load/writers.js';
import { person } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { rationDrawing } from './rationed-drawing.js';
import { cutOff, drop } from './studio-page.js';

const actor = person('Unity');
const clipFile = (take) => fbx(actor, exercise(actor), { take });
let scratch: string;

base.beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'framechart-documents-'));
  await build({ configFile: 'vite.studio.config.ts', build: { outDir: join(scratch, 'editor') } });
});
base.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A served folder with a model and two clips. `open` shows it in a page. */
const test = base.extend({
  studio: async ({ viewport: _ }, use, { line }) => {
    const at = (name = '') => join(scratch, `game-${line}`, name);
    mkdirSync(at());
    writeFileSync(at('hero.fbx'), fbx(person('Mixamo'), undefined, { meshes: ['Body', 'Cape'] }));
    for (const name of ['Idle', 'Slash']) writeFileSync(at(`${name}.fbx`), clipFile(name));
    const server = await serveStudio(at(), join(scratch, 'editor'), 0);
    const problems = [];
    const open = async (page) => {
      page.on('pageerror', (error) => problems.push(error.message));
      await rationDrawing(page);
      await page.goto(server.url);
      await expect(page.getByTestId('studio-model')).toHaveText('hero.fbx');
      await expect(page.locator('.studio-busy')).toBeHidden();
      return page;
    };
    await use({ at, open });
    server.close();
    expect(problems).toEqual([]);
  },
});

const button = (page, name) => page.getByRole('button', { name, exact: true });
const tab = (page, name) => page.getByRole('tab', { name }).click();
const cape = (page) => page.getByRole('tabpanel').getByLabel('Cape', { exact: true });

async function saveAsProposed(page) {
  await button(page, 'Save').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(page.getByTestId('studio-saved')).toHaveText('Saved');
}

test('a character is saved with its controller, a cancelled export writes nothing, and another browser has it all', async ({
  page,
  browser,
  studio: { at, open },
}, info) => {
  await open(page);
  await tab(page, 'Meshes');
  await cape(page).uncheck();
  await button(page, 'Undo').click();
  await expect(cape(page)).toBeChecked();
  await button(page, 'Redo').click();

  await tab(page, 'Files');
  await drop(page, ['Idle.fbx', clipFile('Rest')], ['Slash.fbx', '']);
  await expect(page.getByTestId('studio-problem')).toContainText('Slash.fbx was not');
  await expect(page.locator('[data-file="Idle.fbx"]')).toContainText("dropped, hides the folder's");
  await page.screenshot({ path: info.outputPath('files.png') });
  expect(await cutOff(page)).toEqual([]);
  await button(page, 'Remove Idle.fbx').click();
  await expect(page.locator('[data-clip="Idle"]')).toBeVisible();
  await button(page, 'Move Slash.fbx up').click();

  writeFileSync(at('hero.character.glb'), 'mine');
  const before = readdirSync(at());
  await button(page, 'Export…').click();
  await button(page, 'Save both').click();
  await expect(page.getByText('hero.character.glb is in the folder already.')).toBeVisible();
  await page.screenshot({ path: info.outputPath('question.png') });
  await button(page, 'Cancel').click();
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText('Nothing was written.');
  expect(readdirSync(at())).toEqual(before);
  await button(page, 'Close').click();
  rmSync(at('hero.character.glb'));

  await saveAsProposed(page);
  expect(JSON.parse(readFileSync(at('hero.character.json'), 'utf8'))).toMatchObject({
    clipFiles: ['Slash.fbx', 'Idle.fbx'],
    hiddenMeshes: { 'hero.fbx': ['Cape'] },
  });
  const other = await open(await browser.newPage());
  await tab(other, 'Meshes');
  await expect(cape(other)).not.toBeChecked();
  await other.close();
  rmSync(at('hero.controller.json'));
  await expect(page.getByTestId('studio-saved')).toHaveText('Deleted on disk');
});

test('with seven tabs open, one saves and another follows', async ({ context, studio: { at, open } }) => {
  // Seven previews would keep a small machine busy.
  await context.addInitScript(() => {
    window.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 200);
  });
  const pages = [];
  while (pages.length < 7) pages.push(await open(await context.newPage()));
  await saveAsProposed(pages[6]);
  expect(readdirSync(at())).toContain('hero.controller.json');
  await tab(pages[0], 'Files');
  await expect(pages[0].locator('[data-file="hero.controller.json"]')).toContainText('folder');
});
