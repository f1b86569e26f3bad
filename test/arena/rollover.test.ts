import { expect, test, vi } from 'vitest';
import { takeCheckpoint } from '../../src/demo/arena/sim/checkpoint.js';
import { MAX_STEPS } from '../../src/demo/arena/sim/recording.js';
import { Session } from '../../src/demo/arena/sim/session.js';

// Ten seconds stand in for the hour.
vi.mock('../../src/demo/arena/sim/recording.js', async (original) => ({ ...(await original()), MAX_STEPS: 600 }));

test('when the recording is full, the fight starts over exactly as a new one does', () => {
  const play = (session, steps) => {
    for (let step = 0; step < steps; step++)
      session.play({ x: step < 70 ? 100 : 0, y: step < 70 ? 100 : 0, buttons: 0 });
  };
  const [full, fresh] = [new Session(1), new Session(1)];
  full.fight.hero.chart.nextState = 'jump';
  play(full, MAX_STEPS);
  expect(full.length).toBe(600);
  expect(full.fight.hero.health).toBeLessThan(100);

  for (const session of [full, fresh]) play(session, 130);
  expect(full.record()).toEqual(fresh.record());
  expect(takeCheckpoint(full.fight)).toEqual(takeCheckpoint(fresh.fight));
});
