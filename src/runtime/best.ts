/** The first item with the highest score. */
export function best<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  let top = -Infinity;
  let winner: T | undefined;
  for (const item of items) {
    const value = score(item);
    if (value > top) [top, winner] = [value, item];
  }
  return winner;
}
