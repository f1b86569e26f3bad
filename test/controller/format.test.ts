import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { graphOf, parseController } from '../../src/controller/parse-controller.js';

const schema = JSON.parse(readFileSync('schema/controller.schema.json', 'utf8'));
const valid = new Ajv2020().compile(schema);
const withState = (state: object) => ({
  version: 1,
  parameters: { x: { type: 'float' } },
  layers: [{ name: 'L', states: [{ name: 'S', ...state }] }],
});

describe('the JSON Schema', () => {
  it('is what the definition gives', () => {
    const { status, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'scripts/schema.ts', '--check']);
    expect([status, `${stderr}`]).toEqual([0, '']);
  }, 60_000);

  it('describes types and fields with their doc comments', () => {
    const { animatorState, blendTree1D } = schema.$defs;
    expect(animatorState.description).toBe('A state that plays a motion.');
    expect(animatorState.properties.speed.description).toBe('Negative plays backward, from the end. Default 1.');
    expect(blendTree1D.properties.children.items.properties.at.description).toBe('The value at which it plays alone.');
  });
});

describe('the checks and the JSON Schema both refuse', () => {
  it.each([
    [{ transitions: [[]] }, 'transitions[0]: expected object, received array.'],
    [{ position: [0, 0, 0] }, 'position: expected a list of 2.'],
    [{ events: [{ at: 0 }] }, 'events[0].name: expected string, received undefined.'],
    [{ events: [{ at: 0, nmae: 'a' }] }, 'events[0]: there is no field "nmae". Did you mean "name"?'],
    [{ stats: [] }, 'there is no field "stats". Did you mean "states"?'],
    [{ blend: { children: [] } }, 'blend.type: expected "1d", "simpleDirectional", '],
    [{ blend: { type: 'constructor' } }, '"direct" or "gait", received "constructor".'],
    [{ blend: { type: 'gait', children: [] } }, 'blend.parameter: expected either "parameter"'],
    [{ blend: { type: 'gait', parameter: 'x', parameters: ['x', 'x'], children: [] } }, 'and not both.'],
  ])('a state with %j', (state, message) => {
    expect(() => parseController(withState(state))).toThrow(message);
    expect(valid(withState(state))).toBe(false);
  });

  it('parameters in a list', () => {
    const json = { version: 1, parameters: [{ type: 'int' }], layers: [] };
    expect(() => parseController(json)).toThrow('at parameters: expected object, received array.');
    expect(valid(json)).toBe(false);
  });
});

it.each(['__proto__', 'constructor', 'prototype'])(
  'a parameter called %s is read and checked like any other',
  (name) => {
    const json = (type: string) => JSON.parse(`{"version":1,"parameters":{"${name}":{"type":"${type}"}},"layers":[]}`);
    expect(graphOf(json('int')).parameters).toEqual([{ name, type: 'int' }]);
    expect(() => graphOf(json('number'))).toThrow(`at parameters.${name}.type: expected "float"`);
  },
);

it.each([
  ['10,000 parameters', { parameters: { ...Array(10_001).fill(0) } }],
  ['1,000 layers', { layers: Array(1001).fill(0) }],
  ['20,000 states', { layers: [{ states: [{ states: Array(20_000).fill(0) }] }] }],
])('more than %s are refused before any of them is checked', (limit, json) => {
  expect(() => parseController(json)).toThrow(`has more than ${limit}`);
});
