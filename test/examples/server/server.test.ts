import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { botCommand } from '../../../examples/server/game/bot.js';
import { IDLE } from '../../../examples/server/game/command.js';
import { badLine } from './line.js';
import {
  buildExample,
  folder,
  freePort,
  hasRedis,
  type Started,
  startRedis,
  startServer,
  stopAll,
} from './processes.js';

buildExample();
const { Connection } = await import('../../../examples/server/net/connection.js');
const { join: joinPage } = await import('../../../examples/server/net/join.js');
const { Client } = createRequire(folder)('colyseus.js');

const connections = [];
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const getJson = async (url) => (await fetch(url)).json();
const outgoing = (server) => [...new Set(server.output.match(/(?<=^outgoing ).*/gm))];
const playersSeenBy = ({ prediction }) => prediction.confirmed.knights.map(({ player }) => player);

async function join(url, roomId?) {
  const connection = await Connection.open(new Client(url), roomId);
  connections.push(connection);
  return connection;
}

async function lineTo(server, delay) {
  const line = await badLine(server.url, delay);
  onTestFinished(line.close);
  return line;
}

async function play(players, ticks) {
  for (let tick = 0; tick < ticks; tick++) {
    for (const player of players) player.play(botCommand(player.prediction.player, tick));
    await sleep(1000 / 30);
  }
}

/** Asks the server for its state, and compares what each client showed at that tick, having computed it alone. */
async function expectServerState(server, players) {
  await until(() => expect(players.map(({ prediction }) => prediction.ahead)).toEqual(players.map(() => 0)));
  const shown = players.map((player) => {
    const saves = new Map();
    player.onTick = () => saves.set(player.prediction.world.tick, player.prediction.world.save());
    return saves;
  });
  await until(() => expect(shown.every((saves) => saves.size > 0)).toBe(true));
  const truth = await getJson(`${server.url}/rooms/${players[0].room.roomId}`);
  await until(() => expect(shown.every((saves) => saves.has(truth.tick))).toBe(true));
  for (const [index, player] of players.entries()) {
    expect(shown[index].get(truth.tick)).toEqual(truth);
    expect(player.prediction.corrections).toBe(0);
    player.onTick = undefined;
  }
  return truth;
}

afterEach(() => Promise.all(connections.splice(0).map((connection) => connection.leave())));
afterAll(stopAll);

describe('on one process', () => {
  let server: Started;
  beforeAll(async () => {
    server = await startServer('--guards', '4');
  });

  test('two clients in one room end in the state of the server', async () => {
    const players = [await join(server.url), await join(server.url)];
    expect(players[1].room.roomId).toBe(players[0].room.roomId);
    await play(players, 45);
    const { knights } = await expectServerState(server, players);
    expect(knights.map(({ body }) => body.y !== 0)).toEqual([true, true]);
  });

  test('a client 200 ms away predicts, rolls back, and ends in the same state', async () => {
    const players = [await join(server.url), await join((await lineTo(server, 100)).url)];
    await play(players, 45);
    // A client that a busy machine has just held up has fewer commands on their way.
    await until(async () => {
      await play(players, 6);
      expect(players[1].prediction.ahead).toBeGreaterThanOrEqual(3);
    });
    expect(players[1].prediction.rollbacks).toBeGreaterThan(0);
    await expectServerState(server, players);
  });

  test.each(['cut', 'goDead'])('after its line is broken (%s), a client gets its own knight back', async (fault) => {
    const line = await lineTo(server, 10);
    const players = [await join(server.url), await join(line.url)];
    const { player } = players[1].prediction;
    await play(players, 10);
    line.down = true;
    line[fault]();
    // A dead line is noticed by its silence.
    if (fault === 'goDead') for (let tick = 0; tick < 100; tick++) players[1].play(IDLE);
    await until(() => expect(players[1].status).toBe('reconnecting'));
    expect(players[1].prediction.ahead).toBeLessThanOrEqual(20);
    await play(players, 10);
    expect(playersSeenBy(players[0])).toContain(player);
    line.down = false;
    await until(() => expect(players[1].status).toBe('playing'));
    await play(players, 10);
    expect(players[1].prediction.player).toBe(player);
    expect((await expectServerState(server, players)).knights).toHaveLength(2);
  });

  test('a reconnection that is accepted and never answered is hung up on, and tried again', async () => {
    const [, socket] = await Promise.all(
      [/^POST/, /^GET/].map(async (swallows) => {
        const line = await lineTo(server, 0);
        const player = await join(line.url);
        const before = player.prediction;
        line.swallows = swallows;
        line.cut();
        await until(() => expect(line.swallowed).toHaveLength(1));
        line.swallows = undefined;
        await until(() => expect(player.prediction).not.toBe(before));
        expect([player.status, player.prediction.player]).toEqual(['playing', before.player]);
        return line.swallowed[0];
      }),
    );
    expect(socket.destroyed).toBe(true);
  });

  test('a reloaded page gets its seat back in a full room, while another room has free ones', async () => {
    const { url } = await startServer('--guards', '1');
    const players = [];
    for (let count = 0; count < 5; count++) players.push(await join(url));
    const { room, prediction } = players[3];
    expect(players[4].room.roomId).not.toBe(room.roomId);
    // The new page asks before the server has heard that the old one is gone.
    const reloaded = joinPage(new Client(url), undefined, room.reconnectionToken);
    await sleep(100);
    room.removeAllListeners();
    room.connection.close(1001);
    connections.splice(3, 1, await reloaded);
    expect([connections[3].room.roomId, connections[3].prediction.player]).toEqual([room.roomId, prediction.player]);
  });

  test('a link to a room that is full or gone leads into another', async () => {
    const { url } = await startServer('--guards', '1');
    for (let count = 0; count < 4; count++) await join(url);
    const full = connections[0].room.roomId;
    for (const roomId of [full, 'gone', 'no/such?room']) {
      const connection = await joinPage(new Client(url), roomId);
      connections.push(connection);
      expect([connection.status, connection.room.roomId === full]).toEqual(['playing', false]);
    }
  });

  test('a malformed message closes its sender with the reason, and the others play on', async () => {
    const players = [await join(server.url), await join(server.url)];
    const raw =
      (...bytes) =>
      (room) =>
        room.connection.send(Uint8Array.from(bytes));
    const faults = [
      [(room) => room.sendBytes(0, Uint8Array.of(101, 0, 0)), 'from -100 to 100'],
      [(room) => room.sendBytes(0, Uint8Array.of(0, 0, 200)), 'buttons from 0 to 15'],
      [(room) => room.sendBytes(0, Uint8Array.of(0, 0)), 'three bytes'],
      [(room) => room.send(0, { x: Number.NaN, health: 9000 }), 'three bytes'],
      [(room) => room.send('long'.repeat(50), 1), 'three bytes'],
      [(room) => room.connection.send('text'), 'three bytes'],
      [raw(), 'three bytes'],
      [raw(13, 0xdb, 255, 255, 255, 255), 'three bytes'],
      [(room) => Array.from({ length: 700 }, () => room.sendBytes(0, Uint8Array.of(0, 0, 0))), '300 messages a second'],
      [raw(...Array(5000).fill(0)), 1009],
    ];
    for (const [send, expected] of faults) {
      const room = await new Client(server.url).joinById(players[0].room.roomId);
      const closed = new Promise((resolve) => room.onLeave((...codeAndReason) => resolve(codeAndReason)));
      await new Promise((resolve) => room.onMessage('*', resolve));
      send(room);
      expect(await closed).toEqual(expected === 1009 ? [1009, ''] : [1008, expect.stringContaining(expected)]);
      await play(players, 2);
      if (expected !== 1009) await until(() => expect(playersSeenBy(players[0])).toHaveLength(2));
    }
    await expectServerState(server, players);
  });

  test('a bad request to join is refused, and a client cannot choose the settings of a room', async () => {
    const post = (body) => fetch(`${server.url}/matchmake/create/arena`, { method: 'POST', body });
    expect(await (await post('{')).json()).toEqual({ error: expect.stringContaining('JSON') });
    expect((await post(' '.repeat(2000))).status).toBe(413);
    expect((await fetch(`${server.url}/rooms/nowhere`)).status).toBe(404);
    const { room } = await (await post('{ "guards": 150 }')).json();
    expect((await getJson(`${server.url}/rooms/${room.roomId}`)).guards).toHaveLength(4);
  });

  test('it listens on the loopback address, and has made no connection or look-up', () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(outgoing(server)).toEqual([]);
  });

  test('it does not start with a bad flag, a taken port or no Redis, and says why', async () => {
    const port = new URL(server.url).port;
    await Promise.all([
      expect(startServer('--guards', 'many')).rejects.toThrow(/Exit 1: --guards takes a whole number/),
      expect(startServer('--prot', '1')).rejects.toThrow("Exit 1: Unknown option '--prot'. --help lists the flags."),
      expect(startServer('--port', port)).rejects.toThrow(/^Exit 1: .*EADDRINUSE.*another --port.*\n$/),
      expect(
        startServer('--redis', `redis://127.0.0.1:${await freePort()}`, '--public-address', `127.0.0.1:${port}`),
      ).rejects.toThrow(/Exit 1: .*Redis did not answer.*ECONNREFUSED/s),
    ]);
  });
});

test('a knight goes when his grace is over, a full server says so, and a server that stops tells its players', async () => {
  const server = await startServer('--grace', '1', '--max-rooms', '1');
  const line = await lineTo(server, 0);
  const players = [await join(server.url), await join(line.url)];
  await expect(new Client(server.url).create('arena')).rejects.toThrow('This server is full');
  await until(() => expect(playersSeenBy(players[0])).toEqual([1, 2]));
  line.down = true;
  line.cut();
  await until(() => expect(playersSeenBy(players[0])).toEqual([1]));
  await expectServerState(server, [players[0]]);

  server.child.kill('SIGTERM');
  await until(() => expect(players[0].reason).toBe('The server closed the room.'));
});

describe.skipIf(!hasRedis())('across two processes', () => {
  let redis: string;
  let servers: Started[];
  const roomCounts = () => Promise.all(servers.map(async ({ url }) => (await getJson(`${url}/status`)).rooms));
  beforeAll(async () => {
    redis = await startRedis();
    const start = async () => startServer('--redis', redis, '--port', String(await freePort()), '--guards', '4');
    servers = await Promise.all([start(), start()]);
  });

  test('clients who knock at different processes meet in one room, and end in its state', async () => {
    const players = [await join(servers[0].url), await join(servers[1].url)];
    expect(players[1].room.roomId).toBe(players[0].room.roomId);
    expect((await roomCounts()).sort()).toEqual([0, 1]);
    await play(players, 35);
    for (const server of servers) expect((await expectServerState(server, players)).knights).toHaveLength(2);
  });

  test('a delayed client that drops comes back through the process that does not hold its room', async () => {
    const first = await join(servers[0].url);
    const holder = (await roomCounts()).indexOf(1);
    const line = await lineTo(servers[holder], 50);
    const urlBuilder = (url) =>
      url.protocol === 'ws:' ? url.href.replace(url.host, new URL(line.url).host) : url.href;
    const second = await Connection.open(new Client(servers[1 - holder].url, { urlBuilder }));
    connections.push(second);
    await play([first, second], 10);
    const dropped = second.prediction;
    line.cut();
    await until(() => expect(second.prediction).not.toBe(dropped));
    await play([first, second], 10);
    expect(second.prediction.player).toBe(dropped.player);
    expect((await expectServerState(servers[1 - holder], [first, second])).knights).toHaveLength(2);
  });

  test('rooms that are all asked of one process are spread over both, and one outlives the other', async () => {
    const client = new Client(servers[0].url);
    const rooms = [];
    while (rooms.length < 20 && (await roomCounts()).includes(0)) {
      rooms.push(await client.create('arena'));
      rooms.at(-1).onMessage('*', () => {});
      await sleep(200);
    }
    expect(await roomCounts()).not.toContain(0);

    servers[1].child.kill('SIGTERM');
    await once(servers[1].child, 'close');
    const players = [await join(servers[0].url)];
    await play(players, 5);
    await expectServerState(servers[0], players);
  });

  test('each has connected to Redis, and to nothing else', () => {
    for (const server of servers) expect(outgoing(server)).toEqual([new URL(redis).host]);
  });
});

test.each([
  ['main', /^ {2}--grace +Seconds .* \(default 20\)$/m],
  ['capacity', /^ {2}--seconds +How long .* \(default 10\)$/m],
])('--help lists the flags of %s', async (script, line) => {
  const { stdout } = await promisify(execFile)(process.execPath, [`dist/${script}.js`, '--help'], { cwd: folder });
  expect(stdout).toMatch(line);
});

test('the capacity script fills rooms with players, and reports what the server counted', async () => {
  const flags = ['--rooms', '2', '--guards', '3', '--seconds', '1'];
  const { stdout } = await promisify(execFile)(process.execPath, ['dist/capacity.js', ...flags], { cwd: folder });
  expect(stdout).toMatch(/^\| 2 \| 8 \| 14 \| [1-9][\d.]* \| \d+% \| [1-9]\d* \| \d+ \| \d+ \|$/m);
});
