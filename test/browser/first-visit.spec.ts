import { spawn } from 'node:child_process';
import { withoutWebGl } from './arena-page.js';
import { expect, test } from './fixtures.js';

const port = Number(process.env.TEST_PORT ?? 5199) + 100;

test.describe("the demo's own server, with nothing cached", () => {
  test.use({ baseURL: `http://127.0.0.1:${port}` });

  test('opens every view with no error and no reload', async ({ page }) => {
    const options = [
      '--config',
      'test/browser/first-visit.vite.config.ts',
      '--force',
      '--host',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--strictPort',
    ];
    const server = spawn(process.execPath, ['node_modules/vite/bin/vite.js', ...options]);
    let log = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
    try {
      await expect.poll(() => log).toContain('ready in');
      await withoutWebGl(page);
      await page.goto('/');
      await expect(page.locator('[data-state$="idle"][data-active]')).toBeVisible();
      for (const name of ['Course', 'Compare', 'Crowd', 'Studio']) {
        await page.getByRole('link', { name, exact: true }).click();
        await expect(page.locator(`[data-view=${name.toLowerCase()}]`).getByTestId('no-webgl')).toBeVisible();
      }
      await expect(page.locator('[data-state$="Move"][data-active]')).toBeVisible();
      // Vite reloads the page when it meets a package that its first scan missed.
      expect(log).not.toMatch(/error|new dependenc|dependencies changed/i);
    } finally {
      server.kill();
    }
  });
});

test.describe('in a small window', () => {
  test.use({ viewport: { width: 960, height: 540 } });

  test("each view's keys, controls and chart are in sight without scrolling", async ({ page }) => {
    await withoutWebGl(page);
    const inSight = {
      arena: ['.arena-keys', '[data-state$="idle"]', '[data-state$="skill"]', '.arena-exports'],
      course: ['.course-keys', '[data-state$="idle"]', '[data-state$="attack"]'],
      compare: ['.compare-keys', '[data-testid=side-config] > header'],
      crowd: ['.crowd-engines', '.crowd-plot'],
      studio: ['[data-state="Move"]'],
    };
    for (const [view, selectors] of Object.entries(inSight)) {
      await page.goto(`/#${view}`);
      if (view === 'arena') expect((await page.locator('.arena-timeline').boundingBox()).height).toBeLessThan(50);
      for (const selector of selectors) await expect(page.locator(selector)).toBeInViewport({ ratio: 0.99 });
    }
  });
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("Compare's buttons are clear of the stick, and its log is not cut off", async ({ page }) => {
    await withoutWebGl(page);
    await page.goto('/#compare');
    const log = page.getByTestId('log').first();
    await expect(log).toContainText(/×\d\d/);
    expect(await log.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    const buttons = await page.locator('.compare-actions').boundingBox();
    expect(buttons.y + buttons.height).toBeLessThan((await page.locator('.framechart-stick').boundingBox()).y);
  });
});
