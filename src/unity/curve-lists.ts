import { Fields, onlyFields } from './fields.js';
import { lineAt } from './file-text.js';
import { count, MAX_CURVES, tooLarge } from './limits.js';
import type { UnityObject } from './unity-file.js';

/** One entry in a clip's list of curves. */
export interface CurveEntry {
  /** What it animates: `path`, and for a single number `attribute` and `classID`. */
  target: Fields;
  /** Parses its keys. */
  curve(): Fields;
}

/**
 * The entries of one of a clip's lists of curves, parsed one at a time: a clip can run to tens of megabytes, and its
 * keys are of no use until it is known what they animate.
 */
export function* curveEntries({ body, origin }: UnityObject, list: string): Generator<CurveEntry> {
  const head = new RegExp(`^( +)${list}:(.*)\\n`, 'm').exec(body);
  if (!head) return;
  const [, indent, inline] = head;
  let line = origin.line + lineAt(body, head.index);
  if (inline.trim() !== '') {
    const entries = Fields.parse(head[0], { ...origin, line: line - 1 }).list(list);
    for (const target of entries) yield { target, curve: () => target.child('curve') };
    return;
  }
  const rest = body.slice(head.index + head[0].length);
  const end = rest.search(new RegExp(`^${indent}\\w`, 'm'));
  const section = end === -1 ? rest : rest.slice(0, end);
  const dash = /^ *- /m.exec(section)?.[0];
  if (dash === undefined) return;
  const parts = section.split(new RegExp(`^${dash}`, 'm'), MAX_CURVES + 2);
  if (parts.length > MAX_CURVES + 1) {
    throw tooLarge(`${origin.file}, line ${line}: ${list} has more than the limit of ${count(MAX_CURVES)} curves.`);
  }
  for (const [index, part] of parts.entries()) {
    const here = { file: origin.file, line };
    line += lineAt(part, part.length) - 1;
    if (index === 0) continue;
    const yaml = ' '.repeat(dash.length) + part;
    yield {
      target: Fields.parse(onlyFields(yaml, ['path', 'attribute', 'classID']), here),
      curve: () => Fields.parse(yaml, here).child('curve'),
    };
  }
}
