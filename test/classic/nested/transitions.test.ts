import { describe, expect, test } from 'vitest';
import { kit, when } from './kit.js';

describe('transitions', () => {
  test('a Trigger from a hook waits until the switch is over, ghosts and all, and is matched against the new state', () => {
    const { machine, calls } = kit();
    const root = machine('a ghost b c wrong', {
      a: { does: { onExit: () => root.Trigger('go') } },
      ghost: { ghost: true },
    });
    root.AddTransition('a', 'ghost', null);
    root.AddTransition('ghost', 'b', null);
    for (const from of ['a', 'ghost']) root.AddTransition(from, 'wrong', null, { trigger: 'go' });
    root.AddTransition('b', 'c', null, { trigger: 'go' });
    root.Init();
    root.Update();
    expect(calls()).toBe('+a -a +ghost -ghost +b -b +c =c');
  });

  test.each(['frame', 'interrupt', 'next.b', '*', 'a.*', '', 'toString', 'xstate.stop'])(
    'a trigger may be called "%s"',
    (trigger) => {
      const root = kit().machine('a b c');
      root.AddTransition('a', 'c', null, { trigger });
      root.Init();
      root.Update();
      root.Trigger('a.b');
      expect(root.curState).toBe('a');
      root.Trigger(trigger);
      expect(root.curState).toBe('c');
    },
  );

  test("callbacks and StateChanged come in UnityHFSM's order, around an exit transition too", () => {
    const { machine, calls, log } = kit();
    const callbacks = (name) => ({ onTransition: log(`(${name}`), afterTransition: log(`${name})`) });
    const [first, second] = [machine('x'), machine('y')];
    const root = machine('a b', { a: { child: first, needsExitTime: true }, b: { child: second } });
    root.AddTransition('a', 'b', null, callbacks('outer'));
    first.AddExitTransition('x', null, callbacks('exit'));
    const [subscription] = [root, second].map((each) => each.StateChanged((key) => log(`!${key}`)()));
    root.Init();
    root.Update();
    subscription.unsubscribe();
    root.SetState('a');
    expect(calls()).toBe('+a +x !a =a (exit (outer -x -a +b +y !y outer) !b exit) -y -b +a +x');
  });

  test('a two-way transition swaps its callbacks on the way back, and waits its delay both ways', () => {
    const { machine, calls, log } = kit();
    let isOn = true;
    const root = machine('a b');
    root.AddTwoWayTransition(
      'a',
      'b',
      when(() => isOn),
      { after: 1, onTransition: log('1'), afterTransition: log('2') },
    );
    root.Init();
    root.Update(1);
    isOn = false;
    root.Update(0.5);
    root.Update(0.5);
    expect(calls()).toBe('+a 1 -a +b 2 =b =b 2 -b +a 1 =a');
  });

  test.each([
    [false, 'b'],
    [true, 'a'],
  ])(
    'a computed delay with onlyEvaluateDelayOnEnter %s is in %s once it has shrunk, after a restore',
    (onlyEvaluateDelayOnEnter, expected) => {
      let seconds = 2;
      const [first, second] = [0, 1].map(() => {
        const root = kit().machine('a b');
        root.AddTransition('a', 'b', null, { after: () => seconds, onlyEvaluateDelayOnEnter });
        return root;
      });
      first.Init();
      seconds = 1;
      second.restore(first.save());
      second.Update(1);
      expect(second.curState).toBe(expected);
      second.Update(1);
      expect(second.curState).toBe('b');
    },
  );

  test('a delay from any state counts from the entry of its machine, and sixty sixtieths make a second', () => {
    const { machine } = kit();
    const child = machine('x y z');
    const root = machine('a b', { b: { child } });
    child.AddAnyTransition('z', null, { after: 1 });
    root.Init();
    root.Update(5);
    root.SetState('b');
    for (let frame = 0; frame < 59; frame++) root.Update(1 / 60);
    child.SetState('y');
    root.Update(0);
    expect(child.curState).toBe('y');
    root.Update(1 / 60);
    expect(child.curState).toBe('z');
  });

  test("one from any state re-enters a child's state without leaving the child", () => {
    const { machine, calls } = kit();
    const child = machine('x');
    const root = machine('a', { a: { child } });
    child.AddAnyTransition('x', null, { trigger: 'again', reenter: true });
    root.Init();
    root.Trigger('again');
    expect(calls()).toBe('+a +x -x +x');
  });
});
