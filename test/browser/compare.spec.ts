import { expect, test } from './fixtures.js';
import { rationDrawing, redPixels } from './rationed-drawing.js';

const thrice = (value) => [value, value, value];

function withoutWebGl(page) {
  return page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith('webgl') ? null : getContext.call(this, kind, ...rest);
    };
  });
}

/** The first lit line of each listing, if it is within its pane. */
const litLines = (page) =>
  page.getByTestId('source').evaluateAll((panes) =>
    panes.map((pane) => {
      const line = pane.querySelector('.lit');
      const top = line.offsetTop - pane.scrollTop;
      return top >= 0 && top < pane.clientHeight && line.textContent.trim().split(/ extends|:/)[0];
    }),
  );

test('real keys take all three players through the same calls, and light the same state', async ({ page }) => {
  await rationDrawing(page);
  await page.goto('/#compare');
  const states = page.getByTestId('state');
  await expect(states).toHaveText(thrice('idle'));

  await page.keyboard.down('d');
  await page.keyboard.down('w');
  await expect(states).toHaveText(thrice('move'));
  expect(await litLines(page)).toEqual(['class Move', 'class Move', 'move']);
  await expect(page.getByTestId('chart').locator('[data-state="move"]')).toHaveAttribute('data-active', 'true');
  await expect(page.getByTestId('position')).toHaveText(thrice(/^\d{2,}\.\d, \d{2,}\.\d$/));
  await page.keyboard.down('Space');
  await expect(states).toHaveText(thrice('jump'));
  for (const key of ['d', 'w', 'Space']) await page.keyboard.up(key);
  await expect(states).toHaveText(thrice('idle'));

  const plumes = await redPixels(page.getByRole('img', { name: 'Three knights' }), 3);
  expect(Math.min(...plumes), 'ten metres on, each third of the picture still has a knight').toBeGreaterThan(50);
  for (const id of ['log', 'position']) expect(new Set(await page.getByTestId(id).allTextContents()).size).toBe(1);
  await expect(page.getByTestId('frames-differing')).toHaveText('0');
  await expect(page.getByTestId('side-adapter').locator('mark')).toHaveText([/^import .* from 'framechart';/]);
});

test("the second original runs three ways too, with its costs and either way's chart", async ({ page }) => {
  await withoutWebGl(page);
  await page.goto('/#compare');
  await page.getByRole('button', { name: 'StateMachine' }).click();
  await page.keyboard.down('k');
  await expect(page.getByTestId('state')).toHaveText(thrice('defend'));
  expect(await litLines(page)).toEqual(['class Defend', 'class Defend', 'defend']);
  await page.getByLabel('Draw the chart of').selectOption('the config');
  await expect(page.getByTestId('chart').locator('[data-chart="fighter"] [data-state="defend"]')).toHaveAttribute(
    'data-active',
    'true',
  );
  await expect(page.getByTestId('time')).toHaveText(Array(9).fill(/^[\d.]+ [nµ]s$/));
  await page.getByRole('button', { name: 'Autoplay' }).click();
  await expect(page.getByTestId('state')).not.toHaveText(thrice('defend'));
  await expect(page.getByTestId('frames-differing')).toHaveText('0');
});

test.describe('at 320 px, without WebGL', () => {
  test.use({ viewport: { width: 320, height: 568 } });

  test('nothing scrolls sideways, and Tamper and Reset work, on both originals', async ({ page }) => {
    await withoutWebGl(page);
    await page.goto('/#compare');
    await expect(page.getByTestId('no-webgl')).toContainText('needs WebGL');
    for (const name of ['FSM', 'StateMachine']) {
      await page.getByRole('button', { name, exact: true }).click();
      const overflows = await page
        .locator('html, .top-bar, .view, [data-testid=source]')
        .evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
      expect(overflows).toEqual(Array(6).fill(0));
      await page.getByRole('button', { name: 'Tamper' }).click();
      await expect(page.getByTestId('frames-differing')).toHaveText('2');
      await page.getByRole('button', { name: 'Reset', exact: true }).click();
      await expect(page.getByTestId('frames-differing')).toHaveText('0');
    }
  });
});

test.describe('on a phone with a keyboard', () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

  test('new costs are marked, a finger can kill, and Down scrolls a listing that Tab reached', async ({ page }) => {
    await withoutWebGl(page);
    await page.goto('/#compare');
    await page.getByRole('button', { name: 'StateMachine' }).tap();
    const marks = await page
      .getByTestId('time')
      .evaluateAll((all) => all.map((it) => getComputedStyle(it, '::after').content));
    expect(marks).toEqual(Array(9).fill('"settling"'));

    await page.getByRole('button', { name: 'Reset' }).focus();
    await page.keyboard.press('Tab');
    const listing = page.getByTestId('source').first();
    await expect(listing).toBeFocused();
    await page.keyboard.press('ArrowDown', { delay: 200 });
    await expect.poll(() => listing.evaluate((it) => it.scrollTop)).toBeGreaterThan(0);
    await expect(page.getByTestId('position')).toHaveText(thrice('0.0, 0.0'));

    await page.getByRole('button', { name: 'die', exact: true }).first().tap();
    await expect(page.getByTestId('state')).toHaveText(thrice('die'));
  });
});

test('a hash opens its view in any capitals, and Crowd runs without WebGL', async ({ page }) => {
  await withoutWebGl(page);
  for (const hash of ['COMPARE', 'Studio', 'aReNa', 'Crowd']) {
    await page.goto(`/#${hash}`);
    await expect(page.locator('.view')).toHaveAttribute('data-view', hash.toLowerCase());
  }
  await expect(page.getByTestId('time-crowd')).toContainText('ms');
  await expect(page.getByTestId('no-webgl')).toBeVisible();
});

test('where a permissions policy forbids gamepads, the keyboard still plays', async ({ page, baseURL }) => {
  await withoutWebGl(page);
  await page.route(`${baseURL}/`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), 'permissions-policy': 'gamepad=()' } });
  });
  await page.routeWebSocket(/./, () => {});
  await page.goto('/#compare');
  await expect(page.evaluate(() => navigator.getGamepads())).rejects.toThrow('SecurityError');
  await expect(page.getByTestId('state')).toHaveText(thrice('idle'));
  await page.keyboard.down('a');
  await expect(page.getByTestId('state')).toHaveText(thrice('move'));
});
