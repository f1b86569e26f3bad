import * as z from 'zod';
import { jsonText } from '../../../studio/files/json-text.js';
import { BUTTON, FULL_TILT } from './controls.js';

/** Steps between two of a recording's `checks`: one second. */
export const CHECK_EVERY = 60;
/** One hour. */
export const MAX_STEPS = 216_000;
/** More than an hour in which the controls change on every step, pretty-printed. */
export const MAX_BYTES = 32 * 1024 * 1024;

const FORMAT = 'framechart-arena';
const uint32 = z.int().min(0).max(0xffff_ffff);
const axis = z.int().min(-FULL_TILT).max(FULL_TILT);
const allButtons = Object.values(BUTTON).reduce((all: number, bit) => all | bit, 0);

const head = z.object({
  seed: uint32,
  inputs: z.array(z.unknown()).max(MAX_STEPS),
  requests: z.array(z.unknown()).max(MAX_STEPS),
  checks: z.array(z.unknown()).max(MAX_STEPS / CHECK_EVERY),
});
const run = z.tuple([z.int().min(1), axis, axis, z.int().min(0).max(allButtons)]);
const request = z.tuple([z.int().min(0), z.int().min(0), z.string().max(100)]);

/** A fight as data. docs/games/demo.md describes the format. */
export interface Recording {
  readonly format: typeof FORMAT;
  readonly version: 1;
  readonly seed: number;
  /** Runs of steps with the same controls. */
  readonly inputs: readonly (readonly [steps: number, x: number, y: number, buttons: number])[];
  /** States asked for in the panel. `chart` is an index of `Fight.charts`. */
  readonly requests: readonly (readonly [step: number, chart: number, state: string])[];
  /** The fight's fingerprint after each whole second. */
  readonly checks: readonly number[];
}

/** Why a recording was refused. */
export class RecordingError extends Error {
  override readonly name = 'RecordingError';
}

/** The file is JSON of another kind. */
export class NotARecordingError extends RecordingError {}

/** Throws if a file of this size is too large to be worth reading. */
export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new RecordingError(`It is larger than the limit of ${MAX_BYTES / 1024 / 1024} MB.`);
}

/** Reads a recording's file and checks its shape. Whether it replays is for `verify` to say. */
export function parseRecording(file: string | Uint8Array): Recording {
  checkSize(file.length);
  const json = parseJson(jsonText(file, (problem) => new RecordingError(`It ${problem}`)));
  if (json?.format !== FORMAT) {
    throw new NotARecordingError(`It is not an Arena recording: it has no "format": "${FORMAT}".`);
  }
  if (json.version !== 1) {
    const newer = typeof json.version === 'number' && json.version > 1;
    throw new RecordingError(
      newer ? `It is version ${json.version}, and this page reads version 1.` : 'Its version must be 1.',
    );
  }
  const lists = shaped(head, json, []);
  // Item by item, so that a list with a million faults is refused at its first.
  const inputs = lists.inputs.map((item, index) => shaped(run, item, ['inputs', index]));
  const requests = lists.requests.map((item, index) => shaped(request, item, ['requests', index]));
  const checks = lists.checks.map((item, index) => shaped(uint32, item, ['checks', index]));

  const steps = inputs.reduce((total, [count]) => total + count, 0);
  if (steps > MAX_STEPS) throw new RecordingError(`It has ${steps} steps, and the limit is ${MAX_STEPS} (one hour).`);
  const seconds = Math.floor(steps / CHECK_EVERY);
  if (checks.length !== seconds) {
    throw new RecordingError(`It has ${checks.length} checks for ${seconds} whole seconds of inputs.`);
  }
  const late = requests.findIndex(([step]) => step >= steps);
  if (late >= 0) throw new RecordingError(`requests[${late}] comes after the last step.`);
  return { format: FORMAT, version: 1, seed: lists.seed, inputs, requests, checks };
}

function parseJson(text: string): { format?: unknown; version?: unknown } | null {
  if (text === '') throw new RecordingError('The file is empty.');
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new RecordingError(`It is not JSON (${(cause as Error).message}).`, { cause });
  }
}

function shaped<Value>(schema: z.ZodType<Value>, value: unknown, path: PropertyKey[]): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new RecordingError(`${z.core.toDotPath([...path, ...issue.path])}: ${issue.message}.`);
}
