import {
  Background,
  Controls,
  type OnNodesChange,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  ViewportPortal,
} from '@xyflow/react';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { type Position, sourceOf } from '../../controller/edits/index.js';
import { clipTarget, useStudio } from '../context.js';
import { arrowStep } from '../fields.js';
import * as actions from './actions.js';
import { BOX } from './arrange.js';
import { commandsFor, neighbour, openShape } from './commands.js';
import { ContextMenu } from './context-menu.js';
import { type ArrowEdge, type ShapeNode, TYPES } from './elements.js';
import { edgesOf, nodesOf, selectedShapes } from './flow.js';
import { markLive } from './live-marks.js';
import { type Shape, sceneOf } from './scene.js';

type Point = { clientX: number; clientY: number };

/** The least zoom at which a machine opens. */
const READABLE_ZOOM = 0.45;
const GRID: [number, number] = [10, 10];
/** As in Unity, a drag on the background selects, and the middle button pans. So does a drag with Space held. */
const PAN_BUTTONS = [1];
const ADDS_TO_SELECTION = ['Shift', 'Control', 'Meta'];
/** Past this many arrows, their conditions would hide the graph, and are written only on the one that is selected or pointed at. */
const FEW_ARROWS = 6;

/** A function that is always the same object, so that React Flow does not draw every box again when the window is. */
function useSteady<Args extends unknown[]>(handler: (...args: Args) => unknown): (...args: Args) => void {
  const latest = useRef(handler);
  latest.current = handler;
  return useCallback((...args) => void latest.current(...args), []);
}

/** One machine of the controller, live and editable. */
export function GraphView(): ReactNode {
  const studio = useStudio();
  const { editor, player } = studio;
  const { controller, place } = editor;
  const { layer, path, selection } = place;
  const { remarks } = player;
  const flow = useReactFlow<ShapeNode, ArrowEdge>();
  const frame = useRef<HTMLDivElement>(null);
  const source = sourceOf(controller, layer);
  const scene = useMemo(() => sceneOf(controller, { layer, path }), [controller, layer, path]);
  const selected = selectedShapes(scene, selection);
  const shapeOf = (id: string | null | undefined): Shape | undefined => scene.shapes.find((shape) => shape.id === id);

  // A drag moves these alone. The controller hears of it at the drop.
  const [nodes, setNodes] = useState<ShapeNode[]>([]);
  const [edges, setEdges] = useState<ArrowEdge[]>([]);
  useLayoutEffect(() => {
    setNodes((old) => nodesOf(scene, { layer: source, path }, remarks, selection, old));
    setEdges((old) => edgesOf(scene, remarks, selection, old));
  }, [scene, source, path, remarks, selection]);
  useEffect(
    () => markLive(frame.current as HTMLElement, player, scene, { layer: source, path }),
    [player, scene, source, path],
  );

  const [link, setLink] = useState<{ from: Shape; to: Position }>();
  const [menu, setMenu] = useState<Point>();
  const centreOf = ({ position: [x, y] }: Shape): Position => [x + BOX.width / 2, y + BOX.height / 2];
  const pointAt = ({ clientX, clientY }: Point): Position => {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY }, { snapToGrid: false });
    return [x, y];
  };
  const spotAt = (point: Point): Position => [pointAt(point)[0] - BOX.width / 2, pointAt(point)[1] - BOX.height / 2];
  const shapeUnder = (point: Point, but: readonly string[] = []): Shape | undefined => {
    const [x, y] = pointAt(point);
    return scene.shapes.findLast(
      (shape) =>
        !but.includes(shape.id) &&
        Math.abs(centreOf(shape)[0] - x) <= BOX.width / 2 &&
        Math.abs(centreOf(shape)[1] - y) <= BOX.height / 2,
    );
  };

  const frameAll = useSteady((least: number = 0.05) => {
    const { shapes } = sceneOf(editor.controller, editor.place);
    const { clientWidth: width, clientHeight: height } = frame.current as HTMLElement;
    const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
      [Math.min, Math.max].map((pick) => pick(...shapes.map((shape) => centreOf(shape)[axis]))),
    );
    const whole = Math.min(1, (width - 50) / (right - left + BOX.width), (height - 70) / (bottom - top + BOX.height));
    const zoom = Math.max(least, whole);
    // A machine too large to read whole opens at its Entry.
    const [x, y] =
      zoom > whole
        ? [centreOf(shapes[0])[0] + (width / 2 - 100) / zoom, centreOf(shapes[0])[1]]
        : [(left + right) / 2, (top + bottom) / 2];
    // A small one keeps to the left, which leaves room for what is added.
    void flow.setViewport({
      x: Math.min(width / 2 - x * zoom, 25 - (left - BOX.width / 2) * zoom),
      y: Math.min(height / 2 - y * zoom, zoom > whole ? 60 - top * zoom : Infinity),
      zoom,
    });
  });
  const [isReady, setReady] = useState(false);
  const where = JSON.stringify([editor.sheet.path === '' && editor.character.name, editor.opened, layer, path]);
  useEffect(() => void (isReady && where && frameAll(READABLE_ZOOM)), [isReady, where, frameAll]);
  const bringIntoView = useSteady((id: string) => {
    const shape = shapeOf(id);
    if (!shape || !frame.current) return;
    const [x, y] = centreOf(shape);
    const at = flow.flowToScreenPosition({ x, y });
    const { left, right, top, bottom } = frame.current.getBoundingClientRect();
    if (at.x < left || at.x > right || at.y < top || at.y > bottom)
      void flow.setCenter(x, y, { zoom: Math.max(0.7, flow.getZoom()) });
  });
  const focused = selected.length === 1 ? selected[0].id : undefined;
  useEffect(
    () => void (isReady && where && focused && bringIntoView(focused)),
    [isReady, where, focused, bringIntoView],
  );

  const view = { fit: () => frameAll(), startLink: (from: Shape) => setLink({ from, to: centreOf(from) }) };
  const endLink = (target: Shape | undefined): void => {
    setLink(undefined);
    if (link && target) actions.connect(editor, link.from, target);
  };
  const commitSelection = useSteady(() => {
    const shapes = flow
      .getNodes()
      .filter((node) => node.selected)
      .flatMap(({ id }) => shapeOf(id) ?? []);
    const names = shapes.filter(({ id }) => id.startsWith('s')).map(({ name }) => name);
    editor.select(names.length > 0 ? { kind: 'states', names } : shapes[0] && actions.selectionOf(shapes[0]));
  });
  const selectSoon = useSteady(() => setTimeout(commitSelection));
  const onNodesChange = useCallback<OnNodesChange<ShapeNode>>((changes) => setNodes((old) => changes.applyTo(old)), []);
  const onNodeClick = useSteady((event: React.MouseEvent, node: ShapeNode) => {
    if (event.shiftKey || event.ctrlKey || event.metaKey) selectSoon();
    else editor.select(actions.selectionOf(shapeOf(node.id) as Shape));
  });
  /** The sub-machine, or the way up, that would take the dragged states if they were let go now. */
  const takerOf = (event: MouseEvent | TouchEvent, dragged: ShapeNode[]): Shape | undefined => {
    const ids = dragged.map(({ id }) => id);
    const under = shapeUnder('changedTouches' in event ? event.changedTouches[0] : event, ids);
    const takes = under?.kind === 'machine' || under?.kind === 'parent';
    return takes && ids.some((id) => id.startsWith('s')) ? under : undefined;
  };
  const markTaker = (taker: Shape | undefined): void => {
    frame.current?.querySelector('[data-taking]')?.removeAttribute('data-taking');
    if (taker) frame.current?.querySelector(`[data-id="${taker.id}"] > *`)?.setAttribute('data-taking', '');
  };
  const onNodeDrag = useSteady((event: MouseEvent | TouchEvent, _: ShapeNode, dragged: ShapeNode[]) =>
    markTaker(takerOf(event, dragged)),
  );
  const onNodeDragStop = useSteady((event: MouseEvent | TouchEvent, _: ShapeNode, dragged: ShapeNode[]) => {
    markTaker(undefined);
    const shapes = dragged.map(
      ({ id, position: { x, y } }): Shape => ({ ...(shapeOf(id) as Shape), position: [Math.round(x), Math.round(y)] }),
    );
    const taker = takerOf(event, dragged);
    if (!taker) {
      actions.moveShapes(editor, shapes);
      return commitSelection();
    }
    const names = shapes.filter(({ id }) => id.startsWith('s')).map(({ name }) => name);
    const into = taker.kind === 'machine' ? [...path, taker.name] : path.slice(0, -1);
    // If the move is refused, the boxes go back.
    setNodes((old) => nodesOf(scene, { layer: source, path }, remarks, selection, old));
    return actions.moveInto(editor, names, into, { place: { selection: actions.selectionOf(taker) } });
  });
  const onEdgeClick = useSteady((_: unknown, { id }: ArrowEdge) => {
    const at = scene.arrows.find((arrow) => arrow.id === id)?.transitions[0]?.at;
    editor.select(at ? { kind: 'transition', at } : { kind: 'box', box: 'entry' });
  });
  const onNodeDoubleClick = useSteady((_: unknown, { id }: ShapeNode) => openShape(studio, shapeOf(id)));
  const onPaneClick = useSteady(() => editor.select(undefined));

  const onKeyDown = (event: React.KeyboardEvent): void => {
    if ((event.target as Element).closest('button')) return;
    const step = arrowStep(event);
    const key = `${event.ctrlKey || event.metaKey ? 'Ctrl+' : ''}${event.key.length === 1 ? event.key.toUpperCase() : event.key.replace('Backspace', 'Delete')}`;
    const { own, general } = commandsFor(studio, selected, view);
    const command = event.altKey ? undefined : [...own, ...general].find((each) => each.key === key);
    if (step && event.shiftKey && selected.length > 0) {
      actions.moveShapes(
        editor,
        selected.map((shape) => ({
          ...shape,
          position: [shape.position[0] + 20 * step[0], shape.position[1] + 20 * step[1]],
        })),
      );
    } else if (step) {
      const next = selected[0]
        ? neighbour(scene.shapes, selected[0], step)
        : (scene.shapes.find(({ isDefault }) => isDefault) ?? scene.shapes[0]);
      if (next) editor.select(actions.selectionOf(next));
      if (next && link) setLink({ ...link, to: centreOf(next) });
    } else if (key === 'Enter') link ? endLink(selected[0]) : openShape(studio, selected[0]);
    else if (key === 'Escape') link ? endLink(undefined) : editor.select(undefined);
    else if (key === '+' || key === '=' || key === '-') void (key === '-' ? flow.zoomOut() : flow.zoomIn());
    else if (command) command.run();
    else return;
    event.preventDefault();
  };
  const onContextMenu = (event: React.MouseEvent): void => {
    event.preventDefault();
    const id = (event.target as Element).closest('[data-id]')?.getAttribute('data-id');
    const [shape, edge] = [shapeUnder(event), edges.find((each) => each.id === id)];
    if (shape && !selected.includes(shape)) editor.select(actions.selectionOf(shape));
    else if (edge) onEdgeClick(event, edge);
    else if (!shape && event.target !== frame.current) editor.select(undefined);
    setMenu({ clientX: event.clientX, clientY: event.clientY });
  };
  const onPointerDownCapture = (event: React.PointerEvent): void => {
    const target = event.target as Element;
    if (!target.closest('button')) frame.current?.focus();
    const from = target.matches('.studio-port') && shapeOf(target.closest('[data-id]')?.getAttribute('data-id'));
    if (from && event.button === 0) view.startLink(from);
  };
  const drops = clipTarget((clip, event) => {
    const under = shapeUnder(event);
    if (under?.kind === 'state') actions.giveClip(editor, { layer, path: [...path, under.name], children: [] }, clip);
    else actions.addMember(editor, { clip }, spotAt(event));
    frame.current?.focus();
  });
  const commands = menu && commandsFor(studio, selected, view, spotAt(menu));

  return (
    <div
      ref={frame}
      role="application"
      aria-label="State graph. Arrow keys go between states, and T makes a transition."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the graph is one stop for Tab, and takes its own keys.
      tabIndex={0}
      className={`studio-graph${scene.arrows.length > FEW_ARROWS ? ' crowded' : ''}`}
      {...{ onKeyDown, onContextMenu, onPointerDownCapture, ...drops }}
    >
      <ReactFlow
        {...TYPES}
        {...{ nodes, edges, onNodesChange, onNodeClick, onNodeDragStop, onEdgeClick, onNodeDoubleClick, onPaneClick }}
        onNodeDrag={onNodeDrag}
        onSelectionEnd={selectSoon}
        onInit={() => setReady(true)}
        minZoom={0.05}
        maxZoom={2}
        snapToGrid
        snapGrid={GRID}
        panOnDrag={PAN_BUTTONS}
        selectionOnDrag
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={ADDS_TO_SELECTION}
        deleteKeyCode={null}
        zoomOnDoubleClick={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        disableKeyboardA11y
        elevateNodesOnSelect={false}
        onlyRenderVisibleElements={nodes.length > 150}
      >
        <Background gap={20} />
        <Controls showInteractive={false} orientation="horizontal" />
        {link && (
          <ViewportPortal>
            <svg className="studio-link" aria-hidden="true">
              <path d={`M${centreOf(link.from)}L${link.to}`} />
            </svg>
          </ViewportPortal>
        )}
      </ReactFlow>
      {link && (
        <div
          className="studio-linking"
          onPointerMove={(event) => setLink({ ...link, to: pointAt(event) })}
          // A mere click on the dot leaves the arrow in hand, for a second click on its target.
          onPointerUp={(event) =>
            Math.hypot(
              pointAt(event)[0] - centreOf(link.from)[0] - BOX.width / 2,
              pointAt(event)[1] - centreOf(link.from)[1],
            ) > 14
              ? endLink(shapeUnder(event))
              : undefined
          }
        >
          <p className="studio-hint">Choose where it leads: click, or use the arrow keys and Enter. Escape gives up.</p>
        </div>
      )}
      {!link && !scene.shapes.some(({ id }) => id.startsWith('s')) && (
        <p className="studio-hint">Drag a clip here from below to make a state, or right-click for more.</p>
      )}
      <span className="studio-spoken" aria-live="polite">
        {selected.length === 1 ? selected[0].name : ''}
      </span>
      {menu && commands && (
        <ContextMenu
          x={menu.clientX}
          y={menu.clientY}
          commands={commands.own.length > 0 ? commands.own : commands.general}
          close={() => {
            setMenu(undefined);
            frame.current?.focus();
          }}
        />
      )}
    </div>
  );
}
