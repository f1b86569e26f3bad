import { expect, test } from 'vitest';
import { gzippedKilobytes } from '../bench/size.js';

test('a game that imports Runner downloads at most 25 KB', () => {
  expect(gzippedKilobytes('{ Runner }')).toBeLessThanOrEqual(25);
});

test('a game that imports Animator downloads at most 80 KB', () => {
  expect(gzippedKilobytes('{ Animator }', 'three/index.ts')).toBeLessThanOrEqual(80);
});

test.each(['retarget', 'lookAt', 'reach', 'plantFeet', 'AnimatorCrowd'])(
  '%s is downloaded only if it is imported',
  (name) => {
    const alone = gzippedKilobytes('{ Animator }', 'three/index.ts');
    expect(gzippedKilobytes(`{ Animator, ${name} }`, 'three/index.ts') - alone).toBeGreaterThan(1);
  },
);
