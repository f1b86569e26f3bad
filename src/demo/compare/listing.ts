/** The lines of a source file, from which the imports of types, the doc comments and the ends' blank lines are cut. */
export function linesOf(source: string): string[] {
  const code = source.replace(/\r/g, '').replace(/^import type .*\n|^\/\*\*[\s\S]*?\*\/\n/gm, '');
  return code.trim().split('\n');
}

/** For each line, whether it says something that no line of the other listing says. Lone brackets say nothing. */
export function differences(lines: readonly string[], other: readonly string[]): boolean[] {
  const known = new Set(other.map((line) => line.trim()));
  return lines.map((line) => /\w/.test(line) && !known.has(line.trim()));
}

/** The number of spaces before a line. */
export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** For each line, whether it belongs to a state: to its class, to a statement that wires it up, or to its config. */
export function linesOfState(lines: readonly string[], state: string): boolean[] {
  const opening = new RegExp(`^\\s*(class ${state} |const ${state} |${state}[.:]|\\w+\\.AddState\\('${state}')`, 'i');
  let depth: number | undefined;
  return lines.map((line) => {
    const indent = indentOf(line);
    if (depth !== undefined && (indent > depth || (indent === depth && /^\s*[)}\]]/.test(line)))) return true;
    depth = opening.test(line) ? indent : undefined;
    return depth !== undefined;
  });
}
