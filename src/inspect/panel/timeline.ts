import type { AnyTransitionDefinition } from 'xstate';
import { element, setText } from './dom.js';
import { causeText, routeText } from './why-not.js';

/** How many entries the timeline keeps. */
const TIMELINE_LENGTH = 100;

/** How many of an entry's repeats a rewind can go back through, one by one. */
const MAX_REPEATS = 1000;

/** Something that happened other than a transition. */
export interface Remark {
  readonly kind: 'refused' | 'reset';
  readonly title: string;
  readonly detail: string;
}

interface Entry {
  readonly what: AnyTransitionDefinition | Remark;
  readonly prefix: string;
  /** The frames of its latest repeats. */
  readonly frames: number[];
  count: number;
  row?: HTMLElement;
}

function isSame(a: Entry['what'], b: Entry['what']): boolean {
  return a === b || ('kind' in a && 'kind' in b && a.title === b.title && a.detail === b.detail);
}

/** The latest things that happened, newest first. Recording is cheap; words and rows are made only when shown. */
export class Timeline {
  readonly list = element('ol', { class: 'timeline', 'data-empty': 'No transitions yet.' });
  private entries: Entry[] = [];
  private stale = false;

  /** A repeat of the newest entry is counted, so that something taken every frame does not flush the rest. */
  add(frame: number, what: Entry['what'], prefix: string): void {
    const last = this.entries.at(-1);
    if (last?.prefix === prefix && isSame(last.what, what)) {
      if (last.frames.push(frame) > 2 * MAX_REPEATS) last.frames.splice(0, MAX_REPEATS);
      last.count++;
    } else if (this.entries.push({ what, prefix, frames: [frame], count: 1 }) > TIMELINE_LENGTH) {
      this.entries.shift()?.row?.remove();
    }
    this.stale = true;
  }

  /** Forgets all that came after a frame. */
  rewind(frame: number): void {
    for (const entry of this.entries) {
      const { frames } = entry;
      entry.count -= frames.splice(frames.findLastIndex((each) => each <= frame) + 1).length;
      if (frames.length === 0) entry.row?.remove();
    }
    this.entries = this.entries.filter(({ frames }) => frames.length > 0);
    this.stale = true;
  }

  clear(): void {
    this.entries = [];
    this.list.replaceChildren();
  }

  show(): void {
    if (!this.stale) return;
    this.stale = false;
    for (const entry of this.entries) {
      const { what, prefix, frames, count } = entry;
      if (!entry.row) {
        const [kind, title, detail] =
          'kind' in what ? [what.kind, what.title, what.detail] : ['step', routeText(what), causeText(what)];
        const cells = [
          element('i'),
          ' ',
          element('b', {}, prefix + title),
          ' ',
          element('span', {}, detail),
          element('em'),
        ];
        entry.row = element('li', { 'data-kind': kind }, ...cells);
        this.list.prepend(entry.row);
      }
      setText(entry.row.children[0], String(frames.at(-1)));
      setText(entry.row.children[3], count > 1 ? ` ×${count}` : '');
    }
  }
}
