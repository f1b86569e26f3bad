import { openArena, withoutWebGl } from './arena-page.js';
import { expect, test } from './fixtures.js';
import { drawn, press, reason, state } from './panel-page.js';

test.beforeEach(({ page }) => withoutWebGl(page));

const place = (page) => page.evaluate(() => [arena.session.step, arena.session.length]);

test('the panel follows a fight through refusals, a rewind, a replay and a visit to another view', async ({ page }) => {
  const { steps, hero, words } = await openArena(page);
  const { keyboard } = page;
  const message = page.getByTestId('message');
  const slider = page.getByTestId('timeline');
  const rows = page.locator('.timeline li');
  const frame = page.locator('.title span');
  await drawn(page);

  await test.step('a combo is no refusal, and each move waits for its clip', async () => {
    await keyboard.press('j');
    await steps(4);
    await expect(reason(page, 'slash → done')).toContainText('waiting for the end of Attack1, 0.40 s left');
    await keyboard.press('j');
    await steps(56);
    // This press comes too early, and waits its turn.
    await keyboard.press('Space');
    await steps(2);
    await expect(reason(page, 'nextState jump is buffered')).toContainText('0.22 s left');
    await steps(58);
    await expect(rows).toHaveText([
      /^109 jump → free/,
      /^67 free → jump/,
      /^67 attack → free/,
      /^67 finisher → done/,
      /^48 finisher/,
      /^28 slash → finisher/,
      /^14 slash/,
      /^1 free → attack/,
    ]);
    await expect(page.locator('[data-kind=refused]')).toHaveCount(0);
  });

  await test.step('"why not" names the part that failed, and later presses do not wipe it', async () => {
    await keyboard.press('l');
    await steps(70);
    await keyboard.press('l');
    await steps(20);
    await keyboard.press('j');
    await steps(40);
    await expect(reason(page, 'skill refused')).toHaveText(
      'nextState skill refused guard [charged] failed, in frame 205',
    );
    await keyboard.down('k');
    await steps(5);
    await keyboard.press('l');
    await steps(20);
    await keyboard.up('k');
    await expect(reason(page, 'skill refused')).toContainText('guard [shieldDown] failed');
    await expect(reason(page, 'free → skill')).toContainText('guard [shieldDown] failed');
    // The hero is still gliding to a halt when the recording ends.
    await keyboard.down('s');
    await steps(25);
    await keyboard.up('s');
  });

  const end = await hero();
  await test.step('after a rewind the frame numbers and the timeline are those of the game', async () => {
    await expect(frame).toHaveText('frame 300');
    const all = await rows.allTextContents();
    for (const step of [210, 50, 130, 300, 0, 300, 245, 0, 125, 250, 300, 130]) {
      await slider.fill(`${step}`);
      await expect(frame).toHaveText(`frame ${step}`);
      await expect(rows).toHaveText(all.filter((row) => Number.parseInt(row, 10) <= step));
    }
    // A quick drag seeks many times between two refreshes of the panel.
    await page.evaluate(() => [0, 122, 124, 243, 241, 300].map((step) => arena.seek(step)));
    await expect(frame).toHaveText('frame 300');
    await expect(rows).toHaveText(all);
    await slider.fill('130');
  });

  await test.step('Step goes one recorded frame forward', async () => {
    await press(page, 'Step one frame');
    expect(await place(page)).toEqual([131, 300]);
    await steps(169);
    expect([await place(page), await hero()]).toEqual([[300, 300], end]);
  });

  await test.step('the fight and its recording outlast a visit to another view', async () => {
    await slider.fill('290');
    const before = [await hero(), await page.evaluate(() => arena.session.record())];
    await page.getByRole('link', { name: 'Compare' }).click();
    await expect(slider).toHaveCount(0);
    await page.getByRole('link', { name: 'Arena' }).click();
    await expect(frame).toHaveText('frame 290');
    expect([await hero(), await page.evaluate(() => arena.session.record())]).toEqual(before);
    await drawn(page);
  });

  await test.step('a click on a state, or an event from an inspector, starts a new take and says so', async () => {
    await slider.fill('250');
    await state(page, 'alive.body.jump').click();
    await expect(message).toContainText('You asked for a state, so a new take starts at 0:04');
    await steps(5);
    expect([await place(page), await words()]).toEqual([[255, 255], ['jump']]);

    await slider.fill('185');
    await page.getByRole('button', { name: 'Animator' }).click();
    await state(page, 'Cheer').click();
    await expect(message).toContainText('changed from outside, so a new take starts at 0:03');
    expect(await place(page)).toEqual([185, 185]);

    await slider.fill('125');
    await page.evaluate(() => arena.session.fight.enemies[0].chart.send({ type: 'alarm' }));
    await steps(30);
    await expect(message).toContainText('changed from outside, so a new take starts at 0:02');
    const guard = () => page.evaluate(() => arena.session.fight.enemies[0].x);
    const chased = await guard();
    await slider.fill('100');
    await steps(55);
    expect([await place(page), await guard()]).toEqual([[155, 155], chased]);
  });
});

test('stray input keeps a recording, and a take or an opened file can be undone', async ({ page }) => {
  const { steps } = await openArena(page);
  const record = () => page.evaluate(() => arena.session.record());
  await page.keyboard.press('j');
  await steps(600);
  const whole = await record();
  await drawn(page);
  await page.getByTestId('timeline').fill('100');
  await page.getByTestId('timeline').blur();

  for (const parent of ['alive.body', 'alive.body.attack']) {
    const { x, y, width } = await state(page, parent).boundingBox();
    await page.mouse.click(x + width - 10, y + 8);
  }
  await state(page, 'alive.body.hurt').click();
  await page.keyboard.press('ArrowRight');
  await press(page, 'Step one frame');
  expect(await place(page)).toEqual([101, 600]);
  await page.keyboard.press('Space');
  await page.locator('.arena-pause').click();
  await page.waitForFunction(() => arena.session.step > 102);
  expect(await record()).toEqual(whole);

  await page.locator('.arena-pause').click();
  await page.getByTestId('timeline').fill('200');
  await page.keyboard.press('l');
  await steps(5);
  const take = await record();
  await press(page, 'Undo take');
  expect([await place(page), await record()]).toEqual([[200, 600], whole]);
  await press(page, 'Redo take');
  expect([await place(page), await record()]).toEqual([[205, 205], take]);

  await page.locator('input[type=file]').setInputFiles('test/fixtures/arena/recording-v1.json');
  await expect(page.getByTestId('message')).toContainText('Replaying');
  await press(page, 'Undo take');
  expect(await record()).toEqual(take);
  await press(page, 'Undo take');
  expect(await record()).toEqual(whole);
});

test('what was chosen in a view is still chosen after a visit to another', async ({ page }) => {
  const visit = (name) => page.getByRole('link', { name, exact: true }).click();
  const isChosen = (name) => expect(page.getByRole('button', { name })).toHaveAttribute('aria-pressed', 'true');
  await openArena(page);
  await page.getByLabel('Machine to inspect').selectOption('Guard 2');
  await press(page, 'Animator');
  await press(page, 'Slow motion');
  await visit('Compare');
  await press(page, 'StateMachine');
  await visit('Crowd');
  await page.getByRole('slider', { name: 'Soldiers' }).fill('500');
  await press(page, 'Runners');

  await visit('Arena');
  await expect(page.getByLabel('Machine to inspect')).toHaveValue('Guard 2');
  await expect(state(page, 'Telegraph')).toHaveCount(1);
  await expect(page.locator('.speed')).toHaveText('0.5×');
  await visit('Compare');
  await isChosen('StateMachine');
  await visit('Crowd');
  await isChosen('Runners');
  await expect(page.getByTestId('crowd-size')).toHaveText('500');
});

test('the states that can be requested are marked, and a click on another asks for nothing', async ({ page }) => {
  const { steps, words } = await openArena(page);
  const marked = page.locator('[data-state][role=button] .name');
  await expect(marked).toHaveText(['jump', 'attack', 'skill']);
  await expect(marked.first()).toHaveCSS('text-decoration-line', 'underline');
  await expect(state(page, 'die')).not.toHaveCSS('cursor', 'pointer');
  await state(page, 'die').click();
  await expect(page.locator('.status')).toContainText('No active state has a next.die');
  await marked.getByText('attack').click();
  await steps(2);
  expect([await words(), await page.evaluate(() => arena.session.record().requests)]).toEqual([
    ['attack'],
    [[0, 0, 'attack']],
  ]);
  await expect(marked).toHaveCount(0);
});

test.describe('on a small phone', () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test('a finger on the timeline scrolls the page or rewinds, and messages stay in sight', async ({
    page,
    context,
  }) => {
    const { steps } = await openArena(page, '?stately=ftp://127.0.0.1');
    await steps(200);
    const view = page.locator('.view');
    const screen = await context.newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    const swipe = async (share, across, down) => {
      const box = await page.getByTestId('timeline').boundingBox();
      const [x, y] = [box.x + box.width * share, box.y + box.height / 2];
      await touch('touchStart', { x, y });
      for (let part = 1; part <= 8; part++)
        await touch('touchMove', { x: x + (across * part) / 8, y: y + (down * part) / 8 });
      await touch('touchEnd');
    };
    const { length } = await page.evaluate(() => ({ length: arena.session.length }));
    await expect(page.getByTestId('timeline')).toHaveAttribute('max', `${length}`);

    const [bars, wave] = await Promise.all(['.arena-hero', '.arena-wave'].map((it) => page.locator(it).boundingBox()));
    expect(bars.x + bars.width).toBeLessThan(wave.x);

    await test.step('sideways it rewinds, and upward it scrolls', async () => {
      await swipe(0.9, -50, 3);
      const [step] = await place(page);
      expect(step).toBeLessThan(150);
      await swipe(0.1, 6, -160);
      await expect.poll(() => view.evaluate((it) => it.scrollTop)).toBeGreaterThan(100);
      expect(await place(page)).toEqual([step, length]);
    });

    await test.step("the Arena's message and the panel's can be seen wherever the page is scrolled to", async () => {
      await press(page, 'Stately Inspector');
      await expect(page.getByTestId('message')).toContainText('must be an http or https address');
      await expect(page.locator('.arena-hero')).not.toBeInViewport();
      await expect(page.getByTestId('message')).toBeInViewport({ ratio: 1 });

      await drawn(page);
      await page.locator('.canvas').evaluate((canvas) => {
        document.querySelector('.view').scrollBy(0, canvas.getBoundingClientRect().top - innerHeight + 120);
      });
      await state(page, 'alive').dispatchEvent('click');
      await expect(page.locator('.labels')).not.toBeInViewport();
      await expect(page.locator('.status')).toBeInViewport({ ratio: 1 });
    });
  });
});
