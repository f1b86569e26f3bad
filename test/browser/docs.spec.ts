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

const guide = programs.find(({ title }) => title.startsWith('docs/guide.md'));
const edited = (from, to) => {
  expect(guide.lines.join('\n')).toContain(from);
  return { ...guide, lines: guide.lines.map((line) => line.replace(from, to)) };
};

/** Starts the guide's game, paused. What it gives presses J, and plays for so many lengths of the attack's clip. */
async function startGame(page, program = guide) {
  const probe = `loop.paused = true;
    Object.assign(window, { hero, target });
    const { duration } = clips.find(({ name }) => name === 'Slash');
    Object.assign(window, { play(passes: number) {
      for (let time = 0; time < passes * duration; time += 1 / 60) loop.step();
      return [hero.matches('attack.second') ? 'second' : hero.curState, dummy.curState, dummy.context.owner.health];
    } });`;
  await start(page, { ...program, lines: [...program.lines, probe] });
  return async (passes) => {
    await page.keyboard.press('j');
    return page.evaluate(`play(${passes})`);
  };
}

test("the guide's hero makes a combo from two presses: one blow rocks the dummy, and two fell it", async ({ page }) => {
  const pressAndPlay = await startGame(page);
  const lean = () => page.evaluate('target.up.clone().applyQuaternion(target.quaternion).z');
  expect(await pressAndPlay(0.45)).toEqual(['strike', 'reel', 1]);
  expect(await lean()).toBeCloseTo(Math.sin(0.3));
  expect(await pressAndPlay(0.2)).toEqual(['second', 'reel', 1]);
  expect(await page.evaluate('play(0.8)')).toEqual(['idle', 'die', 0]);
  expect(await lean()).toBeCloseTo(0);
});

test("a blow of the guide's hero counts once, though its state takes another transition, and only in front", async ({
  page,
}) => {
  const pressAndPlay = await startGame(
    page,
    edited('entry: dealBlow', 'entry: dealBlow, after: { 50: { actions() {} } }'),
  );
  await page.evaluate('hero.teleport({ x: 0.7, y: 0, z: 2 }, Math.PI)');
  expect(await pressAndPlay(1.2)).toEqual(['idle', 'stand', 2]);
  await page.evaluate('hero.teleport({ x: 0.7, y: 0, z: 0 }, 0)');
  expect(await pressAndPlay(1.2)).toEqual(['idle', 'stand', 1]);
});

test("the guide's second step draws a solid floor", async ({ page }) => {
  const end = guide.lines.indexOf('renderer.render(scene, camera);') + 1;
  const probe = `const gl = renderer.getContext();
    window.pixel = new Uint8Array(4);
    gl.readPixels(100, 20, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);`;
  await start(page, { ...guide, lines: [...guide.lines.slice(0, end), probe] });
  expect(await page.evaluate('[...pixel]')).toEqual([143, 188, 143, 255]);
});

for (const [call, expected] of [
  ["loadCharacter('hero.fbx', files)", []],
  ["loadCharacter('Idle.fbx', files)", [expect.stringMatching(/Idle.fbx: it has no mesh.*"With Skin"/)]],
  ["loadCharacter('Idle.fbx')", []],
]) {
  test(`the guide's ${call} ${expected.length ? 'warns' : 'does not warn'} of a missing mesh`, async ({ page }) => {
    const warnings = [];
    page.on('console', (message) => message.text().includes('no mesh') && warnings.push(message.text()));
    const { lines } = edited("loadCharacter('hero.fbx', files)", call);
    await start(page, { ...guide, lines: lines.slice(0, lines.indexOf('scene.add(model);')) });
    expect(warnings).toEqual(expected);
  });
}
