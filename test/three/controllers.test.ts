import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { FramechartError } from 'framechart';
import { toSvg } from 'framechart/inspect';
import { Animator, parseController } from 'framechart/three';
import { describe, expect, it } from 'vitest';
import { createActor } from 'xstate';
import { controllerMachines } from '../../src/animation/playback/layer-machine.js';
import { controllerShape } from '../../src/controller/schema.js';
import { extraClips, fixture, mutationsOf } from './everything.js';
import { animate, clips, makeModel, thrown } from './rig.js';

const load = (controller) => new Animator(makeModel().model, [...clips, ...extraClips], controller);

function edited(path, value) {
  const controller = fixture('controller-v1.json');
  const steps = path.split(/[.[\]]+/).filter(Boolean);
  steps.slice(0, -1).reduce((holder, step) => holder[step], controller)[steps.at(-1)] = value;
  return controller;
}

describe('a faulty controller', () => {
  it.each([
    [
      'layers[0].states[1].states[0].clip',
      'Rmap',
      '(in "Base" > "Combat" > "Chop"): there is no clip "Rmap". Did you mean "Ramp"?',
    ],
    ['layers[0].states[0].transitions[2].to', 'hit', 'there is no state "hit". Did you mean "Hit"?'],
    ['layers[0].states[1].initial[1]', 'Chip', 'Did you mean "Chop"?'],
    ['layers[0].anyState[0].when[0]', ['goo'], 'there is no parameter "goo". Did you mean "go"?'],
    ['layers[1].mask[0]', 'Chest', 'the model has no node "Chest". Did you mean "chest"?'],
    ['layers[2].sync.layer', 'Bass', 'Did you mean "Base"?'],
    ['layers[0].states[0].blend.parameter', 'on', '"on" is a bool. Name a float or an int.'],
    ['layers[0].anyState[0].when[0]', ['x'], 'Compare it with one'],
    ['layers[0].anyState[0].when[0]', ['go', '==', false], '"go" is a trigger. Write ["go"].'],
    ['layers[0].anyState[0].when[0]', 'go', 'expected [parameter] or [parameter, comparison, value]'],
    ['layers[0].states[0].transitions[0].when[1][1]', '=', '"=="'],
    ['layers[0].anyState[0]', { when: [['go']] }, 'either "to" or "exit"'],
    [
      'layers[0].states[1].states[0].transitions[0]',
      { to: 'Move', exittime: 1 },
      'there is no field "exittime". Did you mean "exitTime"?',
    ],
    ['layers[0].states[1].states[0].events[0].at', 2, '<=1'],
    ['layers[0].states[1].states[0].speed', '2', 'expected number, received string'],
    ['layers[0].states[1]', { name: 'M', states: [], clip: 'A' }, 'there is no field "clip"'],
    ['layers[0].states[3]', { name: 'Hit' }, 'a sibling is also called "Hit"'],
    ['layers[0].states[0].blend.type', '2d', '"freeformCartesian"'],
    ['parameters.x.type', 'number', '"float", "int", "bool" or "trigger"'],
  ])('is refused with the path %s, given %j', (path, value, cause) => {
    const { code, message } = thrown(() => load(edited(path, value)));
    expect(code).toBe('BAD_CONTROLLER');
    expect(message).toContain(`Controller "Everything", at ${path}`);
    expect(message).toContain(cause);
  });

  it('is refused when a name could mean two states, when it is newer, or when it is no controller', () => {
    const twice = ['P', 'Q'].map((name) => ({ name, states: [{ name: 'S' }] }));
    expect(() => parseController({ version: 1, layers: [{ name: 'L', initial: 'S', states: twice }] })).toThrow(
      '["P","S"] or ["Q","S"]',
    );
    expect(() => parseController(edited('version', 2))).toThrow('Upgrade framechart');
    expect(() => parseController('{}')).toThrow('JSON.parse');
    for (const json of [null, undefined, 1, 1n, [], {}])
      expect(thrown(() => parseController(json)).code).toBe('BAD_CONTROLLER');
  });

  it('is refused past the limits on nesting and size', () => {
    const nested = (depth) => {
      let states = [{ name: 'S' }];
      for (let i = 0; i < depth; i++) states = [{ name: 'M', states }];
      return { version: 1, layers: [{ name: 'L', states }] };
    };
    const circular = nested(0);
    circular.layers[0].states.push(circular.layers[0]);
    const wide = {
      version: 1,
      layers: [{ name: 'L', states: Array.from({ length: 20_001 }, (_, i) => ({ name: `${i}` })) }],
    };
    const huge = { version: 1, layers: Array(2_000_001).fill(0) };
    for (const json of [nested(100_000), circular, wide, huge])
      expect(thrown(() => parseController(json)).code).toBe('LIMIT_EXCEEDED');
    expect(load(nested(60)).current().path).toHaveLength(61);
  });

  it('made by mutation is refused clearly, or runs with a finite pose and saves', () => {
    const outcomes = new Set();
    fc.assert(
      fc.property(mutationsOf(fixture('controller-v1.json')), (mutant) => {
        const { model, hips, leg } = makeModel();
        let animator = null;
        try {
          animator = new Animator(model, [...clips, ...extraClips], mutant);
        } catch (error) {
          expect(error).toBeInstanceOf(FramechartError);
          outcomes.add('refused');
          return;
        }
        outcomes.add('ran');
        const triggers = Object.keys(mutant.parameters ?? {}).filter(
          (name) => mutant.parameters[name].type === 'trigger',
        );
        for (let i = 0; i < 9; i++) {
          if (triggers[i / 3]) animator.setTrigger(triggers[i / 3]);
          animator.update(0.3);
          expect([...hips.quaternion, ...leg.position].every(Number.isFinite)).toBe(true);
        }
        animator.restore(JSON.parse(JSON.stringify(animator.save())));
      }),
      { seed: 8, numRuns: Number(process.env.MUTATIONS ?? 250) },
    );
    expect([outcomes.size, {}.polluted]).toEqual([2, undefined]);
  });
});

describe('the machines of a controller', () => {
  it('start in a plain XState actor, in their default states', () => {
    const values = controllerMachines(fixture('controller-v1.json')).map(({ name, machine }) => [
      name,
      createActor(machine).start().getSnapshot().value,
    ]);
    expect(Object.fromEntries(values)).toEqual({
      Base: 'Move',
      Upper: 'Empty',
      Limp: 'Move',
      Breath: 'Sway',
      Unused: {},
    });
  });

  it('are drawn with what each state plays and how long each fade takes, at rest or running', async () => {
    const children = [{ clip: 'A', at: 0 }];
    const transitions = [
      { to: 'Move', when: [['on']], duration: 0.10000000149 },
      { to: 'Aim', exitTime: 1, duration: 0.25, normalizedDuration: true },
      { to: 'Empty', when: [['go']] },
    ];
    const states = [
      { name: 'Attack', clip: 'Ramp', transitions },
      { name: 'Move', blend: { type: '1d', parameter: 'x', children } },
      { name: 'Aim', blend: { type: 'freeformCartesian', parameters: ['x', 'y'], children: [] } },
      { name: 'Face', blend: { type: 'direct', children: [{ clip: 'A', parameter: 'x' }] } },
      { name: 'Empty' },
    ];
    const { animator } = animate({ states });
    for (const source of [animator.controller, animator]) {
      const text = (await toSvg(source)).replace(/<style>.*?<\/style>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ');
      for (const motion of ['Ramp', '1d blend by x', '2d blend by x, y', 'direct blend of 1']) {
        expect(text).toContain(`play / ${motion}`);
      }
      expect(new Set(text.match(/fade \S+( s)?/g))).toEqual(new Set(['fade 0.1 s', 'fade 25%']));
    }
  });
});

describe('the JSON Schema', () => {
  const shipped = JSON.parse(readFileSync(new URL('../../schema/controller.schema.json', import.meta.url), 'utf8'));

  it('accepts and refuses the same shapes as the Animator does', () => {
    const valid = new Ajv2020().compile(shipped);
    const whole = edited('layers[0].states[0].blend.events', 'heaviest');
    Object.assign(whole.layers[0].states[1].states[0], { range: [0, 1], mirror: true, mirrorParameter: 'on' });
    const verdicts = new Set();
    fc.assert(
      fc.property(mutationsOf(whole), (mutant) => {
        verdicts.add(valid(mutant));
        expect(controllerShape(mutant) === undefined).toBe(valid(mutant));
      }),
      { seed: 9, numRuns: Number(process.env.MUTATIONS ?? 1000) },
    );
    expect(verdicts.size).toBe(2);
  });

  it('has every field that the Animator knows, at every place, and no other', () => {
    const sets = new Set();
    JSON.stringify(shipped, (key, value) => {
      if (key === 'properties') sets.add(Object.keys(value).sort().join());
      return value;
    });
    const controller = fixture('controller-v1.json');
    controller.layers[0].positions = { entry: [0, 0] };
    controller.layers[0].states.push({ name: 'Gait', blend: { type: 'gait', parameter: 'x', children: [] } });
    const known = new Set();
    JSON.stringify(controller, (key, value) => {
      if (Object(value) !== value || Array.isArray(value) || key === 'parameters') return value;
      value['?'] = 0;
      const names = thrown(() => parseController(controller)).message.split('Valid names: ')[1];
      known.add(
        JSON.parse(`[${names.slice(0, -1)}]`)
          .sort()
          .join(),
      );
      delete value['?'];
      return value;
    });
    expect([...known].sort()).toEqual([...sets].sort());
  });

  it('accepts the whole format, and rejects misspelt fields and values', () => {
    const valid = new Ajv2020().compile(shipped);
    expect(valid(fixture('controller-v1.json'))).toBe(true);
    expect(valid(edited('layers[0].states[1].states[0].looop', true))).toBe(false);
    expect(valid(edited('layers[0].anyState[0].when[0]', ['x', '>']))).toBe(false);
  });
});
