/** Makes an element. Strings among the children are text, never markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Makes a button. `name` is its tooltip and spoken name, where its content does not say enough. */
export function button(
  content: Node | string,
  press: () => void,
  signal: AbortSignal,
  name?: string,
): HTMLButtonElement {
  const made = element(
    'button',
    name ? { type: 'button', title: name, 'aria-label': name } : { type: 'button' },
    content,
  );
  made.addEventListener('click', press, { signal });
  return made;
}

/** Sets text only if it differs, so that a quiet frame gives the browser nothing to do. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Sets an attribute only if it differs. `undefined` removes it. */
export function setAttribute(target: Element, name: string, value: string | undefined): void {
  if (value === undefined) target.removeAttribute(name);
  else if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

/** Fills part of an element's background, from 0 to 1. */
function setFill(target: HTMLElement, fraction: number): void {
  const fill = `${Math.round(Math.min(1, Math.max(0, fraction || 0)) * 100)}%`;
  if (target.style.getPropertyValue('--fill') !== fill) target.style.setProperty('--fill', fill);
}

/** One row of a list: two texts, a kind that colours it, and how much of it is filled. */
export interface Line {
  readonly left: string;
  readonly right: string;
  readonly kind?: string;
  readonly fill?: number;
}

/** Makes a list show these lines, touching only what has changed. */
export function setLines(list: HTMLElement, lines: readonly Line[]): void {
  while (list.children.length > lines.length) list.lastElementChild?.remove();
  lines.forEach(({ left, right, kind, fill = 0 }, index) => {
    const row = (list.children[index] ??
      list.appendChild(element('li', {}, element('b'), ' ', element('span')))) as HTMLElement;
    setText(row.children[0], left);
    setText(row.children[1], right);
    setAttribute(row, 'data-kind', kind);
    setFill(row, fill);
  });
}
