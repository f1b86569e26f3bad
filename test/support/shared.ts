import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../../../shared/', import.meta.url));

/** The path of third-party test material kept beside the checkout, or undefined, said aloud, when it is absent. */
export function sharedPath(relative: string): string | undefined {
  if (existsSync(folder + relative)) return folder + relative;
  console.warn(`Skipped: the tests that read ../shared/${relative}, which is not here.`);
  return undefined;
}
