import { expect, test } from './fixtures.js';
import { rationDrawing, redPixels } from './rationed-drawing.js';

test.use({ viewport: { width: 900, height: 560 } });

test('the crowd flees the pointer, runs on every engine, and shows a clicked soldier in the panel', async ({
  page,
}) => {
  await rationDrawing(page);
  await page.goto('/#crowd');
  await page.getByRole('slider', { name: 'Soldiers', exact: true }).fill('1000');
  const counts = async () =>
    (await page.getByTestId(/^count-/).allTextContents()).map((text) => Number(text.replace(',', '')));
  await expect.poll(async () => (await counts()).reduce((sum, count) => sum + count)).toBe(1000);

  // Whoever is clicked is chosen, and the giant then comes for him.
  const field = page.getByRole('img', { name: 'A crowd of soldiers' });
  const { width, height } = await field.boundingBox();
  const member = page.getByTestId('crowd-member');
  await member.evaluate((title) => {
    window.titles = new Set();
    new MutationObserver(() => window.titles.add(title.textContent)).observe(title, { childList: true });
  });
  await field.click({ position: { x: width * 0.5, y: height * 0.72 } });
  await expect(member).not.toContainText('Soldier 301:');
  const name = (await member.textContent()).split(':')[0];
  await expect.poll(() => page.evaluate(() => [...window.titles])).toContain(`${name}: flee`);
  const chart = page.getByTestId('crowd-panel').locator('[data-state$="flee"]').first();
  await expect(chart).toBeVisible();

  let side = 1;
  const fleeingPixels = async () => {
    side = -side;
    await field.hover({ position: { x: width * (0.5 + side * 0.3), y: height * 0.5 } });
    const [left, right] = await redPixels(field);
    return left + right;
  };
  await expect.poll(fleeingPixels, 'those who flee are drawn red').toBeGreaterThan(20);

  for (const [title, id, hasChart] of [
    ['Plain XState', 'xstate', false],
    ['Hand-rolled', 'handrolled', false],
    ['Runners', 'runners', true],
  ]) {
    await page.getByRole('button', { name: title }).click();
    await expect(page.getByTestId(`time-${id}`)).toHaveText(/^[\d.]+ ms$/);
    await expect(chart).toBeVisible({ visible: hasChart });
  }

  const plotted = await page.getByTestId('plot').evaluate((canvas) => {
    const [red, green, blue] = canvas.getContext('2d').getImageData(canvas.width - 1, canvas.height - 1, 1, 1).data;
    return [red, green, blue];
  });
  expect(plotted, "the newest bar has the Runners' colour").toEqual([0x6c, 0xb6, 0xff]);
});

test('a paused crowd changes engine and can be resumed, and it is drawn again after a lost context', async ({
  page,
}) => {
  await rationDrawing(page);
  await page.goto('/#crowd');
  await page.getByRole('slider', { name: 'Soldiers', exact: true }).fill('500');
  const idle = page.getByTestId('count-idle');
  await expect(page.getByTestId('time-crowd')).toHaveText(/ms$/);
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('button', { name: 'Hand-rolled' }).click();
  await expect(idle).toHaveText('500');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(idle).not.toHaveText('500');

  const field = page.getByRole('img', { name: 'A crowd of soldiers' });
  await field.evaluate(async (canvas) => {
    const next = (type) => new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
    const lose = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    lose.loseContext();
    await next('webglcontextlost');
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    lose.restoreContext();
    await next('webglcontextrestored');
  });
  await expect
    .poll(async () => Math.max(...(await redPixels(field))), 'those who flee are drawn red')
    .toBeGreaterThan(20);
});

test.describe('at 320 px', () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

  test("a tap brings a soldier's chart into view, and the engines with no chart can be paused", async ({ page }) => {
    await rationDrawing(page);
    await page.goto('/#crowd');
    await expect(page.getByTestId('time-crowd')).toHaveText(/ms$/);
    const field = page.getByRole('img', { name: 'A crowd of soldiers' });
    await expect(async () => {
      await field.tap({ position: { x: 40, y: 220 } });
      await expect(page.getByTestId('crowd-member')).not.toContainText('Soldier 301:', { timeout: 1000 });
    }).toPass();
    await expect(page.locator('.canvas')).toBeInViewport({ ratio: 1 });
    await expect(field).toBeInViewport();

    await page.getByRole('button', { name: 'Plain XState' }).tap();
    await expect(page.getByTestId('time-xstate')).toHaveText(/ms$/);
    await page.getByRole('button', { name: 'Pause' }).tap();
    await page.getByRole('button', { name: 'Hand-rolled' }).tap();
    await expect(page.getByTestId('count-idle')).toHaveText('500');
    await expect(page.getByRole('button', { name: 'Resume' })).toBeVisible();
    await expect(page.getByTestId('time-handrolled')).toHaveText('–');
  });
});
