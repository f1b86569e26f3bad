import { readFileSync } from 'node:fs';
import * as onXState from 'framechart';
import * as handRolled from 'framechart/handrolled';
import { describe, expect, test } from 'vitest';
import { playerMachine } from '../../machines/player.js';
import { Comparison } from '../../src/demo/compare/comparison.js';
import { PlayerControl, PlayerState, steer } from '../../src/demo/compare/player-control.js';
import { Stopwatch } from '../../src/demo/compare/stopwatch.js';

const recordings = readFileSync(new URL('../fixtures/conformance/player.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).frames);

const STILL = { horizontal: 0, vertical: 0, jump: 0 };
const RIGHT = { ...STILL, horizontal: 1 };

/** The player with the plain chart on a Runner in place of its FSM and state classes. */
function chartPlayer() {
  const moveDir = { right: 0, forward: 0 };
  const player = {
    clip: '',
    mState: PlayerState.idle,
    position: { right: 0, forward: 0 },
    play(clip) {
      player.clip = clip;
    },
    walk(deltaTime) {
      player.position.right += moveDir.right * deltaTime * 10;
      player.position.forward += moveDir.forward * deltaTime * 10;
    },
    Update(axes, deltaTime) {
      runner.FSMRun(deltaTime);
      player.mState = steer(axes, moveDir);
      runner.nextState = PlayerState[player.mState];
    },
  };
  const runner = new onXState.Runner(playerMachine, { owner: player });
  return player;
}

describe.each([
  ['the XState adapter', () => new PlayerControl(onXState)],
  ['the hand-rolled port', () => new PlayerControl(handRolled)],
  ['the plain chart', chartPlayer],
])('the player on %s', (_name, create) => {
  test.each(recordings.map((frames, index) => [index + 1, frames]))(
    'matches recording %i of the C#, frame for frame',
    (_number, frames) => {
      const player = create();
      const played = frames.map((frame) => {
        player.Update(frame, frame.deltaTime);
        return { ...frame, mState: PlayerState[player.mState], clip: player.clip, ...player.position };
      });
      expect(frames.length).toBeGreaterThan(50);
      expect(played).toEqual(frames);
    },
  );
});

describe('a comparison', () => {
  test('finds no frame that differs between the two libraries, on any recording', () => {
    const comparison = new Comparison(handRolled, onXState);
    for (const frame of recordings.flat()) comparison.update(frame, frame.deltaTime);
    expect(comparison).toMatchObject({ frames: recordings.flat().length, differing: 0 });
  });

  test('logs each hook, folding repeats, with no OnEnter for the first state', () => {
    const comparison = new Comparison(handRolled, onXState);
    for (const axes of [STILL, RIGHT, RIGHT, RIGHT, RIGHT]) comparison.update(axes, 0.1);
    for (const side of comparison.sides) {
      expect(side.log).toEqual([
        { frame: 1, call: 'idle.OnStay', times: 3 },
        { frame: 3, call: 'idle.OnExit', times: 1 },
        { frame: 3, call: 'move.OnEnter', times: 1 },
        { frame: 4, call: 'move.OnStay', times: 2 },
      ]);
    }
  });

  test('counts the two frames that a stray request spoils for a player who stands still', () => {
    const comparison = new Comparison(handRolled, onXState);
    comparison.update(STILL, 0.1);
    comparison.tamper();
    for (let frame = 0; frame < 10; frame++) comparison.update(STILL, 0.1);
    expect(comparison.differing).toBe(2);
  });
});

describe('the stopwatch', () => {
  /** A library whose every frame takes 250 ns, on a clock that ticks as coarsely as asked. */
  function timed(tickMilliseconds) {
    let frames = 0;
    class FSM extends handRolled.FSM {
      FSMRun() {
        frames++;
      }
    }
    const stopwatch = new Stopwatch(
      { ...handRolled, FSM },
      () => Math.floor(frames / 4000 / tickMilliseconds) * tickMilliseconds,
    );
    stopwatch.record(RIGHT);
    return stopwatch;
  }

  test('measures a frame that is thousands of times shorter than a tick of the clock', () => {
    expect(timed(1).measure()).toBe(250);
  });

  test('gives no figure, and does not hang, when the clock stands still', () => {
    expect(timed(1e9).measure()).toBeUndefined();
  });
});
