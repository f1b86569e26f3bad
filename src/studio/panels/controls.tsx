import type { Parameter } from 'framechart/three';
import { type ReactNode, useMemo } from 'react';
import type { Object3D } from 'three';
import * as edits from '../../controller/edits/index.js';
import { useLive, useStudio } from '../context.js';
import { Button, each, Menu, NumberField, RowButtons, rounded } from '../fields.js';
import { focusInspector } from '../graph/commands.js';
import { PARAMETER_TYPES } from '../inspector/parameter.js';
import type { Fitting } from '../work/fitting.js';
import { measureChild } from '../work/measures.js';

/** Metres a second. A gait tree's sliders reach at least this, and a fifth past its fastest clip. */
const RUNNING_SPEED = 6;

/** For each number, a range that takes in every value at which something changes. */
function rangesOf(model: Object3D, fitting: Fitting): Map<string, [number, number]> {
  const { controller } = fitting;
  const ranges = new Map<string, [number, number]>();
  const mark = (name: string | undefined, value: unknown): void => {
    if (name === undefined || typeof value !== 'number' || Math.abs(value) > 1e6) return;
    const [low, high] = ranges.get(name) ?? [0, 1];
    ranges.set(name, [Math.min(low, Math.floor(value)), Math.max(high, Math.ceil(value))]);
  };
  for (const [name, parameter] of Object.entries(controller.parameters ?? {})) mark(name, parameter.default);
  edits.rewrite(controller, {
    transition(transition) {
      for (const [name, comparison, value] of transition.when ?? []) {
        // A slider must be able to pass a threshold, not only reach it.
        if (typeof value === 'number')
          mark(name, comparison === '>' ? Math.floor(value) + 1 : comparison === '<' ? Math.ceil(value) - 1 : value);
        mark(name, value);
      }
      return transition;
    },
    motion(motion) {
      const axes = motion.blend ? edits.parametersOf(motion.blend) : [];
      for (const { at } of (motion.blend?.children ?? []) as edits.AnyMotion[])
        for (const [axis, value] of [at].flat().entries()) mark(axes[axis], value);
      const { blend } = motion;
      for (const child of blend?.type === 'gait' ? blend.children : []) {
        const { x = 0, z = 0 } = (blend && measureChild(model, fitting, blend, child)) ?? {};
        const reach = Math.max(RUNNING_SPEED, 1.2 * Math.hypot(x, z));
        for (const axis of axes) {
          mark(axis, reach);
          if (axes.length === 2 || z < 0) mark(axis, -reach);
        }
      }
      mark((motion as { speedParameter?: string }).speedParameter, 2);
      return motion;
    },
  });
  return ranges;
}

function Slider({
  name,
  value,
  range: [min, max],
  whole,
  set,
}: {
  name: string;
  value: number;
  range: [number, number];
  whole?: boolean;
  set(value: number): void;
}): ReactNode {
  return (
    <>
      <input
        type="range"
        aria-label={name}
        {...{ min, max, value }}
        step={whole ? 1 : (max - min) / 100}
        onChange={({ target }) => set(target.valueAsNumber)}
      />
      <NumberField
        bare
        label={`${name}, exactly`}
        value={value}
        onChange={(typed = 0) => set(Math.max(-1e9, Math.min(1e9, typed)))}
      />
    </>
  );
}

function ParameterRow({
  name,
  type,
  range,
}: {
  name: string;
  type: Parameter['type'];
  range: [number, number];
}): ReactNode {
  const { editor, player } = useStudio();
  const value = useLive((live) => Math.round(live.valueOf(name) * 100) / 100);
  const { selection } = editor.place;
  const remark = player.remarks.find(({ parameter }) => parameter === name);
  return (
    <div className={`studio-row studio-parameter${name.length > 12 && edits.isNumeric({ type }) ? ' long' : ''}`}>
      <Button
        className="studio-item"
        aria-label={`Edit ${name}`}
        title={remark?.text ?? `${name} (${type})`}
        aria-pressed={selection?.kind === 'parameter' && selection.name === name}
        onClick={() => editor.select({ kind: 'parameter', name })}
        onDoubleClick={focusInspector}
      >
        <span>{name}</span> {remark && <span className="studio-badge warning">!</span>}
      </Button>
      {edits.isNumeric({ type }) ? (
        <Slider {...{ name, value, range }} whole={type === 'int'} set={(next) => player.set(name, next, 0)} />
      ) : (
        <Button
          className={`studio-${type}`}
          aria-label={name}
          aria-pressed={value !== 0}
          onClick={() => player.set(name, Number(type === 'trigger' || !value))}
        >
          {type === 'trigger' ? 'Fire' : value ? 'true' : 'false'}
        </Button>
      )}
    </div>
  );
}

function LayerRow({ index, name, count }: { index: number; name: string; count: number }): ReactNode {
  const { editor, player } = useStudio();
  const weight = useLive(({ animator }) =>
    animator?.controller.layers[index] ? rounded(animator.getLayerWeight(index), 3) : 1,
  );
  const isShown = editor.place.layer === index;
  const at = (layer: number) => ({ place: { layer, path: [], selection: undefined } });
  return (
    <>
      <div className="studio-row">
        <Button
          className="studio-item"
          title={name}
          aria-label={`Layer ${name}`}
          aria-pressed={isShown}
          onClick={() => editor.go({ layer: index, path: [] })}
          onDoubleClick={focusInspector}
        >
          <span>{name}</span> {index > 0 && !isShown && <small>{weight}</small>}
        </Button>
        {isShown && (
          <RowButtons
            what="layer"
            {...{ index, count }}
            move={(to) => editor.edit('Reorder', (old) => edits.moveLayer(old, index, to), at(to))}
            remove={() => editor.edit('Remove layer', (old) => edits.removeLayer(old, index), at(0))}
          />
        )}
      </div>
      {isShown && index > 0 && (
        <div className="studio-row studio-parameter">
          <small>Weight now</small>
          <Slider
            name={name}
            value={weight}
            range={[0, 1]}
            set={(next) => player.act((animator) => animator.setLayerWeight(index, next))}
          />
        </div>
      )}
    </>
  );
}

/** The layers, and the parameters with their live values. */
export function Controls(): ReactNode {
  const { editor, player } = useStudio();
  const { controller, fitting, character } = editor;
  const { layers, parameters = {} } = controller;
  const ranges = useMemo(() => rangesOf(character.model, fitting), [character, fitting]);
  const states = useMemo(() => {
    const all = fitting.controller.layers.flatMap((holder, layer) =>
      edits
        .membersOf(holder)
        .filter(({ member }) => !edits.isSubMachine(member))
        .map(({ path }) => ({ layer, path, holder })),
    );
    return all.map((at) => [at, `${at.layer > 0 ? `${at.holder.name}: ` : ''}${at.path.join(' / ')}`] as const);
  }, [fitting.controller]);
  const addParameter = (type: Parameter['type'], text: string): void => {
    const name = edits.freeName(`new${text}`, Object.keys(parameters));
    if (
      editor.edit('Add parameter', (old) => edits.addParameter(old, name, { type }), {
        place: { selection: { kind: 'parameter', name } },
      })
    )
      focusInspector();
  };
  const addLayer = (): unknown =>
    editor.edit('Add layer', (old) => edits.addLayer(old, 'New Layer'), {
      place: { layer: layers.length, path: [], selection: undefined },
    }) && focusInspector();
  return (
    <>
      <h3>
        Layers{' '}
        <Button label="Add a layer" onClick={addLayer}>
          +
        </Button>
      </h3>
      {each(layers, ({ name }, index) => (
        <LayerRow key={index} {...{ index, name }} count={layers.length} />
      ))}
      <h3>Parameters</h3>
      <div className="studio-row studio-adders">
        {PARAMETER_TYPES.map(([type, text]) => (
          <Button key={type} label={`Add ${type}`} onClick={() => addParameter(type, text)}>
            + {text}
          </Button>
        ))}
      </div>
      {Object.entries(parameters).map(([name, { type }]) => (
        <ParameterRow key={name} {...{ name, type }} range={ranges.get(name) ?? [0, 1]} />
      ))}
      <Menu<edits.Address | undefined>
        bare
        label="Fade to a state"
        value={undefined}
        options={[[undefined, 'Fade to a state…'], ...states]}
        onChange={(at) => at && player.play(at)}
      />
    </>
  );
}
