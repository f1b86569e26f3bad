// Measures one engine on one case, in a process of its own: `node measure.js <engine> <characters> <percent> <pattern>`.
// Each byte on its input gives it a turn, and it answers with a line. At the end of the input it prints what it measured.
import { readSync, writeSync } from 'node:fs';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { contenders } from './engines/index.js';

/** What one process reports. */
export interface Measurement {
  medianMs: number;
  p99Ms: number;
  bytesPerFrame: number;
  bytesPerCharacter: number;
  startMicroseconds: number;
  checksum: number;
}

const [name, countText, percentText, pattern] = process.argv.slice(2);
const contender = contenders[name];
const count = Number(countText);
const percent = Number(percentText);
const warmUpFrames = Math.max(10, Math.min(2000, 4e5 / count));
/** Frames that every engine runs before the checksum. */
const CHECKED_FRAMES = 5;
/** A turn is timed for this long, or for this many frames. */
const TURN_MS = 50;
const MAX_TURN_FRAMES = 1000;
/** A whole number of turns for everyone, when they move in step. */
const SIGNAL_CYCLE = 50;

const used = (): number => getHeapStatistics().used_heap_size;

function liveBytes(): number {
  gc?.();
  gc?.();
  return used() + process.memoryUsage().arrayBuffers;
}

/** Bytes that `work` allocates, whether or not they are collected on the way. */
function allocatedBy(work: () => void): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = used();
  work();
  let bytes = used() - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}

const bodies = Array.from({ length: count }, () => contender.body());
const times = new Float64Array(100 * MAX_TURN_FRAMES);

// The same signals for every engine, drawn beforehand so that drawing them is neither timed nor counted.
// The warm-up makes nearly every character switch, so a case with no switching still runs on machines that have been used.
let seed = 12345;
const random = (below: number): number => {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * below);
};
function scattered(frame: number): Int32Array {
  const share = frame < warmUpFrames / 2 ? Math.max(percent / 100, Math.min(0.5, 6 / warmUpFrames)) : percent / 100;
  const chosen = new Set<number>();
  while (chosen.size < Math.round(count * share)) chosen.add(random(count));
  return Int32Array.from(chosen, (index) => index * 4 + 1 + random(3));
}

/** The characters take turns to move on by one state, so that nearly all neighbours are in the same one. */
function inStep(frame: number): Int32Array {
  const share = Math.round((count * percent) / 100);
  return Int32Array.from({ length: share }, (_, index) => ((frame * share + index) % count) * 4 + 1);
}

const signals = Array.from({ length: warmUpFrames + SIGNAL_CYCLE }, (_, frame) =>
  pattern === 'in step' ? inStep(frame) : scattered(frame),
);

function signal(frame: number): void {
  const due = contender.switchesFirst ? frame - 1 : frame;
  if (due < 0) return;
  const list = signals[due < warmUpFrames ? due : warmUpFrames + ((due - warmUpFrames) % SIGNAL_CYCLE)];
  for (let index = 0; index < list.length; index++) bodies[list[index] >> 2].signal = list[index] & 3;
}

const bytesBefore = liveBytes();
const startedAt = performance.now();
const runFrame = contender.start(bodies);
const startMicroseconds = ((performance.now() - startedAt) * 1000) / count;

let frame = 0;
function play(frames: number): void {
  for (let left = frames; left > 0; left--) {
    signal(frame++);
    runFrame();
  }
}

play(warmUpFrames / 2);
const bytesPerCharacter = (liveBytes() - bytesBefore) / count;
play(warmUpFrames / 2 + CHECKED_FRAMES);
const checksum = bodies.reduce((sum, { x, y, stamina }) => (Math.imul(sum, 31) + x * 7 + y * 3 + stamina) | 0, 0);

/** Runs a frame, and gives its milliseconds. */
function timeFrame(): number {
  signal(frame++);
  const usedBefore = process.cpuUsage();
  const before = performance.now();
  runFrame();
  const elapsed = performance.now() - before;
  // The clock also runs while another process has the core. Processor time does not, but it counts V8's other threads.
  const { user, system } = process.cpuUsage(usedBefore);
  return Math.min(elapsed, (user + system + 1) / 1000);
}

/** Waits to be told to go on, and is false once the turns are over. It blocks, so that V8 does nothing meanwhile. */
function hasTurn(): boolean {
  writeSync(1, '\n');
  return readSync(0, Buffer.alloc(1)) > 0;
}

let timed = 0;
while (hasTurn()) {
  // The other engines' turns have emptied the caches.
  timeFrame();
  const until = performance.now() + TURN_MS;
  const last = timed + MAX_TURN_FRAMES;
  do times[timed++] = timeFrame();
  while (timed < last && performance.now() < until);
}
// The first quarter is more warm-up: the compiler is still at work on the quick engines.
const kept = times.slice(timed >> 2, timed).sort();

const countedFrames = Math.ceil(timed / 8);
allocatedBy(() => play(0));
const overhead = allocatedBy(() => play(0));
// The least of three counts: V8 allocates now and then as it compiles this very code, and frames do so in every count.
const counts = [0, 1, 2].map(() => allocatedBy(() => play(countedFrames)));
const bytesPerFrame = Math.max(0, Math.min(...counts) - overhead) / countedFrames;

const measurement: Measurement = {
  medianMs: kept[kept.length >> 1],
  p99Ms: kept[Math.ceil(kept.length * 0.99) - 1],
  bytesPerFrame,
  bytesPerCharacter,
  startMicroseconds,
  checksum,
};
console.log(JSON.stringify(measurement));
