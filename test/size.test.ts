import { expect, test } from 'vitest';
import { gzippedKilobytes } from '../bench/size.js';

test('a game that imports Runner downloads at most 16 KB', () => {
  expect(gzippedKilobytes('{ Runner }')).toBeLessThanOrEqual(16);
});

test('a game that imports Animator downloads at most 45 KB', () => {
  expect(gzippedKilobytes('{ Animator }', 'three/index.ts')).toBeLessThanOrEqual(45);
});

test.each(['retarget', 'lookAt', 'reach', 'plantFeet', 'AnimatorCrowd'])(
  '%s is downloaded only if it is imported',
  (name) => {
    const alone = gzippedKilobytes('{ Animator }', 'three/index.ts');
    expect(gzippedKilobytes(`{ Animator, ${name} }`, 'three/index.ts') - alone).toBeGreaterThan(1);
  },
);
