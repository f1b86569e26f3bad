import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the docs show the example that is tested', () => {
  expect(readFileSync('docs/games/react.md', 'utf8')).toContain(readFileSync('examples/react-three-fiber.tsx', 'utf8'));
});
