import { quote } from '../runtime/errors.js';

/** Where in a controller something is: a layer and, within it, the path of a state or sub-machine. */
export interface Place {
  layer?: string;
  path?: readonly string[];
}

/** Collects warnings. One that holds for many states of a layer is said once, naming them all. */
export class Warnings {
  readonly #groups = new Map<string, { layer?: string; states?: Set<string>; message: string }>();

  add({ layer, path }: Place, message: string): void {
    const inState = path !== undefined && path.length > 0;
    const key = JSON.stringify([layer, inState, message]);
    const group = this.#groups.get(key) ?? { layer, message, states: inState ? new Set<string>() : undefined };
    this.#groups.set(key, group);
    if (inState) group.states?.add(quote(path.join('/')));
  }

  list(): string[] {
    return [...this.#groups.values()].map(({ layer, states, message }) => {
      if (layer === undefined) return message;
      const within = states ? `, ${states.size > 1 ? 'states' : 'state'} ${[...states].join(', ')}` : '';
      return `Layer ${quote(layer)}${within}: ${message}`;
    });
  }
}

/** The first few of some names, and how many more there are. */
export function some(names: readonly string[]): string {
  const all = [...new Set(names)];
  return all.slice(0, 5).join(', ') + (all.length > 5 ? ` and ${all.length - 5} more` : '');
}
