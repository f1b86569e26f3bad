/** A file that the Studio has: one of the served folder's, or one that was dropped. */
export interface StudioFile {
  /** Inside the folder that is served, or that was dropped. */
  readonly path: string;
  readonly size: number;
  /** It changes whenever the file does. */
  readonly version: string;
  readonly inFolder?: boolean;
  /** A dropped file's contents, once they have been read. */
  copy?: Blob;
  read(): Promise<Blob>;
}

const KINDS = {
  character: /\.(?:glb|gltf|vrma?|fbx|bvh)$/i,
  characterFile: /\.character\.json$/i,
  controller: /\.(?:(?<!\.character\.)json|controller|overrideController)$/i,
  unity: /\.(?:meta|anim|mask|asset|blendtree|controller|overrideController|fbx)$/i,
  side: /\.(?:bin|png|jpe?g|webp|avif|gif|bmp)$/i,
};

/** Whether a path is that of a model or clips, a character's own file, a controller, what a Unity import reads, or a side file. */
export function isKind(kind: keyof typeof KINDS, path: string): boolean {
  return KINDS[kind].test(path);
}

/** Whether a path is that of a JSON file. */
export function isJson(path: string): boolean {
  return /\.json$/i.test(path);
}

/** Those of some files that are of a kind. */
export function ofKind(kind: keyof typeof KINDS, files: Iterable<StudioFile>): StudioFile[] {
  return [...files].filter(({ path }) => isKind(kind, path));
}

/** A file's name, without its folders. */
export function fileName({ path }: { path: string }): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A text that changes whenever any of these files does. */
export function stampOf(files: readonly StudioFile[]): string {
  return files.map(({ path, version }) => `${path} ${version}`).join('\n');
}
