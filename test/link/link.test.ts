import { clipPast, FrameLoop, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { describe, expect, it, vi } from 'vitest';
import { clips, makeModel, near, ramp, state, thrown } from '../three/rig.js';
import { drivers, machineOf, note, stage } from './stage.js';

const attacker = (attack = {}, play = {}) => ({
  initial: 'idle',
  states: {
    idle: { meta: { play: 'A' }, on: { 'next.attack': 'attack' } },
    attack: {
      meta: { play: { state: 'Ramp', loop: false, ...play } },
      ...attack,
      on: { 'clip.end': 'idle', ...attack.on },
    },
  },
});
const marked = (name, ...times) => ({ ...state(name), events: times.map((at) => ({ at, name: 'hit', argument: at })) });
const base = (...states) => [{ name: 'Base', states }];
const hits = { 'clip.hit': { actions: ({ context, event }) => context.owner.push(event.argument) } };

function attacking(...args) {
  const game = stage(...args);
  game.machine.nextState = 'attack';
  game.play(1);
  return game;
}

describe.each(Object.entries(drivers))('%s with an animator', (_, drive) => {
  it('shows the state that the frame ended in, and ends a one-second attack after one second', () => {
    const { machine, play, x } = attacking(attacker(), { drive });
    expect([machine.curState, x()]).toEqual(['attack', 0]);
    play(59);
    expect([machine.curState, x()]).toEqual(['attack', expect.closeTo(59 / 60)]);
    play(1);
    expect([machine.curState, x(), machine.timeInState]).toEqual(['idle', 10, 0]);
  });

  it('hears clip events in order among its timers, at their own instants, in one long frame', () => {
    const config = attacker({
      on: { ...hits, 'clip.last': 'after' },
      after: { 300: { actions: note('300') }, 700: { actions: note('700') } },
    });
    config.states.after = { meta: { play: 'Slow' } };
    const chop = marked('Ramp', 0, 0.25, 0.5, 0.75);
    chop.events.push({ at: 0.8, name: 'last' });
    const { machine, play, log, x } = attacking(config, { drive, layers: base(state('A'), chop, state('Slow')) });
    play(1, 1.3);
    expect(log).toEqual([0, 0.25, '300', 0.5, '700', 0.75]);
    expect([machine.timeInState, x()]).toEqual(near([0.5, 0.25]));
  });

  it('restores the chart and the pose from one save in mid-fade, and goes on the same', () => {
    const layers = base(state('A'), marked('Ramp', 0.5));
    const config = attacker(
      { on: { ...hits, 'next.attack': { target: 'attack', reenter: true } } },
      { fade: 0.4, speed: 0.8 },
    );
    const [game, other] = [attacking, stage].map((make) => make(config, { drive, layers }));
    game.play(10);
    other.play(3);
    const saved = JSON.parse(JSON.stringify(game.machine.save()));
    other.machine.restore(saved);
    expect([other.x(), other.animator.fade(), other.machine.save()]).toEqual([game.x(), game.animator.fade(), saved]);
    for (let i = 0; i < 90; i++) {
      const [ours, theirs] = [game, other].map(({ play, machine, x, log }) => [
        play(1),
        machine.value,
        machine.timeInState,
        x(),
        log,
      ]);
      expect(theirs).toEqual(ours);
    }
    expect([other.log, other.machine.curState]).toEqual([[0.5], 'idle']);
  });

  it('plays on once it has finished, and lets go of the animator when it is stopped', () => {
    const { machine, play, x, animator } = stage(
      { initial: 'a', states: { a: { after: { 250: 'dead' } }, dead: { type: 'final', meta: { play: 'Ramp' } } } },
      { drive },
    );
    play(2, 0.5);
    expect(x()).toBeCloseTo(0.75);
    machine.stop();
    play(1, 0.1);
    animator.update(0.1);
    expect(x()).toBeCloseTo(0.85);
  });
});

describe('a state that plays', () => {
  it('starts its clip over on entry, and never hears the playing that is fading out', () => {
    const config = attacker({ on: { ...hits, again: { target: 'attack', reenter: true } } }, { fade: 0.9 });
    const { machine, play, log, animator } = attacking(config, { layers: base(state('A'), marked('Ramp', 0.95)) });
    play(1, 0.92);
    machine.send({ type: 'again' });
    play(1, 0.5);
    expect([machine.curState, log, animator.current().normalizedTime]).toEqual(['attack', [], 0.5]);
    play(1, 0.5);
    expect([machine.curState, log]).toEqual(['idle', [0.95]]);
  });

  it('hears clip.end once, though its clip loops, and its events on every pass', () => {
    const { play, log } = stage(
      { meta: { play: 'Ramp' }, on: { ...hits, 'clip.end': { actions: note('end') } } },
      { layers: base(marked('Ramp', 0, 0.5)) },
    );
    play(1, 2.25);
    expect(log).toEqual([0, 0.5, 'end', 0, 0.5, 0]);
  });

  it('hears only its own layer, while a state that plays nothing hears them all', () => {
    const listener = (word, play) => ({
      meta: { play },
      on: { 'clip.*': { actions: ({ context, event }) => context.owner.push(`${word} ${event.type}`) } },
    });
    const layers = [...base(marked('Slow', 0.25)), { name: 'Top', states: [marked('Ramp', 0.75)] }];
    const inner = { meta: { play: 'Ramp' }, initial: 'inside', states: { inside: listener('arms') } };
    const { play, log } = stage(
      { type: 'parallel', states: { legs: listener('legs', 'Slow'), arms: inner, ears: listener('ears') } },
      { layers },
    );
    play(1, 1.2);
    expect(log).toEqual([
      'legs clip.hit',
      'ears clip.hit',
      'arms clip.hit',
      'ears clip.hit',
      'arms clip.end',
      'ears clip.end',
    ]);
  });

  it("follows changes in the clip's speed and the animator's, and waits while it stands still", () => {
    const { machine, play, animator } = stage(
      { initial: 'a', states: { a: { meta: { set: { x: 2 }, play: 'Ramp' }, on: { 'clip.end': 'b' } }, b: {} } },
      { layers: base({ ...state('Ramp'), speedParameter: 'x' }) },
    );
    play(1, 0.25);
    animator.speed = 0;
    play(3, 500);
    animator.speed = 0.5;
    animator.setFloat('x', 1);
    play(1, 0.9);
    expect(machine.curState).toBe('a');
    play(1, 0.3);
    expect([machine.curState, machine.timeInState]).toEqual(['b', expect.closeTo(0.2, 9)]);
  });

  it('still gets its clip.end on time when the controller or the game moves the animator on', () => {
    const layers = base(state('A'), state('Ramp', { to: 'A', exitTime: 0.5, duration: 0.1 }), state('B'));
    for (const cut of [false, true]) {
      const { machine, play, animator } = attacking(attacker(), { layers });
      play(1, 0.25);
      if (cut) animator.play('B');
      play(1, 0.7);
      expect([machine.curState, animator.current().name]).toEqual(['attack', cut ? 'B' : 'A']);
      play(1, 0.1);
      expect([machine.curState, machine.timeInState]).toEqual(['idle', expect.closeTo(0.05, 9)]);
    }
  });

  it('may play a list, and ends with the first', () => {
    const layers = [
      ...base(state('A'), state('Ramp')),
      { name: 'Top', mask: ['arm'], states: [{ name: 'None' }, state('Slow')] },
    ];
    const { machine, play, arm, x } = stage(
      { initial: 'a', states: { a: { meta: { play: ['Slow', 'Ramp'] }, on: { 'clip.end': 'b' } }, b: {} } },
      { layers },
    );
    play(1, 1.5);
    expect([machine.curState, arm.position.x, x()]).toEqual(['a', 0.75, 0.5]);
    play(1, 0.5);
    expect(machine.curState).toBe('b');
  });

  it('keeps time on a server, with clips that move nothing', () => {
    const animator = new Animator(new Object3D(), [new AnimationClip('A', 2, []), new AnimationClip('Ramp', 0.5, [])]);
    const hero = new Runner(machineOf(attacker()), { animator });
    hero.nextState = 'attack';
    for (const deltaTime of [0, 0.75]) hero.FSMRun(deltaTime);
    expect([hero.curState, hero.timeInState]).toEqual(['idle', 0.25]);
  });
});

describe('"inertial" and "rootMotion" in meta.play', () => {
  it('reach the animator', () => {
    const { machine, play, animator } = stage(attacker({}, { fade: 0.2, inertial: true, rootMotion: false }));
    const crossFade = vi.spyOn(animator, 'crossFade');
    machine.nextState = 'attack';
    play(1);
    expect(crossFade.mock.calls).toMatchObject([['Ramp', 0.2, { inertial: true, rootMotion: false }]]);
  });

  it.each([
    [{ inertial: true }, 0.5],
    [{ rootMotion: false }, 0],
  ])('restart a saved playing only if they change what plays: %j', (change, time) => {
    const before = attacking(attacker());
    before.play(1, 0.5);
    const after = stage(attacker({}, change));
    after.machine.restore(before.machine.save());
    expect(after.animator.current()).toMatchObject({ name: 'Ramp', normalizedTime: time });
  });
});

describe('meta.set', () => {
  it('sets parameters on entry, in time for the pose of that frame', () => {
    const { machine, play, x, animator, log } = stage(
      {
        initial: 'a',
        states: {
          a: { meta: { set: { on: true, c: true } }, on: { 'next.b': 'b' }, after: { 5000: 'b' } },
          b: { meta: { set: { go: true, c: false, n: ({ context }) => context.owner.length + 3 } }, on: hits },
        },
      },
      { layers: base(state('A', { to: 'Ramp', when: [['go'], ['on']] }), marked('Ramp', 0.25)) },
    );
    machine.nextState = 'b';
    play(1);
    expect([x(), animator.getInteger('n'), animator.getTrigger('go'), animator.getTrigger('c')]).toEqual([
      0,
      3,
      false,
      false,
    ]);
    play(1, 0.5);
    expect(log).toEqual([0.25]);
  });
});

describe('clipPast', () => {
  it("lets an attack be cancelled only late in its own clip, from the state's children too", () => {
    const cancel = { 'next.idle': { guard: clipPast(0.4), target: '#hero.idle' } };
    for (const attack of [{ on: cancel }, { initial: 'in', states: { in: { on: cancel } } }]) {
      const { machine, play } = attacking(attacker(attack, { speed: 2 }));
      let frames = 0;
      for (; machine.curState !== 'idle'; frames++) {
        machine.nextState = 'idle';
        play(1);
      }
      expect(frames).toBe(12);
    }
  });

  const late = { frame: { guard: clipPast(0.4), target: '#hero.done' } };
  const group = (states, rest = {}) => ({ initial: Object.keys(states)[0], states, ...rest });
  const regions = (states, rest = {}) => ({ type: 'parallel', states, ...rest });
  const plays = (state, speed = 1, rest = {}) => ({ meta: { play: { state, speed } }, ...rest });
  const soon = { after: { 200: 'second' } };
  const layers = [...base(state('A'), state('Ramp')), { name: 'Top', states: [state('Slow')] }];

  // biome-ignore format: one case a line
  describe.each([
    ["its active child's", group({ first: plays('Ramp') }, { on: late }), 24],
    ["its grandchild's", group({ first: group({ deep: plays('Ramp', 2) }) }, { on: late }), 12],
    ["the next child's, from its start", group({ first: plays('Ramp', 1, soon), second: plays('Ramp', 2) }, { on: late }), 24],
    ['none while its active child plays nothing', group({ first: soon, second: plays('Ramp') }, { on: late }), 36],
    ['the inner of two', group({ first: plays('Slow', 8, group({ deep: plays('Ramp') })) }, { on: late }), 24],
    ['the first of its regions to get there', regions({ a: plays('Ramp'), b: plays('Slow', 4) }, { on: late }), 12],
    ["its child's before another region's", regions({ a: group({ first: plays('Ramp') }, { on: late }), b: plays('Slow', 4) }), 24],
    ["another region's", regions({ a: { on: late }, b: plays('Ramp') }), 24],
    ["that of a state around it before its child's", plays('Ramp', 1, group({ middle: group({ deep: plays('Slow', 4) }, { on: late }) })), 24],
  ])('in a state that plays nothing, goes by %s', (_, fight, expected) => {
    it.each(Object.entries(drivers))('in %s', (_, drive) => {
      const { machine, play } = stage(group({ fight, done: {} }), { layers, drive });
      let frames = 0;
      for (; machine.curState !== 'done' && frames < 100; frames++) play(1);
      expect(frames).toBe(expected);
    });
  });

  it('says so when its state plays nothing', () => {
    const { play } = stage({ on: { frame: { guard: clipPast(0.5) } } });
    expect(thrown(() => play(1)).message).toContain('needs a meta.play');
    expect(thrown(() => clipPast('0.5')).code).toBe('BAD_ARGUMENT');
  });
});

describe('the animator of a chart', () => {
  it.each([false, true])('is advanced once by a FrameLoop that holds both (animator first: %s)', (first) => {
    const { machine, animator, x } = stage({ meta: { play: 'Ramp' } });
    const loop = new FrameLoop();
    for (const each of first ? [animator, machine] : [machine, animator]) loop.add(each);
    loop.advance(0.25);
    expect(x()).toBe(0.25);
    machine.stop();
    loop.advance(0.25);
    expect(x()).toBe(0.5);
  });

  it('warns once of an update by hand, and is not advanced twice', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const { play, animator, x } = stage({ meta: { play: 'Own' } }, { extraClips: [ramp('Own', 0, 1)] });
    for (let i = 0; i < 2; i++) animator.update(play(1, 0.25) ?? 0.25);
    expect([x(), warn.mock.calls]).toEqual([0.5, [[expect.stringContaining('while a chart runs this animator')]]]);
    warn.mockRestore();
  });

  it('calls its own listeners after the pose, with times into the whole frame, and they may send to the chart', () => {
    const { machine, play, animator, x } = attacking(attacker({ on: { stop: 'idle' } }), {
      layers: base(state('A'), marked('Ramp', 0.25, 0.5)),
    });
    const heard = [];
    animator.addEventListener('event', ({ elapsed }) => heard.push(elapsed, x()) && machine.send({ type: 'stop' }));
    play(1, 0.75);
    expect([heard, machine.curState]).toEqual([[0.25, 0.75, 0.5, 0.75], 'idle']);
  });

  it('gives root motion for the whole frame, across a switch', () => {
    const { model } = makeModel();
    const animator = new Animator(model, clips, undefined, { rootMotion: 'hips' });
    const config = {
      initial: 'a',
      states: { a: { meta: { play: 'Ramp' }, on: { 'clip.end': 'b' } }, b: { meta: { play: 'Slow' } } },
    };
    new Runner(machineOf(config), { animator }).FSMRun(1.5);
    expect(animator.deltaPosition.x).toBeCloseTo(1.25);
  });

  it('may be replaced or disposed of under it', () => {
    const { machine, play, animator } = attacking(attacker());
    play(1, 0.5);
    animator.replace(undefined, [clips[0], ramp('Ramp', 0, 1, 2)]);
    play(1, 0.75);
    expect(machine.curState).toBe('attack');
    animator.dispose();
    play(1, 0.5);
    expect([machine.curState, machine.timeInState]).toEqual(['idle', 0.25]);
  });
});

describe('a mistake in the link is named:', () => {
  it.each([
    [{ play: 'Rmap' }, 'UNKNOWN_STATE', 'Did you mean "Ramp"?'],
    [{ play: { clip: 'Ramp' } }, 'UNKNOWN_STATE', 'there is no state undefined'],
    [{ play: { state: 'Ramp', layer: 'Top' } }, 'UNKNOWN_LAYER', '"Top"'],
    [{ set: { speed: 1 } }, 'UNKNOWN_PARAMETER', '"speed"'],
  ])('%j, before any state is entered', (meta, code, cause) => {
    const error = thrown(() =>
      stage({ initial: 'a', states: { a: { entry: () => expect.unreachable() }, b: { meta } } }),
    );
    expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(error.message).toContain('Machine "hero", state "b"');
  });

  it('something that is no animator, and none at all', () => {
    expect(thrown(() => new Runner(machineOf(attacker()), { animator: {} })).message).toContain('Pass an Animator');
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const chart = machineOf(attacker());
    for (let i = 0; i < 2; i++) new Runner(chart);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"clip.end" will never come')]]);
    warn.mockRestore();
  });

  it('two running charts on one animator', () => {
    const { play, animator, x } = stage({ meta: { play: 'A' } });
    const later = new Runner(machineOf({ meta: { play: 'Ramp' } }), { animator });
    later.FSMRun(0.5);
    expect(thrown(() => play(1)).message).toContain('another machine has taken its animator');
    expect(x()).toBe(0.5);
  });

  it('clips that start each other at one instant', () => {
    const config = {
      initial: 'a',
      states: { a: { meta: { play: 'Ramp' }, on: { 'clip.hit': { target: 'a', reenter: true } } } },
    };
    const { play } = stage(config, { layers: base(marked('Ramp', 0)) });
    expect(thrown(() => play(1)).code).toBe('TRANSITION_CYCLE');
  });

  it("a save whose animator's part does not fit, and nothing changes", () => {
    const [game, other] = [attacking(attacker()), stage(attacker())];
    const saved = game.machine.save();
    const before = [other.machine.save(), other.x()];
    const damaged = structuredClone(saved);
    damaged.animator.layers[0].playing.current.state = ['Gone'];
    expect(thrown(() => other.machine.restore(damaged)).code).toBe('BAD_SAVE');
    expect(thrown(() => other.machine.restore({ ...saved, states: [] })).code).toBe('BAD_SAVE');
    expect([other.machine.save(), other.x()]).toEqual(before);
    const plain = new Runner(machineOf({ initial: 'idle', states: { idle: {}, attack: {} } }));
    expect(thrown(() => plain.restore(saved)).message).toContain('this machine has no animator');
  });
});

it('a save from before the chart had an animator starts what its states play', () => {
  const plain = new Runner(machineOf({ initial: 'attack', states: { idle: {}, attack: {} } }));
  const { machine, play, x } = stage(attacker());
  machine.restore(plain.save());
  play(1, 0.5);
  expect(x()).toBe(0.5);
  play(1, 0.5);
  expect(machine.curState).toBe('idle');
});
