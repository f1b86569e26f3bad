import type { BlendTree } from 'framechart/three';
import type { ReactNode } from 'react';
import type { AnyMotion, MotionAddress } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button, each, rounded } from '../fields.js';
import { type ClipMeasure, measureChild } from '../work/measures.js';

const FEET = ['Left', 'Right'];

/** A measured velocity's size, for reading. */
export function speedOf({ x, z }: ClipMeasure): number {
  return rounded(x === 0 ? z : Math.hypot(x, z), 3);
}

/** When each foot is down, as a row of bars for each. `place` gives the share of the row's width for a normalised time. */
export function Footfalls({
  measure,
  place = (time) => time,
}: {
  measure: ClipMeasure;
  place?(time: number): number;
}): ReactNode {
  return each(measure.footfalls, (spans, side) => {
    // The clip loops, so a bar may come in from the pass before or after.
    const bars = [-2, -1, 0, 1]
      .flatMap((pass) => spans.map((span) => span.map((time) => place(time + pass)).sort((a, b) => a - b)))
      .map((ends) => ends.map((end) => Math.max(0, Math.min(1, end))))
      .filter(([from, to]) => to > from);
    return (
      <div key={side} className={`studio-foot ${FEET[side].toLowerCase()}`}>
        {each(bars, ([from, to], index) => (
          <i
            key={index}
            title={`${FEET[side]} foot down`}
            style={{ left: `${100 * from}%`, width: `${100 * (to - from)}%` }}
          />
        ))}
      </div>
    );
  });
}

/** The key to the bars' colours. */
export function FootfallKey(): ReactNode {
  return (
    <small className="studio-foot-key">
      Foot down: <span className="left">left</span> <span className="right">right</span>
    </small>
  );
}

/** Each clip of a gait tree through one cycle of the tree, in the phase that it is played in. */
export function GaitLanes({ at, tree }: { at: MotionAddress; tree: BlendTree }): ReactNode {
  const { editor } = useStudio();
  return each<AnyMotion>(tree.children, (child, index) => {
    const measure = measureChild(editor.character.model, editor.fitting, tree, child);
    if (!measure) return undefined;
    const offset = measure.offset - Math.floor(measure.offset);
    const rate = measure.cycles * Math.sign(child.timeScale ?? 1);
    return (
      <Button
        key={index}
        className="studio-lane"
        title={`Open ${child.clip}`}
        aria-label={`Footfalls of ${child.clip}`}
        onPointerDown={(press) => press.stopPropagation()}
        onClick={() => editor.select({ kind: 'states', names: at.path.slice(-1), children: [...at.children, index] })}
      >
        <small>
          {child.clip}: {speedOf(measure) === 0 ? 'stays in place' : `${speedOf(measure)} a second`}
        </small>
        <Footfalls measure={measure} place={(time) => (time - offset) * rate} />
      </Button>
    );
  });
}
