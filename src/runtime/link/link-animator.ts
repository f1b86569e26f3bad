import { type Chart, familyOf } from '../chart/chart.js';
import { lineOf } from '../chart/tree.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote } from '../errors.js';
import { type Animated, LINK } from './animator-adapter.js';
import type { AnimatorLink } from './animator-link.js';

const seen = new WeakSet<Chart>();

/** Warns, once for each chart, if it plays a clip and waits for its end. */
function warnOfNoAnimator(chart: Chart): void {
  if (seen.has(chart)) return;
  seen.add(chart);
  const node = [...chart.states.keys()].find(
    (each) => each.meta?.play && lineOf(each).some(({ transitions }) => transitions.has('clip.end')),
  );
  if (node) console.warn(`${chart.where(node)}: "clip.end" will never come. Pass the option "animator".`);
}

/** Gives a machine that has yet to start its animator, if there is one. It is for the caller to claim it. */
export function linkAnimator(engine: Engine, animator: Animated | undefined): AnimatorLink | undefined {
  const { chart } = engine.configuration;
  if (animator === undefined) {
    for (const each of familyOf(chart)) warnOfNoAnimator(each);
    return undefined;
  }
  const link = (animator as { [LINK]?(engine: Engine): AnimatorLink })?.[LINK]?.(engine);
  if (!link)
    throw new FramechartError('BAD_ARGUMENT', `The option "animator" is ${quote(animator)}. Pass an Animator.`);
  link.check(chart);
  Object.assign(engine.needExtras(), { link, clips: link.addMachine(engine, '') });
  return link;
}
