import { readFileSync } from 'node:fs';
import { decide } from '../arena/player.js';
import { drop, openArena, withoutWebGl } from './arena-page.js';
import { expect, test } from './fixtures.js';
import { reason } from './panel-page.js';

test('the default page plays in real time, draws, follows a click on an enemy, and is torn down', async ({ page }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  await page.goto('/');
  const state = page.getByTestId('player-state');
  await expect(state).toContainText('idle');
  await page.keyboard.down('s');
  await expect(state).toContainText('move');
  await page.keyboard.up('s');
  await expect(state).toContainText('idle');

  await page.evaluate(() => {
    arena.loop.paused = true;
    arena.seek(0);
  });
  // A frame that takes a whole second loses no game time.
  const caughtUp = await page.evaluate(() => {
    arena.loop.paused = false;
    arena.loop.advance(1);
    arena.loop.paused = true;
    return arena.session.step;
  });
  expect(caughtUp).toBe(60);
  // A guard's body is just under its health bar.
  const tag = page.getByTestId('enemy').nth(1);
  await expect(async () => {
    const { x, y, width, height } = await tag.boundingBox();
    await page.mouse.click(x + width / 2, y + height + 25);
    await expect(page.getByLabel('Machine to inspect')).toHaveValue('Guard 2', { timeout: 1000 });
  }).toPass();
  await expect(page.locator('[data-state$="patrol"][data-active]')).toBeVisible();

  const canvas = await page.locator('.arena-scene canvas').elementHandle();
  await page.getByRole('link', { name: 'Compare' }).click();
  await expect(state).toHaveCount(0);
  expect(await canvas.evaluate((it) => [it.getContext('webgl2').isContextLost(), window.arena])).toEqual([
    true,
    undefined,
  ]);
});

test.describe('with no WebGL', () => {
  test.beforeEach(({ page }) => withoutWebGl(page));

  test('the page says so, and keys reach every state of the hero, in the page and in the panel', async ({ page }) => {
    const { steps, words } = await openArena(page);
    const { keyboard } = page;
    await expect(page.getByTestId('no-webgl')).toContainText('needs WebGL');
    const shows = async (count, ...keys) => {
      await steps(count);
      expect(await words()).toEqual(keys);
      for (const key of keys) await expect(page.locator(`[data-state$="${key}"][data-active]`)).toHaveCount(1);
    };
    await shows(1, 'idle');
    for (const key of ['w', 'ArrowDown']) {
      await keyboard.down(key);
      await shows(10, 'move');
      await keyboard.up(key);
      await shows(12, 'idle');
    }
    for (const [key, state] of Object.entries({ Space: 'jump', j: 'attack', l: 'skill' })) {
      await keyboard.press(key);
      await shows(2, state);
      await shows(60, 'idle');
    }
    await keyboard.down('k');
    await shows(2, 'defend');
    await keyboard.press('j');
    await shows(20, 'defend');
    await expect(
      page
        .getByTestId('panel')
        .getByText(/refused.*shieldDown/i)
        .first(),
    ).toBeVisible();
    await keyboard.down('a');
    await shows(5, 'move', 'defend');

    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await shows(20, 'idle');

    await page.getByRole('button', { name: 'Animator' }).click();
    await keyboard.press('Space');
    await steps(5);
    await expect(page.locator('[data-state$="Jump"][data-active]')).toHaveCount(1);
  });

  test('a fight is lost, and after a restart won, by keys', async ({ page }) => {
    const { steps, words, hero } = await openArena(page);
    const held = new Set();
    const steer = async (x, y) => {
      for (const [key, down] of Object.entries({ a: x < 0, d: x > 0, s: y < 0, w: y > 0 })) {
        if (down === held.has(key)) continue;
        held[down ? 'add' : 'delete'](key);
        await page.keyboard[down ? 'down' : 'up'](key);
      }
    };
    await steer(1, 1);
    await steps(90);
    await steer(0, 0);
    await steps(1200);
    expect(await words()).toEqual(['die']);
    await expect(page.getByTestId('outcome')).toHaveText('Defeat');

    await page.keyboard.press('r');
    await steps(1);
    expect(await hero()).toEqual({ x: 0, z: 3, health: 100 });
    const turn = `(() => {
      for (let step = 0; step < 12; step++) arena.loop.step();
      const { fight } = arena.session;
      return fight.match.matches('playing') && (${decide})(fight);
    })()`;
    for (let move = await page.evaluate(turn); move; move = await page.evaluate(turn)) {
      await steer(move.x, move.y);
      if (move.press) await page.keyboard.press({ attack: 'j', jump: 'Space', skill: 'l' }[move.press]);
    }
    await expect(page.getByTestId('outcome')).toHaveText('Victory');
    await expect(page.getByTestId('wave')).toHaveText('Wave 3 of 3');
  });

  test('after a restart and a death, "why not" tells nothing of the life before', async ({ page }) => {
    const { steps, words } = await openArena(page);
    for (const key of ['l', 'l']) {
      await page.keyboard.press(key);
      await steps(70);
    }
    await expect(reason(page, 'skill refused')).toHaveCount(1);
    await page.keyboard.press('r');
    await steps(1);
    await expect(reason(page, 'skill refused')).toHaveCount(0);
    for (const key of ['w', 'd']) await page.keyboard.down(key);
    await steps(90);
    for (const key of ['w', 'd']) await page.keyboard.up(key);
    await steps(1500);
    expect(await words()).toEqual(['die']);
    await expect(reason(page, '')).toHaveText(['any state → alive waiting for restart']);
  });

  test('a clicked button leaves Space to the game, and one reached by Tab keeps it', async ({ page }) => {
    const { steps, words } = await openArena(page);
    const toggle = page.locator('.arena-pause');
    await toggle.dblclick();
    await page.keyboard.press('Space');
    await steps(2);
    expect([await words(), await toggle.textContent()]).toEqual([['jump'], 'Play']);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Space');
    await expect(toggle).toHaveText('Pause');
  });

  test('a gamepad walks, runs, defends and attacks', async ({ page }) => {
    await page.addInitScript(() => {
      window.pad = {
        mapping: 'standard',
        axes: [0.1, -0.1],
        buttons: Array.from({ length: 17 }, () => ({ pressed: false })),
      };
      navigator.getGamepads = () => [null, pad];
    });
    const { steps, words, hero } = await openArena(page);
    const hold = async (axes, buttons, count) => {
      await page.evaluate(
        ([axes, buttons]) => {
          pad.axes = axes;
          for (const [index, button] of pad.buttons.entries()) button.pressed = buttons.includes(index);
        },
        [axes, buttons],
      );
      await steps(count);
      return words();
    };
    expect(await hold([0.1, -0.1], [], 5)).toEqual(['idle']);
    expect(await hold([0.6, 0], [], 60)).toEqual(['move']);
    expect((await hero()).x).toBeCloseTo(2.5);
    expect(await hold([0, 1], [], 60)).toEqual(['move']);
    expect((await hero()).z).toBeCloseTo(8);
    expect(await hold([0, 0], [1], 3)).toEqual(['defend']);
    await hold([0, 0], [], 3);
    expect(await hold([0, 0], [2], 3)).toEqual(['attack']);
    expect(await hold([0, 0], [2], 90)).toEqual(['idle']);
  });

  test('dragging the timeline rewinds, and the recording downloads and replays when dropped', async ({ page }) => {
    const { steps, hero } = await openArena(page);
    await page.keyboard.down('w');
    await page.keyboard.down('d');
    await steps(90);
    await page.keyboard.up('w');
    await page.keyboard.up('d');
    await steps(1200);
    await expect(page.getByTestId('outcome')).toHaveText('Defeat');

    const { x, y, width, height } = await page.getByTestId('timeline').boundingBox();
    await page.mouse.move(x + width - 6, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.1, y + height / 2, { steps: 4 });
    await page.mouse.up();
    await expect(page.getByTestId('outcome')).toBeHidden();
    const rewound = await hero();
    expect(rewound.health).toBe(100);
    await page.keyboard.down('ArrowLeft');
    await steps(100);
    await page.keyboard.up('ArrowLeft');
    await steps(30);
    const end = await hero();
    expect(end.x).toBeLessThan(rewound.x - 3);

    const saving = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download recording' }).click();
    const text = readFileSync(await (await saving).path(), 'utf8');
    const message = page.getByTestId('message');
    await drop(page, '<b>bad.json', text.replace('"seed":1', '"seed":2'));
    await expect(message).toContainText('<b>bad.json was refused. By 0:0');
    expect(await hero()).toEqual(end);

    await page.keyboard.press('r');
    await steps(1);
    await drop(page, 'good.json', text);
    await expect(message).toContainText('Replaying good.json');
    expect(
      await page.evaluate(() => {
        arena.loop.paused = true;
        arena.seek(0);
        while (arena.session.step < arena.session.length) arena.loop.step();
        return arena.replaying;
      }),
    ).toBe(true);
    expect(await hero()).toEqual(end);
  });

  test('a file that is no recording points to the Studio, in any view', async ({ page }) => {
    await openArena(page);
    const files = { 'hero.glb': 'glTF\xff\xfe', 'Run.fbx': '; FBX 7.4', 'hero.json': '{"version":1,"layers":[]}' };
    for (const [name, text] of Object.entries(files)) {
      await page.locator('input[type=file]').setInputFiles({ name, mimeType: '', buffer: Buffer.from(text, 'latin1') });
      await expect(page.getByTestId('message')).toHaveText(
        `${name} is not an Arena recording. Drop models, clips and controllers on the Studio.`,
      );
    }
    await page.getByRole('link', { name: 'Compare' }).click();
    await expect(page.getByTestId('state')).toHaveCount(3);
    await drop(page, 'hero.glb', 'glTF');
    await expect(page.locator('.drop-notice a')).toHaveAttribute('href', '#studio');
    // On a narrow screen the notice lies over the view's buttons.
    await page.setViewportSize({ width: 320, height: 568 });
    const tab = page.getByRole('button', { name: 'StateMachine' });
    const { x, y, width, height } = await tab.boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await expect(tab).toHaveAttribute('aria-pressed', 'true');
    await page.locator('.drop-notice a').click({ trial: true });
  });

  test('a fight that an inspector has changed is not saved until it is rewound', async ({ page }) => {
    const { steps } = await openArena(page);
    await steps(70);
    await page.evaluate(() => arena.session.fight.enemies[0].chart.send({ type: 'alarm' }));
    await steps(120);
    const save = page.getByRole('button', { name: 'Download recording' });
    const files = [];
    page.on('download', (file) => files.push(file));
    await save.click();
    await expect(page.getByTestId('message')).toContainText(/Not saved\. By 0:02 .* rewind to before it/);

    await page.getByTestId('timeline').fill('60');
    await page.keyboard.press('j');
    await steps(120);
    expect(files).toHaveLength(0);
    await save.click();
    await expect.poll(() => files).toHaveLength(1);
    expect(JSON.parse(readFileSync(await files[0].path(), 'utf8')).inputs).toEqual([
      [60, 0, 0, 0],
      [1, 0, 0, 2],
      [119, 0, 0, 0],
    ]);
  });

  test('the version 1 recording, made in Node, replays to the same victory in the browser', async ({ page }) => {
    await openArena(page);
    await page.locator('input[type=file]').setInputFiles('test/fixtures/arena/recording-v1.json');
    await expect(page.getByTestId('message')).toContainText('Replaying');
    await page.getByTestId('timeline').press('End');
    await expect(page.getByTestId('outcome')).toHaveText('Victory');
  });

  test('exports download, and the inspectors hear nothing until their buttons are pressed', async ({
    page,
    context,
  }) => {
    await context.route(
      (url) => url.pathname === '/viewer',
      (route) =>
        route.fulfill({
          contentType: 'text/html',
          body: `<link rel="icon" href="data:,"><script>
          window.heard = '';
          addEventListener('message', ({ data }) => { heard += JSON.stringify(data); });
          opener.postMessage({ type: location.search.slice(1) }, '*');
        </script>`,
        }),
    );
    const { steps } = await openArena(page, '?stately=/viewer?@statelyai.connected&xstate=/viewer?xstate.inspecting');
    for (const [name, mark] of Object.entries({
      'Stately config': 'createMachine',
      Mermaid: 'stateDiagram',
      SVG: '<svg',
    })) {
      const saving = page.waitForEvent('download');
      await page.getByRole('button', { name, exact: true }).click();
      const text = readFileSync(await (await saving).path(), 'utf8');
      expect(text).toContain(mark);
      expect(text).toContain('recharging');
    }
    expect(context.pages()).toHaveLength(1);

    for (const name of ['Stately Inspector', '@xstate/inspect']) {
      const opening = page.waitForEvent('popup');
      await page.getByRole('button', { name }).click();
      const viewer = await opening;
      await expect.poll(() => viewer.evaluate(() => window.heard)).toContain('recharging');
      await viewer.evaluate(() => {
        heard = '';
      });
      await page.keyboard.press('j');
      await steps(60);
      await expect.poll(() => viewer.evaluate(() => heard)).toContain('next.attack');
      await viewer.close();
    }
  });

  test.describe('on a phone', () => {
    test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

    test('two fingers walk and defend, a tap attacks, and nothing is wider than the screen', async ({
      page,
      context,
    }) => {
      const { steps, words, hero } = await openArena(page);
      const screen = await context.newCDPSession(page);
      const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
      const stick = await page.locator('.framechart-stick').boundingBox();
      const shield = await page.locator('[data-button=defend]').boundingBox();
      const thumb = { id: 0, x: stick.x + stick.width - 8, y: stick.y + stick.height / 2 };
      await touch('touchStart', thumb);
      await touch('touchStart', thumb, { id: 1, x: shield.x + 30, y: shield.y + 30 });
      await steps(60);
      expect(await words()).toEqual(['move', 'defend']);
      expect((await hero()).x).toBeCloseTo(1.56, 1);
      await touch('touchEnd');
      await steps(3);
      expect(await words()).toEqual(['idle']);
      await page.locator('[data-button=attack]').tap();
      await steps(2);
      expect(await words()).toEqual(['attack']);
      expect(await page.locator('.view').evaluate((view) => view.scrollWidth)).toBe(390);
    });
  });
});
