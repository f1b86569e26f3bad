import { GCProfiler, getHeapStatistics } from 'node:v8';

const FRAMES = 4000;

function bytesOfRound(frame) {
  const collections = new GCProfiler();
  collections.start();
  const before = getHeapStatistics().used_heap_size;
  for (let i = 0; i < FRAMES; i++) frame();
  const grown = getHeapStatistics().used_heap_size - before;
  return collections.stop().statistics.length > 0 ? Infinity : grown / FRAMES;
}

/** The bytes that one call of `frame` allocates, once the compiler has got to it. */
export async function bytesAFrame(frame) {
  let least = Infinity;
  for (let round = 0; round < 60 && least >= 1; round++) {
    least = Math.min(least, bytesOfRound(frame));
    // The compiler works on another thread, which a busy machine keeps waiting.
    await new Promise((resolve) => setTimeout(resolve, round * 4));
  }
  return least;
}
