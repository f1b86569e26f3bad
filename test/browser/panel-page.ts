import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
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

  // Every test starts on a fresh page, and one script loads several times faster than the dev server's many modules.
  let script = '';
  test.beforeAll(async () => {
    const machines = readdirSync('machines').filter((name) => name.endsWith('.ts'));
    const contents = `import './test/browser/pages/panel.ts';
    ${machines.map((name, index) => `import * as m${index} from './machines/${name}';`).join('')}
    const exported = Object.entries({ ${machines.map((_, index) => `...m${index}`)} });
    window.shipped = Object.fromEntries(exported.filter(([, value]) => value?.root || value?.layers));`;
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      write: false,
      minifyWhitespace: true,
      ignoreAnnotations: true,
    });
    script = outputFiles[0].text;
  });

  test.beforeEach(async ({ page }) => {
    await page.setContent('<!doctype html><body>');
    await page.addScriptTag({ content: script });
  });
}

export async function mountGame(page) {
  await page.evaluate(() => mount());
  await drawn(page);
}
