import { Animator, type BlendTree, type Controller } from 'framechart/three';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { AnimationClip, Group, NumberKeyframeTrack } from 'three';
import * as edits from '../../controller/edits/index.js';
import { useLive, useStudio } from '../context.js';
import { arrowStep, each, followDrag, rounded } from '../fields.js';

type Placed = Exclude<BlendTree, { type: 'direct' | 'gait' }>;

const spotOf = ({ at }: { at: number | edits.Position }): edits.Position => (typeof at === 'number' ? [at, 0] : at);

/** Gives each child's weight at a point. It asks a real Animator, whose every clip moves a node of its own to 1. */
function weigher(tree: Placed): (point: readonly number[]) => number[] {
  const nodes = tree.children.map((_, index) => Object.assign(new Group(), { name: `n${index}` }));
  if (nodes.length === 0 || nodes.length > 200) return () => [];
  const clips = nodes.map(
    ({ name }) => new AnimationClip(name, 1, [new NumberKeyframeTrack(`${name}.position[x]`, [0], [1])]),
  );
  const children = tree.children.map(({ at }, index) => ({ at, clip: `n${index}` }));
  const blend = {
    type: tree.type,
    children,
    ...(tree.type === '1d' ? { parameter: 'x' } : { parameters: ['x', 'y'] }),
  } as BlendTree;
  const controller: Controller = {
    version: 1,
    parameters: { x: { type: 'float' }, y: { type: 'float' } },
    layers: [{ name: '', states: [{ name: '', blend }] }],
  };
  const animator = new Animator(new Group().add(...nodes), clips, controller, { onWarning: () => {} });
  return ([x, y = 0]) => {
    animator.setFloat('x', x);
    animator.setFloat('y', y);
    animator.update(0);
    return nodes.map(({ position }) => position.x);
  };
}

/** A tree's children where they stand, and the parameters as a point. Both can be dragged. */
export function BlendPlot({ at, tree }: { at: edits.MotionAddress; tree: Placed }): ReactNode {
  const { editor, player } = useStudio();
  const area = useRef<HTMLDivElement>(null);
  const axes = edits.parametersOf(tree);
  const isFlat = tree.type !== '1d';
  const spots = tree.children.map(spotOf);
  const weigh = useMemo(() => weigher(tree), [tree]);
  const point = useLive((live) => axes.map((name) => rounded(live.valueOf(name), 3)).join())
    .split(',')
    .map(Number);
  const weights = weigh(point);

  // The scale holds still while a child is dragged, or the child would run from the pointer.
  const [held, hold] = useState<number[][]>();
  const ranges =
    held ??
    [0, 1].map((axis) => {
      const values = [0, ...spots.map((spot) => spot[axis])];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const margin = (high - low) * 0.16 || 1;
      return [low - margin, high + margin];
    });
  const styleAt = ([x, y = 0]: readonly number[]): React.CSSProperties => {
    const share = (value: number, [low, high]: number[]): number =>
      100 * Math.max(0, Math.min(1, (value - low) / (high - low)));
    return { left: `${share(x, ranges[0])}%`, top: `${isFlat ? 100 - share(y, ranges[1]) : 45}%` };
  };
  const valueAt = (x: number, y: number): number[] =>
    [x, 1 - y].map(
      (share, axis) => Math.round(100 * (ranges[axis][0] + share * (ranges[axis][1] - ranges[axis][0]))) / 100,
    );
  const nudged = (from: readonly number[], event: React.KeyboardEvent): number[] | undefined => {
    const step = arrowStep(event);
    if (step) event.preventDefault();
    return (
      step &&
      [step[0], -step[1]].map((sign, axis) => rounded((from[axis] ?? 0) + sign * (event.shiftKey ? 0.5 : 0.1), 4))
    );
  };
  const setPoint = (values: readonly number[] | undefined): void => {
    if (!values) return;
    // The point says nothing unless this state is the one that plays.
    player.act((animator) => animator.crossFade(at.path, 0.2, { layer: at.layer }));
    for (const [axis, name] of axes.entries()) player.set(name, values[axis], 0);
  };
  const setChild = (index: number, spot: readonly number[] | undefined, gesture?: object): unknown => {
    const children =
      spot &&
      (tree.children as readonly edits.AnyMotion[]).with(index, {
        ...tree.children[index],
        at: isFlat ? [spot[0], spot[1]] : spot[0],
      });
    return children && editor.edit('Move child', (old) => edits.updateTree(old, at, { children }), { gesture });
  };
  const dragPoint = (event: React.PointerEvent): void =>
    followDrag(event, area.current as Element, (x, y) => setPoint(valueAt(x, y)), true);

  return (
    <div ref={area} className={`studio-plot${isFlat ? ' flat' : ''}`} onPointerDown={dragPoint}>
      <i className="axis x" style={{ top: styleAt([0, 0]).top }} />
      {isFlat && <i className="axis y" style={{ left: styleAt([0, 0]).left }} />}
      {each<edits.AnyMotion>(tree.children, (child, index) => {
        const name = child.clip ?? (child.blend ? 'Blend tree' : 'Nothing');
        const drag = (event: React.PointerEvent): void => {
          hold(ranges);
          addEventListener('pointerup', () => hold(undefined), { once: true });
          followDrag(event, area.current as Element, (x, y, gesture) => setChild(index, valueAt(x, y), gesture));
        };
        return (
          <button
            key={index}
            type="button"
            className="child"
            title={name}
            aria-label={`${name}, at ${spots[index].slice(0, axes.length)}, weight ${(weights[index] ?? 0).toFixed(2)}`}
            style={{ ...styleAt(spots[index]), '--weight': weights[index] ?? 0 } as React.CSSProperties}
            onPointerDown={drag}
            onKeyDown={(event) => setChild(index, nudged(spots[index], event))}
          >
            <span>{name.length > 12 ? `…${name.slice(-10).replace(/^.*[\s|](?=.{3})/, '')}` : name}</span>
          </button>
        );
      })}
      <button
        type="button"
        className="point"
        aria-label="Blend point"
        style={styleAt(point)}
        onKeyDown={(event) => setPoint(nudged(point, event))}
      />
      <small>{axes.map((name, axis) => `${name} ${point[axis]}`).join(', ')}</small>
    </div>
  );
}
