import { expect, test } from 'vitest';
import { and, assign, not, or, raise, stateIn } from 'xstate';
import { actionLabel, guardText, stateLines, transitionLabel } from '../../src/inspect/labels.js';
import { transitionsOf } from '../../src/runtime/chart/tree.js';
import { chart, guardMachine } from './export-charts.js';

function isTired() {}

test.each([
  ['moving', 'moving'],
  [{ type: 'near', params: { range: 2, of: 'hero', scene: {} } }, 'near(range: 2, of: "hero", scene: …)'],
  [{ type: 'near', params: () => 1 }, 'near(…)'],
  [isTired, 'isTired'],
  [({ context }) => context.hp <= 0, 'context.hp <= 0'],
  [not(({ context }) => context.hp <= 0), 'not (context.hp <= 0)'],
  [and(['armed', not(or(['hurt', stateIn({ air: 'falling' })]))]), 'armed and not (hurt or in air.falling)'],
  [or([and(['a', 'b']), 'c']), '(a and b) or c'],
])('guard %# reads as its author would say it', (guard, text) => {
  expect(guardText(guard)).toBe(text);
});

test("XState's own actions say what they touch", () => {
  const actions = [assign({ hp: 1, mana: 2 }), raise({ type: 'landed' }), { type: 'play', params: ['Run'] }];
  expect(actions.map(actionLabel)).toEqual(['assign(hp, mana)', 'raise(landed)', 'play(["Run"])']);
});

test('the events that XState makes up get plain names', () => {
  const labels = (id) => transitionsOf(guardMachine.getStateNodeById(id)).map(transitionLabel);
  expect(labels('guard.alive.arms.attack')).toEqual(['done']);
  expect(labels('guard.alive.arms.attack.windUp')).toEqual(['after 600 ms']);
  expect(labels('paused')).toEqual(['resume', 'done: load']);
  expect(labels('guard.die')).toEqual(['always [!context.dead]']);
});

test("a state's lines leave out the actions that run its timers", () => {
  const { a } = chart({ a: { entry: 'in', meta: { onStay: ['x', 'y'] }, after: { 1500: {} } } }).states;
  expect(stateLines(a)).toEqual(['entry / in', 'stay / x, y']);
});
