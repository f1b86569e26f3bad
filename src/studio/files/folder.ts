// The folder that `framechart studio` serves, as the page reaches it.
import type { StudioFile } from './studio-file.js';

/** What is in the folder now. */
export interface Listing {
  /** The same for one folder on every run. */
  id: string;
  name: string;
  files: StudioFile[];
}

const urlOf = (path: string): string => `files/${path.split('/').map(encodeURIComponent).join('/')}`;

async function ask(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause) => {
    throw new Error('the server does not answer. Run "npx framechart studio" again: your work is kept here.', {
      cause,
    });
  });
  if (response.ok || response.status === 412) return response;
  throw new Error(await response.text());
}

// Listings come often, and most files are as they were.
const known = new Map<string, StudioFile>();

/** Lists the folder. */
export async function listFolder(): Promise<Listing> {
  const listing: Listing = await (await ask('folder')).json();
  const files = listing.files.map(({ path, size, version }) => {
    if (known.get(path)?.version !== version) {
      let kept: Blob | undefined;
      const read = async (): Promise<Blob> => {
        const blob = kept ?? (await (await ask(urlOf(path))).blob());
        if (size < 2 ** 16) kept = blob;
        return blob;
      };
      known.set(path, { path, size, version, inFolder: true, read });
    }
    return known.get(path) as StudioFile;
  });
  return { ...listing, files };
}

/** Writes a file that is at `version`, or new. It gives the new version, or nothing if the file is not as expected. */
export async function writeToFolder(
  path: string,
  body: Blob,
  version: string | undefined,
): Promise<string | undefined> {
  if (path.split('/').some((part) => /^\.*$/.test(part))) throw new Error('give a name inside the folder.');
  const response = await ask(urlOf(path), {
    method: 'PUT',
    body,
    headers: version ? { 'If-Match': `"${version}"` } : {},
  });
  return response.ok ? response.headers.get('ETag')?.replaceAll('"', '') : undefined;
}

/** Calls `changed` whenever the folder may have. */
export function watchFolder(changed: () => void): void {
  new EventSource('changes').onmessage = changed;
  addEventListener('focus', changed);
}
