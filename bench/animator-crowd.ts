// What an animated character costs the processor in Chromium: in an AnimatorCrowd, as a clone with an AnimationMixer,
// and in @three.ez/instanced-mesh. Draw calls are stubbed out, and all else is counted, uploads included.
// Run: npx tsx bench/animator-crowd.ts [--members 5000] [--rivals 500] [--rounds 5] [--only name] [--profile]
//        [character.glb idle-clip run-clip attack-clip]
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type CDPSession, chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';
import { browserArguments, ensureBrowser } from '../scripts/browser.js';
import type { Way } from './animator-crowd-page.js';
import { median } from './median.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    members: { type: 'string', default: '5000' },
    rivals: { type: 'string', default: '500' },
    rounds: { type: 'string', default: '5' },
    only: { type: 'string', default: '' },
    profile: { type: 'boolean', default: false },
  },
});
const [path, ...clips] = positionals;
const members = Number(values.members);
const rivals = Number(values.rivals);

/** `frames` makes a round last long enough for the system's count of processor time, which goes in hundredths. */
const CASES: { name: string; way: Way; count: number; frames: number }[] = [
  { name: 'clones', way: 'clones', count: rivals, frames: 5 },
  { name: 'instanced-mesh', way: 'instanced', count: rivals, frames: 25 },
  { name: 'crowd', way: 'crowd', count: members, frames: 300 },
  { name: 'crowd, a tenth', way: 'crowd', count: members / 10, frames: 1500 },
  { name: 'crowd, ten times', way: 'crowd', count: members * 10, frames: 30 },
  { name: 'crowd, no attacks', way: 'quiet', count: members, frames: 400 },
  { name: 'crowd, all steered', way: 'steered', count: members, frames: 100 },
  { name: 'crowd, on charts', way: 'charted', count: members, frames: 100 },
].filter(({ name }) => new RegExp(values.only).test(name)) as never;

/** Seconds of processor time that all the browser's processes have had: the page's, and the one that takes its uploads. */
async function browserSeconds(session: CDPSession): Promise<number> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function printProfile(page: Page, frames: number): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('Profiler.enable');
  await session.send('Profiler.setSamplingInterval', { interval: 200 });
  await session.send('Profiler.start');
  await page.evaluate(`bench.run(${frames * 2})`);
  const { nodes, samples = [] } = (await session.send('Profiler.stop')).profile;
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    hits.set(callFrame.functionName, (hits.get(callFrame.functionName) ?? 0) + hitCount);
  }
  const top = [...hits].sort((a, b) => b[1] - a[1]).slice(0, 24);
  console.log(top.map(([name, count]) => `${name} ${((100 * count) / samples.length).toFixed(1)}%`).join(', '));
}

const bundle = await build({
  entryPoints: [fileURLToPath(new URL('animator-crowd-page.ts', import.meta.url))],
  bundle: true,
  write: false,
  minifySyntax: true,
  globalName: 'bench',
  logLevel: 'error',
});
const file = path && readFileSync(path).toString('base64');
const browser = await chromium.launch({ executablePath: ensureBrowser(), args: browserArguments });
try {
  const session = await browser.newBrowserCDPSession();
  const runs = [];
  for (const each of CASES) {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle.outputFiles[0].text });
    await page.evaluate(`bench.prepare(${JSON.stringify({ ...each, file, clips })})`);
    const draws = await page.evaluate<number>(`bench.run(${each.frames})`);
    runs.push({ ...each, page, draws, times: [] as number[] });
  }
  // The cases take turns, so that a busy spell on the machine falls on them all.
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const { page, frames, count, times } of runs) {
      const before = await browserSeconds(session);
      await page.evaluate(`bench.run(${frames})`);
      times.push((((await browserSeconds(session)) - before) * 1e6) / frames / count);
    }
  }
  const cost = new Map(runs.map(({ name, times }) => [name, median(times)]));
  console.log(`Chromium ${browser.version()}, ${path ?? "the demo's knight"}`);
  for (const { name, count, draws, times, page, frames } of runs) {
    const [least, middle, most] = [Math.min(...times), median(times), Math.max(...times)].map((it) =>
      it.toPrecision(3),
    );
    const frame = ((median(times) * count) / 1000).toFixed(2);
    console.log(
      `${name.padEnd(20)} ${count} characters, ${draws} draws: ${middle} µs each (${least} to ${most}), ${frame} ms a frame`,
    );
    if (values.profile) await printProfile(page, frames);
  }
  const judge = (what: string, over: string, under: string, times: number, holds: (ratio: number) => boolean): void => {
    const ratio = (times * (cost.get(over) as number)) / (cost.get(under) as number);
    if (Number.isNaN(ratio)) return;
    console.log(`${what}: ${ratio.toFixed(1)}${holds(ratio) ? '' : ', which misses it'}`);
    if (!holds(ratio)) process.exitCode = 1;
  };
  judge('Members for the cost of a clone (target 500 or more)', 'clones', 'crowd', 1, (ratio) => ratio >= 500);
  judge('The same on charts (target 400 or more)', 'clones', 'crowd, on charts', 1, (ratio) => ratio >= 400);
  judge('Members for one in instanced-mesh (target 20 or more)', 'instanced-mesh', 'crowd', 1, (ratio) => ratio >= 20);
  judge('The crowd against a tenth of it (target 12 or less)', 'crowd', 'crowd, a tenth', 10, (ratio) => ratio <= 12);
  judge('Ten times the crowd against it (target 12 or less)', 'crowd, ten times', 'crowd', 10, (ratio) => ratio <= 12);
} finally {
  await browser.close();
}
