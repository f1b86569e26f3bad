import { expect, test } from './fixtures.js';

test.use({ viewport: { width: 320, height: 320 } });

test.beforeEach(async ({ page }) => {
  await page.goto('/test/browser/pages/react.html');
  await page.waitForFunction('window.harness?.isReady()');
});

test('in strict mode, the example loads, turns, and attacks on a click for as long as its clip', async ({
  page,
}, info) => {
  const play = (frames) => page.evaluate(`harness.play(${frames})`);
  const picture = (name) => page.locator('canvas').screenshot({ path: info.outputPath(`${name}.png`) });
  await page.evaluate('harness.show(true)');
  const first = await play(1);
  const quiet = await play(29);
  expect(quiet).toEqual({ state: 'idle', turned: expect.closeTo(0.5), ring: '0000ff', renders: first.renders });
  const idle = await picture('idle');

  await page.mouse.click(160, 150);
  expect(await play(15)).toMatchObject({ state: 'attack', ring: 'ff0000', renders: first.renders + 1 });
  expect((await picture('attack')).equals(idle)).toBe(false);
  expect(await play(60)).toMatchObject({ state: 'idle', ring: '0000ff', renders: first.renders + 2 });
});

test('100 mounts and unmounts leave no machine, listener or GPU resource behind', async ({ page }) => {
  const census = () => page.evaluate('harness.census()');
  const cycle = (times) =>
    page.evaluate(`(async () => {
      for (let i = 0; i < ${times}; i++) {
        await harness.show(true);
        await harness.play(1);
        await harness.show(false);
      }
    })()`);
  await page.evaluate('harness.play(1)');
  const empty = await census();
  await page.evaluate('harness.show(true).then(() => harness.play(1))');
  const shown = await census();
  expect(shown).toMatchObject({ running: 1, frameListeners: 2, pointerListeners: 1, Texture: empty.Texture + 2 });

  await page.evaluate('harness.show(false)');
  await cycle(100);
  // The file's one texture stays for the next mount, until the cache is cleared.
  await expect.poll(census).toMatchObject({ running: 0, frameListeners: 0, Texture: empty.Texture + 1 });
  await page.evaluate('harness.clear()');
  await expect.poll(census).toEqual(empty);

  expect(await page.evaluate('harness.retire()')).toBe(101);
  await page.evaluate('harness.play(1)');
  await expect.poll(() => page.requestGC().then(() => page.evaluate('harness.survivors()'))).toBe(0);
});
