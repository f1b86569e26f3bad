import type { Rectangle } from './figure.js';

/** The size of something laid out. */
export interface Size {
  width: number;
  height: number;
}

function shelvesOf<T extends Size>(items: readonly T[], gap: number, limit: number): T[][] {
  const shelves: T[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + item.width > limit) {
      shelves.push([]);
      used = 0;
    }
    shelves[shelves.length - 1].push(item);
    used += item.width + gap;
  }
  return shelves;
}

function largest(items: readonly Size[], side: keyof Size): number {
  return items.reduce((most, item) => Math.max(most, item[side]), 0);
}

function sizeOf(shelf: readonly Size[], gap: number): Size {
  return { width: shelf.reduce((sum, item) => sum + item.width + gap, -gap), height: largest(shelf, 'height') };
}

/** Less is better: how far something of this size must shrink to fit a frame whose width over height is `aspect`. */
export function misfit({ width, height }: Size, aspect: number): number {
  return Math.max(width / Math.sqrt(aspect), height * Math.sqrt(aspect)) + Math.sqrt(width * height) / 2;
}

/** Places rectangles in reading order, in the rows that best fit `aspect`. With `stretch`, they grow to tile the whole. */
export function pack(items: readonly Rectangle[], gap: number, aspect: number, stretch = false): Size {
  if (items.length === 0) return { width: 0, height: 0 };
  const widest = largest(items, 'width');
  const total = sizeOf(items, gap).width;
  let best = { shelves: [] as Rectangle[][], width: Infinity, height: Infinity };
  for (let limit = widest; limit <= total * 1.1 + 1; limit = limit * 1.05 + 1) {
    const shelves = shelvesOf(items, gap, limit);
    const sizes = shelves.map((shelf) => sizeOf(shelf, gap));
    const height = sizes.reduce((sum, size) => sum + size.height + gap, -gap);
    const tried = { shelves, width: largest(sizes, 'width'), height };
    if (misfit(tried, aspect) < misfit(best, aspect)) best = tried;
  }
  let y = 0;
  for (const shelf of best.shelves) {
    const { width, height } = sizeOf(shelf, gap);
    let x = 0;
    for (const item of shelf) {
      Object.assign(item, { x, y }, stretch && { width: item.width + (best.width - width) / shelf.length, height });
      x += item.width + gap;
    }
    y += height + gap;
  }
  return { width: best.width, height: best.height };
}
