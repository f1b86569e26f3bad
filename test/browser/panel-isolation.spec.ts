import { expect, test } from './fixtures.js';
import { active, drawn, mountGame, press, setUpPanelPage } from './panel-page.js';

setUpPanelPage();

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
    return {
      ticks,
      children: side.children.length,
      watcher: game.runner[Symbol.for('framechart.engine')].extras.watcher,
    };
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
