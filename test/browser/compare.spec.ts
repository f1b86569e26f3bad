import { expect, test } from './fixtures.js';
import { rationDrawing, redPixels } from './rationed-drawing.js';

test.use({ viewport: { width: 640, height: 480 } });

test('real keys take both players through the same calls to the same place', async ({ page }) => {
  await rationDrawing(page);
  await page.goto('/#compare');
  const sides = [page.getByTestId('side-handrolled'), page.getByTestId('side-xstate')];
  const both = (id) => page.getByTestId(/^side-/).getByTestId(id);
  await expect(both('state')).toHaveText(['idle', 'idle']);

  await page.keyboard.down('d');
  await page.keyboard.down('w');
  await expect(both('state')).toHaveText(['move', 'move']);
  await expect(sides[1].getByTestId('position')).toHaveText(/^\d{2,}\.\d+, \d{2,}\.\d+$/);
  await page.keyboard.down('Space');
  await expect(both('state')).toHaveText(['jump', 'jump']);
  for (const key of ['d', 'w', 'Space']) await page.keyboard.up(key);
  await expect(both('state')).toHaveText(['idle', 'idle']);

  const plumes = await redPixels(page.getByRole('img', { name: 'Two knights' }));
  expect(Math.min(...plumes), 'ten metres on, each half of the picture still has a knight').toBeGreaterThan(50);

  const logs = await both('log').allTextContents();
  expect(logs[0]).toBe(logs[1]);
  expect(logs[0]).toMatch(/jump\.OnExit.*jump\.OnEnter.*move\.OnExit.*move\.OnEnter.*idle\.OnExit/s);
  expect(new Set(await both('position').allTextContents()).size).toBe(1);
  await expect(page.getByTestId('frames-differing')).toHaveText('0');
  await expect(both('time')).toHaveText([/^[\d.]+ [nµ]s$/, /^[\d.]+ [nµ]s$/]);
  await expect(both('source')).toContainText(['class FSM', 'class FSM']);
  await sides[1].getByLabel('Source file').selectOption({ index: 1 });
  await expect(sides[1].getByTestId('source')).toContainText('class PlayerControl');

  await page.getByRole('button', { name: 'Tamper' }).click();
  await expect(page.getByTestId('frames-differing')).toHaveText('2');
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect(page.getByTestId('frames-differing')).toHaveText('0');
});

test('without WebGL, Compare and Crowd say so and their logic still runs', async ({ page }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith('webgl') ? null : getContext.call(this, kind, ...rest);
    };
  });
  await page.goto('/#compare');
  await expect(page.getByTestId('no-webgl')).toContainText('needs WebGL');
  await page.keyboard.down('a');
  await expect(page.getByTestId('state')).toHaveText(['move', 'move']);
  await page.getByRole('link', { name: 'Crowd' }).click();
  await expect(page.getByTestId('time-crowd')).toContainText('ms');
  await expect(page.getByTestId('no-webgl')).toBeVisible();
});
