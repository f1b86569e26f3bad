import { CoState, Crowd, FunctionState, fromCoroutine, Runner, StateMachine } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { assign, createMachine, fromCallback, fromPromise, sendParent, sendTo, spawnChild, stopChild } from 'xstate';
import { codeOf, recorder, seeded, thrown } from '../support/calls.js';
import { hasIllegalStates, randomChart, Witness } from '../support/random-chart.js';

const throughText = (machine) => JSON.parse(JSON.stringify(machine.save()));
const fromInput = ({ input }) => ({ ...input });
const childAt = (machine, ...ids) => ids.reduce((parent, id) => parent.getSnapshot().children[id], machine);
const contextAt = (machine, ...ids) => childAt(machine, ...ids).getSnapshot().context;

/** A new Runner from a machine's save. It must give that save back. */
function reopened(machine, options?, chart = machine.machine) {
  const saved = throughText(machine);
  const runner = new Runner(chart, { ...options, saved });
  if (chart === machine.machine) expect(runner.save()).toEqual(saved);
  return runner;
}

/** A boss with an invoked gun, which has a fuse of its own, and a spawned pet. They write in the owner's log. */
const boss = (() => {
  const say = (text) => (args) => args.context.owner.log.push(text);
  const input = ({ context }) => ({ owner: context.owner });
  const fuse = createMachine({
    context: fromInput,
    meta: { onStay: say('fuse') },
    after: { 2500: { actions: sendParent({ type: 'bang' }) } },
  });
  const gun = createMachine({
    context: ({ input }) => ({ owner: input.owner, shots: 0 }),
    meta: { onStay: say('gun') },
    entry: say('draw'),
    initial: 'load',
    output: ({ context }) => context.shots,
    states: {
      load: { after: { 500: { target: 'burn', actions: assign({ shots: 1 }) } } },
      burn: {
        entry: sendTo(({ system }) => system.get('pet'), { type: 'duck' }, { delay: 1250 }),
        invoke: { id: 'fuse', src: fuse, input },
        on: { bang: 'spent' },
      },
      spent: { type: 'final' },
    },
  });
  const pet = createMachine({
    context: fromInput,
    meta: { onStay: say('pet') },
    on: { duck: { actions: say('duck') }, heel: { actions: say('heel') } },
  });
  return createMachine(
    {
      context: fromInput,
      entry: [
        spawnChild('pet', { id: 'pet', systemId: 'pet', input }),
        sendTo('pet', { type: 'heel' }, { delay: 2250 }),
      ],
      invoke: {
        id: 'gun',
        src: gun,
        input,
        onDone: { actions: ({ context, event }) => context.owner.log.push(`shots ${event.output}`) },
      },
    },
    { actors: { pet } },
  );
})();

const hosts = {
  Runner(owner) {
    const runner = new Runner(boss, { owner });
    return [runner, runner];
  },
  member(owner) {
    const crowd = new Crowd(boss);
    crowd.FSMRun(0.3);
    return [crowd.add(owner), crowd];
  },
};

describe('a family of machines', () => {
  test.each([
    ['Runner', 'Runner'],
    ['Runner', 'member'],
    ['member', 'Runner'],
    ['member', 'itself'],
    ['Runner', 'itself'],
  ])("goes on where it was, from a %s's save into %s", (from, to) => {
    const owner = { log: [] };
    const [first, firstGame] = hosts[from](owner);
    firstGame.FSMRun(1);
    const saved = throughText(first);
    const play = (game, { log }) =>
      Array.from({ length: 5 }, () => {
        game.FSMRun(0.5);
        return log.splice(0).join();
      });
    owner.log.length = 0;
    const expected = ['pet,gun,fuse', 'pet,gun,fuse,duck', 'pet,gun,fuse,heel', 'pet,gun,fuse,shots 1', 'pet'];
    expect(play(firstGame, owner)).toEqual(expected);

    const other = to === 'itself' ? owner : { log: [] };
    const [second, secondGame] = to === 'itself' ? [first, firstGame] : hosts[to](other);
    other.log.length = 0;
    second.restore(saved);
    expect([other.log, second.save()]).toEqual([[], saved]);
    expect(second.actor.system.get('pet')).toBe(childAt(second, 'pet'));
    expect(childAt(second, 'pet').src).toBe('pet');
    expect(play(secondGame, other)).toEqual(expected);
  });

  test('starts its invoked machines afresh from a save that has no children', () => {
    const first = new Runner(boss, { owner: { log: [] } });
    first.FSMRun(1);
    const owner = { log: [] };
    const second = new Runner(boss, { owner, saved: { ...first.save(), children: undefined, timers: [] } });
    expect([owner.log, childAt(second, 'gun').getSnapshot().value]).toEqual([['draw'], 'load']);
  });

  test('refuses a mutated save whole, or runs', () => {
    const { pick, chance } = seeded(3);
    const junk = [null, -1, 'x', 'pet', 'gun', 'done', 'stopped', 'actor', 'ended', 'input', true, [], {}, ['gun']];
    const places = (value) =>
      Object.keys(value).flatMap((key) => [
        [value, key],
        ...(Object(value[key]) === value[key] ? places(value[key]) : []),
      ]);
    const [runner] = hosts.Runner({ log: [] });
    runner.FSMRun(1);
    const sound = runner.save();
    const outcomes = new Set();
    for (let round = 0; round < 400; round++) {
      const saved = structuredClone(sound);
      const [holder, key] = pick(places(saved));
      // Without its owner, a machine's own actions would throw.
      if (['owner', 'framechart.ref', 'context', 'machine', 'input'].includes(key)) continue;
      if (chance(0.2)) delete holder[key];
      else holder[key] = structuredClone(pick(junk));
      try {
        runner.restore(JSON.parse(JSON.stringify(saved)));
      } catch (error) {
        expect([error.code, runner.save()]).toEqual(['BAD_SAVE', sound]);
        outcomes.add('refused');
        continue;
      }
      outcomes.add('opened');
      runner.FSMRun(0.1);
      runner.restore(runner.save());
      runner.restore(sound);
    }
    expect(outcomes.size).toBe(2);
  });

  test.each([
    [(saved) => (saved.children[0].spawned.src = 'cat'), 'in the actor "pet", the logic "cat" is gone'],
    [(saved) => (saved.children[1].machine.states[1].path = ['aim']), 'in the actor "gun", the state "aim" is gone'],
    [(saved) => (saved.children[1].machine.status = 'stopped'), 'in the actor "gun", its "status" field is damaged'],
    [(saved) => (saved.children[1].machine.history = 1), 'children[1].machine.history should be a list'],
    [(saved) => saved.children.push({ ...saved.children[0], id: 'twin' }), 'two actors have the systemId "pet"'],
    [
      (saved) => (saved.context.foe = { 'framechart.ref': ['actor', 'orc'] }),
      '"actor.orc", which it refers to, is gone',
    ],
  ])('says what is wrong with a save, and changes nothing: %#', (damage, message) => {
    const [runner] = hosts.Runner({ log: [] });
    runner.FSMRun(1);
    const [saved, sound, gun] = [runner.save(), runner.save(), childAt(runner, 'gun')];
    damage(saved);
    expect(thrown(() => runner.restore(saved))).toMatchObject({
      code: 'BAD_SAVE',
      message: expect.stringContaining(message),
    });
    expect([runner.save(), gun.getSnapshot().status]).toEqual([sound, 'active']);
  });
});

test('random charts, as children, make the same calls after a restore', () => {
  let calls = 0;
  for (let seed = 0; seed < 25; seed++) {
    const { machine } = randomChart(seed, true);
    const input = ({ context }) => context;
    const invoke = { id: 'kid', src: machine, input, onError: {} };
    const chart = createMachine({
      context: fromInput,
      invoke: [{ id: 'middle', src: createMachine({ context: fromInput, invoke }), input }, invoke],
    });
    const [owner, twin] = [new Witness(seed), new Witness(seed)];
    const first = new Runner(chart, { owner });
    for (let frame = 0; frame < 3; frame++) first.FSMRun(1 / 60);
    const kids = [childAt(first, 'middle', 'kid'), childAt(first, 'kid')];
    if (kids.some((kid) => kid.getSnapshot().value && hasIllegalStates(kid.getSnapshot()))) continue;
    const second = reopened(first, { owner: twin });
    twin.count = owner.count;
    owner.calls.length = 0;
    for (let frame = 0; frame < 20; frame++) {
      for (const each of [first, second]) each.FSMRun(1 / 30);
      calls += owner.calls.length;
      expect(twin.calls.splice(0)).toEqual(owner.calls.splice(0));
    }
  }
  expect(calls).toBeGreaterThan(1000);
});

describe('what a child was handed', () => {
  const keeper = createMachine({ context: fromInput, on: { keep: { actions: assign(({ event }) => event.things) } } });
  const body = () => ({ mesh: new Object3D(), stats: { hp: 3 }, bag: { items: [] } });
  const invoking = (input, more?) =>
    createMachine({ context: fromInput, invoke: { id: 'kid', src: keeper, input }, ...more });

  test("is the new owner's, and not a copy", () => {
    const input = ({ context: { owner } }) => ({
      owner,
      at: owner.mesh.position,
      stats: owner.stats,
      deep: [{ items: owner.bag.items }],
    });
    const chart = invoking(input, { entry: spawnChild(keeper, { id: 'pet', input }) });
    const owner = body();
    const runner = reopened(new Runner(chart, { owner: body() }), { owner });
    for (const context of [contextAt(runner, 'kid'), contextAt(runner, 'pet')]) {
      expect(context.owner).toBe(owner);
      expect(context.at).toBe(owner.mesh.position);
      expect(context.stats).toBe(owner.stats);
      expect(context.deep[0].items).toBe(owner.bag.items);
    }
    const { message } = thrown(() => new Runner(chart, { owner: { ...owner, stats: null }, saved: runner.save() }));
    expect(message).toContain('"owner.stats", which it refers to, is gone');
  });

  test("may have come by an event, be on its way in one, or be a spawned callback's input", () => {
    const inputs = [];
    const things = ({ context: { owner } }) => ({ owner, mesh: owner.mesh });
    const keep = (delay?) =>
      sendTo('kid', (args) => ({ type: 'keep', things: { [delay ? 'late' : 'soon']: things(args) } }), { delay });
    const chart = invoking(undefined, {
      entry: [
        spawnChild(
          fromCallback(({ input }) => void inputs.push(input)),
          { input: things },
        ),
        keep(),
        keep(100),
      ],
    });
    const owner = body();
    const runner = reopened(new Runner(chart, { owner: body() }), { owner });
    runner.FSMRun(1);
    const { soon, late } = contextAt(runner, 'kid');
    for (const each of [soon, late, inputs[1]])
      expect([each.owner === owner, each.mesh === owner.mesh]).toEqual([true, true]);
  });

  test('may be its parent, or a sibling that was made after it', () => {
    const inputs = [];
    const watch = { src: fromCallback(({ input }) => void inputs.push(input)), input: ({ context }) => context.friend };
    const kid = createMachine({
      ...keeper.config,
      initial: 'a',
      states: { a: { on: { watch: 'b' } }, b: { invoke: watch } },
    });
    const chart = createMachine(
      { context: ({ spawn, self }) => ({ one: spawn('kid', { input: { boss: self } }), two: spawn('kid') }) },
      { actors: { kid } },
    );
    const first = new Runner(chart);
    first.context.one.send({ type: 'keep', things: { friend: first.context.two } });
    first.context.one.send({ type: 'watch' });
    const { actor, context } = reopened(first);
    expect(Object.values(actor.getSnapshot().children).map((child) => child === context.one)).toEqual([true, false]);
    expect(context.one.getSnapshot().context.boss).toBe(actor);
    expect(context.one.getSnapshot().context.friend).toBe(context.two);
    expect(inputs[1]).toBe(context.two);
  });

  test('may be a function or a shared object, which its input gives again', () => {
    const world = new Map();
    const chart = invoking(({ context }) => ({ world, hp: () => context.owner.stats.hp }));
    const runner = reopened(new Runner(chart, { owner: body() }), { owner: { stats: { hp: 9 } } });
    expect([contextAt(runner, 'kid').world === world, contextAt(runner, 'kid').hp()]).toEqual([true, 9]);
    expect(thrown(() => reopened(runner, {}, invoking({ hp() {} }))).message).toContain('no longer has "world"');
  });

  test('is refused by the save if a restore could not find it', () => {
    const [owner, foe] = [new Object3D(), new Object3D()];
    new Object3D().add(owner, foe);
    const fresh = new Runner(invoking(() => ({ aim: new Vector3() })));
    const told = new Runner(invoking({}), { owner });
    childAt(told, 'kid').send({ type: 'keep', things: { foe } });
    expect(thrown(() => fresh.save()).message).toContain('context.aim is an instance of Vector3');
    expect(thrown(() => told.save()).message).toContain('context.foe is an instance of Object3D');
  });

  test('is not worked out again for a machine that goes on', () => {
    let inputs = 0;
    const invoke = { id: 'kid', src: keeper, input: ({ event }) => ({ foe: event.foe.name, turn: ++inputs }) };
    const first = new Runner(createMachine({ initial: 'a', states: { a: { on: { chase: 'b' } }, b: { invoke } } }));
    first.send({ type: 'chase', foe: Object.assign(new Object3D(), { name: 'orc' }) });
    expect([contextAt(reopened(first), 'kid'), inputs]).toEqual([{ foe: 'orc', turn: 1 }, 1]);
  });
});

describe('an actor that had ended', () => {
  test('is not started again, and has its status and its output', async () => {
    const { log, take } = recorder();
    const quick = createMachine({
      entry: log('machine'),
      initial: 'end',
      states: { end: { type: 'final' } },
      output: 1,
    });
    const pay = fromCoroutine(function* () {
      log('pay')();
      yield 0.5;
      return 2;
    });
    const broken = createMachine({ entry: [log('broken'), () => JSON.parse('')] });
    const chart = createMachine({
      context: ({ spawn }) => ({
        job: spawn(
          fromPromise(async () => log('promise', 3)()),
          { id: 'job' },
        ),
      }),
      invoke: [
        { id: 'quick', src: quick, onDone: { actions: log('done') } },
        { id: 'inner', src: createMachine({ invoke: { id: 'pay', src: pay } }) },
        { id: 'broken', src: broken, onError: { actions: log('error') } },
        { id: 'cut', src: fromCallback(() => void log('callback')()) },
      ],
      on: { cut: { actions: stopChild('cut') } },
    });
    const first = new Runner(chart);
    first.send({ type: 'cut' });
    first.FSMRun(1);
    await new Promise((resolve) => setTimeout(resolve));
    expect(take().sort()).toEqual(['broken', 'callback', 'done', 'error', 'machine', 'pay', 'promise']);
    const second = reopened(first);
    second.FSMRun(1);
    const ends = [['quick'], ['inner', 'pay'], ['job'], ['broken']].map((ids) => childAt(second, ...ids).getSnapshot());
    expect(ends.map(({ status, output }) => [status, output])).toEqual([
      ['done', 1],
      ['done', 2],
      ['done', 3],
      ['error', undefined],
    ]);
    expect([take(), ends[0].value, childAt(second, 'cut')]).toEqual([[], 'end', undefined]);
  });

  test('does not keep its parent from being saved, whatever it held', () => {
    const config = { context: { seen: new Set() }, initial: 'end', states: { end: { type: 'final' } }, output: 5 };
    const runner = reopened(new Runner(createMachine({ invoke: { id: 'kid', src: createMachine(config) } })));
    expect(childAt(runner, 'kid').getSnapshot()).toMatchObject({ status: 'done', output: 5 });
  });

  test('may still be in a context after it was stopped', () => {
    const chart = createMachine({
      context: ({ spawn }) => ({ pet: spawn(createMachine({}), { id: 'pet' }) }),
      on: { shoo: { actions: stopChild(({ context }) => context.pet) } },
    });
    const first = new Runner(chart);
    first.send({ type: 'shoo' });
    const second = reopened(first);
    second.send({ type: 'shoo' });
    expect([second.context.pet.id, second.context.pet.getSnapshot().status]).toEqual(['pet', 'stopped']);
  });

  test.each([
    ['won', { target: 'end' }],
    ['lost', { actions: () => JSON.parse('') }],
  ])('still tells its parent, from a save that a subscriber made just before that: %s', (result, go) => {
    const kid = createMachine({ initial: 'a', states: { a: { on: { go } }, end: { type: 'final' } } });
    const invoke = { id: 'kid', src: kid, onDone: '.won', onError: '.lost' };
    const states = { fight: { on: { go: { actions: sendTo('kid', { type: 'go' }) } } }, won: {}, lost: {} };
    const first = new Runner(createMachine({ invoke, initial: 'fight', states }));
    const saves = [];
    first.subscribe(() => saves.push(throughText(first)));
    first.send({ type: 'go' });
    const second = new Runner(first.machine, { saved: saves[0] });
    expect(second.value).toBe('fight');
    second.FSMRun();
    expect(second.value).toBe(result);
  });

  test('still tells its parent if it ended in a restore, and that was saved at once', () => {
    let isOpen = false;
    const wait = fromCoroutine(
      function* () {
        while (!isOpen) yield;
      },
      { restartable: true },
    );
    const first = new Runner(
      createMachine({ initial: 'a', states: { a: { invoke: { src: wait, onDone: 'b' } }, b: {} } }),
    );
    isOpen = true;
    first.restore(first.save());
    const second = reopened(first);
    second.FSMRun();
    expect(second.value).toBe('b');
  });
});

describe('a spawned actor', () => {
  test('that is a promise or a callback starts again, with its input', async () => {
    const { push, take } = recorder();
    const actors = {
      load: fromPromise(async ({ input }) => input * 2),
      listen: fromCallback(({ input, receive }) => {
        receive(({ type }) => push(`${type} ${input}`));
        return () => push('stop');
      }),
    };
    const entry = [
      spawnChild('load', { id: 'load', input: 4 }),
      spawnChild('listen', { id: 'ear', input: 5 }),
      sendTo('ear', { type: 'psst' }, { delay: 500 }),
    ];
    const runner = new Runner(
      createMachine(
        { entry, on: { 'xstate.done.actor.load': { actions: ({ event }) => push(event.output) } } },
        { actors },
      ),
    );
    runner.restore(throughText(runner));
    await new Promise((resolve) => setTimeout(resolve));
    runner.FSMRun(0.5);
    expect(take()).toEqual(['stop', 8, 'psst 5']);
  });

  test('whose logic is written inside an assign needs a name', () => {
    const pet = createMachine({});
    const config = { entry: assign({ pet: ({ spawn }) => spawn(pet, { id: 'rex' }) }) };
    expect(thrown(() => new Runner(createMachine(config)).save())).toMatchObject({
      code: 'UNSAVABLE',
      message: expect.stringContaining('spawned actor "rex". Give that a name in setup({ actors })'),
    });
    expect(reopened(new Runner(createMachine(config, { actors: { pet } }))).context.pet.id).toBe('rex');
  });

  test('with no id is not displaced by those that are spawned after a restore', () => {
    const chart = createMachine(
      { on: { more: { actions: spawnChild('pet') } } },
      { actors: { pet: createMachine({}) } },
    );
    const first = new Runner(chart);
    for (let count = 0; count < 10; count++) first.send({ type: 'more' });
    const second = reopened(first);
    for (let count = 0; count < 30; count++) second.send({ type: 'more' });
    expect(second.save().children.length).toBe(40);
  });

  test('keeps its inline logic when an earlier state gains a spawnChild', () => {
    const spawning = (id) => ({ entry: spawnChild(createMachine({ id }), { id: 'pet' }) });
    const chart = (a) => createMachine({ initial: 'b', states: { a, b: spawning('dog') } });
    const runner = reopened(new Runner(chart({})), {}, chart(spawning('cat')));
    expect(childAt(runner, 'pet').getSnapshot().machine.id).toBe('dog');
  });
});

describe.each([
  ['an invoked', (src) => createMachine({ invoke: { id: 'kid', src, input: { level: 4 } } })],
  [
    'a spawned',
    (kid) => createMachine({ entry: spawnChild('kid', { id: 'kid', input: { level: 4 } }) }, { actors: { kid } }),
  ],
])('%s machine', (_, parentOf) => {
  const kid = (nap, more?) => createMachine({ context: { hp: 1 }, initial: 'nap', states: { nap, up: {} }, ...more });

  test('takes up the states, timers and context that its chart has gained', () => {
    const first = new Runner(parentOf(kid({})));
    first.FSMRun(1);
    const context = ({ input, self }) => ({ hp: 9, mana: input.level, name: self.id });
    const edited = kid({ initial: 'snore', states: { snore: {} }, after: { 1500: 'up' } }, { context });
    const second = reopened(first, {}, parentOf(edited));
    expect(childAt(second, 'kid').getSnapshot()).toMatchObject({
      value: { nap: 'snore' },
      context: { hp: 1, mana: 4, name: 'kid' },
    });
    second.FSMRun(0.5);
    expect(childAt(second, 'kid').getSnapshot().value).toBe('up');
  });

  test('refuses a save whose state or timer its chart has lost', () => {
    const first = new Runner(parentOf(kid({ after: { 100: 'up' } })));
    for (const edited of [kid({}), createMachine({})])
      expect(codeOf(() => reopened(first, {}, parentOf(edited)))).toBe('BAD_SAVE');
  });

  test('plays its clip on, to its end', () => {
    const animate = () => new Animator(new Object3D(), [new AnimationClip('Nap', 1, [])]);
    const chart = parentOf(kid({ meta: { play: { state: 'Nap', loop: false } }, on: { 'clip.end': 'up' } }));
    const first = new Runner(chart, { animator: animate() });
    first.FSMRun(0.5);
    const animator = animate();
    const second = reopened(first, { animator });
    second.FSMRun(0.25);
    expect([animator.current().normalizedTime, childAt(second, 'kid').getSnapshot().value]).toEqual([0.75, 'nap']);
    second.FSMRun(0.25);
    expect(childAt(second, 'kid').getSnapshot().value).toBe('up');
  });
});

describe('a coroutine that has paid out gold', () => {
  let gold = 0;
  function* pay() {
    gold++;
    yield 1;
  }
  function chest(options?, stateOptions?) {
    const machine = new StateMachine();
    machine.AddState('open', new CoState(pay, { loop: false, ...options }), stateOptions);
    machine.AddState('shut', new FunctionState());
    return machine;
  }

  test('does not pay again after a restore, once it has ended', () => {
    gold = 0;
    const [first, second] = [chest(), chest()];
    first.SetState('open');
    first.Update(1);
    second.restore(throughText(first));
    second.Update(1);
    const runner = new Runner(createMachine({ invoke: { src: fromCoroutine(pay) } }));
    runner.FSMRun(1);
    reopened(runner).FSMRun(1);
    expect([gold, second.save().classic]).toEqual([2, first.save().classic]);
  });

  test('starts again from an older save, which does not say how far it had got', () => {
    gold = 0;
    const first = chest({ restartable: true });
    first.SetState('open');
    chest().restore(first.save());
    const chart = (options?) => createMachine({ invoke: { src: fromCoroutine(pay, options) } });
    new Runner(chart(), { saved: new Runner(chart({ restartable: true })).save() });
    expect(gold).toBe(4);
  });

  test('starts again in a child machine if it is restartable', () => {
    gold = 0;
    const kid = createMachine({ invoke: { src: fromCoroutine(pay, { restartable: true }) } });
    reopened(new Runner(createMachine({ invoke: { src: kid } })));
    expect(gold).toBe(2);
  });

  test('runs its first part in a ghost state', () => {
    gold = 0;
    const machine = chest({}, { ghost: true });
    machine.AddTransition('open', 'shut', null);
    machine.SetState('open');
    expect([gold, machine.curState]).toEqual([1, 'shut']);
  });
});
