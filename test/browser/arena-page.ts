import { expect } from './fixtures.js';

/** Opens the Arena paused at its first step. Tests then send real input and play the steps themselves. */
export async function openArena(page, search = '') {
  await page.goto(`/${search}`);
  await expect(page.getByTestId('player-state')).toContainText('idle');
  await page.evaluate(() => {
    arena.loop.paused = true;
    arena.seek(0);
  });
  return {
    steps: (count) =>
      page.evaluate((count) => {
        for (let step = 0; step < count; step++) arena.loop.step();
      }, count),
    /** Which of the hero's seven main states `player-state` mentions. */
    words: async () =>
      (await page.getByTestId('player-state').textContent()).match(/idle|move|jump|attack|defend|skill|die/g) ?? [],
    hero: () =>
      page.evaluate(() => {
        const { x, z, health } = arena.session.fight.hero;
        return { x, z, health };
      }),
  };
}

/** Software WebGL is slow, so tests that need no picture run on a browser that has none. */
export function withoutWebGl(page) {
  return page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith('webgl') ? null : getContext.call(this, kind, ...rest);
    };
  });
}

/** Drops a file on the page. */
export function drop(page, name, text) {
  return page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.querySelector('header').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}
