import { StateMachine } from 'framechart';
import { Animator } from 'framechart/three';
import { describe, expect, test } from 'vitest';
import { thrown } from '../../support/calls.js';
import { clips, makeModel } from '../../three/rig.js';
import { kit } from './kit.js';

describe('with an animator', () => {
  function animated(does = {}) {
    const { machine } = kit();
    const nodes = makeModel();
    const animator = new Animator(nodes.model, clips);
    const fight = machine('chop rest', {
      chop: { does: { meta: { play: { state: 'Ramp', loop: false } }, ...does } },
      rest: { does: { meta: { play: 'Slow' } } },
    });
    const root = machine('fight out', { fight: { child: fight } }, { animator });
    root.Init();
    return { root, fight, animator, x: () => nodes.hips.position.x };
  }

  test('a transition waits on the end of a clip, with the leftover time, through a save', () => {
    const games = [animated(), animated()];
    for (const { fight } of games) fight.AddTransition('chop', 'rest', null, { trigger: 'clip.end' });
    games[0].root.Update(0.75);
    games[1].root.restore(games[0].root.save());
    for (const { root, fight, x } of games) {
      root.Update(0.5);
      expect([fight.curState, fight.timeInState, x()]).toEqual(['rest', 0.25, 0.125]);
    }
  });

  test.each([
    ['fight', 'rest'],
    ['root', 'out'],
  ])("an OnClip's request of the %s is taken at its instant", (which, key) => {
    const game = animated({ onClip: () => Object.assign(game[which], { nextState: key }) });
    game.root.Update(1.25);
    expect([game[which].curState, game[which].timeInState]).toEqual([key, 0.25]);
  });

  test('a flat machine can gain levels in OnClip, and loses no time', () => {
    const { machine } = kit();
    const onClip = () => {
      root.AddState('deep', machine('x', { x: { child: machine('y') } }));
      root.SetState('deep');
    };
    const root = machine(
      'a',
      { a: { does: { meta: { play: 'Ramp' }, onClip } } },
      { animator: new Animator(makeModel().model, clips) },
    );
    root.Init();
    root.Update(1.25);
    expect([root.value, root.timeInState]).toEqual([{ deep: { x: 'y' } }, 0.25]);
  });

  test('a child that names a clip which is not there is refused, and can still be added elsewhere', () => {
    const child = kit().machine('x', { x: { does: { meta: { play: 'Rmap' } } } });
    expect(thrown(() => animated().root.AddState('bad', child)).message).toMatch(
      /"StateMachine\/bad", state "x".*"Rmap"/,
    );
    new StateMachine().AddState('fine', child);
  });
});
