import { GCProfiler, getHeapStatistics } from 'node:v8';

/** Processor time, which other programs disturb less than they do the clock. */
export function millisecondsAFrame(frame: () => void): number {
  const frames = 30;
  const start = process.cpuUsage();
  for (let i = 0; i < frames; i++) frame();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / frames;
}

/** All that a frame allocates, whether or not it has been collected since. */
export function bytesAFrame(frame: () => void): number {
  const frames = 200;
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  for (let i = 0; i < frames; i++) frame();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return Math.round(bytes / frames);
}
