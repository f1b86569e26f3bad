/** A file's contents. Bytes may be UTF-8 or UTF-16, with or without a byte order mark. */
export type FileContents = string | Uint8Array;

/** A file's contents, or a way to get them. */
export type Asset = FileContents | (() => FileContents);

/** What `importController` may be told besides the controller's own text. */
export interface ImportOptions {
  /**
   * Files of the Unity project, as `[file name, contents]` pairs (an array or a Map), or as an object by file name.
   * Clips come from `.anim` and `.meta` files, frame rates from `.fbx` files, masks from `.mask` files, and whatever
   * else is kept outside the controller from `.asset`, `.blendtree`, `.controller` and `.overrideController` files.
   * Each of those is found through its `.meta`, whose name is its own with `.meta` added. Only what the controller
   * refers to is parsed. Contents may be a function that reads the file, which is called only if it is needed.
   */
  assets?: Iterable<readonly [name: string, contents: Asset]> | Readonly<Record<string, Asset>>;
  /**
   * Plays models' clips from their own takes, named as `loadCharacter` names them, with each of Unity's cuts as a
   * `range`. With false, you supply one clip for each of Unity's, under its name. By default it is true for a model
   * that has a clip which is part of a take, if its FBX is among the assets, and for all if `frameRate` is given.
   */
  cuts?: boolean;
  /** Frames a second, for the cuts of a model whose FBX is not among the assets or does not say. */
  frameRate?: number;
  /**
   * Your names for the clips. A key is the name that a clip would get otherwise, or Unity's reference to it:
   * `<guid>` or `<guid>:<fileID>`.
   */
  clips?: Readonly<Record<string, string>>;
}
