import { element } from '../element.js';
import { indentOf, linesOfState } from './listing.js';

const TOKEN =
  /('[^']*')|\b(?:as|class|const|export|extends|from|function|import|interface|new|override|return|this)\b/g;

/** A listing whose long lines wrap under their own indent, with some lines marked and one state's lines lit. */
export class CodePane {
  readonly element: HTMLElement;
  private readonly rows: HTMLElement[];
  private state: string | undefined;

  constructor(
    private readonly lines: readonly string[],
    marked: readonly boolean[],
    label: string,
  ) {
    this.rows = lines.map((line, index) => {
      const row = element(marked[index] ? 'mark' : 'span', { class: 'compare-line' }, ...highlight(line));
      row.style.setProperty('--indent', String(indentOf(line)));
      return row;
    });
    const attributes = { class: 'compare-code', 'data-testid': 'source', role: 'group', 'aria-label': label };
    // Input leaves the arrows to an element with a tabindex that was reached by Tab.
    this.element = element('pre', { ...attributes, tabindex: '0' }, ...this.rows);
  }

  /** Lights a state's lines, and scrolls the first run of them into sight. */
  light(state: string): void {
    if (state === this.state) return;
    this.state = state;
    const lit = linesOfState(this.lines, state);
    for (const [index, row] of this.rows.entries()) row.classList.toggle('lit', lit[index]);
    const first = this.rows[lit.indexOf(true)];
    const last = this.rows[lit.indexOf(false, lit.indexOf(true)) - 1];
    if (!first || !last) return;
    const { scrollTop, clientHeight } = this.element;
    const bottom = last.offsetTop + last.offsetHeight;
    // Not scrollIntoView, which would move the whole page too.
    if (bottom > scrollTop + clientHeight)
      this.element.scrollTop = Math.min(first.offsetTop, bottom - clientHeight + 24);
    else if (first.offsetTop < scrollTop) this.element.scrollTop = first.offsetTop - 120;
  }
}

function highlight(line: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let done = 0;
  for (const { 0: token, 1: string, index } of line.matchAll(TOKEN)) {
    parts.push(line.slice(done, index), element('span', { class: string ? 'good' : 'keyword' }, token));
    done = index + token.length;
  }
  return [...parts, `${line.slice(done)}\n`];
}
