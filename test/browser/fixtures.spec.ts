import { expect, test } from './fixtures.js';

test('a request to another origin is stopped, and counts as a problem', async ({ page, baseURL, problems }) => {
  await page.goto('/package.json');
  const elsewhere = `${baseURL.replace('127.0.0.1', 'localhost')}/package.json`;
  const reached = (url) => fetch(url, { mode: 'no-cors' }).then(Boolean, () => false);
  expect(await page.evaluate(reached, elsewhere)).toBe(false);
  await expect.poll(() => problems).toContain(`request: ${elsewhere}`);
  await page.close();
  problems.length = 0;
});
