import { format } from 'node:util';
import { allPrograms, brokenPromises, bundle, type Printed } from '../docs/programs.js';
import { expect, test } from './fixtures.js';

const programs = allPrograms().filter(({ browser }) => browser);

test.use({ viewport: { width: 640, height: 480 } });

test('the manual has examples for the browser', () => {
  expect(programs).not.toEqual([]);
});

for (const program of programs) {
  test(`${program.title} runs on a blank page, and prints what its comments say`, async ({ page }) => {
    const printed: Printed = [];
    await page.exposeFunction('record', (line, values) => printed.push([line, format(...values)]));
    const script = await bundle(program);
    await page.route('**/example.js', (route) => route.fulfill({ contentType: 'text/javascript', body: script }));
    await page.route('**/example.html', (route) =>
      route.fulfill({ contentType: 'text/html', body: '<!doctype html><link rel="icon" href="data:,"><body>' }),
    );
    await page.goto('/example.html');
    // The frames give an example's loop the chance to throw, which fails the test.
    await page.evaluate(`(async () => {
      window.logAt = (line) => (...values) => void record(line, values);
      await import('/example.js');
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    })()`);
    await expect.poll(() => brokenPromises(program, printed)).toEqual([]);
  });
}
