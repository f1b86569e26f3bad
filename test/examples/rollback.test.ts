import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { RollbackServer, WINDOW } from '../../examples/rollback-server.js';
import { Sentry } from '../../examples/sentry.js';

test('a late attack is rolled back in, and undoes the blow that the server had guessed', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('../../examples/rollback.js');
  expect(log.mock.calls.flat()).toEqual([
    'Tick 80 as guessed: sentry in recover with 50, player has 80',
    'Tick 80 after rollback: sentry in stagger with 40, player has 100',
  ]);
  log.mockRestore();
});

test('commands that arrive late and out of order end in the same world as commands on time', () => {
  const packet = fc.record({
    move: fc.constantFrom(1, 1, 0, -1),
    attack: fc.nat(24).map((roll) => roll === 7),
    delay: fc.nat(8),
  });
  const reached = new Set();
  fc.assert(
    fc.property(fc.array(packet, { minLength: 240, maxLength: 240 }), (packets) => {
      const onTime = new Sentry();
      for (const command of packets) {
        onTime.tick(command);
        reached.add(onTime.chart.curState);
      }
      const server = new RollbackServer();
      while (server.now <= packets.length) {
        for (const [tick, command] of packets.entries()) {
          if (Math.min(tick + command.delay, packets.length) === server.now) server.receive(tick, command);
        }
        if (server.now === packets.length) break;
        server.tick();
      }
      expect(server.sentry.save()).toEqual(onTime.save());
    }),
    { seed: 6, numRuns: 6 },
  );
  expect([...reached]).toEqual(expect.arrayContaining(['chase', 'telegraph', 'attack', 'stagger']));
});

test('a command from before the window is refused', () => {
  const server = new RollbackServer();
  while (server.now < 100) server.tick();
  expect(server.receive(99 - WINDOW, { move: 1, attack: false })).toBe(false);
  expect(server.sentry.world.playerX).toBe(0);
  expect(server.receive(100 - WINDOW, { move: 1, attack: false })).toBe(true);
  expect(server.sentry.world.playerX).toBeCloseTo(4);
});
