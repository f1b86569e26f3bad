// The machines whose saves are in fixtures/saves-92fb290.json, and what is done with each in every frame.
// The fixture was written by release 92fb290 from these scenes, so they may not change.
import { Condition, clipPast, FunctionState, ParallelStates, Runner, StateMachine } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Bone, Group, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { createMachine } from 'xstate';

/** Frames differ in length, and seldom end just where a timer or a fade does. */
const lengthOf = (frame) => [0.031, 0.047, 0.019, 0.0613][frame % 4];

function nestedStateMachine() {
  const calls = [];
  let now = 0;
  const state = (name) =>
    new FunctionState({ onEnter: () => calls.push(`enter ${name}`), onExit: () => calls.push(`exit ${name}`) });

  const swing = new StateMachine();
  swing.AddState('windUp', state('windUp'), { canExit: () => swing.timeInState >= 0.4 });
  swing.AddState('strike', state('strike'), { ghost: true });
  swing.AddState('recover', state('recover'));
  swing.AddTransition('windUp', 'strike', null);
  swing.AddTransition('strike', 'recover', null);
  swing.AddExitTransition('recover');
  swing.SetStartState('windUp');

  const fight = new StateMachine();
  fight.AddState('chase', state('chase'));
  fight.AddState('swing', swing, { needsExitTime: true, hooks: state('swing') });
  fight.AddState('circle', state('circle'));
  fight.AddTransition('chase', 'swing', null, { after: () => 0.2 + now / 100, onlyEvaluateDelayOnEnter: true });
  fight.AddTransition('swing', 'circle', null, { after: 0.1 });
  fight.AddTransition('circle', 'chase', null, { after: 0.9 });
  fight.AddExitTransition('circle');
  fight.SetStartState('chase');

  const voice = new StateMachine();
  voice.AddState('shout', state('shout'));
  voice.AddState('pant', state('pant'));
  voice.AddTransition('shout', 'pant', null, { after: 0.25 });
  voice.SetStartState('shout');

  const machine = new StateMachine();
  machine.AddState('patrol', state('patrol'));
  machine.AddState('fight', fight, { needsExitTime: true, remember: true });
  machine.AddState('flee', new ParallelStates().AddState('run', state('run')).AddState('voice', voice));
  machine.AddTwoWayTransition('patrol', 'fight', new Condition(() => now % 40 >= 3 && now % 40 < 14));
  machine.AddAnyTransition('flee', null, { trigger: 'hurt', force: true });
  machine.AddTransition('flee', 'patrol', null, { after: 0.5 });
  machine.SetState('patrol');

  const step = (frame) => {
    now = frame;
    calls.length = 0;
    if (frame === 60) machine.Trigger('hurt');
    machine.Update(lengthOf(frame));
    if (frame === 86) fight.nextState = 'chase';
    return calls.slice();
  };
  const look = () => [machine.GetActiveHierarchyPath(), machine.PendingStateName, machine.timeInState];
  return { machine, step, look };
}

/** A clip in which the hips bob, and travel and turn at an even rate, so that a fade's travel has one right value. */
function clip(name, seconds, { travel = 0, turn = 0, bend }) {
  const times = [0, seconds / 2, seconds];
  const rotation = (bone, axis, angles) => {
    const keys = angles.flatMap((angle) => [...axis.map((part) => part * Math.sin(angle / 2)), Math.cos(angle / 2)]);
    return new QuaternionKeyframeTrack(`${bone}.quaternion`, times, keys);
  };
  return new AnimationClip(name, seconds, [
    new VectorKeyframeTrack('hips.position', times, [0, 1, 0, 0, 1 - bend / 10, travel / 2, 0, 1, travel]),
    rotation('hips', [0, 1, 0], [0, turn / 2, turn]),
    rotation('chest', [1, 0, 0], [bend / 2, bend, bend / 2]),
    rotation('arm', [0, 0.6, 0.8], [-bend, bend, -bend]),
  ]);
}

const controller = {
  version: 1,
  parameters: { speed: { type: 'float', damping: 0.2 } },
  layers: [
    {
      name: 'Base',
      states: [
        { name: 'Idle', clip: 'Idle' },
        {
          name: 'Move',
          blend: {
            type: '1d',
            parameter: 'speed',
            children: [
              { clip: 'Walk', at: 1 },
              { clip: 'Run', at: 4 },
            ],
          },
        },
        { name: 'Chop', clip: 'Chop', loop: false, events: [{ at: 0.4, name: 'hit' }] },
        { name: 'Roll', clip: 'Roll' },
        { name: 'Turn', clip: 'Turn' },
      ],
    },
    { name: 'Upper', weight: 0.6, mask: ['arm'], states: [{ name: 'Rest' }, { name: 'Wave', clip: 'Wave' }] },
  ],
};

function heroChart(calls) {
  const note = ({ event }) => calls.push(event.type);
  return createMachine({
    id: 'hero',
    initial: 'idle',
    states: {
      idle: { meta: { play: { state: 'Idle', fade: 0.2 } }, on: { 'next.move': 'move', 'next.turn': 'turn' } },
      move: {
        meta: {
          play: [
            { state: 'Move', fade: 0.3 },
            { state: 'Wave', fade: 0.25 },
          ],
          set: { speed: 3 },
        },
        on: { 'next.attack': 'attack', 'next.roll': 'roll' },
      },
      attack: {
        meta: { play: { state: 'Chop', fade: 0.35, speed: 1.25 } },
        on: {
          'clip.hit': { actions: note },
          'clip.end': { target: 'idle', actions: note },
          'next.roll': { guard: clipPast(0.2), target: 'roll' },
        },
      },
      roll: {
        meta: {
          play: [
            { state: 'Roll', fade: 0.3 },
            { state: 'Rest', fade: 0.4 },
          ],
        },
        on: { 'clip.end': { target: 'idle', actions: note } },
      },
      turn: { meta: { play: 'Turn' }, on: { 'clip.end': { target: 'stand', actions: note } } },
      stand: { meta: { play: 'Idle' }, after: { 300: 'idle' } },
    },
  });
}

const requests = { 2: 'move', 30: 'attack', 60: 'move', 76: 'attack', 120: 'turn' };

function chartWithAnimator(options) {
  const [hips, chest, arm] = ['hips', 'chest', 'arm'].map((name) => Object.assign(new Bone(), { name }));
  hips.position.y = 1;
  chest.position.y = 0.4;
  arm.position.x = 0.3;
  const clips = [
    clip('Idle', 2, { bend: 0.1 }),
    clip('Walk', 1, { travel: 1, bend: 0.3 }),
    clip('Run', 1, { travel: 4, bend: 0.6 }),
    clip('Chop', 1, { travel: 0.5, bend: -0.9 }),
    clip('Roll', 0.8, { travel: 3, bend: 1.2 }),
    clip('Turn', 0.5, { turn: 1.5, bend: 0.2 }),
    clip('Wave', 0.7, { bend: -0.5 }),
  ];
  const animator = new Animator(new Group().add(hips.add(chest.add(arm))), clips, controller, options);
  const calls = [];
  const machine = new Runner(heroChart(calls), { animator });

  const step = (frame) => {
    calls.length = 0;
    if (requests[frame]) machine.nextState = requests[frame];
    if (frame === 77) machine.bufferRequest('roll', 0.5);
    machine.FSMRun(lengthOf(frame));
    return [calls.slice(), [...animator.deltaPosition], [...animator.deltaRotation]];
  };
  const look = () => [
    machine.curState,
    machine.timeInState,
    [0, 1].map((layer) => [animator.current(layer).name, animator.current(layer).normalizedTime]),
    [...hips.position, ...hips.quaternion, ...chest.quaternion, ...arm.quaternion],
  ];
  return { machine, step, look };
}

/** `step(frame)` runs a frame and gives what happened in it, and `look()` gives how things stand. */
export const scenes = {
  'nested StateMachine': nestedStateMachine,
  'chart with an animator': () => chartWithAnimator({}),
  'chart with root motion': () => chartWithAnimator({ rootMotion: { node: 'hips', turning: true } }),
};
