import { readFileSync } from 'node:fs';
import { importController } from 'framechart/unity';
import { describe, expect, test } from 'vitest';
import { assetsIn, fixtures, seeded, shake } from './play.js';
import {
  asset,
  blendTree,
  clip,
  controller,
  file,
  layer,
  machine,
  meta,
  object,
  oneLayer,
  parameter,
  ref,
  route,
  state,
  transition,
} from './unity-writer.js';

const text = readFileSync(`${fixtures}/Guard.controller`, 'utf8');
const assets = assetsIn(fixtures);
const range = (length) => Array.from({ length }, (_, index) => index);
const refusal = (code, pattern) => expect.objectContaining({ code, message: expect.stringMatching(pattern) });

describe('files as Unity, git and Windows write them', () => {
  test.each([
    ['a byte order mark', (t) => `\uFEFF${t}`],
    ['CRLF', (t) => t.replaceAll('\n', '\r\n')],
    ['CRLF converted twice', (t) => t.replaceAll('\n', '\r\r\n')],
    ['no last line end', (t) => t.trimEnd()],
    ['UTF-8 bytes', (t) => Buffer.from(`\uFEFF${t}`)],
    ['UTF-16', (t) => Buffer.from(`\uFEFF${t}`, 'utf16le')],
    ['big-endian UTF-16 with no mark', (t) => Buffer.from(t, 'utf16le').swap16()],
    ['wrapped references', (t) => t.replaceAll(', type:', ',\n      type:')],
    ['floats with no leading zero', (t) => t.replaceAll(': 0.', ': .')],
    ['spaces at line ends', (t) => t.replaceAll('\n', '  \n')],
  ])('%s change nothing', (_, change) => {
    const changed = importController(change(text), {
      assets: assets.map(([name, contents]) => [name, change(contents)]),
    });
    expect(changed).toEqual(importController(text, { assets }));
  });

  test.each([
    ...[
      'Hit: left',
      '[Old] Run',
      '{a}',
      '*star',
      '&amp',
      '!bang',
      '@at',
      '%',
      '- dash',
      '? what',
      '|',
      '>0',
      'Jump #2',
      '#1',
      "'Tis",
      '"a" b',
      'ends:',
    ].map((name) => [name, name]),
    ...['', '007', '1e3', '0x1F', 'null', '~', 'true', 'No', '__proto__', 'constructor', '待机\u3000', 'a\\b'].map(
      (name) => [name, name],
    ),
    ["'It''s: ok'", "It's: ok"],
    ['"\\u5F85\\u673A \\xE9\\U0001F600\\uD83D\\uDE00"', '待机 é😀😀'],
    ['a long name\n        folded: once', 'a long name folded: once'],
    ["'pasted\n\n'", 'pasted\n'],
  ])('the name written as %j is %j', (written, name) => {
    const { controller: made } = importController(
      file(
        controller([parameter(written, 'bool')], [layer(written, 1)]),
        ...[machine(1, written, [2, 3]), state(2, 'A', [4]), state(3, written), transition(4, 3, [[written, 'if']])],
      ),
    );
    expect(Object.keys(made.parameters)).toEqual([name]);
    expect(made.layers[0].name).toBe(name);
    expect(made.layers[0].states[0].transitions).toEqual([{ to: name, when: [[name, '==', true]], duration: 0 }]);
    expect(shake(made, 20)[0]).toContain(name);
  });

  test('every one of the repeated data keys of Unity 5.1 to 5.3 is read', () => {
    const pair = (from, by) => `\n    data:\n      first: ${ref(from)}\n      second:\n      - ${ref(by)}`;
    const root = machine(1, 'Base', [2], [3, 4], { m_StateMachineTransitions: pair(3, 5) + pair(4, 6) });
    const made = importController(
      oneLayer(root, state(2, 'A'), machine(3, 'P', []), machine(4, 'Q', []), route(5, 2), route(6, 'exit')),
    );
    expect(made.controller.layers[0].states.map(({ transitions }) => transitions)).toEqual([
      undefined,
      [{ to: 'A' }],
      [{ exit: true }],
    ]);
  });

  test('two objects with one id, as a bad merge leaves them, give a warning', () => {
    const { controller, warnings } = importController(
      oneLayer(machine(1, 'Base', [2]), state(2, 'Ours'), state(2, 'Theirs')),
    );
    expect(controller.layers[0].states).toEqual([{ name: 'Ours' }]);
    expect(warnings).toEqual([expect.stringContaining('file id 2')]);
  });
});

describe('files that cannot be imported', () => {
  const ansi = Buffer.from(text.replace('m_Name: Move', 'm_Name: Épée'), 'latin1');
  const lineOf = (part) => text.slice(0, text.indexOf(part)).split('\n').length;
  test.each([
    ['a binary file', Buffer.from(`${'\0'.repeat(20)}2017.4.1f1\0`), /binary, from Unity 2017.4.1f1.*Force Text/],
    ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n', /git lfs pull/],
    [
      'a merge conflict',
      text.replace('  m_Speed: 1.5\n', '<<<<<<< HEAD\n$&=======\n>>>>>>> b\n'),
      new RegExp(`conflict marks, from line ${lineOf('m_Speed: 1.5')}\\. Resolve`),
    ],
    [
      'a Unity 4 file',
      file(object(91, 9100000, 'AnimatorController', { m_AnimatorEvents: [], m_Layers: [] })),
      /Unity 4.*Unity 5 or later/,
    ],
    ['a Unity 4.3 file', file(controller([], [layer('Base', 1)]), object(1107, 1, 'StateMachine', {})), /Unity 4/],
    [
      'an override controller without its base',
      file(object(221, 22100000, 'AnimatorOverrideController', { m_Controller: asset('ab', 9100000) })),
      /Override Controller.*0ab\)/,
    ],
    ['a clip', file(clip('Run', 1, true)), /Unity AnimationClip/],
    ['a .meta file', meta(1), /is a .meta file/],
    ['JSON', '{ "version": 1 }', /needs no import/],
    ['a web page', '<!doctype html>', /web page/],
    ['a path', 'Assets/Hero.controller', /only a file's name/],
    ['nothing', '\n', /is empty/],
    ['UTF-16 read as UTF-8', Buffer.from(`\uFEFF${text}`, 'utf16le').toString(), /UTF-16/],
    ['a file cut before its controller', text.slice(0, text.indexOf('--- !u!91')), /cut short/],
    [
      'broken YAML',
      text.replace('m_Speed: 1.5', 'm_Speed: 1: 5'),
      new RegExp(`line ${lineOf('m_Speed: 1.5')}: the YAML is damaged`),
    ],
    ['Windows-1252', ansi, new RegExp(`line ${lineOf('m_Name: Move')}: this is not UTF-8.*Windows-1252`)],
    ['Windows-1252 that was read as UTF-8', ansi.toString(), /not UTF-8.*Windows-1252/],
    ['a decimal comma', text.replace('m_Speed: 1.5', 'm_Speed: 1,5'), /m_Speed holds "1,5"/],
    ['a field given twice', text.replace('m_Speed: 1.5', '$&\n  m_Speed: 2'), /m_Speed is given twice/],
  ])('%s gets a message with the cause', (_, input, pattern) => {
    expect(() => importController(input)).toThrow(refusal('BAD_UNITY_FILE', pattern));
  });

  test('a file cut anywhere is said to be cut short, unless nothing was lost', () => {
    const whole = importController(text).controller;
    for (let end = 1; end < text.length; end += 23) {
      let said: string;
      try {
        const { controller, warnings } = importController(text.slice(0, end));
        if (JSON.stringify(controller) === JSON.stringify(whole)) continue;
        said = warnings.join();
      } catch (error) {
        said = error.message;
      }
      expect(said, `cut at ${end}`).toContain('cut short');
    }
  });

  test("a last object of Unity's own that lacks its later fields is refused, and a hand-written one is not", () => {
    const unitys = (id) => state(id, `S${id}`, [], { m_CorrespondingSourceObject: ref(), m_Later: 1 });
    const cut = oneLayer(machine(1, 'Base', [2, 3]), unitys(2), unitys(3).replace('  m_Later: 1\n', ''));
    expect(() => importController(cut)).toThrow(refusal('BAD_UNITY_FILE', /cut short.*before m_Later/));
    const brief = oneLayer(machine(1, 'Base', [2]), '--- !u!1102 &2\nAnimatorState:\n  m_Name: A');
    expect(importController(brief).warnings).toEqual([]);
  });

  test.each([
    ['Attack1.anim', (contents) => contents.slice(0, contents.indexOf('  m_Events')), /Attack1.anim" may be cut short/],
    [
      'Guard.fbx.meta',
      (contents) => contents.replace('  animations:', '  materials:\n$&').split('  meshes')[0],
      /Guard.fbx.meta" is cut short/,
    ],
    ['Upper.mask', (contents) => contents.slice(0, -8), /Upper.mask" is cut short/],
    [
      'Attack1.anim',
      (contents) => Buffer.from(contents.replace('steel', 'Épée'), 'latin1'),
      /Attack1.anim", line 24: .*UTF-8/,
    ],
    [
      'Guard.fbx.meta',
      (contents) => Buffer.from(contents.replace('Step', 'Épée'), 'latin1'),
      /Guard.fbx.meta", line 26: .*UTF-8/,
    ],
  ])('the side file %s, cut or in Windows-1252, is named with the cause (%#)', (name, spoil, pattern) => {
    const spoilt = assets.map(([path, contents]) => [path, path.endsWith(name) ? spoil(contents) : contents]);
    expect(importController(text, { assets: spoilt }).warnings).toContainEqual(expect.stringMatching(pattern));
  });

  test('what is not text or bytes is refused', () => {
    expect(() => importController(undefined)).toThrow(refusal('BAD_ARGUMENT', /not undefined/));
  });
});

describe('limits', () => {
  const base = [machine(1, 'Base', [2]), state(2, 'A', [], { m_Motion: ref(100) })];
  const trees = (depth, width) =>
    range(depth).map((level) =>
      blendTree(
        100 + level,
        0,
        range(width).map(() => ({ m_Motion: ref(level + 1 < depth ? 101 + level : 0) })),
      ),
    );
  const machines = (depth) =>
    range(depth + 1).map((level) => machine(level + 1, 'M', [], level < depth ? [level + 2] : []));
  const laughs = Object.fromEntries(
    range(30).map((at) => [`a${at}`, at ? `&a${at} [*a${at - 1}, *a${at - 1}]` : '&a0 [x]']),
  );

  test.each([
    ['size', () => new Uint8Array(64 * 2 ** 20 + 1), /64 MiB/],
    ["one object's size", () => oneLayer(state(2, 'x'.repeat(17 * 2 ** 20))), /16 MiB/],
    [
      "a name's length",
      () => oneLayer(machine(1, 'Base', [2]), state(2, 'x'.repeat(10_001))),
      /m_Name has more than 10,000/,
    ],
    [
      "one object's values",
      () => oneLayer(state(2, 'A', [], { m_Position: `[${'{},'.repeat(3e5)}]` })),
      /500,000 values/,
    ],
    ['the number of objects', () => '--- !u!1 &1\n'.repeat(200_001), /200,000 objects/],
    ['YAML nesting', () => oneLayer(state(2, 'A', [], { m_Position: '['.repeat(100_000) })), /32 levels/],
    ['aliases', () => oneLayer(state(2, 'A', [], laughs)), /aliases are refused/],
    ['sub-machine nesting', () => oneLayer(...machines(17)), /sub-machines are nested deeper than the limit of 16/],
    ['blend tree nesting', () => oneLayer(...base, ...trees(17, 1)), /nested deeper than the limit of 16/],
    ['a small file whose shared trees multiply', () => oneLayer(...base, ...trees(12, 10)), /counting shared ones/],
  ])('input past the limit on %s is refused', (_, make, pattern) => {
    expect(() => importController(make())).toThrow(refusal('LIMIT_EXCEEDED', pattern));
  });

  test('nesting just at the limit imports and runs', () => {
    expect(shake(importController(oneLayer(...base, ...trees(16, 1))).controller, 5)[0]).toContain('A');
    const deepest = [...machines(16).slice(0, -1), machine(17, 'M', [99]), state(99, 'Deep')];
    expect(shake(importController(oneLayer(...deepest)).controller, 5)[0]).toContain('Deep');
  });
});

test('a mutated file is either refused with a reason, or imported as JSON that runs', () => {
  const random = seeded(Number(process.env.MUTATION_SEED ?? 7));
  const pick = (list) => list[Math.floor(random() * list.length)];
  const ids = [...text.matchAll(/&(-?\d+)/g)].map((match) => match[1]);
  const values = [
    '',
    '0',
    '1',
    '-1',
    '2',
    '4',
    '9',
    '0.5',
    '1e30',
    '1e-40',
    'NaN',
    'Infinity',
    '[]',
    '{}',
    '*a',
    "'",
    'Speed',
    'Attack',
    'Move',
    '__proto__',
  ];
  const edits = [
    (line) => line.replace(/: [^{]*$/, `: ${pick(values)}`),
    (line) => line.replace(/: [\d.]+$/, `: ${pick(values.slice(1, 12))}`),
    (line) => line.replace(/fileID: -?\d+/, `fileID: ${pick(ids)}`),
    (line) => line.replace(/fileID: -?\d+/, `fileID: ${pick(ids)}`),
    (line) => pick(['', `${line}\n${line}`, line.slice(1), line.slice(0, random() * line.length)]),
  ];
  const mutate = (source) => {
    const lines = source.split('\n');
    for (let left = 1 + Math.floor(random() * 12); left > 0; left--) {
      const at = Math.floor(random() * lines.length);
      lines[at] = pick(edits)(lines[at]);
    }
    return lines.slice(0, random() < 0.05 ? random() * lines.length : undefined).join('\n');
  };

  const runs = Number(process.env.MUTATION_RUNS ?? 300);
  let imported = 0;
  for (let run = 0; run < runs; run++) {
    let made: ReturnType<typeof importController>;
    try {
      made = importController(mutate(text), {
        assets: assets.map(([name, contents]) => [name, random() < 0.3 ? mutate(contents) : contents]),
      });
    } catch (error) {
      expect(error).toMatchObject({
        name: 'FramechartError',
        code: expect.stringMatching(/^(BAD_UNITY_FILE|LIMIT_EXCEEDED)$/),
      });
      continue;
    }
    expect(JSON.parse(JSON.stringify(made.controller))).toStrictEqual(made.controller);
    shake(made.controller, 40, run);
    imported++;
  }
  expect(imported).toBeGreaterThan(runs / 4);
  expect(imported).toBeLessThan(runs);
});
