import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Object3D } from 'three';
import { type MaskNode, setMask, updateLayer } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button } from '../fields.js';
import { bonesOf, nodeFinder } from '../work/fitting.js';

/** The nodes below one that a mask can name. Nameless ones are looked through. */
function childrenOf(node: Object3D): Object3D[] {
  return node.children.flatMap((child) => (child.name ? child : childrenOf(child)));
}

/** Whether a node is neither a humanoid bone nor above one. */
function isExtra(node: Object3D, body: readonly Object3D[]): boolean {
  return !body.some(({ id }) => node.getObjectById(id));
}

/** A layer's mask, as checkboxes on the model's tree of bones. While it has the pointer or the focus, the picture shows it too. */
export function MaskTree({ layer }: { layer: number }): ReactNode {
  const { editor, player } = useStudio();
  const { model } = editor.character;
  const { mask, maskExclude, maskExtraBones } = editor.controller.layers[layer];
  const find = useMemo(() => nodeFinder(model), [model]);
  const moving = useMemo(() => {
    const said = new Map([
      ...(mask ?? []).map((name) => [find(name), true] as const),
      ...(maskExclude ?? []).map((name) => [find(name), false] as const),
    ]);
    const on = new Set<Object3D | null>();
    model.traverse(
      (node) => (said.get(node) ?? (node === model ? mask === undefined : on.has(node.parent))) && on.add(node),
    );
    const bones = maskExtraBones && bonesOf(model);
    const body = typeof bones === 'object' ? (Object.values(bones) as Object3D[]) : [];
    for (const [name, moves] of Object.entries(maskExtraBones ?? {})) {
      const node = find(name);
      if (node && isExtra(node, body)) on[moves ? 'add' : 'delete'](node);
    }
    return on as Set<Object3D>;
  }, [model, mask, maskExclude, maskExtraBones, find]);
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    if (!isShown) return undefined;
    player.masked = new Set([...moving].map(({ name }) => name));
    return () => {
      player.masked = undefined;
    };
  }, [player, moving, isShown]);

  const toggle = (target: Object3D, on: boolean, alone: boolean): void => {
    const describe = (node: Object3D, isUnder: boolean): MaskNode => ({
      name: node.name,
      on: node === target || isUnder ? on : moving.has(node),
      children: childrenOf(node).map((child) => describe(child, isUnder || (node === target && !alone))),
    });
    editor.edit('Edit mask', (old) =>
      setMask(
        old,
        layer,
        childrenOf(model).map((root) => describe(root, false)),
        (name) => !find(name),
      ),
    );
  };
  const rows = (node: Object3D, depth: number): ReactNode[] => {
    const children = childrenOf(node);
    return [
      <label key={node.uuid} className="studio-check" style={{ paddingLeft: 9 * Math.min(depth, 14) }}>
        <input
          type="checkbox"
          checked={moving.has(node)}
          onChange={({ target, nativeEvent }) => toggle(node, target.checked, (nativeEvent as MouseEvent).shiftKey)}
        />
        <span>{node.name}</span>
      </label>,
      ...children.flatMap((child) => rows(child, depth + 1)),
    ];
  };
  const setAll = (all: boolean): unknown =>
    editor.edit('Edit mask', (old) =>
      updateLayer(old, layer, { mask: all ? undefined : [], maskExclude: undefined, maskExtraBones: undefined }),
    );
  return (
    <section
      aria-label="Mask"
      onPointerEnter={() => setShown(true)}
      onPointerLeave={() => setShown(false)}
      onFocus={() => setShown(true)}
      onBlur={() => setShown(false)}
    >
      <h3>
        Mask <Button onClick={() => setAll(true)}>All</Button> <Button onClick={() => setAll(false)}>None</Button>
      </h3>
      <p className="studio-quiet">
        The layer moves the ticked bones. A click takes in those below; with Shift, it does not.
      </p>
      <div className="studio-tree">{childrenOf(model).flatMap((root) => rows(root, 0))}</div>
    </section>
  );
}
