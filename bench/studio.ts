// What dragging and editing cost the page's main thread in the built Studio, at 676 states. Drawing in 3D is left out.
// Run: npx tsx bench/studio.ts [a.controller "text to search for" "name of the state that it finds"]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { build, preview } from 'vite';
import { browserArguments, ensureBrowser } from '../scripts/browser.js';
import { median } from './median.js';

const STATES = 676;
const STEPS = 20;
const folder = mkdtempSync(join(tmpdir(), 'framechart-bench-'));

/** One machine whose states each lead to two others. */
function writeFlatController(): string {
  const link = (to: number, value: number): object => ({ to: `S${to % STATES}`, when: [['n', '==', value]] });
  const states = Array.from({ length: STATES }, (_, i) => ({
    name: `S${i}`,
    clip: 'Idle',
    transitions: [link(i + 1, i + 1), link(i + 26, -i - 1)],
  }));
  const controller = { version: 1, parameters: { n: { type: 'int' } }, layers: [{ name: 'Base', states }] };
  writeFileSync(join(folder, 'flat.json'), JSON.stringify(controller));
  return join(folder, 'flat.json');
}

async function measure(page: Page, [path, search, name]: string[]): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async (): Promise<number> => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? Number.NaN);
  };
  const cost = async (act: () => Promise<unknown>): Promise<number> => {
    const before = await busy();
    await act();
    return (await busy()) - before;
  };
  await page.locator('input[type=file]').first().setInputFiles(path);
  await page
    .getByTestId('studio-controller')
    .filter({ hasText: basename(path) })
    .waitFor();
  await page.keyboard.press('Control+f');
  await page.keyboard.insertText(search);
  await page.keyboard.press('Enter');
  await page.waitForTimeout(1500);
  const [drags, edits]: number[][] = [[], []];
  for (let round = 0; round < 5; round++) {
    const { x, y } = (await page.locator(`[data-state="${name}"]`).boundingBox()) as { x: number; y: number };
    const way = round % 2 ? -1 : 1;
    await page.mouse.move(x + 15, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + 15 + 10 * way, y + 5);
    drags.push((await cost(() => page.mouse.move(x + 15 + 90 * way, y + 5, { steps: STEPS }))) / STEPS);
    await page.mouse.up();
    await page.getByLabel('Speed', { exact: true }).fill(`${round + 2}`);
    await page.waitForTimeout(1000);
    edits.push(await cost(() => page.keyboard.press('Enter')));
    await page.waitForTimeout(1000);
  }
  console.log(
    `${basename(path)}: ${median(drags).toFixed(1)} ms a step of a drag, ${median(edits).toFixed(0)} ms an edit`,
  );
}

const settings = { logLevel: 'error', build: { outDir: join(folder, 'demo') } } as const;
await build(settings);
const server = await preview({ ...settings, preview: { host: '127.0.0.1', port: 0 } });
const browser = await chromium.launch({ executablePath: ensureBrowser(), args: browserArguments });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await page.addInitScript(
    "for (const name of ['clear', 'drawArrays', 'drawElements']) WebGL2RenderingContext.prototype[name] = () => {};",
  );
  await page.goto(`${server.resolvedUrls?.local[0]}#studio`);
  await page.locator('[data-state=Move]').waitFor();
  await measure(page, [writeFlatController(), 'S27', 'S27']);
  if (process.argv.length > 2) await measure(page, process.argv.slice(2));
} finally {
  await browser.close();
  await server.close();
  rmSync(folder, { recursive: true });
}
