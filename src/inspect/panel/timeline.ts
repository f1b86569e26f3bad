import type { AnyTransitionDefinition } from 'xstate';
import { element, setText } from './dom.js';
import { causeText, routeText } from './why-not.js';

/** How many entries the timeline keeps. */
const TIMELINE_LENGTH = 100;

/** Something that happened other than a transition. */
export interface Remark {
  readonly kind: 'refused' | 'reset';
  readonly title: string;
  readonly detail: string;
}

interface Entry {
  readonly what: AnyTransitionDefinition | Remark;
  readonly prefix: string;
  frame: number;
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
      last.frame = frame;
      last.count++;
    } else if (this.entries.push({ what, prefix, frame, count: 1 }) > TIMELINE_LENGTH) {
      this.entries.shift()?.row?.remove();
    }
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
      const { what, prefix, frame, count } = entry;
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
      setText(entry.row.children[0], String(frame));
      setText(entry.row.children[3], count > 1 ? ` ×${count}` : '');
    }
  }
}
