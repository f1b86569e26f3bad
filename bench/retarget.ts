// How long retarget takes on real rigs, and whether that grows in line with the job. Run: npx tsx bench/retarget.ts
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { loadCharacter } from '../src/load/index.js';
import { humanoid, retarget } from '../src/three/index.js';
import { median } from './median.js';

const MODELS = fileURLToPath(new URL('../../shared/models/', import.meta.url));
const TARGET_MS = 1000;

function time(job: () => void): number {
  const start = performance.now();
  job();
  return performance.now() - start;
}

if (existsSync(MODELS)) {
  const { model, clips } = await loadCharacter(`${MODELS}rigs/Mannequin.glb`);
  const seconds = clips.reduce((sum, { duration }) => sum + duration, 0);
  console.log(`Mannequin's ${clips.length} clips, ${seconds.toFixed(0)} s in all, in ms:\n`);
  console.log(
    '| Onto | First call | Median of 5 | Ten times the clips, as a ratio | `humanoid` |\n|---|---|---|---|---|',
  );
  for (const file of ['rigs/Mixamo.fbx', 'rigs/Male.glb', 'Knight.glb']) {
    const target = (await loadCharacter(MODELS + file)).model;
    const [first, ...rest] = Array.from({ length: 6 }, () => time(() => retarget(clips, model, target)));
    const tenfold = time(() => retarget(Array(10).fill(clips).flat(), model, target)) / median(rest);
    const finding = median(Array.from({ length: 9 }, () => time(() => humanoid(target))));
    console.log(
      `| ${file.replace('rigs/', '')} | ${first.toFixed(0)} | ${median(rest).toFixed(0)} | ${tenfold.toFixed(1)} | ${finding.toFixed(1)} |`,
    );
    if (first > TARGET_MS) process.exitCode = 1;
  }
  console.log(`\nThe target of ${TARGET_MS} ms for a first call is ${process.exitCode ? 'missed' : 'met'}.`);
} else {
  console.log('Skipped: ../shared/models is not here.');
}
