import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { format } from 'node:util';
import { allPrograms, brokenPromises, bundle, type Printed, type Program } from '../docs/programs.js';
import { writeExampleFiles } from '../load/writers.js';
import { expect, test } from './fixtures.js';

const programs = allPrograms().filter(({ browser }) => browser);
let folder: string;

test.use({ viewport: { width: 640, height: 480 } });
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'framechart-docs-'));
  writeExampleFiles(folder);
});
test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Runs a program on a blank page, beside the files that examples load. What it gives grows as the program prints. */
async function start(page, program: Program): Promise<Printed> {
  const printed: Printed = [];
  await page.exposeFunction('record', (line, values) => printed.push([line, format(...values)]));
  const script = await bundle(program);
  await page.route('**/*.fbx', (route) => route.fulfill({ path: join(folder, basename(route.request().url())) }));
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
  return printed;
}

test('the manual has examples for the browser', () => {
  expect(programs).not.toEqual([]);
});

for (const program of programs) {
  test(`${program.title} runs on a blank page, and prints what its comments say`, async ({ page }) => {
    const printed = await start(page, program);
    await expect.poll(() => brokenPromises(program, printed)).toEqual([]);
  });
}

test("the guide's hero makes a combo from two presses, and only that fells the dummy", async ({ page }) => {
  const guide = programs.find(({ title }) => title.startsWith('docs/guide.md'));
  const probe = `loop.paused = true;
    const { duration } = clips.find(({ name }) => name === 'Slash');
    Object.assign(window, { play(passes: number) {
      for (let time = 0; time < passes * duration; time += 1 / 60) loop.step();
      return [hero.matches('attack.second') ? 'second' : hero.curState, dummy.curState, dummy.context.owner.health];
    } });`;
  await start(page, { ...guide, lines: [...guide.lines, probe] });
  const pressAndPlay = async (passes) => {
    await page.keyboard.press('j');
    return page.evaluate(`play(${passes})`);
  };
  expect(await pressAndPlay(0.45)).toEqual(['strike', 'stand', 1]);
  expect(await pressAndPlay(0.2)).toEqual(['second', 'stand', 1]);
  expect(await page.evaluate('play(0.8)')).toEqual(['idle', 'die', 0]);
});
