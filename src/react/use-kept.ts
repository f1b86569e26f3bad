import { useState } from 'react';

/**
 * What `make` gives, for as long as `keys` stay the same. Unlike `useMemo`, it is never forgotten: Fast Refresh
 * computes every memo again, and keeps state.
 */
export function useKept<T>(make: () => T, keys: readonly unknown[]): T {
  const [kept, keep] = useState(() => ({ value: make(), keys }));
  if (keys.every((key, index) => Object.is(key, kept.keys[index]))) return kept.value;
  const value = make();
  keep({ value, keys });
  return value;
}
