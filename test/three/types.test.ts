import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';

it("the compiler holds calls to a literal controller's names, and takes any name for a loaded one", () => {
  const { stdout, status } = spawnSync('npx tsc -p test/three/types', { shell: true, encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
