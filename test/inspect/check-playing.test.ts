import { clipPast, Runner } from 'framechart';
import { check, toMermaid, toStatelyConfig, toSvg } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { describe, expect, test } from 'vitest';
import { and, createMachine } from 'xstate';
import { clips, makeModel } from '../three/rig.js';

const events = (name) => [{ at: 0.5, name }];
const controller = {
  version: 1,
  parameters: { armed: { type: 'bool' }, speed: { type: 'float' } },
  layers: [
    {
      name: 'Base',
      states: [
        { name: 'Idle', clip: 'A' },
        {
          name: 'Move',
          blend: { type: '1d', parameter: 'speed', children: [{ clip: 'B', at: 0, events: events('step') }] },
        },
        { name: 'Combat', states: [{ name: 'Chop', clip: 'Ramp', events: events('hit') }] },
        { name: 'Frozen', clip: 'C', speed: 0 },
      ],
    },
    { name: 'Arms', states: [{ name: 'Wave', clip: 'ArmOnly', events: events('hello') }] },
  ],
};

const CODES = /^(UNKNOWN|MISSING_CLIP)/;
const machine = (config) => createMachine({ id: 'm', ...config });
const findings = (config, options) => check(machine(config), options).filter(({ code }) => CODES.test(code));
const found = (...args) => findings(...args).map(({ code, path }) => `${code} ${path.join('.')}`.trim());
const state = (play, type, rest) => ({ ...(play && { meta: { play } }), ...(type && { on: { [type]: {} } }), ...rest });
const group = (states) => ({ initial: Object.keys(states)[0], states });
const regions = (states) => ({ type: 'parallel', states });

describe('with the chart alone', () => {
  // biome-ignore format: one case a line
  test.each([
    ['a state that plays nothing', group({ a: state('Idle'), b: state(undefined, 'clip.end') }), ['MISSING_CLIP_EVENT b']],
    ['a playing that stands still', state([{ state: 'Idle', speed: 0 }, 'Wave'], 'clip.end'), ['MISSING_CLIP_EVENT']],
    ['its own playing', state('Idle', 'clip.end'), []],
    ["its parent's", state('Idle', undefined, group({ a: state(undefined, 'clip.end') })), []],
    ["its child's", state(undefined, 'clip.end', group({ a: {}, b: state('Idle') })), []],
    ["another region's", regions({ a: state(undefined, 'clip.end'), b: state('Idle') }), []],
    ['names that only a controller could tell', state('Nothing', 'clip.never'), []],
  ])('clip.end in %s', (_, config, expected) => {
    expect(found(config)).toEqual(expected);
  });
});

describe('with a controller', () => {
  // biome-ignore format: one case a line
  test.each([
    ['a state by name, by path, dotted, and in a layer', state(['Chop', { state: ['Combat', 'Chop'] }, 'Base.Combat.Chop', { state: 'Wave', layer: 'Arms' }, { state: 'Wave', layer: 1 }]), []],
    ['an event of its own playing', state('Chop', 'clip.hit'), []],
    ["an event of a blend tree's child", state('Move', 'clip.step'), []],
    ['an event inside a sub-machine', state('Combat', 'clip.hit'), []],
    ['an event of the second of its playings', state(['Idle', 'Wave'], 'clip.hello'), []],
    ["an event of a child's playing, inside a state that plays", state('Wave', undefined, group({ a: state(undefined, 'clip.hit', group({ x: state('Chop') })) })), []],
    ["an event of a child's playing, in a state that plays", state('Wave', 'clip.hit', group({ a: state('Chop') })), ['MISSING_CLIP_EVENT']],
    ['any event, in a state that plays nothing', group({ a: state(undefined, 'clip.hit') }), []],
    ["an event of a sibling's playing", group({ a: state('Idle', 'clip.hit'), b: state('Chop') }), ['MISSING_CLIP_EVENT a']],
    ["an event of another region's, in a state that plays", regions({ a: state('Idle', 'clip.hello'), b: state('Wave') }), ['MISSING_CLIP_EVENT a']],
    ['the end of a state whose speed is 0', state('Frozen', 'clip.end'), ['MISSING_CLIP_EVENT']],
    ['a state in the wrong layer', state({ state: 'Wave', layer: 'Base' }), ['UNKNOWN_CLIP']],
    ['a layer past the last', state({ state: 'Wave', layer: 2 }), ['UNKNOWN_LAYER']],
    ['an unknown state, once', state('Chp', 'clip.hit'), ['UNKNOWN_CLIP']],
  ])('%s', (_, config, expected) => {
    expect(found(config, { controller })).toEqual(expected);
  });

  test.each([
    [state('Chp'), 'error', 'names "Chp", which the animator does not have. Did you mean "Chop"?'],
    [state({ state: 'Wave', layer: 'Arm' }), 'error', 'Did you mean "Arms"?'],
    [
      { meta: { set: { armd: true, speed: 1 } } },
      'error',
      'the parameter "armd", which is not there. Did you mean "armed"?',
    ],
    [state('Chop', 'clip.hti'), 'warning', 'no motion has the event "hti". Did you mean "hit"?'],
  ])('%j is told the nearest name', (config, severity, text) => {
    expect(findings(config, { controller })).toMatchObject([{ severity, message: expect.stringContaining(text) }]);
  });
});

test('clipPast needs a clip to go by, however the guard is put', () => {
  const guards = { late: clipPast(0.5) };
  for (const guard of [clipPast(0.5), 'late', and(['late'])]) {
    const asking = group({ a: { on: { frame: { guard } } } });
    const codes = (config) => check(machine(config).provide({ guards })).map(({ code }) => code);
    expect([codes(asking), codes(state('Idle', undefined, asking))]).toEqual([['UNKNOWN_CLIP'], []]);
    const on = { frame: { guard } };
    expect(codes({ on, ...group({ a: state('Idle') }) })).toEqual([]);
    expect(codes(regions({ a: { on }, b: state('Idle') }))).toEqual([]);
  }
});

test('a running target is checked against its own animator, and is told of just the events that it never gets', () => {
  const choices = [undefined, 'Chop', 'Wave'];
  let silent = 0;
  for (const [outer, own, inner, beside] of choices.flatMap((a) =>
    choices.flatMap((b) => choices.flatMap((c) => choices.map((d) => [a, b, c, d]))),
  )) {
    // Two playings on one layer would cut each other short.
    const played = [outer, own, inner, beside].filter(Boolean);
    if (new Set(played).size < played.length) continue;
    for (const type of ['clip.end', ...(played.includes('Chop') ? ['clip.hit'] : [])]) {
      let hasCome = false;
      const on = { [type]: { actions: () => (hasCome = true) } };
      const waiting = state(own, undefined, { on, ...group({ x: state(inner) }) });
      const chart = machine(regions({ a: state(outer, undefined, group({ waiting })), b: state(beside) }));
      const runner = new Runner(chart, { animator: new Animator(makeModel().model, clips, controller) });
      const isReported = check(runner).some(({ code }) => code === 'MISSING_CLIP_EVENT');
      runner.FSMRun(1.5);
      expect(isReported, JSON.stringify({ type, outer, own, inner, beside })).toBe(!hasCome);
      silent += Number(isReported);
    }
  }
  expect(silent).toBeGreaterThan(3);
});

describe('with clips', () => {
  test('each clip is a state, and there are no events', () => {
    expect(found(state('Ramp', 'clip.end'), { clips })).toEqual([]);
    expect(found(state('Rmp'), { clips })).toEqual(['UNKNOWN_CLIP']);
    expect(findings(state('Run', 'clip.hit'), { clips: ['Run'] })[0].message).toContain('the animator has no events');
  });

  test("a controller's own clips are looked for", () => {
    const fewer = clips.filter(({ name }) => name !== 'Ramp');
    expect(found(state('Chop'), { controller, clips })).toEqual([]);
    expect(found(state('Chop'), { controller, clips: fewer })).toEqual(['UNKNOWN_CLIP Ramp']);
    expect(check(controller, { clips: fewer })[0]).toMatchObject({ code: 'UNKNOWN_CLIP', path: ['Ramp'] });
  });

  test('options that make no sense are refused, and the index that map passes is not one', () => {
    expect(() => check(machine({}), controller)).toThrow(
      'there is no option "version". Valid names: "controller", "clips".',
    );
    expect(() => check(machine({}), { clips: 'Run' })).toThrow('clips must be an array');
    expect([machine({}), machine({})].flatMap(check)).toEqual([]);
  });
});

test('the diagram and the exports show what each state plays and sets', async () => {
  const play = [
    { state: 'Chop', fade: 0.1, loop: false },
    { state: 'Wave', layer: 'Arms', speed: 2 },
    { state: 'Roll', fade: 0.2, inertial: true, rootMotion: false },
  ];
  const chart = machine(group({ idle: state('Idle'), attack: { meta: { play, set: { armed: true } } } }));
  for (const text of [(await toSvg(chart)).replace(/<.*?>/g, ''), toMermaid(chart)]) {
    expect(text).toContain('play / Idle');
    expect(text).toContain('play / Chop (fade 0.1 s, once)');
    expect(text).toContain('Roll (fade 0.2 s, inertial, no root motion)');
    expect(text).toContain('set / armed = true');
  }
  const config = new Function(
    'createMachine',
    toStatelyConfig(chart)
      .replace(/^import.*/, '')
      .replace(/export .*?=/, 'return'),
  )((it) => it);
  expect(config.states.idle.meta).toEqual({ play: 'Idle' });
  expect(config.states.attack.meta).toEqual({ play, set: { armed: true } });
});
