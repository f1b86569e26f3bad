/**
 * A key for a state with any name, safe in an XState config, unlike those `taken` by its siblings.
 * A plain name is its own key. Put the name itself in `meta.label`, which diagrams show.
 */
export function stateKey(name: string, taken: { has(key: string): boolean }): string {
  // XState reads these characters in ids, targets and event names, and looks keys up on plain objects.
  let key = name.replace(/[.#\\*]/g, '_');
  while (key === '' || key in Object.prototype || taken.has(key)) key += '_';
  return key;
}
