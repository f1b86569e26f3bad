import { element } from '../element.js';

const IMPORTS = /^(?:import [^;]*;\s*)+/;
const TOKEN =
  /(\/\/.*|\/\*[\s\S]*?\*\/)|('(?:\\.|[^'\\\n])*'|`[^`]*`)|\b(?:abstract|class|const|constructor|else|enum|export|extends|for|from|function|if|import|interface|let|new|override|private|readonly|return|super|this|throw|type)\b/g;

/** The text of some source files, from below their imports, with a picker. */
export function sourceViewer(files: Record<string, string>): HTMLElement {
  const picker = element(
    'select',
    { 'aria-label': 'Source file' },
    ...Object.keys(files).map((name) => element('option', {}, name)),
  );
  const text = element('pre', { 'data-testid': 'source' });
  const show = (): void => {
    text.replaceChildren(...highlight(files[picker.value].replace(IMPORTS, '')));
    text.scrollTo(0, 0);
  };
  picker.addEventListener('change', show);
  show();
  return element('div', { class: 'compare-pane' }, element('header', {}, element('h3', {}, 'Source'), picker), text);
}

function highlight(source: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let done = 0;
  for (const { 0: token, 1: comment, 2: string, index } of source.matchAll(TOKEN)) {
    parts.push(
      source.slice(done, index),
      element('span', { class: comment ? 'muted' : string ? 'good' : 'keyword' }, token),
    );
    done = index + token.length;
  }
  return [...parts, source.slice(done)];
}
