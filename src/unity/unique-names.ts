/** Hands out names that differ: the one asked for while it is free, then `Name (2)`, `Name (3)` and so on. */
export class UniqueNames {
  readonly #taken = new Set<string>();
  readonly #next = new Map<string, number>();
  readonly #reserved: ReadonlySet<string>;

  /** `reserved` are names that others will ask for, and that a numbered name must leave free. */
  constructor(reserved: Iterable<string> = []) {
    this.#reserved = new Set(reserved);
  }

  take(wanted: string): string {
    let name = wanted;
    let number = this.#next.get(wanted) ?? 2;
    while (this.#taken.has(name) || (name !== wanted && this.#reserved.has(name))) name = `${wanted} (${number++})`;
    this.#next.set(wanted, number);
    this.#taken.add(name);
    return name;
  }
}
