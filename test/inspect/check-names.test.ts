import { check } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { createMachine, raise } from 'xstate';

/** The near misses in a state `a`, which has these siblings. */
function misses(a, options = {}) {
  const others = ['attack', 'attack2', 'hit', 'slide', 'dodged', 'level', 'windUp', 'run'].map((key) => [key, {}]);
  const config = { id: 'm', initial: 'a', states: { a, ...Object.fromEntries(others) } };
  return check(createMachine(config, { actions: { walk() {} } }), options).filter(
    ({ code }) => code === 'MISSPELT_NAME',
  );
}
const on = (type, target = 'windUp', meta = { play: 'Chop' }) => ({ meta, on: { [type]: target } });
const withEvent = (name) => ({
  controller: { version: 1, layers: [{ name: 'Base', states: [{ name: 'Chop', events: [{ at: 0.5, name }] }] }] },
});

test.each([
  ...['onstay', 'OnStay', 'on_stay', 'onSaty', 'onSty', 'onStays', 'onUpdate', 'stay'].map((key) => [
    key,
    'walk',
    'onStay',
  ]),
  ['onstay', () => {}, 'onStay'],
  ['onFixedstay', ['walk'], 'onFixedStay'],
  ['onFixStay', { type: 'walk' }, 'onFixedStay'],
  ['onFixedUpdate', 'walk', 'onFixedStay'],
  ['lable', 'Idle', 'label'],
  ...['Play', 'paly', 'plays', 'ply'].map((key) => [key, 'Idle', 'play']),
  ['plya', { state: 'Idle' }, 'play'],
  ...['Set', 'sets', 'ste'].map((key) => [key, { armed: true }, 'set']),
])('meta.%s is taken for a near miss', (key, value, meant) => {
  expect(misses({ meta: { [key]: value } })).toEqual([
    {
      code: 'MISSPELT_NAME',
      severity: 'warning',
      chart: 'm',
      path: ['a'],
      message: `Machine "m", state "a": nothing reads meta.${key}. Did you mean "${meant}"?`,
    },
  ]);
});

test("the author's own meta keys are left alone", () => {
  const keys =
    `onStart onStop onPlay onSlay onSway onEnter onStage player plan replay display delay pay slay clip animation
    sound seat get net offset reset sent level table title description constructor toString`.split(/\s+/);
  for (const value of ['walk', { x: 1 }, () => {}]) {
    expect(misses({ meta: Object.fromEntries(keys.map((key) => [key, value])) })).toEqual([]);
  }
  expect(
    misses({ meta: { plays: 3, sets: 2, labels: ['x'], stay: true, onUpdate: 'refresh', play: { sound: 'ding' } } }),
  ).toEqual([]);
  expect(misses({ meta: { play: 'Idle', plays: 'often' } })).toEqual([]);
  expect(misses({ meta: 'a note' })).toEqual([]);
});

test.each([
  [{ meta: { play: { state: 'Chop', fdae: 0.1 } } }, 'no field "fdae". Did you mean "fade"?'],
  [{ meta: { play: ['Idle', { clip: 'Chop' }] } }, 'no field "clip". Did you mean "state"?'],
  [{ meta: { play: { state: 'Chop', timeScale: 2 } } }, 'Did you mean "speed"?'],
  [
    { meta: { play: { state: 'Chop', weight: 2 } } },
    'It takes "state", "fade", "loop", "layer", "speed", "inertial", "rootMotion".',
  ],
  [{ meta: { play: { state: 'Chop', inertia: true } } }, 'Did you mean "inertial"?'],
  [{ meta: { play: { state: 'Chop', rootmotion: false } } }, 'Did you mean "rootMotion"?'],
  [{ onStay: 'walk' }, 'Write meta: { onStay: ... }.'],
  [{ play: 'Idle' }, 'Write meta: { play: ... }.'],
  [{ 'clip.end': 'run' }, 'Write on: { "clip.end": ... }.'],
  [{ mata: { onStay: 'walk' } }, 'Did you mean "meta"?'],
  [
    { on: { go: { target: 'run', meta: { lable: 'tired' } } } },
    'meta.lable of its "go" transition. Did you mean "label"?',
  ],
])('%j is named, with the fix', (state, text) => {
  expect(misses(state).map(({ message }) => message)).toEqual([expect.stringContaining(text)]);
});

test.each([
  ...['next.atack', 'next.attakc', 'next.Attack', 'next.attac', 'nxet.attack', 'Next.attack', 'next:attack'].map(
    (type) => [type, 'next.attack'],
  ),
  ['next.windup', 'next.windUp'],
  ['next.rnu', 'next.run', 'run'],
  ...['Frame', 'frme', 'farme', 'frames'].map((type) => [type, 'frame']),
  ...['interupt', 'Interrupt', 'intterupt'].map((type) => [type, 'interrupt']),
  ...['clip.End', 'clip.ned', 'clip.ended', 'clipEnd', 'clip_end', 'clip:end', 'clips.end', 'cilp.end'].map((type) => [
    type,
    'clip.end',
  ]),
  ['cilp.hit', 'clip.hit'],
])('the event %s is taken for %s', (type, meant, target) => {
  expect(misses(on(type, typeof target === 'string' ? target : undefined))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining(`Did you mean "${meant}"?`) },
  ]);
});

test.each([
  ['next.attack', 'attack2'],
  ['next.attack3', 'attack2'],
  ['next.dodge', 'dodged'],
  ...`next.glide next.sit next.combo next.* next nextLevel text.attack flame fame framed frame.drop interrupted clip.bend
    clip.done clip.* flip.end clap.end end`
    .split(/\s+/)
    .map((type) => [type, 'windUp']),
])('the event %s, to %s, is left alone', (type, target) => {
  expect(misses(on(type, target))).toEqual([]);
});

test('an event is judged by what else is known', () => {
  expect(misses(on('clipEnd', 'run', {}))).toEqual([]);
  expect(misses({ entry: raise({ type: 'Frame' }), on: { Frame: 'run' } })).toEqual([]);
  expect(misses(on('INTERRUPT'))).toMatchObject([{ severity: 'info' }]);
  expect(misses(on('clip.ended'), withEvent('ended'))).toEqual([]);
  expect(misses(on('clip.done'), withEvent('hit'))[0].message).toContain('Did you mean "clip.end"?');
});
