import type { CharacterSource } from '../load/input.js';
import type { Character, LoadOptions } from '../load/load-character.js';
import { type CachedCharacter, cached, forget, keyOf } from './character-cache.js';
import { resourcesOf } from './resources.js';
import { useKept } from './use-kept.js';
import { type Lifetime, useLifetime } from './use-lifetime.js';

/** Options of `useCharacter`. Components share a load, so none of them can abort it. */
export type UseCharacterOptions = Omit<LoadOptions, 'signal'>;

function mount(entry: CachedCharacter): Lifetime & { readonly character: Character } {
  const shared = entry.read();
  const model = shared.clone();
  // A copy has its own skeletons, and an avatar some materials too. react-three-fiber never disposes of a primitive.
  const common = resourcesOf(shared.model);
  const own = [...resourcesOf(model)].filter((each) => !common.has(each));
  return {
    character: { ...shared, model },
    begin: () => entry.use(1),
    end() {
      for (const each of own) each.dispose();
      entry.use(-1);
    },
  };
}

/**
 * `loadCharacter`, through Suspense. The files are loaded once. Each component gets a `model` of its own, which shares
 * its geometry, materials and clips with the others. A file that cannot be used throws to the nearest error boundary.
 */
export function useCharacter(
  source: CharacterSource,
  others?: readonly CharacterSource[],
  options?: UseCharacterOptions,
): Character {
  const mounted = useKept(() => mount(cached(source, others, options)), [keyOf(source, others, options)]);
  useLifetime(mounted);
  return mounted.character;
}

/** Starts loading now. A failure is kept for the component that asks. */
useCharacter.preload = (
  source: CharacterSource,
  others?: readonly CharacterSource[],
  options?: UseCharacterOptions,
): void => void cached(source, others, options);

/** Forgets a load or its failure, and frees its GPU memory once no mounted component shows it. */
useCharacter.clear = (
  source: CharacterSource,
  others?: readonly CharacterSource[],
  options?: UseCharacterOptions,
): void => forget(source, others, options);
