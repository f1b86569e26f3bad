import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from './fixtures.js';

const drawn = (page) => expect(page.locator('.canvas:not([aria-busy])')).toBeVisible();
const active = (page) => page.locator('.leaf[data-active]').evaluateAll((all) => all.map((each) => each.dataset.state));
const state = (page, path) => page.locator(`[data-state="${path}"]`);
const reason = (page, route) => page.getByRole('region', { name: 'Why not?' }).locator('li', { hasText: route });
const press = (page, name) => page.getByRole('button', { name }).click();
const view = (page) =>
  page.locator('.scene').evaluate(({ style }) => {
    const { a: scale, e: x } = new DOMMatrix(style.transform);
    return { scale, x };
  });

test.use({ viewport: { width: 640, height: 720 }, contextOptions: { reducedMotion: 'reduce' } });

// Every test starts on a fresh page, and one script loads several times faster than the dev server's many modules.
let script = '';
test.beforeAll(async () => {
  const machines = readdirSync('machines').filter((name) => name.endsWith('.ts'));
  const contents = `import './test/browser/pages/panel.ts';
    ${machines.map((name, index) => `import * as m${index} from './machines/${name}';`).join('')}
    const exported = Object.entries({ ${machines.map((_, index) => `...m${index}`)} });
    window.shipped = Object.fromEntries(exported.filter(([, value]) => value?.root || value?.layers));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    minifyWhitespace: true,
    ignoreAnnotations: true,
  });
  script = outputFiles[0].text;
});

test.beforeEach(async ({ page }) => {
  await page.setContent('<!doctype html><body>');
  await page.addScriptTag({ content: script });
});

async function mountGame(page) {
  await page.evaluate(() => mount());
  await drawn(page);
}

test('the highlight follows real keys, the transition flashes, and the timeline gives its frame', async ({ page }) => {
  await mountGame(page);
  expect(await active(page)).toEqual(['body.alive.idle', 'mood.fresh']);
  await page.keyboard.down('w');
  expect(await active(page)).toEqual(['body.alive.move', 'mood.fresh']);
  await expect(state(page, 'body.alive')).toHaveAttribute('data-active');
  await page.keyboard.up('w');
  expect(await active(page)).toEqual(['body.alive.idle', 'mood.fresh']);
  await expect(page.locator('[data-taken]')).toHaveCount(0);
  await page.evaluate(() => {
    game.flags.tired = true;
    game.run(1);
    game.loop.paused = true;
  });
  await expect(page.locator('.row[data-taken]')).toHaveText('frame [tired]');
  await press(page, 'Timeline');
  await expect(page.locator('.timeline li')).toHaveText([
    '3 fresh → weary frame [tired]',
    '2 move → idle frame [still]',
    '1 idle → move frame [moving]',
  ]);
  await page.evaluate(() => Object.assign(game.flags, { moving: true }));
  await press(page, 'Step one frame');
  await expect(page.locator('.row[data-taken]')).toHaveText('frame [moving]');
});

test('"why not" names the failed guard, the refused request, the timer and the winner', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => {
    game.runner.nextState = 'attack';
    game.run(1);
  });
  await expect(reason(page, 'idle → move')).toHaveText('idle → move guard [moving] failed');
  await expect(reason(page, 'alive → die')).toHaveText('alive → die guard [dead] failed');
  await expect(reason(page, 'refused')).toHaveText('nextState attack refused guard [hasStamina] failed, in frame 1');

  await page.evaluate(() => {
    game.flags.hasStamina = true;
    game.runner.nextState = 'attack';
    game.run(10);
  });
  await expect(reason(page, 'attack → idle')).toContainText('waiting for its timer, 0.45 s left');
  await expect(reason(page, 'refused')).toHaveCount(0);
  const share = (bar) => bar.width.baseVal.value / bar.previousSibling.width.baseVal.value;
  expect(await page.locator('.progress').evaluate(share)).toBeCloseTo(0.25, 2);

  await page.evaluate(() => {
    Object.assign(game.flags, { dead: true, tired: true });
    game.runner.nextState = 'idle';
    game.run(1);
  });
  await expect(reason(page, 'fresh → weary')).toContainText('outranked by interrupt [dead] (alive → die)');
  await expect(reason(page, 'nextState idle refused')).toContainText('outranked by interrupt [dead]');
});

test('an animator shows its parameters, weights, fade, failed condition and exit time', async ({ page }) => {
  await page.evaluate(() => {
    const attack = { name: 'Attack', clip: 'Chop', loop: false, transitions: [{ to: 'Move', exitTime: 0.8 }] };
    const move = {
      name: 'Move',
      clip: 'Run',
      transitions: [{ to: 'Attack', when: [['attack'], ['speed', '<', 2]], duration: 0.4 }],
    };
    window.animator = animate({
      version: 1,
      parameters: { speed: { type: 'float' }, attack: { type: 'trigger' } },
      layers: [
        { name: 'Base', states: [move, attack] },
        { name: 'Arms', weight: 0.5, states: [{ name: 'Rest' }, { name: 'Wave', clip: 'Wave' }] },
      ],
    });
    mount(animator);
    animator.setFloat('speed', 3);
    animator.setTrigger('attack');
    animator.update(0.1);
  });
  await drawn(page);
  expect(await active(page)).toEqual(['Move', 'Rest']);
  await expect(page.getByRole('list', { name: 'Parameters' }).locator('li')).toHaveText(['speed 3.00', 'attack ●']);
  await expect(reason(page, 'Move → Attack')).toHaveText('Base: Move → Attack condition [speed < 2] failed');
  await expect(reason(page, 'play')).toHaveCount(0);

  await page.evaluate(() => {
    animator.setFloat('speed', 0);
    animator.update(0);
    animator.update(0.1);
  });
  await press(page, 'Weights');
  const weights = page.getByRole('region', { name: 'Weights' });
  for (const text of ['Run 0.75', 'Chop 0.25', 'fading from Move 25%', 'Arms weight 0.50'])
    await expect(weights).toContainText(text);
  await expect(state(page, 'Attack').locator('.progress')).toHaveCount(1);
  await page.evaluate(() => [0.35, 0.05].map((seconds) => animator.update(seconds)));
  await press(page, 'Why not?');
  await expect(reason(page, 'Attack → Move')).toContainText('waiting for exit time 0.8, now at 0.50');

  await press(page, 'Arms');
  await expect(state(page, 'Move')).toHaveCount(0);
  await state(page, 'Wave').click();
  expect(await page.evaluate(() => [animator.update(0.5), animator.current(1).name][1])).toBe('Wave');
});

test('the same run makes the same calls with and without the panel', async ({ page }) => {
  const [alone, watched] = await page.evaluate(async () => {
    const play = async (isWatched) => {
      const { calls, flags, runner, run, loop } = makeGame();
      if (isWatched) mount(runner, { loop });
      while (side.firstChild?.shadowRoot.querySelector('[aria-busy]'))
        await new Promise((done) => setTimeout(done, 10));
      for (let frame = 0; frame < 600; frame++) {
        Object.assign(flags, {
          moving: frame % 50 > 30,
          dead: frame % 211 === 200,
          hasStamina: frame % 3 > 0,
          tired: frame % 70 === 0,
        });
        if (frame % 23 === 0) runner.nextState = 'attack';
        run(1);
        calls.push(JSON.stringify(runner.value));
        // The panel refreshes its lists between frames.
        if (isWatched && frame % 100 === 0) await new Promise((done) => setTimeout(done, 110));
      }
      return calls;
    };
    return [await play(false), await play(true)];
  });
  expect(alone).toEqual(expect.arrayContaining(['swing', 'walk', 'ask hasStamina']));
  expect(watched).toEqual(alone);
});

test('an FSM whose hooks add and remove states makes the same calls with and without the panel', async ({ page }) => {
  const [alone, watched] = await page.evaluate(() =>
    [false, true].map((isWatched) => {
      const calls = [];
      const fsm = new FSM(1);
      const add = (id) => {
        const enter = () => {
          calls.push(`enter ${id}`);
          add(id + 1);
          if (id > 2) fsm.RemoveState(id - 2);
        };
        const stay = () => {
          fsm.nextState = id + 1;
        };
        fsm.AddState(
          id,
          Object.assign(new StateBase(id), { OnEnter: enter, OnStay: stay, OnExit: () => calls.push(`exit ${id}`) }),
        );
      };
      for (const id of [1, 2]) add(id);
      if (isWatched) mount(fsm);
      for (let frame = 0; frame < 20; frame++) fsm.FSMRun(0.1);
      return calls;
    }),
  );
  expect(alone).toHaveLength(40);
  expect(watched).toEqual(alone);
  await expect(page.locator('[data-active] .name')).toHaveText('21');
});

test('quiet frames change only the frame number, and the timeline keeps the latest 100', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => game.run(1));
  await expect(page.locator('.title')).toContainText('frame 1');
  await page.evaluate(() => {
    window.changed = [];
    const observer = new MutationObserver((records) =>
      changed.push(...records.map(({ target }) => target.textContent)),
    );
    observer.observe(side.firstChild.shadowRoot, {
      subtree: true,
      attributes: true,
      childList: true,
      characterData: true,
    });
    game.run(5000);
  });
  await expect(page.locator('.title')).toContainText('frame 5001');
  expect(await page.evaluate(() => changed)).toEqual(['frame 5001']);

  for (const last of ['6001 move → idle', '7001 move → idle']) {
    await page.evaluate(() => {
      for (let frame = 0; frame < 1000; frame++) {
        game.flags.moving = !game.flags.moving;
        game.run(1);
      }
    });
    await expect(page.locator('.timeline li').first()).toContainText(last);
    await expect(page.locator('.timeline li')).toHaveCount(100);
  }
});

test('pause, step and slow motion work the loop, and a click requests a state', async ({ page }) => {
  await mountGame(page);
  const secondsIn = (frames) =>
    page.evaluate((count) => {
      game.run(count);
      return game.runner.timeInState;
    }, frames);
  await press(page, 'Pause');
  expect(await secondsIn(60)).toBe(0);
  await press(page, 'Step one frame');
  expect(await secondsIn(60)).toBeCloseTo(1 / 60);
  await press(page, 'Pause');
  await press(page, 'Slow motion');
  await press(page, 'Slow motion');
  expect(await secondsIn(60)).toBeCloseTo(1 / 60 + 0.25);

  await press(page, 'Fit the whole chart');
  await state(page, 'body.alive.attack').click();
  await secondsIn(1);
  await expect(page.getByRole('status')).toHaveText('nextState attack refused: guard [hasStamina] failed');
  await page.evaluate(() => Object.assign(game.flags, { hasStamina: true }));
  await state(page, 'body.alive.attack').click();
  await secondsIn(1);
  expect(await active(page)).toContain('body.alive.attack');
});

test("the mouse pans and zooms, and leaves the game's keys alone", async ({ page }) => {
  await mountGame(page);
  const before = await view(page);
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(260, 200);
  await page.mouse.up();
  expect((await view(page)).x).toBeCloseTo(before.x + 60, 1);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await view(page)).scale).toBeGreaterThan(before.scale);
  await press(page, 'Follow the active states');
  expect(await view(page)).toEqual(before);

  await press(page, 'Pause');
  for (const key of ['Space', 'ArrowLeft']) await page.keyboard.press(key);
  expect(await page.evaluate(() => [heard, game.loop.paused, game.runner.nextState])).toEqual([
    ['keydown Space', 'keyup Space', 'keydown ArrowLeft', 'keyup ArrowLeft'],
    true,
    0,
  ]);
});

test('the keyboard alone can pause, zoom, pan, and choose and request a state', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => Object.assign(game.flags, { hasStamina: true }));
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await keys('Tab', 'Space');
  expect(await page.evaluate(() => game.loop.paused)).toBe(true);
  await keys('Enter', ...Array(8).fill('Tab'));
  await expect(page.getByRole('application')).toBeFocused();
  const before = await view(page);
  await keys('+', 'Shift+ArrowRight');
  expect((await view(page)).scale).toBeCloseTo(before.scale * 1.3);
  const { x } = await view(page);
  await keys('Shift+ArrowLeft');
  expect((await view(page)).x).toBeCloseTo(x + 80, 1);

  const cursor = page.locator('#cursor');
  await expect(cursor).toHaveAttribute('data-state', 'body.alive.idle');
  await keys('ArrowDown');
  await expect(cursor).toHaveAttribute('data-state', /move|attack/);
  if ((await cursor.getAttribute('data-state')).endsWith('move')) await keys('PageDown');
  await keys('Enter');
  expect(await active(page)).toContain('body.alive.attack');
  await keys('Escape', 'Space');
  const downs = await page.evaluate(() => heard.filter((each) => /^keydown (?!Tab|Shift)/.test(each)));
  expect(downs).toEqual(['keydown Space']);
});

test('it follows a restore, added and removed states, and a new target', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => {
    const saved = game.runner.save();
    game.flags.dead = true;
    game.run(1);
    window.restore = () => game.runner.restore(saved);
  });
  expect(await active(page)).toContain('body.die');
  await page.evaluate(() => restore());
  expect(await active(page)).toEqual(['body.alive.idle', 'mood.fresh']);

  await page.evaluate(() => {
    window.machine = new StateMachine();
    panel.setTarget(machine);
  });
  await expect(page.getByText('There are no states yet.')).toBeVisible();
  await page.evaluate(() => {
    machine.AddState('a.b', new State());
    machine.SetState('a.b');
  });
  await expect(page.locator('[data-active] .name')).toHaveText('a.b');

  await page.evaluate(() => {
    window.fsm = new FSM(1);
    for (const id of [1, 2]) fsm.AddState(id, new StateBase(id));
    panel.setTarget(fsm);
  });
  await expect(page.locator('[data-state] .name')).toHaveText(['1', '2']);
  await page.evaluate(() => {
    fsm.AddState(3, new StateBase(3));
    fsm.RemoveState(2);
  });
  await expect(page.locator('[data-state] .name')).toHaveText(['1', '3']);
  await state(page, '3').click();
  await page.evaluate(() => fsm.FSMRun());
  expect(await active(page)).toEqual(['3']);
});

test("the checker's findings are listed, and marked on their states", async ({ page }) => {
  await page.evaluate(() =>
    mount(new Runner(createMachine({ initial: 'a', states: { a: { on: { go: 'a' } }, island: { on: { go: 'a' } } } }))),
  );
  await press(page, /^Findings \(\d\)/);
  await expect(page.locator('.findings li', { hasText: 'island' })).toBeVisible();
  await expect(state(page, 'island')).toHaveAttribute('data-finding', 'warning');
});

test('hostile names stay text in the panel and in the SVG', async ({ page }) => {
  const { names, exported } = await page.evaluate(async () => {
    const runner = new Runner(charts.wordy);
    mount(runner);
    for (const type of charts.hostileNames.slice(0, 3)) runner.send({ type });
    const file = new DOMParser().parseFromString(await toSvg(runner), 'image/svg+xml');
    const exported = {
      foreign: file.querySelectorAll('img, script, b, parsererror').length,
      names: [...file.querySelectorAll('[data-state]')].map((each) => [
        each.dataset.state,
        each.querySelector('text').textContent,
      ]),
    };
    return { names: charts.hostileNames, exported };
  });
  expect(exported.foreign).toBe(0);
  expect(exported.names.slice(0, 5)).toEqual(names.map((name) => [name, name]));
  await drawn(page);
  await expect(page.locator('[data-state] .name')).toContainText(names);
  await expect(page.locator('.timeline b')).toHaveText(
    [2, 1, 0].map((index) => `${names[index]} → ${names[index + 1]}`),
  );
  await expect(page.locator('#side').locator('img, script')).toHaveCount(0);
});

test("the page's styles do not get in, and the panel's do not get out", async ({ page }) => {
  await page.evaluate(() => mount(game.runner, { theme: 'dark' }));
  await drawn(page);
  await expect(page.locator('.route')).toHaveText('idle · fresh');
  const before = await page.locator('#side').screenshot();
  await page.addStyleTag({
    content: `#side * { font: italic 30px serif !important; letter-spacing: 3px; padding: 20px !important; fill: red; }
      body { --text: red; --page: red; color: red; text-transform: uppercase; line-height: 3; } button, li { display: none }`,
  });
  expect((await page.locator('#side').screenshot()).equals(before)).toBe(true);
  expect(await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length])).toEqual([1, 0]);
  await expect(page.locator('.panel')).toHaveCSS('color-scheme', 'dark');
  await press(page, 'Switch between light and dark');
  await expect(page.locator('.panel')).toHaveCSS('color-scheme', 'light');

  await page.evaluate(() => {
    const frame = document.body.appendChild(document.createElement('iframe'));
    mountPanel(frame.contentDocument.body, game.runner, { theme: 'dark' });
  });
  await expect(page.frameLocator('iframe').locator('.panel')).toHaveCSS('color-scheme', 'dark');
});

test('unmounting, even in mid-drag, leaves no listener, timer or watcher', async ({ page, context }) => {
  const devtools = await context.newCDPSession(page);
  const listeners = async (expression) => {
    const { result } = await devtools.send('Runtime.evaluate', { expression });
    const found = await devtools.send('DOMDebugger.getEventListeners', {
      objectId: result.objectId,
      depth: -1,
      pierce: true,
    });
    return found.listeners.map(({ type }) => type);
  };
  await expect(page.locator('#side')).toBeVisible();
  const before = [await listeners('window'), await listeners('document')];
  await page.evaluate(() => {
    window.ticks = 0;
    for (const name of ['setInterval', 'requestAnimationFrame']) {
      const original = window[name];
      window[name] = (callback, delay) => original(() => callback(ticks++), delay);
    }
    mount();
    window.host = side.firstChild;
    game.flags.tired = true;
    game.run(2);
  });
  await drawn(page);
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(220, 220);
  expect(await listeners('host')).toContain('click');
  expect(await listeners('window')).toContain('mousemove');
  const late = await page.evaluate(async () => {
    panel.unmount();
    panel.unmount();
    // This one is still being laid out when it goes.
    mountPanel(side, game.runner).unmount();
    ticks = 0;
    await new Promise((done) => setTimeout(done, 300));
    return { ticks, children: side.children.length, watcher: game.runner.audience.watcher };
  });
  expect(late).toEqual({ ticks: 0, children: 0, watcher: undefined });
  expect([await listeners('window'), await listeners('document'), await listeners('host')]).toEqual([...before, []]);
});

test('a target that cannot be inspected is refused, and the panel keeps the one that it had', async ({ page }) => {
  await mountGame(page);
  await expect(page.evaluate(() => panel.setTarget({}))).rejects.toThrow('Pass a Runner');
  await expect(page.evaluate(() => mountPanel(side, undefined))).rejects.toThrow('Pass a Runner');
  await page.keyboard.down('w');
  expect(await active(page)).toEqual(['body.alive.move', 'mood.fresh']);
  await expect(page.locator('.panel')).toHaveCount(1);
});

test('in a layer of 676 states, and among 40 layers, the active state is in sight and readable', async ({ page }) => {
  await page.evaluate(() => {
    window.animator = animate(charts.wideController(676));
    mount(animator);
  });
  await expect(page.locator('[data-state]')).toHaveCount(676);
  await page.evaluate(() => {
    animator.setInteger('face', 500);
    animator.update(0.1);
  });
  await expect(page.locator('[data-state="Face 500"][data-active]')).toBeInViewport({ ratio: 1 });
  expect((await view(page)).scale).toBeGreaterThan(0.65);

  await page.evaluate(() => panel.setTarget(animate(charts.wideController(5, 40))));
  await page.locator('.layers button').last().click();
  await expect(page.locator('.chart')).toHaveAttribute('data-chart', 'Layer 39');
  await expect(page.locator('[data-active]')).toBeInViewport({ ratio: 1 });
});

test('as the browser draws them, no boxes or labels overlap in machines/ or in charts of 100 states', async ({
  page,
}) => {
  const results = await page.evaluate(async () => {
    const { everything, wordy, hundred, ring, tangle } = charts;
    const results = {};
    for (const [name, source] of Object.entries({ ...shipped, everything, wordy, hundred, ring, tangle })) {
      side.innerHTML = await toSvg(source);
      const holds = (a, b) => a.left <= b.left && a.right >= b.right && a.top <= b.top && a.bottom >= b.bottom;
      // A line of text measures a little taller than its ink.
      const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2.5 && b.top < a.bottom - 2.5;
      const measure = (selector) =>
        [...side.querySelectorAll(selector)].map((element) => ({ element, area: element.getBoundingClientRect() }));
      const [boxes, texts] = [measure('.box, .initial'), measure('text')];
      const surrounds = (box, other) => box.element.parentNode.matches('.parent, .root') && holds(box.area, other.area);
      const faults = [];
      for (const [index, a] of boxes.entries()) {
        for (const b of boxes.slice(index + 1))
          if (meets(a.area, b.area) && !surrounds(a, b)) faults.push(a.element.parentNode.textContent);
      }
      for (const [index, text] of texts.entries()) {
        const own = text.element.closest('.state, .label, .any').firstChild;
        const isClear = (box) =>
          box.element === own
            ? holds(box.area, text.area)
            : !meets(box.area, text.area) || surrounds(box, { area: own.getBoundingClientRect() });
        const collides = texts.slice(index + 1).some((other) => meets(text.area, other.area));
        if (collides || !boxes.every(isClear)) faults.push(text.element.textContent);
      }
      results[name] = { faults, states: side.querySelectorAll('[data-state]').length };
    }
    return results;
  });
  expect(Object.keys(results)).toEqual(expect.arrayContaining(['heroMachine', 'heroController']));
  expect([results.hundred.states, results.ring.states, results.tangle.states]).toEqual([100, 100, 100]);
  expect(Object.entries(results).filter(([, { faults }]) => faults.length > 0)).toEqual([]);
});

test("with no labels the hero's whole chart can be read in 420 px, a timer fills its state, and a button brings them back", async ({
  page,
}) => {
  await page.evaluate(() => {
    const owner = new Proxy(
      { health: 1 },
      { get: (known, name) => known[name] ?? (/^(steering|holdingDefend)$/.test(name) ? false : () => {}) },
    );
    window.hero = new Runner(shipped.heroMachine, { owner });
    mount(hero, { labels: false });
    hero.nextState = 'jump';
    hero.FSMRun(0);
    hero.FSMRun(0.35);
  });
  await drawn(page);
  const [canvas, chart] = [await page.locator('.canvas').boundingBox(), await page.locator('.chart').boundingBox()];
  expect([chart.width <= canvas.width, chart.height <= canvas.height]).toEqual([true, true]);
  expect((await state(page, 'die').locator('text').boundingBox()).height).toBeGreaterThan(9);
  await expect(page.locator('.drawing')).not.toContainText('steering');
  const share = (bar) => bar.width.baseVal.value / bar.previousSibling.width.baseVal.value;
  expect(await state(page, 'alive.body.jump').locator('.progress').evaluate(share)).toBeCloseTo(0.5, 1);

  await press(page, /^Labels/);
  await expect(page.locator('.drawing')).toContainText('[steering]');
  expect(await active(page)).toEqual(['alive.body.jump', 'alive.power.ready']);
});
