import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprint, takeCheckpoint } from '../../src/demo/arena/sim/checkpoint.js';
import { NO_CONTROLS } from '../../src/demo/arena/sim/controls.js';
import { MAX_BYTES, MAX_STEPS, parseRecording, RecordingError } from '../../src/demo/arena/sim/recording.js';
import { Session, verify } from '../../src/demo/arena/sim/session.js';
import { controls, playWell } from './player.js';

function open(file) {
  const checking = verify(parseRecording(file));
  for (;;) {
    const { done, value } = checking.next();
    if (done) return value;
  }
}

function replayed(file) {
  const session = new Session(99);
  session.load(open(file));
  while (session.replay());
  return session;
}

function fought(steps) {
  const session = new Session(7);
  playWell(session, steps);
  return session;
}

describe('rewinding', () => {
  test('returns to every moment exactly, charts and animators included', () => {
    const tape = fought(1000).tape;
    const session = new Session(7);
    const moments = [takeCheckpoint(session.fight)];
    for (const input of tape.controls) {
      session.play(input);
      moments.push(takeCheckpoint(session.fight));
    }
    fc.assert(
      fc.property(fc.nat(tape.controls.length), (step) => {
        session.seek(step);
        expect(takeCheckpoint(session.fight)).toEqual(moments[step]);
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  test('and playing on replaces the future, and the recording holds the new one', () => {
    const session = fought(900);
    session.seek(333);
    for (let step = 0; step < 200; step++) session.play({ x: -100, y: -40, buttons: 0 });
    expect(session.length).toBe(533);
    expect(fingerprint(replayed(JSON.stringify(session.record())).fight)).toBe(fingerprint(session.fight));
  });

  test('gives back a change that was made from outside, until the player takes over before it', () => {
    const session = fought(50);
    session.fight.enemies[0].chart.send({ type: 'alarm' });
    session.adopt();
    for (let step = 0; step < 40; step++) session.play(NO_CONTROLS);
    const end = takeCheckpoint(session.fight);
    session.seek(session.length);
    expect(takeCheckpoint(session.fight)).toEqual(end);

    session.seek(0);
    for (let step = 0; step < 100; step++) session.play(NO_CONTROLS);
    session.seek(100);
    expect(session.fight.enemies[0].chart.matches('alive.patrol')).toBe(true);
  });

  test('raises no cues on the way', () => {
    const session = fought(600);
    const cues = [];
    session.fight.onCue = (cue) => cues.push(cue);
    session.seek(359);
    expect(cues).toEqual([]);
    while (session.replay());
    expect(cues).toContain('hit');
  });
});

describe('a recording', () => {
  test('of version 1 replays for ever', () => {
    // It holds a defeat, a restart, a request from the panel, and a victory. Never make it again.
    const { fight, length } = replayed(readFileSync('test/fixtures/arena/recording-v1.json'));
    expect([length, fight.match.value, fight.hero.health]).toEqual([4397, 'won', 64]);
  });

  test('of random play in version 0.1.0 replays, with every kind of blow, blocks and parries', () => {
    const session = new Session(99);
    session.load(open(readFileSync('test/fixtures/arena/recording-v1-random.json')));
    const cues = new Set();
    session.fight.onCue = (cue) => cues.add(cue);
    while (session.replay());
    expect([...cues]).toEqual(expect.arrayContaining(['slash', 'finisher', 'shockwave', 'slam', 'block', 'parry']));
    expect([session.length, session.fight.hero.health]).toEqual([4000, 76]);
  });

  test('holds the states that were asked for from outside', () => {
    const session = new Session(1);
    session.play(NO_CONTROLS);
    session.fight.hero.chart.nextState = 'jump';
    for (let step = 0; step < 20; step++) session.play(NO_CONTROLS);
    expect(session.record().requests).toEqual([[1, 0, 'jump']]);
    expect(replayed(JSON.stringify(session.record())).fight.hero.y).toBeGreaterThan(1);
  });

  const short = fought(120);
  short.fight.hero.chart.nextState = 'skill';
  short.play(controls('defend'));
  const good = short.record();
  const text = JSON.stringify(good);
  const changed = (change) => JSON.stringify({ ...good, ...change });

  test('opens however it was saved again', () => {
    const pretty = JSON.stringify(good, null, 2).replaceAll('\n', '\r\n');
    const wide = Buffer.from(`\uFEFF${text}`, 'utf16le');
    for (const file of [pretty, `\uFEFF${text}`, wide, Buffer.from(wide).swap16()]) {
      expect(parseRecording(file)).toEqual(good);
    }
  });

  test.each([
    ['nothing', ' ', 'The file is empty'],
    ['half a file', text.slice(0, 60), 'It is not JSON'],
    ['Windows-1252', Buffer.from(changed({ requests: [[0, 0, 'Épée']] }), 'latin1'), 'It is not UTF-8 text'],
    ['millions of objects', `[${'{},'.repeat(1e7)}{}]`, 'more than 2,000,000 values'],
    ['other JSON', '{"version":1}', 'not an Arena recording'],
    ['null', 'null', 'not an Arena recording'],
    ['deep nesting', '['.repeat(100_000) + ']'.repeat(100_000), 'It has more than 128 levels of nesting'],
    ['a newer version', changed({ version: 2 }), 'It is version 2, and this page reads version 1'],
    ['no seed', changed({ seed: undefined }), 'seed: Invalid input: expected number'],
    ['a stick past its rim', changed({ inputs: [[1, 101, 0, 0]] }), 'inputs[0][1]: Too big'],
    ['too many steps', changed({ inputs: [[MAX_STEPS + 1, 0, 0, 0]] }), 'the limit is 216000'],
    ['too many bytes', ' '.repeat(MAX_BYTES + 1), 'the limit of 32 MB'],
    ['missing checks', changed({ checks: [] }), '0 checks for 2 whole seconds'],
    ['a late request', changed({ requests: [[9999, 0, 'jump']] }), 'requests[0] comes after the last step'],
    ['an unknown state', changed({ requests: [[0, 0, '__proto__']] }), 'chart 0 has no state "__proto__"'],
    ['an unknown chart', changed({ requests: [[0, 7, 'jump']] }), 'chart 7 has no state'],
    ['another seed', changed({ seed: 8 }), 'By 0:01 its inputs no longer give the fight that was recorded'],
  ])('with %s is refused with the cause', (_, file, cause) => {
    expect(() => open(file)).toThrow(RecordingError);
    expect(() => open(file)).toThrow(cause);
  });

  test('that is mutated is refused with a cause or replays, and pollutes nothing', () => {
    const tokens = text.match(/"[^"]*"|-?\d+|./g);
    const junk = fc.oneof(
      fc.integer({ min: -2, max: 33 }).map(String),
      fc.constantFrom('', '1e999', '-0', '0.5', 'null', '[]', '"die"', '"constructor"', '{"__proto__":{"polluted":1}}'),
      fc.constantFrom(...tokens),
    );
    const values = [...tokens.keys()].filter((index) => /\w/.test(tokens[index]));
    const edit = fc.tuple(fc.oneof(fc.nat(tokens.length - 1), fc.constantFrom(...values)), junk);
    const outcomes = { refused: 0, replayed: 0 };
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
        const mutant = edits.reduce((all, [index, token]) => all.with(index, token), tokens).join('');
        try {
          const session = replayed(mutant);
          expect(session.record().checks).toEqual(good.checks);
          outcomes.replayed++;
        } catch (error) {
          if (!(error instanceof RecordingError)) throw error;
          outcomes.refused++;
        }
      }),
      { seed: 11, numRuns: 400 },
    );
    expect(outcomes.refused).toBeGreaterThan(250);
    expect(outcomes.replayed).toBeGreaterThan(0);
    expect({}.polluted).toBeUndefined();
  });
});
