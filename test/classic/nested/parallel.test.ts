import { FunctionState, ParallelStates, State, StateMachine } from 'framechart';
import { describe, expect, test } from 'vitest';
import { kit } from './kit.js';

describe('parallel states', () => {
  function regions(options, gun = {}) {
    const tools = kit();
    const [legs, arms] = [tools.machine('walk run'), tools.machine('aim fire')];
    legs.AddTransition('walk', 'run', null, { trigger: 'go' });
    arms.AddTransition('aim', 'fire', null, { trigger: 'go' });
    const both = new ParallelStates()
      .AddState('legs', legs)
      .AddState('gun', tools.state('gun'), gun)
      .AddState('arms', arms);
    const root = tools.machine('both out', { both: { child: both, ...options } });
    root.Init();
    return { ...tools, root, both, legs, arms };
  }

  test('are regions of the chart, each with its own time, and all hear a trigger', () => {
    const { root, calls, legs, arms } = regions({});
    root.Update(1);
    expect(calls()).toBe('+both +walk +gun +aim =both =walk =gun =aim');
    root.Trigger('go');
    root.Update(1);
    legs.SetState('walk');
    const other = regions({});
    other.root.restore(root.save());
    expect([other.root.value, other.legs.timeInState, other.arms.timeInState, arms.timeInState]).toEqual([
      { both: { legs: 'walk', gun: {}, arms: 'fire' } },
      0,
      1,
      1,
    ]);
    expect(root.GetActiveHierarchyPath()).toBe('/both/(legs/walk & gun & arms/fire)');
  });

  test('are let go by the first region that allows it, and the later ones get no update', () => {
    let isDone = false;
    const { root, calls } = regions({ needsExitTime: true }, { canExit: () => isDone });
    root.RequestStateChange('out');
    root.Update();
    calls();
    isDone = true;
    root.Update();
    expect(calls()).toBe('=both =walk =gun -aim -gun -walk -both +out');
  });

  test.each([
    ["a region's exit transition", ({ arms }) => arms.AddExitTransition('aim')],
    ['StateCanExit', ({ both }) => both.StateCanExit()],
  ])('are let go by %s, unless they have a canExit of their own', (_, allow) => {
    const ends = [{ needsExitTime: true }, { canExit: () => false }].map((options) => {
      const game = regions(options);
      game.root.RequestStateChange('out');
      allow(game);
      game.root.Update();
      return game.root.curState;
    });
    expect(ends).toEqual(['out', 'both']);
  });

  test('pass a custom action to every active state that has it, outermost first', () => {
    const seen = [];
    const acting = (key) => new FunctionState().AddAction('hit', (data) => seen.push(`${key} ${data}`));
    const child = new StateMachine();
    for (const key of 'xy') child.AddState(key, acting(key));
    child.SetStartState('y');
    const own = Object.assign(new State(null), { OnAction: (name, data) => seen.push(`${name} ${data}`) });
    const root = new StateMachine();
    root.AddState('a', new ParallelStates().AddState('child', child).AddState('own', own), { hooks: acting('a') });
    root.SetState('a');
    root.OnAction('hit', 3);
    root.OnAction('other');
    expect(seen).toEqual(['a 3', 'y 3', 'hit 3', 'other undefined']);
  });
});
