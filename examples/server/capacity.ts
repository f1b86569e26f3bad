// Measures what one process holds: `npm run capacity -- --rooms 25,50,100 --guards 8 --seconds 10`.
// It starts a server of its own on the loopback address, and fills it with players over real WebSockets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client, type Room } from 'colyseus.js';
import { FrameLoop } from 'framechart';
import { botCommand } from './game/bot.js';
import { TICK, TICK_RATE } from './game/command.js';
import { COMMAND, encode, ROOM, SEATS } from './net/protocol.js';
import type { Status } from './net/routes.js';
import { readFlags, wholeNumber } from './settings.js';

const FLAGS = {
  rooms: { about: 'The numbers of rooms to measure', default: '25,50,100,200' },
  guards: { about: 'Enemies in each room', default: '8' },
  seconds: { about: 'How long each measurement lasts', default: '10' },
};

function readPlan(): { loads: number[]; guards: number; seconds: number } {
  try {
    const values = readFlags('npm run capacity', FLAGS, process.argv.slice(2));
    return {
      loads: values.rooms.split(',').map((text) => wholeNumber('rooms', text, 1, 1000)),
      guards: wholeNumber('guards', values.guards, 1, 200),
      seconds: wholeNumber('seconds', values.seconds, 1, 120),
    };
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
}

const { loads, guards, seconds } = readPlan();

const main = fileURLToPath(new URL('main.js', import.meta.url));
const flags = ['--port', '0', '--guards', String(guards), '--max-rooms', '1000'];
const server = spawn(process.execPath, [main, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => server.kill('SIGKILL'));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const [greeting] = await once(server.stdout, 'data');
const [url] = /http:\S+\//.exec(String(greeting)) as RegExpExecArray;
const status = async (): Promise<Status> => (await fetch(`${url}status`)).json();

// These players send a command on every tick and read every message. They do not predict: that is no cost to a server.
const players: Room[] = [];
let tick = 0;
const loop = new FrameLoop({
  fixedStep: TICK,
  fixedUpdate() {
    tick++;
    for (const [index, player] of players.entries()) player.sendBytes(COMMAND, encode(botCommand(index, tick)));
  },
});
loop.start();

const client = new Client(url);

function seat(player: Room): Room {
  player.onMessage('*', () => {});
  players.push(player);
  return player;
}

async function fillRoom(): Promise<void> {
  const { roomId } = seat(await client.create(ROOM));
  await Promise.all(Array.from({ length: SEATS - 1 }, () => client.joinById(roomId).then(seat)));
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}.\n`);
console.log(
  '| Rooms | Players | Characters | Ticks a second | Share of a core | CPU µs a room tick | Rooms a core | Memory, MB |',
);
console.log('|---|---|---|---|---|---|---|---|');
for (const load of loads.sort((a, b) => a - b)) {
  // A busy server is slow to accept connections, so the players wait for the newcomers.
  loop.paused = true;
  while (players.length < load * SEATS) {
    await Promise.all(Array.from({ length: Math.min(25, load - players.length / SEATS) }, fillRoom));
  }
  loop.paused = false;
  await sleep(seconds * 500);
  const before = await status();
  await sleep(seconds * 1000);
  const after = await status();
  const grew = (key: keyof Status): number => after[key] - before[key];
  const rate = grew('ticks') / grew('seconds') / after.rooms;
  const cells = [
    after.rooms,
    after.players,
    after.players + after.rooms * guards,
    rate.toFixed(1),
    `${Math.round((100 * grew('cpuSeconds')) / grew('seconds'))}%`,
    Math.round((1e6 * grew('cpuSeconds')) / grew('ticks')),
    Math.floor(grew('ticks') / grew('cpuSeconds') / TICK_RATE),
    Math.round(after.residentBytes / 1e6),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (rate < TICK_RATE * 0.9) {
    const cause = grew('cpuSeconds') < grew('seconds') * 0.8 ? 'other programs have the cores' : 'its core is full';
    console.log(`\nThe server has fallen behind, because ${cause}. No more rooms are added.`);
    break;
  }
}
process.exit();
