import { expect, test } from './fixtures.js';
import { active, mountGame, press, setUpPanelPage, state, view } from './panel-page.js';

setUpPanelPage();

test('pause, step and slow motion work the loop, and a click requests a state', async ({ page }) => {
  await mountGame(page);
  const secondsIn = (frames) =>
    page.evaluate((count) => {
      game.run(count);
      return game.runner.timeInState;
    }, frames);
  await press(page, 'Pause');
  expect(await secondsIn(60)).toBe(0);
  await press(page, 'Step one frame');
  expect(await secondsIn(60)).toBeCloseTo(1 / 60);
  await press(page, 'Pause');
  await press(page, 'Slow motion');
  await press(page, 'Slow motion');
  expect(await secondsIn(60)).toBeCloseTo(1 / 60 + 0.25);

  await press(page, 'Fit the whole chart');
  await state(page, 'body.alive.attack').click();
  await secondsIn(1);
  await expect(page.getByRole('status')).toHaveText('nextState attack refused: guard [hasStamina] failed');
  await page.evaluate(() => Object.assign(game.flags, { hasStamina: true }));
  await state(page, 'body.alive.attack').click();
  await secondsIn(1);
  expect(await active(page)).toContain('body.alive.attack');
});

test("the mouse pans and zooms, and leaves the game's keys alone", async ({ page }) => {
  await mountGame(page);
  const before = await view(page);
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(260, 200);
  await page.mouse.up();
  expect((await view(page)).x).toBeCloseTo(before.x + 60, 1);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await view(page)).scale).toBeGreaterThan(before.scale);
  await press(page, 'Follow the active states');
  expect(await view(page)).toEqual(before);

  await page.getByRole('region', { name: 'Why not?' }).getByRole('list').click();
  await press(page, 'Pause');
  for (const key of ['Space', 'ArrowLeft']) await page.keyboard.press(key);
  expect(await page.evaluate(() => [heard, game.loop.paused, game.runner.nextState])).toEqual([
    ['keydown Space', 'keyup Space', 'keydown ArrowLeft', 'keyup ArrowLeft'],
    true,
    0,
  ]);
});

test('the keyboard alone can pause, zoom, pan, and choose and request a state', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => Object.assign(game.flags, { hasStamina: true }));
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await keys('Tab', 'Space');
  expect(await page.evaluate(() => game.loop.paused)).toBe(true);
  await keys('Enter', ...Array(8).fill('Tab'));
  await expect(page.getByRole('application')).toBeFocused();
  const before = await view(page);
  await keys('+', 'Shift+ArrowRight');
  expect((await view(page)).scale).toBeCloseTo(before.scale * 1.3);
  const { x } = await view(page);
  await keys('Shift+ArrowLeft');
  expect((await view(page)).x).toBeCloseTo(x + 80, 1);

  const cursor = page.locator('#cursor');
  await expect(cursor).toHaveAttribute('data-state', 'body.alive.idle');
  await keys('ArrowDown');
  await expect(cursor).toHaveAttribute('data-state', /move|attack/);
  if ((await cursor.getAttribute('data-state')).endsWith('move')) await keys('PageDown');
  await keys('Enter');
  expect(await active(page)).toContain('body.alive.attack');
  await keys('Escape', 'Space');
  const downs = await page.evaluate(() => heard.filter((each) => /^keydown (?!Tab|Shift)/.test(each)));
  expect(downs).toEqual(['keydown Space']);
});

test('however far it is dragged, panned or zoomed, the drawing stays within reach', async ({ page }) => {
  await mountGame(page);
  const isInReach = async () => {
    const [canvas, chart] = [await page.locator('.canvas').boundingBox(), await page.locator('.chart').boundingBox()];
    const overlaps = (start, side) =>
      Math.min(canvas[start] + canvas[side], chart[start] + chart[side]) - Math.max(canvas[start], chart[start]) >
      Math.min(canvas[side], chart[side]) / 3;
    return overlaps('x', 'width') && overlaps('y', 'height');
  };
  for (const by of [5000, -5000]) {
    await page.mouse.move(200, 200);
    await page.mouse.down();
    await page.mouse.move(by, by, { steps: 2 });
    await page.mouse.up();
    expect(await isInReach()).toBe(true);
  }
  await page.getByRole('application').focus();
  for (const key of ['Shift+ArrowLeft', '-', 'Shift+ArrowDown']) {
    for (let count = 0; count < 8; count++) await page.keyboard.press(key);
    expect(await isInReach()).toBe(true);
  }
  await page.evaluate(() => Object.assign(side.style, { width: '200px', height: '400px' }));
  await expect.poll(isInReach).toBe(true);
});
