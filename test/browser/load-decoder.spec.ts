import { readFileSync } from 'node:fs';
import { expect, test } from './fixtures.js';

test('a Draco decoder that is not served is named, and the file is not blamed', async ({ page, problems }) => {
  await page.route('**/art/*', (route) =>
    route.fulfill({ body: readFileSync('test/fixtures/studio/puppet.draco.glb') }),
  );
  await page.goto('/test/browser/pages/load.html');
  await page.waitForFunction('window.load');
  const load = () =>
    page.evaluate(() =>
      window.load('/art/puppet.glb').then(
        () => 'loaded',
        (error) => error.message,
      ),
    );
  for (const [files, answer, reason] of [
    [/draco_.*\.wasm$/, { status: 404 }, /404/],
    [/draco_.*\.wasm$/, { body: '<!doctype html>' }, /web page/],
    [/draco_wasm_wrapper.*\.js$/, { body: '<!doctype html>' }, /web page/],
  ]) {
    await page.route(files, (route) => route.fulfill(answer));
    const message = await load();
    expect(message).toMatch(/^puppet.glb: it needs the Draco decoder, which could not be loaded/);
    expect(message).toMatch(reason);
    await page.unroute(files);
  }
  expect(await load()).toBe('loaded');
  expect(problems.splice(0)).toEqual([expect.stringContaining('404')]);
});
