import { expect, test } from './fixtures.js';

export const drawn = (page) => expect(page.locator('.canvas:not([aria-busy])')).toBeVisible();
export const active = (page) =>
  page.locator('.leaf[data-active]').evaluateAll((all) => all.map((each) => each.dataset.state));
export const state = (page, path) => page.locator(`[data-state="${path}"]`);
export const reason = (page, route) => page.getByRole('region', { name: 'Why not?' }).locator('li', { hasText: route });
export const press = (page, name) => page.getByRole('button', { name }).click();
export const view = (page) =>
  page.locator('.scene').evaluate(({ style }) => {
    const { a: scale, e: x } = new DOMMatrix(style.transform);
    return { scale, x };
  });

/** Gives each test of a file a fresh page with pages/panel.ts on it. */
export function setUpPanelPage() {
  test.use({ viewport: { width: 640, height: 720 }, contextOptions: { reducedMotion: 'reduce' } });

  test.beforeEach(({ page }) => page.goto('/test/browser/pages/panel.html'));
}

export async function mountGame(page) {
  await page.evaluate(() => mount());
  await drawn(page);
}
