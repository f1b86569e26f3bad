import type { BlendTree, Controller } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { clipTarget, useStudio } from '../context.js';
import { Button, CheckField, each, Menu, NumberField, named, RowButtons, TextField } from '../fields.js';
import { giveClip } from '../graph/actions.js';
import { BlendPlot } from './blend-plot.js';

const TYPES: [BlendTree['type'], string][] = [
  ['1d', '1D'],
  ['simpleDirectional', '2D simple directional'],
  ['freeformDirectional', '2D freeform directional'],
  ['freeformCartesian', '2D freeform Cartesian'],
  ['direct', 'Direct'],
  ['gait', 'Gait'],
];

const EVENTS: [BlendTree['events'], string][] = [
  [undefined, 'One of each name'],
  ['all', "Every child's"],
  ['heaviest', "The heaviest child's"],
];

/** What a motion can play that is no clip. A clip is named by a string. */
const [NOTHING, TREE, NO_CHOICE] = [0, 1, 2];

/** A controller's floats and ints, as a menu's options. */
export function numbersOf({ parameters = {} }: Controller): [string, string][] {
  return named(Object.keys(parameters).filter((name) => edits.isNumeric(parameters[name])));
}

function TreeFields({ at, tree }: { at: edits.MotionAddress; tree: BlendTree }): ReactNode {
  const { editor } = useStudio();
  const numbers = numbersOf(editor.controller);
  const children: readonly edits.AnyMotion[] = tree.children;
  const axes = tree.type === 'direct' ? [] : edits.parametersOf(tree);
  const axisNames = ['X', tree.type === 'gait' ? 'Z' : 'Y'];
  const set = (patch: Parameters<typeof edits.updateTree>[2]): unknown =>
    editor.edit('Edit blend tree', (old) => edits.updateTree(old, at, patch));
  const add = (what: string | number): unknown =>
    typeof what === 'string'
      ? giveClip(editor, at, what)
      : editor.edit('Add child', (old) => {
          const added = edits.addChild(old, at, {});
          return what === TREE
            ? edits.setBlendType(added, { ...at, children: [...at.children, children.length] }, '1d')
            : added;
        });
  const row = (child: edits.AnyMotion, index: number): ReactNode => {
    const name = child.clip ?? (child.blend ? (child.blend.name ?? 'Blend tree') : 'Nothing');
    const change = (patch: edits.Patch<edits.AnyMotion>): unknown =>
      set({ children: children.with(index, edits.patched(child, patch)) });
    const spot = child.at;
    return (
      <div key={index} className="studio-row">
        <Button
          className="studio-item"
          title={`Open ${name}`}
          onClick={() => editor.select({ kind: 'states', names: at.path.slice(-1), children: [...at.children, index] })}
        >
          {name}
        </Button>
        {tree.type !== 'gait' && typeof spot === 'number' && (
          <NumberField
            bare
            label={`Threshold of ${name}`}
            value={spot}
            onChange={(value) => change({ at: value ?? 0 })}
          />
        )}
        {typeof spot === 'object' &&
          axisNames.map((axis, along) => (
            <NumberField
              key={axis}
              bare
              label={`${axis} of ${name}`}
              value={spot[along]}
              onChange={(value) => {
                const moved = along ? ([spot[0], value ?? 0] as const) : ([value ?? 0, spot[1]] as const);
                change({ at: tree.type === 'gait' && value === undefined ? undefined : moved });
              }}
            />
          ))}
        {tree.type === 'gait' && typeof spot !== 'object' && (
          <NumberField
            bare
            label={`Speed of ${name}`}
            usual="measured"
            value={spot}
            onChange={(value) => change({ at: axes.length === 2 && value !== undefined ? [0, value] : value })}
          />
        )}
        {tree.type === 'direct' && (
          <Menu
            bare
            label={`Parameter of ${name}`}
            value={child.parameter}
            options={numbers}
            onChange={(parameter) => change({ parameter })}
          />
        )}
        <RowButtons
          what={name}
          index={index}
          count={children.length}
          remove={() => set({ children: children.toSpliced(index, 1) })}
        />
      </div>
    );
  };
  return (
    <section {...clipTarget((clip) => giveClip(editor, at, clip))}>
      <Menu
        label="Blend type"
        value={tree.type}
        options={TYPES}
        onChange={(type) => editor.edit('Change blend type', (old) => edits.setBlendType(old, at, type))}
      />
      {axes.length === 1 && (
        <Menu label="Blend by" value={axes[0]} options={numbers} onChange={(parameter) => set({ parameter })} />
      )}
      {axes.length === 2 &&
        axisNames.map((axis, along) => (
          <Menu
            key={axis}
            label={`Blend ${axis} by`}
            value={axes[along]}
            options={numbers}
            onChange={(name) => set({ parameters: axes.with(along, name) })}
          />
        ))}
      {tree.type !== 'direct' && tree.type !== 'gait' && <BlendPlot {...{ at, tree }} />}
      {each(children, row)}
      <Menu<string | number>
        bare
        label="Add a motion"
        value={NO_CHOICE}
        onChange={add}
        options={[
          [NO_CHOICE, 'Add a motion, or drop a clip here…'],
          ...named(editor.fitting.clips.map(({ name }) => name)),
          [TREE, '(A blend tree)'],
          [NOTHING, '(Nothing)'],
        ]}
      />
      {tree.type === 'direct' && (
        <CheckField
          label="Normalize the weights"
          value={!!tree.normalize}
          onChange={(on) => set({ normalize: on || undefined })}
        />
      )}
      <Menu label="Events" value={tree.events} options={EVENTS} onChange={(events) => set({ events })} />
      {at.children.length > 0 && (
        <TextField label="Tree's name" value={tree.name ?? ''} onChange={(name) => set({ name: name || undefined })} />
      )}
    </section>
  );
}

/** What a state, or a child of a blend tree, plays. */
export function MotionFields({ at }: { at: edits.MotionAddress }): ReactNode {
  const { editor } = useStudio();
  const { controller, fitting } = editor;
  const motion = edits.motionAt(controller, at) as edits.AnyMotion;
  const set = (patch: edits.Patch<edits.AnyMotion>): unknown =>
    editor.edit('Edit motion', (old) => edits.updateMotion(old, at, patch));
  const play = (what: string | number): unknown => {
    if (typeof what === 'string')
      return editor.editWithClip('Set clip', what, (old) => edits.updateMotion(old, at, { clip: what }));
    return what === TREE
      ? editor.edit('Make blend tree', (old) => edits.setBlendType(old, at, '1d'))
      : set({ clip: undefined, blend: undefined });
  };
  const match = fitting.matches.find(({ wanted }) => wanted === motion.clip);
  // It loops as the nearest motion above it that says, or else as its state does in the layer that it is synced to.
  const above = at.children.map(
    (_, depth) => edits.motionAt(controller, { ...at, children: at.children.slice(0, depth) })?.loop,
  );
  const synced =
    controller.layers[at.layer].sync &&
    edits.motionAt(controller, { ...at, layer: edits.sourceOf(controller, at.layer), children: [] })?.loop;
  const inherited = above.findLast((loop) => loop !== undefined) ?? synced ?? true;
  return (
    <>
      <section {...clipTarget(play)}>
        <Menu<string | number>
          label="Motion"
          value={motion.clip ?? (motion.blend ? TREE : NOTHING)}
          onChange={play}
          options={[[NOTHING, '(Nothing)'], [TREE, '(A blend tree)'], ...named(fitting.clips.map(({ name }) => name))]}
        />
        {match && match.name !== match.wanted && (
          <p className="studio-remark warning">
            {match.name === undefined
              ? 'This clip has no match, so the idle stands in.'
              : `"${match.name}" plays for this clip.`}{' '}
            See the Clips tab.
          </p>
        )}
        <div className="studio-row">
          <CheckField
            label="Loop"
            value={motion.loop ?? inherited}
            onChange={(loop) => set({ loop: loop === inherited ? undefined : loop })}
          />
          <CheckField
            label="Mirror"
            hint="Swaps left and right, on a humanoid"
            value={!!motion.mirror}
            onChange={(on) => set({ mirror: on || undefined })}
          />
        </div>
        {at.children.length > 0 && (
          <>
            <NumberField
              label="Time scale"
              usual={1}
              value={motion.timeScale}
              onChange={(timeScale) => set({ timeScale })}
            />
            <NumberField
              label="Cycle offset"
              usual={0}
              value={motion.cycleOffset}
              onChange={(cycleOffset) => set({ cycleOffset })}
            />
          </>
        )}
      </section>
      {motion.blend && <TreeFields at={at} tree={motion.blend} />}
    </>
  );
}
