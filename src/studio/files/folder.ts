// The folder that `framechart studio` serves, as the page reaches it.
import type { StudioFile } from './studio-file.js';

/** What is in the folder now. */
export interface Listing {
  /** The same for one folder on every run. */
  id: string;
  name: string;
  files: StudioFile[];
}

/** A file to write, in place of the one at `version`, or where there is none. */
export interface Write {
  path: string;
  contents: Blob;
  version?: string;
}

/** A folder to work in. */
export interface Folder {
  list(): Promise<Listing>;
  /** Writes all the files and gives their new versions. If one is not as expected, it writes none and gives its path. */
  write(files: readonly Write[]): Promise<string[] | string>;
  /** Calls `changed` whenever the folder may have. */
  watch(changed: () => void): void;
}

const POLL_MILLISECONDS = 500;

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

/** The folder of the server that the page came from. */
export const servedFolder: Folder = {
  async list() {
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
  },

  async write(files) {
    const parts = files.map(({ path, contents, version }) => ({ path, size: contents.size, version }));
    const [{ path, version }] = files;
    const isOne = files.length === 1;
    const response = await ask(isOne ? urlOf(path) : `files?parts=${encodeURIComponent(JSON.stringify(parts))}`, {
      method: 'PUT',
      headers: isOne && version ? { 'If-Match': `"${version}"` } : {},
      body: new Blob(files.map(({ contents }) => contents)),
    });
    return response.ok ? response.json() : response.text();
  },

  // It asks again and again: a browser has six connections to a host, and a stream for each tab would use them up.
  watch(changed) {
    let last: string | undefined;
    const poll = async (): Promise<void> => {
      const now = await ask('changes')
        .then((response) => response.text())
        .catch(() => undefined);
      if (now !== undefined && now !== last) changed();
      last = now;
      setTimeout(poll, POLL_MILLISECONDS);
    };
    void poll();
    addEventListener('focus', changed);
  },
};
