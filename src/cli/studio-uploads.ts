// Several files in one request, so that they can be written together. The body holds them end to end.
import type { IncomingMessage } from 'node:http';
import * as v from 'valibot';
import { Refusal, type Upload } from './studio-folder.js';

const SIZE = v.pipe(v.number(), v.integer(), v.minValue(0));
const PARTS = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(v.object({ path: v.string(), size: SIZE, version: v.optional(v.string()) })),
);

/** The files of a request, which must be read in order. `parts` is JSON that gives each one's path, size and version. */
export function uploadsOf(request: IncomingMessage, parts: string | null): Upload[] {
  const parsed = v.safeParse(PARTS, parts);
  if (
    !parsed.success ||
    parsed.output.reduce((sum, { size }) => sum + size, 0) !== Number(request.headers['content-length'])
  )
    throw new Refusal(400, 'the list of files does not match what was sent. Reload the page.');
  const chunks: AsyncIterator<Uint8Array> = request[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  async function* take(size: number): AsyncIterable<Uint8Array> {
    for (let left = size; left > 0; ) {
      if (rest.length === 0) rest = (await chunks.next()).value;
      const piece = rest.subarray(0, left);
      rest = rest.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }
  return parsed.output.map(({ path, size, version }) => ({ path, version, contents: take(size) }));
}
