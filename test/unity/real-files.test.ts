import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { importController } from 'framechart/unity';
import { describe, expect, test } from 'vitest';
import { sharedPath } from '../support/shared.js';
import { assetsIn, play, shake, valuesOf } from './play.js';

const folder = sharedPath('unity');
const expected = folder ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : {};
const imported = new Map();

function load(name) {
  const path = join(folder, 'controllers', name);
  if (!imported.has(name))
    imported.set(name, importController(readFileSync(path), { assets: assetsIn(dirname(path)) }));
  return imported.get(name);
}

function summary(layer, layers) {
  const source = layer.sync ? layers[layer.sync.layer] : layer;
  const flatten = (machine, path) =>
    machine.states.flatMap((node) => [
      { node, path: [...path, node.name] },
      ...(node.states ? flatten(node, [...path, node.name]) : []),
    ]);
  const states = flatten(source, []).filter(({ node }) => !node.states);
  const machines = flatten(source, []).filter(({ node }) => node.states);
  const total = (nodes, key) => nodes.reduce((sum, { node }) => sum + (node[key]?.length ?? 0), 0);
  return {
    name: layer.name,
    syncedLayerIndex: layer.sync?.layer ?? -1,
    states: states.map(({ node }) => node.name),
    statePaths: states.map(({ path }) => path.join('/')),
    defaultState: [source.initial].flat().at(-1) ?? null,
    stateTransitions: total(states, 'transitions'),
    anyStateTransitions: source.anyState?.length ?? 0,
    entryTransitions: total([{ node: source }, ...machines], 'entry'),
    stateMachineTransitions: total(machines, 'transitions'),
    subStateMachines: machines.length,
    blendTrees: valuesOf(source, 'blend').length,
  };
}

function run(animator, seconds) {
  for (let step = 0; step < Math.round(seconds * 100); step++) animator.update(0.01);
  return animator.current(0).name;
}

describe.skipIf(!folder)('controllers from real projects', () => {
  for (const [name, want] of Object.entries(expected)) {
    if (want.format === 'binary') {
      test(`${name} is refused as binary, whether read as bytes or as text`, () => {
        const bytes = readFileSync(join(folder, 'controllers', name));
        for (const input of [bytes, bytes.toString()]) {
          expect(() => importController(input)).toThrow(/binary, from Unity 5\.6\.0f3.*Force Text/);
        }
      });
      continue;
    }
    test(`${name} has the expected contents`, () => {
      const { controller } = load(name);
      expect({
        format: 'yaml',
        name: controller.name,
        layerNames: controller.layers.map((layer) => layer.name),
        parameters: Object.entries(controller.parameters).map(([name, { type }]) => ({
          name,
          type: type[0].toUpperCase() + type.slice(1),
        })),
        layers: controller.layers.map((layer) => summary(layer, controller.layers)),
      }).toEqual(want);
    });

    test(`${name} runs 10,000 updates with random parameters`, () => {
      const seen = shake(load(name).controller, 10_000);
      for (const [index, layer] of want.layers.entries()) {
        if (layer.states.length > 0) expect(layer.states).toEqual(expect.arrayContaining([...seen[index]]));
      }
      // The only file with just one transition has it in a state that nothing leads to.
      const moves = want.layers.some((layer) => layer.stateTransitions > 1);
      expect(seen.some((states) => states.size > 1)).toBe(moves);
    });
  }

  test('clips are named from the .meta and .anim files that came with them', () => {
    const clips = (name) => [...new Set(valuesOf(load(name).controller, 'clip'))].sort();
    expect(clips('DawnosaurDev+platformer-movement/Sprite.controller')).toEqual([
      'Fall',
      'Idle',
      'JumoEnd',
      'JumpLaunch',
      'Land',
    ]);
    expect(clips('dbrizov+NaughtyCharacter/Beta Animator Controller.controller').join()).toBe(
      'fast_run,idle,idle_rejected,idle_thinking,running,running_jump,standing_jump,walking',
    );
    const mixamo = 'nicholas-maltbie+OpenKCC/CharacterAnimationController.controller';
    // All 16 have one file id, and 14 came with a .meta.
    expect(clips(mixamo)).toHaveLength(16);
    expect(load(mixamo).warnings.filter((warning) => warning.includes('is named after'))).toHaveLength(2);
  });

  // The three walks' figures were read from the files' own text.
  test('the platformer sprite jumps, falls and lands on time', () => {
    const { controller } = load('DawnosaurDev+platformer-movement/Sprite.controller');
    const { animator } = play(controller, { JumpLaunch: 0.13333334, JumoEnd: 0.5, Land: 0.2 });
    expect(run(animator, 2)).toBe('Idle');
    animator.setFloat('Vel Y', 5);
    animator.setTrigger('Jump');
    expect(run(animator, 1)).toBe('Jump Launch');
    // This Any State transition can go to its own state.
    animator.setTrigger('Jump');
    run(animator, 0.01);
    expect(animator.current(0).normalizedTime).toBeLessThan(0.1);
    animator.setFloat('Vel Y', 0.5);
    expect(run(animator, 0.1)).toBe('Jump Launch');
    animator.setFloat('Vel Y', -1);
    // Jump End leaves at exit time 1, which is half a second here.
    expect(run(animator, 0.48)).toBe('Jump End');
    expect(run(animator, 0.04)).toBe('Fall');
    expect(run(animator, 1)).toBe('Fall');
    animator.setTrigger('Land');
    animator.setFloat('Vel Y', 0);
    expect(run(animator, 0.19)).toBe('Land');
    expect(run(animator, 0.03)).toBe('Idle');
  });

  test('Beta thinks once, fades for a fraction of the clip, and never takes its muted jumps', () => {
    const { controller } = load('dbrizov+NaughtyCharacter/Beta Animator Controller.controller');
    const { animator, probe } = play(controller, { idle: 10, idle_thinking: 4 });
    // IsGrounded is false, so only Mute keeps it from Standing_Jump.
    animator.setBool('IsGrounded', false);
    expect(run(animator, 1)).toBe('Idle');
    const idle = probe.position.x;
    animator.setTrigger('IdleThinking');
    expect(run(animator, 0.15)).toBe('Idle_Thinking');
    const halfway = probe.position.x;
    // The fade is 0.03 of idle's 10 s, and the exit is at 0.94094491 of 4 s, or 3.764 s.
    expect(run(animator, 3.6)).toBe('Idle_Thinking');
    expect(Math.abs((halfway - idle) / (probe.position.x - idle) - 0.5)).toBeLessThan(0.04);
    expect(run(animator, 0.04)).toBe('Idle');
    run(animator, 0.3);
    animator.setFloat('HorizontalSpeed', 4);
    expect(run(animator, 2)).toBe('BT1D_Locomotion');
    animator.setFloat('HorizontalSpeed', 0);
    expect(run(animator, 0.01)).toBe('Idle');
  });

  test('Ellen goes round her three sub-machines by their Exits', () => {
    const { animator } = play(load('dbrizov+NaughtyCharacter/EllenAnimatorController.controller').controller);
    animator.setBool('IsGrounded', true);
    expect(run(animator, 1)).toBe('BT_Idle_Running');
    animator.setBool('IsGrounded', false);
    expect(run(animator, 0.01)).toBe('BT_Airborne');
    // The fade lasts 0.1 s, and nothing may interrupt it.
    animator.setBool('IsGrounded', true);
    expect(run(animator, 0.08)).toBe('BT_Airborne');
    expect(run(animator, 0.04)).toBe('Landing');
    // Landing leaves at 0.9 of its second.
    expect(run(animator, 0.85)).toBe('Landing');
    expect(run(animator, 0.06)).toBe('BT_Idle_Running');
  });
});
