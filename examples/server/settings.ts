import { parseArgs } from 'node:util';
import type { RoomSettings } from './net/arena-room.js';

/** What the command line says. docs/games/server.md lists the flags. */
export interface Settings extends RoomSettings {
  readonly host: string;
  readonly port: number;
  readonly redis: string | undefined;
  /** Where clients reach this process, when there are several. */
  readonly publicAddress: string | undefined;
  /** Milliseconds added to each round trip. */
  readonly lag: number;
}

/** A flag's value as a whole number in a range, or an error that names the flag. */
export function wholeNumber(flag: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${flag} takes a whole number from ${least} to ${most}, and not "${text}".`);
}

/** A host and port as they stand in a URL. */
export function addressOf(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** A flag that takes a value. */
interface Flag {
  readonly about: string;
  readonly default?: string;
}

/** Gives the values of a command's flags. For `--help` it lists them, and ends the process. */
export function readFlags<Flags extends Record<string, Flag>>(
  usage: string,
  flags: Flags,
  args: string[],
): { [Name in keyof Flags]: Flags[Name] extends { default: string } ? string : string | undefined } {
  const entries = Object.entries(flags);
  if (args.includes('--help') || args.includes('-h')) {
    console.log(`Usage: ${usage} -- [flags]\n`);
    for (const [name, flag] of entries)
      console.log(`  --${name.padEnd(16)}${flag.about}${flag.default ? ` (default ${flag.default})` : ''}`);
    process.exit(0);
  }
  const options = Object.fromEntries(entries.map(([name, flag]) => [name, { type: 'string' as const, ...flag }]));
  try {
    return parseArgs({ args, options }).values as never;
  } catch (cause) {
    throw new Error(`${(cause as Error).message.split(/\.\s|\.$/)[0]}. --help lists the flags.`, { cause });
  }
}

const FLAGS = {
  host: { about: 'The address to listen on', default: '127.0.0.1' },
  port: { about: 'The port to listen on, or 0 for any free one', default: '2567' },
  redis: { about: 'The URL of a Redis that several processes share' },
  'public-address': { about: 'The host:port at which clients reach this process' },
  guards: { about: 'Enemies in each room', default: '8' },
  'max-rooms': { about: 'The most rooms that this process makes', default: '100' },
  grace: { about: "Seconds for which a dropped player's knight waits", default: '20' },
  lag: { about: 'Milliseconds added to each round trip', default: '0' },
};

/** Reads the flags. A bad one is an error that says what it takes. */
export function readSettings(args: string[]): Settings {
  const values = readFlags('npm run server', FLAGS, args);
  const { host, redis, 'public-address': given } = values;
  const port = wholeNumber('port', values.port, 0, 65_535);
  // Node takes an empty host to mean every interface, and ioredis takes an empty URL to mean its default server.
  if (!host) throw new Error('--host takes an address, such as 127.0.0.1.');
  if (redis !== undefined && !/^rediss?:\/\/./.test(redis)) throw new Error('--redis takes a URL: redis://host:port.');
  if (given?.includes('://')) throw new Error('--public-address takes host:port, with no scheme before it.');
  if (redis && !given && (port === 0 || host === '0.0.0.0' || host === '::')) {
    throw new Error(
      'Other processes send clients here, so give the host:port that they can reach as --public-address.',
    );
  }
  return {
    host,
    port,
    redis,
    publicAddress: given ?? (redis && addressOf(host, port)),
    guards: wholeNumber('guards', values.guards, 1, 200),
    maxRooms: wholeNumber('max-rooms', values['max-rooms'], 1, 10_000),
    grace: wholeNumber('grace', values.grace, 1, 3600),
    lag: wholeNumber('lag', values.lag, 0, 2000),
  };
}
