// Machines of one shape share one chart, and so the steps that XState has computed for it.

/** A chart that is shared. */
export interface Shared {
  /** Its outline. */
  readonly text: string;
  /** Its states and transitions, and how many times it has been asked for. */
  readonly weight: number;
  uses: number;
}

/** The states and transitions that remembered charts may have in all, which is about 15 MB. The newest is kept even if it has more. */
const MAX_WEIGHT = 4000;

/** A chart this small is worth keeping, even if only one machine has passed through it. */
const SMALL = 30;

const charts = new Map<string, Shared>();
let totalWeight = 0;

function forget({ text, weight }: Shared): void {
  if (charts.delete(text)) totalWeight -= weight;
}

/** The chart of an outline: the one that other machines have, or else a new one. */
export function sharedChart<TOutline, TChart extends Shared>(
  outline: TOutline,
  make: (outline: TOutline, text: string) => TChart,
): TChart {
  const text = JSON.stringify(outline);
  let chart = charts.get(text) as TChart | undefined;
  if (!chart) {
    chart = make(outline, text);
    totalWeight += chart.weight;
    for (const old of charts.values()) if (totalWeight > MAX_WEIGHT) forget(old);
    charts.set(text, chart);
  }
  chart.uses++;
  return chart;
}

/** Says that a machine has outgrown a chart. If no other has had it, it is not kept. */
export function outgrow(chart: Shared): void {
  if (chart.uses === 1 && chart.weight > SMALL) forget(chart);
}
