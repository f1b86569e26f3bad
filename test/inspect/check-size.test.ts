import { check } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';

// At this size, a check that compared every pair would run for minutes.
const SIZE = 6000;
const each = (make) => Array.from({ length: SIZE }, (_, index) => make(index));
const hiddenIn = (source) => check(source).filter(({ code }) => code === 'HIDDEN_TRANSITION');

test('among thousands of interrupts, it finds the one that is hidden', () => {
  const interrupt = [...each((index) => ({ guard: 'hit', target: `.s${index}` })), { guard: 'hit', target: '.s77' }];
  const state = (index) => [`s${index}`, { on: { frame: { guard: 'hit', target: `s${(index + 1) % SIZE}` } } }];
  const config = { initial: 's0', on: { interrupt }, states: Object.fromEntries(each(state)) };
  const findings = hiddenIn(createMachine(config, { guards: { hit: () => true } }));
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('s77')]);
});

test('among thousands of Any State transitions, it finds the one that an earlier one implies', () => {
  const anyState = each((index) => ({ to: `s${index}`, when: [['armed'], ['pose', '==', index]] }));
  anyState.push({ to: 's77', when: [['armed'], ['pose', '>', 76], ['pose', '<', 78]] });
  const states = each((index) => ({ name: `s${index}`, transitions: [{ to: 's0', when: [['armed']] }] }));
  const parameters = { armed: { type: 'bool' }, pose: { type: 'int' } };
  const findings = hiddenIn({ version: 1, parameters, layers: [{ name: 'Base', anyState, states }] });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('Any State transition 78 ')]);
});
