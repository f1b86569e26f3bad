import { FramechartError } from '../runtime/errors.js';

/** The most characters (or bytes, when given bytes) that one file may hold. */
export const MAX_FILE_SIZE = 64 * 1024 * 1024;

/** The most characters of one object that are parsed as YAML. Each of a clip's curves counts as an object. */
export const MAX_OBJECT_SIZE = 16 * 1024 * 1024;

/** The most values that are parsed of one object, counting brackets, commas, dashes and colons. */
export const MAX_OBJECT_VALUES = 500_000;

/** The same for one file. */
export const MAX_FILE_VALUES = 4_000_000;

/** The most bytes of an FBX in text. One in binary may have any size, since most of it is stepped over. */
export const MAX_TEXT_FBX_SIZE = 128 * 1024 * 1024;

/** The most curves in one of a clip's lists. */
export const MAX_CURVES = 20_000;

/** The most keys that are made for all the clips of one import. */
export const MAX_KEYS = 2_000_000;

/** The most objects that one file may hold. */
export const MAX_OBJECTS = 200_000;

/** The deepest nesting of YAML lists and maps. Unity's own files reach about 10. */
export const MAX_YAML_DEPTH = 32;

/** JSON has no infinity, and no float of Unity's is larger than this. */
export const FLOAT_MAX = 3.4028235e38;

/** The error for input past a limit. */
export function tooLarge(message: string): FramechartError {
  return new FramechartError('LIMIT_EXCEEDED', message);
}

/** A count as messages show it. */
export function count(value: number): string {
  return value.toLocaleString('en-US');
}

/** The deepest nesting of sub-machines, and of blend trees. */
export const MAX_NESTING = 16;

/** The most states, transitions, conditions, motions and events, with a shared one counted wherever it is used. */
export const MAX_PARTS = 200_000;
