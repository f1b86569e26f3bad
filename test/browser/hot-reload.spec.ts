// Edits files of a scratch project while a Vite server shows it.
import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { createServer } from 'vite';
import base from '../../vite.config.js';
import { readPage, root } from '../docs/pages.js';
import { expect, test } from './fixtures.js';

const port = Number(process.env.TEST_PORT ?? 5199) + 200;
const page = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="./${script}"></script>`;

const FILES = {
  'hero.js': readPage('docs/charts/hot-reload.md').blocks[0].lines.join('\n'),
  'hero-chart.js': `import { createMachine } from 'xstate';
    export const chart = createMachine({
      context: ({ input }) => ({ owner: input.owner }),
      initial: 'idle',
      states: {
        idle: { meta: { play: 'Idle' }, on: { 'next.attack': 'attack' } },
        attack: { entry: () => window.swings++, meta: { play: 'Chop' }, on: { 'clip.end': 'idle' } },
        cheer: { meta: { play: 'Idle' } },
      },
    });`,
  'hero-controller.js': `export const controller = {
      version: 1,
      layers: [{ name: 'Base', states: [{ name: 'Idle', clip: 'Idle' }, { name: 'Chop', clip: 'Chop', speed: 1 }] }],
    };`,
  'stage.js': `import { FrameLoop } from 'framechart';
    import { AnimationClip, NumberKeyframeTrack, Object3D } from 'three';
    const clip = (name, from, to) => new AnimationClip(name, 1, [new NumberKeyframeTrack('.position[x]', [0, 1], [from, to])]);
    export const clips = [clip('Idle', -1, -1), clip('Chop', 0, 1)];
    export const model = new Object3D();
    export const loop = new FrameLoop();
    window.swings = 0;
    window.updates = 0;
    window.play = (seconds) => {
      loop.advance(seconds);
      return { state: hero.curState, time: hero.timeInState, x: model.position.x, swings };
    };`,
  'plain.html': page('plain.js'),
  'plain.js': `import { createHero } from './hero.js';
    import { clips, loop, model } from './stage.js';
    window.hero = createHero(model, clips);
    loop.add(hero);
    import.meta.hot.on('vite:afterUpdate', () => window.updates++);`,
  'react.html': page('react.jsx'),
  'react.jsx': `import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    import { Hero } from './Figure.jsx';
    createRoot(document.body.appendChild(document.createElement('div'))).render(<StrictMode><Hero /></StrictMode>);`,
  'Figure.jsx': `import { useAnimator, useRunner, useSelector } from 'framechart/react';
    import { useEffect } from 'react';
    import { chart } from './hero-chart.js';
    import { controller } from './hero-controller.js';
    import { clips, loop, model } from './stage.js';
    export function Hero() {
      const hero = useRunner(chart, { owner: model, animator: useAnimator(model, clips, controller, { loop }), loop });
      useEffect(() => {
        window.hero = hero;
        window.updates++;
      });
      return <p>{useSelector(hero, ({ value }) => value)}</p>;
    }`,
};

let folder: string;
let server: Awaited<ReturnType<typeof createServer>>;

test.use({ baseURL: `http://127.0.0.1:${port}` });

test.beforeEach(async () => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'framechart-hot-')));
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  server = await createServer({
    configFile: false,
    root: folder,
    cacheDir: join(folder, 'cache'),
    logLevel: 'silent',
    resolve: base.resolve,
    plugins: [react()],
    server: { host: '127.0.0.1', port, strictPort: true, fs: { allow: [folder, root] } },
  });
  await server.listen();
});

test.afterEach(async () => {
  await server.close();
  rmSync(folder, { recursive: true, force: true });
});

for (const [name, how] of [
  ['plain', "with the manual's lines"],
  ['react', 'through Fast Refresh'],
]) {
  test(`${how}, a character carries on in its state under an edited chart and controller`, async ({ page }) => {
    const play = (seconds) => page.evaluate(`play(${seconds})`);
    const edit = async (file, from, to) => {
      await page.evaluate('updates = 0');
      writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replaceAll(from, to));
      await page.waitForFunction('updates > 0');
    };
    const warnings = [];
    page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
    await page.goto(`/${name}.html`);
    await page.waitForFunction('window.hero');
    await page.evaluate("hero.nextState = 'attack'; play(0)");
    expect(await play(0.25)).toEqual({ state: 'attack', time: 0.25, x: 0.25, swings: 1 });

    await edit('hero-chart.js', "'clip.end': 'idle'", "'clip.end': 'cheer'");
    expect(await play(0.25)).toEqual({ state: 'attack', time: 0.5, x: 0.5, swings: 1 });

    await edit('hero-controller.js', 'speed: 1', 'speed: 2');
    expect(await play(0.125)).toEqual({ state: 'attack', time: 0.625, x: 0.75, swings: 1 });
    expect(await play(0.25)).toEqual({ state: 'cheer', time: 0.125, x: -1, swings: 1 });
    if (name === 'react') await expect(page.locator('p')).toHaveText('cheer');
    expect(warnings).toEqual([]);

    await edit('hero-chart.js', 'cheer', 'bow');
    expect(await play(0)).toMatchObject({ state: 'idle', swings: 1 });
    expect(warnings).toEqual([expect.stringContaining('"cheer" is gone')]);
  });
}
