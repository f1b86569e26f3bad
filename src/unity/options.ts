/** A file's contents. Bytes may be UTF-8 or UTF-16, with or without a byte order mark. */
export type FileContents = string | Uint8Array;

/** What `importController` may be told besides the controller's own text. */
export interface ImportOptions {
  /**
   * Files of the Unity project, as `[file name, contents]` pairs (an array or a Map), or as an object by file name.
   * Clip names, loop flags and events come from `.meta` and `.anim` files, masks from `.mask` files, and blend trees
   * or state machines kept outside the controller from `.asset`, `.blendtree` and `.controller` files. Each of
   * those is found through its `.meta`, whose name is its own with `.meta` added. Only what the controller refers
   * to is parsed.
   */
  assets?: Iterable<readonly [name: string, contents: FileContents]> | Readonly<Record<string, FileContents>>;
  /**
   * Your names for the clips. A key is the name that a clip would get otherwise, or Unity's reference to it:
   * `<guid>` or `<guid>:<fileID>`.
   */
  clips?: Readonly<Record<string, string>>;
}
