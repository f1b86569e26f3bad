/** One thing that `loadCharacter` did to a file, or could not do. */
export interface ReportEntry {
  /**
   * - `renamed`: a clip or a node has another name than in its file.
   * - `retargeted`: a clip came from another rig.
   * - `unbound`: some of a clip's tracks move nothing in the model, and are left out.
   * - `converted`: the model was scaled to metres, or stood upright.
   * - `skipped`: something else is left out or missing, such as an empty clip, a texture or the model's mesh.
   */
  kind: 'renamed' | 'retargeted' | 'unbound' | 'converted' | 'skipped';
  file: string;
  /** The clip that it is about, by its name in `clips`. */
  clip?: string;
  /** The names of the unbound tracks. */
  tracks?: string[];
  /** All of this as a sentence. */
  message: string;
}

/** Adds an entry about one file to the report. `text` is its message, less the file's name. */
export type AddToReport = (
  kind: ReportEntry['kind'],
  text: string,
  about?: Pick<ReportEntry, 'clip' | 'tracks'>,
) => void;
