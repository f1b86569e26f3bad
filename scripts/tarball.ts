import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));

/** The path of the packed package. It is built and packed into `folder`, unless `FRAMECHART_TARBALL` names one that is ready. */
export function ensureTarball(folder: string): string {
  if (process.env.FRAMECHART_TARBALL) return resolve(process.env.FRAMECHART_TARBALL);
  execSync(`npm pack --pack-destination "${folder}"`, { cwd: checkout, stdio: 'pipe' });
  const { name, version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  return join(folder, `${name}-${version}.tgz`);
}
