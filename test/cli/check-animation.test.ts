import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { run } from '../../src/cli/run.js';
import { glb, writeExampleFiles } from '../load/writers.js';

const folder = mkdtempSync(join(tmpdir(), 'framechart-check-'));
afterAll(() => rmSync(folder, { recursive: true }));
symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
writeExampleFiles(folder);
writeFileSync(
  join(folder, 'chart.mjs'),
  `import { createMachine } from 'xstate';
   export default createMachine({ id: 'hero', meta: { play: 'Run' }, on: { 'clip.step': {} } });`,
);
const states = [{ name: 'Run', clip: 'Rol', events: [{ at: 0.5, name: 'step' }] }];
writeFileSync(join(folder, 'hero.json'), JSON.stringify({ version: 1, layers: [{ name: 'Base', states }] }));
const sword = JSON.stringify({
  asset: { version: '2.0' },
  scenes: [{ nodes: [0] }],
  nodes: [{ name: 'Épée' }],
  skins: [{ joints: [0] }],
});
writeFileSync(join(folder, 'ansi.glb'), glb(Buffer.from(sword, 'latin1')));

async function check(line) {
  let said = '';
  const spies = [vi.spyOn(process.stdout, 'write'), vi.spyOn(console, 'error')];
  for (const spy of spies)
    spy.mockImplementation((text, done) => {
      said += text;
      done?.();
    });
  const status = await run(['check', ...line.split(' ').map((word) => (word[0] === '-' ? word : join(folder, word)))]);
  for (const spy of spies) spy.mockRestore();
  return [status, said];
}

test.each([
  ['chart.mjs', 0, 'No faults'],
  ['chart.mjs --controller hero.json', 0, 'No faults'],
  ['chart.mjs --model library.glb', 1, 'error UNKNOWN_CLIP: Machine "hero": meta.play names "Run"'],
  [
    'chart.mjs --model hero.fbx --model Run.fbx',
    1,
    'warning MISSING_CLIP_EVENT: Machine "hero": "clip.step" cannot come',
  ],
  ['hero.json --model library.glb', 1, 'there is no clip "Rol". Did you mean "Roll"?'],
  ['chart.mjs --controller chart.mjs', 2, '--controller takes a file with one controller, and this has none'],
  [
    'chart.mjs --model ansi.glb',
    1,
    'warning: ansi.glb: the name "\uFFFDp\uFFFDe" has lost letters that were not UTF-8',
  ],
  ['chart.mjs --model nothing.glb', 2, 'nothing.glb: there is no file'],
])('check %s exits with %i', async (line, status, text) => {
  expect(await check(line)).toEqual([status, expect.stringContaining(text)]);
});
