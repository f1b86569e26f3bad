import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { botCommand } from '../../../examples/server/game/bot.js';
import { BUTTON, IDLE } from '../../../examples/server/game/command.js';
import { World } from '../../../examples/server/game/world.js';
import { Authority, MOST_WAITING, PATIENCE } from '../../../examples/server/net/authority.js';
import { Prediction } from '../../../examples/server/net/prediction.js';
import { decode, encode } from '../../../examples/server/net/protocol.js';

const RIGHT = { x: 100, y: 0, buttons: 0 };
const overWire = (value) => JSON.parse(JSON.stringify(value));

function alone(guards = 1) {
  const server = new Authority(new World(guards));
  const player = server.join();
  return { server, player, client: new Prediction(player, server.world.save()) };
}

test('whatever the delays, clients that join at any tick end in the state of the server', () => {
  const reached = new Set();
  const line = fc.record({ joins: fc.nat(200), delays: fc.array(fc.nat(12), { minLength: 5, maxLength: 40 }) });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), fc.array(line, { minLength: 2, maxLength: 3 }), (seed, lines) => {
      const server = new Authority(new World(3, seed));
      const clients = lines.map((it) => ({ ...it, up: [], down: [], prediction: undefined }));
      for (let tick = 0; tick < 720; tick++) {
        const quiet = tick >= 660;
        // As on TCP, a late message holds up those behind it.
        const post = (queue, delays, deliver) =>
          queue.push([tick + (quiet ? 0 : delays[tick % delays.length]), deliver]);
        const drain = (queue) => {
          while (queue[0]?.[0] <= tick) queue.shift()[1]();
        };
        for (const client of clients) {
          if (tick === client.joins) client.prediction = new Prediction(server.join(), overWire(server.world.save()));
          const { prediction, up, delays } = client;
          if (prediction && !quiet) {
            const command = botCommand(prediction.player, tick);
            prediction.play(command);
            post(up, delays, () => server.receive(prediction.player, decode(encode(command))));
          }
          drain(up);
        }
        const moves = overWire(server.step());
        const save = tick % 30 === 0 && overWire(server.world.save());
        for (const { prediction, down, delays } of clients.filter((it) => it.prediction)) {
          post(down, delays, () => prediction.confirm(moves));
          if (save) post(down, delays, () => prediction.overrule(save));
          drain(down);
        }
        const { knights, guards, match } = server.world;
        for (const chart of [match, ...[...knights, ...guards].map((it) => it.chart)]) reached.add(chart.curState);
      }
      for (const { prediction } of clients) {
        expect(prediction.rollbacks).toBeGreaterThan(0);
        expect(prediction.corrections).toBe(0);
        expect(prediction.world.save()).toEqual(server.world.save());
      }
    }),
    { seed: 16, numRuns: 3 },
  );
  expect([...reached]).toEqual(
    expect.arrayContaining(['slash', 'skill', 'jump', 'hurt', 'stagger', 'flee', 'die', 'rest']),
  );
});

test('a world goes on from a save at any tick of a lost match and the next one, to the last bit', () => {
  const world = new World(6);
  const moves = [{ player: 1, ...IDLE }];
  const stages = [];
  while (world.tick < 1200) {
    const copy = World.from(overWire(world.save()));
    for (const each of [world, copy]) for (let tick = 0; tick < 23; tick++) each.step(moves);
    expect(JSON.stringify(copy.save())).toBe(JSON.stringify(world.save()));
    if (stages.at(-1) !== world.match.curState) stages.push(world.match.curState);
  }
  expect(stages.slice(0, 3)).toEqual(['wave', 'lost', 'wave']);
});

describe('a client', () => {
  test('shows its command before the server has it, and does not roll back when it guessed right', () => {
    const { server, player, client } = alone();
    const attack = { ...IDLE, buttons: BUTTON.attack };
    client.play(attack);
    expect(client.world.knights[0].chart.curState).toBe('slash');
    expect(client.confirmed.tick).toBe(0);
    server.receive(player, attack);
    client.confirm(server.step());
    expect(client.world.save()).toEqual(server.world.save());
    expect(client.rollbacks).toBe(0);
  });

  test("rolls back to take in another player's attack, and keeps its own unconfirmed steps", () => {
    const { server, player, client } = alone();
    const other = server.join();
    client.confirm(server.step());
    for (let tick = 0; tick < 4; tick++) client.play(RIGHT);
    const [{ x }, before] = [client.world.knights[0].body, client.rollbacks];
    expect(client.world.knights[1].chart.curState).toBe('idle');

    server.receive(player, RIGHT);
    server.receive(other, { ...IDLE, buttons: BUTTON.attack });
    client.confirm(server.step());
    expect(client.world.knights[1].chart.curState).toBe('slash');
    expect(client.world.knights[1].chart.timeInState).toBeCloseTo(3 / 30);
    expect(client.world.knights[0].body.x).toBe(x);
    expect(client.rollbacks).toBe(before + 1);
  });

  test('that has changed its own world is overruled by the next save', () => {
    const { server, client } = alone();
    client.confirm(server.step());
    for (const world of [client.confirmed, client.world]) world.knights[0].body.health = 9000;
    client.overrule(server.world.save());
    expect(client.corrections).toBe(1);
    expect(client.world.knights[0].health).toBe(100);
  });
});

describe('the server', () => {
  test('moves a knight no faster for ten times the commands, and loses no press among them', () => {
    const { server, player } = alone();
    server.receive(player, { ...RIGHT, buttons: BUTTON.jump });
    for (let tick = 0; tick < 15; tick++) {
      for (let extra = 0; extra < 10; extra++) server.receive(player, RIGHT);
      expect(server.step()[0].played).toBe(1 + 10 * (tick + 1) - (MOST_WAITING - 1));
    }
    expect(server.world.knights[0].chart.curState).toBe('jump');
    expect(server.world.knights[0].body.x).toBeCloseTo(-0.5 + 2.5);
  });

  test('lets the chart refuse a skill that is recharging', () => {
    const { server, player } = alone();
    const states = Array.from({ length: 60 }, () => {
      server.receive(player, { ...IDLE, buttons: BUTTON.skill });
      server.step();
      return server.world.knights[0].chart.curState;
    });
    expect(states.filter((state) => state === 'skill')).toHaveLength(30);
  });

  test("holds a silent player's keys for a moment, presses nothing again, and then stands him still", () => {
    const { server, player } = alone();
    server.receive(player, { ...RIGHT, buttons: BUTTON.attack });
    const moves = Array.from({ length: PATIENCE + 2 }, () => server.step()[0]);
    expect(moves.map(({ x }) => x)).toEqual([...Array(PATIENCE + 1).fill(100), 0]);
    expect(moves.filter(({ buttons }) => buttons !== 0)).toHaveLength(1);
  });
});
