import { FramechartError } from '../runtime/errors.js';

/** The error for a file that cannot be loaded. `problem` is one or more sentences, starting with "it". */
export function fileError(name: string, problem: string, cause?: unknown): FramechartError {
  return new FramechartError('BAD_MODEL_FILE', `${name}: ${problem}`, { cause });
}

/** A loader's own failure speaks of its variables, not of the file, so it is only quoted. */
export function damaged(name: string, format: string, error: unknown): FramechartError {
  if (error instanceof FramechartError) return error;
  const { message, error: reason } = Object(error);
  return fileError(name, `it is damaged, or not ${format}. Export it again. (${message ?? reason ?? error})`, error);
}

/** The error for a file whose end is missing. */
export function cutShort(name: string): FramechartError {
  return fileError(name, 'it is cut short. Copy, download or export it again.');
}
