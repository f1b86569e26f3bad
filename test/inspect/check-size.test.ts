import fc from 'fast-check';
import { check } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { folded, isTypo, TypoIndex } from '../../src/inspect/check/typos.js';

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

test('among thousands of requests that are no state, it finds the one that is a slip', () => {
  const state = (index) => [
    `state${index}`,
    { on: { [`next.${index === 5 ? 'staet77' : `other${index}`}`]: 'state0' } },
  ];
  const findings = check(createMachine({ initial: 'state0', states: Object.fromEntries(each(state)) }));
  const slips = findings.filter(({ code }) => code === 'MISSPELT_NAME');
  expect(slips.map(({ message }) => message)).toEqual([expect.stringContaining('Did you mean "next.state77"?')]);
});

test('of thousands of missing clips, it names all and suggests a name for the first hundred', () => {
  const states = each((index) => ({ name: `s${index}`, clip: `Walkk${index}` }));
  const findings = check(
    { version: 1, layers: [{ name: 'Base', states }] },
    { clips: each((index) => `Walk${index}`) },
  );
  const messages = findings.filter(({ code }) => code === 'UNKNOWN_CLIP').map(({ message }) => message);
  expect([messages.length, messages[99], messages[100]]).toEqual([
    SIZE,
    expect.stringContaining('Did you mean "Walk99"?'),
    expect.stringContaining('"Walkk100". Only the first 100'),
  ]);
});

test('the index of names finds what a comparison with each would', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aabsA_1'), minLength: 3, maxLength: 6 });
  let found = 0;
  const agrees = fc.property(fc.array(name, { minLength: 60, maxLength: 60 }), name, (names, written) => {
    const near = names.find((key) => (key.length >= 5 || folded(key) === folded(written)) && isTypo(written, key));
    if (near) found++;
    return new TypoIndex(names, 5).find(written, () => true) === near;
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
  expect(found).toBeGreaterThan(100);
});
