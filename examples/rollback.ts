// Run with: npx tsx examples/rollback.ts
import { RollbackServer } from './rollback-server.js';

const server = new RollbackServer();

function report(when: string): void {
  const { chart, world } = server.sentry;
  console.log(`${when}: sentry in ${chart.curState} with ${world.sentryHealth}, player has ${world.playerHealth}`);
}

server.receive(0, { move: 1, attack: false });
server.receive(30, { move: 0, attack: false });
while (server.now < 80) server.tick();
report('Tick 80 as guessed');

// The player struck first, during the wind-up, but the packet is 0.4 s late.
server.receive(68, { move: 0, attack: true });
report('Tick 80 after rollback');
