import type { BlendTree, Controller } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { clipTarget, useStudio } from '../context.js';
import { Button, CheckField, each, Menu, NameField, NumberField, named, RowButtons, rounded } from '../fields.js';
import { giveClip } from '../graph/actions.js';
import { measureChild } from '../work/measures.js';
import { BlendPlot } from './blend-plot.js';
import { changeBlendType } from './blend-type.js';

const TYPES: [BlendTree['type'] | 'planarGait', string][] = [
  ['1d', '1D'],
  ['simpleDirectional', '2D simple directional'],
  ['freeformDirectional', '2D freeform directional'],
  ['freeformCartesian', '2D freeform Cartesian'],
  ['direct', 'Direct'],
  ['gait', 'Gait'],
  ['planarGait', '2D gait, for strafing'],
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
    const isGait = tree.type === 'gait';
    const measure = isGait
      ? measureChild(editor.character.model, editor.fitting, tree, { ...child, at: undefined })
      : undefined;
    const measured = [measure?.x ?? 0, measure?.z ?? 0].map((value) => rounded(Math.round(value * 1000) / 1000, 3));
    return (
      <div key={index} className="studio-row">
        <Button
          className="studio-item"
          title={`Open ${name}`}
          onClick={() => editor.select({ kind: 'states', names: at.path.slice(-1), children: [...at.children, index] })}
        >
          {name}
        </Button>
        {!isGait && typeof spot === 'number' && (
          <NumberField
            bare
            label={`Threshold of ${name}`}
            value={spot}
            onChange={(value) => change({ at: value ?? 0 })}
          />
        )}
        {axes.length === 2 &&
          axisNames.map((axis, along) => (
            <NumberField
              key={axis}
              bare
              label={`${axis} of ${name}`}
              usual={isGait ? measured[along] : undefined}
              value={typeof spot === 'object' ? spot[along] : undefined}
              onChange={(value) => {
                const [x, y] = (typeof spot === 'object' ? spot : measured).with(along, value ?? 0);
                change({ at: isGait && value === undefined ? undefined : [x, y] });
              }}
            />
          ))}
        {isGait && typeof spot !== 'object' && axes.length === 1 && (
          <NumberField
            bare
            label={`Speed of ${name}`}
            usual={measured[1]}
            value={spot}
            onChange={(value) => change({ at: value })}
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
      <Menu<(typeof TYPES)[number][0]>
        label="Blend type"
        value={tree.type === 'gait' && axes.length === 2 ? 'planarGait' : tree.type}
        options={TYPES}
        onChange={(type) =>
          editor.edit('Change blend type', (old) =>
            changeBlendType(old, at, type === 'planarGait' ? 'gait' : type, type === 'planarGait'),
          )
        }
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
      {tree.type === 'gait' && (
        <small>Speeds are in world units a second. A grey one is measured; type over it to give your own.</small>
      )}
      {each(children, row)}
      <Menu<string | number>
        bare
        label="Add a motion"
        value={NO_CHOICE}
        onChange={add}
        options={[
          [NO_CHOICE, 'Add a motion, or drop a clip here…'],
          ...named(editor.fitting.clips.map(({ name }) => name)),
          ...(tree.type === 'gait' ? [] : [[TREE, '(A blend tree)'] as const]),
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
        <NameField label="Tree's name" value={tree.name ?? ''} onChange={(name) => set({ name: name || undefined })} />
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
  const inherited = edits.inheritedLoop(controller, at);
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
