import type { Connection } from '../net/connection.js';

const KEY = 'reconnectionToken';

/** What this tab had before it was reloaded: the room in its address, and the token of its seat. */
export function lastSeat(): [roomId: string | undefined, token: string | undefined] {
  const roomId = new URLSearchParams(location.search).get('room') || undefined;
  try {
    return [roomId, sessionStorage.getItem(KEY) ?? undefined];
  } catch {
    // A browser that blocks cookies blocks storage too.
    return [roomId, undefined];
  }
}

/** Keeps those for a reload. The address then also invites others to the room. */
export function keepSeat(connection: Connection): void {
  history.replaceState(null, '', `?room=${connection.room.roomId}`);
  // Each reconnection has a new token.
  addEventListener('pagehide', () => sessionStorage.setItem(KEY, connection.room.reconnectionToken));
}
