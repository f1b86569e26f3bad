/** A function of one object that works out each answer once. The object must not change. */
export function memoised<TKey extends object, TValue>(compute: (key: TKey) => TValue): (key: TKey) => TValue {
  const known = new WeakMap<TKey, TValue>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as TValue;
  };
}
