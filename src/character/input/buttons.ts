interface Change {
  readonly source: string;
  readonly button: string;
  readonly down: boolean;
  readonly time: number;
}

/** Two taps may wait their turn. More would play on long after the player has stopped. */
const MAX_WAITING = 4;

/** Presses and releases, queued as they happen and read a frame at a time, so that every press lasts a frame. */
export class Buttons {
  private readonly held = new Map<string, string>();
  private readonly pressed = new Set<string>();
  private changes: Change[] = [];

  /** Queues a change. A `source` is one physical key or finger: a button is held while any of its sources is. */
  set(source: string, button: string, down: boolean, time: number): void {
    const waiting = this.changes.filter((change) => change.source === source);
    if (down === (waiting.at(-1)?.down ?? this.held.has(source))) return;
    const last = waiting.at(-1);
    // A change undoes the one before it, so dropping both leaves the source as it should be.
    if (last && waiting.length >= MAX_WAITING && down) this.changes.splice(this.changes.indexOf(last), 1);
    else this.changes.push({ source, button, down, time });
  }

  /** Starts a frame, with the changes made up to `until`. */
  update(until: number): void {
    if (this.pressed.size > 0) this.pressed.clear();
    if (this.changes.length > 0) this.applyChanges(until);
  }

  /** Apart from `update`, or its closure would cost a quiet frame an allocation. */
  private applyChanges(until: number): void {
    const deferred = new Set<string>();
    this.changes = this.changes.filter(({ source, button, down, time }) => {
      if (time > until || deferred.has(source)) return true;
      if (down) {
        this.held.set(source, button);
        this.pressed.add(button);
        deferred.add(source);
      } else this.held.delete(source);
      return false;
    });
  }

  /** Whether it is down in this frame. */
  isHeld(button: string): boolean {
    if (this.held.size > 0) for (const held of this.held.values()) if (held === button) return true;
    return false;
  }

  /** Whether it went down in this frame. */
  wasPressed(button: string): boolean {
    return this.pressed.has(button);
  }

  /** Lets go of everything, and forgets what was waiting. */
  releaseAll(): void {
    this.held.clear();
    this.changes = [];
  }
}
