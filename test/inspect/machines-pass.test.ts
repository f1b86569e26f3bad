import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isController, isMachine } from '../../src/inspect/charts.js';
import { check } from '../../src/inspect/check/index.js';

const folder = new URL('../../machines/', import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith('.ts'));

test.each(files)('every machine and controller in machines/%s passes the checker', async (name) => {
  const exported = Object.values(await import(/* @vite-ignore */ new URL(name, folder).href));
  const sources = exported.filter((value) => isMachine(value) || isController(value));
  expect(sources.length).toBeGreaterThan(0);
  expect(sources.flatMap((source) => check(source)).map((finding) => finding.message)).toEqual([]);
});
