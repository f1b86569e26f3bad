// Loaded into the server before its own code. It prints where each connection, datagram and look-up would go, and
// lets none through but those to the loopback address.
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

function watch(object, method, hostOf, describe) {
  const original = object[method];
  object[method] = function (...args) {
    const isLoopback = hostOf(args) === '127.0.0.1';
    if (describe || !isLoopback) console.log(`outgoing ${describe?.(args) ?? `${method} ${hostOf(args)}`}`);
    if (!isLoopback) throw new Error('The server tried to reach something other than the loopback address.');
    return original.apply(this, args);
  };
}

const optionsOf = (args) => args.flat()[0];
watch(
  net.Socket.prototype,
  'connect',
  (args) => optionsOf(args).host,
  (args) => `${optionsOf(args).host}:${optionsOf(args).port}`,
);
watch(dgram, 'createSocket', () => 'a datagram');
for (const api of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
  for (const method of ['lookup', 'resolve', 'resolve4', 'resolve6', 'resolveTxt']) {
    if (api[method]) watch(api, method, ([host]) => host);
  }
}
syncBuiltinESMExports();
