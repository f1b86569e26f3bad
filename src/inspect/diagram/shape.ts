/** An SVG element as plain data, so that one drawing serves both the page and a file. */
export interface Shape {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | number | undefined>>;
  readonly children: readonly (Shape | string)[];
}

/** The namespace of SVG's elements. */
export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

/** Makes a shape. Strings among the children are text. */
export function shape(tag: string, attributes: Shape['attributes'], children: Shape['children'] = []): Shape {
  return { tag, attributes, children };
}

/** A coordinate, with no more digits than can be seen. */
export function rounded(value: number): number {
  return Math.round(value * 10) / 10;
}

function attributesOf({ attributes }: Shape): [string, string][] {
  return Object.entries(attributes).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(typeof value === 'number' ? rounded(value) : value)]],
  );
}

/** XML has no way at all to write most control characters or half a surrogate pair. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[character]};`);
}

/** A shape as well-formed XML. */
export function toMarkup(item: Shape | string): string {
  if (typeof item === 'string') return escaped(item);
  const attributes = attributesOf(item).map(([name, value]) => ` ${name}="${escaped(value)}"`);
  const open = `<${item.tag}${attributes.join('')}`;
  if (item.children.length === 0) return `${open}/>`;
  const between = item.tag === 'svg' || item.attributes.class === 'chart' ? '\n' : '';
  return `${open}>${between}${item.children.map(toMarkup).join(between)}${between}</${item.tag}>`;
}

/** A shape as elements of `document`. Each one made is recorded in `made`. */
export function toElement(item: Shape, document: Document, made?: Map<Shape, SVGElement>): SVGElement {
  const element = document.createElementNS(SVG_NAMESPACE, item.tag);
  for (const [name, value] of attributesOf(item)) element.setAttribute(name, value);
  for (const child of item.children)
    element.append(typeof child === 'string' ? child : toElement(child, document, made));
  made?.set(item, element);
  return element;
}
