import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Runner } from 'framechart';
import { mountPanel, toSvg } from 'framechart/inspect';
import { expect, onTestFinished, test } from 'vitest';
import { createMachine } from 'xstate';
import { everything, flat, wideController, wordy } from './charts.js';

const statesIn = (svg) => [...svg.matchAll(/data-state="(.*?)"/g)].map(([, path]) => path);
const linesIn = (svg) => [...svg.matchAll(/<text.*?<\/text>/g)].map(([line]) => line.replace(/<.*?>/g, '').trim());

test('a drawing names every state by its path, with its actions, guards, delays and marks', async () => {
  const svg = await toSvg(everything);
  expect(statesIn(svg)).toHaveLength(13);
  expect(statesIn(svg)).toEqual(expect.arrayContaining(['off', 'on.radio.last', 'on.radio.playing.loud', 'worn']));
  const expected = ['entry / hum', 'stay / hum', 'exit / write', 'frame [isLate] / write', 'always [isLate]'];
  expect(linesIn(svg)).toEqual(
    expect.arrayContaining([...expected, 'after 1.5 s', 'log / write', 'any state', 'H*', 'default', 'done']),
  );
  expect(svg.match(/class="initial dot"/g)).toHaveLength(4);
  expect(svg.match(/class="state parent region"/g)).toHaveLength(2);
});

test('a chart gives the same text every time, running or not', async () => {
  expect(await toSvg(new Runner(everything))).toBe(await toSvg(everything));
});

test("a controller's layers are all drawn, without the Animator's own actions", async () => {
  const svg = await toSvg(wideController(3, 2));
  expect(statesIn(svg)).toEqual(['Face 0', 'Face 1', 'Face 2', 'Face 0', 'Face 1', 'Face 2']);
  expect(linesIn(svg)).toEqual(expect.arrayContaining(['Layer 0', 'Layer 1', '[face == 2]']));
  expect(svg).not.toMatch(/link: |state: /);
});

test('a layer of 676 states is drawn whole, with its transitions written in their states', async () => {
  const svg = await toSvg(wideController(676));
  expect(statesIn(svg)).toHaveLength(676);
  expect(linesIn(svg)).toContain('[face &lt; -675] → Face 0');
});

test('a fan of many states is drawn as a grid, not as one endless row', async () => {
  const fan = flat(100, (index) => (index ? [0] : Array.from({ length: 100 }, (_, each) => each)));
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(await toSvg(fan)).slice(1);
  expect(width / height).toBeLessThan(2);
});

test('a machine with no states is drawn as its name', async () => {
  expect(linesIn(await toSvg(createMachine({ id: 'blank' })))).toEqual(['blank']);
});

test('names are escaped, and characters that XML cannot hold are replaced', async () => {
  expect(await toSvg(wordy)).not.toMatch(/<img|<script|<b>/);
  const name = 'a\u0000b\ud800c\uffff';
  expect(statesIn(await toSvg(createMachine({ initial: name, states: { [name]: {} } })))).toEqual([
    'a\ufffdb\ufffdc\ufffd',
  ]);
});

test('a line is not stretched over the spare room of another script, or over the parts of one emoji', async () => {
  const emsOf = async (id) => Number(/textLength="(.*?)"/.exec(await toSvg(createMachine({ id })))[1]) / 14;
  expect(await emsOf('待机')).toBeCloseTo(2);
  expect(await emsOf('הכנה')).toBeCloseTo(2);
  expect(await emsOf('👩🏽‍🚀')).toBe(await emsOf('🙂'));
});

test('only the auto theme asks what the viewer prefers', async () => {
  const [auto, light, dark] = await Promise.all(
    [undefined, 'light', 'dark'].map((theme) => toSvg(everything, { theme })),
  );
  expect([auto, light, dark].map((svg) => svg.includes('prefers-color-scheme'))).toEqual([true, false, false]);
  expect([light, dark].map((svg) => /\.paper\{fill:(.*?)\}/.exec(svg)[1])).toEqual(['#f6f8fb', '#10151e']);
});

test('bad arguments are refused with the fix', async () => {
  await expect(toSvg(everything, { theme: 'blue' })).rejects.toThrow('Use "light", "dark" or "auto"');
  await expect(toSvg(everything.config)).rejects.toThrow('createMachine()');
  expect(() => mountPanel(null, new Runner(everything))).toThrow('Pass an element');
});

test('the diagrams script fails its check on a stale or left-over picture, and mends both', () => {
  const out = mkdtempSync(join(tmpdir(), 'framechart-diagrams-'));
  onTestFinished(() => rmSync(out, { recursive: true }));
  const run = (...flags) =>
    spawnSync(process.execPath, ['--import', 'tsx', 'scripts/diagrams.ts', '--out', out, ...flags], {
      encoding: 'utf8',
    });
  for (const name of ['hero.svg', 'gone.svg']) writeFileSync(join(out, name), '<svg/>');
  const checked = run('--check');
  expect(checked.status).toBe(1);
  expect(checked.stderr).toMatch(/hero\.svg.*gone\.svg/);
  expect(readdirSync(out)).toHaveLength(2);
  expect(run().status).toBe(0);
  expect(readdirSync(out)).not.toContain('gone.svg');
  expect(readFileSync(join(out, 'hero.svg'), 'utf8')).toContain('data-state="alive"');
  expect(run('--check').status).toBe(0);
});
