import { describe, expect, test } from 'vitest';
import { kit, when } from './kit.js';

describe('a flat machine grows in place', () => {
  test('between frames, with its state, time, subscribers and older saves', () => {
    const { machine, calls } = kit();
    const root = machine('a b');
    const seen = [];
    root.Init();
    root.subscribe(({ value }) => seen.push(value));
    root.Update(0.5);
    const saved = root.save();
    root.AddState('c', machine('x'));
    root.AddTransition('a', 'c', null, { after: 1 });
    expect(root.timeInState).toBe(0.5);
    root.Update(0.5);
    root.restore(saved);
    expect([calls(), seen, root.timeInState]).toEqual(['+a =a -a +x =x', [{ c: 'x' }, 'a'], 0.5]);
  });

  test.each(['onEnter', 'onLogic', 'onExit'])('from its own %s', (hook) => {
    const { machine, calls } = kit();
    const add = () => {
      root.AddState('c', machine('x'));
      root.AddAnyTransition('c', null, { trigger: 'go' });
      root.Trigger('go');
    };
    const root = machine('a b d', { b: { does: { [hook]: add } } });
    root.AddTransition(
      'a',
      'b',
      when(() => true),
    );
    root.AddTransition(
      'b',
      'd',
      when(() => true),
    );
    root.Init();
    root.Update();
    root.Update();
    expect(calls()).toBe(
      {
        onEnter: '+a -a +b -b +x =x =x',
        onLogic: '+a -a +b =b -b +x =x',
        onExit: '+a -a +b =b -b +d -d +x =x',
      }[hook],
    );
  });
});
