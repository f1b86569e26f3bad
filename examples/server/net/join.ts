import { type Client, ErrorCode } from 'colyseus.js';
import { Connection } from './connection.js';

/** The server turns a token down until it has seen the old page's socket close, which may be just after this one asks. */
const RESUME_TRIES = 4;
const RETRY_MILLISECONDS = 250;

async function resume(client: Client, token: string): Promise<Connection | undefined> {
  for (let tries = 0; tries < RESUME_TRIES; tries++) {
    try {
      return await Connection.resume(client, token);
    } catch (error) {
      if ((error as { code?: unknown }).code !== ErrorCode.MATCHMAKE_EXPIRED) break;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  return undefined;
}

/**
 * Finds a page its seat: the one that `token` was for, unless `roomId` names another room, or else a new one in that
 * room. If that room is full or gone, any other will do.
 */
export async function join(client: Client, roomId?: string, token?: string): Promise<Connection> {
  const resumed = token && (!roomId || token.startsWith(`${roomId}:`)) && (await resume(client, token));
  const seated = resumed || (roomId && (await Connection.open(client, roomId).catch(() => undefined)));
  return seated || Connection.open(client);
}
