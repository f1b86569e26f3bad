import type { StudioFile } from './studio-file.js';

const MAX_FILES = 50_000;

/** Folders of a Unity or web project that hold only copies. */
const SKIPPED = /^(?:\..*|Library|Temp|node_modules)$/;

/** Those of a small drop are copied at once. A project's may come to gigabytes, and are copied when first needed. */
const COPY_AT_ONCE = { files: 500, bytes: 64 * 2 ** 20 };

/** A browser refuses to read a `File` that has changed on disk, so the Studio works from a copy. */
export function droppedFile(path: string, file: Blob, again?: () => Promise<Blob>): StudioFile {
  const copy = async (source: Blob): Promise<Blob> => new Blob([await source.arrayBuffer()]);
  const dropped: StudioFile = {
    path,
    size: file.size,
    version: `${Date.now()}-${Math.random()}`,
    async read() {
      try {
        dropped.copy ??= await copy(file).catch(async (error) => (again ? copy(await again()) : Promise.reject(error)));
        return dropped.copy as Blob;
      } catch (cause) {
        throw new Error('it has changed on disk since it was dropped. Drop it again.', { cause });
      }
    },
  };
  return dropped;
}

/** Takes copies of a drop's files now, if it is small. One that fails says so when it is used. */
export async function copyIfFew(files: readonly StudioFile[]): Promise<void> {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length <= COPY_AT_ONCE.files && bytes <= COPY_AT_ONCE.bytes)
    await Promise.allSettled(files.map((file) => file.read()));
}

/** The files chosen in a file input. */
export function chosenFiles(files: Iterable<File>): StudioFile[] {
  return [...files].map((file) => droppedFile(file.webkitRelativePath || file.name, file));
}

/** The files of a drop, with folders opened. Call it during the event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<StudioFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);

  const found: StudioFile[] = [];
  for (const entry of entries) {
    if (entry.isFile) {
      const open = (): Promise<File> =>
        new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push(droppedFile(entry.fullPath.slice(1), await open(), open));
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A reader gives a batch at a time, until an empty one.
    for (let more = true; more; ) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      entries.push(...batch.filter((child) => child.isFile || !SKIPPED.test(child.name)));
      if (entries.length > MAX_FILES) throw new Error('That folder holds over 50,000 files. Drop a smaller one.');
      more = batch.length > 0;
    }
  }
  return found;
}
