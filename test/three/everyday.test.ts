import { Animator, humanoid } from 'framechart/three';
import { Object3D } from 'three';
import { describe, expect, it } from 'vitest';
import { poseOf, standing, wriggle } from './characters.js';
import { everything, fixture, meddle, randomFrom } from './everything.js';
import { person } from './humanoid/rigs.js';
import { animate, clips, makeModel, near, ramp, state, thrown } from './rig.js';

describe('an animator with no controller', () => {
  it('loops the first clip, and fades to any other by name', () => {
    const { model, hips } = makeModel();
    const animator = new Animator(model, [ramp('Walk', 0, 1), ramp('Run.fast', 10)]);
    animator.update(2.25);
    expect([animator.current().name, hips.position.x]).toEqual(['Walk', 0.25]);
    animator.crossFade('Run.fast', 0.5);
    animator.update(0.25);
    expect([animator.current().name, hips.position.x]).toEqual(['Run.fast', 5.25]);
    expect(thrown(() => animator.play('Wlak')).message).toContain('Did you mean "Walk"?');
  });
});

describe('play', () => {
  it('takes a loop and a speed for one playing, which a save keeps', () => {
    const [game, other] = [0, 1].map(() => animate({ states: [state('A'), state('Ramp')] }));
    game.animator.play('Ramp', { loop: false, speed: 2 });
    game.run(1, 0.25);
    other.animator.restore(game.animator.save());
    other.run(1, 0.125);
    expect([other.x(), other.animator.current()]).toMatchObject([0.75, { loop: false, length: 0.5 }]);
    other.run(1, 5);
    expect(other.x()).toBe(1);
    other.animator.play('Ramp', { time: 0, speed: -1 });
    other.run(1, 1.25);
    expect(other.x()).toBe(0.75);
  });
});

describe('a range', () => {
  const cut = { name: 'Cut', clip: 'Slow', range: [0.5, 1], events: [{ at: 0.5, name: 'middle' }] };

  it('is the whole of its state: it loops, holds, times its events and ends there', () => {
    const { animator, run, x, events, at } = animate({
      states: [cut, { ...cut, name: 'Once', loop: false, transitions: [{ to: 'A', exitTime: 2 }] }, state('A')],
    });
    expect([x(), animator.current().length]).toEqual([0.25, 0.5]);
    run(1, 0.6);
    expect([x(), events]).toEqual([expect.closeTo(0.3), ['middle']]);
    animator.play('Once');
    run(1, 0.9);
    expect([x(), at()]).toEqual([0.5, 'Once']);
    run(1, 0.1);
    expect(at()).toBe('A');
  });

  it('is what an additive layer and root motion measure from', () => {
    const added = animate({
      layers: [
        { name: 'Base', states: [state('A')] },
        { name: 'Top', blending: 'additive', states: [cut] },
      ],
    });
    added.run(1, 0.25);
    const carried = animate({ states: [cut] }, { rootMotion: 'hips' });
    carried.run(1, 1.25);
    expect([added.x(), carried.animator.deltaPosition.x]).toEqual(near([10.125, 0.625]));
  });

  it('of no length is a still pose', () => {
    const { run, x } = animate({ states: [{ ...cut, range: [1, 1] }] });
    run(3, 0.3);
    expect(x()).toBe(0.5);
  });

  it.each([
    [{ range: [1, 0.5] }, 'ends before it starts'],
    [{ range: [1] }, 'range'],
    [{ range: [-1, 1] }, '>=0'],
    [{ clip: undefined }, 'a range cuts a clip'],
  ])('is refused given %j', (change, cause) => {
    expect(thrown(() => animate({ states: [{ ...cut, ...change }] })).message).toContain(cause);
  });
});

describe("a blend tree with events: 'heaviest'", () => {
  const child = (clip, at) => ({ clip, at, events: [{ at: 0.5, name: clip }] });
  const heard = (x, events, second = child('B', 1)) => {
    const blend = { type: '1d', parameter: 'x', events, children: [child('A', 0), second] };
    const game = animate({ states: [{ name: 'Move', blend, events: [{ at: 0.9, name: 'own' }] }] });
    game.animator.setFloat('x', x);
    game.run(60);
    return game.events;
  };

  it('gives one footstep for one step, even in an even blend', () => {
    expect(heard(0.5, undefined)).toEqual(['A', 'B', 'own']);
    expect([0.4, 0.5, 0.6].map((x) => heard(x, 'heaviest'))).toEqual([
      ['A', 'own'],
      ['A', 'own'],
      ['B', 'own'],
    ]);
  });

  it('silences all of a lighter tree inside it', () => {
    const inner = { at: 1, blend: { type: '1d', parameter: 'x', children: [child('B', 0), child('C', 1)] } };
    expect([0.4, 0.6].map((x) => heard(x, 'heaviest', inner))).toEqual([
      ['A', 'own'],
      ['B', 'C', 'own'],
    ]);
  });
});

describe('humanoid names', () => {
  it('mask any rig, and pass over the fingers of one that has none', () => {
    const make = () => person('Unreal', { fingers: false });
    const [model, rest] = [make(), humanoid(make())];
    const top = {
      name: 'Top',
      mask: ['spine', 'leftIndexProximal'],
      maskExclude: ['rightUpperArm'],
      states: [state('Wriggle')],
    };
    new Animator(model, [standing, wriggle(model)], {
      version: 1,
      layers: [{ name: 'Base', states: [state('Stand')] }, top],
    });
    const bones = humanoid(model);
    const moved = ['hips', 'leftFoot', 'spine', 'leftHand', 'rightShoulder', 'rightHand'].filter(
      (name) => !bones[name].quaternion.equals(rest[name].quaternion),
    );
    expect(moved).toEqual(['spine', 'leftHand', 'rightShoulder']);
  });

  it("find a bone for a prop, after the model's own names", () => {
    const model = person('Mixamo', { fingers: false });
    const own = Object.assign(new Object3D(), { name: 'head' });
    const animator = new Animator(model.add(own), [standing]);
    const sword = Object.assign(new Object3D(), { name: 'sword' });
    animator.bone('rightHand').add(sword);
    expect(sword.parent.name).toBe('mixamorig1RightHand');
    expect(['head', 'sword', 'mixamorig1:Neck'].map((name) => animator.bone(name).name)).toEqual([
      'head',
      'sword',
      'mixamorig1Neck',
    ]);
    expect(thrown(() => animator.bone('rightHnad')).message).toContain('Did you mean "rightHand"?');
    expect(thrown(() => animator.bone('leftThumbDistal')).message).toContain('Its humanoid bones are hips,');
  });
});

describe('the overall speed', () => {
  it('runs everything as longer updates would, and is saved', () => {
    const [fast, plain] = [everything(), everything()];
    fast.animator.speed = 2;
    const randoms = [randomFrom(2), randomFrom(2)];
    for (let i = 0; i < 200; i++) {
      for (const [j, { animator }] of [fast, plain].entries()) {
        meddle(animator, randoms[j]);
        animator.update((j + 1) / 64);
      }
      expect(fast.seen()).toEqual(plain.seen());
    }
    const saves = [fast, plain].map(({ animator }) => animator.save());
    plain.animator.restore(saves[0]);
    fast.animator.restore(saves[1]);
    expect([plain.animator.speed, fast.animator.speed]).toEqual([2, 1]);
  });

  it("holds still at 0, times events in the game's seconds, and cannot be negative", () => {
    const { animator, run, x } = animate({ states: [{ ...state('Ramp'), events: [{ at: 0.5, name: 'hit' }] }] });
    const times = [];
    animator.addEventListener('event', ({ elapsed }) => times.push(elapsed));
    animator.speed = 0;
    run(5);
    animator.speed = 4;
    run(1, 0.2);
    expect([x(), ...times]).toEqual(near([0.8, 0.125]));
    for (const speed of [-1, Number.NaN, '2'])
      expect(thrown(() => Object.assign(animator, { speed })).code).toBe('BAD_ARGUMENT');
  });
});

describe('fadeEnd', () => {
  it('comes at the instant that a fade has run its length, and not for a cut or an interrupted fade', () => {
    const { animator, run } = animate({ states: ['A', 'B', 'C', 'D'].map((name) => state(name)) });
    const heard = [];
    animator.addEventListener('fadeEnd', ({ from, state, elapsed }) => heard.push([from, state, elapsed]));
    animator.crossFade('B', 1);
    run(1, 0.5);
    animator.crossFade('C', 0.75);
    run(3, 0.5);
    animator.play('D');
    run(1, 0.5);
    expect(heard).toEqual([['B', 'C', 0.25]]);
  });
});

describe('replace', () => {
  const controller = (...states) => ({ version: 1, layers: [{ name: 'Base', states }] });

  it('with the same controller changes nothing that follows, wherever it is called', () => {
    const [replaced, plain] = [everything(), everything()];
    const randoms = [randomFrom(5), randomFrom(5)];
    const given = fixture('controller-v1.json');
    for (let i = 0; i < 300; i++) {
      for (const [j, { animator }] of [replaced, plain].entries()) {
        meddle(animator, randoms[j]);
        if (j === 0 && i % 3 === 0) animator.replace(given);
        animator.update(1 / 30);
      }
      expect(replaced.seen()).toEqual(plain.seen());
    }
  });

  it('goes on in mid-fade under new rules and new clips, with its parameters and listeners', () => {
    const { animator, run, x, calls } = animate({ states: [state('A'), state('B')] });
    animator.setFloat('x', 3);
    animator.crossFade('B', 1);
    run(1, 0.25);
    calls.length = 0;
    const edited = {
      ...controller(state('C'), state('A'), { name: 'In', states: [state('B', { to: 'C', when: [['x', '>', 2]] })] }),
      parameters: { x: { type: 'float' } },
    };
    animator.replace(edited, [ramp('B', 50), ...clips.filter(({ name }) => name !== 'B')]);
    expect([x(), animator.current().path, animator.controller, calls]).toEqual([20, ['In', 'B'], edited, []]);
    run(1, 1);
    expect([x(), calls]).toEqual([30, ['exit B', 'enter C']]);
  });

  it('goes to the nearest state if the current one is gone, and says so', () => {
    const warnings = [];
    const inner = (...names) => ({ name: 'In', states: names.map((name) => state(name)) });
    const { animator, run, x, calls } = animate(
      { states: [state('A'), inner('B', 'C')] },
      { onWarning: (text) => warnings.push(text) },
    );
    animator.play('C');
    run(1);
    animator.replace(controller(state('A'), inner('B')));
    run(1);
    expect([x(), calls]).toEqual([20, ['enter C', 'enter B']]);
    animator.replace(controller(state('D')));
    expect([x(), warnings]).toEqual([
      40,
      ['Animator: the state "C" is gone, so the layer "Base" goes to "B".', expect.stringContaining('goes to "D"')],
    ]);
  });

  it('lets go of the nodes that the new clips leave alone', () => {
    const model = person();
    const animator = new Animator(model, [wriggle(model, 'Stand')]);
    animator.replace(undefined, [standing]);
    expect(poseOf(model)).toEqual(poseOf(person()));
  });

  it('refuses a controller that does not fit, and changes nothing', () => {
    const { animator, run, x } = animate({ states: [state('Ramp')] });
    run(1, 0.25);
    const before = [animator.save(), animator.controller];
    for (const bad of [controller(state('Gone')), { version: 1, layers: [{ name: 'Base', mask: ['tail'] }] }, null]) {
      expect(thrown(() => animator.replace(bad)).code).toBe('BAD_CONTROLLER');
    }
    expect([animator.save(), animator.controller, x()]).toEqual([...before, 0.25]);
    run(1, 0.25);
    expect(x()).toBe(0.5);
  });
});
