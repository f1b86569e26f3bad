import { expect, test } from '@playwright/test';
import { buildExample, startServer, stopAll } from '../examples/server/processes.js';

test.afterAll(stopAll);

test("two pages of the game server meet in one room, and a key moves one knight in the server's world", async ({
  context,
}) => {
  buildExample();
  const { url } = await startServer('--lag', '100');
  const problems = [];
  context.on('weberror', (error) => problems.push(error.error().message));
  context.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
  const pages = [await context.newPage(), await context.newPage()];
  for (const [index, page] of pages.entries()) {
    await page.goto(`${url}/?room=gone`);
    await expect(page.getByRole('alert')).toContainText('is full or has closed, so you are in another');
    await expect(page.getByRole('status')).toContainText(`${index + 1} in the room`);
  }
  const figures = pages.map((page) => page.locator('#figures'));
  const [, roomId] = /Room (\S+):/.exec(await figures[1].textContent());
  const knights = async () => (await (await fetch(`${url}/rooms/${roomId}`)).json()).knights;

  await pages[1].keyboard.down('s');
  await expect.poll(async () => (await knights())[1].body.y).toBeGreaterThan(6);
  expect((await knights())[0].body.y).toBe(0);
  for (const text of figures) await expect(text).toContainText(/ [1-9]\d* rollbacks, 0 corrections/);

  await test.step('a reload gives the same knight back', async () => {
    await pages[1].keyboard.up('s');
    await pages[1].reload();
    await expect(figures[1]).toContainText(`Room ${roomId}:`);
    await expect(pages[1]).toHaveURL(`${url}/?room=${roomId}`);
    const all = await knights();
    expect(all.map(({ player }) => player)).toEqual([1, 2]);
    expect(all[1].body.y).toBeGreaterThan(3);
  });

  await test.step('Enter and Space hold down a button that Tab has reached', async () => {
    const isShielded = async () => (await knights())[0].body.holdingDefend;
    for (const key of ['Tab', 'Tab']) await pages[0].keyboard.press(key);
    for (const key of ['Enter', 'Space']) {
      await pages[0].keyboard.down(key);
      await expect.poll(isShielded).toBe(true);
      await pages[0].keyboard.up(key);
      await expect.poll(isShielded).toBe(false);
    }
  });

  await pages[1].goto('about:blank');
  await expect(pages[0].getByRole('status')).toContainText('1 in the room');
  expect(problems).toEqual([]);
});
