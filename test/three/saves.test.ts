import fc from 'fast-check';
import { FramechartError } from 'framechart';
import { describe, expect, it } from 'vitest';
import { everything, fixture, meddle, mutationsOf, randomFrom } from './everything.js';
import { state, thrown } from './rig.js';

function play({ animator, seen }, seed, frames) {
  const random = randomFrom(seed);
  return Array.from({ length: frames }, () => {
    animator.update(random() < 0.05 ? random() : 1 / 60);
    meddle(animator, random);
    return JSON.stringify(seen());
  });
}

describe('a restored animator', () => {
  it('gives the same calls, states, times and pose for 300 frames as one never interrupted', () => {
    const kinds = new Set();
    fc.assert(
      fc.property(fc.nat(1e6), fc.nat(120), fc.boolean(), (seed, frames, used) => {
        const [original, restored] = [everything(), everything()];
        play(original, seed, frames);
        if (used) play(restored, seed + 1, 30);
        if (seed % 4 === 0) original.animator.crossFade('Hit', 0.4, { time: 0 });
        const saved = original.animator.save();
        for (const [kind] of JSON.stringify(saved).matchAll(/"frozen":true|"frozen":false|unannounced|target/g))
          kinds.add(kind);
        restored.animator.restore(JSON.parse(JSON.stringify(saved)));
        expect(restored.calls).toEqual([]);
        expect(restored.animator.save()).toEqual(saved);
        expect(play(restored, seed + 2, 300)).toEqual(play(original, seed + 2, 300));
      }),
      { seed: 6, numRuns: Number(process.env.RESTORES ?? 25) },
    );
    expect(kinds.size).toBe(4);
  });

  it('is posed at once, and can be rewound again and again', () => {
    const game = everything();
    play(game, 4, 100);
    game.run(1);
    game.calls.length = 0;
    const [saved, pose] = [game.animator.save(), game.pose()];
    const future = play(game, 5, 100);
    for (let i = 0; i < 2; i++) {
      game.animator.restore(saved);
      expect(game.pose()).toEqual(pose);
      expect(play(game, 5, 100)).toEqual(future);
    }
  });
});

describe('a version 1 save', () => {
  const { saved, pose, after } = fixture('save-v1.json');
  const near = (values) => values.map((value) => expect.closeTo(value, 6));
  const expectToOpen = (game) => {
    game.animator.restore(saved);
    expect(game.pose()).toEqual(near(pose));
    game.run(after.frames);
    expect([game.calls, game.pose()]).toEqual([after.calls, near(after.pose)]);
  };

  it('opens, in the middle of an interrupted fade', () => expectToOpen(everything()));

  it('opens in a controller that has gained states, parameters and layers', () => {
    const grown = fixture('controller-v1.json');
    grown.parameters = { first: { type: 'float', default: 2 }, ...grown.parameters };
    grown.layers[0].states.unshift(state('ArmOnly'));
    grown.layers[0].states[2].states.unshift({ name: 'a_b/待机' }, { name: 'Entry' });
    grown.layers.splice(1, 0, { name: 'New', states: [{ name: 'Nothing' }] });
    const game = everything(grown);
    game.animator.setFloat('first', 5);
    after.calls.unshift('enter Nothing');
    expectToOpen(game);
    after.calls.shift();
    expect(game.animator.getFloat('first')).toBe(2);
  });

  it.each([
    ['is newer', (s) => Object.assign(s, { version: 2 }), 'version 2 needs a newer framechart'],
    [
      'names a state that is gone',
      (s) => s.layers[3].playing.current.state.fill('Swing'),
      '"Swing" is gone. Valid names: ',
    ],
    ['names a layer that is gone', (s) => Object.assign(s.layers[4], { name: 'Old' }), 'the layer "Old" is gone'],
    ['has a parameter of another type', (s) => Object.assign(s.parameters[0], { type: 'int' }), 'now has type float'],
    ['has a damaged time', (s) => s.layers[3].playing.current.time.fill(null), 'at layers[3].playing.current.time[0]'],
    ['lacks a frozen pose', (s) => delete s.layers[0].frozen, 'lacks its frozen pose'],
  ])('that %s is refused with the cause, and nothing changes', (_, damage, cause) => {
    const game = everything();
    play(game, 9, 50);
    const before = [game.animator.save(), game.pose()];
    const damaged = structuredClone(saved);
    damage(damaged);
    expect(thrown(() => game.animator.restore(damaged))).toMatchObject({
      code: 'BAD_SAVE',
      message: expect.stringContaining(cause),
    });
    expect([game.animator.save(), game.pose()]).toEqual(before);
  });

  it('that is no save at all is refused', () => {
    const circular = { version: 1 };
    circular.layers = [circular];
    const { animator } = everything();
    const codes = [null, undefined, 3, JSON.stringify(saved), [], {}, circular].map(
      (each) => thrown(() => animator.restore(each)).code,
    );
    expect(codes).toEqual([...Array(6).fill('BAD_SAVE'), 'LIMIT_EXCEEDED']);
  });

  it('when mutated is refused whole, or runs with a finite pose and saves again', () => {
    const game = everything();
    const outcomes = new Set();
    fc.assert(
      fc.property(mutationsOf(saved), (mutant) => {
        const before = JSON.stringify([game.animator.save(), game.pose()]);
        try {
          game.animator.restore(mutant);
        } catch (error) {
          expect(error).toBeInstanceOf(FramechartError);
          expect(JSON.stringify([game.animator.save(), game.pose()])).toBe(before);
          outcomes.add('refused');
          return;
        }
        outcomes.add('opened');
        game.run(3, 0.1);
        expect(game.pose().every(Number.isFinite)).toBe(true);
        game.animator.restore(JSON.parse(JSON.stringify(game.animator.save())));
      }),
      { seed: 7, numRuns: Number(process.env.MUTATIONS ?? 300) },
    );
    expect([outcomes.size, {}.polluted]).toEqual([2, undefined]);
  });
});
