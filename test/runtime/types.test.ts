import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("the compiler refuses a chart's unknown names and a missing owner, and takes what was right before", () => {
  const { stdout, status } = spawnSync('npx tsc -p test/runtime/types', { shell: true, encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
