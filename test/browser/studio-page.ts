import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from './fixtures.js';

/** Opens the Studio with its frames in the test's hands. */
export async function openStudio(page) {
  await page.addInitScript(() => {
    let waiting = new Map();
    let handles = 0;
    let now = 0;
    window.requestAnimationFrame = (callback) => waiting.set(++handles, callback) && handles;
    window.cancelAnimationFrame = (handle) => waiting.delete(handle);
    window.runFrame = (milliseconds) => {
      const due = waiting;
      waiting = new Map();
      now += milliseconds;
      for (const callback of due.values()) callback(now);
    };
  });
  await page.goto('/#studio');
  await expect(page.getByTestId('studio-model')).toHaveText('Built-in knight');
  await expect(page.locator('.studio-busy')).toBeHidden();
  await frames(page, 1);
}

/** Runs frames of a quarter of a second, and gives the first layer's state. */
export async function frames(page, count) {
  await page.evaluate((left) => {
    for (let frame = 0; frame < left; frame++) window.runFrame(250);
  }, count);
  return page.getByTestId('studio-state').textContent();
}

/** Drops files, given as paths or as `[name, contents]`, and gives the progress messages shown until all is done. */
export function drop(page, ...files) {
  const pairs = files.map((file) => (typeof file === 'string' ? [basename(file), readFileSync(file)] : file));
  return page.evaluate(
    async (encoded) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of encoded) {
        dataTransfer.items.add(new File([await (await fetch(`data:;base64,${base64}`)).blob()], name));
      }
      const busy = document.querySelector('.studio-busy');
      const shown = new Set();
      await new Promise((resolve) => {
        const watch = () => (busy.hidden ? resolve() : shown.add(busy.textContent));
        new MutationObserver(watch).observe(busy, { attributes: true, childList: true, subtree: true });
        document
          .querySelector('.studio-stage')
          .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      });
      return [...shown];
    },
    pairs.map(([name, contents]) => [name, Buffer.from(contents).toString('base64')]),
  );
}

/** Draws without advancing time, and gives the picture as 64 by 64 colours. */
export function picture(page) {
  return page.evaluate(() => {
    window.runFrame(0);
    const context = new OffscreenCanvas(64, 64).getContext('2d');
    context.drawImage(document.querySelector('.studio-stage canvas'), 0, 0, 64, 64);
    const { data } = context.getImageData(0, 0, 64, 64);
    return Array.from({ length: 64 * 64 }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
  });
}

/** How many of two pictures' colours differ clearly. */
export function difference(a, b) {
  return a.filter((colour, at) => colour.some((value, channel) => Math.abs(value - b[at][channel]) > 24)).length;
}

/** The rows, from 0 at the top, of the colours that are strong in just the channels named, such as 'rb' for magenta. */
export function rowsOf(colours, channels) {
  return colours.flatMap((colour, at) => {
    const strong = colour.filter((_, channel) => channels.includes('rgb'[channel]));
    const weak = colour.filter((_, channel) => !channels.includes('rgb'[channel]));
    return Math.min(...strong) > Math.max(...weak) + 60 ? Math.floor(at / 64) : [];
  });
}

/** Where on the page the picture marks the chosen row's joint, in orange. */
export async function chosenJoint(page) {
  const cells = (await picture(page)).flatMap(([red, green, blue], at) =>
    red > 220 && green < 200 && blue < 90 ? at : [],
  );
  expect(cells).not.toEqual([]);
  const mean = (part) => (cells.reduce((sum, at) => sum + part(at), 0) / cells.length + 0.5) / 64;
  const { x, y, width, height } = await page.locator('.studio-stage').boundingBox();
  return [x + width * mean((at) => at % 64), y + height * mean((at) => Math.floor(at / 64))];
}

/** Reloads the page, once it would let a user leave without a question. */
export async function reload(page) {
  await page.waitForFunction(() => dispatchEvent(new Event('beforeunload', { cancelable: true })), null, {
    polling: 50,
  });
  await page.reload();
}

/** The controls and labels that reach past the page's side or a panel's edge, or show only part of their text. */
export function cutOff(page) {
  return page.evaluate(() => {
    const parts = [
      ...document.querySelectorAll(
        '.studio :is(button, select, input, summary, label > span, .studio-field > span, b)',
      ),
    ].filter(
      // The graph's boxes are panned and zoomed.
      (part) => part.checkVisibility() && !part.closest('.react-flow__viewport, .studio-plot'),
    );
    const faultOf = (part) => {
      const box = part.getBoundingClientRect();
      if (box.left < 0 || box.right > document.documentElement.clientWidth + 0.5) return 'is off the page';
      let scrolls = false;
      for (
        let holder = part.parentElement;
        holder;
        holder = !holder.matches('dialog, [role=menu]') && holder.parentElement
      ) {
        const { overflowX, overflowY } = getComputedStyle(holder);
        const { left, right, top, bottom } = holder.getBoundingClientRect();
        scrolls ||= overflowY === 'auto';
        if (overflowX !== 'visible' && (box.left < left - 0.5 || box.right > right + 0.5)) return 'is clipped';
        if (overflowY === 'hidden' && !scrolls && (box.top < top - 0.5 || box.bottom > bottom + 0.5))
          return 'is clipped';
      }
      if (part.matches('input, select')) return part.type !== 'checkbox' && box.width < 36 && 'is too narrow';
      const texts = [part, ...part.querySelectorAll('span')];
      return texts.some((text) => text.clientWidth > 0 && text.scrollWidth > text.clientWidth) && 'is cut short';
    };
    return parts.flatMap((part) => (faultOf(part) ? `${part.ariaLabel ?? part.textContent} ${faultOf(part)}` : []));
  });
}
