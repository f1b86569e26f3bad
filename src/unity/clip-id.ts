const P1 = 0x9e3779b185ebca87n;
const P2 = 0xc2b2ae3d27d4eb4fn;
const P3 = 0x165667b19e3779f9n;
const P4 = 0x85ebca77c2b2ae63n;
const P5 = 0x27d4eb2f165667c5n;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap((wrap(value) << bits) | (wrap(value) >> (64n - bits)));
const round = (lane: bigint, input: bigint): bigint => wrap(rotate(lane + input * P2, 31n) * P1);

/** XXH64 with seed 0. The packages for it are asynchronous WebAssembly or need Node's Buffer. */
export function xxHash64(bytes: Uint8Array): bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  let hash = P5;
  if (bytes.length >= 32) {
    const lanes = [wrap(P1 + P2), P2, 0n, wrap(-P1)];
    while (at + 32 <= bytes.length) {
      for (let lane = 0; lane < 4; lane++, at += 8) lanes[lane] = round(lanes[lane], view.getBigUint64(at, true));
    }
    hash = rotate(lanes[0], 1n) + rotate(lanes[1], 7n) + rotate(lanes[2], 12n) + rotate(lanes[3], 18n);
    for (const lane of lanes) hash = wrap((hash ^ round(0n, lane)) * P1 + P4);
  }
  hash += BigInt(bytes.length);
  for (; at + 8 <= bytes.length; at += 8) hash = rotate(hash ^ round(0n, view.getBigUint64(at, true)), 27n) * P1 + P4;
  for (; at + 4 <= bytes.length; at += 4) hash = rotate(hash ^ (BigInt(view.getUint32(at, true)) * P1), 23n) * P2 + P3;
  for (; at < bytes.length; at++) hash = rotate(hash ^ (BigInt(bytes[at]) * P5), 11n) * P1;
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * P2);
  hash = wrap((hash ^ (hash >> 29n)) * P3);
  return hash ^ (hash >> 32n);
}

/** The file id that Unity 2019 and later give to a model's clip of this name. A `.meta` often does not list it. */
export function clipId(name: string): string {
  return String(BigInt.asIntN(64, xxHash64(new TextEncoder().encode(`Type:AnimationClip->${name}0`))));
}
