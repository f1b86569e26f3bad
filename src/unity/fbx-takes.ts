// A .meta counts a clip's start and end in frames, and never says how many make a second: only the FBX does.
// three.js's loader drops that setting, and the FBX parsers on npm unpack every mesh, so the few fields are read here.
import { decode } from '../controller/text/decode.js';
import { badFile } from './file-text.js';
import { MAX_TEXT_FBX_SIZE, tooLarge } from './limits.js';
import type { FileContents } from './options.js';

/** What an FBX says of its animation. */
export interface FbxTakes {
  /** Frames a second, or undefined if the file names none. */
  rate: number | undefined;
  /** Those that animate something, with their times in seconds. */
  takes: { name: string; start: number; stop: number }[];
}

/** A line of the file: its name, its values, and the lines nested in it. */
interface FbxRecord {
  name: string;
  values: string[];
  children: FbxRecord[];
}

/** By `TimeMode`. The first is the default, and 14 is `CustomFrameRate`. */
const RATES = [
  ...[30, 120, 100, 60, 50, 48, 30, 30, 30 / 1.001, 30 / 1.001, 25, 24, 1000, 24 / 1.001],
  ...[undefined, 96, 72, 60 / 1.001, 120 / 1.001],
];
const TICKS_A_SECOND = 46_186_158_000;

/** The records that are read. All others are passed over, with what they hold. */
const WANTED = /^(?:GlobalSettings|Objects|AnimationStack|Properties70|P|Connections|C)$/;
const DEEPEST = 4;

/** The frame rate and the takes of an FBX, binary or text. `file` starts the message if it cannot be read. */
export function fbxTakes(contents: FileContents, file: string): FbxTakes {
  const top = recordsOf(contents, file);
  const within = (records: FbxRecord[], name: string): FbxRecord[] =>
    records.find((record) => record.name === name)?.children ?? [];
  const setting = (records: FbxRecord[], name: string): number =>
    Number(within(records, 'Properties70').find(({ values }) => values[0] === name)?.values[4]);
  if (!top.some(({ name }) => name === 'Connections')) throw badFile(`${file} is cut short, or is no FBX file.`);
  const settings = within(top, 'GlobalSettings');
  if (settings.length === 0) throw badFile(`${file} is older than FBX 7 (2011). Export it again.`);

  // Curves hang from a take's layers. Mixamo's files have a second take, with none.
  const links = within(top, 'Connections').map(({ values }) => values);
  const parents = new Set(links.map(([, , parent]) => parent));
  const animated = new Set(links.filter(([, child]) => parents.has(child)).map(([, , parent]) => parent));
  const rate = RATES[setting(settings, 'TimeMode')] ?? setting(settings, 'CustomFrameRate');
  return {
    rate: rate > 0 && rate < Infinity ? rate : undefined,
    takes: within(top, 'Objects')
      .filter(({ name, values }) => name === 'AnimationStack' && animated.has(values[0]))
      .map(({ values, children }) => ({
        name: (values[1] ?? '').split('\0')[0].replace(/^AnimStack::/, ''),
        start: (setting(children, 'LocalStart') || 0) / TICKS_A_SECOND,
        stop: (setting(children, 'LocalStop') || 0) / TICKS_A_SECOND,
      })),
  };
}

function recordsOf(contents: FileContents, file: string): FbxRecord[] {
  const head = typeof contents === 'string' ? contents.slice(0, 100) : decode(contents.subarray(0, 100));
  if (head.startsWith('version https://')) throw badFile(`${file} is a Git LFS pointer. Run "git lfs pull".`);
  if (!head.startsWith('Kaydara FBX Binary')) {
    if (contents.length > MAX_TEXT_FBX_SIZE) {
      throw tooLarge(`${file} is larger than the limit of ${MAX_TEXT_FBX_SIZE / 2 ** 20} MiB for a text FBX.`);
    }
    return textRecords(typeof contents === 'string' ? contents : decode(contents));
  }
  if (typeof contents === 'string') throw badFile(`${file} is binary, and was read as text. Pass its bytes.`);
  try {
    return binaryRecords(contents);
  } catch (cause) {
    throw badFile(`${file} is cut short or damaged.`, cause);
  }
}

function textRecords(text: string): FbxRecord[] {
  const top: FbxRecord[] = [];
  const open: (FbxRecord[] | undefined)[] = [top];
  for (const [, name, rest] of text.matchAll(/^[ \t]*(?:\}|(\w+):(.*))/gm)) {
    if (name === undefined) {
      open.pop();
      continue;
    }
    const siblings = open.at(-1);
    const children = siblings && WANTED.test(name) ? [] : undefined;
    if (children) {
      const values = rest.match(/"[^"]*"|[^\s,{]+/g) ?? [];
      siblings?.push({ name, values: values.map((value) => value.replace(/^"|"$/g, '')), children });
    }
    if (rest.trimEnd().endsWith('{')) open.push(children);
  }
  return open.length === 1 ? top : [];
}

/** Throws a RangeError where the file points outside itself. */
function binaryRecords(bytes: Uint8Array): FbxRecord[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // From FBX 7.5 on, the three numbers that start a record have 64 bits.
  const word = view.getUint32(23, true) >= 7500 ? 8 : 4;

  function values(from: number, to: number): string[] {
    const found: string[] = [];
    for (let at = from; at < to; ) {
      const type = String.fromCharCode(view.getUint8(at++));
      if (type === 'S') found.push(decode(bytes.subarray(at + 4, at + 4 + view.getUint32(at, true))));
      else if (type === 'I') found.push(String(view.getInt32(at, true)));
      else if (type === 'L') found.push(String(view.getBigInt64(at, true)));
      else if (type === 'D') found.push(String(view.getFloat64(at, true)));
      else break;
      at += type === 'S' ? 4 + view.getUint32(at, true) : type === 'I' ? 4 : 8;
    }
    return found;
  }

  function records(from: number, to: number, depth: number): FbxRecord[] {
    const found: FbxRecord[] = [];
    for (let at = from; at < to && depth < DEEPEST; ) {
      const end = view.getUint32(at, true);
      if (end === 0) break;
      const named = at + 3 * word + 1;
      const valued = named + view.getUint8(named - 1);
      const nested = valued + view.getUint32(at + 2 * word, true);
      if (nested > end || end > to) throw new RangeError(`A record at byte ${at} ends outside its parent.`);
      const name = decode(bytes.subarray(named, valued));
      if (WANTED.test(name))
        found.push({ name, values: values(valued, nested), children: records(nested, end, depth + 1) });
      at = end;
    }
    return found;
  }
  return records(27, bytes.length, 0);
}
