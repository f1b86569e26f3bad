import { readFileSync } from 'node:fs';
import { withoutWebGl } from './arena-page.js';
import { expect, test } from './fixtures.js';
import { rationDrawing } from './rationed-drawing.js';

/** Waits for the Course and stops its clock. Tests then send real input, and play the time themselves. */
async function takeOver(page) {
  await page.waitForFunction(() => window.course);
  await page.evaluate(() => course.loop.stop());
  /** Gives the hero's state and place in each tenth of a second. */
  const play = (seconds) =>
    page.evaluate(
      (length) =>
        Array.from({ length }, () => {
          course.loop.advance(0.1);
          return { state: course.hero.curState, ...course.hero.model.position };
        }),
      Math.round(seconds * 10),
    );
  const hold = async (key, seconds) => {
    await page.keyboard.down(key);
    const frames = await play(seconds);
    await page.keyboard.up(key);
    return frames;
  };
  return { play, hold, put: (x, y, z) => page.evaluate((at) => course.hero.teleport(at), { x, y, z }) };
}

const statesOf = (frames) => [...new Set(frames.map(({ state }) => state))];
const highest = (frames) => Math.max(...frames.map(({ y }) => y));

test('by keyboard the knight takes each obstacle, and comes back from a fall', async ({ page }) => {
  await withoutWebGl(page);
  await page.goto('/#course');
  const { play, hold, put } = await takeOver(page);

  const stairs = await hold('w', 3);
  expect([statesOf(stairs), stairs.at(-1).y]).toEqual([['move'], expect.closeTo(1.8, 1)]);
  await expect(page.locator('[data-state$="move"][data-active]')).toBeVisible();
  const fall = await hold('w', 2.5);
  expect(Math.min(...fall.map(({ y }) => y))).toBeLessThan(-6);
  await play(1);
  expect((await play(0.1))[0]).toMatchObject({ state: 'idle', y: expect.closeTo(0) });

  expect(statesOf([...(await hold('Space', 0.1)), ...(await play(1))])).toEqual(['jump', 'fall', 'idle']);
  expect(statesOf([...(await hold('j', 0.1)), ...(await play(1.5))])).toEqual(['attack', 'idle']);

  await put(3.8, 0, 0);
  expect((await hold('w', 1.8)).at(-1).y).toBeCloseTo(1.8, 1);
  await put(7.6, 0, 0);
  expect(highest(await hold('w', 1.8))).toBeLessThan(0.5);

  await put(-5, 4.6, 3.5);
  await play(1.5);
  const lift = await play(10.5);
  expect([statesOf(lift), highest(lift)]).toEqual([['idle'], expect.closeTo(4.5, 1)]);
  expect(Math.min(...lift.map(({ y }) => y))).toBeCloseTo(0.1, 1);

  await put(-3.5, 0.2, -2.5);
  expect((await play(4)).at(-1).x).toBeCloseTo(-6.5, 0);

  await put(3, 0, -4);
  await hold('w', 1.5);
  const crates = await page.evaluate(() =>
    course.world.bodies.getAll().flatMap((body) => (body.isDynamic() ? body.translation().z : [])),
  );
  expect(Math.max(...crates)).toBeGreaterThan(-1);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test('fingers and a gamepad play it, and nothing is wider than the screen', async ({ page, context }) => {
    await withoutWebGl(page);
    await page.goto('/#course');
    const { play } = await takeOver(page);
    const screen = await context.newCDPSession(page);
    const { x, y, width } = await page.locator('.framechart-stick').boundingBox();
    await screen.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: x + width / 2, y: y + 8 }],
    });
    expect((await play(1)).at(-1).z).toBeGreaterThan(-2.5);
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.locator('[data-button=attack]').tap();
    expect(statesOf(await play(1.5))).toEqual(['attack', 'idle']);

    await page.evaluate(() => {
      const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: index === 0 }));
      navigator.getGamepads = () => [{ mapping: 'standard', axes: [-1, 0, 0, 0], buttons }];
    });
    const frames = await play(1);
    expect([statesOf(frames), frames.at(-1).x > 1]).toEqual([['jump', 'fall', 'move'], true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test("only the Course fetches Rapier; it runs the Studio's model, and frees everything when left", async ({ page }) => {
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.text()));
  const hasRapier = async () => (await Promise.all(scripts)).some((text) => text.includes('rawphysicspipeline'));
  await rationDrawing(page);
  for (const view of ['arena', 'compare', 'crowd', 'studio']) {
    await page.goto(`/#${view}`);
    await expect(page.locator(`[data-view=${view}] canvas`).first()).toBeAttached();
  }
  const buffer = readFileSync('test/fixtures/studio/puppet.meshopt.glb');
  await page.locator('input[type=file]').first().setInputFiles({ name: 'puppet.glb', mimeType: '', buffer });
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.glb');
  expect(await hasRapier()).toBe(false);

  await page.getByRole('button', { name: 'Run the Course' }).click();
  const { hold } = await takeOver(page);
  expect(await hasRapier()).toBe(true);
  await expect(page.locator('.course-hero')).toContainText('puppet');
  await expect(page.locator('.course-keys')).not.toContainText('attack');
  expect((await hold('w', 3)).at(-1).y).toBeCloseTo(1.8, 1);
  await page.getByRole('button', { name: 'Back to the knight' }).click();
  await expect(page.locator('.course-keys')).toContainText('attack');

  // A loop that ran on would throw on the freed world, which fails the test.
  const left = await page.evaluateHandle(() => [course.world, document.querySelector('canvas').getContext('webgl2')]);
  await page.getByRole('link', { name: 'Studio', exact: true }).click();
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.glb');
  expect(
    await left.evaluate(([world, context]) => ({
      hasWorld: Boolean(world.bodies),
      hasContext: !context.isContextLost(),
      takesKeys: !document.body.dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyJ', cancelable: true })),
    })),
  ).toEqual({ hasWorld: false, hasContext: false, takesKeys: false });
});
