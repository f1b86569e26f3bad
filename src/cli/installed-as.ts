import { readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';

/** What npm takes from somewhere other than its registry: a path, a URL, `user/repo`, or another package's alias. */
const NOT_A_RANGE = /[:/]|\.(tgz|tar|tar\.gz)$/;
const PATH = /^(?:file:|(?=[./]|[a-z]:[\\/]|[^:]*\.(?:tgz|tar|tar\.gz)$))/i;

/** A JSON file's contents, or nothing if it cannot be read. */
function readJson(path: string): Record<string, Record<string, unknown> | undefined> {
  try {
    return Object(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return {};
  }
}

/**
 * The dependency that installs the package in the folder `root` again, from where it came: a registry, a tarball, git
 * or a folder. npx's cache is a project like any other, with a package.json of its own.
 */
export function installedAs(root: string, version: string): string {
  // Node follows links, so a folder that was linked is seen where it really is.
  const at = root.indexOf(`${sep}node_modules${sep}`);
  if (at < 0) return `file:${resolve(root)}`;
  const project = root.slice(0, at + 1);
  const { dependencies, devDependencies } = readJson(join(project, 'package.json'));
  const asked = String(dependencies?.framechart ?? devDependencies?.framechart ?? '');
  // After `--no-save`, or in a workspace, only npm's own record knows. It gives a registry's package a URL too.
  const { packages } = readJson(join(project, 'node_modules/.package-lock.json'));
  const recorded = /^(file:|git).*/s.exec(Object(packages?.['node_modules/framechart']).resolved)?.[0];
  const spec = NOT_A_RANGE.test(asked) && !asked.startsWith('catalog:') ? asked : recorded;
  if (!spec) return `^${version}`;
  return PATH.test(spec) ? `file:${resolve(project, spec.replace(PATH, ''))}` : spec;
}
