import { expect, test } from './fixtures.js';
import { active, drawn, mountGame, press, reason, setUpPanelPage, state } from './panel-page.js';

setUpPanelPage();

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

test('the timeline counts every refusal, however many come between two paints', async ({ page }) => {
  await mountGame(page);
  await page.evaluate(() => {
    for (let frame = 0; frame < 5; frame++) {
      game.runner.nextState = 'attack';
      game.run(1);
    }
  });
  await press(page, 'Timeline');
  await expect(page.locator('.timeline li')).toHaveText(['5 nextState attack refused guard [hasStamina] failed ×5']);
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

test('each clip.end waits for its own clip, and the panel follows a chart and an animator through replace', async ({
  page,
}) => {
  await page.evaluate(() => {
    const layer = (name, ...clips) => ({ name, states: clips.map((clip) => ({ name: clip, clip })) });
    const region = (state, speed) => ({
      initial: state,
      states: { [state]: { meta: { play: { state, speed } }, on: { 'clip.end': 'rest' } }, rest: {} },
    });
    window.controller = (...more) => ({ version: 1, layers: [layer('Base', 'Chop'), layer('Arms', 'Wave', ...more)] });
    window.chart = (more) =>
      createMachine({ type: 'parallel', states: { body: region('Chop', 1), arms: region('Wave', 0.5), ...more } });
    window.animator = animate(controller());
    window.runner = new Runner(chart(), { animator });
    mount(runner);
    runner.FSMRun(0.25);
  });
  await drawn(page);
  await expect(reason(page, 'Chop → rest')).toContainText('waiting for the end of Chop, 0.75 s left');
  await expect(reason(page, 'Wave → rest')).toContainText('waiting for the end of Wave, 1.75 s left');
  const shares = (bars) =>
    bars.map((bar) => Math.round((8 * bar.width.baseVal.value) / bar.previousSibling.width.baseVal.value));
  expect((await page.locator('.progress').evaluateAll(shares)).sort()).toEqual([1, 2]);
  await page.evaluate(() => {
    animator.speed = 0;
    runner.FSMRun(0.25);
    animator.speed = 1;
  });
  await expect(reason(page, 'Chop → rest')).toContainText('waiting for the end of Chop, which stands still');

  await page.evaluate(() => {
    runner.replace(chart({ head: {} }));
    runner.FSMRun(1);
  });
  await expect.poll(() => active(page)).toEqual(['body.rest', 'arms.Wave', 'head']);

  await page.evaluate(() => panel.setTarget(animator));
  await press(page, 'Arms');
  await page.evaluate(() => {
    animator.replace(controller('Chop'));
    animator.play('Chop', { layer: 'Arms' });
  });
  await expect(page.locator('[data-state] .name')).toHaveCount(2);
  await expect.poll(() => active(page)).toEqual(['Chop']);
  await expect(page.locator('.timeline li')).toHaveText([/Arms: .*→ Chop/, /states changed/]);
});
