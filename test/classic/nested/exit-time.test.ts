import { describe, expect, test } from 'vitest';
import { kit, when } from './kit.js';

describe('a state that holds transitions back', () => {
  function holding(options, state = { needsExitTime: true }) {
    const tools = kit();
    const flags = { wanted: true };
    const root = tools.machine('a b c', { a: state });
    root.AddTransition(
      'a',
      'b',
      when(() => flags.wanted),
      options,
    );
    root.Init();
    root.Update();
    return { ...tools, root, flags };
  }

  test.each([
    [false, 'b'],
    [true, 'a'],
  ])('with recheck %s, ends in %s if the condition has turned false', (recheck, expected) => {
    const { root, flags } = holding({ recheck });
    expect([root.HasPendingTransition, root.PendingStateName]).toEqual([true, 'b']);
    flags.wanted = false;
    root.StateCanExit();
    expect([root.curState, root.HasPendingTransition]).toEqual([expected, false]);
  });

  test('drops a transition that rechecks in the first frame in which it does not hold, after a restore too', () => {
    const { root, flags } = holding({ recheck: true });
    root.restore(holding({ recheck: true }).root.save());
    flags.wanted = false;
    root.Update();
    expect(root.HasPendingTransition).toBe(false);
  });

  test('is not stuck if it allows its exit in OnEnter, and holds again on its next visit', () => {
    const { machine } = kit();
    let visits = 0;
    const root = machine('a b', {
      a: { needsExitTime: true, does: { onEnter: () => ++visits === 1 && root.StateCanExit() } },
    });
    root.AddTransition('a', 'b', null, { trigger: 'go' });
    root.Init();
    root.restore(root.save());
    root.Trigger('go');
    expect(root.curState).toBe('b');
    root.SetState('a');
    root.Trigger('go');
    expect(root.curState).toBe('a');
  });

  test('holds nextState and RequestStateChange too, of which the latest waits, unless that is forced', () => {
    const { root, flags } = holding({});
    flags.wanted = false;
    root.nextState = 'c';
    root.Update();
    expect([root.curState, root.PendingStateName]).toEqual(['a', 'c']);
    root.RequestStateChange('b');
    root.restore(root.save());
    expect([root.curState, root.PendingStateName]).toEqual(['a', 'b']);
    root.RequestStateChange('c', true);
    expect([root.curState, root.PendingStateName]).toEqual(['c', null]);
  });

  test.each([
    ['RequestExit', (child) => child.RequestExit()],
    ['an exit transition from any state', (child) => child.AddExitTransitionFromAny()],
  ])('is a child that %s lets go', (_, exit) => {
    const child = kit().machine('x');
    const { root } = holding({}, { child, needsExitTime: true });
    expect(root.curState).toBe('a');
    exit(child);
    root.Update();
    expect(root.curState).toBe('b');
  });
});
