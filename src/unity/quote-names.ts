// Unity's writer is looser than YAML. It may leave `Hit: left`, `[Old]` or `Jump #2` unquoted, and it closes a quoted
// text that ends in a line break at column 0. Both are put right here, before the YAML library sees them.

const NAME_KEYS = [
  'm_Name',
  'm_Tag',
  'm_Path',
  'm_ConditionEvent',
  'm_(?:Speed|Time|Mirror|CycleOffset|Blend|DirectBlend)Parameter',
  'm_BlendParameterY',
  'functionName',
  'data',
  'name',
  'takeName',
  'path',
  'attribute',
  'motionNodeName',
  'second',
  '-?\\d+',
];
const NAME_LINE = new RegExp(`^( *(?:- )?)(${NAME_KEYS.join('|')}): +(?=\\S)`);
const MAX_LINES = 100;

/** YAML in which every name is quoted, with each line still at its number. */
export function quoteNames(yaml: string): string {
  const lines = yaml.split('\n');
  for (let at = 0; at < lines.length; at++) {
    const match = NAME_LINE.exec(lines[at]);
    if (!match) {
      // The second half of a wrapped reference may be indented less than YAML 1.2 asks.
      const brace = lines[at].endsWith(',') ? lines[at].indexOf('{') : -1;
      if (brace !== -1 && brace < 200 && at + 1 < lines.length) lines[at + 1] = ' '.repeat(brace) + lines[at + 1];
      continue;
    }
    const [start, indent, key] = match;
    const value = lines[at].slice(start.length);
    // These two keys also hold the halves of Unity's maps.
    if ((key === 'second' || key === 'data') && /^(?:\[\]\s*$|\[?\{)/.test(value)) continue;

    const closing = closingLine(lines, at, value);
    if (closing !== undefined) {
      for (; at < closing; at++) lines[at + 1] = ' '.repeat(indent.length + 1) + lines[at + 1];
      continue;
    }
    // A long name is folded onto lines that are indented further.
    const first = at;
    const parts = [trimSpaces(value)];
    while (at + 1 < lines.length && lines[at + 1].search(/[^ ]/) > indent.length) {
      parts.push(trimSpaces(lines[++at]));
      lines[at] = '';
    }
    lines[first] = start + JSON.stringify(parts.join(' '));
  }
  return lines.join('\n');
}

/** Unlike `trim`, this keeps an ideographic space, which is part of a name. */
function trimSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end).replace(/^ +/, '');
}

/** The line at whose end a quoted value closes, or undefined when the value is not a whole quoted text. */
function closingLine(lines: string[], first: number, value: string): number | undefined {
  const mark = value[0];
  if (mark !== "'" && mark !== '"') return undefined;
  for (let at = first; at < Math.min(lines.length, first + MAX_LINES); at++) {
    if (at > first && /^ *(?:- )?m_\w+:/.test(lines[at])) return undefined;
    const line = at === first ? value.slice(1) : lines[at];
    for (let column = 0; column < line.length; column++) {
      if (mark === '"' ? line[column] === '\\' : line.startsWith("''", column)) column++;
      else if (line[column] === mark) return line.slice(column + 1).trim() === '' ? at : undefined;
    }
  }
  return undefined;
}
