// Replays the Arena's recordings and opens the Studio in Firefox, whose JavaScript engine is not V8.
// It serves the demo that `npm run build:demo` has built, and drives a stock Firefox over WebDriver BiDi.
// Playwright's BiDi mode needs commands that Firefox's ESR lacks, so this uses Puppeteer.
import { deepStrictEqual, match } from 'node:assert';
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type ElementHandle, launch, type Page } from 'puppeteer-core';
import { preview } from 'vite';
import { parseRecording } from '../src/demo/arena/sim/recording.js';
import { Session, verify } from '../src/demo/arena/sim/session.js';
import { ensureFirefox } from './browser.js';

const RECORDINGS = ['test/fixtures/arena/recording-v1.json', 'test/fixtures/arena/recording-v1-random.json'];

/** Plays a session's tape through. It runs here and in the page, so it uses nothing from outside itself. */
function playThrough(session: Session): string {
  session.seek(0);
  while (session.replay());
  const { match, fighters, luck } = session.fight;
  const bodies = fighters.map(({ x, y, z, faceX, faceZ, health, chart }) => [
    x,
    y,
    z,
    faceX,
    faceZ,
    health,
    chart.value,
  ]);
  return JSON.stringify({ steps: session.step, match: match.value, luck, bodies });
}

function endInNode(path: string): string {
  const checking = verify(parseRecording(readFileSync(path)));
  let result = checking.next();
  while (!result.done) result = checking.next();
  const session = new Session(1);
  session.load(result.value);
  return playThrough(session);
}

/** Waits for an element's text to match, and gives it. */
async function textOf(page: Page, testId: string, pattern: RegExp): Promise<string> {
  const text = `document.querySelector('[data-testid=${testId}]')?.textContent`;
  return (await page.waitForFunction(`${pattern}.exec(${text} ?? '')?.input`)).jsonValue() as Promise<string>;
}

async function checkReplay(page: Page, path: string): Promise<void> {
  const picker = (await page.waitForSelector('input[type=file]')) as ElementHandle<HTMLInputElement>;
  await picker.uploadFile(resolve(path));
  match(await textOf(page, 'message', new RegExp(basename(path))), /^Replaying/);
  // The page has played the file's inputs through, and these are the hashes that it came to.
  const { checks } = JSON.parse(readFileSync(path, 'utf8'));
  deepStrictEqual(await page.evaluate('arena.session.record().checks'), checks);
  const end = JSON.parse((await page.evaluate(`(${playThrough})(arena.session)`)) as string);
  deepStrictEqual(end, JSON.parse(endInNode(path)));
  console.log(`${path}: ${checks.length} checks as recorded, and after ${end.steps} steps the same fight as in Node.`);
}

async function checkStudio(page: Page): Promise<void> {
  await page.click('#views a[href="#studio"]');
  await textOf(page, 'studio-model', /Built-in knight/);
  await page.waitForSelector('.react-flow__node', { visible: true });
  console.log(`The Studio opens, draws its graph, and plays ${await textOf(page, 'studio-state', /\w/)}.`);
}

const executablePath = ensureFirefox();
const server = await preview({ preview: { host: '127.0.0.1', port: 0 }, logLevel: 'error' });
// With no names to look up, Firefox reaches only the server above.
const extraPrefsFirefox = { 'network.dns.disabled': true, 'network.proxy.type': 0 };
const defaultViewport = { width: 1280, height: 720 };
const browser = await launch({ browser: 'firefox', executablePath, extraPrefsFirefox, defaultViewport });
try {
  console.log(await browser.version());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(server.resolvedUrls?.local[0] as string);
  for (const path of RECORDINGS) await checkReplay(page, path);
  await checkStudio(page);
  deepStrictEqual(errors, []);
} finally {
  await browser.close();
  await server.close();
}
