import { StateMachine } from 'framechart';
import { describe, expect, test } from 'vitest';
import { createActor } from 'xstate';
import { kit, when } from './kit.js';

describe('a machine as a state', () => {
  test('is a compound state of one chart, whose hooks run around its own', () => {
    const { machine, calls } = kit();
    const fight = machine('chase hit');
    const root = machine('fight flee', { fight: { child: fight } });
    fight.AddTransition('chase', 'hit', null, { after: 1 });
    root.Init();
    root.Update(0.75);
    expect([calls(), root.actor.getSnapshot().value]).toEqual(['+fight +chase =fight =chase', { fight: 'chase' }]);
    root.Update(0.5);
    expect([calls(), root.curState, root.timeInState, root.matches('fight.hit')]).toEqual([
      '=fight -chase +hit =hit',
      'fight',
      1.25,
      true,
    ]);
    expect([fight.curState, fight.timeInState, fight.value, fight.matches('hit')]).toEqual(['hit', 0, 'hit', true]);
    expect([fight.actor === root.actor, root.actor.getSnapshot().children, root.GetState('fight') === fight]).toEqual([
      true,
      {},
      true,
    ]);
    root.stop();
    expect([calls(), fight.curState, root.GetActiveHierarchyPath()]).toEqual(['-hit -fight', null, '']);
  });

  test('takes SetState, nextState and triggers of its own, though its keys are those of its parent', () => {
    const { machine, calls } = kit();
    const child = machine('a b');
    const root = machine('a b', { a: { child } });
    for (const each of [root, child]) each.AddTransition('a', 'b', null, { trigger: 'go' });
    root.Init();
    child.Trigger('go');
    expect(root.value).toEqual({ a: 'b' });
    child.SetState('a');
    child.nextState = 'b';
    calls();
    root.Update();
    expect([calls(), child.nextState]).toEqual(['=a -a +b =b', null]);
    root.actor.send({ type: 'next.b' });
    expect(root.value).toBe('b');
  });

  test('does not hear TriggerLocally, and gets the fixed step', () => {
    const { machine, calls, log } = kit();
    const child = machine('a b', { a: { does: { onFixedUpdate: log('fixed a') } } });
    const root = machine('in', { in: { child, does: { onFixedUpdate: log('fixed in') } } });
    child.AddTransition('a', 'b', null, { trigger: 7 });
    root.Init();
    root.TriggerLocally(7);
    root.FixedUpdate(0.02);
    root.Trigger(7);
    expect(calls()).toBe('+in +a fixed in fixed a -a +b');
  });

  test('forgets what it remembers when it is given a start state', () => {
    const { machine } = kit();
    const child = machine('a b history');
    const root = machine('in out', { in: { child, remember: true } });
    root.Init();
    child.SetState('history');
    for (const key of ['out', 'in', 'out']) root.SetState(key);
    child.SetStartState('b');
    root.SetState('in');
    expect(root.value).toEqual({ in: 'b' });
  });

  test('may be a released subclass that runs itself from its own OnUpdate', () => {
    const { machine, calls } = kit();
    const inner = Object.assign(machine('a'), { OnEnter: () => inner.SetState('a'), OnUpdate: () => inner.Update() });
    const root = new StateMachine();
    root.AddState('in', inner);
    root.SetState('in');
    root.Update();
    expect([calls(), root.value]).toEqual(['+a =a', 'in']);
  });

  test("shares its chart with others of its shape, which runs by itself in XState's own tools", () => {
    const build = (name) => {
      const { machine } = kit();
      const root = machine('in out', { in: { child: machine('a b'), remember: true } }, { name });
      root.AddTransition(
        'in',
        'out',
        when(() => name === 'orc'),
        { trigger: 'hit' },
      );
      root.Init();
      return root;
    };
    expect(build().machine).toBe(build().machine);
    expect(['orc', 'elf'].map((name) => build(name).getSnapshot().can({ type: 'hit' }))).toEqual([true, false]);
    const actor = createActor(build('orc').machine).start();
    for (const key of ['b', 'out', 'in']) actor.send({ type: `next.${key}` });
    expect([actor.logic.id, actor.getSnapshot().value]).toEqual(['orc', { in: 'b' }]);
  });
});

test('a machine that is 100 levels deep keeps the time of each', () => {
  const { machine } = kit();
  const levels = [machine('leaf')];
  while (levels.length < 100) levels.push(machine('in', { in: { child: levels.at(-1) } }));
  const root = levels[99];
  root.Init();
  root.Update(1);
  levels[50].SetState('in');
  root.Update(1);
  expect([0, 50, 51].map((at) => levels[at].timeInState)).toEqual([1, 1, 2]);
});
