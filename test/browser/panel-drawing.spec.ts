import { expect, test } from './fixtures.js';
import { active, drawn, press, setUpPanelPage, state, view } from './panel-page.js';

setUpPanelPage();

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

// Every machine has these, and neither has the widths of Arial.
for (const font of ['monospace', 'serif']) {
  test(`text stays inside its box in a ${font} font, in the panel and in the SVG`, async ({ page }) => {
    const spilling = (drawing) =>
      drawing.evaluate((svg, font) => {
        svg.style.fontFamily = font;
        const texts = [...svg.querySelectorAll('text')];
        const spills = (text) => {
          const [line, box] = [text.getBBox(), text.closest('.state, .label, .any').firstChild.getBBox()];
          return line.x < box.x || line.x + line.width > box.x + box.width;
        };
        return { hasText: texts.length > 0, spilt: texts.filter(spills).map((text) => text.textContent) };
      }, font);

    for (const name of ['heroMachine', 'wordy', 'worldly']) {
      await page.evaluate(async (name) => {
        side.innerHTML = await toSvg(shipped[name] ?? charts[name]);
      }, name);
      expect(await spilling(page.locator('#side > svg'))).toEqual({ hasText: true, spilt: [] });
    }
    await page.evaluate(() => {
      side.replaceChildren();
      mount(new Runner(charts.wordy));
    });
    await drawn(page);
    expect(await spilling(page.locator('.drawing'))).toEqual({ hasText: true, spilt: [] });
  });
}

test("with no labels the hero's whole chart can be read in 420 px, a timer fills its state, and a button brings them back", async ({
  page,
}) => {
  await page.evaluate(() => {
    const owner = new Proxy(
      { health: 1 },
      { get: (known, name) => known[name] ?? (/^(steering|holdingDefend)$/.test(name) ? false : () => {}) },
    );
    window.hero = new Runner(shipped.heroMachine, { owner, animator: animate(shipped.heroController, 2) });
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
