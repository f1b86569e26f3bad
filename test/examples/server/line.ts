import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A bad network between a client and a server of the test's own: a loopback relay that delays, breaks and goes dead. */
export async function badLine(serverUrl: string, delay: number) {
  const pairs = new Set<{ sockets: Socket[]; dead: boolean; isWebSocket: boolean }>();
  const relay = createServer({ noDelay: true }, (near) => {
    if (line.down) return near.destroy();
    const far = connect({ host: '127.0.0.1', port: Number(new URL(serverUrl).port), noDelay: true });
    const pair = { sockets: [near, far], dead: false, isWebSocket: false };
    near.once('data', (chunk) => {
      pair.isWebSocket = String(chunk).startsWith('GET');
      pair.dead = line.swallows?.test(String(chunk)) ?? false;
      if (pair.dead) line.swallowed.push(near);
    });
    pairs.add(pair);
    for (const [from, to] of [pair.sockets, [far, near]]) {
      from.on('data', (chunk) => setTimeout(() => pair.dead || to.write(chunk), delay));
      from.on('close', () => setTimeout(() => pair.dead || to.destroy(), delay));
      from.on('error', () => {});
    }
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  const line = {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    /** While set, new connections fail. */
    down: false,
    /** New connections whose first bytes match this are accepted, and never answered. */
    swallows: undefined as RegExp | undefined,
    swallowed: [] as Socket[],
    /** Breaks the open connections, so that both ends know. */
    cut() {
      for (const { sockets } of pairs) for (const socket of sockets) socket.destroy();
      pairs.clear();
    },
    /** Stops carrying anything on the open WebSockets, and tells only the server. */
    goDead() {
      for (const pair of pairs) {
        pair.dead = pair.isWebSocket;
        pair.sockets[1].destroy();
      }
    },
    close() {
      line.cut();
      relay.close();
    },
  };
  return line;
}
