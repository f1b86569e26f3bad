// three.js's loader keeps its parsed file to itself, and the FBX parsers on npm unpack every mesh, so the few records
// that are needed are read here. This file does not import three.js, so that tools without it can use it.
import { decode } from '../controller/text/decode.js';

/** A line of an FBX file: its name, its values, and the lines nested in it. */
export interface FbxRecord {
  name: string;
  values: string[];
  children: FbxRecord[];
  /** A list of numbers as it is stored: text, or the bytes of a binary file from the letter of its type on. */
  array?: string | Uint8Array;
}

const DEEPEST = 4;
/** The records of the header, which are always read. */
const HEADER = /^(?:FBXHeaderExtension|OtherFlags|TCDefinition)$/;

/** What is nested in the first of the records that has this name. */
export function within(records: FbxRecord[], name: string): FbxRecord[] {
  return records.find((record) => record.name === name)?.children ?? [];
}

/** The number that an object's lines give to one of its properties, or NaN. */
export function setting(records: FbxRecord[], name: string): number {
  return Number(within(records, 'Properties70').find(({ values }) => values[0] === name)?.values[4]);
}

/** The units of time in a second. Since 2019 a file may choose a coarser one, by a `TCDefinition` other than 127. */
export function ticksASecond(top: FbxRecord[]): number {
  const flags = within(within(top, 'FBXHeaderExtension'), 'OtherFlags');
  const definition = flags.find(({ name }) => name === 'TCDefinition')?.values[0] ?? '127';
  return definition === '127' ? 46_186_158_000 : 141_120_000;
}

/** An object's name, less its class, which a binary file puts after it and a text file before. */
export function nameOf({ values: [, name = ''] }: FbxRecord): string {
  return name.includes('\0') ? name.split('\0')[0] : name.replace(/^\w+::/, '');
}

/** The records of a text file whose names are `wanted`. Others are passed over, with what they hold. None if it is cut short. */
export function textRecords(text: string, wanted: RegExp): FbxRecord[] {
  const top: FbxRecord = { name: '', values: [], children: [] };
  const open: (FbxRecord | undefined)[] = [top];
  for (const [, array, name, rest] of text.matchAll(/^[ \t]*(?:\}|a:([^}]*)\}|(\w+):(.*))/gm)) {
    const parent = open.at(-1);
    if (parent && array !== undefined) parent.array = array;
    if (name === undefined) open.pop();
    else {
      let record: FbxRecord | undefined;
      if (parent && (wanted.test(name) || HEADER.test(name))) {
        const values = rest.match(/"[^"]*"|[^\s,{]+/g) ?? [];
        record = { name, values: values.map((value) => value.replace(/^"|"$/g, '')), children: [] };
        parent.children.push(record);
      }
      if (rest.trimEnd().endsWith('{')) open.push(record);
    }
  }
  return open.length === 1 ? top.children : [];
}

/** As `textRecords`, for a binary file. Throws a RangeError where the file points outside itself. */
export function binaryRecords(bytes: Uint8Array, wanted: RegExp): FbxRecord[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // From FBX 7.5 on, the three numbers that start a record have 64 bits.
  const word = view.getUint32(23, true) >= 7500 ? 8 : 4;

  function contents(from: number, to: number): Pick<FbxRecord, 'values' | 'array'> {
    const values: string[] = [];
    for (let at = from; at < to; ) {
      const type = String.fromCharCode(view.getUint8(at++));
      if (type === 'S') values.push(decode(bytes.subarray(at + 4, at + 4 + view.getUint32(at, true))));
      else if (type === 'I') values.push(String(view.getInt32(at, true)));
      else if (type === 'L') values.push(String(view.getBigInt64(at, true)));
      else if (type === 'D') values.push(String(view.getFloat64(at, true)));
      else return { values, array: 'dfil'.includes(type) ? bytes.subarray(at - 1, to) : undefined };
      at += type === 'S' ? 4 + view.getUint32(at, true) : type === 'I' ? 4 : 8;
    }
    return { values };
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
      if (wanted.test(name) || HEADER.test(name))
        found.push({ name, ...contents(valued, nested), children: records(nested, end, depth + 1) });
      at = end;
    }
    return found;
  }
  return records(27, bytes.length, 0);
}
