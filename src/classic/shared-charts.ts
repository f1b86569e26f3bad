// Machines of one shape share one chart, and so the steps that XState has computed for it.

/** A chart that is shared. */
export interface Shared {
  /** Its outline. */
  readonly text: string;
  /** Its states and transitions, and how many times it has been asked for. */
  readonly weight: number;
  uses: number;
}

/** The states and transitions that remembered layouts may have in all, which is about 15 MB. */
const MAX_WEIGHT = 4000;

/** A layout this small is worth keeping, even if only one machine has passed through it. */
const SMALL = 30;

const layouts = new Map<string, Shared>();
let totalWeight = 0;

function forget({ text, weight }: Shared): void {
  if (layouts.delete(text)) totalWeight -= weight;
}

/** The layout of an outline: the one that other machines have, or else a new one. */
export function sharedChart<TOutline, TLayout extends Shared>(
  outline: TOutline,
  make: (outline: TOutline, text: string) => TLayout,
): TLayout {
  const text = JSON.stringify(outline);
  let layout = layouts.get(text) as TLayout | undefined;
  if (!layout) {
    layout = make(outline, text);
    totalWeight += layout.weight;
    for (const old of layouts.values()) if (totalWeight > MAX_WEIGHT) forget(old);
    layouts.set(text, layout);
  }
  layout.uses++;
  return layout;
}

/** Says that a machine has outgrown a layout. If no other has had it, it is not kept. */
export function outgrow(layout: Shared): void {
  if (layout.uses === 1 && layout.weight > SMALL) forget(layout);
}
