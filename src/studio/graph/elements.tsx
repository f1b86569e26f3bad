// The boxes and arrows, as React Flow draws them.
import { type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { BOX } from './arrange.js';
import type { Shape } from './scene.js';

/** A shape, with what the checker says of it. */
export type ShapeNode = Node<Omit<Shape, 'position' | 'id'> & { remark: string; severity: string }>;

/** An arrow. `look` holds its class names, and `paired` says that another comes the opposite way. */
export type ArrowEdge = Edge<{ look: string; count: number; paired: boolean; text: string; remark: string }>;

/** Both at the box's centre, given so that React Flow need not measure hundreds of boxes. */
export const HANDLES = (['source', 'target'] as const).map((type) => ({
  type,
  position: Position.Top,
  x: BOX.width / 2,
  y: BOX.height / 2,
  width: 0,
  height: 0,
}));

const ShapeView = memo(
  ({ data: { kind, name, caption, isDefault, remark, severity } }: NodeProps<ShapeNode>): ReactNode => (
    <div
      className={`studio-shape ${kind}${isDefault ? ' default' : ''}`}
      data-state={kind === 'state' || kind === 'machine' ? name : undefined}
      data-box={kind}
      title={name}
    >
      <b className={name.length > 17 ? 'long' : undefined}>{name}</b>
      {caption && <small>{caption}</small>}
      {remark && (
        <span className={`studio-badge ${severity}`} title={remark}>
          {severity === 'info' ? 'i' : '!'}
        </span>
      )}
      <Handle type="target" position={Position.Top} className="studio-centre" isConnectable={false} />
      <Handle type="source" position={Position.Top} className="studio-centre" isConnectable={false} />
      {kind !== 'exit' && kind !== 'parent' && (
        <span className="studio-port nodrag nopan" title="Drag to make a transition" />
      )}
    </div>
  ),
  (before, after) => before.data === after.data,
);

const ArrowView = memo(
  ({ source, target, sourceX, sourceY, targetX, targetY, data }: EdgeProps<ArrowEdge>): ReactNode => {
    const { look, count, paired, text, remark } = data as NonNullable<typeof data>;
    const isLoop = source === target;
    const angle = isLoop ? 0 : Math.atan2(targetY - sourceY, targetX - sourceX);
    // Each keeps to its own right, so that a way there and a way back lie side by side.
    const [dx, dy] = [-Math.sin(angle), Math.cos(angle)].map((part) => (paired && !isLoop ? 8 * part : 0));
    const path = isLoop
      ? `M${sourceX - 30} ${sourceY}v32q0 10 10 10h40q10 0 10-10v-32`
      : `M${sourceX + dx} ${sourceY + dy}L${targetX + dx} ${targetY + dy}`;
    const [x, y] = isLoop ? [sourceX, sourceY + 42] : [(sourceX + targetX) / 2 + dx, (sourceY + targetY) / 2 + dy];
    const isSteep = Math.abs(Math.sin(angle)) > 0.6;
    const side = dx < 0 ? -1 : 1;
    const heads = count > 1 ? 'M-15-5l10 5-10 5zM-5-5l10 5-10 5zM5-5l10 5-10 5z' : 'M-6-6l12 6-12 6z';
    return (
      <g className={`studio-arrow ${look}`}>
        <title>{[text, remark].filter(Boolean).join('\n')}</title>
        <path className="reach" d={path} />
        <path className="line" d={path} />
        <path className="head" d={heads} transform={`translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`} />
        {text && (
          <text
            x={x + (isSteep ? 10 * side : 0)}
            y={y + (isSteep ? 4 : dy > 0 || isLoop ? 20 : -11)}
            textAnchor={isSteep ? (side > 0 ? 'start' : 'end') : 'middle'}
          >
            {text.length > 28 ? `${text.slice(0, 27)}…` : text}
          </text>
        )}
        {remark && (
          <text className="mark" x={x + 18} y={y + 5}>
            !
          </text>
        )}
      </g>
    );
  },
);

/** React Flow's table of them. */
export const TYPES = { nodeTypes: { shape: ShapeView }, edgeTypes: { arrow: ArrowView } };
