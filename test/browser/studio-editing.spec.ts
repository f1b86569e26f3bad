import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { sharedPath } from '../support/shared.js';
import { expect, test } from './fixtures.js';
import { cutOff, difference, drop, frames, openStudio, picture, reload } from './studio-page.js';

test.use({ viewport: { width: 1200, height: 700 }, deviceScaleFactor: 0.5 });
test.beforeEach(({ page }) => openStudio(page));

const button = (page, name) => page.getByRole('button', { name, exact: true });
const field = (page, name) => page.getByLabel(name, { exact: true });
const choose = (page, name, label) => field(page, name).selectOption({ label });
const select = (page, name) => page.locator(`[data-state="${name}"]`).click();
const problem = (page) => page.getByTestId('studio-problem');

async function type(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press('Enter');
}

/** Walks the model at two speeds, and prints how fast its left foot goes over the ground while it is down. */
const GAME = `
const foot = animator.bone('leftToes');
const slides = [1, 3].map((speed) => {
  animator.setFloat('speed', speed);
  const places = Array.from({ length: 240 }, () => {
    model.position.z += speed / 60;
    animator.update(1 / 60);
    return foot.getWorldPosition(foot.position.clone()).setY(0);
  });
  const speeds = places.slice(60).map((place, frame) => 60 * place.distanceTo(places[frame + 59]));
  return speeds.sort((a, b) => a - b)[20];
});
console.log(JSON.stringify({ slides, holder: grip.parent === animator.bone('rightHand') }));
`;

test('a gait is built from the Mixamo files and exported, and the code that is shown walks without sliding', async ({
  page,
}, info) => {
  const rigs = sharedPath('models/rigs');
  test.skip(!rigs);
  await drop(
    page,
    `${rigs}/Mixamo.fbx`,
    ...readdirSync(`${rigs}/mixamo-clips`).map((name) => `${rigs}/mixamo-clips/${name}`),
  );
  await expect(page.locator('[data-state="Attack"]')).toContainText('Slash');
  await button(page, 'New').click();
  await button(page, 'Add float').click();
  await type(page, 'Parameter', 'speed');
  await button(page, 'Add a blend tree').click();
  await choose(page, 'Blend type', 'Gait');
  for (const move of ['Idle', 'Walk', 'Run']) await choose(page, 'Add a motion', `Sword And Shield ${move}`);
  const measured = async (move) =>
    Number(await field(page, `Speed of Sword And Shield ${move}`).getAttribute('placeholder'));
  const [idle, walk, run] = [await measured('Idle'), await measured('Walk'), await measured('Run')];
  expect([idle, walk > 0.5 && walk < 2, run > 2 * walk && run < 6]).toEqual([0, true, true]);
  await expect(field(page, 'Footfalls of Sword And Shield Walk').getByTitle('Left foot down')).not.toHaveCount(0);
  await button(page, 'Plant feet').click();
  await choose(page, 'Prop', 'Sword, right hand');
  await type(page, 'speed, exactly', '2');
  await frames(page, 2);
  await expect(page.getByTestId('studio-ground')).toHaveText('ground at 2.00 a second');

  await button(page, 'Export…').click();
  const code = await page.getByTestId('studio-code').textContent();
  const saved = [];
  page.on('download', (file) => saved.push(file.saveAs(info.outputPath(file.suggestedFilename()))));
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Download/ })
    .click();
  await expect.poll(() => saved.length).toBe(2);
  await Promise.all(saved);
  writeFileSync(info.outputPath('game.mts'), `const scene = { add() {} }, deltaTime = 0.1;\n${code}${GAME}`);
  const printed = execFileSync(process.execPath, ['--no-warnings', '--import', 'tsx', 'game.mts'], {
    cwd: info.outputPath(),
    env: { ...process.env, TSX_TSCONFIG_PATH: resolve('tsconfig.json') },
    encoding: 'utf8',
  });
  const { slides, holder } = JSON.parse(printed);
  expect(holder).toBe(true);
  expect(Math.max(...slides)).toBeLessThan(0.02);
});

test('the ground moves under a gait, a prop is held, and a window is made, stretched and seen to open', async ({
  page,
}) => {
  const floor = async () => (await picture(page)).slice(-64 * 6);
  const still = await floor();
  await frames(page, 1);
  expect(await floor()).toEqual(still);
  await type(page, 'speed, exactly', '1');
  await frames(page, 1);
  expect(await floor()).not.toEqual(still);
  const bare = await picture(page);
  await choose(page, 'Prop', 'Sword, left hand');
  expect(difference(bare, await picture(page))).toBeGreaterThan(3);

  await select(page, 'Attack');
  await button(page, 'Add event').click();
  await type(page, "Event's name", ' ');
  await expect(problem(page)).toHaveText('An event needs a name.');
  await type(page, "Event's name", ' blade ');
  await type(page, "Event's time, from 0 to 1", '0.1');
  await field(page, 'Window').check();
  const end = field(page, "Window's end, from 0 to 1");
  await expect(end).toHaveValue('0.3');
  await type(page, "Window's end, from 0 to 1", '0.05');
  await expect(problem(page)).toContainText('cannot end before 0.1');
  const track = await page.locator('.studio-track').boundingBox();
  await field(page, 'End of window 1').hover();
  await page.mouse.down();
  await page.mouse.move(track.x + 0.8 * track.width, track.y + 10);
  await page.mouse.up();
  const until = await end.inputValue();
  expect(Number(until)).toBeCloseTo(0.8, 1);

  await type(page, 'Cut from', '0.5');
  await expect(page.getByText('blade is outside the cut')).toBeVisible();
  await type(page, 'Cut from', '0');
  await expect(field(page, "Event's time, from 0 to 1")).toHaveValue('0.1');
  await expect(end).toHaveValue(until);
  await button(page, 'attack').click();
  await frames(page, 1);
  await expect(page.getByTestId('studio-windows')).toHaveText('during blade');
});

test('the theme outlives a reload, and at 800 by 700 the character is in sight beside the graph and the controls', async ({
  page,
}) => {
  await button(page, 'Light').click();
  await reload(page);
  await expect(page.locator('.studio')).toHaveClass(/light/);
  await page.setViewportSize({ width: 800, height: 700 });
  await select(page, 'Move');
  await expect(page.locator('.studio-preview')).toBeInViewport({ ratio: 0.99 });
  await field(page, 'speed, exactly').scrollIntoViewIfNeeded();
  await expect(page.locator('.studio-preview')).toBeInViewport({ ratio: 0.9 });
  expect(await cutOff(page)).toEqual([]);
});
