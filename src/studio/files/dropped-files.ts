/** A file that the user gave, with its path inside the folder that they dropped. */
export interface DroppedFile {
  path: string;
  file: File;
}

const MAX_FILES = 50_000;

/** Folders of a Unity or web project that hold only copies. */
const SKIPPED = /^(?:\..*|Library|Temp|node_modules)$/;

/** The files chosen in a file input. */
export function chosenFiles(files: Iterable<File>): DroppedFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** The files of a drop, with folders opened. Call it during the event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<DroppedFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);

  const found: DroppedFile[] = [];
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push({ path: entry.fullPath.slice(1), file });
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
