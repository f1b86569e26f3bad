// A .meta counts a clip's start and end in frames, and never says how many make a second: only the FBX does.
// three.js's loader drops that setting.
import { decode } from '../controller/text/decode.js';
import {
  binaryRecords,
  type FbxRecord,
  nameOf,
  setting,
  textRecords,
  ticksASecond,
  within,
} from '../load/fbx-records.js';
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

/** By `TimeMode`. The first is the default, and 14 is `CustomFrameRate`. */
const RATES = [
  ...[30, 120, 100, 60, 50, 48, 30, 30, 30 / 1.001, 30 / 1.001, 25, 24, 1000, 24 / 1.001],
  ...[undefined, 96, 72, 60 / 1.001, 120 / 1.001],
];

/** The records that are read. All others are passed over, with what they hold. */
const WANTED = /^(?:GlobalSettings|Objects|AnimationStack|Properties70|P|Connections|C)$/;

/** The frame rate and the takes of an FBX, binary or text. `file` starts the message if it cannot be read. */
export function fbxTakes(contents: FileContents, file: string): FbxTakes {
  const top = recordsOf(contents, file);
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
      .map((stack) => ({
        name: nameOf(stack),
        start: (setting(stack.children, 'LocalStart') || 0) / ticksASecond(top),
        stop: (setting(stack.children, 'LocalStop') || 0) / ticksASecond(top),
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
    return textRecords(typeof contents === 'string' ? contents : decode(contents), WANTED);
  }
  if (typeof contents === 'string') throw badFile(`${file} is binary, and was read as text. Pass its bytes.`);
  try {
    return binaryRecords(contents, WANTED);
  } catch (cause) {
    throw badFile(`${file} is cut short or damaged.`, cause);
  }
}
