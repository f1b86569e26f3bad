import type { CharacterSource } from '../load/input.js';
import { type Character, LOAD_RULES, type LoadOptions, loadCharacter } from '../load/load-character.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { checkOptions } from '../runtime/options.js';
import { resourcesOf } from './resources.js';

/** The files of a character, and how they are loaded. */
export type Request = [source: CharacterSource, others?: readonly CharacterSource[], options?: LoadOptions];

const entries = new Map<string, CachedCharacter>();
const numbers = new WeakMap<object, number>();
let numbered = 0;

/** A URL is known by its text, and a file's contents by their identity. */
function nameOf(source: CharacterSource): unknown {
  if (Object(source) !== source || source instanceof URL) return String(source);
  const { name, bytes } = source as { name: string; bytes: unknown };
  const contents = (typeof bytes === 'object' && bytes) || (source as object);
  if (!numbers.has(contents)) numbers.set(contents, ++numbered);
  return [name, numbers.get(contents)];
}

/** The same text for requests that give the same character. It checks them, since one that is cached is not loaded. */
export function keyOf(...[source, others = [], options]: Request): string {
  if (!Array.isArray(others)) {
    const problem = `the second argument is ${quote(others)}. Pass an array of clip files, and any options after it.`;
    throw new FramechartError('BAD_ARGUMENT', `useCharacter: ${problem}`);
  }
  const { signal: _, ...rules } = LOAD_RULES;
  checkOptions('useCharacter', options, rules);
  return JSON.stringify([[source, ...others].map(nameOf), options?.unit, options?.bones]);
}

/** The key of a load whose loader is configured. One without its plugins will not do for a request that has them. */
const configured = (key: string): string => `${key} configured`;

/** One load, which every component that asks for the same files shares. */
export class CachedCharacter {
  private readonly settled: Promise<void>;
  private character: Character | undefined;
  private failure: [unknown] | undefined;
  private users = 0;
  private isCleared = false;

  constructor(request: Request) {
    this.settled = loadCharacter(...request).then(
      (character) => {
        this.character = character;
      },
      (error) => {
        this.failure = [error];
      },
    );
  }

  /** The character. Until it has come, this suspends the component. */
  read(): Character {
    if (this.character) return this.character;
    throw this.failure ? this.failure[0] : this.settled;
  }

  /** Counts a component in or out. */
  use(change: 1 | -1): void {
    this.users += change;
    this.free();
  }

  clear(): void {
    this.isCleared = true;
    this.free();
  }

  private free(): void {
    if (this.isCleared && this.users === 0 && this.character)
      for (const each of resourcesOf(this.character.model)) each.dispose();
  }
}

/** The load of a request, which starts now if there is none. */
export function cached(...request: Request): CachedCharacter {
  const plain = keyOf(...request);
  const key = request[2]?.configureGltf || entries.has(configured(plain)) ? configured(plain) : plain;
  const entry = entries.get(key) ?? new CachedCharacter(request);
  entries.set(key, entry);
  return entry;
}

/** Forgets a request's load. */
export function forget(...request: Request): void {
  const plain = keyOf(...request);
  for (const key of [plain, configured(plain)]) {
    entries.get(key)?.clear();
    entries.delete(key);
  }
}
