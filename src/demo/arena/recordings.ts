import { download } from '../../studio/files/download.js';
import { isJson } from '../../studio/files/studio-file.js';
import { studioHint } from '../drops.js';
import type { Game } from './game.js';
import { checkSize, NotARecordingError, parseRecording, type Recording, RecordingError } from './sim/recording.js';
import { clockTime, type Tape, verify } from './sim/session.js';

/** Milliseconds of checking between two turns of the page's event loop. */
const SLICE = 25;

/** Saves and opens recordings. Both play the recording through first, in the background. */
export class Recordings {
  private latest = 0;

  constructor(
    private readonly game: Game,
    private readonly say: (message: string, bad?: boolean, ...more: (string | Node)[]) => void,
  ) {}

  /** Downloads the fight so far. */
  async save(): Promise<void> {
    const recording = this.game.session.record();
    try {
      if (!(await this.check(recording, ++this.latest))) return;
      download('arena-recording.json', `${JSON.stringify(recording)}\n`, 'application/json');
      this.say('Saved. Drop the file on this page to replay it.');
    } catch (error) {
      if (!(error instanceof RecordingError)) throw error;
      const cause = 'A recording cannot hold an inspector’s events or a click on an animator’s state';
      this.say(`Not saved. ${error.message} ${cause}: rewind to before it, and take over.`, true);
    }
  }

  /** Replays a file, or says why not and leaves the fight alone. */
  async open(file: File): Promise<void> {
    const turn = ++this.latest;
    try {
      checkSize(file.size);
      const tape = await this.check(parseRecording(new Uint8Array(await file.arrayBuffer())), turn);
      if (!tape) return;
      this.game.replay(tape);
      this.say(`Replaying ${file.name} (${clockTime(tape.controls.length)}). Any move takes over.`);
    } catch (error) {
      // What is wrong with a model or a picture as JSON is of no use to anyone.
      if (error instanceof NotARecordingError || !isJson(file.name))
        this.say(`${file.name} is not an Arena recording. `, true, ...studioHint());
      else this.say(`${file.name} was refused. ${(error as Error).message}`, true);
    }
  }

  /** Abandons any check that is running. */
  dispose(): void {
    this.latest++;
  }

  /** Gives no tape if a later call has taken its turn. */
  private async check(recording: Recording, turn: number): Promise<Tape | undefined> {
    const checking = verify(recording);
    let since = performance.now();
    while (turn === this.latest) {
      const { done, value } = checking.next();
      if (done) return value;
      if (performance.now() - since < SLICE) continue;
      this.say(`Checking the recording: ${Math.round(value * 100)}%`);
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    return undefined;
  }
}
