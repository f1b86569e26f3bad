import { FramechartError } from 'framechart';
import { createMachine } from 'xstate';

/** Records calls by name. `take()` returns those since the last `take()`. */
export function recorder() {
  const calls: string[] = [];
  return {
    log:
      (name: string, result?: unknown) =>
      (..._args: unknown[]) => {
        calls.push(name);
        return result;
      },
    push: (name: string) => calls.push(name),
    take: () => calls.splice(0),
  };
}

/** A machine whose context holds the owner and the rest of the input. */
export function chart(config, implementations?) {
  return createMachine({ id: 'test', context: ({ input }) => ({ ...input }), ...config }, implementations);
}

/** What `run` throws. */
export function thrown(run: () => unknown) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

/** The code of the `FramechartError` that `run` throws. */
export function codeOf(run: () => unknown) {
  const error = thrown(run);
  if (error instanceof FramechartError) return error.code;
  throw error;
}

/** A seeded generator of numbers from 0 up to 1, with the usual choices. */
export function seeded(seed: number) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(next() * count);
  return {
    next,
    below,
    chance: (odds: number) => next() < odds,
    pick: <T>(list: readonly T[]) => list[below(list.length)],
  };
}
