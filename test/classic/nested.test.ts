import { Condition, CoState, FunctionState, ParallelStates, State, StateMachine } from 'framechart';
import { Animator } from 'framechart/three';
import { describe, expect, test, vi } from 'vitest';
import { createActor } from 'xstate';
import { codeOf, recorder, thrown } from '../support/calls.js';
import { clips, makeModel } from '../three/rig.js';

const when = (test) => new Condition(test);

/** `machine('a b', { a: options })` has states that log their hooks, and starts in the first. */
function kit() {
  const { push, take, log } = recorder();
  const state = (key, extra = {}) => {
    const hook = (name, sign) => (deltaTime) => {
      push(sign + key);
      extra[name]?.(deltaTime);
    };
    const own = { onEnter: hook('onEnter', '+'), onLogic: hook('onLogic', '='), onExit: hook('onExit', '-') };
    return new FunctionState({ ...extra, ...own });
  };
  const machine = (keys, all = {}, machineOptions = {}) => {
    const made = new StateMachine(machineOptions);
    for (const key of keys.split(' ')) {
      const { child, does, ...options } = all[key] ?? {};
      if (child) made.AddState(key, child, { hooks: state(key, does), ...options });
      else made.AddState(key, state(key, does), options);
    }
    made.SetStartState(keys.split(' ')[0]);
    return made;
  };
  return { state, machine, log, calls: () => take().join(' ') };
}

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

describe('a coroutine state', () => {
  function running(options, stateOptions?) {
    const { machine, calls, log } = kit();
    const root = machine('out');
    const swing = function* () {
      try {
        log('up')();
        yield 1;
        log('down')();
        root.StateCanExit();
      } finally {
        log('finally')();
      }
    };
    root.AddState('co', new CoState(swing, { onEnter: log('enter'), onExit: log('exit'), ...options }), stateOptions);
    return { root, calls };
  }

  test('runs on game time, loops, and cleans up when it is left', () => {
    const { root, calls } = running({});
    root.SetState('co');
    root.Update(0.5);
    expect(calls()).toBe('enter up');
    root.Update(0.75);
    expect(calls()).toBe('down finally up');
    root.SetState('out');
    expect(calls().split(' ').sort()).toEqual(['+out', 'exit', 'finally']);
  });

  test('can run once, and let a waiting transition go', () => {
    const { root, calls } = running({ loop: false }, { needsExitTime: true });
    root.AddTransition('co', 'out', null);
    root.SetState('co');
    root.Update(0.5);
    root.Update(0.5);
    expect(calls()).toBe('enter up down finally exit +out =out');
  });

  test('starts again after a restore, or a change to the machine, but not from a save made before the start', () => {
    const { root, calls } = running({});
    const unstarted = root.save();
    root.SetState('co');
    root.restore(root.save());
    expect(calls()).toBe('enter up finally up');
    root.AddState('more', new State(null));
    root.Update(0.5);
    expect(calls()).toBe('finally up');
    root.restore(unstarted);
    expect([calls(), root.curState, root.value, codeOf(() => root.Update())]).toEqual([
      'finally',
      null,
      {},
      'NOT_STARTED',
    ]);
  });

  test('waits a frame between passes that never wait, and what it throws comes out of Update', () => {
    let passes = 0;
    const root = new StateMachine();
    root.AddState(
      'co',
      new CoState(function* () {
        if (++passes === 3) throw new Error('third');
        yield* [];
      }),
    );
    root.SetState('co');
    root.Update();
    expect([passes, thrown(() => root.Update()).message]).toEqual([2, 'third']);
  });
});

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

describe('errors give the cause and the fix', () => {
  test('for a cycle of ghost states, after which the machine works on', () => {
    const { machine, calls } = kit();
    let loops = true;
    const child = machine('p q', { p: { ghost: true }, q: { ghost: true } });
    const root = machine('a b', { b: { child } });
    child.AddTransition('p', 'q', null);
    child.AddTransition(
      'q',
      'p',
      when(() => loops),
    );
    root.Init();
    expect(thrown(() => root.SetState('b'))).toMatchObject({
      code: 'TRANSITION_CYCLE',
      message: expect.stringMatching(/ghost states "b\.[pq]", "b\.[pq]" lead to each other.*Give one/),
    });
    loops = false;
    root.Update();
    expect(calls()).toMatch(/=q$/);
  });

  test('for a machine that is added to itself, to its own child, or to two parents', () => {
    const { machine } = kit();
    const child = machine('x');
    const root = machine('a', { a: { child } }, { name: 'orc' });
    for (const parent of [root, child]) {
      expect(thrown(() => parent.AddState('b', root)).message).toMatch(/would hold itself\. Make a new machine/);
    }
    for (const parent of [root, machine('z'), new ParallelStates()]) {
      expect(thrown(() => parent.AddState('b', child)).message).toMatch(/already "orc\/a".*only one parent\. Make one/);
    }
    root.Init();
    expect([root.value, root.GetState('b')]).toEqual([{ a: 'x' }, null]);
  });

  test('for a child with no start state, or a wrong one, before anything is left', () => {
    const { machine, calls, state } = kit();
    const child = new StateMachine();
    const root = machine('a b', { b: { child: machine('mid', { mid: { child } }) } });
    child.AddState('x', state('x'));
    root.Init();
    expect(thrown(() => root.SetState('b')).message).toMatch(
      /"StateMachine\/b\/mid" has no start state.*SetStartState/,
    );
    child.SetStartState('ex');
    expect(thrown(() => root.SetState('b')).message).toMatch(/no state "ex". Use one of "x"/);
    expect([calls(), root.curState]).toEqual(['+a', 'a']);
  });

  test('for calls that a child, or a machine that has not started, cannot take', () => {
    const { machine } = kit();
    const child = machine('x');
    const root = machine('a b', { b: { child } });
    expect([() => root.Trigger('go'), () => new StateMachine().Init()].map(codeOf)).toEqual([
      'NOT_STARTED',
      'NOT_STARTED',
    ]);
    root.Init();
    for (const method of ['Update', 'FixedUpdate', 'Init', 'save', 'restore', 'stop']) {
      expect(thrown(() => child[method]()).message).toMatch(`no ${method} of its own. Call the outermost machine's.`);
    }
    expect(thrown(() => child.SetState('x')).message).toMatch(/is not active.*SetStartState/);
    const started = machine('y');
    started.Init();
    expect(thrown(() => root.AddState('c', started)).message).toMatch(/started by itself.*SetStartState/);
  });

  test.each([
    ['no option "triger". Use "trigger"', (root) => root.AddTransition('a', 'b', null, { triger: 'go' })],
    ['"after" is -1. Pass seconds', (root) => root.AddAnyTransition('b', null, { after: -1 })],
    ['"canExit" is true. Pass a function', (root) => root.AddState('c', new State(null), { canExit: true })],
    ['cannot have "remember"', (root) => root.AddState('c', new State(null), { remember: true })],
    ['Pass new Condition', (root) => root.AddTwoWayTransition('a', 'b', null)],
    ['Pass new Condition', (root) => root.AddExitTransition('a', () => true)],
    [
      'no state "c"',
      (root) =>
        root.AddTwoWayTransition(
          'a',
          'c',
          when(() => true),
        ),
    ],
    ['the trigger is undefined', (root) => root.Trigger()],
    ['no option "onUpdate"', () => new FunctionState({ onUpdate() {} })],
    ['is a generator', () => new FunctionState({ *onLogic() {} })],
    ['pass a generator function', () => new CoState((function* () {})())],
  ])('such as: %s', (message, call) => {
    const { machine, calls } = kit();
    const root = machine('a b');
    root.Init();
    expect(thrown(() => call(root)).message).toContain(message);
    root.Update();
    expect(calls()).toBe('+a =a');
  });

  test('for a save that does not fit, which changes nothing', () => {
    const build = (keys) => {
      const { machine } = kit();
      const root = machine('a', { a: { child: machine(keys) } });
      root.Init();
      return root;
    };
    const root = build('y');
    const damaged = root.save();
    damaged.classic.levels[1].delays = 'none';
    expect(thrown(() => root.restore(build('x').save())).message).toMatch(
      /the state "a\/x" is gone. Nothing was changed/,
    );
    expect(thrown(() => root.restore(damaged)).message).toMatch(/levels\[1\]\.delays should be a list/);
    expect(root.value).toEqual({ a: 'y' });
  });

  test('and a hook, a callback or a canExit that throws does not stop the switch or the frame', () => {
    const { machine, calls } = kit();
    const fail = vi.fn(() => {
      throw new Error('mine');
    });
    const root = machine('a b', {
      a: { does: { onExit: fail } },
      b: { child: machine('x', { x: { does: { onEnter: fail } } }), canExit: fail },
    });
    root.AddTransition('a', 'b', null, { onTransition: fail, afterTransition: fail });
    root.AddTransition('b', 'a', null);
    root.Init();
    expect([0, 1].map(() => thrown(() => root.Update()).message)).toEqual(['mine', 'mine']);
    expect([calls(), fail.mock.calls.length]).toEqual(['+a -a +b +x =b =x =b =x', 6]);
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

test('AddAnyTransition warns once of an option that it does not know, and adds the transition', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const machine = new StateMachine();
  for (const key of ['a', 'b']) machine.AddState(key, new FunctionState({}));
  for (const holds of [false, true])
    machine.AddAnyTransition(
      'b',
      when(() => holds),
      { reenter: false, note: 'mine' },
    );
  machine.SetState('a');
  machine.Update();
  expect(machine.curState).toBe('b');
  expect(warn.mock.calls).toEqual([[expect.stringContaining('no option "note"')]]);
  warn.mockRestore();
});
